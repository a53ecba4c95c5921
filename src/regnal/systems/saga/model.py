import re
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from regnal.engine.state import Part
from regnal.systems.changes.effect import Effect
from regnal.systems.showdown.model import Prize
from regnal.text.words import mid_sentence


class Summons(Struct, frozen=True):
    """A showdown that the saga calls for. Its cast is those who have a prize."""

    stakes: str
    prizes: tuple[Prize, ...]


class Option(Struct, frozen=True, omit_defaults=True):
    label: str
    told: str  # what happened, if it is chosen
    effects: tuple[Effect, ...] = ()
    summons: Summons | None = None
    sequels: tuple[str, ...] = ()  # the situations that may follow


class Decision(Struct, frozen=True, omit_defaults=True):
    """A situation as it was cast. It holds all that it needs, so it outlives its file."""

    number: int  # from 0
    situation: str
    faction: int
    title: str
    text: str
    options: tuple[Option, ...]
    cast: dict[str, int] = {}
    facts: tuple[str, ...] = ()  # the roles that are facts or secrets, whose ids are not names'
    follows: int | None = None
    because: str = ""  # which earlier choice, in words
    terms: tuple[str, ...] = ()  # if it is an offer from `them`, which the first option accepts
    gist: str = ""  # of the terms

    @property
    def named(self) -> list[int]:
        """Its cast, less the facts and secrets."""
        return [id for role, id in self.cast.items() if role not in self.facts]


class Sequel(Struct):
    """A choice that may yet come back."""

    situations: tuple[str, ...]
    faction: int
    cast: dict[str, int]
    decision: int
    turn: int
    told: str  # what was done then


class Decisions(Part):
    """What waits for an answer in a saga, and what earlier decisions and offers have left."""

    waiting: list[Decision] = []  # for the player
    chosen: Option | None = None  # of the first of those, while it waits to be narrated
    summons: Summons | None = None
    ending: Literal["", "finale", "last word"] = ""
    sequels: list[Sequel] = []
    met: dict[int, dict[str, int]] = {}  # by faction: each situation, and in which turn
    decisions_ever: int = 0
    offers_ever: int = 0
    heard: dict[int, dict[int, int]] = {}  # the turn of the last offer from one faction to another
    prices: dict[int, dict[int, tuple[str, ...]]] = {}  # the terms that were named in answer
    showdowns_before: int = 0  # those called before this saga

    def merge(self, old: int, new: int) -> None:
        for sequel in self.sequels:
            sequel.cast = {role: new if id == old else id for role, id in sequel.cast.items()}

    def rename(self, old: str, new: str) -> None:
        first, new_first = (name.removeprefix("The ").partition(" ")[0] for name in (old, new))

        def mended(text: str) -> str:
            """A situation calls people by their first names, once it has named them."""
            pieces = re.split(
                rf"(?<!\w)(?:{re.escape(old)}|{re.escape(mid_sentence(old))})(?!\w)", text
            )
            alone = rf"(?<!\w){re.escape(first)}(?!\w| [A-Z])"
            return new.join(re.sub(alone, lambda _: new_first, each) for each in pieces)

        self.waiting = [
            replace(
                each,
                text=mended(each.text),
                options=tuple(
                    replace(it, label=mended(it.label), told=mended(it.told)) for it in each.options
                ),
            )
            for each in self.waiting
        ]
