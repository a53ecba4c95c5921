"""Finding the files that may hold tables."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from regnal.tables.shipped import shipped

# What Regnal reads, then what may well be a table and so earns a warning. The rest is passed over.
_SUFFIXES = {".md", ".markdown", ".txt", ".csv", ".tsv", ".json"}
_SUFFIXES |= {".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".odt", ".rtf"}
_SUFFIXES |= {"", ".yaml", ".yml"}


def ranked_files(folders: Sequence[Path]) -> list[list[Path]]:
    built_in = _files(shipped("tables"))
    ours = {path.name for path in built_in}
    # A checkout's home holds the built-in files themselves; the player's own outrank them.
    theirs = [
        [path for path in files if (path.name in ours) == is_ours]
        for files in map(_files, folders)
        for is_ours in (False, True)
    ]
    return [*theirs, built_in]


def visible_files(place: Path, on_error: Callable[[OSError], None] | None = None) -> Iterator[Path]:
    seen = set()
    for folder, inner, names in os.walk(place, onerror=on_error, followlinks=True):
        real = Path(folder).resolve()
        is_new = real not in seen  # links may lead in a circle, or twice to one folder
        seen.add(real)
        inner[:] = sorted(name for name in inner if is_new and not name.startswith("."))
        yield from (Path(folder, n) for n in names if is_new and not n.startswith((".", "~$")))


def _files(place: Path) -> list[Path]:
    if place.is_file():
        return [place]
    return [
        path
        for path in sorted(visible_files(place))
        if path.suffix.lower() in _SUFFIXES and path.stem.lower() != "readme" and path.is_file()
    ]
