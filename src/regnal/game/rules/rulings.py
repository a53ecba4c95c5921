"""/zoom and /settle: playing an action as scenes, and the player's ruling in place of a die."""

from itertools import takewhile

from msgspec import convert

from regnal import events
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question
from regnal.game.rules.actions import decide
from regnal.game.rules.arguments import Case, about
from regnal.game.rules.stakes import STAKE
from regnal.game.rules.story import tell_story
from regnal.game.rules.tries import outcome_named, rule_on_try
from regnal.state.model import RULED, TURN, ZOOMED, Action, Frame, State
from regnal.state.news import News
from regnal.text.matching import name_key, one_of
from regnal.text.refusal import Refusal
from regnal.text.words import mid_sentence, one_line

_VERDICTS = ("success", "failure")


def _action_beneath(play: Play) -> Action | None:
    """Returns the action at hand, if nothing else is waiting for an answer."""
    is_next = play.interrupted[-1:] in ([TURN], [ZOOMED])
    return play.state.action_at_hand if is_next else None


def zoom(play: Play) -> str | None:
    """Play the waiting action as scenes, until /settle or a second /zoom."""
    action, stack = _action_beneath(play), play.state.stack
    if not action or action.die is not None:
        raise Refusal("/zoom works when Regnal asks why an action might work or fail.")
    if play.state.is_zoomed_in:
        play.state.stack = (*stack[:-2], stack[-1])
        play.tell("Back to the arguments.")
        return None
    play.record(events.ZoomedIn(action.id))
    return ZOOMED


def play_scenes(play: Play) -> str:
    action = play.state.action_at_hand
    assert action, "the turn cannot move on beneath its scenes"
    question = Question(
        "Zoomed in",
        "Write the scene, or: /try, /showdown, /stake. /zoom returns to the arguments.",
        aside="/settle when it is decided",
        kind="story",
        choices=[
            Choice("/settle", label="Settle it"),
            Choice("/showdown", label="Call a showdown"),
            STAKE,
            Choice("/zoom", label="Back to the arguments"),
        ],
        about=about(play, action),
    )
    tell_story(play, question)
    return ZOOMED


def settle(play: Play) -> None:
    """Rule that the waiting action is a success or a failure, or change the last /try."""
    state, action = play.state, _action_beneath(play)
    typed = name_key(play.given("outcome"))
    if _means_the_try(play, action, typed):
        rule_on_try(play, typed)
        if action and action.die is None:
            play.tell("That changes the /try. The action still waits; /settle again rules on it.")
        return
    if not action:
        raise Refusal(
            "There is nothing to settle: no action is being argued, and no /try is fresh."
        )
    success = _read_verdict(typed) if typed else _ask_verdict(play, action)
    turn = next(frame for frame in state.stack if frame.procedure == TURN)
    case = convert(turn.answers.get("case", {}), Case)
    if action.die is None:
        decide(play, action, events.ActionRolled(action.id, RULED, success, case.pros, case.cons))
    elif success == action.success:
        raise Refusal(f"It is a {events.verdict(success).text} already.")
    else:
        decide(play, action, events.ActionRerolled(action.id, RULED, success))
    state.stack = (*state.stack[: state.stack.index(turn)], Frame(TURN), state.stack[-1])


def _means_the_try(play: Play, action: Action | None, typed: str) -> bool:
    """Whether a ruling is on the last /try. If it would not change that, it is on the action."""
    state, last = play.state, play.state.oracle.last
    if last.kind != "try" or not any(it.kind == events.TRY for it in _since_last_action(state)):
        return False
    if not action:
        return True
    tried, outcome = state.sheets.tries[-1], outcome_named(play, typed)
    if not any(verdict.startswith(typed) for verdict in _VERDICTS):
        return outcome is not None
    is_fresh = last.line == state.lines and not tried.is_ruled
    return bool(is_fresh and outcome and outcome.grade != tried.grade)


def _since_last_action(state: State, turn: int = 0) -> list[News]:
    """Returns the news since an action was last decided, from that turn on, the latest first."""
    fresh = takewhile(lambda it: it.news.kind != "action", reversed(state.news))
    return [each.news for each in fresh if each.turn >= turn]


def _read_verdict(typed: str) -> bool:
    return one_of(_VERDICTS, "outcome")(one_line(typed)) == "success"


def _ask_verdict(play: Play, action: Action) -> bool:
    offered, reason = _last_result(play.state, action)
    verdicts = [Choice(it, reason if it == offered else "", it.capitalize()) for it in _VERDICTS]
    question = Question(
        f"How does it end for {mid_sentence(play.state.roster[action.faction])}?",
        f"Success or failure. {reason}".strip(),
        aside=f"Enter: {offered}" if offered else "success or failure",
        actor=action.faction,
        choices=sorted(verdicts, key=lambda each: each.line != offered),
        about=about(play, action),
    )
    return play.ask("verdict", question, lambda typed: _read_verdict(typed or offered))


def _last_result(state: State, action: Action) -> tuple[str, str]:
    """Returns what the last /try or showdown makes of the action, and that result in words."""
    for told in _since_last_action(state, state.turn):
        if told.kind in (events.TRY, "showdown"):
            has_won = told.kind == "showdown" or state.sheets.tries[-1].grade != "failure"
            is_opposed = any(_opposes(state, id, action) for id in told.concerns[:1])
            return "failure" if has_won == is_opposed else "success", f"{told.text}."
    return "", ""


def _opposes(state: State, who: int, action: Action) -> bool:
    """Whether this person or faction would most likely want the action to fail."""
    who, target = state.roster.final(who), action.move.target if action.move else 0
    side, standing = state.owner(who), state.board.relation(who, action.faction)
    if who == target:
        return action.hostile
    if side == action.faction or standing in ("friendly", "allied"):
        return False
    enemies = action.opponent or 0, *state.realm.opponents(action.faction, action.conflict)
    is_under_attack = bool(action.reason and action.hostile) and target == state.sheets.at.get(who)
    return side in enemies or standing != "indifferent" or is_under_attack
