"""The words in `tables/notes.toml`, and how a note's words are matched against them."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from regnal.chance.table import Content
from regnal.state.model import Fate
from regnal.text.words import comparable

Kind = Literal["faction", "character", "place", "session", "thread", "clock", "other"]
Field = Literal[
    "type", "category", "tags", "name", "aliases", "description", "date", "created", "number",
    "goal", "leader", "heir", "member", "seat", "faction", "holder", "neighbour", "allied",
    "hostile", "status", "role", "location", "owner", "size", "filled",
]  # fmt: skip
_LONGEST_LABEL = 60


class _Privacy(Struct, forbid_unknown_fields=True):
    referees: list[str]
    fillers: list[str]
    shown: list[str]
    statuses: list[str]
    yes: list[str]
    no: list[str]


class _Plugins(Struct, forbid_unknown_fields=True):
    blocks: list[str]
    properties: list[str]


class _File(Struct, forbid_unknown_fields=True):
    templates: list[str]
    copies: list[str]
    blogs: list[str]
    stories: list[str]
    firsts: list[str]
    lasts: list[str]
    numbers: list[str]
    indexes: list[str]
    drawings: list[str]
    parts: list[str]
    blanks: list[str]
    finished: list[str]
    destroyed: list[str]
    unlinked: list[str]
    heroes: list[str]
    not_heroes: list[str]
    bookkeeping: list[str]
    private: list[str]
    preparation: list[str]
    privacy: _Privacy
    plugins: _Plugins
    kinds: dict[Kind, list[str]]
    fields: dict[Field, list[str]]
    fates: dict[Fate, list[str]]
    meters: dict[str, tuple[int, int]]
    months: dict[str, int]
    mechanics: dict[str, str]


@lru_cache(maxsize=8192)
def word_key(text: str) -> str:
    """Returns the form in which words are compared.

    `01 Factions`, `z_faction` and `#Faction` are one, and so are `heldBy` and `held_by`.
    """
    letters = re.sub(r"[\W_]+", "", re.sub(r"^z+[_ -]", "", comparable(text)))
    return re.sub(r"ies$", "y", letters.lstrip("0123456789")).removesuffix("s")


class Words:
    """A set of words that ignores case, punctuation and plurals."""

    def __init__(self, words: Iterable[str]) -> None:
        self.keys = set(filter(None, map(word_key, words)))

    def __contains__(self, text: str) -> bool:
        return word_key(text) in self.keys


class Vocabulary:
    def __init__(self, content: Content, *, importing: bool = False) -> None:
        file = content.data("notes", _File, adding=True)
        self.copies, self.blogs = Words(file.copies), Words(file.blogs)
        self.stories, self.bookkeeping = Words(file.stories), Words(file.bookkeeping)
        self.firsts, self.lasts = Words(file.firsts), Words(file.lasts)
        self.heroes, self.not_heroes = Words(file.heroes), Words(file.not_heroes)
        self.fates = {fate: Words(words) for fate, words in file.fates.items()}
        self.meters = {word_key(name): limits for name, limits in file.meters.items()}
        self.numbers = {it: n for line in file.numbers for n, it in enumerate(line.lower().split())}
        self.indexes, self.drawings = Words(file.indexes), Words(file.drawings)
        self.parts, self.blanks = Words(file.parts), Words(file.blanks)
        self.finished, self.referees = Words(file.finished), Words(file.privacy.referees)
        self.destroyed = Words(file.destroyed)
        self.shown, self.statuses = Words(file.privacy.shown), Words(file.privacy.statuses)
        self.yes, self.no = (set(map(comparable, x)) for x in (file.privacy.yes, file.privacy.no))
        self.plugins, self.mechanics = file.plugins, file.mechanics
        self.fields: Mapping[Field, list[str]] = {
            field: list(dict.fromkeys(map(word_key, words))) for field, words in file.fields.items()
        }
        self._templates, self._unlinked = Words(file.templates), Words(file.unlinked)
        self._months = {comparable(name): number for name, number in file.months.items()}
        # Reversed, so that the player's use of a word beats its built-in place under `other`.
        kinds = reversed(file.kinds.items())
        self._kinds = {word_key(word): kind for kind, words in kinds for word in words}
        marks = file.private + file.privacy.referees + (file.preparation if importing else [])
        mark, filler = (f"(?:{'|'.join(Words(it).keys)})s?" for it in (marks, file.privacy.fillers))
        self._private = re.compile(rf"(?:{filler})*{mark}(?:{mark}|{filler})*\d*")

    def type(self, text: str) -> Kind | None:
        """Returns the kind that a type field names, as in `Minor Factions`."""
        last = text.rpartition(" ")[2]
        as_plural = self._kinds.get(word_key(last)) if last.lower().endswith("s") else None
        return self._kinds.get(word_key(text)) or as_plural

    def kind(self, text: str) -> Kind | None:
        """Returns the kind that a tag or a folder names, which is never a thread or a clock."""
        kind = self.type(text)
        return None if kind in ("thread", "clock") else kind

    def is_template(self, name: str) -> bool:
        return any(word in self._templates for word in (name, *re.split(r"[\W_]+", name)))

    def is_private(self, label: str) -> bool:
        key = word_key(label)
        return len(key) <= _LONGEST_LABEL and self._private.fullmatch(key) is not None

    def rules_out(self, remark: str) -> bool:
        """Whether a remark beside a link, such as `secretly` or `former ally`, keeps it out."""
        return self.is_private(remark) or any(x in self._unlinked for x in re.split(r"\W", remark))

    def is_referees(self, name: str) -> bool:
        """Whether a name starts with a word for the referee, as `GM Vault` does."""
        return any(word in self.referees for word in re.findall(r"[^\W\d_]+", name)[:1])

    def is_private_folder(self, name: str) -> bool:
        return self.is_private(name) or self.is_referees(name)

    def month(self, word: str) -> int | None:
        wanted = comparable(word)
        return next((n for name, n in self._months.items() if name.startswith(wanted)), None)
