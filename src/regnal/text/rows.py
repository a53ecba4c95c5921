"""Styled text as plain data, and its layout at a given width."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from regnal.text.words import clean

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
    "warn",
]


class Span(Struct, frozen=True):
    text: str
    style: Style = ""


Parts = tuple[str | Span, ...]


class Row(Struct, frozen=True):
    """A paragraph for the screen. `hang` indents its later lines; `most_lines` cuts it short."""

    parts: Parts = ()
    indent: int = 0
    hang: int = 0
    most_lines: int | None = None


BLANK = Row()


def row(*parts: str | Span, indent: int = 0, hang: int = 0, most_lines: int | None = None) -> Row:
    return Row(parts, indent, hang, most_lines)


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


def columns(text: str) -> int:
    """How wide the text is on a terminal."""
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(char) else 2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
    )


def lay_out(rows: Iterable[Row], width: int) -> Iterator[list[Span]]:
    """Screen lines no wider than `width`. All that is shown passes here, so it is cleaned here."""
    for paragraph in rows:
        lines = _wrap(paragraph, width)
        if paragraph.most_lines is not None and len(lines) > paragraph.most_lines:
            lines = _wrap(paragraph, width - 1)[: paragraph.most_lines]
            lines[-1].append(quiet("…"))
        yield from lines


def _wrap(paragraph: Row, width: int) -> list[list[Span]]:
    margin = min(paragraph.indent + paragraph.hang, width // 2)
    lines = [[Span(" " * paragraph.indent)]]
    used, space = paragraph.indent, ""
    for word in _words(paragraph.parts, width - margin):
        text = plain(word)
        if text.startswith(" "):
            space += text
            continue
        if text == "\n" or (used > margin and used + len(space) + columns(text) > width):
            lines.append([Span(" " * margin)])
            used, space = margin, ""
        if text != "\n":
            lines[-1] += [Span(space), *word]
            used, space = used + len(space) + columns(text), ""
    return lines


def _words(parts: Parts, room: int) -> Iterator[list[Span]]:
    """Gaps and unbreakable words. A word may change style; one wider than a line is cut."""
    word: list[Span] = []
    for span in spans(parts):
        for text in re.findall(r"\n| +|[^ \n]+", clean(span.text)):
            gap = text[0] in " \n"
            # A path is left whole, for the terminal to fold, so that it can be copied.
            too_wide = columns(plain(word) + text) > room and text.count("/") + text.count("\\") < 2
            if word and (gap or too_wide):
                yield word
                word = []
            if gap:
                yield [Span(text)]
            elif too_wide:
                step = max(1, room if text.isascii() else room // 2)
                for start in range(0, len(text), step):
                    yield [Span(text[start : start + step], span.style)]
            else:
                word.append(Span(text, span.style))
    if word:
        yield word
