"""One session's Markdown file. It is the player's: read afresh for every change, never rewritten
from the database while it exists."""

import codecs
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from regnal.storage.disk import Stamp, discard, replace_whole, sync_folder, write_synced
from regnal.text.obsidian import FRONT_MATTER
from regnal.text.refusal import Refusal

_TITLE = re.compile(r"^title:[^\r\n]*(?:\r?\n[ \t]+[^\r\n]*)*", re.MULTILINE)


def read_page(path: Path) -> str:
    """The page's text, with plain line ends and no byte order mark."""
    return decode(path, path.read_bytes()).removeprefix("\ufeff").replace("\r\n", "\n")


def decode(path: Path, data: bytes) -> str:
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return data.decode()
    encoding = "UTF-16" if b"\0" in data else "Windows-1252 (ANSI) or the like"
    raise Refusal(f"{path} is saved in {encoding}, not UTF-8; save it as UTF-8 in your editor.")


def places(text: str, passage: str) -> list[tuple[int, int]]:
    """Where the passage stands unchanged, as whole paragraphs."""
    found = []
    for wanted in {passage, passage.replace("\n", "\r\n") if "\r" in text else passage}:
        start = text.find(wanted) if wanted else -1
        while start >= 0:
            end = start + len(wanted)
            before = text[max(0, start - 4) : start].replace("\r", "").lstrip("\ufeff")
            after = text[end : end + 4].replace("\r", "")
            if (not before or before.endswith("\n\n")) and after[:2] in ("", "\n", "\n\n"):
                found.append((start, end))
            start = text.find(wanted, end)
    return sorted(found)


class Outline:
    """What an append must know of a page, so that it costs the same however long the page is."""

    def __init__(self, text: str, stamp: Stamp) -> None:
        self.stamp = stamp
        self._ending, self._newline = text[-4:], newline_of(text)
        self._paragraphs = Counter(_split(text.removeprefix("\ufeff").replace("\r\n", "\n")))

    def copies(self, passage: str) -> int | None:
        """How often the passage stands in the page; None if only the whole text can tell."""
        fewest = min((self._paragraphs[each] for each in _split(passage)), default=0)
        return None if fewest and "\n\n" in passage else fewest

    def addition(self, passage: str) -> str:
        return _addition(self._ending, passage, self._newline)

    def extend(self, passage: str, stamp: Stamp) -> None:
        self.stamp, self._ending = stamp, (self._ending + self.addition(passage))[-4:]
        self._paragraphs.update(_split(passage))


def _split(text: str) -> Iterator[str]:
    return filter(None, (each.strip("\n") for each in text.split("\n\n")))


def newline_of(text: str) -> str:
    return "\r\n" if "\r" in text else "\n"


def with_passage(text: str, passage: str) -> str:
    return text + _addition(text, passage, newline_of(text))


def _addition(text: str, passage: str, newline: str) -> str:
    if not passage:
        return ""
    ending = text[-4:].replace("\r", "").lstrip("\ufeff")
    gap = "" if not ending or ending.endswith("\n\n") else "\n" if ending[-1] == "\n" else "\n\n"
    return f"{gap}{passage}\n".replace("\n", newline)


def without_passage(text: str, passage: str) -> str:
    start, end = places(text, passage)[-1]
    before, after = text[:start], re.sub(r"\A(\r?\n){1,2}", "", text[end:])
    return before + after if after else re.sub(r"\r?\n\Z", "", before)


def with_line(text: str, near: int, old: str, new: str) -> str:
    """Of the lines that read `old`, the one nearest to line `near` is changed."""
    lines = text.split("\n")
    found = [number for number, line in enumerate(lines) if line.removesuffix("\r") == old]
    if found:
        number = min(found, key=lambda each: abs(each - near))
        lines[number] = new + lines[number][len(old) :]
    return "\n".join(lines)


def title_of(text: str) -> str:
    """The front matter's title line, as it stands."""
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
