"""Private notes: whatever stands between two `%%`."""

import re

MARK = "%%"
NOTE = re.compile(r"(%%.*?%%)", re.DOTALL)
_CODE = re.compile(r"^(```|~~~).*?^\1|`[^`\n]+`", re.DOTALL | re.MULTILINE)
# Stand-ins for where a note stood and for a quoted mark. Cleaned text holds neither.
_GAP, _LONE = "\0", "\1"


def public(typed: str) -> str:
    """One typed answer without its notes. A lone `%%` there is ordinary text."""
    return _close_gaps(NOTE.sub(_GAP, typed)).strip() if MARK in typed else typed


def public_page(page: str) -> tuple[str, bool]:
    """A page without its notes, and whether one was left open and so hid the rest.

    Notes within one line go first, so that a stray `%%` cannot pair with the start of a
    later note and turn it inside out.
    """
    if MARK not in page:
        return page, False
    lines = (line if line.count(MARK) % 2 else NOTE.sub(_GAP, line) for line in page.split("\n"))
    rest = _CODE.sub(_defuse_lone_mark, "\n".join(lines))
    shown, unclosed, _ = NOTE.sub(_GAP, rest).partition(MARK)
    return _close_gaps(shown).replace(_LONE, MARK), bool(unclosed)


def _defuse_lone_mark(code: re.Match[str]) -> str:
    """In code, a mark with no partner is being quoted, not used."""
    return NOTE.sub(_GAP, code[0]).replace(MARK, _LONE)


def _close_gaps(text: str) -> str:
    lines = []
    for line in text.split("\n"):
        joined, *rest = line.split(_GAP)
        for piece in rest:
            if not joined.strip():
                piece = piece.lstrip(" ")
            elif not piece[:1].isalnum():
                joined = joined.rstrip(" ")
            joined += piece
        if joined.strip() or not rest:
            lines.append(joined)
    return "\n".join(lines)


def split_outside_notes(text: str, separator: str, most: int | None = None) -> list[str]:
    """Split into at most `most` trimmed pieces. Half a note would no longer be private."""
    masked = NOTE.sub(lambda note: "%" * len(note[0]), text)
    pieces, start = [], 0
    for piece in masked.split(separator, -1 if most is None else most - 1):
        pieces.append(text[start : start + len(piece)].strip())
        start += len(piece) + len(separator)
    return pieces
