"""Finds and removes private notes: text between two `%%`, and HTML comments in a file."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

from msgspec import Struct

from regnal.text.passage import with_ids_blanked, without_ids

MARK = "%%"
NOTE = re.compile(r"(%%.*?%%)", re.DOTALL)
_CODE = r"^[ >]*+(?:```.*?^[ >]*+```|~~~.*?^[ >]*+~~~)|`[^`\n]++`"
_HIDDEN_OR_QUOTED = (
    r"(?ms)(?=[\\`%<]|^)"  # which spares trying each of the rest at every letter
    rf"(?:\\[\\`<]|(?P<code>{_CODE})"
    rf"|(?P<note>%%)(?:{_CODE}|[^%`\n]++|.)*?(?:%%|(?P<open_note>\Z))"
    r"|(?P<html><!--).*?(?:-->|(?P<open_html>\Z)))"
)
_GAP = "\0"  # marks where a note was; cleaned text never has this character


class Comment(Struct, frozen=True, order=True):
    start: int
    end: int
    text: str
    unclosed: str = ""  # its opening mark, if it runs on for want of a closing one


def public(typed: str) -> str:
    """Returns one typed answer without its private notes. A lone `%%` there is ordinary text."""
    return _close_gaps(NOTE.sub(_GAP, typed)).strip() if MARK in typed else typed


def comments(page: str) -> list[Comment]:
    """Returns every `%%` note and HTML comment of a Markdown file, in order.

    Notes within one line are found first, so that a stray mark cannot pair with a part of a
    later note and turn it inside out. In code, only a whole `%%` note is private. A passage's id
    is no comment, and closes none.
    """
    blanked = with_ids_blanked(page)
    if MARK not in blanked and "<!--" not in blanked:
        return []
    rest = "\n".join(
        line if line.count(MARK) % 2 else NOTE.sub(lambda note: _GAP * len(note[0]), line)
        for line in blanked.split("\n")
    )
    found: list[Comment] = []
    spanning: list[Comment] = []  # the notes that go on past a line's end
    for each in re.finditer(_HIDDEN_OR_QUOTED, rest):
        if each["code"]:
            found += (_note(page, *note.span()) for note in NOTE.finditer(rest, *each.span()))
        elif mark := each["note"] or each["html"]:
            is_open = each.lastgroup in ("open_note", "open_html")
            text = page[each.start() : each.end()].removeprefix(mark)
            text = text if is_open else text.removesuffix(MARK if each["note"] else "-->")
            found.append(Comment(*each.span(), text.strip(), mark if is_open else ""))
            if each["note"]:
                spanning.append(found[-1])
    if any(_may_be_stray(rest, each) for each in spanning) and len(spanning) > 1:
        start, end = spanning[0].start, spanning[-1].end
        found = [each for each in found if each.start != start]
        found.append(Comment(start, end, page[start + len(MARK) : end].strip(), MARK))
    for run in re.finditer(f"{_GAP}+", rest):
        found += (_note(page, *note.span()) for note in NOTE.finditer(page, *run.span()))
    outermost: list[Comment] = []
    for comment in sorted(found):
        if not outermost or comment.start >= outermost[-1].end:
            outermost.append(comment)
    return outermost


def _may_be_stray(page: str, note: Comment) -> bool:
    """Whether a mark may be a stray one, so that any note near it could be inside out.

    That is so if one is left over, or if a note of several paragraphs begins or ends in mid-line.
    """
    before = page[: note.start].rpartition("\n")[2].strip(" >")
    after = page[note.end :].partition("\n")[0].strip()
    return bool(note.unclosed or ((before or after) and re.search(r"\n\s*\n", note.text)))


def _note(page: str, start: int, end: int) -> Comment:
    return Comment(start, end, page[start + len(MARK) : end - len(MARK)].strip())


def replace_comments(page: str, found: Iterable[Comment], by: Callable[[str], str]) -> str:
    """Returns the page with `by(comment as written)` in place of each comment."""
    pieces, at = list[str](), 0
    for comment in found:
        pieces += page[at : comment.start], by(page[comment.start : comment.end])
        at = comment.end
    return "".join(pieces) + page[at:]


def masked(comment: str) -> str:
    """Returns a stand-in of the same shape, which can neither end a callout nor begin a heading."""
    return re.sub(r"[^\n> ]", "\1", comment)


def public_page(page: str) -> str:
    """Returns a page without its comments and ids."""
    return without_ids(without_spans(page, [(each.start, each.end) for each in comments(page)]))


def without_spans(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Returns the text without those spans, which may overlap, and with no gap left."""
    pieces, at = [], 0
    for start, end in sorted(spans):
        pieces.append(text[at:start])
        at = max(at, end)
    return _close_gaps(_GAP.join([*pieces, text[at:]])) if pieces else text


def as_notes(passage: str) -> str:
    """Returns the passage as one private note a line, so that no later edit can expose it."""
    words = re.sub(r"%%|<!--|-->", "", without_ids(passage))
    lines = re.sub(r"%(?=%)", "% ", words).split("\n")
    return "\n".join(f"{MARK} {line.strip()} {MARK}" if line.strip() else "" for line in lines)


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


def split_outside_notes(
    text: str, separators: str, most: int = 0, whole: Iterable[str] = ()
) -> list[str]:
    """Splits the text into at most `most` trimmed pieces, never inside a note or one of `whole`."""
    hidden, separator = NOTE.sub(lambda note: "%" * len(note[0]), text), f"[{separators}]"
    for name in sorted((it for it in whole if re.search(separator, it)), key=len, reverse=True):
        hidden = re.sub(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", "%" * len(name), hidden)
    ends = [found.start() for found in re.finditer(separator, hidden)][: most - 1 if most else None]
    return [text[start + 1 : end].strip() for start, end in pairwise([-1, *ends, len(text)])]
