"""How near a goal is."""

from msgspec import Struct

from regnal.engine.state import State
from regnal.systems.board.model import Board
from regnal.systems.factions.model import is_rival
from regnal.systems.goals.model import Goal
from regnal.systems.world.model import World

BLOWS_TO_HUMBLE = 4  # a place taken counts for two


class Progress(Struct, frozen=True):
    key: str  # of its sentence in the status
    number: int = 0
    is_near: bool = False  # one more action could do it
    is_reached: bool = False
    is_lost: bool = False


def progress(state: State, faction: int, goal: Goal) -> Progress:
    if goal.kind is None or goal.target is None:
        return Progress("judged")
    world, board, target = state[World], state[Board], goal.target
    if goal.kind == "build":
        if project := world.projects.get(target):
            left = project.size - project.filled
            return Progress("building", left, is_near=left <= 2)
        is_built = any(fact.text == state.roster[target] for fact in world.facts_about([faction]))
        return _DONE if is_built else Progress("abandoned", is_lost=True)
    if goal.kind == "free":
        fate = world.character(target).fate
        if fate == "dead":
            return Progress("dead", is_lost=True)
        return Progress("captive") if fate == "captive" else _DONE
    if not state.roster.is_current(goal.other or target):
        return Progress("gone", is_lost=True)
    if goal.kind == "ally":
        if (target, faction) in board.betrayals and board.relation(faction, target) == "hostile":
            return Progress("betrayed", is_lost=True)
        relation = board.relation(faction, target)
        return (
            _DONE if relation == "allied" else Progress("courting", is_near=relation == "friendly")
        )
    if goal.kind in ("humble", "avenge"):
        left = BLOWS_TO_HUMBLE - goal.blows
        return Progress("blows", left, is_near=left <= 2) if left > 0 else _DONE
    return _of_a_place(state, faction, goal, target)


_DONE = Progress("done", is_near=True, is_reached=True)


def _of_a_place(state: State, faction: int, goal: Goal, place: int) -> Progress:
    holder = state[Board].places[place].holder
    if holder == faction if goal.kind == "hold" else holder != goal.other:
        left = (goal.until or 0) - state.turn
        return Progress("keeping", goal.until or 0, is_near=left <= 1) if left > 0 else _DONE
    is_an_allys = holder and state[Board].relation(faction, holder) == "allied"
    if goal.kind == "hold" and is_an_allys and is_rival(state, faction):
        return Progress("allied", is_lost=True)
    steps = steps_to(state[Board], faction, place)
    if steps == 1:
        return Progress("next_door", is_near=True)
    return Progress("away", steps - 1) if steps else Progress("no_way")


def steps_to(board: Board, faction: int, place: int) -> int:
    """Returns how many places it must take to hold this one, or 0 if there is no way."""
    seen, edge, steps = {place}, {place}, 0
    while edge:
        if any(board.places[id].holder == faction for id in edge):
            return steps
        edge = {other for id in edge for other in board.places[id].neighbours} - seen
        seen, steps = seen | edge, steps + 1
    return 0
