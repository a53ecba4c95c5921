"""Casting a situation from the campaign, and putting it into words."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from random import Random

from msgspec.structs import replace

from regnal.engine.play import Play
from regnal.systems.changes.effect import Effect, bound
from regnal.systems.factions.model import is_rival
from regnal.systems.people.model import People
from regnal.systems.people.naming import first_name
from regnal.systems.rivals.outlook import Outlook
from regnal.systems.rivals.phrasing import as_noun
from regnal.systems.rivals.worth import Scales
from regnal.systems.saga import bargaining
from regnal.systems.saga.model import Decision, Decisions, Option, Sequel, Summons
from regnal.systems.saga.queries import QUERIES
from regnal.systems.saga.situations import OptionText, Situation, kinds_of, queries_in, situations
from regnal.systems.saga.terms import Term, effects_of, gist, problem, split_term
from regnal.systems.saga.words import saga_words
from regnal.systems.showdown.model import Prize
from regnal.text.private import public
from regnal.text.words import PLACEHOLDER, clause, filled

_CASTS_TRIED = 4  # for an offer, whose maker must want it
Cast = dict[str, int]


class Caster:
    """Casts situations for one faction. It is stale once the state changes."""

    def __init__(self, play: Play, faction: int, luck: Random) -> None:
        self.play, self.state, self.luck = play, play.state, luck
        self.scales = bargaining.scales_of(play, faction)
        self.seen: Outlook = self.scales.seen
        self._found: dict[tuple[str, int], list[int]] = {}
        self._others: dict[int, Scales] = {}
        self._is_rival = is_rival(self.state, faction)
        self.unfilled = ""  # the role that the last cast had nobody for

    def decision(self, name: str, earlier: Sequel | None = None) -> Decision | None:
        situation = situations(self.play.shelf)[name]
        kinds = kinds_of(situation)
        pinned = {role: id for role, id in earlier.cast.items() if role in kinds} if earlier else {}
        casts = self._casts(list(situation.cast.items()), pinned | {"us": self.seen.me}, kinds)
        for cast in islice(casts, _CASTS_TRIED):
            terms = self._terms(situation, cast)
            if terms is not None:
                return self._worded(name, situation, cast, terms, earlier)
        return None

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
        self.luck.shuffle(fitting)
        self.unfilled = self.unfilled if fitting else f"{role} ({line})"
        for id in fitting:
            yield from self._casts(rest, cast | {role: id}, kinds)

    def _find(self, name: str, of: int) -> list[int]:
        if (name, of) not in self._found:
            query = QUERIES[name]
            found = [id for id in dict.fromkeys(query.find(self.seen, of)) if id]
            if query.kind not in ("fact", "secret"):
                found = [id for id in found if self._may_be_cast(id)]
            self._found[name, of] = found
        return self._found[name, of]

    def _may_be_cast(self, id: int) -> bool:
        """What touches the player is put to the player, so no rival decides it alone."""
        owner = self.seen.owner(id)
        is_players = owner in self.seen.realm.factions and not is_rival(self.state, owner or 0)
        return self.state.roster.is_current(id) and not (self._is_rival and is_players)

    def _terms(self, situation: Situation, cast: Cast) -> list[Term] | None:
        """Returns an offer's terms, if they can be kept and the rival that makes it would gain."""
        if not situation.terms:
            return []
        giver, me = cast["them"], self.seen.me
        pieces = map(split_term, situation.terms.split(","))
        terms = [Term(kind, cast.get(rest) or int(rest or 0)) for kind, rest in pieces]
        has_asked = self.state[Decisions].heard.get(giver, {}).get(me, -9) >= self.state.turn - 2
        if (
            has_asked
            or not is_rival(self.state, giver)
            or any(problem(self.state, giver, me, it, []) for it in terms)
        ):
            return None
        if giver not in self._others:
            self._others[giver] = bargaining.scales_of(self.play, giver)
        effects = effects_of(self.state, giver, me, terms)
        self.unfilled = "them (a rival that would gain by these terms)"
        return terms if bargaining.is_worth_it(self._others[giver], me, effects) else None

    def _worded(
        self, name: str, situation: Situation, cast: Cast, terms: list[Term], earlier: Sequel | None
    ) -> Decision:
        kinds, words = kinds_of(situation), saga_words(self.play.shelf)
        wording = _Wording(
            self.seen,
            cast,
            kinds,
            {**words.nouns, "turn": str(earlier.turn if earlier else self.state.turn)},
        )
        options = [self._option(each, cast, wording) for each in situation.options]
        if terms:
            agreed = tuple(effects_of(self.state, cast["them"], self.seen.me, terms))
            options[0] = replace(options[0], effects=agreed + options[0].effects)
        return Decision(
            self.state[Decisions].decisions_ever,
            name,
            self.seen.me,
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
            gist(self.state, cast["them"], self.seen.me, terms, words.terms) if terms else "",
        )

    def _option(self, option: OptionText, cast: Cast, wording: "_Wording") -> Option:
        def effects(lines: list[str]) -> tuple[Effect, ...]:
            made = (bound(line, cast) for line in lines)
            return tuple(replace(it, text=wording.short(it.text, clause)) for it in made)

        prizes = tuple(Prize(cast[role], effects(lines)) for role, lines in option.wins.items())
        summons = Summons(wording.short(option.showdown), prizes) if prizes else None
        sequels = tuple(name.lower() for name in option.then)
        return Option(
            wording.short(option.label),
            wording.full(option.told),
            effects(option.changes),
            summons,
            sequels,
        )


class _Wording:
    """Fills a situation's placeholders from its cast."""

    def __init__(
        self, seen: Outlook, cast: Cast, kinds: Mapping[str, str], nouns: Mapping[str, str]
    ) -> None:
        self.names = dict(nouns)
        self.first_names: dict[str, str] = {}
        state = seen.state
        for role, id in cast.items():
            if kinds[role] == "fact":
                self.names[role] = as_noun(seen.world.facts[id].text, seen.words)
            elif kinds[role] != "secret":
                self.names[role] = public(state.roster[id])
            if kinds[role] == "person":
                self.first_names[role] = first_name(state, id)
                self.names[f"{role}.office"] = seen.world.character(id).office or nouns["follower"]
                people = {other for each, other in cast.items() if kinds[each] == "person"}
                ties = [it for it in state[People].ties_of(id) if {it.a, it.b} <= people]
                self.names[f"{role}.tie"] = "".join(
                    clause(
                        nouns["tie"],
                        a=first_name(state, it.a),
                        b=first_name(state, it.b),
                        text=it.text,
                    )
                    for it in ties[:1]
                )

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
