"""What `situations.toml` holds, and the slips that it can have."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Annotated

from msgspec import Meta, Struct

from regnal.chance.table import Shelf
from regnal.systems.changes.effect import check_effect
from regnal.systems.saga.queries import QUERIES
from regnal.systems.saga.terms import TERMS, split_term
from regnal.systems.saga.words import saga_words
from regnal.text.slips import Slip, must_be_among, must_name_only
from regnal.text.words import quoted


class OptionText(Struct):
    label: str
    told: str
    changes: list[str] = []
    showdown: str = ""  # its stakes
    wins: dict[str, list[str]] = {}  # by role: the changes if that person has the final word
    then: list[str] = []  # the situations of which one may follow


class Situation(Struct):
    title: str
    text: str
    options: Annotated[list[OptionText], Meta(min_length=2, max_length=3)]
    cast: dict[str, str] = {}  # each role's queries
    weight: float = 1
    after: int = 2  # for a sequel: the turns that must pass first
    terms: str = ""  # an offer from `them`, which the first option accepts

    @property
    def has_showdown(self) -> bool:
        return any(option.wins for option in self.options)


def situations(shelf: Shelf) -> dict[str, Situation]:
    return shelf.data("situations", dict[str, Situation], check=check)


def sequels(shelf: Shelf) -> set[str]:
    """Returns the names of those that come only after an earlier choice."""
    return {name for it in situations(shelf).values() for each in it.options for name in each.then}


@cache
def queries_in(line: str) -> tuple[tuple[str, str], ...]:
    """Returns each query of a line such as `enemy, neighbour of them`, with its role."""
    pieces = (" ".join(each.lower().split()).partition(" of ") for each in line.split(","))
    return tuple((name, of or "us") for name, _, of in pieces)


def kinds_of(situation: Situation) -> dict[str, str]:
    kinds = {role: QUERIES[queries_in(line)[0][0]].kind for role, line in situation.cast.items()}
    return {"us": "faction"} | kinds


def check(every: dict[str, Situation], shelf: Shelf) -> None:
    nouns = saga_words(shelf).nouns
    for name, situation in every.items():
        roles = _checked_roles(name, situation)
        names = dict.fromkeys([*_placeholders(roles), *nouns, "turn"])
        must_name_only(f"{name}.title", situation.title, names)
        must_name_only(f"{name}.text", situation.text, names)
        _check_terms(f"{name}.terms", situation.terms, roles)
        for number, option in enumerate(situation.options, 1):
            key = f"{name}.options[{number}]"
            _check_option(key, option, roles, names, is_terms=number == 1 and bool(situation.terms))
            for sequel in option.then:
                must_be_among(f"{key}.then", sequel.lower(), every, "a situation")


def _checked_roles(name: str, situation: Situation) -> dict[str, str]:
    roles = {"us": "faction"}
    for role, line in situation.cast.items():
        key, kinds = f"{name}.cast.{role}", {roles[role]} if role in roles else set()
        if not role.isidentifier():
            raise Slip(key, "a role's name must be one word.")
        for query, of in queries_in(line):
            must_be_among(key, query, QUERIES, "a query")
            must_be_among(key, of, roles, "a role that stands before this one")
            if roles[of] not in QUERIES[query].of.split("/"):
                raise Slip(
                    key, f"{quoted(query)} must be “of” a {QUERIES[query].of}, which {of} is not."
                )
            kinds.add(QUERIES[query].kind)
        if len(kinds) > 1:
            raise Slip(key, f"nothing is both a {' and a '.join(sorted(kinds))}; use two roles.")
        roles[role] = kinds.pop()
    return roles


def _placeholders(roles: Mapping[str, str]) -> Iterator[str]:
    """A secret has none, since a situation's words are published."""
    for role, kind in roles.items():
        if kind != "secret":
            yield role
        if kind == "person":
            yield from (f"{role}.office", f"{role}.tie")


def _check_terms(key: str, terms: str, roles: Mapping[str, str]) -> None:
    if terms and roles.get("them") != "faction":
        raise Slip(key, "an offer needs a faction in the role them, to come from.")
    for term in terms.split(",") if terms else ():
        kind, rest = split_term(term)
        must_be_among(key, kind, TERMS, "a term")
        wanted = TERMS[kind]
        if (wanted == "number" and not rest.isdecimal()) or (
            wanted not in ("", "number") and roles.get(rest) != wanted
        ):
            raise Slip(key, f"{quoted(term)} needs a {wanted} after {kind}.")


def _check_option(
    key: str,
    option: OptionText,
    roles: Mapping[str, str],
    names: Mapping[str, None],
    *,
    is_terms: bool,
) -> None:
    if not (option.changes or option.wins or is_terms):
        raise Slip(key, "it changes nothing; give it changes, or a showdown.")
    if bool(option.showdown) != (len(option.wins) > 1) or len(option.wins) == 1:
        raise Slip(key, "a showdown needs both its stakes and wins for two people or more.")
    people = [role for role, kind in roles.items() if kind == "person"]
    for role in option.wins:
        must_be_among(f"{key}.wins", role, people, "a person in the cast")
    for field in ("label", "told", "showdown"):
        must_name_only(f"{key}.{field}", getattr(option, field), names)
    for line in (*option.changes, *(line for lines in option.wins.values() for line in lines)):
        check_effect(f"{key}.changes", line, roles)
        must_name_only(f"{key}.changes", line, names)
