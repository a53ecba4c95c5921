"""A session's page, made ready for the public."""

import re
from contextlib import suppress
from datetime import date, datetime, time

from msgspec import Struct
from msgspec.structs import replace

from regnal.campaign.history import History
from regnal.export.obsidian_syntax import comments_as_notes
from regnal.export.parsing import Block, parse
from regnal.journal.page import read_page
from regnal.storage.session_file import SessionFile
from regnal.text.obsidian import FRONT_MATTER, front_matter_fields
from regnal.text.passage import MECHANICS_MARK
from regnal.text.private import public_page
from regnal.text.refusal import Refusal
from regnal.text.words import clean, one_line

ROLL = re.compile(r"Rolled (\d)\b.*?\b(success|failure)\b")
TURN = re.compile(r"Turn (\d{1,9})\b")


class Post(Struct, frozen=True):
    number: int
    title: str
    played: datetime
    blocks: list[Block]
    tags: list[str] = []

    @property
    def label(self) -> str:
        usual = f"Session {self.number}"
        return self.title if re.match(rf"{usual}\b", self.title) else f"{usual}: {self.title}"


def read_post(history: History, number: int, warnings: list[str]) -> Post:
    path = history.folder.page(number)
    if not path.exists():
        raise Refusal(f"{path} is missing; `regnal rebuild NAME --out DIR` writes a copy of it.")
    text, unclosed = public_page(comments_as_notes(clean(read_page(path).expandtabs(4))))
    if unclosed:
        warnings.append(f"{path.name} has a %% that is never closed; all after it is left out.")
    front = FRONT_MATTER.match(text)
    fields = front_matter_fields(front[1]) if front else {}
    if front and not fields:
        warnings.append(f"{path.name}: its front matter is not valid YAML, and is left out.")
    blocks = parse(text[front.end() :] if front else text, number)
    if any(f"> {MECHANICS_MARK}" in block.tokens[0].content for block in blocks[-1:]):
        warnings.append(
            f"{path.name} has a code fence that is never closed, and takes in the rest."
        )
    title, tags = fields.get("title"), fields.get("tags")
    return Post(
        number,
        one_line(clean(title if isinstance(title, str) else "")) or f"Session {number}",
        _played(SessionFile.open(history.folder, number).entries[0].at, fields.get("date")),
        _anchored(blocks),
        [clean(str(tag)) for tag in tags] if isinstance(tags, list) else [],
    )


def _played(began: datetime, written: object) -> datetime:
    """A moment with its zone, and never in the future, where blogs would hide the post."""
    with suppress(ValueError):
        day = date.fromisoformat(str(written)[:10])
        if day != began.date():
            began = datetime.combine(day, time(12), began.tzinfo)
    return min(began, datetime.now(began.tzinfo)).replace(microsecond=0)


def is_action(block: Block) -> bool:
    rolled = block.is_mechanics and any(ROLL.match(line) for line in block.lines[1:])
    return rolled and not is_reroll(block)


def is_reroll(block: Block) -> bool:
    return block.is_mechanics and block.tokens[2].content[1:].lstrip().startswith("Reroll of **")


def action_title(block: Block) -> str:
    """`Faction: aim`, as the player has left it."""
    tokens = block.inlines[0].children or []
    kinds = [token.type for token in tokens]
    if "strong_open" not in kinds:
        return block.lines[0][1:].strip()
    return "".join(
        t.content for t in tokens[kinds.index("strong_open") : kinds.index("strong_close")]
    )


def _anchored(blocks: list[Block]) -> list[Block]:
    anchored, actions, taken = [], 0, set()
    for block in blocks:
        anchor = ""
        if is_action(block):
            actions += 1
            anchor = f"action-{actions}"
        elif block.level and (turn := TURN.match(block.lines[0])):
            anchor = f"turn-{turn[1]}"
        anchored.append(block if anchor in taken else replace(block, anchor=anchor))
        taken.add(anchor)
    return anchored
