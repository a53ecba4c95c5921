"""Finds the lines that `--detail play` adds: the player's own rolls, answers and sheet changes."""

import re

from regnal import events
from regnal.export.published.align import PageEvent
from regnal.export.published.blocks import Block
from regnal.state.model import Action, State
from regnal.text.passage import Mechanics
from regnal.text.words import sentence

_ALWAYS_OWN = (events.Consulted, events.Drawn, events.SceneTested, events.Marked)
_DISCARDED = re.compile(r"^Reroll: |puts back \S+ and ")


def own_rolls(page_event: PageEvent, block: Block, state: State, *, is_set_up: bool) -> list[str]:
    """Returns the event's lines, given its block. What was rolled again has none."""
    event = page_event.moment.event
    match event:
        case events.SeenResult():
            return _in_action(page_event, block, state.realm.turn.action(event.action), state)
        case events.CardDrawn() | events.CardRedrawn():
            is_own = not state.is_rival(state.owner(state.showdowns.current.draws[-1].who) or 0)
        case events.ClockSet():
            is_own = bool(event.filled)
        case events.NumbersSet():
            is_own = not is_set_up and len(state.sheets.of(event.who)) > len(event.numbers)
        case _:
            is_own = isinstance(event, _ALWAYS_OWN)
    if page_event.moment.superseded or not is_own:
        return []
    return [_DISCARDED.sub("", " · ".join([block.says, *block.lines[1:]]))]


def _in_action(page_event: PageEvent, block: Block, action: Action, state: State) -> list[str]:
    """Returns what the player rolled while they argued it, and its own roll if it is theirs."""
    played = next(each for each, _ in page_event.blocks if isinstance(each, Mechanics))
    items = block.lines[1:]
    if not block.roll or len(items) != len(played.roles):  # the player has changed the list
        return []
    end = played.roles.index("roll")
    asked = [item for item, role in zip(items[:end], played.roles, strict=False) if not role]
    lines = [
        _DISCARDED.sub("", item)
        for item, following in zip(asked, [*asked[1:], ""], strict=False)
        if not following.startswith(("Reroll: ", "Ruled by"))
    ]
    if not (page_event.moment.superseded or state.is_rival(action.faction)):
        lines.append(f"{block.roll.who}: {sentence(block.roll.aim)} {items[end]}")
    return lines
