from collections.abc import Collection, Iterator

from msgspec import Struct

from regnal.engine.roster import Roster
from regnal.engine.state import Part, Text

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


class Character(Struct):
    note: str = ""
    faction: int | None = None


class World(Part):
    characters: dict[int, Character] = {}
    facts: dict[int, Fact] = {}  # those that still hold, oldest first
    facts_ever: int = 0
    clocks: dict[int, Clock] = {}

    def facts_about(self, ids: Collection[int]) -> list[Fact]:
        return [fact for fact in self.facts.values() if fact.about in ids]

    def character(self, id: int) -> Character:
        return self.characters.get(id) or Character()

    def texts(self, roster: Roster) -> Iterator[Text]:
        yield from ((id, roster.entries[id], "name") for id in roster.current(THREAD))
        yield from ((id, character, "note") for id, character in self.characters.items())
        yield from ((fact.about, fact, "text") for fact in self.facts.values())

    def merge(self, old: int, new: int) -> None:
        for fact in self.facts_about([old]):
            fact.about = new
        if gone := self.characters.pop(old, None):
            kept = self.characters.setdefault(new, gone)
            kept.note = "; ".join(dict.fromkeys(filter(None, (kept.note, gone.note))))
            kept.faction = kept.faction or gone.faction
