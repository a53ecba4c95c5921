"""How the realm stands, for the status and the recap."""

from itertools import islice

from regnal.engine.rulebook import Section
from regnal.engine.state import State
from regnal.systems.board.model import Board
from regnal.systems.board.report import colours
from regnal.systems.factions.action_events import result_mark
from regnal.systems.factions.events import who_attacks
from regnal.systems.factions.model import Realm, action_at_hand, is_rival
from regnal.systems.story.saga import in_saga, turns_left
from regnal.systems.world.model import FACTION, World
from regnal.text.passage import Block, Heading
from regnal.text.rows import Row, Span, pips, quiet, row, strong
from regnal.text.words import counted, shorten

LATEST_ACTIONS = 4


def headline(state: State) -> list[str]:
    """Where the campaign stands and, in a turn, the tokens left."""
    realm = state[Realm]
    if not realm.in_turn:
        where = f"After turn {state.turn}" if state.turn else "Before the first turn"
        return list(filter(None, (where, time_left(state))))
    spender = realm.turn.spending.faction if realm.turn.spending else None
    holders = [id for id in state.roster.current(FACTION) if realm.factions[id].tokens]
    tokens = "  ".join(
        f"{shorten(state.roster[id], 16)} {pips(realm.factions[id].tokens).text}"
        for id in sorted(holders, key=lambda id: (id != spender, is_rival(state, id)))
    )
    title = f"Turn {state.turn}" if in_saga(state) else shorten(realm.turn.title, 40)
    parts = f"{title}, {realm.turn.phase}", time_left(state), tokens or "no tokens left"
    return list(filter(None, parts))


def time_left(state: State) -> str:
    """Returns how much of a saga remains, if it has a set end."""
    left = turns_left(state)
    if left is None:
        return ""
    if state[Realm].in_turn:
        return f"{counted(left, 'turn')} after this" if left else "the last turn"
    return f"{counted(left, 'turn')} left" if left else "the finale"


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
        Section("Lately", last_actions(state), weight=1, role="actions"),
        Section("At war", conflicts, weight=4, role="conflicts"),
        Section("Factions", factions, weight=6, role="factions"),
        Section("To roll", waiting, role="declared"),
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
    goal = "" if in_saga(state) else faction.goal  # there it has a section of its own
    if goal and board.places and faction.temper:
        parts.append(quiet(f" · {goal}"))
    elif goal:
        parts += [quiet(" · " if board.places else " goal: "), goal]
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
