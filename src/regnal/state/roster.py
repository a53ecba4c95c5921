"""Everything that has a name. Events refer to things by id, so a rename touches only this."""

from collections.abc import Iterable

from msgspec import Struct

from regnal.text.matching import name_key, pick
from regnal.text.private import public, split_outside_notes
from regnal.text.refusal import Refusal
from regnal.text.words import listed, one_line

LONGEST_NAME = 200
LISTS = {f"{kind}s": kind for kind in ("faction", "character", "place", "thread")}
FACTION = "faction"
CONFLICT = "conflict"
CHARACTER = "character"
PLACE = "place"
THREAD = "thread"
CLOCK = "clock"
PROJECT = "project"
HIDDEN_PROJECT = "hidden project"  # a kind that nothing looks for, so no name leads to it
SUBJECTS = (FACTION, CHARACTER, PLACE)  # what a fact can be about


class Named(Struct):
    kind: str
    name: str
    current: bool = True  # False once retired, settled or closed


class Roster(Struct):
    entries: dict[int, Named] = {}
    merged: dict[int, int] = {}  # ids stay, since old events hold them; old names are aliases
    aliases: dict[int, list[str]] = {}  # those that came with an import

    def __getitem__(self, id: int) -> str:
        return self.entries[self.final(id)].name

    @property
    def next_id(self) -> int:
        return len(self.entries) + 1

    def enter(self, id: int, kind: str, name: str) -> None:
        self.entries[id] = Named(kind, name)

    def new_or_old(self, name: str, kind: str) -> tuple[int, str]:
        """Returns the id and name to record: a known thing's own, or the next id."""
        known = self.whole(name, kind)
        return (known, self[known]) if known else (self.next_id, name)

    def merge(self, old: int, new: int) -> None:
        self.merged = {id: new if into == old else into for id, into in self.merged.items()}
        self.merged[old] = new
        self.close(old)

    def final(self, id: int) -> int:
        return self.merged.get(id, id)

    def close(self, id: int) -> None:
        self.entries[id].current = False

    def is_current(self, id: int) -> bool:
        return self.entries[id].current

    def kind_of(self, id: int) -> str:
        return self.entries[id].kind

    def ever(self, *kinds: str) -> list[int]:
        entries = self.entries.items()
        return [id for id, named in entries if named.kind in kinds and id not in self.merged]

    def current(self, *kinds: str) -> list[int]:
        return [id for id, named in self.entries.items() if named.current and named.kind in kinds]

    def lists(self) -> dict[str, list[str]]:
        """Returns the lists that a table may call for, such as `{places}`."""
        return {name: [self[id] for id in self.current(kind)] for name, kind in LISTS.items()}

    def named(self, ids: Iterable[int]) -> list[tuple[str, int]]:
        """Returns each name with its id: today's names first, and then the aliases."""
        own = {id: self[id] for id in ids}
        aliases = [(self.entries[old].name, id) for old, id in self.merged.items() if id in own]
        for id, names in self.aliases.items():
            aliases += ((name, self.final(id)) for name in names if self.final(id) in own)
        return [(name, id) for id, name in own.items()] + aliases

    def listed(self, ids: Iterable[int]) -> str:
        return listed(self[id] for id in ids)

    def split(self, typed: str, separators: str = ",\n", most: int = 0) -> list[str]:
        """Splits a typed list, but not at a comma or the like that is part of a known name."""
        names = (public(each.name) for each in self.entries.values() if each.kind in SUBJECTS)
        return split_outside_notes(typed, separators, most, names)

    def find(self, typed: str, *kinds: str) -> int:
        """Returns the id of a current thing, given any unique part of its name."""
        return self.find_among(typed, self.current(*kinds), *kinds)

    def find_among(self, typed: str, ids: Iterable[int], *kinds: str) -> int:
        commands = listed((f"/{kind}" for kind in kinds), "or")
        return pick(typed, self.named(ids), listed(kinds, "or"), f"{commands} makes a new one")

    def whole(self, name: str, *kinds: str) -> int | None:
        """Returns the id of the thing that has exactly this name, if there is one."""
        key = name_key(public(name))
        named = self.named(self.ever(*kinds))
        return next((id for known, id in named if name_key(public(known)) == key), None)


def read_name(typed: str) -> str:
    name = one_line(typed)
    if not public(name):
        raise Refusal("A name is needed here; type one, or /cancel.")
    if len(name) > LONGEST_NAME:
        raise Refusal(f"A name may have up to {LONGEST_NAME} characters; shorten this one.")
    return name
