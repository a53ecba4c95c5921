from collections.abc import Collection, Iterator
from typing import Literal, get_args

from msgspec import Struct

from regnal.engine.roster import Roster
from regnal.engine.state import Part, Text

FACTION = "faction"
CONFLICT = "conflict"
CHARACTER = "character"
PLACE = "place"
THREAD = "thread"
CLOCK = "clock"
PROJECT = "project"
HIDDEN_PROJECT = "hidden project"  # a kind that nothing looks for, so no name leads to it
SUBJECTS = (FACTION, CHARACTER, PLACE)  # what a fact can be about

Sign = Literal["+", "-"]
# Of a place: an asset is its holder's to argue, and damage passes when the holder does.
FactRole = Literal["", "asset", "damage"]
Fate = Literal["free", "wounded", "captive", "exiled", "dead"]
FATES: tuple[Fate, ...] = get_args(Fate)
LEADER, HEIR = "leader", "heir"
SIGN_NAMES: dict[Sign | None, str] = {"+": "strength", "-": "weakness", None: "fact"}


class Fact(Struct):
    id: int
    about: int
    text: str
    sign: Sign | None = None
    fortifies: bool = False  # and so is lost when its place changes hands
    role: FactRole = ""


class Secret(Fact):
    told: bool = True  # whether the player knows it
    known_to: tuple[int, ...] = ()  # the factions whose spies have found it


class Clock(Struct):
    size: int
    filled: int = 0
    what_happens: str = ""  # a deadline's, until the player has said what comes of it


class Project(Struct, frozen=True, omit_defaults=True):
    faction: int
    size: int
    filled: int = 0
    hidden: bool = False


class Character(Struct):
    note: str = ""
    faction: int | None = None
    office: str | None = None
    fate: Fate = "free"
    by: int | None = None  # the faction that brought that fate about: a captive's captor
    since: int = 0  # the turn of that fate

    @property
    def is_present(self) -> bool:
        return self.fate in ("free", "wounded")

    @property
    def may_hold_office(self) -> bool:
        """Whether they can be leader or heir. A captive can, in name."""
        return self.fate not in ("dead", "exiled")


class World(Part):
    characters: dict[int, Character] = {}
    facts: dict[int, Fact] = {}  # those that still hold, oldest first
    secrets: dict[int, Secret] = {}  # apart, so that no query meets one by accident
    facts_ever: int = 0  # secrets count too
    clocks: dict[int, Clock] = {}
    projects: dict[int, Project] = {}  # those under way

    def facts_about(self, ids: Collection[int]) -> list[Fact]:
        return [fact for fact in self.facts.values() if fact.about in ids]

    def told_secrets(self, ids: Collection[int] | None = None) -> list[Secret]:
        told = (secret for secret in self.secrets.values() if secret.told)
        return [secret for secret in told if ids is None or secret.about in ids]

    def character(self, id: int) -> Character:
        return self.characters.get(id) or Character()

    def with_members(self, faction: int) -> list[int]:
        """Returns the faction, and those of its people who can act for it."""
        return [faction, *(id for id in self.members(faction) if self.characters[id].is_present)]

    def members(self, faction: int | None) -> list[int]:
        """Returns all its people, whatever their fate."""
        return [id for id, each in self.characters.items() if each.faction == faction]

    def holder_of(self, office: str, faction: int | None) -> int | None:
        held = (id for id in self.members(faction) if self.characters[id].office == office)
        return next(held, None)

    def texts(self, roster: Roster) -> Iterator[Text]:
        yield from ((id, roster.entries[id], "name") for id in roster.current(THREAD))
        yield from ((id, character, "note") for id, character in self.characters.items())
        yield from ((id, clock, "what_happens") for id, clock in self.clocks.items())
        facts = (*self.told_secrets(), *self.facts.values())
        yield from ((fact.about, fact, "text") for fact in facts)

    def merge(self, old: int, new: int) -> None:
        for fact in (*self.facts.values(), *self.secrets.values()):
            fact.about = new if fact.about == old else fact.about
        if gone := self.characters.pop(old, None):
            kept = self.characters.setdefault(new, gone)
            kept.note = "; ".join(dict.fromkeys(filter(None, (kept.note, gone.note))))
            kept.faction = kept.faction or gone.faction
            if gone.faction == kept.faction and (gone.office == LEADER or not kept.office):
                kept.office = gone.office
            if kept.fate == "free":
                kept.fate, kept.by, kept.since = gone.fate, gone.by, gone.since
