"""The order of a turn."""

import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from regnal import events
from regnal.engine.play import Play, current
from regnal.engine.question import Choice, Question, enter
from regnal.game.hooks import give_hooks
from regnal.game.rivals.planner import endings, open_conflicts
from regnal.game.rivals.play import resolve_with_rivals, spend_with_rivals
from regnal.game.rules import actions, aims, factions, goals, succession, world
from regnal.game.rules.content import saga_words
from regnal.game.rules.goal_status import progress
from regnal.game.rules.places import choose_seats
from regnal.game.rules.story import tell_story
from regnal.game.saga.decisions import meet_situations
from regnal.game.saga.finale import call_finale
from regnal.game.status import time_left
from regnal.state.model import CARRY_OVER, PHASES, TURN, Action, Frame, Spender, State
from regnal.state.roster import CONFLICT
from regnal.text.passage import mechanics, on_screen
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, Row, Span, for_terminal, heading, quiet, row, strong, warning
from regnal.text.words import capital, listed, mid_sentence, one_line, quoted, sentence

_SCENES = Question(
    "Scenes",
    "Write what passes between the factions. /talk A; B rolls a conversation.",
    aside="/next when they are over",
    kind="story",
    choices=[Choice("/next", label="End the scenes"), Choice("/scene", label="Start a scene")],
)


Spend = Callable[[Play, Spender], None]
Resolve = Callable[[Play, Action], None]
_TOLD_AS_A_TURN_OPENS = 18  # the least weight


def refuse_unless_between_turns(play: Play) -> None:
    if play.state.realm.in_turn:
        raise Refusal(f"Turn {play.state.turn} is still under way; /status shows what is left.")
    if play.interrupted:
        raise Refusal("A turn cannot begin with a question waiting; answer it, or /cancel.")


def open_turn(play: Play, date: str) -> None:
    state, coming = play.state, replace(play.state, turn=play.state.turn + 1)
    if state.in_saga and not date:
        date = succession.date_of(coming, play.content)
    incomes = tuple((id, coming.income_now(id)) for id in state.current_factions)
    play.record(events.TurnBegan(coming.turn, date, incomes))
    factions.pay_tribute(play)
    if state.has_board:
        succession.turn_opens(play)
        goals.turn_opens(play)
        open_conflicts(play)
        choose_seats(play)
    if state.in_saga:
        meet_situations(play)


def begin_turn(play: Play) -> str | None:
    """Begin a faction turn."""
    state, date = play.state, one_line(play.given("date"))
    refuse_unless_between_turns(play)
    if state.turns_left == 0:
        call_finale(play)
        return None
    if not state.realm.conflicts and not state.has_rivalry:  # rivals open their own
        factions.set_up(play)
        return "turn"
    if state.has_board:
        with play.quietly():
            open_turn(play, date)
        play.rows += _opening(play)
    else:
        open_turn(play, date)
        play.teach("scenes", "A turn is weeks or months. It opens with scenes, which cost nothing.")
    return TURN


def close_scenes(play: Play) -> None:
    if play.state.has_board and not play.state.realm.conflicts:  # a peace may have left none
        open_conflicts(play)
    play.record(events.PhaseBegan("attackers"))


def end_scenes(play: Play) -> None:
    """End the turn's scenes."""
    realm = play.state.realm
    if play.state.plays_only_a_hero:
        play.tell("With no faction of your own, a turn needs no /next.")
        return
    if not realm.in_turn:
        raise Refusal("/next ends a turn's scenes, and no turn is under way; /turn begins one.")
    if realm.turn.phase != "scenes":
        raise Refusal("This turn's scenes are over; answer the question, or press Enter to pass.")
    if play.interrupted[-1] != TURN:
        raise Refusal("The scenes cannot end with a question waiting; answer it first.")
    close_scenes(play)


def take_turn(play: Play) -> str | None:
    turn, has_board = play.state.realm.turn, play.state.has_board
    if turn.phase == "aftermath":
        return _close_turn(play)
    if turn.phase == "scenes" and play.state.plays_only_a_hero:
        close_scenes(play)  # a hero's scenes come between turns
    elif turn.phase == "scenes":
        if re.search(r"; ?\d$", tell_story(play, _scenes(play.state))):
            play.rows.append(warning("That is now story. For an action: /undo, then /next."))
    elif has_board:
        play_phase(play, spend_with_rivals, resolve_with_rivals)
    else:
        play_phase(play, aims.spend, actions.resolve)
    return TURN


def play_phase(play: Play, spend: Spend, resolve: Resolve) -> None:
    realm = play.state.realm
    turn, everyone = realm.turn, play.state.spenders()
    due = [it for it in everyone if it not in turn.done and realm.factions[it.faction].tokens]
    if (aim := play.kept("aim", "")) and turn.spending not in due:
        dropped = f"{quoted(aim)} is dropped: its faction can no longer spend here."
        play.rows.append(warning(dropped))
    if turn.resolving and turn.unfinished:
        if not aims.drop_lost_leader(play, turn.unfinished):
            resolve(play, turn.unfinished)
    elif turn.spending and turn.spending in due:
        spend(play, turn.spending)
    elif due:
        if not (turn.spending or turn.done):
            play.rows += map(for_terminal, (BLANK, heading(turn.phase.capitalize())))
        play.record(events.SpenderCalled(due[0]))
    elif turn.unfinished:
        play.record(events.SpendingClosed(tuple(everyone)))
    else:
        play.record(events.PhaseBegan(PHASES[PHASES.index(turn.phase) + 1]))


def _scenes(state: State) -> Question:
    if not (state.has_rivalry and state.own_factions):
        return _SCENES
    how = "Write a scene, or: /talk A; B, /offer FROM; TO; TERMS, /status."
    offer = Choice(f"/offer {state.roster[state.own_factions[0]]}", label="Make an offer")
    return replace(_SCENES, how=how, choices=[*_SCENES.choices, offer])


def end_rivals_wars(play: Play) -> bool:
    """Settles each conflict that is over and is not the player's. Returns whether there was one."""
    own, conflicts = set(play.state.own_factions), play.state.realm.conflicts
    theirs = [it for it in endings(play) if own.isdisjoint(conflicts[it.conflict].everyone)]
    play.record_all(theirs)
    return bool(theirs)


def _close_turn(play: Play) -> str | None:
    has_board, is_answered = play.state.has_board, play.kept("settled", "")
    if has_board and not is_answered and end_rivals_wars(play):
        return TURN
    over = endings(play) if has_board else []
    is_asked = bool(over or is_answered or (play.state.realm.conflicts and not has_board))
    if is_asked and (conflict := _ask_which_is_settled(play, over)):
        factions.settle(play, conflict)
        return TURN
    end_turn(play)
    if not has_board:
        lesson = "Write on, or: /turn, /showdown, or /export html; chapter for a post."
        play.teach("between turns", lesson)
    return None


def end_turn(play: Play) -> None:
    state, held = play.state, play.state.realm.factions.items()
    unspent = tuple((id, each.tokens) for id, each in held if each.tokens)
    ended = events.TurnEnded(() if CARRY_OVER in state.settings else unspent)
    if state.has_board:  # only the journal has the accounts
        with play.quietly():
            play.record(ended)
        play.rows += on_screen([mechanics(strong(f"End of turn {state.turn}"))])
    else:
        play.record(ended)
    factions.end_those_run_out(play)
    world.tick_deadlines(play)
    if state.has_board:
        goals.judge_goals(play)
    if not play.unattended:
        give_hooks(play, since=state.turn)
        if state.turns_left == 0:
            call_finale(play)


def _ask_which_is_settled(play: Play, endings: list[events.ConflictSettled]) -> int | None:
    def read(typed: str) -> int | None:
        none = typed.lower() in ("", "n", "no", "none")
        return None if none else play.state.roster.find(typed, CONFLICT)

    roster = play.state.roster
    play.teach("settling", "No roll ends a conflict. It is settled when the story says so.")
    question = Question(
        "Which conflict is settled?",
        f"Open: {play.state.roster.listed(play.state.realm.conflicts)}.",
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


def _opening(play: Play) -> Iterator[Row]:
    """Yields the news of a turn's opening. The page has all of it; a decision needs the room."""
    state, saga = play.state, play.state.saga
    told = [it.news.text for it in play.news if it.weight >= _TOLD_AS_A_TURN_OPENS]
    rows = [BLANK, heading(state.turn_title), *(row(f"• {sentence(it)}", hang=2) for it in told)]
    yield from (replace(each, on_page=True) for each in rows)
    if state.has_rivalry and state.own_factions:
        yield from _threats(state, state.own_factions[0])
    if saga and saga.turns and state.in_last_third:
        is_first = state.turns_left == saga.turns // 3 - 1
        notice = saga_words(play.content).phrases["last_third"] if is_first else ""
        yield row(Span(f"{capital(time_left(state))}. {notice}".strip(), "warn"))


def _threats(state: State, faction: int) -> Iterator[Row]:
    """Yields what the player should have in mind: their wars, and who is about to reach a goal."""
    roster, goals = state.roster, state.goals.current
    others = [id for id in state.current_factions if id != faction]
    enemies = [mid_sentence(roster[id]) for id in others if state.realm.wars_between(faction, id)]
    if enemies:
        yield row(quiet(f"You are at war with {listed(enemies)}."))
    for id in (id for id in others if id in goals and progress(state, id, goals[id]).is_near):
        if faction in (goals[id].other, state.owner(goals[id].target or id)):
            warned = Span(f"One step away: {roster[id]}, from “{goals[id].text}”.", "warn")
            yield row(warned, hang=2)
