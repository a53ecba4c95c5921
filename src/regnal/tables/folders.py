"""Finding the files that may hold tables."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

# What Regnal reads, then what may well be a table and so earns a warning. The rest is passed over.
_SUFFIXES = {".md", ".markdown", ".txt", ".csv", ".tsv", ".json"}
_SUFFIXES |= {".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".odt", ".rtf"}
_SUFFIXES |= {"", ".yaml", ".yml"}
GENRES = "genres"  # a folder whose tables count only once their genre is chosen


def visible_files(place: Path, on_error: Callable[[OSError], None] | None = None) -> Iterator[Path]:
    """Every file that is not hidden. Links to folders are followed last, and to each only once."""
    seen, starts = set(), [place]
    for start in starts:
        for name, inner, files in os.walk(start, onerror=on_error):
            folder, real = Path(name), Path(name).resolve()
            if real in seen:
                inner.clear()
                continue
            seen.add(real)
            shown = sorted(each for each in inner if not each.startswith("."))
            # Unlike is_symlink, this also knows a Windows junction.
            links = [each for each in shown if (real / each).resolve() != real / each]
            starts += (folder / each for each in links)
            inner[:] = (each for each in shown if each not in links)
            yield from (folder / each for each in files if not each.startswith((".", "~$")))


def table_files(place: Path) -> list[Path]:
    if place.is_file():
        return [place]
    return [
        path
        for path in sorted(visible_files(place))
        if path.suffix.lower() in _SUFFIXES and path.stem.lower() != "readme" and path.is_file()
        if path.parts[len(place.parts) : -1][:1] != (GENRES,)
    ]
