"""What an event has to say, once, for both the journal and the screen."""

import re
from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from regnal.text.rows import BLANK, Parts, Row, Span, heading, quiet, row

MECHANICS_MARK = "◆"
ID = re.compile(r"<(?<!\\<)!-- ?r:([0-9a-z]{8}) ?-->")  # a typed one is escaped
_ID_LINE = re.compile(rf"(?m)^[ >]*{ID.pattern} *(?:\r?\n|\Z)|{ID.pattern}")
_DIGITS = "0123456789bcdfghjklmnpqrstvwxz"  # no vowels, so that an id never spells a word


class Heading(Struct, frozen=True):
    level: int
    text: str
    on_screen: bool = True


class Story(Struct, frozen=True):
    """The player's own Markdown."""

    text: str
    plain: bool = False  # Regnal's sentence instead, with no markup in it
    on_screen: bool = True  # if it is plain


class Note(Struct, frozen=True):
    """Private."""

    text: str
    shown: bool = False  # on the screen too, since the player did not type it


class Mechanics(Struct, frozen=True):
    line: Parts
    items: Sequence[Parts] = ()
    on_page: bool = True  # False if a later passage will carry its words
    roles: Sequence[str] = ()  # of the items: "reason", "for", "against", "roll" or ""


Block = Heading | Story | Note | Mechanics


def mechanics(*line: str | Span, items: Sequence[Parts] = ()) -> Mechanics:
    return Mechanics(line, items)


def story(text: str, *, plain: bool = False, on_screen: bool = True) -> list[Block]:
    return [Story(text, plain, on_screen)] if text else []


def on_page(blocks: Iterable[Block]) -> list[Block]:
    return [block for block in blocks if not isinstance(block, Mechanics) or block.on_page]


def on_screen(blocks: Iterable[Block]) -> Iterator[Row]:
    """Yields the rows for the screen. The player's story is left out, as they just typed it."""
    for block in blocks:
        rows: list[Row] = []
        match block:
            case Heading() if block.on_screen:
                rows = [BLANK, heading(block.text)]
            case Story(plain=True, on_screen=True):
                rows = [row(Span(block.text, "story"), indent=4)]
            case Note():
                yield row(block.text, indent=2) if block.shown else row(quiet("Noted, privately."))
            case Mechanics():
                rows = [row(Span(f"{MECHANICS_MARK} ", "mark"), *block.line, hang=2)]
                rows += (row(*item, indent=2, hang=2) for item in block.items)
        yield from (replace(each, on_page=bool(on_page([block]))) for each in rows)


def with_id(passage: str, session: int, place: str) -> str:
    """Returns the passage under its id, which is made from its words and its place in play."""
    body = _digest(f"{place} {passage}", 6)
    return f"<!-- r:{body}{_digest(f'{session} {body}', 2)} -->\n{passage}"


def is_of_session(id: str, session: int) -> bool:
    """Whether the id was made for that session. One that an edit has mangled was not."""
    return id[6:] == _digest(f"{session} {id[:6]}", 2)


def _digest(text: str, length: int) -> str:
    number, base = crc32(text.encode()), len(_DIGITS)
    return "".join(_DIGITS[number // base**place % base] for place in range(length))


def without_ids(text: str) -> str:
    return _ID_LINE.sub("", text)


def with_ids_blanked(text: str, blank: str = " ") -> str:
    """Returns the text with every id overwritten, so that all else keeps its position."""
    return ID.sub(lambda found: blank * len(found[0]), text)


def split_at_ids(text: str) -> list[tuple[str, str]]:
    """Returns each id with its line and all under it. Any text before the first has the id ""."""
    ids = [("", 0), *((found[1], found.start()) for found in ID.finditer(text))]
    ends = [*(start for _, start in ids[1:]), len(text)]
    pieces = (
        (id, text[start:end].rstrip("\n")) for (id, start), end in zip(ids, ends, strict=True)
    )
    return [(id, piece) for id, piece in pieces if piece]
