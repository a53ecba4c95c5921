"""Keeping pacts from turn to turn."""

from regnal.engine.play import Play
from regnal.systems.board.events import PactEnded
from regnal.systems.board.model import Board
from regnal.systems.factions.events import TokensGiven
from regnal.systems.factions.model import Realm


def pay_tribute(play: Play) -> None:
    for pact in play.state[Board].pacts:
        can_pay = play.state[Realm].factions[pact.a].tokens and play.state.roster.is_current(pact.b)
        if pact.kind == "tribute" and can_pay:
            play.record(TokensGiven(pact.a, pact.b, 1, tribute=True))


def end_those_run_out(play: Play) -> None:
    state, board = play.state, play.state[Board]
    for pact in list(board.pacts):
        is_late = pact.until is not None and pact.until <= state.turn
        is_void = pact not in board.pacts_between(pact.a, pact.b)
        if is_late or is_void or not all(map(state.roster.is_current, (pact.a, pact.b))):
            play.record(PactEnded(pact))
