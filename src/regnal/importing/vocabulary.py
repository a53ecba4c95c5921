"""What `tables/notes.toml` holds, and how a note's words are matched with it."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from regnal.chance.table import Shelf
from regnal.text.words import comparable

Kind = Literal["faction", "character", "place", "session", "other"]
Field = Literal[
    "type", "tags", "name", "aliases", "date", "number", "goal",
    "member", "seat", "faction", "holder", "neighbour", "allied", "hostile",
]  # fmt: skip


class _File(Struct, forbid_unknown_fields=True):
    templates: list[str]
    indexes: list[str]
    private: list[str]
    blanks: list[str]
    kinds: dict[Kind, list[str]]
    fields: dict[Field, list[str]]


@lru_cache(maxsize=8192)
def word_key(text: str) -> str:
    """`01 Factions`, `z_faction` and `#Faction` are one, and so are `heldBy` and `held_by`."""
    letters = re.sub(r"[\W_]+", "", re.sub(r"^z+[_ -]", "", comparable(text)))
    return re.sub(r"ies$", "y", letters.lstrip("0123456789")).removesuffix("s")


class Vocabulary:
    def __init__(self, shelf: Shelf) -> None:
        file = shelf.data("notes", _File, adding=True)
        self.templates, self.indexes, self.private, self.blanks = (
            set(map(word_key, words))
            for words in (file.templates, file.indexes, file.private, file.blanks)
        )
        self.fields: Mapping[Field, list[str]] = {
            field: list(dict.fromkeys(map(word_key, words))) for field, words in file.fields.items()
        }
        # Backwards, so that a word of ours under `other` yields to the player's use of it.
        kinds = reversed(file.kinds.items())
        self._kinds = {word_key(word): kind for kind, words in kinds for word in words}

    def kind(self, text: str) -> Kind | None:
        """`Minor Factions` holds factions, but `The Thieves Guild` may hold anything."""
        last = text.rpartition(" ")[2]
        as_plural = self._kinds.get(word_key(last)) if last.lower().endswith("s") else None
        return self._kinds.get(word_key(text)) or as_plural

    def is_template(self, name: str) -> bool:
        return not self.templates.isdisjoint(map(word_key, [name, *re.split(r"[\W_]+", name)]))
