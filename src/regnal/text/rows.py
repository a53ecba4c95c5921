"""Styled text as plain data, and its layout at a given width."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from regnal.text.hexmap import HexMap
from regnal.text.words import clean, columns

Style = Literal[
    "",
    "strong",
    "quiet",
    "heading",
    "mark",
    "story",
    "success",
    "failure",
    "red",
    "black",
    "pips",
    "die",
    "warn",
]

_GAP = re.compile(r" *\n| +")
_PATH = re.compile(r"(?:[A-Za-z]:)?[/\\]\S+")


class Span(Struct, frozen=True):
    text: str
    style: Style = ""
    colour: int | None = None  # a faction's, by its place in the order of founding


Parts = tuple[str | Span, ...]


class Row(Struct, frozen=True):
    """A paragraph for the screen. `hang` indents its later lines; `most_lines` cuts it short."""

    parts: Parts = ()
    indent: int = 0
    hang: int = 0
    most_lines: int | None = None
    on_page: bool = False  # it only repeats the journal
    map: HexMap | None = None  # a picture, which the front end draws in its place
    terminal: bool = False  # a front end with buttons has no use for it


BLANK = Row()


def row(*parts: str | Span, indent: int = 0, hang: int = 0, most_lines: int | None = None) -> Row:
    return Row(parts, indent, hang, most_lines)


def for_terminal(each: Row) -> Row:
    return replace(each, terminal=True)


def strong(text: str) -> Span:
    return Span(text, "strong")


def quiet(text: str) -> Span:
    return Span(text, "quiet")


def heading(text: str) -> Row:
    return row(Span(text, "heading"))


def warning(text: str) -> Row:
    return row(Span(f"! {text}", "warn"), hang=2)


def pips(filled: int, size: int = 0) -> Span:
    """Tokens or a clock's segments, as a number once there are too many to take in."""
    if max(filled, size) > (12 if size else 5):
        return Span(f"{filled}/{size}" if size else f"●×{filled}", "pips")
    return Span("●" * filled + "○" * (size - filled) or "○", "pips")


def spans(parts: Parts) -> list[Span]:
    return [Span(part) if isinstance(part, str) else part for part in parts]


def plain(parts: Iterable[str | Span]) -> str:
    return "".join(part if isinstance(part, str) else part.text for part in parts)


def lay_out(rows: Iterable[Row], width: int) -> Iterator[list[Span]]:
    """Yields screen lines no wider than `width`, cleaned of control characters."""
    for paragraph in rows:
        most = paragraph.most_lines
        lines = list(islice(_wrap(paragraph, width), most and most + 1))
        if most and len(lines) > most:
            lines = list(islice(_wrap(paragraph, width - 1), most))
            lines[-1].append(quiet("…"))
        yield from lines


def _wrap(paragraph: Row, width: int) -> Iterator[list[Span]]:
    pieces = [replace(span, text=clean(span.text)) for span in spans(paragraph.parts)]
    text, margin = plain(pieces), min(paragraph.indent + paragraph.hang, width // 2)
    start, indent = 0, paragraph.indent
    while True:
        end = _line_end(text, start, width - indent)
        yield [Span(" " * indent), *_between(pieces, start, end)]
        gap = _GAP.match(text, end)
        start, indent = gap.end() if gap else end, margin
        if start >= len(text):
            return


def _line_end(text: str, start: int, room: int) -> int:
    line = text[start : start + room + 1].partition("\n")[0]
    if 2 * len(line) <= room or columns(line) <= room:
        return start + len(line)
    while len(line) > 2 and columns(line[:-1]) > room:
        line = line[:-1]
    if fitting := line.rpartition(" ")[0].rstrip(" "):
        return start + len(fitting)
    # A path is left whole, for the terminal to wrap, so that it can be copied.
    path = _PATH.match(text, start)
    return path.end() if path else start + max(1, len(line) - 1)


def _between(pieces: list[Span], start: int, end: int) -> Iterator[Span]:
    offset = 0
    for span in pieces:
        if text := span.text[max(0, start - offset) : max(0, end - offset)]:
            yield replace(span, text=text)
        offset += len(span.text)
