"""Whole turns with no question, and then the news."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from regnal.engine.event import Event
from regnal.engine.play import Play
from regnal.engine.state import State
from regnal.systems.board.events import RelationSet
from regnal.systems.board.model import Board
from regnal.systems.factions import resolving, turn
from regnal.systems.factions.action_events import ActionNarrated
from regnal.systems.factions.events import ConflictSet, ConflictSettled
from regnal.systems.factions.model import Action, Realm, Seat, has_rivalry, is_rival
from regnal.systems.factions.turn_events import Passed, PhaseBegan
from regnal.systems.moves.wording import wording
from regnal.systems.rivals import phrasing
from regnal.systems.rivals.conflicts import BEATEN, endings, open_conflicts
from regnal.systems.rivals.events import MovesWeighed, NewsTold
from regnal.systems.rivals.playing import filled_case, spend_for_rival
from regnal.systems.story.steps import turn_on_moves
from regnal.systems.world.changes import FactRecorded, ProjectSet, SecretRevealed
from regnal.systems.world.model import FACTION, World
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, heading, lay_out, quiet, row
from regnal.text.words import counted, listed, mid_sentence, number_between, sentence

MOST_TURNS = 50
NEWS_LINES = 17  # at 80 columns, which with its heading and the prompt fills 24
_MOST_NAMED = 4
_LAND = 61  # news of this weight or more counts as one kind


def play_turns(play: Play) -> None:
    state, realm = play.state, play.state[Realm]
    turns = number_between(play.given("turns") or "1", 1, MOST_TURNS, "The turns")
    if not has_rivalry(state):
        raise Refusal("/meanwhile needs a rival and another faction; see /rival, or /realm.")
    turn.refuse_unless_between_turns(play)
    turn_on_moves(play)
    first, holders = state.turn + 1, {id: place.holder for id, place in state[Board].places.items()}
    for _ in range(turns):
        turn.grant_tokens(play, "")
        open_conflicts(play)
        play.record(PhaseBegan("attackers"))
        while realm.turn.phase != "aftermath":
            turn.play_phase(play, _spend, _resolve)
        for conflict, how in endings(state).items():
            play.record(ConflictSettled(conflict, how, plain=True))
        turn.end_turn(play)
    # Only the last is of any use to /why, and the rest would double the size of the data.
    last = next((e for e in reversed(play.events) if isinstance(e, MovesWeighed)), None)
    play.events = [e for e in play.events if e is last or not isinstance(e, MovesWeighed)]
    title = f"News of turn {first}" if turns == 1 else f"News of turns {first} to {state.turn}"
    items = _fitting([*_land(state, holders), *_other_news(state, play.events)])
    items = items or ["Nothing changed that anyone would remember."]
    play.record(NewsTold(title, tuple(items)))
    play.rows = [BLANK, heading(title), *(row(f"• {item}", hang=2) for item in items)]
    play.rows.append(
        row(quiet("The journal has every action. /map shows the land, /undo takes it back."))
    )


def _spend(play: Play, seat: Seat) -> None:
    if is_rival(play.state, seat.faction):
        spend_for_rival(play, seat)
    else:
        play.record(Passed(seat))


def _resolve(play: Play, action: Action) -> None:
    resolving.roll(play, action, filled_case(play, action)[0], unasked=True)
    outcome = phrasing.outcome(play.state, action, wording(play.shelf))
    play.record(ActionNarrated(action.id, outcome, plain=True))


def _few(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED + 1
    shown = [*names[: _MOST_NAMED - 1], f"{more} more"] if more > 1 else names
    return listed(map(mid_sentence, shown))


def _land(state: State, before: dict[int, int | None]) -> Iterator[tuple[int, str]]:
    """By its net change, and weighed: the player's own losses come first."""
    roster, board = state.roster, state[Board]
    for faction in roster.current(FACTION):
        held, had = board.held_by(faction), [id for id in before if before[id] == faction]
        taken: dict[int | None, list[str]] = defaultdict(list)
        for place in held:
            if before[place] != faction:
                taken[board.places[place].former].append(roster[place])
        gains = "; ".join(
            _few(places) + (f" from {mid_sentence(roster[loser])}" if loser else "")
            for loser, places in taken.items()
        )
        lost = _few([roster[place] for place in had if place not in held])
        name, count = roster[faction], f"{len(had)} → {counted(len(held), 'place')}"
        if lost and not is_rival(state, faction):
            yield 99, f"Your own side, {mid_sentence(name)}, lost {lost} ({count})."
        elif had and not held:
            yield 95, f"{name} lost {lost}, and had no land left."
        if gains:
            yield 75 + min(15, len(held) - len(had)), f"{name} took {gains} ({count})."


def _other_news(state: State, recorded: Sequence[Event]) -> Iterator[tuple[int, str]]:
    roster, realm = state.roster, state[Realm]
    for event in (each for holder in recorded for each in holder.with_effects()):
        match event:
            case RelationSet() if event.betrayal:
                yield 91, sentence(event.news(state))
            case RelationSet() if (
                event.relation == state[Board].relation(event.a, event.b) == "allied"
            ):
                yield 60, sentence(event.news(state))
            case ProjectSet() if event.is_finished:
                yield 50, sentence(event.news(state))
            case ConflictSettled() if not event.outcome.endswith(BEATEN):  # that is told as land
                yield 40, f"{roster[event.conflict]} ended: {mid_sentence(event.outcome)}"
            case SecretRevealed():
                yield 30, sentence(event.news(state))
            case FactRecorded() if event.sign == "-" and event.fact in state[World].facts:
                yield 10, f"A new weakness of {mid_sentence(roster[event.about])}: {event.text}."
            case ConflictSet() if event.conflict in realm.conflicts:
                sides = " against ".join(mid_sentence(roster[id]) for id in event.sides.everyone)
                yield 20, f"{event.name} began: {sides}."


def _fitting(news: list[tuple[int, str]]) -> list[str]:
    """The weightiest that fit one screen. Land leaves room for the rest, a few lines of each."""
    kept: list[str] = []
    used: dict[int, int] = defaultdict(int)
    for weight, item in sorted(dict.fromkeys(news), key=lambda each: -each[0]):
        lines, kind = len(list(lay_out([row(f"• {item}", hang=2)], 80))), min(weight, _LAND)
        if sum(used.values()) + lines <= NEWS_LINES and used[kind] < (11 if kind == _LAND else 3):
            kept.append(item)
            used[kind] += lines
    return kept
