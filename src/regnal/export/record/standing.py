"""How things stand at one moment, as far as the pages tell it."""

from msgspec import Struct

from regnal.engine.state import State
from regnal.export.record import labels
from regnal.export.record.model import Front, MapView, SubjectTie
from regnal.export.record.record import Record
from regnal.journal.markdown import as_published
from regnal.systems.factions.model import own_factions
from regnal.systems.goals.model import Goal, Goals
from regnal.systems.goals.progress import progress
from regnal.systems.story.saga import turns_left
from regnal.systems.world.model import CLOCK, FACTION, THREAD

_AT_PEACE = (labels.ALLIED, labels.PEACE, labels.TRUCE)


class Standing(Struct):
    names: dict[int, str]  # of all that has been named
    ties: dict[int, list[SubjectTie]]  # of what is still in the story
    factions: list[int]
    own: list[int]  # the player's
    fronts: list[Front]
    view: MapView | None
    threads: list[str]
    clocks: list[str]  # those one step from full
    near_goal: list[int]  # the factions that one more action could bring to theirs
    wanted: dict[int, int]  # by faction, the place that its goal is to hold
    against: dict[int, int]  # by faction, the one that its goal is to bring down
    turns_left: int | None

    def other(self, id: int, label: str) -> int:
        return next((tie.other for tie in self.ties.get(id, ()) if tie.label == label), 0)

    def text(self, id: int, label: str) -> str:
        return next((tie.text for tie in self.ties.get(id, ()) if tie.label == label), "")

    def tied_to(self, other: int, label: str) -> list[int]:
        """Returns those with such a tie to `other`: with HOLDER, the places that it holds."""
        wanted = SubjectTie(label, other)
        return [id for id, ties in self.ties.items() if wanted in ties]

    def wars(self) -> list[tuple[int, int, Front]]:
        """Returns each attacker with each of its defenders, unless they have since made up."""
        return [
            (attacker.id, defender.id, front)
            for front in self.fronts
            for attacker in front.attackers
            for defender in front.defenders
            if not any(
                SubjectTie(it, defender.id) in self.ties.get(attacker.id, ()) for it in _AT_PEACE
            )
        ]


def standing(record: Record, state: State) -> Standing:
    subjects = record.subjects
    current = [it for it in subjects.all() if it.closed is None and subjects.is_current(it, state)]
    ties = {each.id: record.ties.of(each.id, state) for each in current}
    factions = [each.id for each in current if each.kind == FACTION]
    goals = {  # a goal that was cut or reworded may mean something else now
        id: goal
        for id, goal in state[Goals].current.items()
        if id in factions and SubjectTie(labels.GOAL, 0, as_published(goal.text)) in ties[id]
    }
    nearness = {id: progress(state, id, goal) for id, goal in goals.items()}
    return Standing(
        {each.id: each.name for each in subjects.all()},
        ties,
        factions,
        [id for id in own_factions(state) if id in factions],
        record.war.now(state).fronts,
        record.land.view(state),
        [each.name for each in current if each.kind == THREAD],
        [
            it.name
            for it in current
            if it.kind == CLOCK and SubjectTie(labels.NEARLY_FULL) in ties[it.id]
        ],
        [id for id, how in nearness.items() if how.is_near and not how.is_reached],
        {id: goal.target for id, goal in goals.items() if goal.kind == "hold" and goal.target},
        {id: foe for id, goal in goals.items() if (foe := _foe(goal))},
        turns_left(state),
    )


def _foe(goal: Goal) -> int | None:
    return {"humble": goal.target, "avenge": goal.other}.get(goal.kind or "")
