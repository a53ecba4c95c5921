"""The id that stands above each passage on a page, as a comment that no renderer shows."""

import re
from zlib import crc32

ID = re.compile(r"<(?<!\\<)!-- ?r:([0-9a-z]{8}) ?-->")  # a typed one is escaped
_ID_LINE = re.compile(rf"(?m)^[ >]*{ID.pattern} *(?:\r?\n|\Z)|{ID.pattern}")
_DIGITS = "0123456789bcdfghjklmnpqrstvwxz"  # no vowels, so that an id never spells a word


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
