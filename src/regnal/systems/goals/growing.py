"""The next goal grows from what has happened."""

from collections.abc import Iterator
from random import Random

from regnal.engine.play import Play
from regnal.systems.changes.effect import Effect
from regnal.systems.changes.making import Maker
from regnal.systems.factions.model import Realm, is_rival
from regnal.systems.goals.events import BlowsCounted, GoalDropped, GoalSet, GoalsOffered
from regnal.systems.goals.model import Goal, GoalKind, Goals
from regnal.systems.goals.progress import progress
from regnal.systems.goals.reading import KEPT_FOR, completed
from regnal.systems.goals.report import how_near
from regnal.systems.moves.wording import wording
from regnal.systems.rivals.choosing import unused_project_names
from regnal.systems.rivals.outlook import Outlook
from regnal.systems.rivals.tempers import weights_of
from regnal.systems.saga.words import saga_words
from regnal.systems.story.saga import turns_left
from regnal.systems.world.changes import ProjectSet
from regnal.systems.world.model import FACTION, Project
from regnal.text.words import filled

OFFERED = 3
_PROJECT_SIZE = 6
# The name of its sentences and its weight, its kind, its target, and whom it is aimed at.
_Idea = tuple[str, GoalKind, int, int | None]


def judge_goals(play: Play) -> None:
    """At a turn's end: counts blows, and finds each goal reached, lost or still open."""
    state = play.state
    for faction, goal in list(state[Goals].current.items()):
        if not state.roster.is_current(faction):
            continue
        landed = [
            2 if action.seizes else 1
            for action in state[Realm].turn.actions
            if action.faction == faction
            and action.hostile
            and action.success
            and not action.is_void
            if goal.kind in ("humble", "avenge") and action.opponent == (goal.other or goal.target)
        ]
        if landed:
            play.record(BlowsCounted(faction, goal.blows + sum(landed)))
        now = progress(state, faction, goal)
        if now.is_reached:
            achieve(play, faction)
        elif now.is_lost:
            play.record(GoalDropped(faction, how_near(state, faction, goal)))


def achieve(play: Play, faction: int) -> None:
    maker = Maker(play.state, wording(play.shelf), Random(0))
    play.record_all(maker.make([Effect("achieve", (faction,))]))


def renew_goals(play: Play, *, offering: bool) -> None:
    """Gives each rival without a goal its next. If `offering`, the player picks from a few."""
    state = play.state
    for faction in state.roster.current(FACTION):
        if state[Realm].factions[faction].goal:
            continue
        if is_rival(state, faction):
            for goal in next_goals(play, faction)[:1]:
                adopt(play, faction, goal)
        elif offering:
            play.record(GoalsOffered(faction, tuple(next_goals(play, faction))))


def adopt(play: Play, faction: int, goal: Goal) -> None:
    """Sets the goal, and begins its project if that is a new one."""
    if goal.kind == "build" and goal.target is None:
        name = max(
            (it for it in wording(play.shelf).names.projects if it in goal.text),
            key=len,
            default=goal.text,
        )
        goal = Goal(goal.text, "build", play.state.roster.next_id)
        play.record(
            ProjectSet(play.state.roster.next_id, name, Project(faction, _PROJECT_SIZE), quiet=True)
        )
    play.record(GoalSet(faction, goal))


def next_goals(play: Play, faction: int) -> list[Goal]:
    """Returns up to three of different kinds, the likeliest first."""
    state, seen = play.state, Outlook(play.state, faction, wording(play.shelf))
    luck = play.luck(f"turn {state.turn}, goal {state[Goals].count(faction)} of {faction}")
    weights = weights_of(play.shelf, state[Realm].factions[faction].temper)
    ideas = list(_ideas(seen))
    shares = {name: weights[name] / sum(it[0] == name for it in ideas) for name, *_ in ideas}
    ideas.sort(key=lambda idea: -(luck.random() ** (1 / (shares[idea[0]] or 1e-9))))
    goals: dict[GoalKind, Goal] = {}
    for name, kind, target, other in ideas:
        if kind not in goals and len(goals) < OFFERED:
            is_new = kind == "build" and not target
            aimed_at = luck.choice(unused_project_names(seen)) if is_new else state.roster[target]
            template = luck.choice(saga_words(play.shelf).goals[name])
            text = filled(template, target=aimed_at, other=state.roster[other] if other else "")
            named = tuple(it for it in (target, other) if it in seen.places or it in seen.factions)
            goal = Goal(text, kind, target or None, other, tuple(filter(None, named)))
            if text not in state[Goals].reached.get(faction, ()):
                goals[kind] = completed(state, faction, goal)
    return list(goals.values())


def _ideas(seen: Outlook) -> Iterator[_Idea]:
    me, board = seen.me, seen.board
    others = [id for id in seen.factions if id != me]
    open_to = [id for id in others if not board.are_bound(me, id)]
    left = turns_left(seen.state)
    is_time_to_keep = left is None or left >= KEPT_FOR
    for id, place in seen.places.items():
        is_near = id in seen.border or not seen.own
        was_given = place.ceded and place.former == me
        if is_near and not was_given and place.holder in (None, *open_to):
            is_seat = place.holder and board.seats.get(place.holder) == id
            name = "to_win_back" if place.former == me else "to_take_seat" if is_seat else "to_take"
            yield name, "hold", id, None
        elif place.holder == me and id != board.seats.get(me) and is_time_to_keep:
            threats = (it for it in seen.holders_around(id) if it in seen.enemies)
            yield from (("to_keep", "deny", id, other) for other in dict.fromkeys(threats))
    for other in others:
        is_wrong = (other, me) in board.betrayals or other in seen.struck_by
        if other in open_to and (is_wrong or other in seen.enemies or not seen.places):
            yield (
                "to_repay" if (other, me) in board.betrayals else "to_humble",
                "humble",
                other,
                None,
            )
        elif board.relation(me, other) in ("wary", "indifferent") and others[1:]:
            yield "to_ally", "ally", other, None
    for id in seen.world.members(me):
        who = seen.world.characters[id]
        if who.by in others and who.fate == "captive":
            yield "to_free", "free", id, who.by
        elif who.by in open_to and who.fate == "dead" and who.since >= seen.state.turn - 3:
            yield "to_avenge", "avenge", id, who.by
    if not any(it.faction == me for it in seen.world.projects.values()) and unused_project_names(
        seen
    ):
        yield "to_build", "build", 0, None
