"""Mistakes in a player's TOML file, each named by its key and the nearest right word."""

from collections.abc import Collection, Iterable

from msgspec import Meta

from regnal.text.matching import candidates, nearest
from regnal.text.words import PLACEHOLDER, quoted

CLOSED = Meta(extra={"closed": True})  # a table that may have only the keys that ours has


def naming(*placeholders: str) -> Meta:
    """Marks text that may use these `{placeholders}`, and any that ours uses at the same key."""
    return Meta(extra={"placeholders": placeholders})


class DataError(Exception):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"at {key}: {problem}")


def must_be_among(key: str, word: str, known: Collection[str], what: str) -> None:
    if word not in known:
        raise DataError(key, f"{quoted(word)} is not {what}; {_advice(word, known)}")


def must_name_only(key: str, text: str, known: Collection[str]) -> None:
    for name in PLACEHOLDER.findall(text):
        if name not in known:
            raise DataError(key, f"{{{name}}} means nothing here; {_advice(name, known, '{{{}}}')}")


def _advice(word: str, known: Iterable[str], shown: str = "{}") -> str:
    if close := nearest(word, known):
        return f"did you mean {shown.format(close)}?"
    choices = [(shown.format(each), each) for each in known]
    return f"use {candidates(choices)}." if choices else "take it out."
