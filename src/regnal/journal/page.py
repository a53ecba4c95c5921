"""Reads and changes one session's Markdown page.

The player may edit it, so it is read again for every change, and never rewritten from the
database while it exists.
"""

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from regnal.storage.disk import discard, replace_whole, sync_folder, write_synced
from regnal.text.obsidian import FRONT_MATTER
from regnal.text.private import comments
from regnal.text.refusal import Refusal

_TITLE = re.compile(r"^title:[^\r\n]*(?:\r?\n[ \t]+[^\r\n]*)*", re.MULTILINE)


def read_page(path: Path) -> str:
    """Returns the page's text, with plain line ends and no byte order mark."""
    return decode(path, path.read_bytes()).removeprefix("\ufeff").replace("\r\n", "\n")


def decode(path: Path, data: bytes) -> str:
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return data.decode()
    encoding = "UTF-16" if b"\0" in data else "Windows-1252 (ANSI) or the like"
    raise Refusal(f"{path} is saved in {encoding}, not UTF-8; save it as UTF-8 in your editor.")


def unclosed_marks(path: Path, text: str) -> list[str]:
    """Returns a warning for each private mark that is left open in the page's text."""
    found = [(text.count("\n", 0, it.start) + 1, it.unclosed) for it in comments(text)]
    hides = "is never closed, so no export shows what follows it"
    return [f"The {mark} in line {line} of {path.name} {hides}." for line, mark in found if mark]


def newline_of(text: str) -> str:
    return "\r\n" if "\r" in text else "\n"


def with_passage(text: str, passage: str) -> str:
    return text + addition(text, passage, newline_of(text))


def addition(text: str, passage: str, newline: str) -> str:
    """Returns what to append, so that the passage follows an empty line. Only the end is read."""
    if not passage:
        return ""
    ending = text[-4:].replace("\r", "").lstrip("\ufeff")
    gap = "" if not ending or ending.endswith("\n\n") else "\n" if ending[-1] == "\n" else "\n\n"
    return f"{gap}{passage}\n".replace("\n", newline)


def with_line(text: str, near: int, old: str, new: str) -> str:
    """Replaces the line that reads `old` and is nearest to line `near`."""
    lines = text.split("\n")
    found = [number for number, line in enumerate(lines) if line.removesuffix("\r") == old]
    if found:
        number = min(found, key=lambda each: abs(each - near))
        lines[number] = new + lines[number][len(old) :]
    return "\n".join(lines)


def title_of(text: str) -> str:
    """Returns the front matter's title line, as written."""
    front = FRONT_MATTER.match(text)
    title = _TITLE.search(front[1]) if front else None
    return title[0] if title else ""


def with_title(text: str, line: str) -> str:
    old = title_of(text)
    return text.replace(old, line, 1) if old else text


@contextmanager
def changing(path: Path, before: bytes | None, after: bytes) -> Iterator[None]:
    """Turns the page from `before` (None: no file) into `after`, and back if the block fails."""
    if after == before:
        yield
    elif before is None or after.startswith(before):
        with appending(path, after[len(before or b"") :], fresh=before is None):
            yield
    else:
        if path.read_bytes() != before:
            raise Refusal(f"{path.name} was saved by your editor just now; type the line again.")
        replace_whole(path, after)
        try:
            yield
        except OSError:
            replace_whole(path, before)
            raise


@contextmanager
def appending(path: Path, addition: bytes, *, fresh: bool = False) -> Iterator[None]:
    """Adds to the page, and takes that off again if the block fails."""
    if not addition and not fresh:
        yield
        return
    size = path.stat().st_size if path.exists() else 0
    try:
        write_synced(path, addition, "ab")
        if fresh:
            sync_folder(path.parent)
        yield
    except OSError:
        with suppress(OSError):
            if addition.startswith(path.read_bytes()[size:]):  # else an editor got there first
                os.truncate(path, size)
                if fresh and not size:
                    discard(path)
        raise


def without_torn_end(data: bytes) -> bytes:
    """Drops half a character, which a kill in the middle of an append can leave."""
    decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
    decoder.decode(data)
    return data[: len(data) - len(decoder.getstate()[0])]
