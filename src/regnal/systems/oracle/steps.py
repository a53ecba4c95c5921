from collections.abc import Callable, Iterator
from random import Random

from msgspec.structs import replace

from regnal.chance.dice import Dice, Throw
from regnal.chance.rolling import Request, read_request, roll, roll_named
from regnal.chance.table import Shelf, table_of
from regnal.engine.asking import ask_known, needed
from regnal.engine.play import Play
from regnal.engine.question import Choice, Hints, Question, enter
from regnal.engine.roster import LISTS
from regnal.engine.state import State
from regnal.systems.factions.model import action_at_hand
from regnal.systems.oracle.events import Consulted, LastRoll, OracleAsked, Rolled, Talked
from regnal.systems.oracle.rules import (
    D100,
    ODDS,
    TWIST_TABLE,
    answer,
    brings_twist,
    read_question,
)
from regnal.systems.story.settings import OWN_DICE
from regnal.systems.world.model import CHARACTER, FACTION
from regnal.text.refusal import Refusal
from regnal.text.rows import warning
from regnal.text.words import one_line

REROLL = "reroll-oracle"
_BEAT = ("stance", "topic", "offer", "demand", "stance")


def _luck(play: Play, what: str) -> Random:
    """Named by the place in play and the words, so only the very same question keeps its roll."""
    return play.luck(f"line {play.state.lines + 1}: {what[:200]}")


def _record(play: Play, event: Consulted) -> None:
    action = action_at_hand(play.state)
    play.record(replace(event, action=action.id) if action and action.die is None else event)


def _own_throw(play: Play, dice: Dice, purpose: str, read: Callable[[str], Throw]) -> Throw | None:
    if OWN_DICE not in play.state.settings:
        return None
    is_one_die = str(dice)[1:].isdigit()
    text = f"What does your {dice} show?" if is_one_die else f"What is your total for {dice}?"
    question = Question(text, "Enter lets Regnal roll.", aside=purpose, choices=[enter("Roll")])
    return play.ask("die", question, lambda typed: read(typed) if typed else None)


def consult(odds: str, question: str, shelf: Shelf, luck: Random, roll: int | None) -> OracleAsked:
    roll = roll or D100.throw(luck).total
    twist = roll_named(TWIST_TABLE, shelf, luck) if brings_twist(roll) else ""
    return OracleAsked(question, odds, roll, answer(odds, roll), twist)


def offer_odds(_state: State, _shelf: Shelf) -> list[Choice]:
    return [Choice(odds, f"{chance}% yes") for odds, chance in ODDS.items()]


def ask(play: Play) -> None:
    _record(play, _asked(play, play.given("question")))


def _asked(play: Play, typed: str) -> OracleAsked:
    odds, question = read_question(typed)
    own = _own_throw(play, D100, question or "the oracle", D100.read_total)
    luck = _luck(play, f"{odds} {question}")
    return consult(odds, question, play.shelf, luck, own.total if own else None)


def offer_tables(_state: State, shelf: Shelf) -> Iterator[Choice]:
    for name, kind in LISTS.items():
        yield Choice(name, f"picks a current {kind}")
    for table in shelf.tables():
        yield Choice(table.name, f"{table.dice}, {table.file}")


def roll_on(play: Play) -> None:
    question = Question(
        "Roll what?",
        "Dice such as 2d6+1, or a table. Tab lists the tables.",
    )
    what, request = play.ask(
        "what",
        question,
        lambda typed: (one_line(typed), _request(play, needed(typed))),
        Hints(lambda: offer_tables(play.state, play.shelf)),
    )
    _record(play, _rolled(play, what, request))


def _request(play: Play, what: str) -> Request:
    kind = LISTS.get(what.lower())
    if kind is None:
        return read_request(what, play.shelf)
    names = [play.state.roster[id] for id in play.state.roster.current(kind)]
    if not names:
        raise Refusal(f"There are no {what.lower()} to pick from; /{kind} adds one.")
    table = table_of(what.capitalize(), names)
    return Request(table.dice, table)


def _rolled(play: Play, what: str, request: Request) -> Rolled:
    own = _own_throw(play, request.dice, request.title, request.read_total)
    if request.table:
        play.rows += map(warning, request.table.warnings[:3])
    return rolled(what, request, play.shelf, _luck(play, what), own)


def rolled(what: str, request: Request, shelf: Shelf, luck: Random, own: Throw | None) -> Rolled:
    result = roll(request, shelf, luck, own)
    faces, total = result.throw.faces, result.throw.total
    return Rolled(what, request.title, str(request.dice), faces, total, result.text)


def talk(play: Play) -> None:
    speaker = ask_known(play, "a", "Who speaks?", FACTION, CHARACTER)
    listener = ask_known(play, "b", "To whom?", FACTION, CHARACTER)
    if speaker == listener:
        raise Refusal("A conversation takes two; name someone else to speak to.")
    _record(play, _talked(play, speaker, listener))


def _talked(play: Play, speaker: int, listener: int) -> Talked:
    luck = _luck(play, f"talk {speaker} {listener}")
    stance, topic, offer, demand, reception = (
        roll_named(f"Conversation {part}", play.shelf, luck) for part in _BEAT
    )
    return Talked(speaker, listener, stance, topic, offer, demand, reception)


def rerollable(state: State, _waiting: str) -> str | None:
    return REROLL if state[LastRoll].line == state.lines else None


def reroll(play: Play) -> None:
    last = play.state[LastRoll]
    event: Consulted
    if last.kind == "ask":
        event = _asked(play, last.what)
    elif last.kind == "talk":
        event = _talked(play, *last.speakers)
    else:
        event = _rolled(play, last.what, _request(play, last.what))
    _record(play, replace(event, again=True))
