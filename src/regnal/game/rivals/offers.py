"""Offers: their terms, how a rival answers one, and /offer."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from regnal import events
from regnal.engine.play import Play, ask_known, choices_of
from regnal.engine.question import Choice, Hints, Question
from regnal.game.rivals.scorer import Factor, Scorer
from regnal.game.rules.content import saga_words, weights_of, wording
from regnal.game.rules.effects import ChangeList, places_in, promised
from regnal.game.rules.succession import replace_lost_leaders
from regnal.game.rules.view import FactionView
from regnal.state.model import Effect, Goal, State
from regnal.state.roster import CHARACTER, FACTION, PLACE
from regnal.text.matching import name_key, nearest
from regnal.text.refusal import Refusal
from regnal.text.words import (
    capital,
    counted,
    filled,
    listed,
    mid_sentence,
    number_between,
    one_line,
    quoted,
)

LONGEST_PACT = 12  # turns
MOST_TERMS = 8
_SETTLING = 4  # turns; else two sides could swap a place to and fro, and each time gain by it
# What follows each.
TERMS: Mapping[str, str] = {
    "peace": "",
    "alliance": "",
    "truce": "number",
    "give": "place",
    "get": "place",
    "pay": "number",
    "demand": "number",
    "release": "person",
    "war on": "faction",
    "silence": "",
}
_ROSTER_KINDS = {"place": PLACE, "person": CHARACTER, "faction": FACTION}
MARGIN = 0.3  # what an offer must be worth to be taken
_MOST_TRIBUTE_ASKED = 4  # turns


class Term(Struct, frozen=True):
    kind: str
    arg: int = 0

    def words(self, state: State) -> str:
        if TERMS[self.kind] in _ROSTER_KINDS:
            return f"{self.kind} {state.roster[self.arg]}"
        return f"{self.kind} {self.arg}" if self.arg else self.kind


def split_term(typed: str) -> tuple[str, str]:
    first, _, rest = one_line(typed).partition(" ")
    if name_key(first) == "war":
        return "war on", rest[3:] if name_key(rest).startswith("on ") else rest
    return name_key(first), rest


def read_terms(state: State, giver: int, receiver: int, typed: str) -> list[Term]:
    terms: list[Term] = []
    for piece in filter(None, state.roster.split(typed, ",;\n")):
        kind, rest = split_term(piece)
        if kind not in TERMS:
            close = nearest(kind, TERMS)
            advice = f"did you mean {close}?" if close else f"use {listed(TERMS, 'or')}."
            raise Refusal(f"{quoted(piece)} is not a term; {advice}")
        if TERMS[kind] == "number":
            number = rest.lower().removeprefix("for ").removesuffix("s").removesuffix(" turn")
            term = Term(kind, number_between(number, 1, LONGEST_PACT, f"The turns after {kind}"))
        elif TERMS[kind]:
            term = Term(kind, state.roster.find(rest, _ROSTER_KINDS[TERMS[kind]]))
        elif rest:
            raise Refusal(f"Nothing follows {kind}; put commas between the terms.")
        else:
            term = Term(kind)
        if why := problem(state, giver, receiver, term, terms):
            raise Refusal(f"{quoted(piece)} cannot be a term: {why}.")
        terms.append(term)
    if not 0 < len(terms) <= MOST_TERMS:
        raise Refusal(f"An offer has from 1 to {MOST_TERMS} terms, such as: peace, give Greyford")
    return terms


def problem(state: State, giver: int, receiver: int, term: Term, others: list[Term]) -> str:
    """Returns why the term cannot be kept, if it cannot."""
    board, realm, roster = state.board, state.realm, state.roster
    is_numbered = TERMS[term.kind] == "number"
    if any(it == term or (is_numbered and it.kind == term.kind) for it in others):
        return "it is there twice"
    match term.kind:
        case "peace" if not realm.wars_between(giver, receiver):
            return "the two are not at war, so offer a truce"
        case "alliance" if board.are_allies(giver, receiver):
            return "the two are allies already"
        case "give" | "get":
            owner, place = giver if term.kind == "give" else receiver, board.places.get(term.arg)
            if not place or place.holder != owner:
                return f"it is not held by {roster[owner]}"
            if place.ceded and state.turn - (place.changed or 0) < _SETTLING:
                return f"land that was handed over stays out of bargains for {_SETTLING} turns"
        case "release":
            who = state.world.character(term.arg)
            if who.fate != "captive" or who.by not in (giver, receiver):
                return "neither holds that person"
        case "war on" if term.arg in (giver, receiver):
            return "that is one of the two"
        case "war on" if all(realm.wars_between(id, term.arg) for id in (giver, receiver)):
            return "both are at war with them already, so leave it out"
        case "silence" if not state.secrets_held(giver, receiver):
            return f"no secret of {roster[receiver]} is known to {roster[giver]}"
    return ""


def effects_of(state: State, giver: int, receiver: int, terms: list[Term]) -> Iterator[Effect]:
    """Yields what the terms do. An alliance is a peace too."""
    for term in terms:
        match term.kind:
            case "peace" if Term("alliance") not in terms:
                yield Effect("peace", (giver, receiver))
            case "alliance":
                yield Effect("ally", (giver, receiver))
            case "truce":
                yield Effect("truce", (giver, receiver, term.arg))
            case "give" | "get":
                yield Effect("cede", (term.arg, receiver if term.kind == "give" else giver))
            case "pay":
                yield Effect("tribute", (giver, receiver, term.arg))
            case "demand":
                yield Effect("tribute", (receiver, giver, term.arg))
            case "release":
                yield Effect("free", (term.arg,))
            case "war on":
                yield from (Effect("war", (id, term.arg)) for id in (receiver, giver))
            case "silence":
                secrets = state.secrets_held(giver, receiver)
                yield from (Effect("hush", (giver, each.id)) for each in secrets)


def legal_terms(state: State, giver: int, receiver: int) -> list[Term]:
    """Returns every term that could stand alone, with the usual numbers."""
    args = {kind: state.roster.current(of) for kind, of in _ROSTER_KINDS.items()}
    args |= {"": [0], "number": [1, 2, 3]}
    terms = (Term(kind, arg) for kind, takes in TERMS.items() for arg in args[takes])
    return [term for term in terms if not problem(state, giver, receiver, term, [])]


class Answer(Struct, frozen=True):
    accepted: bool
    reason: str


def scorer_of(play: Play, faction: int) -> Scorer:
    temper = play.state.realm.factions[faction].temper
    view = FactionView(play, faction)
    return Scorer(view, weights_of(play.content, temper))


def foreseen(scorer: Scorer, effects: Iterable[Effect]) -> tuple[events.Change, ...]:
    return ChangeList(scorer.view.state, scorer.view.words, Random(0)).make(effects)


def weighed(scorer: Scorer, other: int, effects: Iterable[Effect]) -> list[Factor]:
    """Returns what counts in a deal.

    Promised benefits are ignored when it loses land or tokens, unless the rival fears the other.
    """
    changes = foreseen(scorer, effects)
    factors = list(scorer.factors(changes))
    goal = scorer.view.state.goals.current.get(other)
    is_for_sale = goal is not None and goal.kind in ("hold", "free")
    if goal and is_for_sale and any(reaches(change, other, goal) for change in changes):
        factors.append(Factor(-scorer.weights["their_triumph"], "their_triumph"))
    real = sum(it.value for it in factors if not it.is_promise)
    if real < 0 and not scorer.is_afraid_of(other):
        return [it for it in factors if not it.is_promise or it.value < 0]
    return factors


def reaches(change: events.Change, faction: int, goal: Goal) -> bool:
    """Whether the change would reach the faction's goal."""
    match change, goal.kind:
        case events.PlaceTaken(), "hold":
            return (change.place, change.holder) == (goal.target, faction)
        case events.PlaceTaken(), "deny":
            return (change.place, change.former) == (goal.target, goal.other)
        case events.FateSet(), "free":
            return change.character == goal.target
        case events.RelationSet(relation="allied"), "ally":
            return {change.a, change.b} == {faction, goal.target}
        case events.ProjectSet(), "build":
            return change.project == goal.target and change.is_finished
    return change == events.GoalReached(faction)


def is_worth_it(scorer: Scorer, other: int, effects: Iterable[Effect]) -> bool:
    return sum(it.value for it in weighed(scorer, other, effects)) > MARGIN


def answer_offer(play: Play, scorer: Scorer, other: int, effects: Iterable[Effect]) -> Answer:
    factors = weighed(scorer, other, effects)
    accepted = sum(it.value for it in factors) > MARGIN
    answers, roster = saga_words(play.content).answers, play.state.roster
    named = (it for it in factors if it.why in answers and it.value)
    telling = [it for it in named if (it.value > 0) == accepted]
    vague = Factor(0, "gain" if accepted else "no_gain")
    best = max(telling, key=lambda it: abs(it.value), default=vague)
    template, third = answers[best.why], best.about
    if best.motive:
        template, third = wording(play.content).reasons[best.motive.name][0], best.motive.third
    names = {"other": roster[other], "third": roster[third or other]}
    return Answer(accepted, filled(template, **names, detail=best.motive and best.motive.detail))


def asking_price(scorer: Scorer, giver: int, terms: list[Term]) -> list[Term]:
    """Returns the terms with the smallest change that it would accept, if one change would do."""
    for asked in _counter_offers(scorer.view, giver, terms):
        if is_worth_it(scorer, giver, effects_of(scorer.view.state, giver, scorer.me, asked)):
            return asked
    return []


def _counter_offers(view: FactionView, giver: int, terms: list[Term]) -> Iterator[list[Term]]:
    """Yields the terms with less demanded or more given, the cheapest first."""
    others = [it for it in terms if it.kind not in ("pay", "demand")]
    demanded = next((it.arg for it in terms if it.kind == "demand"), 0)
    yield from ([*others, Term("demand", turns)] for turns in range(demanded - 1, 0, -1))
    if others and demanded:
        yield others
    if others or not demanded:
        yield from ([*others, Term("pay", turns)] for turns in range(1, _MOST_TRIBUTE_ASKED + 1))
    legal = [it for it in legal_terms(view.state, giver, view.me) if it not in terms]
    yield from ([*terms, it] for it in legal if it.kind == "release")
    if len(view.land[giver]) > 1:
        land = [it for it in legal if it.kind == "give"]
        land.sort(key=lambda it: it.arg == view.board.seats.get(giver))
        yield from ([*terms, it] for it in land)


def make_offer(play: Play) -> None:
    """Offer a pact, such as: peace, give Greyford."""
    state, roster = play.state, play.state.roster
    giver = ask_known(play, "from", "Who makes an offer?", FACTION)
    receiver = _ask_receiver(play, giver)
    terms = _ask_terms(play, giver, receiver)
    effects, named = list(effects_of(state, giver, receiver, terms)), _named(play, terms)
    accepted, reason = True, ""  # where the player speaks for both, it is their own ruling
    price: tuple[str, ...] = ()
    if _price(state, giver, receiver):  # it stands, whatever has happened since
        reason = saga_words(play.content).answers["price_met"]
    elif state.is_rival(receiver):
        scorer = scorer_of(play, receiver)
        answer = answer_offer(play, scorer, giver, effects)
        accepted, reason = answer.accepted, answer.reason
        price = () if accepted else _named(play, asking_price(scorer, giver, terms))
    rng = play.random(f"offer {state.decisions.offers_ever}")
    maker = ChangeList(state, wording(play.content), rng)
    maker.offer = state.decisions.offers_ever
    changes = maker.make(effects) if accepted else ()
    offer = events.OfferMade(maker.offer, giver, receiver, named, accepted, reason, price)
    play.record(replace(offer, changes=changes))
    if any(it.startswith(("pay", "demand")) for it in (named if accepted else price)):
        play.tell(wording(play.content).phrases["tribute_binds"])
    if price:
        play.advise(f"To meet it: /offer {roster[giver]}; {roster[receiver]}; {', '.join(price)}")
    replace_lost_leaders(play)


def _named(play: Play, terms: list[Term]) -> tuple[str, ...]:
    return tuple(term.words(play.state) for term in terms)


def _has_heard(state: State, giver: int, receiver: int) -> bool:
    last = state.decisions.heard.get(giver, {}).get(receiver)
    return last == state.turn and state.is_rival(receiver)


def _price(state: State, giver: int, receiver: int) -> tuple[str, ...]:
    prices = state.decisions.prices.get(giver, {})
    return prices.get(receiver, ()) if _has_heard(state, giver, receiver) else ()


def prices_to_meet(state: State) -> Iterator[Choice]:
    """Yields the offer that would meet each price that a rival has named this turn."""
    for giver, receiver in product(state.own_factions, state.current_factions):
        if terms := ", ".join(_price(state, giver, receiver)):
            us, them = state.roster[giver], state.roster[receiver]
            label = f"Meet the price of {mid_sentence(them)}"
            yield Choice(f"/offer {us}; {them}; {terms}", capital(terms), label)


def _ask_receiver(play: Play, giver: int) -> int:
    roster = play.state.roster
    others = [id for id in roster.current(FACTION) if id != giver]

    def read(typed: str) -> int:
        receiver = roster.find(typed, FACTION)
        if receiver == giver:
            raise Refusal("An offer takes two; name another faction.")
        if _has_heard(play.state, giver, receiver) and not _price(play.state, giver, receiver):
            raise Refusal(f"{roster[receiver]} will hear only one offer a turn; try next turn.")
        return receiver

    return play.ask("to", Question("To whom?", choices=choices_of(roster, others)), read)


def _ask_terms(play: Play, giver: int, receiver: int) -> list[Term]:
    state, price = play.state, _price(play.state, giver, receiver)

    def read(typed: str) -> list[Term]:
        terms = read_terms(state, giver, receiver, typed)
        if price and set(_named(play, terms)) != set(price):
            raise Refusal(f"This turn only the price that was named will do: {', '.join(price)}")
        return terms

    def preview(typed: str) -> str:
        try:
            return promised(play, effects_of(state, giver, receiver, read(typed)), giver)
        except Refusal as refusal:
            return str(refusal) if typed else ""

    question = Question(
        f"What are the terms for {mid_sentence(state.roster[receiver])}?",
        "With commas: peace, alliance, truce N, give or get PLACE, pay or demand N… Tab lists.",
        kind="list",
        actor=giver,
        choices=[Choice(", ".join(price), "the price that was named", group="price")]
        if price
        else list(_choices(play, giver, receiver)),
    )
    return play.ask("terms", question, read, Hints(preview=preview))


def _label(term: Term, line: str) -> str:
    if TERMS[term.kind] != "number":
        return capital(line).replace(" The ", " the ", 1)
    what = "Truce" if term.kind == "truce" else f"{capital(term.kind)} tribute"
    return f"{what} for {counted(term.arg, 'turn')}"


def _choices(play: Play, giver: int, receiver: int) -> Iterator[Choice]:
    state = play.state
    for term in legal_terms(state, giver, receiver):
        effects, line = list(effects_of(state, giver, receiver, [term])), term.words(state)
        why = promised(play, effects, giver)
        yield Choice(line, why, _label(term, line), term.kind, places=places_in(state, effects))
