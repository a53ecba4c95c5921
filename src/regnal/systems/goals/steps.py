"""The goals' commands, and their part in a turn. What is slow to import waits until needed."""

from collections.abc import Sequence

from msgspec.structs import replace

from regnal.engine.asking import ask_known, needed, numbered
from regnal.engine.event import Event
from regnal.engine.news import renamed
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question
from regnal.engine.state import State
from regnal.systems.board.events import PlaceSet
from regnal.systems.factions.events import FactionSet
from regnal.systems.factions.model import Realm, is_rival
from regnal.systems.goals.events import GoalRead, GoalReworded
from regnal.systems.goals.model import Goal, Goals
from regnal.systems.goals.report import how_near
from regnal.systems.moves.wording import wording
from regnal.systems.story.events import SettingChanged
from regnal.systems.story.saga import in_saga, turns_left
from regnal.systems.story.settings import MOVES
from regnal.systems.world.events import Merged, Renamed
from regnal.systems.world.model import FACTION
from regnal.text.refusal import Refusal
from regnal.text.words import filled, mid_sentence, number_between, one_line, whole_number

PICKING = "next-goal"  # the procedure's name
_READINGS = {
    "hold": "to hold {target}",
    "deny": "to keep {other} out of {target}",
    "humble": "to humble {target}",
    "ally": "to ally with {target}",
    "build": "to finish {target}",
    "free": "to free {target}",
    "avenge": "to avenge {target} on {other}",
}


def set_goal(play: Play) -> None:
    faction = ask_known(play, "faction", "Whose goal?", FACTION)
    question = Question(
        f"What is the goal of {mid_sentence(play.state.roster[faction])}?",
        'Such as "Take Greyford", "Humble House Varn" or "Free Esen". Any words will do.',
    )
    _write_goal(play, faction, play.ask("text", question, lambda typed: needed(one_line(typed))))


def _write_goal(play: Play, faction: int, text: str) -> None:
    from regnal.systems.goals.growing import adopt
    from regnal.systems.goals.reading import read_goal

    goal = read_goal(play.state, faction, text, wording(play.shelf))
    adopt(play, faction, goal)
    _say_how_it_reads(play, faction, goal)


def _say_how_it_reads(play: Play, faction: int, goal: Goal) -> None:
    roster = play.state.roster
    if goal.kind and goal.target:
        names = {"target": roster[goal.target], "other": roster[goal.other or goal.target]}
        near = f" {how_near(play.state, faction, goal)}" if in_saga(play.state) else ""
        play.tell(f"Read as: {filled(_READINGS[goal.kind], **names)}.{near}")
    else:
        play.tell(f"That one is yours to judge. When it is reached: /achieve {roster[faction]}")


def achieve(play: Play) -> None:
    from regnal.systems.goals import growing

    faction = ask_known(play, "faction", "Whose goal is reached?", FACTION)
    if not play.state[Realm].factions[faction].goal:
        raise Refusal(f"{play.state.roster[faction]} has no goal; /goal sets one.")
    read_goals(play, [faction])
    growing.achieve(play, faction)
    if in_saga(play.state):
        growing.renew_goals(play, offering=False)


def read_goals(play: Play, factions: Sequence[int]) -> list[int]:
    """Records each goal that is new, or that names something new. Returns whose are new."""
    from regnal.systems.goals.reading import read_goal

    state, fresh = play.state, []
    for id in factions:
        known, text = state[Goals].current.get(id), state[Realm].factions[id].goal
        is_new = known is None or known.text != text
        if text and (is_new or not known or not known.kind or len(known.named) < 2):
            goal = read_goal(state, id, text, wording(play.shelf))
            if (
                is_new
                or not known
                or set(goal.named) > set(known.named)
                or (goal.kind and not known.kind)
            ):
                play.record(GoalRead(id, goal))
                fresh += [id] if is_new else []
    return fresh


def after_step(play: Play, events: Sequence[Event]) -> None:
    """A goal may be set before the place that it names is made, or renamed."""
    for event in events if in_saga(play.state) else ():
        match event:
            case Renamed(id, name, was):
                _reword_goals(play, id, was, name)
            case Merged(old, new):
                roster = play.state.roster
                _reword_goals(play, new, roster.entries[old].name, roster[new])
    if MOVES in play.state.settings and any(
        isinstance(it, FactionSet | PlaceSet | SettingChanged) for it in events
    ):
        fresh = read_goals(play, play.state.roster.current(FACTION))
        for id in fresh if in_saga(play.state) else ():
            _say_how_it_reads(play, id, play.state[Goals].current[id])


def _reword_goals(play: Play, id: int, old: str, new: str) -> None:
    for faction, goal in list(play.state[Goals].current.items()):
        text = renamed(goal.text, old, new)
        if id in (goal.target, goal.other, *goal.named) and text != goal.text:
            play.record(GoalReworded(faction, replace(goal, text=text)))


def turn_opens(play: Play) -> None:
    state = play.state
    if MOVES in state.settings:  # such as those of an older campaign, or of an import
        known, factions = state[Goals].current, state[Realm].factions
        unread = (
            id
            for id in state.roster.current(FACTION)
            if id not in known or known[id].text != factions[id].goal
        )
        read_goals(play, list(unread))
    if in_saga(state):
        from regnal.systems.goals.growing import renew_goals

        renew_goals(play, offering=not play.unattended)


def turn_ends(play: Play) -> None:
    if in_saga(play.state):
        from regnal.systems.goals.growing import judge_goals, renew_goals

        judge_goals(play)
        if turns_left(play.state) != 0:
            renew_goals(play, offering=False)


def _picking(state: State) -> int | None:
    waiting = (id for id in state[Goals].offered if not state[Realm].factions[id].goal)
    return next(
        (id for id in waiting if state.roster.is_current(id) and not is_rival(state, id)), None
    )


def due(state: State) -> str | None:
    return PICKING if state[Goals].offered and state[Realm].in_turn and _picking(state) else None


def pick_goal(play: Play) -> None:
    from regnal.systems.goals.growing import adopt

    state, faction = play.state, _picking(play.state)
    if faction is None:  # /goal has set one meanwhile
        return
    goals = state[Goals].offered[faction]
    near = [
        how_near(state, faction, goal) if goal.target else "It is a new project." for goal in goals
    ]
    question = Question(
        f"What is the next goal of {mid_sentence(state.roster[faction])}?",
        "A number, or a goal in your own words.",
        aside="a number, or write one; Enter is 1" if goals else "",
        actor=faction,
        choices=[
            Choice(str(n), near[n - 1], goal.text, "option") for n, goal in enumerate(goals, 1)
        ],
        details=list(numbered((goal.text, [how]) for goal, how in zip(goals, near, strict=True))),
    )
    typed = one_line(play.listen(question))
    if goals and (not typed or whole_number(typed) is not None):
        adopt(play, faction, goals[number_between(typed or "1", 1, len(goals), "The goal") - 1])
    else:
        _write_goal(play, faction, typed or wording(play.shelf).phrases["no_goal"])
