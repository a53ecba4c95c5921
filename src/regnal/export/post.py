"""A session's page, made ready for the public."""

import re
from contextlib import suppress
from datetime import date, datetime, time

from msgspec import Struct

from regnal.campaign.public_page import PublicPage
from regnal.export.parsing import Block
from regnal.text.obsidian import FRONT_MATTER, front_matter_fields
from regnal.text.passage import MECHANICS_MARK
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

    @property
    def label(self) -> str:
        return self.title if is_numbered(self.title) else f"Session {self.number}: {self.title}"


def is_numbered(title: str) -> bool:
    """Whether a session's title opens with a number of its own, as `Session 3` does."""
    return bool(re.match(r"(?i)session\W*\d", title))


def post_of(page: PublicPage, blocks: list[Block], warnings: list[str]) -> Post:
    session = page.linked.session
    path, number = session.page, session.number
    front = FRONT_MATTER.match(page.linked.text)
    fields = front_matter_fields(front[1]) if front else {}
    if front and not fields:
        warnings.append(f"{path.name}: its front matter is not valid YAML, and is left out.")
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
    )


def _played(began: datetime, written: object) -> datetime:
    """A moment with its zone, and never in the future, where blogs would hide the post."""
    with suppress(ValueError):
        day = date.fromisoformat(str(written)[:10])
        if day != began.date():
            began = datetime.combine(day, time(12), began.tzinfo)
    return min(began, datetime.now(began.tzinfo)).replace(microsecond=0)
