"""How the realm stands, for the status and the recap."""

from regnal.engine.rulebook import Section
from regnal.engine.state import State
from regnal.systems.factions.events import who_attacks
from regnal.systems.factions.model import Realm, Turn
from regnal.systems.factions.resolving import action_at_hand
from regnal.systems.factions.turn_events import result_mark
from regnal.systems.world.model import FACTION, World
from regnal.text.passage import Block, Heading
from regnal.text.rows import Row, Span, pips, quiet, row, strong


def where(state: State) -> str:
    realm = state[Realm]
    if realm.in_turn:
        return f"{realm.turn.title}, {realm.turn.phase}"
    return f"After turn {realm.turn_number}" if realm.turns else "Before the first turn"


def continuing(state: State) -> list[Block]:
    realm = state[Realm]
    return [Heading(2, f"{realm.turn.title} (continued)")] if realm.in_turn else []


def status(state: State) -> list[Section]:
    roster, realm = state.roster, state[Realm]
    conflicts = [
        row(strong(roster[id]), ": ", *who_attacks(state, sides))
        for id, sides in realm.conflicts.items()
    ]
    factions = [_faction(state, id) for id in roster.current(FACTION)]
    waiting = [
        row(f"{roster[action.faction]}: {action.aim} ", pips(action.cost))
        for action in (realm.turn.actions if realm.in_turn else ())
        if action.die is None and action is not action_at_hand(state)
    ]
    return [
        Section("At war", conflicts),
        Section("Factions", factions),
        Section("To roll", waiting),
    ]


def _faction(state: State, id: int) -> Row:
    faction = state[Realm].factions[id]
    newest_first = [fact.text for fact in reversed(state[World].facts_about([id]))]
    return row(
        strong(state.roster[id]),
        " ",
        pips(faction.tokens),
        *((quiet(" goal: "), faction.goal) if faction.goal else ()),
        quiet(f" · {'; '.join(newest_first)}" if newest_first else ""),
    )


def last_turns(state: State) -> list[Row]:
    """The latest turn first, and in each the latest action."""
    rows = (_results(state, turn) for turn in reversed(state[Realm].turns))
    return [results for results in rows if len(results.parts) > 1]


def _results(state: State, turn: Turn) -> Row:
    parts: list[str | Span] = [quiet(f"Turn {turn.number}")]
    for action in reversed(turn.actions):
        if action.die:
            parts += [" ", result_mark(action.success)]
            parts.append(f"{state.roster[action.faction]}: {action.aim} ")
    return row(*parts)
