"""Private notes, between two `%%`, and the comments that count as such in a file."""

import re
from collections.abc import Callable, Iterable

from msgspec import Struct

MARK = "%%"
NOTE = re.compile(r"(%%.*?%%)", re.DOTALL)
_CODE = r"^[ >]*+(?:```.*?^[ >]*+```|~~~.*?^[ >]*+~~~)|`[^`\n]++`"
_HIDDEN_OR_QUOTED = (
    rf"(?ms)\\[\\`<]|(?P<code>{_CODE})"
    rf"|(?P<note>%%)(?:{_CODE}|[^%`\n]++|.)*?(?:%%|(?P<open_note>\Z))"
    r"|(?P<html><!--).*?(?:-->|(?P<open_html>\Z))"
)
_GAP = "\0"  # stands where a note stood; cleaned text has none


class Comment(Struct, frozen=True, order=True):
    start: int
    end: int
    text: str
    unclosed: str = ""  # its opening mark, if it runs to the end for want of a closing one


def public(typed: str) -> str:
    """One typed answer without its notes. A lone `%%` there is ordinary text."""
    return _close_gaps(NOTE.sub(_GAP, typed)).strip() if MARK in typed else typed


def comments(page: str) -> list[Comment]:
    """Every `%%` note and HTML comment of a Markdown file, in order. Nothing else decides this.

    Notes within one line are found first, so that a stray mark cannot pair with a part of a
    later note and turn it inside out. In code, only a whole `%%` note is private.
    """
    if MARK not in page and "<!--" not in page:
        return []
    masked = "\n".join(
        line if line.count(MARK) % 2 else NOTE.sub(lambda note: _GAP * len(note[0]), line)
        for line in page.split("\n")
    )
    found: list[Comment] = []
    for each in re.finditer(_HIDDEN_OR_QUOTED, masked):
        if each["code"]:
            found += (_note(page, *note.span()) for note in NOTE.finditer(masked, *each.span()))
        elif mark := each["note"] or each["html"]:
            is_open = each.lastgroup in ("open_note", "open_html")
            text = page[each.start() : each.end()].removeprefix(mark)
            text = text if is_open else text.removesuffix(MARK if each["note"] else "-->")
            found.append(Comment(*each.span(), text.strip(), mark if is_open else ""))
    for run in re.finditer(f"{_GAP}+", masked):
        found += (_note(page, *note.span()) for note in NOTE.finditer(page, *run.span()))
    outermost: list[Comment] = []
    for comment in sorted(found):
        if not outermost or comment.start >= outermost[-1].end:
            outermost.append(comment)
    return outermost


def _note(page: str, start: int, end: int) -> Comment:
    return Comment(start, end, page[start + len(MARK) : end - len(MARK)].strip())


def replace_comments(page: str, found: Iterable[Comment], by: Callable[[str], str]) -> str:
    """The page with `by(comment as written)` in place of each."""
    pieces, at = list[str](), 0
    for comment in found:
        pieces += page[at : comment.start], by(page[comment.start : comment.end])
        at = comment.end
    return "".join(pieces) + page[at:]


def public_page(page: str) -> tuple[str, str]:
    """A page without its comments, and the mark of one that was left open and hid the rest."""
    if not (found := comments(page)):
        return page, ""
    if unclosed := found[-1].unclosed:
        page = page[: found.pop().start]
    return _close_gaps(replace_comments(page, found, lambda _: _GAP)), unclosed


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
