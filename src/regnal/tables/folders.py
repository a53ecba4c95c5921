"""Finding the files that may hold tables."""

import os
from collections.abc import Sequence
from pathlib import Path

from regnal.tables.shipped import shipped

# What Regnal reads, then what may well be a table and so earns a warning. The rest is passed over.
_SUFFIXES = {".md", ".markdown", ".txt", ".csv", ".tsv", ".json"}
_SUFFIXES |= {
    "",
    ".xlsx",
    ".xls",
    ".ods",
    ".numbers",
    ".docx",
    ".doc",
    ".odt",
    ".rtf",
    ".yaml",
    ".yml",
}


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


def _files(place: Path) -> list[Path]:
    if place.is_file():
        return [place]
    paths: list[Path] = []
    seen = set()
    for folder, inner, names in os.walk(place, followlinks=True):
        real = Path(folder).resolve()
        is_new = real not in seen  # links may lead in a circle, or twice to one folder
        seen.add(real)
        inner[:] = sorted(name for name in inner if is_new and not name.startswith("."))
        paths += (Path(folder, name) for name in names if is_new)
    return [
        path
        for path in sorted(paths)
        if not path.name.startswith((".", "~$"))
        and path.suffix.lower() in _SUFFIXES
        and path.stem.lower() != "readme"
        and path.is_file()
    ]
