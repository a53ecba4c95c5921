from collections.abc import Sequence

from regnal.engine.event import Event
from regnal.engine.state import Part, State
from regnal.systems.board.events import PactEnded, PactMade, PlaceTaken, RelationSet, SeatSet
from regnal.systems.factions.events import ConflictSet, ConflictSettled, TokensChanged
from regnal.systems.goals.events import GoalReached
from regnal.systems.people.events import Appointed, FateSet, Tied
from regnal.systems.showdown.bennies import BennieAwarded
from regnal.systems.world.changes import (
    FactRecorded,
    FactStruck,
    ProjectSet,
    SecretFound,
    SecretKept,
    SecretRevealed,
)
from regnal.systems.world.events import CharacterNoted, Joined
from regnal.text.passage import Block, mechanics
from regnal.text.rows import strong

Change = (
    (FactRecorded | FactStruck | SecretKept | SecretRevealed | SecretFound | ProjectSet)
    | (PlaceTaken | RelationSet | PactMade | PactEnded | SeatSet)
    | (ConflictSet | ConflictSettled | TokensChanged | GoalReached)
    | (CharacterNoted | Joined | Appointed | Tied | FateSet | BennieAwarded)
)


class LastChanges(Part):
    """What a reroll applies to put the world back as it was before the last roll."""

    inverses: list[Change] = []


def inverses(state: State, changes: Sequence[Change]) -> list[Change]:
    return [each.inverse(state) for each in changes if hasattr(each, "inverse")]


class Changing(Event, frozen=True, kw_only=True):
    """An event that holds its changes."""

    changes: tuple[Change, ...] = ()

    @property
    def effects(self) -> Sequence[Event]:
        return self.changes


class Supplied(Changing, frozen=True, tag="supplied"):
    """Many small changes, told as one list."""

    heading: str
    items: tuple[str, ...] = ()

    @property
    def speaks_for_effects(self) -> bool:
        return True

    def passage(self, state: State) -> list[Block]:
        return [mechanics(strong(self.heading), items=[(item,) for item in self.items])]
