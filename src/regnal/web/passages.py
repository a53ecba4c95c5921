"""Splits a page into the passages that the browser shows, and saves an edit to one of them."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

from msgspec import Struct

from regnal.journal.markdown import fences
from regnal.journal.page import read_page
from regnal.journal.paragraphs import Span, with_changes
from regnal.journal.privacy import private_passages
from regnal.storage.disk import replace_whole, writing
from regnal.tables.vocabulary import Vocabulary
from regnal.text.obsidian import FRONT_MATTER
from regnal.text.passage import ID
from regnal.text.private import Comment, as_notes, comments, replace_comments
from regnal.text.refusal import Refusal
from regnal.text.words import one_line

# An id, a code fence, or an empty line that is not within a list.
_BREAK = re.compile(rf"(?m)(?:^[ >]*)?{ID.pattern}|^(?P<fence>```|~~~)|\n\n+(?![\s*+-]|\d+[.)] )")
GONE = "That paragraph has been changed or taken back meanwhile."


class Passage(Struct, frozen=True):
    key: str  # finds it again, whatever is added or changed around it
    text: str
    span: Span
    is_hidden: bool  # by a private mark that is opened in another passage, or never closed


def passages(page: str) -> list[Passage]:
    """Returns the passages, without their ids. Any front matter is the first."""
    notes = [each for each in comments(page) if each.unclosed or "\n" in each.text]
    pieces = list(_pieces(page, [each for each in notes if not each.unclosed]))
    copies = Counter((id, text) for id, _, text in pieces)
    seen, found = Counter[tuple[str, str]](), []
    for id, start, text in pieces:
        seen[id, text] += 1
        key = f"{id}-{crc32(text.encode()):x}-{seen[id, text]}-{copies[id, text]}"
        end = start + len(text)
        around = (it for it in notes if it.start < end <= it.end)
        is_hidden = any(each.unclosed or each.start < start for each in around)
        found.append(Passage(key, text, (start, end), is_hidden))
    return found


def _pieces(page: str, notes: list[Comment]) -> Iterator[tuple[str, int, str]]:
    """Yields each passage's id, start and text. Only an id ends a private note or a code fence."""
    front, id, is_code = FRONT_MATTER.match(page), "", False
    yield from [("front", 0, front[0].rstrip())] if front else []
    start = front.end() if front else 0
    for found in (*_BREAK.finditer(page, start), None):
        end = found.start() if found else len(page)
        if found and not found[1]:
            is_code ^= bool(found["fence"])
            if found["fence"] or is_code or any(it.start < end < it.end for it in notes):
                continue
        if text := page[start:end].strip():
            yield id, page.index(text, start), text
        start, id, is_code = found.end() if found else end, (found and found[1]) or id, False


def made_private(text: str) -> str:
    """Returns the text as notes. A note within it stays private if the rest is made public."""

    def aside(note: str) -> str:
        return f"(private: {one_line(note.strip('%<!->'))})"

    return as_notes(replace_comments(text, comments(text), aside))


def save(path: Path, key: str, versions: list[str], vocabulary: Vocabulary) -> str:
    """Puts the first of `versions` in place of a passage, and returns the text that it replaces.

    The others were sent before with no reply, so one may be on the page. Saving twice is harmless.
    """
    data, page, new = path.read_bytes(), read_page(path), versions[0]
    span = _where(page, key, versions)
    if not span and new:
        raise Refusal(f"{GONE} Your words are kept.")
    old = page[slice(*span)] if span else ""
    if (mark := _left_open(new, vocabulary)) and not _left_open(old, vocabulary):
        raise Refusal(f"That {mark} is never closed, so it would take in all that follows.")
    if span and old != new:
        page = with_changes(page, {span: new})
        page = page.replace("\n", "\r\n") if b"\r\n" in data else page
        with writing(path.parent):
            replace_whole(path, codecs.BOM_UTF8 * data.startswith(codecs.BOM_UTF8) + page.encode())
    return old


def is_saved(page: str, key: str, text: str) -> bool:
    """Whether the text stands in place of that passage. With no text, whether it is gone."""
    span = _where(page, key, [text])
    return (page[slice(*span)] if span else "") == text


def _where(page: str, key: str, versions: list[str]) -> Span | None:
    near = [each for each in passages(page) if each.key.split("-")[0] == key.split("-")[0]]
    own = next((each.span for each in near if each.key == key), None)
    for text in sorted(filter(None, versions), key=len, reverse=True):
        for start in (each.span[0] for each in near if page.startswith(text, each.span[0])):
            end = start + len(text)
            is_whole = any(each.span[1] == end for each in near)
            if is_whole and (not own or start <= own[0] < end):
                return start, end
    return own


def _left_open(text: str, vocabulary: Vocabulary) -> str:
    """Returns the kind of mark that would run on past the end of the text, or ""."""
    running = private_passages(f"{text}\n\n# After", vocabulary)
    marks = (each.unclosed or "private mark" for each in running if each.end > len(text) + 2)
    return next(marks, "code fence" if fences(text)[1] else "")
