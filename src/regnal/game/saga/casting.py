"""Fills the roles of a situation or a hook from the campaign, and puts their names in its text."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from random import Random

from regnal.game.rivals.play import as_noun
from regnal.game.rules.people import first_name
from regnal.game.rules.view import FactionView
from regnal.game.saga.queries import QUERIES
from regnal.state.model import Action
from regnal.text.private import public
from regnal.text.validation import DataError, must_be_among
from regnal.text.words import PLACEHOLDER, clause, filled, quoted

Cast = dict[str, int]
Roles = Mapping[str, str]  # each role's queries
UNLISTED = ("fact", "secret", "action")  # the kinds whose ids are not the roster's


@cache
def queries_in(line: str) -> tuple[tuple[str, str], ...]:
    """Returns each query of a line such as `enemy, neighbour of them`, with its role."""
    pieces = (" ".join(each.lower().split()).partition(" of ") for each in line.split(","))
    return tuple((name, of or "us") for name, _, of in pieces)


def kinds_of(roles: Roles, us: str = "faction") -> dict[str, str]:
    return {"us": us} | {role: QUERIES[queries_in(line)[0][0]].kind for role, line in roles.items()}


def checked_roles(name: str, cast: Roles, us: str = "faction") -> dict[str, str]:
    """Returns each role's kind, or raises a DataError."""
    roles = {"us": us}
    for role, line in cast.items():
        key, kinds = f"{name}.cast.{role}", {roles[role]} if role in roles else set()
        if not role.isidentifier():
            raise DataError(key, "a role's name must be one word.")
        for query, of in queries_in(line):
            must_be_among(key, query, QUERIES, "a query")
            must_be_among(key, of, roles, "a role that stands before this one")
            if QUERIES[query].of and roles[of] not in QUERIES[query].of.split("/"):
                wanted = f"{quoted(query)} must be “of” a {QUERIES[query].of}"
                raise DataError(key, f"{wanted}, which {of} is not.")
            kinds.add(QUERIES[query].kind)
        if len(kinds) > 1:
            both = " and a ".join(sorted(kinds))
            raise DataError(key, f"nothing is both a {both}; use two roles.")
        roles[role] = kinds.pop()
    return roles


def placeholders(roles: Mapping[str, str]) -> Iterator[str]:
    """Yields the names that its text may use. A secret has none, since the text is published."""
    for role, kind in roles.items():
        if kind != "secret":
            yield role
        if kind == "action":
            yield f"{role}.result"
        if kind == "person":
            yield from (f"{role}.office", f"{role}.tie", f"{role}.bond")


class RoleFinder:
    """Fills roles for one faction or hero. It is stale once the state changes."""

    def __init__(self, view: FactionView, rng: Random) -> None:
        self.view, self.state, self.rng = view, view.state, rng
        self._found: dict[tuple[str, int], list[int]] = {}
        self._is_rival = self.state.is_rival(view.me)
        self.unfilled = ""  # the role that the last cast had nobody for

    def casts(
        self, roles: list[tuple[str, str]], cast: Cast, kinds: Mapping[str, str]
    ) -> Iterator[Cast]:
        """Yields each way to fill the roles. One that is filled already must still fit."""
        if not roles:
            yield cast
            return
        (role, line), *rest = roles
        found = [self._find(name, cast[of]) for name, of in queries_in(line)]
        taken = {id for other, id in cast.items() if other != role and kinds[other] == kinds[role]}
        fitting = [id for id in found[0] if id not in taken and all(id in it for it in found[1:])]
        fitting = [id for id in fitting if cast.get(role, id) == id]
        self.rng.shuffle(fitting)
        self.unfilled = self.unfilled if fitting else f"{role} ({line})"
        for id in fitting:
            yield from self.casts(rest, cast | {role: id}, kinds)

    def _find(self, name: str, of: int) -> list[int]:
        if (name, of) not in self._found:
            query = QUERIES[name]
            is_off_the_map = query.of == "place" and of not in self.view.places
            every = () if is_off_the_map else query.find(self.view, of)
            found = [id for id in dict.fromkeys(every) if id]
            if query.kind not in UNLISTED:
                found = [id for id in found if self._may_be_cast(id)]
            self._found[name, of] = found
        return self._found[name, of]

    def _may_be_cast(self, id: int) -> bool:
        """Whether it can be cast. Heroes are not, nor what the player holds if a rival decides."""
        if id in self.state.sheets.heroes and self.view.me in self.view.realm.factions:
            return False
        owner = self.view.owner(id)
        is_players = owner in self.view.realm.factions and not self.state.is_rival(owner or 0)
        return self.state.roster.is_current(id) and not (self._is_rival and is_players)


class Wording:
    """Fills placeholders from a cast."""

    def __init__(
        self, view: FactionView, cast: Cast, kinds: Mapping[str, str], nouns: Mapping[str, str]
    ) -> None:
        self.names = dict(nouns)
        self.first_names: dict[str, str] = {}
        self.quotes: dict[str, str] = {}  # by placeholder, the player's words that it brings in
        state = view.state
        for role, id in cast.items():
            if kinds[role] == "fact":
                self.quotes[role] = public(view.world.facts[id].text)
                self.names[role] = as_noun(self.quotes[role], view.words)
            elif kinds[role] == "action":
                self._name_action(role, view.actions[id], view)
            elif kinds[role] in ("thread", "clock"):
                self.quotes[role] = public(state.roster[id]).rstrip(".")
                self.names[role] = f"“{self.quotes[role]}”"
            elif kinds[role] != "secret":
                self.names[role] = public(state.roster[id])
            if kinds[role] == "person":
                self.first_names[role] = first_name(state, id)
                self.names[f"{role}.office"] = view.world.character(id).office or nouns["follower"]
                people = {other for each, other in cast.items() if kinds[each] == "person"}
                ties = [
                    it
                    for it in state.people.ties_of(id)
                    if {it.a, it.b} <= people and public(it.text)
                ]
                self.names[f"{role}.tie"] = self.names[f"{role}.bond"] = ""
                for tie in ties[:1]:
                    a, b = first_name(state, tie.a), first_name(state, tie.b)
                    forms = {"tie": "tie", "bond": "bond" if tie.a == id else "bond_back"}
                    for name, form in forms.items():
                        self.quotes[f"{role}.{name}"] = text = public(tie.text)
                        self.names[f"{role}.{name}"] = clause(nouns[form], a=a, b=b, text=text)

    def _name_action(self, role: str, action: Action, view: FactionView) -> None:
        leader = view.roster[action.led_by] if action.led_by else ""
        ending = clause(view.words.phrases["led_by"], leader=leader)
        aim = public(action.aim.removesuffix(ending)).rstrip(".")
        self.names[role] = f"“{aim}”"
        self.names[f"{role}.result"] = "succeeded" if action.success else "failed"
        if not action.reason:  # a rival's aim is in Regnal's own words
            self.quotes[role] = aim

    def full(self, text: str) -> str:
        """Returns the text with each person's whole name once, and their first name after that."""
        named: set[str] = set()

        def mark(found: re.Match[str]) -> str:
            is_again = found[1] in named and found[1] in self.first_names
            named.add(found[1])
            return f"{{{found[1]}.first}}" if is_again else found[0]

        again = {f"{role}.first": name for role, name in self.first_names.items()}
        return filled(PLACEHOLDER.sub(mark, " ".join(text.split())), **self.names, **again)

    def short(self, text: str, fill: Callable[..., str] = filled) -> str:
        return fill(text, **self.names | self.first_names)
