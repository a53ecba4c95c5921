"""The order of a turn."""

from regnal.engine.asking import current
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question, enter
from regnal.engine.state import Frame
from regnal.systems.factions import bookkeeping, founding, resolving, spending
from regnal.systems.factions.model import PHASES, TURN, Realm, seats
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
from regnal.text.rows import BLANK, heading, warning
from regnal.text.words import one_line, quoted

_SCENES = Question(
    "Scenes",
    "Write what passes between the factions. /talk A; B rolls a conversation.",
    aside="/next when they are over",
    kind="story",
    choices=[Choice("/next", label="End the scenes")],
)


def begin_turn(play: Play) -> str:
    realm = play.state[Realm]
    if realm.in_turn:
        raise Refusal(f"Turn {realm.turn.number} is still under way; /status shows what is left.")
    if play.interrupted:
        raise Refusal("A turn cannot begin with a question waiting; answer it, or /cancel.")
    if not realm.conflicts:
        founding.set_up(play)
        return "turn"
    incomes = tuple((id, realm.factions[id].income) for id in play.state.roster.current(FACTION))
    play.record(TurnBegan(play.state.turn + 1, one_line(play.given("date")), incomes))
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


def take_turn(play: Play) -> str | None:
    turn = play.state[Realm].turn
    if turn.phase == "aftermath":
        return _close_turn(play)
    if turn.phase == "scenes":
        tell_story(play, _SCENES)
    else:
        _play_phase(play)
    return TURN


def _play_phase(play: Play) -> None:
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
        resolving.resolve(play, turn.unfinished)
    elif turn.spending and turn.spending in due:
        spending.spend(play, turn.spending)
    elif due:
        if not (turn.spending or turn.done):
            play.rows += [BLANK, heading(turn.phase.capitalize())]
        play.record(SpenderCalled(due[0]))
    elif turn.unfinished:
        play.record(SpendingClosed(tuple(everyone)))
    else:
        play.record(PhaseBegan(PHASES[PHASES.index(turn.phase) + 1]))


def _close_turn(play: Play) -> str | None:
    realm = play.state[Realm]
    if realm.conflicts and (conflict := _ask_which_is_settled(play)):
        bookkeeping.settle(play, conflict)
        return TURN
    unspent = tuple((id, each.tokens) for id, each in realm.factions.items() if each.tokens)
    play.record(TurnEnded(() if CARRY_OVER in play.state.settings else unspent))
    play.teach("between turns", "Write on, or: /turn, /showdown, or /export html for a post.")
    return None


def _ask_which_is_settled(play: Play) -> int | None:
    def read(typed: str) -> int | None:
        none = typed.lower() in ("", "n", "no", "none")
        return None if none else play.state.roster.find(typed, CONFLICT)

    play.teach("settling", "No roll ends a conflict. It is settled when the story says so.")
    question = Question(
        "Which conflict is settled?",
        f"Open: {play.state.roster.listed(play.state[Realm].conflicts)}.",
        aside="Enter: none",
        choices=[*current(play, CONFLICT), enter("None")],
    )
    return play.ask("settled", question, read)


def cancel_answers(_play: Play, frame: Frame) -> Frame:
    if not frame.answers:
        raise Refusal("There is nothing half-given to cancel; /undo takes back the last line.")
    return Frame(TURN)
