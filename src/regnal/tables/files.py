"""Lists the files in a player's folder, and reads one as text in whatever encoding it has."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from regnal.text.refusal import Refusal

LARGEST_FILE = 20_000_000
# Tried in this order, after any byte order mark. Guessing by statistics misreads short files.
ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
NOTES = (".md", ".markdown")


def visible_files(place: Path, on_error: Callable[[OSError], None] | None = None) -> Iterator[Path]:
    """Yields every file that is not hidden. Linked folders come last, and each only once."""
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


def stamp(path: Path) -> tuple[int, ...]:
    """Returns the file's size and times, which change whenever it does."""
    status = path.stat() if path.exists() else None
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns) if status else ()


def read_text(path: Path) -> str:
    if path.stat().st_size > LARGEST_FILE:
        raise Refusal(f"it is over the limit of {LARGEST_FILE // 1_000_000} MB; split it.")
    data = path.read_bytes()
    if data.isascii():  # as the built-in tables are; importing bs4 takes longer than reading them
        text = data.decode()
    else:
        from bs4 import UnicodeDammit

        text = UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")
