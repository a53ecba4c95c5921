"""/offer."""

from collections.abc import Iterator

from regnal.engine.asking import ask_known, choices_of
from regnal.engine.play import Play
from regnal.engine.question import Choice, Hints, Question
from regnal.engine.rulebook import WORLD_CHANGED
from regnal.systems.changes.making import Maker
from regnal.systems.changes.saying import places_in, promised
from regnal.systems.factions.model import is_rival
from regnal.systems.moves.wording import wording
from regnal.systems.saga import bargaining
from regnal.systems.saga.events import OfferMade
from regnal.systems.saga.model import Decisions
from regnal.systems.saga.terms import TERMS, Term, effects_of, gist, legal_terms, read_terms
from regnal.systems.saga.words import saga_words
from regnal.systems.world.model import FACTION
from regnal.text.refusal import Refusal
from regnal.text.words import capital, counted, mid_sentence


def make_offer(play: Play) -> None:
    state, roster = play.state, play.state.roster
    giver = ask_known(play, "from", "Who makes an offer?", FACTION)
    receiver = _ask_receiver(play, giver)
    terms = _ask_terms(play, giver, receiver)
    effects, named = list(effects_of(state, giver, receiver, terms)), _named(play, terms)
    accepted, reason = True, ""  # where the player speaks for both, it is their own ruling
    price: tuple[str, ...] = ()
    if is_rival(state, receiver):
        scales = bargaining.scales_of(play, receiver)
        answer = bargaining.answer(play, scales, giver, effects)
        accepted, reason = answer.accepted, answer.reason
        is_first = not _has_heard(play, giver, receiver)
        price = (
            _named(play, bargaining.price(scales, giver, terms))
            if is_first and not accepted
            else ()
        )
    maker = Maker(state, wording(play.shelf), play.luck(f"offer {state[Decisions].offers_ever}"))
    maker.offer = state[Decisions].offers_ever
    said = gist(state, giver, receiver, terms, saga_words(play.shelf).terms)
    changes = maker.make(effects) if accepted else ()
    play.record(
        OfferMade(
            maker.offer, giver, receiver, named, accepted, reason, price, said, changes=changes
        )
    )
    if price:
        play.advise(f"To meet it: /offer {roster[giver]}; {roster[receiver]}; {', '.join(price)}")
    play.announce(WORLD_CHANGED)


def _named(play: Play, terms: list[Term]) -> tuple[str, ...]:
    return tuple(term.words(play.state) for term in terms)


def _has_heard(play: Play, giver: int, receiver: int) -> bool:
    last = play.state[Decisions].heard.get(giver, {}).get(receiver)
    return last == play.state.turn and is_rival(play.state, receiver)


def _price(play: Play, giver: int, receiver: int) -> tuple[str, ...]:
    prices = play.state[Decisions].prices.get(giver, {})
    return prices.get(receiver, ()) if _has_heard(play, giver, receiver) else ()


def _ask_receiver(play: Play, giver: int) -> int:
    roster = play.state.roster
    others = [id for id in roster.current(FACTION) if id != giver]

    def read(typed: str) -> int:
        receiver = roster.find(typed, FACTION)
        if receiver == giver:
            raise Refusal("An offer takes two; name another faction.")
        if _has_heard(play, giver, receiver) and not _price(play, giver, receiver):
            raise Refusal(f"{roster[receiver]} will hear only one offer a turn; try next turn.")
        return receiver

    return play.ask("to", Question("To whom?", choices=choices_of(roster, others)), read)


def _ask_terms(play: Play, giver: int, receiver: int) -> list[Term]:
    state, price = play.state, _price(play, giver, receiver)

    def read(typed: str) -> list[Term]:
        terms = read_terms(state, giver, receiver, typed)
        if price and set(_named(play, terms)) != set(price):
            raise Refusal(f"This turn only the price that was named will do: {', '.join(price)}")
        return terms

    def preview(typed: str) -> str:
        try:
            return promised(
                state, wording(play.shelf), effects_of(state, giver, receiver, read(typed)), giver
            )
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
        why = promised(state, wording(play.shelf), effects, giver)
        yield Choice(line, why, _label(term, line), term.kind, places=places_in(state, effects))
