"""How a rival answers an offer. No luck comes into it, so an undo cannot change its mind."""

from collections.abc import Iterable
from random import Random

from msgspec import Struct

from regnal.engine.play import Play
from regnal.systems.board.events import PlaceTaken
from regnal.systems.changes.effect import Effect
from regnal.systems.changes.making import Maker
from regnal.systems.changes.model import Change
from regnal.systems.factions.model import Realm
from regnal.systems.goals.model import Goal, Goals
from regnal.systems.moves.wording import wording
from regnal.systems.people.events import FateSet
from regnal.systems.rivals.outlook import Outlook
from regnal.systems.rivals.tempers import weights_of
from regnal.systems.rivals.worth import Factor, Scales
from regnal.systems.saga.terms import Term, effects_of, legal_terms, problem
from regnal.systems.saga.words import saga_words
from regnal.text.words import filled

MARGIN = 0.3  # what an offer must be worth to be taken
_PRICES = ("pay", "release", "give")


class Answer(Struct, frozen=True):
    accepted: bool
    reason: str


def scales_of(play: Play, faction: int) -> Scales:
    temper = play.state[Realm].factions[faction].temper
    return Scales(Outlook(play.state, faction, wording(play.shelf)), weights_of(play.shelf, temper))


def foreseen(scales: Scales, effects: Iterable[Effect]) -> tuple[Change, ...]:
    return Maker(scales.seen.state, scales.seen.words, Random(0)).make(effects)


def weighed(scales: Scales, other: int, effects: Iterable[Effect]) -> list[Factor]:
    """Returns what counts in a bargain. Only fear makes a promise pay for something real."""
    changes = foreseen(scales, effects)
    factors = list(scales.factors(changes))
    goal = scales.seen.state[Goals].current.get(other)
    if goal and any(_reaches(change, other, goal) for change in changes):
        factors.append(Factor(-scales.weights["their_triumph"], "their_triumph"))
    real = sum(it.value for it in factors if not it.is_promise)
    if real < 0 and not scales.is_afraid_of(other):
        return [it for it in factors if not it.is_promise or it.value < 0]
    return factors


def _reaches(change: Change, faction: int, goal: Goal) -> bool:
    match change:
        case PlaceTaken() if goal.kind == "hold":
            return (change.place, change.holder) == (goal.target, faction)
        case FateSet() if goal.kind == "free":
            return change.character == goal.target
    return False


def is_worth_it(scales: Scales, other: int, effects: Iterable[Effect]) -> bool:
    return sum(it.value for it in weighed(scales, other, effects)) > MARGIN


def answer(play: Play, scales: Scales, other: int, effects: Iterable[Effect]) -> Answer:
    factors = weighed(scales, other, effects)
    accepted = sum(it.value for it in factors) > MARGIN
    answers, roster = saga_words(play.shelf).answers, play.state.roster
    telling = [
        it for it in factors if it.why in answers and (it.value > 0) == accepted and it.value
    ]
    best = max(
        telling, key=lambda it: abs(it.value), default=Factor(0, "gain" if accepted else "no_gain")
    )
    template, third = answers[best.why], best.about
    if best.motive:
        template, third = wording(play.shelf).reasons[best.motive.name][0], best.motive.third
    names = {"other": roster[other], "third": roster[third or other]}
    return Answer(accepted, filled(template, **names, detail=best.motive and best.motive.detail))


def price(scales: Scales, giver: int, terms: list[Term]) -> list[Term]:
    """Returns the terms with the least added that it would accept, if one more would do."""
    state, me = scales.seen.state, scales.me
    seat = scales.seen.board.seats.get(giver)
    kept = [it for it in terms if it.kind != "pay"]
    extras = [it for it in legal_terms(state, giver, me) if it.kind in _PRICES]
    extras += [Term("pay", 4)]
    for extra in sorted(
        extras, key=lambda it: (_PRICES.index(it.kind), it.kind == "give" and it.arg == seat)
    ):
        asked = [*(kept if extra.kind == "pay" else terms), extra]
        is_legal = not problem(state, giver, me, extra, asked[:-1])
        is_all = extra.kind == "give" and not scales.seen.land[giver][1:]
        if (
            is_legal
            and not is_all
            and is_worth_it(scales, giver, effects_of(state, giver, me, asked))
        ):
            return asked
    return []
