"""Lonelog's tags, written so that its parser finds one entry for each thing and each fact.

The parser knows a thing by its name alone. Within a thing it knows a value by what stands before
a colon, or before a last number, and a later value of that key replaces the earlier.
"""

import re
from itertools import count

from regnal.engine.roster import Roster
from regnal.systems.world.model import CHARACTER, CLOCK, CONFLICT, FACTION, PLACE, PROJECT, THREAD

_TYPES = {
    **dict.fromkeys((FACTION, CHARACTER), "N"),
    **dict.fromkeys((CONFLICT, THREAD), "Thread"),
    **{PLACE: "L", CLOCK: "Clock", PROJECT: "Track"},
}
# These would end a tag, or a name in it, and `>` would replace one value with another.
_IN_TAG = str.maketrans("[]|>→", "()/››")
_SIGNS = {"+": "＋", "-": "−"}  # at the start of a value, they add or remove it
_UNNAMED = re.compile(r"\[(#?)\0(\d+)\0([^\]]*)\]")


def in_tag(text: str) -> str:
    return text.translate(_IN_TAG)


def free_value(text: str) -> str:
    """The player's words as a value that replaces no other."""
    text = in_tag(text).replace(": ", " – ").replace(":", "∶")
    text = _SIGNS.get(text[:1], text[:1]) + text[1:]
    return f"{text}." if re.search(r"\s[-+]?\d[\d./ ]*(?<=\d)$", text) else text


class Tags:
    """Tags are made with ids. `named` puts in the names, once the last of each is known."""

    def __init__(self) -> None:
        self.names: dict[int, str] = {}  # as the pages have them
        self.roster = Roster()

    def tag(self, id: int, *values: str) -> str:
        return self._made(id, "", "".join(f"|{in_tag(value)}" for value in values if value))

    def progress(self, id: int, filled: int, size: int) -> str:
        return self._made(id, "", f" {filled}/{size}")

    def reference(self, id: int) -> str:
        is_counted = self.roster.kind_of(id) in (CLOCK, PROJECT)  # those have no such form
        return "" if is_counted else self._made(id, "#", "")

    def _made(self, id: int, mark: str, rest: str) -> str:
        is_known = id in self.names and self.roster.kind_of(id) in _TYPES
        return f"[{mark}\0{id}\0{rest}]" if is_known else ""

    def named(self, log: str) -> str:
        keys: dict[int, str] = {}
        taken: set[str] = set()

        def with_name(found: re.Match[str]) -> str:
            mark, own, rest = found[1], int(found[2]), found[3]
            id = self.roster.final(own)
            if id in keys:
                return f"[{mark}{keys[id]}{rest}]"
            kind = self.roster.kind_of(id)
            key = f"{_TYPES[kind]}:{in_tag(self.names.get(id) or self.names[own])}"
            keys[id] = next(
                each
                for each in (f"{key} ({n})" if n > 1 else key for n in count(1))
                if each not in taken
            )
            taken.add(keys[id])
            # The parser takes a first tag's values as they stand, even one to be removed.
            return f"[{keys[id]}] [{keys[id]}{rest}]" if "|-" in rest else f"[{keys[id]}{rest}]"

        return _UNNAMED.sub(with_name, log)
