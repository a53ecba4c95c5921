"""The events that an effect or a stake can bring about, and events that hold several."""

from collections.abc import Sequence

from msgspec import json

from regnal.events import factions, hero, story, world
from regnal.events.base import Event
from regnal.events.board import PactEnded, PactMade, PlaceSet, PlaceTaken, RelationSet, SeatSet
from regnal.events.factions import ConflictSet, ConflictSettled, GoalReached, TokensChanged
from regnal.events.people import Appointed, BennieAwarded, FateSet, Tied
from regnal.state.model import State
from regnal.text.passage import Block, mechanics
from regnal.text.rows import strong

Change = (
    (world.FactRecorded | world.FactStruck | world.ProjectSet)
    | (world.SecretKept | world.SecretRevealed | world.SecretFound)
    | (PlaceTaken | RelationSet | PactMade | PactEnded | SeatSet)
    | (ConflictSet | ConflictSettled | TokensChanged | GoalReached)
    | (world.CharacterNoted | world.Joined | Appointed | Tied | FateSet | BennieAwarded)
    # Only a stake or /invent makes the rest.
    | (PlaceSet | factions.TemperSet)
    | (world.FactSigned | world.ThreadOpened | world.Closed | world.ClockSet | story.NoteTaken)
    | (factions.FactionSet | factions.FactionRetired | factions.TokensGiven | factions.TokensSet)
    | (factions.GoalRead | factions.GoalSet | hero.Marked | hero.PlaceNamed | hero.Went)
)


def keep_inverses(state: State, changes: Sequence[Change]) -> None:
    """Notes in the state how to take back these changes, which are about to be applied."""
    inverses = [each.inverse(state) for each in changes if hasattr(each, "inverse")]
    state.inverses = json.encode(inverses) if inverses else b""


class Changing(Event, frozen=True, kw_only=True):
    """An event that holds its changes."""

    changes: tuple[Change, ...] = ()

    @property
    def effects(self) -> Sequence[Event]:
        return self.changes


class ChangesListed(Changing, frozen=True, tag="supplied"):
    """What Regnal has added to the world, told as one list."""

    heading: str
    items: tuple[str, ...] = ()

    @property
    def speaks_for_effects(self) -> bool:
        return True

    def passage(self, state: State) -> list[Block]:
        return [mechanics(strong(self.heading), items=[(item,) for item in self.items])]

    def note_author(self, state: State) -> None:
        for each in self.changes:
            if isinstance(each, world.CharacterNoted):
                state.protection.invented.add(each.character)
            elif isinstance(each, factions.FactionSet):
                state.protection.invented.add(each.faction)
