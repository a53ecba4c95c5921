"""What `situations.toml` holds, and how a situation becomes a decision."""

from collections.abc import Mapping
from itertools import islice
from random import Random
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from regnal.chance.table import Content
from regnal.engine.play import Play
from regnal.game.rivals import offers
from regnal.game.rivals.offers import TERMS, Term, effects_of, problem, split_term
from regnal.game.rivals.scorer import Scorer
from regnal.game.rules.content import bound, check_effect, saga_words
from regnal.game.saga.casting import (
    UNLISTED,
    Cast,
    RoleFinder,
    Wording,
    checked_roles,
    kinds_of,
    placeholders,
)
from regnal.state.model import Decision, Effect, Option, PlannedShowdown, Prize, Sequel
from regnal.text.validation import DataError, must_be_among, must_name_only
from regnal.text.words import clause, quoted

_CASTS_TRIED = 4  # for an offer, whose maker must want it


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

    def __post_init__(self) -> None:
        self.cast = {role: line for role, line in self.cast.items() if line}  # "" drops a role

    @property
    def has_showdown(self) -> bool:
        return any(option.wins for option in self.options)


def situations(content: Content) -> dict[str, Situation]:
    return content.data("situations", dict[str, Situation], check=check)


def sequels(content: Content) -> set[str]:
    """Returns the names of those that come only after an earlier choice."""
    options = (option for it in situations(content).values() for option in it.options)
    return {name for option in options for name in option.then}


def check(every: dict[str, Situation], content: Content) -> None:
    nouns = saga_words(content).nouns
    for name, situation in every.items():
        roles = checked_roles(name, situation.cast)
        names = dict.fromkeys([*placeholders(roles), *nouns, "turn"])
        must_name_only(f"{name}.title", situation.title, names)
        must_name_only(f"{name}.text", situation.text, names)
        _check_terms(f"{name}.terms", situation.terms, roles)
        for number, option in enumerate(situation.options, 1):
            key = f"{name}.options[{number}]"
            _check_option(key, option, roles, names, is_terms=number == 1 and bool(situation.terms))
            for sequel in option.then:
                must_be_among(f"{key}.then", sequel.lower(), every, "a situation")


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


class Caster(RoleFinder):
    """Casts situations for one faction."""

    def __init__(self, play: Play, faction: int, rng: Random) -> None:
        self.play, self.scorer = play, offers.scorer_of(play, faction)
        self._others: dict[int, Scorer] = {}
        super().__init__(self.scorer.view, rng)

    def decision(self, name: str, earlier: Sequel | None = None) -> Decision | None:
        situation = situations(self.play.content)[name]
        kinds = kinds_of(situation.cast)
        pinned = {role: id for role, id in earlier.cast.items() if role in kinds} if earlier else {}
        casts = self.casts(list(situation.cast.items()), pinned | {"us": self.view.me}, kinds)
        for cast in islice(casts, _CASTS_TRIED):
            terms = self._terms(situation, cast)
            if terms is not None:
                return self._worded(name, situation, cast, terms, earlier)
        return None

    def still_fits(self, decision: Decision, situation: Situation) -> bool:
        """Whether a waiting decision's cast still fits its roles, and its terms can be kept."""
        cast, kinds = decision.cast, kinds_of(situation.cast)
        if kinds.keys() != cast.keys():  # its file has been edited since
            return True
        if not any(self.casts(list(situation.cast.items()), cast, kinds)):
            return False
        return self._can_keep(_terms_of(situation, cast), cast)

    def _can_keep(self, terms: list[Term], cast: Cast) -> bool:
        return not any(problem(self.state, cast["them"], self.view.me, it, []) for it in terms)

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
        kinds, words = kinds_of(situation.cast), saga_words(self.play.content)
        turn = str(earlier.turn if earlier else self.state.turn)
        wording = Wording(self.view, cast, kinds, {**words.nouns, "turn": turn})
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
            tuple(role for role, kind in kinds.items() if kind in UNLISTED),
            earlier.decision if earlier else None,
            clause(words.phrases["because"], turn=earlier.turn, told=earlier.told)
            if earlier
            else "",
            tuple(term.words(self.state) for term in terms),
        )

    def _option(self, option: OptionText, cast: Cast, wording: Wording) -> Option:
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
