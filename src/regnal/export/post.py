"""A session's page, made ready for the public."""

import re
from contextlib import suppress
from datetime import date, datetime, time

from msgspec import Struct

from regnal.campaign.history import History
from regnal.campaign.pages import written_afresh
from regnal.campaign.publishable import publishable
from regnal.export.parsing import Block
from regnal.export.quick_parsing import front_fields, parse_page
from regnal.journal.page import read_page
from regnal.storage.session_file import SessionFile
from regnal.text.obsidian import FRONT_MATTER
from regnal.text.passage import MECHANICS_MARK
from regnal.text.private import public_page
from regnal.text.refusal import Refusal
from regnal.text.words import clean, one_line


class Post(Struct):
    number: int
    title: str
    played: datetime
    edited: datetime
    blocks: list[Block]
    tags: list[str] = []
    previously: list[Block] = []
    dated: bool = True  # False for an imported session whose day nobody knows
    is_edited: bool = True  # or else its page is just as it was played

    @property
    def label(self) -> str:
        return self.title if is_numbered(self.title) else f"Session {self.number}: {self.title}"

    @property
    def is_empty(self) -> bool:
        return all(block.level for block in self.blocks)


def is_numbered(title: str) -> bool:
    """Whether a session's title opens with a number of its own, as `Session 3` does."""
    return bool(re.match(r"(?i)session\W*\d", title))


def read_post(history: History, number: int, warnings: list[str]) -> Post:
    path = history.folder.page(number)
    if not path.exists():
        raise Refusal(f"{path} is missing; `regnal rebuild NAME --out DIR` writes a copy of it.")
    text, unclosed = public_page(clean(read_page(path).expandtabs(4)))
    if unclosed:
        warnings.append(
            f"{path.name} has a {unclosed} that is never closed; all after it is left out."
        )
    session = SessionFile.open(history.folder, number)
    is_edited = text != public_page(written_afresh(session.live))[0]
    if is_edited:
        text = publishable(text, history, session, warnings)
    front = FRONT_MATTER.match(text)
    fields = front_fields(front[1]) if front else {}
    if front and not fields:
        warnings.append(f"{path.name}: its front matter is not valid YAML, and is left out.")
    blocks = parse_page(text[front.end() :] if front else text, number)
    if any(f"> {MECHANICS_MARK}" in block.tokens[0].content for block in blocks[-1:]):
        warnings.append(
            f"{path.name} has a code fence that is never closed, and takes in the rest."
        )
    title, tags = fields.get("title"), fields.get("tags")
    played = _played(session.entries[0].at, fields.get("date"))
    return Post(
        number,
        one_line(clean(title if isinstance(title, str) else "")) or f"Session {number}",
        played,
        max(played, datetime.fromtimestamp(int(path.stat().st_mtime), played.tzinfo)),
        blocks,
        [clean(str(tag)) for tag in tags] if isinstance(tags, list) else [],
        dated=fields.get("date") != "",
        is_edited=is_edited,
    )


def _played(began: datetime, written: object) -> datetime:
    """A moment with its zone, and never in the future, where blogs would hide the post."""
    with suppress(ValueError):
        day = date.fromisoformat(str(written)[:10])
        if day != began.date():
            began = datetime.combine(day, time(12), began.tzinfo)
    return min(began, datetime.now(began.tzinfo)).replace(microsecond=0)
