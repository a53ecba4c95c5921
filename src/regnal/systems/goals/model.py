from typing import Literal

from msgspec import Struct

from regnal.engine.news import renamed
from regnal.engine.state import Part

GoalKind = Literal["hold", "deny", "humble", "ally", "build", "free", "avenge"]


class Goal(Struct, omit_defaults=True):
    """A goal as it was read when it was set, so that a new name does not lose its target."""

    text: str
    kind: GoalKind | None = None  # None if it is the player's to judge
    target: int | None = None
    other: int | None = None  # the faction to be kept out, or to be avenged upon
    named: tuple[int, ...] = ()  # the places and factions that draw a rival
    friendly: bool = False  # it means well by the factions that it names
    until: int | None = None  # if it is true already, the turn to which it must stay so
    blows: int = 0  # landed on the faction to be humbled


class Goals(Part):
    current: dict[int, Goal] = {}  # by faction
    reached: dict[int, list[str]] = {}  # in this saga, by faction
    offered: dict[int, list[Goal]] = {}  # for a faction of the player's to pick from

    def count(self, faction: int) -> int:
        return len(self.reached.get(faction, ()))

    def rename(self, old: str, new: str) -> None:
        for goal in (it for own in self.offered.values() for it in own):
            goal.text = renamed(goal.text, old, new)

    def merge(self, old: int, new: int) -> None:
        for goal in (*self.current.values(), *(it for own in self.offered.values() for it in own)):
            goal.target = new if goal.target == old else goal.target
            goal.named = tuple(new if id == old else id for id in goal.named)
