"""Finding a thing by any unique part of its name."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

from regnal.text.refusal import Refusal
from regnal.text.words import comparable, listed, one_line, quoted, shorten

T = TypeVar("T")
Word = TypeVar("Word", bound=str)
MOST_CANDIDATES = 8


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    return one_line(comparable(name))


def matches(typed: str, named: Iterable[tuple[str, T]]) -> list[tuple[str, T]]:
    """Returns the one thing meant, or else all whose name contains what was typed."""
    wanted = name_key(typed)
    partial = [pair for pair in named if wanted and wanted in name_key(pair[0])]
    exact = [pair for pair in partial if name_key(pair[0]) == wanted][:1]
    as_word = with_words(typed, partial)
    for found in (exact, as_word, partial):  # `Varn` is House Varn, though there is a Varnhold
        if found and all(thing == found[0][1] for _, thing in found):  # one may have an alias
            return found[:1]
    return partial


def with_words(typed: str, named: Iterable[tuple[str, T]]) -> list[tuple[str, T]]:
    """Returns those whose name has what was typed as whole words."""
    words = f" {name_key(typed)} "
    return [pair for pair in named if words in f" {name_key(pair[0])} "]


def beginning_with(typed: str, named: Iterable[tuple[str, T]]) -> list[tuple[str, T]]:
    """Returns the matches among the names that have a word beginning with what was typed."""
    return matches(typed, (it for it in named if f" {name_key(typed)}" in f" {name_key(it[0])}"))


def pick(typed: str, named: Iterable[tuple[str, T]], kind: str, if_none: str = "") -> T:
    """Returns the thing meant, or raises a Refusal that offers the candidates."""
    named = list(named)
    found = matches(typed, named)
    if len(found) == 1:
        return found[0][1]
    if found:
        raise Refusal(f"{quoted(typed)} could be {candidates(found)}; type more of the name.")
    if not named:
        raise Refusal(f"There is no {kind} to name; {if_none or '/cancel goes back'}.")
    if not typed.strip():
        raise Refusal(f"Name {candidates(named)}, or /cancel.")
    otherwise = f" ({if_none})" if if_none else ""
    raise Refusal(f"No {kind} matches {quoted(typed)}; try {candidates(named)}{otherwise}.")


def one_of(words: Iterable[Word], kind: str) -> Callable[[str], Word]:
    """Returns a function that reads any unique part of one of these words."""
    return lambda typed: pick(typed, ((word, word) for word in words), kind)


def candidates(named: list[tuple[str, T]]) -> str:
    names = [shorten(name) for name, _ in named[:MOST_CANDIDATES]]
    if len(named) > MOST_CANDIDATES:
        names.append(f"one of {len(named) - MOST_CANDIDATES} more")
    return listed(names, "or")


def closest(text: str, others: Iterable[str], likeness: float) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(text, others, 1, likeness)), None)


def nearest(typed: str, words: Iterable[str]) -> str | None:
    """Returns what a mistyped or unfinished word was probably meant to be."""
    by_key = {name_key(word): word for word in words}
    wanted = name_key(typed)[:80]
    begun = next((key for key in by_key if wanted and key.startswith(wanted)), None)
    return by_key.get(begun or closest(wanted, by_key, 0.6) or "")


def alike(name: str, others: Iterable[str]) -> str | None:
    """Returns another name of which this may be a part, a longer form or a misspelling."""
    by_key, key = {name_key(other): other for other in others}, name_key(name)
    within = (each for each in by_key if f" {key} " in f" {each} " or f" {each} " in f" {key} ")
    numberless = key.rstrip("0123456789")  # `Fort 2` is no mistake for `Fort 1`
    spelt = [each for each in by_key if each.rstrip("0123456789") != numberless]
    return by_key.get(next(within, None) or closest(key, spelt, 0.8) or "")


def long_words(text: str) -> set[str]:
    """Returns the words of five letters or more, which say what a text is about."""
    return set(re.findall(r"\w{5,}", name_key(text)))


@lru_cache(maxsize=8192)
def bare_words(text: str) -> str:
    """Returns the text in lower case, without accents or punctuation."""
    return " ".join(re.findall(r"\w+", name_key(text)))
