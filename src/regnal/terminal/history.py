"""Typed lines, kept from one run to the next."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from prompt_toolkit.history import History

from regnal.text.words import clean

TAIL = 300_000  # bytes; only the end of the file is read, so years of play cost nothing


class TypedLines(History):
    """Unlike prompt_toolkit's FileHistory, a full disk does not make this fail."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path

    def load_history_strings(self) -> Iterator[str]:
        lines = []
        with suppress(OSError), self._path.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL))
            lines = file.readlines()[-500:]
        for line in reversed(lines):
            with suppress(ValueError):  # cut short
                yield clean(str(json.loads(line)))

    def store_string(self, string: str) -> None:
        with suppress(OSError), self._path.open("a", encoding="ascii") as file:
            file.write(json.dumps(string) + "\n")
