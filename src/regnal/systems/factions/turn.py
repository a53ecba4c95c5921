"""The order of a turn."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from regnal.engine.asking import current
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question, enter
from regnal.engine.rulebook import SCENES_ENDED, TURN_ENDED, TURN_OPENED
from regnal.engine.state import Frame, State
from regnal.systems.factions import aims, bookkeeping, founding, resolving, spending
from regnal.systems.factions.events import ConflictSettled
from regnal.systems.factions.model import (
    PHASES,
    TURN,
    Action,
    Realm,
    Seat,
    has_rivalry,
    income_now,
    own_factions,
    seats,
)
from regnal.systems.factions.turn_events import (
    PhaseBegan,
    SpenderCalled,
    SpendingClosed,
    TurnBegan,
    TurnEnded,
)
from regnal.systems.story.saga import in_saga
from regnal.systems.story.settings import CARRY_OVER
from regnal.systems.story.steps import tell_story
from regnal.systems.world.model import CONFLICT, FACTION
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, for_terminal, heading, row, strong, warning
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
Endings = Callable[[Play], list[ConflictSettled]]  # of the conflicts that seem to be over


def refuse_unless_between_turns(play: Play) -> None:
    if play.state[Realm].in_turn:
        raise Refusal(f"Turn {play.state.turn} is still under way; /status shows what is left.")
    if play.interrupted:
        raise Refusal("A turn cannot begin with a question waiting; answer it, or /cancel.")


def open_turn(play: Play, date: str) -> None:
    state = replace(play.state, turn=play.state.turn + 1)
    if in_saga(state) and not date:
        from regnal.systems.people.calendar import date_of

        date = date_of(state, play.shelf)
    incomes = tuple((id, income_now(state, id)) for id in state.roster.current(FACTION))
    play.record(TurnBegan(state.turn, date, incomes))
    play.announce(TURN_OPENED)


def begin_turn(play: Play) -> str:
    refuse_unless_between_turns(play)
    if not play.state[Realm].conflicts and not has_rivalry(play.state):  # rivals open their own
        founding.set_up(play)
        return "turn"
    open_turn(play, one_line(play.given("date")))
    if not in_saga(play.state):
        play.teach("scenes", "A turn is weeks or months. It opens with scenes, which cost nothing.")
    return TURN


def close_scenes(play: Play) -> None:
    play.announce(SCENES_ENDED)
    play.record(PhaseBegan("attackers"))


def end_scenes(play: Play) -> None:
    realm = play.state[Realm]
    if not realm.in_turn:
        raise Refusal("/next ends a turn's scenes, and no turn is under way; /turn begins one.")
    if realm.turn.phase != "scenes":
        raise Refusal("This turn's scenes are over; answer the question, or press Enter to pass.")
    if play.interrupted[-1] != TURN:
        raise Refusal("The scenes cannot end with a question waiting; answer it first.")
    close_scenes(play)


def take_turn(
    play: Play,
    spend: Spend = spending.spend,
    resolve: Resolve = resolving.resolve,
    endings: Endings = lambda _play: [],
) -> str | None:
    turn = play.state[Realm].turn
    if turn.phase == "aftermath":
        return _close_turn(play, endings(play))
    if turn.phase == "scenes":
        if re.search(r"; ?\d$", tell_story(play, _scenes(play.state))):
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
        if not aims.drop_lost_leader(play, turn.unfinished):
            resolve(play, turn.unfinished)
    elif turn.spending and turn.spending in due:
        spend(play, turn.spending)
    elif due:
        if not (turn.spending or turn.done):
            play.rows += map(for_terminal, (BLANK, heading(turn.phase.capitalize())))
        play.record(SpenderCalled(due[0]))
    elif turn.unfinished:
        play.record(SpendingClosed(tuple(everyone)))
    else:
        play.record(PhaseBegan(PHASES[PHASES.index(turn.phase) + 1]))


def _scenes(state: State) -> Question:
    if not in_saga(state):
        return _SCENES
    how = "Write a scene, or: /talk A; B, /offer FROM; TO; TERMS, /status."
    offers = [
        Choice(f"/offer {state.roster[id]}", label="Make an offer") for id in own_factions(state)
    ]
    return replace(_SCENES, how=how, choices=[*_SCENES.choices, *offers[:1]])


def needs_the_player(state: State, ending: ConflictSettled) -> bool:
    """In a saga, no war of the player's ends without their yes."""
    sides = state[Realm].conflicts[ending.conflict]
    return in_saga(state) and any(id in sides for id in own_factions(state))


def _close_turn(play: Play, endings: list[ConflictSettled]) -> str | None:
    is_asked = bool(play.state[Realm].conflicts)
    if in_saga(play.state):
        if theirs := [each for each in endings if not needs_the_player(play.state, each)]:
            play.record_all(theirs)
            return TURN
        is_asked = bool(endings)
    if is_asked and (conflict := _ask_which_is_settled(play, endings)):
        bookkeeping.settle(play, conflict)
        return TURN
    end_turn(play)
    if not in_saga(play.state):
        play.teach(
            "between turns", "Write on, or: /turn, /showdown, or /export html; chapter for a post."
        )
    return None


def end_turn(play: Play) -> None:
    factions = play.state[Realm].factions
    unspent = tuple((id, each.tokens) for id, each in factions.items() if each.tokens)
    shown = len(play.rows)
    play.record(TurnEnded(() if CARRY_OVER in play.state.settings else unspent))
    if in_saga(play.state):  # the journal has the accounts
        del play.rows[shown + 1 :]
    play.announce(TURN_ENDED)


def _ask_which_is_settled(play: Play, endings: list[ConflictSettled]) -> int | None:
    def read(typed: str) -> int | None:
        none = typed.lower() in ("", "n", "no", "none")
        return None if none else play.state.roster.find(typed, CONFLICT)

    roster = play.state.roster
    play.teach("settling", "No roll ends a conflict. It is settled when the story says so.")
    question = Question(
        "Which conflict is settled?",
        f"Open: {play.state.roster.listed(play.state[Realm].conflicts)}.",
        aside="Enter: none",
        about=[
            row(strong(roster[it.conflict]), f" may be over: {mid_sentence(it.outcome)}", hang=2)
            for it in endings
        ],
        choices=[*current(play, CONFLICT), enter("None is settled")],
    )
    return play.ask("settled", question, read)


def cancel_answers(_play: Play, frame: Frame) -> Frame:
    if not frame.answers:
        raise Refusal("There is nothing half-given to cancel; /undo takes back the last line.")
    return Frame(TURN)
