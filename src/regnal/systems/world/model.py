from collections.abc import Collection

from msgspec import Struct

from regnal.engine.state import Part

FACTION = "faction"
CONFLICT = "conflict"
CHARACTER = "character"
THREAD = "thread"
CLOCK = "clock"


class Fact(Struct):
    id: int
    about: int
    text: str


class Clock(Struct):
    size: int
    filled: int = 0


class World(Part):
    notes: dict[int, str] = {}  # by character
    facts: dict[int, Fact] = {}  # those that still hold, oldest first
    facts_ever: int = 0
    clocks: dict[int, Clock] = {}

    def facts_about(self, ids: Collection[int]) -> list[Fact]:
        return [fact for fact in self.facts.values() if fact.about in ids]
