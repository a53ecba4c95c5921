"""Whole turns with no question, and then the news."""

from functools import partial

from regnal.engine.play import Play
from regnal.engine.rulebook import TURNS_PASSED
from regnal.systems.board.model import Board
from regnal.systems.factions import turn
from regnal.systems.factions.model import Realm, Seat, has_rivalry, is_rival
from regnal.systems.factions.turn_events import Passed
from regnal.systems.moves.wording import wording
from regnal.systems.rivals.conflicts import endings
from regnal.systems.rivals.events import NewsTold
from regnal.systems.rivals.news import news_of
from regnal.systems.rivals.playing import resolve_unasked, spend_for_rival
from regnal.systems.story.saga import turns_left
from regnal.systems.story.steps import turn_on_moves
from regnal.systems.world.clocks import fallen_deadlines
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, heading, row
from regnal.text.words import number_between

MOST_TURNS = 50


def play_turns(play: Play) -> None:
    state = play.state
    turns = number_between(play.given("turns") or "1", 1, MOST_TURNS, "The turns")
    if not has_rivalry(state):
        raise Refusal("/meanwhile needs a rival and another faction; see /rival, or /realm.")
    turn.refuse_unless_between_turns(play)
    if (left := turns_left(state)) == 0:
        raise Refusal(
            "The saga's last turn is over; /turn plays the finale, and /epilogue ends it."
        )
    turn_on_moves(play)
    first, holders = state.turn + 1, {id: place.holder for id, place in state[Board].places.items()}
    last, play.unattended = state.turn + min(turns, left or turns), True
    while state.turn < last and not fallen_deadlines(state):
        _play_turn(play, is_last=state.turn + 1 == last)
    title = (
        f"News of turn {first}" if first == state.turn else f"News of turns {first} to {state.turn}"
    )
    items = news_of(state, holders, play.news, wording(play.shelf))
    play.record(NewsTold(title, tuple(items)))
    play.rows = [BLANK, heading(title), *(row(f"• {item}", hang=2) for item in items)]
    play.advise("The journal has every action. /map shows the land, /undo takes it back.")
    play.announce(TURNS_PASSED)


def _play_turn(play: Play, *, is_last: bool) -> None:
    turn.open_turn(play, "")
    turn.close_scenes(play)
    # Only the last choice is of any use to /why, and the rest would double the size of the data.
    spend = partial(_spend, explained=is_last)
    while play.state[Realm].turn.phase != "aftermath":
        turn.play_phase(play, spend, resolve_unasked)
    play.record_all([it for it in endings(play) if not turn.needs_the_player(play.state, it)])
    turn.end_turn(play)


def _spend(play: Play, seat: Seat, *, explained: bool) -> None:
    if is_rival(play.state, seat.faction):
        spend_for_rival(play, seat, explained=explained)
    else:
        play.record(Passed(seat))
