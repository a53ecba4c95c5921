"""The order of a turn."""

import re
from collections.abc import Callable

from regnal.engine.asking import current
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question, enter
from regnal.engine.state import Frame, State
from regnal.systems.factions import bookkeeping, founding, resolving, spending
from regnal.systems.factions.model import PHASES, TURN, Action, Realm, Seat, seats
from regnal.systems.factions.turn_events import (
    PhaseBegan,
    SpenderCalled,
    SpendingClosed,
    TurnBegan,
    TurnEnded,
)
from regnal.systems.story.settings import CARRY_OVER
from regnal.systems.story.steps import tell_story
from regnal.systems.world.model import CONFLICT, FACTION
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, heading, row, strong, warning
from regnal.text.words import mid_sentence, one_line, quoted

_SCENES = Question(
    "Scenes",
    "Write what passes between the factions. /talk A; B rolls a conversation.",
    aside="/next when they are over",
    kind="story",
    choices=[Choice("/next", label="End the scenes")],
)


Spend = Callable[[Play, Seat], None]
Resolve = Callable[[Play, Action], None]
Endings = Callable[[State], dict[int, str]]  # conflicts that seem to be over, and why


def refuse_unless_between_turns(play: Play) -> None:
    if play.state[Realm].in_turn:
        raise Refusal(f"Turn {play.state.turn} is still under way; /status shows what is left.")
    if play.interrupted:
        raise Refusal("A turn cannot begin with a question waiting; answer it, or /cancel.")


def grant_tokens(play: Play, date: str) -> None:
    factions = play.state[Realm].factions
    incomes = tuple((id, factions[id].income) for id in play.state.roster.current(FACTION))
    play.record(TurnBegan(play.state.turn + 1, date, incomes))


def begin_turn(play: Play, *, needs_conflict: bool = True) -> str:
    refuse_unless_between_turns(play)
    if needs_conflict and not play.state[Realm].conflicts:
        founding.set_up(play)
        return "turn"
    grant_tokens(play, one_line(play.given("date")))
    play.teach("scenes", "A turn is weeks or months. It opens with scenes, which cost nothing.")
    return TURN


def end_scenes(play: Play) -> None:
    realm = play.state[Realm]
    if not realm.in_turn:
        raise Refusal("/next ends a turn's scenes, and no turn is under way; /turn begins one.")
    if realm.turn.phase != "scenes":
        raise Refusal("This turn's scenes are over; answer the question, or press Enter to pass.")
    if play.interrupted[-1] != TURN:
        raise Refusal("The scenes cannot end with a question waiting; answer it, or /cancel.")
    play.record(PhaseBegan("attackers"))


def take_turn(
    play: Play,
    spend: Spend = spending.spend,
    resolve: Resolve = resolving.resolve,
    endings: Endings = lambda _state: {},
) -> str | None:
    turn = play.state[Realm].turn
    if turn.phase == "aftermath":
        return _close_turn(play, endings(play.state))
    if turn.phase == "scenes":
        if re.search(r"; ?\d$", tell_story(play, _SCENES)):
            play.rows.append(warning("That is now story. For an action: /undo, then /next."))
    else:
        play_phase(play, spend, resolve)
    return TURN


def play_phase(play: Play, spend: Spend, resolve: Resolve) -> None:
    realm = play.state[Realm]
    turn, everyone = realm.turn, seats(play.state)
    due = [
        seat for seat in everyone if seat not in turn.done and realm.factions[seat.faction].tokens
    ]
    if (aim := play.kept("aim", "")) and turn.spending not in due:
        play.rows.append(
            warning(f"{quoted(aim)} is dropped: its faction can no longer spend here.")
        )
    if turn.resolving and turn.unfinished:
        resolve(play, turn.unfinished)
    elif turn.spending and turn.spending in due:
        spend(play, turn.spending)
    elif due:
        if not (turn.spending or turn.done):
            play.rows += [BLANK, heading(turn.phase.capitalize())]
        play.record(SpenderCalled(due[0]))
    elif turn.unfinished:
        play.record(SpendingClosed(tuple(everyone)))
    else:
        play.record(PhaseBegan(PHASES[PHASES.index(turn.phase) + 1]))


def _close_turn(play: Play, endings: dict[int, str]) -> str | None:
    if play.state[Realm].conflicts and (conflict := _ask_which_is_settled(play, endings)):
        bookkeeping.settle(play, conflict)
        return TURN
    end_turn(play)
    play.teach("between turns", "Write on, or: /turn, /showdown, or /export html for a post.")
    return None


def end_turn(play: Play) -> None:
    factions = play.state[Realm].factions
    unspent = tuple((id, each.tokens) for id, each in factions.items() if each.tokens)
    play.record(TurnEnded(() if CARRY_OVER in play.state.settings else unspent))


def _ask_which_is_settled(play: Play, endings: dict[int, str]) -> int | None:
    def read(typed: str) -> int | None:
        none = typed.lower() in ("", "n", "no", "none")
        return None if none else play.state.roster.find(typed, CONFLICT)

    play.teach("settling", "No roll ends a conflict. It is settled when the story says so.")
    question = Question(
        "Which conflict is settled?",
        f"Open: {play.state.roster.listed(play.state[Realm].conflicts)}.",
        aside="Enter: none",
        about=[
            row(strong(play.state.roster[id]), f" may be over: {mid_sentence(how)}", hang=2)
            for id, how in endings.items()
        ],
        choices=[*current(play, CONFLICT), enter("None")],
    )
    return play.ask("settled", question, read)


def cancel_answers(_play: Play, frame: Frame) -> Frame:
    if not frame.answers:
        raise Refusal("There is nothing half-given to cancel; /undo takes back the last line.")
    return Frame(TURN)
