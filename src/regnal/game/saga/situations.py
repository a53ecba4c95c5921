"""What `situations.toml` holds, and how a situation's roles are filled from the campaign."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import islice
from random import Random
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from regnal.chance.table import Content
from regnal.engine.play import Play
from regnal.game.rivals import offers
from regnal.game.rivals.offers import TERMS, Term, effects_of, gist, problem, split_term
from regnal.game.rivals.play import as_noun
from regnal.game.rivals.scorer import Scorer
from regnal.game.rules.content import bound, check_effect, saga_words
from regnal.game.rules.people import first_name
from regnal.game.rules.view import FactionView
from regnal.game.saga.queries import QUERIES
from regnal.state.model import Decision, Effect, Option, PlannedShowdown, Prize, Sequel
from regnal.text.private import public
from regnal.text.validation import DataError, must_be_among, must_name_only
from regnal.text.words import PLACEHOLDER, clause, filled, quoted

_CASTS_TRIED = 4  # for an offer, whose maker must want it
Cast = dict[str, int]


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


def situations(content: Content) -> dict[str, Situation]:
    return content.data("situations", dict[str, Situation], check=check)


def sequels(content: Content) -> set[str]:
    """Returns the names of those that come only after an earlier choice."""
    options = (option for it in situations(content).values() for option in it.options)
    return {name for option in options for name in option.then}


@cache
def queries_in(line: str) -> tuple[tuple[str, str], ...]:
    """Returns each query of a line such as `enemy, neighbour of them`, with its role."""
    pieces = (" ".join(each.lower().split()).partition(" of ") for each in line.split(","))
    return tuple((name, of or "us") for name, _, of in pieces)


def kinds_of(situation: Situation) -> dict[str, str]:
    kinds = {role: QUERIES[queries_in(line)[0][0]].kind for role, line in situation.cast.items()}
    return {"us": "faction"} | kinds


def check(every: dict[str, Situation], content: Content) -> None:
    nouns = saga_words(content).nouns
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
            raise DataError(key, "a role's name must be one word.")
        for query, of in queries_in(line):
            must_be_among(key, query, QUERIES, "a query")
            must_be_among(key, of, roles, "a role that stands before this one")
            if roles[of] not in QUERIES[query].of.split("/"):
                wanted = f"{quoted(query)} must be “of” a {QUERIES[query].of}"
                raise DataError(key, f"{wanted}, which {of} is not.")
            kinds.add(QUERIES[query].kind)
        if len(kinds) > 1:
            both = " and a ".join(sorted(kinds))
            raise DataError(key, f"nothing is both a {both}; use two roles.")
        roles[role] = kinds.pop()
    return roles


def _placeholders(roles: Mapping[str, str]) -> Iterator[str]:
    """Yields the names that its text may use. A secret has none, since the text is published."""
    for role, kind in roles.items():
        if kind != "secret":
            yield role
        if kind == "person":
            yield from (f"{role}.office", f"{role}.tie")


def _check_terms(key: str, terms: str, roles: Mapping[str, str]) -> None:
    if terms and roles.get("them") != "faction":
        raise DataError(key, "an offer needs a faction in the role them, to come from.")
    for term in filter(None, terms.split(",")):
        kind, rest = split_term(term)
        must_be_among(key, kind, TERMS, "a term")
        wanted = TERMS[kind]
        fits = rest.isdecimal() if wanted == "number" else roles.get(rest) == wanted
        if wanted and not fits:
            raise DataError(key, f"{quoted(term)} needs a {wanted} after {kind}.")


def _check_option(
    key: str,
    option: OptionText,
    roles: Mapping[str, str],
    names: Mapping[str, None],
    *,
    is_terms: bool,
) -> None:
    if not (option.changes or option.wins or is_terms):
        raise DataError(key, "it changes nothing; give it changes, or a showdown.")
    if bool(option.showdown) != (len(option.wins) > 1) or len(option.wins) == 1:
        raise DataError(key, "a showdown needs both its stakes and wins for two people or more.")
    people = [role for role, kind in roles.items() if kind == "person"]
    for role in option.wins:
        must_be_among(f"{key}.wins", role, people, "a person in the cast")
    for field in ("label", "told", "showdown"):
        must_name_only(f"{key}.{field}", getattr(option, field), names)
    for line in (*option.changes, *(line for lines in option.wins.values() for line in lines)):
        check_effect(f"{key}.changes", line, roles)
        must_name_only(f"{key}.changes", line, names)


class Caster:
    """Casts situations for one faction. It is stale once the state changes."""

    def __init__(self, play: Play, faction: int, rng: Random) -> None:
        self.play, self.state, self.rng = play, play.state, rng
        self.scorer = offers.scorer_of(play, faction)
        self.view: FactionView = self.scorer.view
        self._found: dict[tuple[str, int], list[int]] = {}
        self._others: dict[int, Scorer] = {}
        self._is_rival = self.state.is_rival(faction)
        self.unfilled = ""  # the role that the last cast had nobody for

    def decision(self, name: str, earlier: Sequel | None = None) -> Decision | None:
        situation = situations(self.play.content)[name]
        kinds = kinds_of(situation)
        pinned = {role: id for role, id in earlier.cast.items() if role in kinds} if earlier else {}
        casts = self._casts(list(situation.cast.items()), pinned | {"us": self.view.me}, kinds)
        for cast in islice(casts, _CASTS_TRIED):
            terms = self._terms(situation, cast)
            if terms is not None:
                return self._worded(name, situation, cast, terms, earlier)
        return None

    def still_fits(self, decision: Decision, situation: Situation) -> bool:
        """Whether a waiting decision's cast still fits its roles, and its terms can be kept."""
        cast, kinds = decision.cast, kinds_of(situation)
        if kinds.keys() != cast.keys():  # its file has been edited since
            return True
        if not any(self._casts(list(situation.cast.items()), cast, kinds)):
            return False
        return self._can_keep(_terms_of(situation, cast), cast)

    def _can_keep(self, terms: list[Term], cast: Cast) -> bool:
        return not any(problem(self.state, cast["them"], self.view.me, it, []) for it in terms)

    def _casts(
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
            yield from self._casts(rest, cast | {role: id}, kinds)

    def _find(self, name: str, of: int) -> list[int]:
        if (name, of) not in self._found:
            query = QUERIES[name]
            found = [id for id in dict.fromkeys(query.find(self.view, of)) if id]
            if query.kind not in ("fact", "secret"):
                found = [id for id in found if self._may_be_cast(id)]
            self._found[name, of] = found
        return self._found[name, of]

    def _may_be_cast(self, id: int) -> bool:
        """Whether it can be cast. A rival's situation never casts anything of the player's."""
        owner = self.view.owner(id)
        is_players = owner in self.view.realm.factions and not self.state.is_rival(owner or 0)
        return self.state.roster.is_current(id) and not (self._is_rival and is_players)

    def _terms(self, situation: Situation, cast: Cast) -> list[Term] | None:
        """Returns an offer's terms, if they can be kept and the rival that makes it would gain."""
        if not situation.terms:
            return []
        giver, me = cast["them"], self.view.me
        terms = _terms_of(situation, cast)
        has_asked = self.state.decisions.heard.get(giver, {}).get(me, -9) >= self.state.turn - 2
        if has_asked or not self.state.is_rival(giver) or not self._can_keep(terms, cast):
            return None
        if giver not in self._others:
            self._others[giver] = offers.scorer_of(self.play, giver)
        effects = effects_of(self.state, giver, me, terms)
        self.unfilled = "them (a rival that would gain by these terms)"
        return terms if offers.is_worth_it(self._others[giver], me, effects) else None

    def _worded(
        self, name: str, situation: Situation, cast: Cast, terms: list[Term], earlier: Sequel | None
    ) -> Decision:
        kinds, words = kinds_of(situation), saga_words(self.play.content)
        turn = str(earlier.turn if earlier else self.state.turn)
        wording = _Wording(self.view, cast, kinds, {**words.nouns, "turn": turn})
        options = [self._option(each, cast, wording) for each in situation.options]
        if terms:
            agreed = tuple(effects_of(self.state, cast["them"], self.view.me, terms))
            options[0] = replace(options[0], effects=agreed + options[0].effects)
        return Decision(
            self.state.decisions.decisions_ever,
            name,
            self.view.me,
            wording.short(situation.title),
            wording.full(situation.text),
            tuple(options),
            cast,
            tuple(role for role, kind in kinds.items() if kind in ("fact", "secret")),
            earlier.decision if earlier else None,
            clause(words.phrases["because"], turn=earlier.turn, told=earlier.told)
            if earlier
            else "",
            tuple(term.words(self.state) for term in terms),
            gist(self.state, cast["them"], self.view.me, terms, words.terms) if terms else "",
        )

    def _option(self, option: OptionText, cast: Cast, wording: "_Wording") -> Option:
        def effects(lines: list[str]) -> tuple[Effect, ...]:
            made = (bound(line, cast) for line in lines)
            return tuple(replace(it, text=wording.short(it.text, clause)) for it in made)

        prizes = tuple(Prize(cast[role], effects(lines)) for role, lines in option.wins.items())
        summons = PlannedShowdown(wording.short(option.showdown), prizes) if prizes else None
        sequels = tuple(name.lower() for name in option.then)
        label, told = wording.short(option.label), wording.full(option.told)
        return Option(label, told, effects(option.changes), summons, sequels)


def _terms_of(situation: Situation, cast: Cast) -> list[Term]:
    pieces = map(split_term, filter(None, situation.terms.split(",")))
    return [Term(kind, cast.get(rest) or int(rest or 0)) for kind, rest in pieces]


class _Wording:
    """Fills a situation's placeholders from its cast."""

    def __init__(
        self, view: FactionView, cast: Cast, kinds: Mapping[str, str], nouns: Mapping[str, str]
    ) -> None:
        self.names = dict(nouns)
        self.first_names: dict[str, str] = {}
        state = view.state
        for role, id in cast.items():
            if kinds[role] == "fact":
                self.names[role] = as_noun(view.world.facts[id].text, view.words)
            elif kinds[role] != "secret":
                self.names[role] = public(state.roster[id])
            if kinds[role] == "person":
                self.first_names[role] = first_name(state, id)
                self.names[f"{role}.office"] = view.world.character(id).office or nouns["follower"]
                people = {other for each, other in cast.items() if kinds[each] == "person"}
                ties = [it for it in state.people.ties_of(id) if {it.a, it.b} <= people]
                self.names[f"{role}.tie"] = ""
                for tie in ties[:1]:
                    a, b = first_name(state, tie.a), first_name(state, tie.b)
                    self.names[f"{role}.tie"] = clause(nouns["tie"], a=a, b=b, text=tie.text)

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
