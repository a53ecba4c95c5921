from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import starmap
from random import Random

from msgspec.structs import replace

from regnal.chance.dice import Throw
from regnal.chance.rolling import Request, read_request, roll, roll_named, roll_row
from regnal.chance.table import Shelf, table_of
from regnal.engine.asking import ask_known, needed
from regnal.engine.play import Play
from regnal.engine.question import Choice, Hints, Question, enter
from regnal.engine.roster import LISTS
from regnal.engine.state import State
from regnal.systems.factions.model import action_at_hand
from regnal.systems.oracle.answering import Oracle, Query
from regnal.systems.oracle.events import (
    Consulted,
    Drawn,
    Fortune,
    OracleAsked,
    OracleChosen,
    Rolled,
    Talked,
)
from regnal.systems.oracle.odds import chance_in, known_odds
from regnal.systems.oracle.tension import incidents
from regnal.systems.story.saga import in_saga
from regnal.systems.story.settings import OWN_DICE
from regnal.systems.world.model import CHARACTER, FACTION, World
from regnal.text.matching import name_key
from regnal.text.refusal import Refusal
from regnal.text.rows import warning
from regnal.text.words import listed, one_line

REROLL = "reroll-oracle"
_EVENT = "/event"  # in place of a table's name, for /reroll
_USUAL = ("off", "regnal", "built-in", "builtin", "default", "none")
_BEAT = ("stance", "topic", "offer", "demand", "stance")


def _luck(play: Play, what: str) -> Random:
    """Named by the place in play and the words, so only the very same question keeps its roll."""
    return play.luck(f"line {play.state.lines + 1}: {what[:200]}")


def _record(play: Play, event: Consulted) -> None:
    action = action_at_hand(play.state)
    play.record(replace(event, action=action.id) if action and action.die is None else event)


def _own_throw(play: Play, request: Request, purpose: str) -> Throw | None:
    if OWN_DICE not in play.state.settings:
        return None
    dice = request.dice
    is_one_die = str(dice)[1:].isdigit()
    text = f"What does your {dice} show?" if is_one_die else f"What is your total for {dice}?"
    question = Question(text, "Enter lets Regnal roll.", aside=purpose, choices=[enter("Roll")])
    return play.ask("die", question, lambda typed: request.read_total(typed) if typed else None)


def _oracle(state: State, shelf: Shelf) -> Oracle:
    name = state[Fortune].oracle
    try:
        return Oracle(shelf, name, state[Fortune].tension)
    except Refusal as refusal:
        raise Refusal(
            f"{refusal}{' /oracle off goes back to the usual one.' * bool(name)}"
        ) from None


def offer_odds(state: State, shelf: Shelf) -> Iterator[Choice]:
    with suppress(Refusal):  # the question itself will be told why
        yield from starmap(Choice, _oracle(state, shelf).odds.items())


def ask(play: Play) -> None:
    _record(play, _asked(play, _oracle(play.state, play.shelf).read(play.given("question"))))


def _asked(play: Play, query: Query) -> OracleAsked:
    own = _own_throw(play, query.request, query.question or "the oracle")
    return query.answered(play.shelf, _luck(play, f"{query.odds} {query.question}"), own)


def _oracles(shelf: Shelf) -> Iterator[Choice]:
    yield Choice(_USUAL[0], "Regnal's own")
    known = known_odds(shelf)
    for table in shelf.tables():
        if any(chance_in(column, known) is not None for column in table.columns):
            yield Choice(table.name, table.file)
    parents = (
        t.headings[-2]
        for t in shelf.tables()
        if t.headings[1:] and name_key(t.headings[-1]) in known
    )
    yield from map(Choice, dict.fromkeys(parents))


def choose_oracle(play: Play) -> None:
    def read(typed: str) -> tuple[str, list[str]]:
        name = needed(one_line(typed))
        if name.lower() in _USUAL:
            return "", []
        if name.endswith("?"):
            raise Refusal("/oracle chooses whose tables answer; to ask, begin the line with ?.")
        return name, list(Oracle(play.shelf, name).odds)

    question = Question(
        "Which oracle answers?",
        "A table of yours with a column for each odds, or the heading above a table for each.",
        aside=f"now {play.state[Fortune].oracle or 'the usual one'}; off is Regnal's own",
        choices=list(_oracles(play.shelf)),
    )
    name, odds = play.ask("name", question, read)
    play.record(OracleChosen(name))
    if name:
        its = f"Its odds: {listed(odds)}." if odds else "It is the same at any odds."
        play.tell(f"{its} /oracle off goes back to Regnal's own.")


def draw_event(play: Play) -> None:
    _record(play, _event(play))


def _event(play: Play) -> Rolled:
    """Never on the player's own die, since many of its rows may be passed over."""
    return rolled(_EVENT, incidents(play), play.shelf, _luck(play, _EVENT), None)


def _tables(shelf: Shelf) -> Iterator[Choice]:
    for name, kind in LISTS.items():
        yield Choice(name, f"picks a current {kind}")
    for table in shelf.tables():
        yield Choice(table.name, f"{table.dice}, {table.file}")


def roll_on(play: Play) -> None:
    question = Question("Roll what?", "Dice such as 2d6+1, or a table. Tab lists the tables.")
    what, request = play.ask(
        "what",
        question,
        lambda typed: (one_line(typed), _request(play, needed(typed))),
        Hints(lambda: _tables(play.shelf)),
    )
    _record(play, _rolled(play, what, request))


def draw_from(play: Play) -> None:
    def read(typed: str) -> tuple[str, Request]:
        request = _request(play, needed(typed))
        if request.table is None:
            raise Refusal(f"{request.dice} is dice; /draw needs a table, and /roll rolls dice.")
        return one_line(typed), request

    question = Question(
        "Draw from which table?", "No row comes twice until all have. Tab lists the tables."
    )
    what, request = play.ask("table", question, read, Hints(lambda: _tables(play.shelf)))
    rows = [each for each in request.table.rows if request.text_of(each)] if request.table else []
    drawn = Counter(play.state[Fortune].drawn.get(request.title, ()))
    left = []
    for each in rows:  # by their words, so that a row added to the file shifts nothing
        drawn[request.text_of(each)] -= 1
        left += [each] if drawn[request.text_of(each)] < 0 else []
    luck, is_fresh = _luck(play, f"draw {what}"), not left
    left = left or rows
    chosen = luck.choices(
        left, [each.high - each.low + 1 if each.high - each.low < 1000 else 1 for each in left]
    )[0]
    text = roll_row(request, chosen, play.shelf, luck)
    play.record(Drawn(request.title, request.text_of(chosen), text, len(left) - 1, is_fresh))


def _request(play: Play, what: str) -> Request:
    if what.lower() not in LISTS:
        return read_request(what, play.shelf)
    table = table_of(what.lower(), play.state.roster.lists()[what.lower()])
    return Request(table.dice, table)


def _rolled(play: Play, what: str, request: Request) -> Rolled:
    own = _own_throw(play, request, request.title)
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
    for id in (speaker, listener) if in_saga(play.state) else ():
        if play.state[World].character(id).fate == "dead":
            raise Refusal(f"{play.state.roster[id]} is dead; name someone else.")
    if speaker == listener:
        raise Refusal("A conversation takes two; name someone else to speak to.")
    _record(play, _talked(play, speaker, listener))


def _talked(play: Play, speaker: int, listener: int) -> Talked:
    luck = _luck(play, f"talk {speaker} {listener}")
    stance, topic, offer, demand, reception = (
        roll_named(f"Conversation {part}", play.shelf, luck) for part in _BEAT
    )
    talked = Talked(speaker, listener, stance, topic, offer, demand, reception)
    if in_saga(play.state):
        from regnal.systems.saga.talking import subjects

        return replace(talked, **subjects(play, speaker, listener, luck))
    return talked


def rerollable(state: State, _waiting: str) -> str | None:
    return REROLL if state[Fortune].last.line == state.lines else None


def reroll(play: Play) -> None:
    last = play.state[Fortune].last
    event: Consulted
    if last.kind == "ask":
        event = _asked(play, _oracle(play.state, play.shelf).query(last.odds, last.what))
    elif last.what == _EVENT:
        event = _event(play)
    elif last.kind == "talk":
        event = _talked(play, *last.speakers)
    else:
        event = _rolled(play, last.what, _request(play, last.what))
    _record(play, replace(event, again=True))
