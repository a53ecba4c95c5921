from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from regnal.text.rows import Row


class Reply(Struct, frozen=True):
    """What a front end does before it asks the dialogue's question."""

    rows: Sequence[Row] = ()
    prefill: str = ""
    edit: Path | None = None
    quit: bool = False
    rewound: bool = False  # so the answers given so far are worth showing again


class Screen(Struct, frozen=True):
    width: int = 80
    height: int = 34
