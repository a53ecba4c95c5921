"""The journal as the page shows it: its last passages, each turned into HTML only once."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from urllib.parse import quote

from markupsafe import Markup

from regnal.export.parsing import Block, Roll, parse
from regnal.export.pictures import Pictures
from regnal.export.to_html import to_html
from regnal.journal.page import read_page
from regnal.storage.folder import Folder
from regnal.text.obsidian import FRONT_MATTER, front_matter_fields
from regnal.text.private import MARK, NOTE, public_page
from regnal.text.refusal import Refusal, explained
from regnal.text.words import clean

_BREAK = re.compile(r"(?<=\n\n)(?![\s*+-]|\d+[.)] )")  # not within a list
_FENCE = re.compile(r"^(?:```|~~~)", re.MULTILINE)
_ROLLED = re.compile(r"Rolled ([1-6])\b.*?\b(success|failure)\b")
_PARTS = {"For:": "for", "Against:": "against", "Rolled": "roll"}
_TITLE = Markup('<header class="session"><p>Session {}</p><h2>{}</h2></header>')
# Closed, since a note may be a rival's secret.
_NOTE = Markup('<details class="private"><summary>Private note</summary><p>{}</p></details>')


class Book:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self.pictures = Pictures(folder, [], lambda name: f"picture/{quote(name)}", remote=False)
        self._html = lru_cache(2000)(self._render)

    def ending(self, session: int, length: int) -> list[tuple[str, str]]:
        """The last passages, each with a name for its place. Earlier pages are not read."""
        return list(islice(self._backwards(session), length))[::-1]

    def _backwards(self, last: int) -> Iterator[tuple[str, str]]:
        for number in range(last, 0, -1):
            try:
                text = clean(read_page(self._folder.page(number)).expandtabs(4))
            except (Refusal, OSError) as error:
                text = explained(error)
            front = FRONT_MATTER.match(text)
            passages = _passages(text[front.end() :] if front else text)
            for place in reversed(range(len(passages))):
                yield f"{number}.{place}", self._html(passages[place])
            yield str(number), _title(number, front[1] if front else "")

    def _render(self, passage: str) -> str:
        blocks = self.pictures.relink(parse(public_page(passage)[0]))
        for block in blocks:
            block.roll = _roll(block)
        unclosed = NOTE.sub("", passage).partition(MARK)[2]
        notes = [note.strip("% \n") for note in (*NOTE.findall(passage), unclosed) if note]
        return to_html(blocks) + (_NOTE.format("\n".join(notes)) if notes else "")


def _roll(block: Block) -> Roll | None:
    """By its words, since reading the events would slow every line. A miss only looks plainer."""
    items = block.lines[1:] if block.is_mechanics else []
    parts = [_PARTS.get(item.partition(" ")[0], "") for item in items]
    rolled = next(filter(None, map(_ROLLED.match, items)), None)
    return rolled and Roll("", "", int(rolled[1]), rolled[2] == "success", parts)


@lru_cache(100)
def _title(number: int, front_matter: str) -> str:
    title = front_matter_fields(front_matter).get("title")
    if title in (None, f"Session {number}"):
        return Markup('<header class="session"><h2>Session {}</h2></header>').format(number)
    return _TITLE.format(number, title)


def _passages(text: str) -> list[str]:
    """Cut at blank lines, except those inside a note or a code fence."""
    passages: list[list[str]] = []
    marks = fences = 0
    for piece in filter(None, map(str.rstrip, _BREAK.split(text))):
        if marks % 2 or fences % 2:
            passages[-1].append(piece)
        else:
            passages.append([piece])
        marks, fences = marks + piece.count(MARK), fences + len(_FENCE.findall(piece))
    return ["\n\n".join(pieces) for pieces in passages]
