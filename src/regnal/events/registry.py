"""Every kind of event, for reading a data file."""

from functools import reduce
from operator import or_
from typing import Any

from regnal.events import (
    base,
    board,
    changes,
    factions,
    oracle,
    people,
    saga,
    showdown,
    story,
    turn,
    world,
)

_MODULES = (base, board, changes, factions, oracle, people, saga, showdown, story, turn, world)
EVENTS = [
    kind
    for module in _MODULES
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, base.Event)
    # A class that is only a base for others has no tag of its own.
    if kind.__module__ == module.__name__ and kind.__struct_config__.tag != kind.__name__
]
ANY_EVENT: Any = reduce(or_, EVENTS)
