"""How the realm stands, for the status and the recap."""

from itertools import islice

from regnal.engine.rulebook import Section
from regnal.engine.state import State
from regnal.systems.board.model import Board
from regnal.systems.board.report import colours
from regnal.systems.factions.action_events import result_mark
from regnal.systems.factions.events import who_attacks
from regnal.systems.factions.model import Realm, action_at_hand
from regnal.systems.world.model import FACTION, World
from regnal.text.passage import Block, Heading
from regnal.text.rows import Row, Span, pips, quiet, row, strong
from regnal.text.words import counted, shorten

LATEST_ACTIONS = 4


def headline(state: State) -> list[str]:
    """Where the campaign stands and, in a turn, the tokens left."""
    realm = state[Realm]
    if not realm.in_turn:
        return [f"After turn {state.turn}" if state.turn else "Before the first turn"]
    spender = realm.turn.spending.faction if realm.turn.spending else None
    holders = [id for id in state.roster.current(FACTION) if realm.factions[id].tokens]
    tokens = "  ".join(
        f"{shorten(state.roster[id], 16)} {pips(realm.factions[id].tokens).text}"
        for id in sorted(holders, key=lambda id: id != spender)
    )
    return [f"{shorten(realm.turn.title, 40)}, {realm.turn.phase}", tokens or "no tokens left"]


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
        Section("Lately", last_actions(state), weight=1),
        Section("At war", conflicts, weight=4),
        Section("Factions", factions, weight=6),
        Section("To roll", waiting),
    ]


def _faction(state: State, id: int) -> Row:
    """The quiet parts are those that a crowded recap may shed, from the last."""
    realm, board = state[Realm], state[Board]
    faction, facts = realm.factions[id], reversed(state[World].facts_about([id]))
    parts: list[str | Span] = [
        Span(state.roster[id], "strong", colours(state)[id] if board.places else None)
    ]
    parts += [" ", pips(faction.tokens)] if realm.in_turn or faction.tokens else []
    if any(each.temper for each in realm.factions.values()):
        parts.append(f" ({faction.temper or 'yours'})")
    if board.places:
        parts.append(f" {counted(len(board.held_by(id)), 'place')}")
    if faction.goal and board.places and faction.temper:
        parts.append(quiet(f" · {faction.goal}"))
    elif faction.goal:
        parts += [quiet(" · " if board.places else " goal: "), faction.goal]
    return row(*parts, *(quiet(f" · {fact.text}") for fact in facts))


def last_actions(state: State) -> list[Row]:
    """The latest first."""
    turns = state[Realm].turns[::-1]
    rolled = (
        (turn, action)
        for turn in turns
        for action in turn.actions[::-1]
        if action.die and not action.unseen
    )
    return [
        row(
            result_mark(action.success),
            f"{state.roster[action.faction]}: {action.aim}",
            quiet(f" (turn {turn.number})"),
        )
        for turn, action in islice(rolled, LATEST_ACTIONS)
    ]
