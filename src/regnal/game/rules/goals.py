"""Sets goals, judges them at a turn's end, and finds the next."""

from collections.abc import Iterator, Sequence
from random import Random

from msgspec.structs import replace

from regnal import events
from regnal.engine.play import Play, ask_known, needed, numbered
from regnal.engine.question import Choice, Question
from regnal.game.rules.content import saga_words, weights_of, wording
from regnal.game.rules.effects import ChangeList
from regnal.game.rules.goal_status import KEPT_FOR, completed, how_near, progress, read_goal
from regnal.game.rules.view import FactionView, unused_project_names
from regnal.state.model import Effect, Goal, GoalKind, Project, State
from regnal.state.news import renamed
from regnal.state.roster import FACTION
from regnal.text.refusal import Refusal
from regnal.text.words import filled, mid_sentence, number_between, one_line, quoted, whole_number

_READINGS = {
    "hold": "to hold {target}",
    "deny": "to keep {other} out of {target}",
    "humble": "to humble {target}",
    "ally": "to ally with {target}",
    "build": "to finish {target}",
    "free": "to free {target}",
    "avenge": "to avenge {target} on {other}",
}
OFFERED = 3
_PROJECT_SIZE = 6
# The name of its sentences and its weight, its kind, its target, and whom it is aimed at.
_Idea = tuple[str, GoalKind, int, int | None]


def set_goal(play: Play) -> None:
    """Set a goal, and see how it is read."""
    faction = ask_known(play, "faction", "Whose goal?", FACTION)
    question = Question(
        f"What is the goal of {mid_sentence(play.state.roster[faction])}?",
        'Such as "Take Greyford", "Humble House Varn" or "Free Esen". Any words will do.',
    )
    _write_goal(play, faction, play.ask("text", question, lambda typed: needed(one_line(typed))))


def _write_goal(play: Play, faction: int, text: str) -> None:
    goal = read_goal(play.state, faction, text, wording(play.content))
    adopt(play, faction, goal)
    _say_how_it_reads(play, faction, goal)


def _say_how_it_reads(play: Play, faction: int, goal: Goal) -> None:
    roster = play.state.roster
    if goal.kind and goal.target:
        names = {"target": roster[goal.target], "other": roster[goal.other or goal.target]}
        near = f" {how_near(play.state, faction, goal)}" if play.state.has_board else ""
        play.tell(f"Read as: {filled(_READINGS[goal.kind], **names)}.{near}")
    else:
        command = f"/achieve {roster[faction]}"
        play.tell(f"{quoted(goal.text)} is yours to judge. When it is reached: {command}")


def achieve(play: Play) -> None:
    """Rule that a faction's goal is reached."""
    faction = ask_known(play, "faction", "Whose goal is reached?", FACTION)
    if not play.state.realm.factions[faction].goal:
        raise Refusal(f"{play.state.roster[faction]} has no goal; /goal sets one.")
    read_goals(play, [faction])
    reach_goal(play, faction)
    if play.state.has_board:
        renew_goals(play, offering=False)


def read_goals(play: Play, factions: Sequence[int]) -> list[int]:
    """Records each goal that is new, or that names something new. Returns whose are new."""
    state, fresh = play.state, []
    for id in factions:
        known, text = state.goals.current.get(id), state.realm.factions[id].goal
        if not text:
            continue
        if known is None or known.text != text:
            play.record(events.GoalRead(id, read_goal(state, id, text, wording(play.content))))
            fresh.append(id)
        elif not known.kind or len(known.named) < 2:
            goal = read_goal(state, id, text, wording(play.content))
            if set(goal.named) > set(known.named) or (goal.kind and not known.kind):
                play.record(events.GoalRead(id, goal))
    return fresh


def follow_changes(play: Play, recorded: Sequence[events.Event]) -> None:
    """Rewords or rereads goals, since what they name may be made or renamed after they are set."""
    state, roster = play.state, play.state.roster
    if not state.has_board:
        return
    for event in recorded:
        match event:
            case events.Renamed(id, name, was):
                _reword_goals(play, id, was, name)
            case events.Merged(old, new):
                _reword_goals(play, new, roster.entries[old].name, roster[new])
    may_be_named = events.FactionSet | events.PlaceSet | events.SettingChanged
    if any(isinstance(it, may_be_named) for event in recorded for it in event.with_effects()):
        for id in read_goals(play, state.current_factions):
            _say_how_it_reads(play, id, state.goals.current[id])


def _reword_goals(play: Play, id: int, old: str, new: str) -> None:
    for faction, goal in list(play.state.goals.current.items()):
        text = renamed(goal.text, old, new)
        if id in (goal.target, goal.other, *goal.named) and text != goal.text:
            play.record(events.GoalReworded(faction, replace(goal, text=text)))


def turn_opens(play: Play) -> None:
    state, factions = play.state, play.state.realm.factions
    known = {(id, goal.text) for id, goal in state.goals.current.items()}
    # An import, /fix or an earlier release may have left some unread.
    read_goals(play, [id for id in state.current_factions if (id, factions[id].goal) not in known])
    renew_goals(play, offering=not play.unattended)


def faction_to_pick(state: State) -> int | None:
    waiting = (id for id in state.goals.offered if not state.realm.factions[id].goal)
    return next((id for id in waiting if id in state.own_factions), None)


def pick_goal(play: Play) -> None:
    state, faction = play.state, faction_to_pick(play.state)
    if faction is None:  # /goal has set one meanwhile
        return
    # A ruling since they were offered may have made one true already, or hopeless.
    goals = [completed(state, faction, goal) for goal in state.goals.offered[faction]]
    goals = [goal for goal in goals if _is_open(state, faction, goal)]
    near = [how_near(state, faction, it) if it.target else "It is a new project." for it in goals]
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
        _write_goal(play, faction, typed or wording(play.content).phrases["no_goal"])


def judge_goals(play: Play) -> None:
    """At a turn's end: counts blows, and finds each goal reached, lost or still open."""
    state = play.state
    for faction, goal in list(state.goals.current.items()):
        if not state.roster.is_current(faction):
            continue
        foe = goal.foe
        own = (it for it in state.realm.turn.actions if it.faction == faction and it.hostile)
        blows = (it for it in own if foe and it.opponent == foe and it.success and not it.is_void)
        landed = [2 if blow.seizes else 1 for blow in blows]
        if landed:
            play.record(events.BlowsCounted(faction, goal.blows + sum(landed)))
        now = progress(state, faction, goal)
        if now.is_reached:
            reach_goal(play, faction)
        elif now.is_lost:
            play.record(events.GoalDropped(faction, how_near(state, faction, goal)))
    if state.turns_left != 0:
        renew_goals(play, offering=False)


def reach_goal(play: Play, faction: int) -> None:
    maker = ChangeList(play.state, wording(play.content), Random(0))
    play.record_all(maker.make([Effect("achieve", (faction,))]))


def renew_goals(play: Play, *, offering: bool) -> None:
    """Gives each rival whose goal has ended another. If `offering`, the player picks one."""
    state = play.state
    for faction in state.current_factions:
        wants_one = state.is_filled_out(faction) or faction in state.goals.ended
        if state.realm.factions[faction].goal or not wants_one:
            continue
        if state.is_rival(faction):
            for goal in next_goals(play, faction)[:1]:
                adopt(play, faction, goal)
        elif offering:
            play.record(events.GoalsOffered(faction, tuple(next_goals(play, faction))))


def adopt(play: Play, faction: int, goal: Goal) -> None:
    """Sets the goal, and begins its project if that is a new one."""
    if goal.kind == "build" and goal.target is None:
        named = (it for it in wording(play.content).names.projects if it in goal.text)
        name = max(named, key=len, default=goal.text)
        goal = Goal(goal.text, "build", play.state.roster.next_id)
        project = Project(faction, _PROJECT_SIZE)
        play.record(events.ProjectSet(play.state.roster.next_id, name, project, quiet=True))
    play.record(events.GoalSet(faction, goal))


def next_goals(play: Play, faction: int) -> list[Goal]:
    """Returns up to three of different kinds, the likeliest first."""
    state, view = play.state, FactionView(play, faction)
    rng = play.random(f"turn {state.turn}, goal {state.goals.count(faction)} of {faction}")
    weights = weights_of(play.content, state.realm.factions[faction].temper)
    ideas = list(_ideas(view))
    shares = {name: weights[name] / sum(it[0] == name for it in ideas) for name, *_ in ideas}
    ideas.sort(key=lambda idea: -(rng.random() ** (1 / (shares[idea[0]] or 1e-9))))
    goals: dict[GoalKind, Goal] = {}
    for name, kind, target, other in ideas:
        if kind not in goals and len(goals) < OFFERED:
            is_new = kind == "build" and not target
            aimed_at = rng.choice(unused_project_names(view)) if is_new else state.roster[target]
            template = rng.choice(saga_words(play.content).goals[name])
            text = filled(template, target=aimed_at, other=state.roster[other] if other else "")
            named = tuple(it for it in (target, other) if it in view.places or it in view.factions)
            goal = Goal(text, kind, target or None, other, tuple(filter(None, named)))
            if text not in state.goals.reached.get(faction, ()):
                goals[kind] = completed(state, faction, goal)
    return list(goals.values())


def _ideas(view: FactionView) -> Iterator[_Idea]:
    me, board = view.me, view.board
    others = [id for id in view.factions if id != me]
    open_to = [id for id in others if not board.are_bound(me, id)]
    left = view.state.turns_left
    is_time_to_keep = left is None or left >= KEPT_FOR
    for id, place in view.places.items():
        is_near = place.holder != me and (id in view.border or not view.border)
        was_given = place.ceded and place.former == me
        if is_near and not was_given and place.holder in (None, *open_to):
            is_seat = place.holder and board.seats.get(place.holder) == id
            name = "to_win_back" if place.former == me else "to_take_seat" if is_seat else "to_take"
            yield name, "hold", id, None
        elif place.holder == me and id != board.seats.get(me) and is_time_to_keep:
            threats = (it for it in view.holders_around(id) if it in view.enemies)
            yield from (("to_keep", "deny", id, other) for other in dict.fromkeys(threats))
    for other in others:
        is_wrong = (other, me) in board.betrayals or other in view.struck_by
        if other in open_to and (is_wrong or other in view.enemies or not view.places):
            name = "to_repay" if (other, me) in board.betrayals else "to_humble"
            yield name, "humble", other, None
        elif board.relation(me, other) in ("wary", "indifferent") and len(others) > 1:
            yield "to_ally", "ally", other, None
    for id in view.world.members(me):
        who = view.world.characters[id]
        if who.by in others and who.fate == "captive":
            yield "to_free", "free", id, who.by
        elif who.by in open_to and who.fate == "dead" and who.since >= view.state.turn - 3:
            yield "to_avenge", "avenge", id, who.by
    is_building = any(it.faction == me for it in view.world.projects.values())
    if not is_building and unused_project_names(view):
        yield "to_build", "build", 0, None


def _is_open(state: State, faction: int, goal: Goal) -> bool:
    now = progress(state, faction, goal)
    return not (now.is_reached or now.is_lost)
