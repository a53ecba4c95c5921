"""What the dialogue gives a front end: the reply to a line, and the view to draw after it."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from regnal.engine.question import Question
from regnal.engine.rulebook import Section
from regnal.text.hexmap import HexMap
from regnal.text.refusal import Refusal
from regnal.text.rows import Row


class Recap(Struct, frozen=True):
    """The story so far. A front end shows as much of it as fits."""

    title: str
    played: str
    sections: Sequence[Section]


class Reply(Struct, frozen=True):
    """What a front end does before it asks the dialogue's question."""

    rows: Sequence[Row] = ()
    recap: Recap | None = None  # before the rows
    status: Sequence[Section] = ()  # after the rows, in full
    prefill: str = ""
    edit: Path | None = None
    quit: bool = False
    rewound: bool = False  # so the answers given so far are worth showing again
    keys: bool = False  # the front end's own keys are asked for


class View(Struct, frozen=True):
    version: str  # names this position; a line sent with any other is not played
    campaign: str
    session: int
    headline: Sequence[str]
    question: Question
    actor: str
    sections: Sequence[Section]
    map: HexMap | None
    sides: Sequence[str] = ()  # the player's factions, if there are rivals


class Stale(Refusal):
    """The line answered a question that is no longer the one waiting."""
