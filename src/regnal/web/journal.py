"""Renders the journal as HTML, and saves the edits that are made to it in the browser."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import lru_cache
from hashlib import sha256
from itertools import islice, pairwise
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from regnal.campaign.history import History
from regnal.export.job import is_numbered
from regnal.export.pictures import Pictures
from regnal.export.published.blocks import Roll, parse
from regnal.export.to_html import to_html
from regnal.journal.page import read_page
from regnal.journal.search import bare
from regnal.state.model import RULED
from regnal.storage.disk import replace_whole, writing
from regnal.storage.session_file import SessionFile
from regnal.text.obsidian import FRONT_MATTER, front_matter_fields
from regnal.text.passage import without_ids
from regnal.text.private import comments, public, public_page
from regnal.text.refusal import Refusal, explained
from regnal.text.words import clean, counted

_BREAK = re.compile(r"(?<=\n\n)(?![\s*+-]|\d+[.)] )")  # not within a list
_FENCE = re.compile(r"^(?:```|~~~)", re.MULTILINE)
_ROLLED = re.compile(r"(?m)^> - (?:Rolled (\d)|Ruled)\b.*: \*\*(success|failure)\*\*.*")
_ROLES = {"> - For:": "for", "> - Against:": "against", "> - Rolled ": "roll"}
_ROLES["> - Ruled "] = "roll"
_TITLE = Markup('<header class="session"><p>{}</p><h2>{}</h2></header>')
# Closed, since a note may be a rival's secret.
_NOTE = Markup('<details class="private"><summary>Private note</summary><p>{}</p></details>')


class RenderedJournal:
    def __init__(self, history: History) -> None:
        self._history = history
        self._finished: set[int] = set()  # the earlier sessions whose data has been read
        self._rolled: set[str] = set()  # each saved line that tells an action's die
        self.pictures = Pictures(
            history.folder, [], lambda name: f"picture/{quote(name)}", remote=False
        )
        self._html = lru_cache(2000)(self._render)

    def ending(self, length: int, since: int = 0) -> list[tuple[str, str]]:
        """Returns the last passages as (key, HTML), without reading earlier pages."""
        return list(islice(self._backwards(since), length))[::-1]

    def page(self, session: int) -> list[tuple[str, str]]:
        """Returns each passage of a session, as plain words and as HTML."""
        return [(bare(each), self._html(each)) for each in self._passages(session)[1]]

    def title_and_date(self, session: int) -> tuple[str, str]:
        return _title_and_date(session, self._read(session)[0])

    def _backwards(self, since: int) -> Iterator[tuple[str, str]]:
        last = self._history.session.number
        for number in range(last, max(min(since, last) - 1, 0), -1):
            front_matter, passages = self._passages(number)
            for place in reversed(range(len(passages))):
                yield f"{number}.{place}", self._html(passages[place])
            title, _ = _title_and_date(number, front_matter)
            yield str(number), _TITLE.format(session_label(number, title), title)

    def _read(self, session: int) -> tuple[str, str]:
        """Returns the page's front matter, and the rest of it."""
        try:
            text = clean(without_ids(read_page(self._history.folder.page(session))).expandtabs(4))
        except (Refusal, OSError) as error:
            text = explained(error)
        front = FRONT_MATTER.match(text)
        return (front[1], text[front.end() :]) if front else ("", text)

    def _passages(self, session: int) -> tuple[str, list[str]]:
        with suppress(Refusal):  # without its data, a page only looks plainer
            self._learn_rolls(session)
        front_matter, text = self._read(session)
        return front_matter, _passages(text)

    def _learn_rolls(self, number: int) -> None:
        session = self._history.session
        if number == session.number:
            self._finished.discard(number)  # an undo may have led back into it
        elif number in self._finished:
            return
        else:
            session = SessionFile.open(session.folder, number)
            self._finished.add(number)
        for entry in session.live.values():
            self._rolled.update(found[0] for found in _ROLLED.finditer(entry.passage))

    def _roll_in(self, passage: str) -> Roll | None:
        """Returns the passage's roll, found by its "Rolled" line so that rewording is harmless."""
        rolled = _ROLLED.search(passage)
        if not rolled or rolled[0] not in self._rolled:
            return None
        items = (line for line in passage.split("\n") if line.startswith("> - "))
        roles = [next((_ROLES[it] for it in _ROLES if line.startswith(it)), "") for line in items]
        return Roll("", "", int(rolled[1] or RULED), rolled[2] == "success", roles)

    def _render(self, passage: str) -> str:
        blocks = self.pictures.relink(parse(public_page(passage)))
        if blocks and blocks[0].is_mechanics:
            blocks[0].roll = self._roll_in(passage)
        notes = [each.text.strip() for each in comments(passage)]
        return to_html(blocks) + (_NOTE.format("\n".join(notes)) if notes else "")


def session_label(session: int, title: str) -> str:
    """Returns "Session N" to show above the title, or "" if the title already says that."""
    return "" if is_numbered(title) else f"Session {session}"


@lru_cache(2000)
def _title_and_date(session: int, front_matter: str) -> tuple[str, str]:
    fields = front_matter_fields(front_matter)
    written = str(fields.get("date") or "")
    with suppress(ValueError):
        day = date.fromisoformat(written)
        written = f"{day.day} {day:%B %Y}"
    return public(str(fields.get("title") or f"Session {session}")), written


def _passages(text: str) -> list[str]:
    """Splits the text at blank lines, except those inside a private note or a code fence."""
    notes = iter(comments(text))
    note, passages, start, fences = next(notes, None), [], 0, 0
    for before, at in pairwise((0, *(found.start() for found in _BREAK.finditer(text)))):
        fences += len(_FENCE.findall(text, before, at))
        while note and note.end <= at:
            note = next(notes, None)
        if not (fences % 2 or (note and note.start < at)):
            passages.append(text[start:at])
            start = at
    return list(filter(None, map(str.rstrip, (*passages, text[start:]))))


def for_editing(path: Path) -> dict[str, str]:
    """Returns the page's text, and a digest of the file that it came from."""
    digest = sha256(path.read_bytes()).hexdigest()  # first, so that it is never the newer
    return {"text": read_page(path), "digest": digest}


def _word_count(text: str) -> int:
    return len(FRONT_MATTER.sub("", without_ids(text)).split())


def save(path: Path, text: str, digest: str, *, sure: bool) -> str:
    """Saves an edit, keeping the file's line ends and byte order mark.

    If the edit removes most of the page and the player is not `sure`, returns a warning instead.
    """
    before, old_text = path.read_bytes(), read_page(path)
    if old_text == text:  # saved already, and only the reply was lost
        return ""
    if sha256(before).hexdigest() != digest:
        raise Refusal(
            "The page has changed since you began this edit, so it is not overwritten. "
            "Copy what you want to keep, discard the edit, and begin again."
        )
    had, left = _word_count(old_text), _word_count(text)
    if left < had / 2 and not sure:
        loss = f"Saving removes {had - left} of this page's {counted(had, 'word')}."
        return f"{loss} Undo cannot bring them back."
    text = text.replace("\n", "\r\n") if b"\r\n" in before else text
    mark = codecs.BOM_UTF8 if before.startswith(codecs.BOM_UTF8) else b""
    with writing(path.parent):
        replace_whole(path, mark + text.replace("\0", "").encode())
    return ""
