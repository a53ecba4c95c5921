"""Renders the journal as HTML."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import lru_cache
from itertools import islice
from urllib.parse import quote

from markupsafe import Markup
from msgspec import Struct

from regnal.campaign.history import History
from regnal.export.job import is_numbered
from regnal.export.pictures import Pictures
from regnal.export.published.blocks import Roll, parse
from regnal.export.to_html import to_html
from regnal.journal.page import read_page
from regnal.journal.search import bare
from regnal.state.model import RULED
from regnal.storage.session_file import SessionFile
from regnal.text.obsidian import front_matter_fields
from regnal.text.private import comments, public, public_page
from regnal.text.refusal import Refusal, explained
from regnal.text.words import clean
from regnal.web.passages import Passage, passages

_ROLLED = re.compile(r"(?m)^> - (?:Rolled (\d)|Ruled)\b.*: \*\*(success|failure)\*\*.*")
_ROLES = {"> - For:": "for", "> - Against:": "against", "> - Rolled ": "roll"}
_ROLES["> - Ruled "] = "roll"
_TITLE = Markup('<header class="session"><p>{}</p><h2>{}</h2></header>')
# Closed, since a note may be a rival's secret.
_NOTE = Markup('<details class="private"><summary>Private note</summary><p>{}</p></details>')


class Shown(Struct, frozen=True):
    """A passage for the browser."""

    place: str  # in the journal, which stays the same if it is edited
    html: str
    session: int
    key: str = ""  # for editing it
    is_hidden: bool = False
    words: str = ""


class RenderedJournal:
    def __init__(self, history: History) -> None:
        self._history = history
        self._finished: set[int] = set()  # the earlier sessions whose data has been read
        self._rolled: set[str] = set()  # each saved line that tells an action's die
        self.pictures = Pictures(
            history.folder, [], lambda name: f"picture/{quote(name)}", remote=False
        )
        self._html = lru_cache(2000)(self._render)

    def ending(self, length: int, since: int = 0) -> list[Shown]:
        """Returns the last passages, without reading earlier pages."""
        last = self._history.session.number
        sessions = range(last, max(min(since, last) - 1, 0), -1)
        return list(islice((it for each in sessions for it in self.backwards(each)), length))[::-1]

    def backwards(self, session: int, *, with_words: bool = False) -> Iterator[Shown]:
        """Yields a session's passages from the last to the first, and then its title."""
        with suppress(Refusal):  # without its data, a page only looks plainer
            self._learn_rolls(session)
        front, found = self._read(session)
        for place, it in reversed(list(enumerate(found))):
            words, html = bare(it.text) if with_words else "", self._html(it.text)
            yield Shown(f"{session}.{place}", html, session, it.key, it.is_hidden, words)
        label, title, _ = _heading(session, front.text if front else "")
        yield Shown(
            str(session), str(_TITLE.format(label, title)), session, front.key if front else ""
        )

    def heading(self, session: int) -> tuple[str, str, str]:
        front, _ = self._read(session)
        return _heading(session, front.text if front else "")

    def _read(self, session: int) -> tuple[Passage | None, list[Passage]]:
        """Returns the page's front matter, and its other passages."""
        try:
            found = passages(read_page(self._history.folder.page(session)))
        except (Refusal, OSError) as error:
            return None, [Passage("", explained(error), (0, 0), is_hidden=False)]
        has_front = found and found[0].key.startswith("front")
        return found.pop(0) if has_front else None, found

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
        passage = clean(passage.expandtabs(4))
        blocks = self.pictures.relink(parse(public_page(passage)))
        if blocks and blocks[0].is_mechanics:
            blocks[0].roll = self._roll_in(passage)
        notes = [each.text.strip() for each in comments(passage)]
        return str(to_html(blocks) + (_NOTE.format("\n".join(notes)) if notes else ""))


@lru_cache(2000)
def _heading(session: int, front_matter: str) -> tuple[str, str, str]:
    """Returns "Session N" unless the title says that, then the title and the date."""
    fields = front_matter_fields(front_matter.strip("-"))
    written = str(fields.get("date") or "")
    with suppress(ValueError):
        day = date.fromisoformat(written)
        written = f"{day.day} {day:%B %Y}"
    title = clean(public(str(fields.get("title") or f"Session {session}")))
    return "" if is_numbered(title) else f"Session {session}", title, written
