"""Everything that has a name. Events refer to things by id, so a rename touches only this."""

from collections.abc import Iterable

from msgspec import Struct

from regnal.text.matching import name_key, pick
from regnal.text.private import public
from regnal.text.refusal import Refusal
from regnal.text.words import listed, one_line

LONGEST_NAME = 200


class Named(Struct):
    kind: str
    name: str
    current: bool = True  # False once retired, settled or closed


class Roster(Struct):
    entries: dict[int, Named] = {}

    def __getitem__(self, id: int) -> str:
        return self.entries[id].name

    @property
    def next_id(self) -> int:
        return len(self.entries) + 1

    def enter(self, id: int, kind: str, name: str) -> None:
        self.entries[id] = Named(kind, name)

    def close(self, id: int) -> None:
        self.entries[id].current = False

    def is_current(self, id: int) -> bool:
        return self.entries[id].current

    def kind_of(self, id: int) -> str:
        return self.entries[id].kind

    def ever(self, *kinds: str) -> list[int]:
        return [id for id, named in self.entries.items() if named.kind in kinds]

    def current(self, *kinds: str) -> list[int]:
        return [id for id, named in self.entries.items() if named.current and named.kind in kinds]

    def named(self, ids: Iterable[int]) -> list[tuple[str, int]]:
        return [(self[id], id) for id in ids]

    def listed(self, ids: Iterable[int]) -> str:
        return listed(self[id] for id in ids)

    def find(self, typed: str, *kinds: str) -> int:
        """A current thing, by any unique part of its name."""
        return self.find_among(typed, self.current(*kinds), *kinds)

    def find_among(self, typed: str, ids: Iterable[int], *kinds: str) -> int:
        commands = listed((f"/{kind}" for kind in kinds), "or")
        return pick(typed, self.named(ids), listed(kinds, "or"), f"{commands} makes a new one")

    def whole(self, name: str, *kinds: str) -> int | None:
        """Where a new name is allowed, only the whole name means the old thing."""
        key = name_key(public(name))
        return next((id for id in self.ever(*kinds) if name_key(public(self[id])) == key), None)


def read_name(typed: str) -> str:
    name = one_line(typed)
    if not public(name):
        raise Refusal("A name is needed here; type one, or /cancel.")
    if len(name) > LONGEST_NAME:
        raise Refusal(f"A name may have up to {LONGEST_NAME} characters; shorten this one.")
    return name
