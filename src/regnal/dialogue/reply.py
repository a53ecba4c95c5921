from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from regnal.engine.rulebook import Section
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
