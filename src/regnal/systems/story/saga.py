"""Whether a saga is under way, and how far along it is. Every game asks; the rest is in `saga`."""

from msgspec import Struct

from regnal.engine.state import Part, State


class Saga(Struct):
    first_turn: int
    turns: int | None  # None if it has no set end
    ended: bool = False
    winner: int | None = None
    epilogue: tuple[str, ...] = ()


class Sagas(Part):
    latest: Saga | None = None


def in_saga(state: State) -> bool:
    saga = state[Sagas].latest
    return saga is not None and not saga.ended


def turns_left(state: State) -> int | None:
    """Returns how many are yet to begin, if a saga with a set end is under way."""
    saga = state[Sagas].latest
    if saga is None or saga.ended or saga.turns is None:
        return None
    return max(0, saga.first_turn + saga.turns - 1 - state.turn)


def in_last_third(state: State) -> bool:
    saga, left = state[Sagas].latest, turns_left(state)
    return bool(saga and saga.turns and left is not None and left < saga.turns // 3)
