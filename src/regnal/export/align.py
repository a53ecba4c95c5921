"""Which of a page's blocks each event wrote, however the player has edited them since.

An export takes its words from the page and its meaning from the events, and this is the link.
"""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from msgspec import Struct

from regnal.engine.timeline import Moment
from regnal.export.parsing import Block, words_of
from regnal.journal.markdown import BOLD, as_published
from regnal.journal.pairing import WORD, Key, paired, phrases
from regnal.text import passage
from regnal.text.private import public
from regnal.text.rows import Parts, spans
from regnal.text.words import one_line

# Where bold begins and ends, and a line does, are landmarks that no rewording moves.
_OPEN, _CLOSE = "\2", "\3"
_PIECE = re.compile(r"[^\W_]+|.", re.DOTALL)


class PageEvent(Struct):
    """An event, and what the page still has of its passage."""

    moment: Moment
    blocks: list[tuple[passage.Block, Block]] = []  # as played, and as it is now
    texts: dict[int, str] = {}  # of those blocks, by identity, once worked out

    def text_of(self, block: passage.Block | Block) -> str:
        if id(block) not in self.texts:
            self.texts[id(block)] = (
                _page_text(block) if isinstance(block, Block) else _played_text(block)
            )
        return self.texts[id(block)]

    @property
    def is_edited(self) -> bool:
        mechanics = (pair for pair in self.blocks if pair[1].is_mechanics)
        return any(self.text_of(played) != self.text_of(block) for played, block in mechanics)

    @property
    def mechanics(self) -> Block | None:
        return next((block for _, block in self.blocks if block.is_mechanics), None)

    @property
    def heading(self) -> Block | None:
        return next((block for _, block in self.blocks if block.level), None)

    @property
    def story(self) -> str:
        """Its first paragraph."""
        return next((block.lines[0] for _, block in self.blocks if block.is_paragraph), "")

    def words(self, text: str) -> str:
        """What the page now has where the passage had `text`: nothing, if that was cut."""
        wanted = as_published(text)
        for played, block in self.blocks if wanted else ():
            if wanted in (before := self.text_of(played)):
                after = self.text_of(block)
                return wanted if before == after else _in_place_of(wanted, before, after)
        return ""


def align(blocks: Sequence[Block], moments: Sequence[Moment]) -> list[PageEvent]:
    """One page event for each moment."""
    page_events = [PageEvent(moment) for moment in moments]
    played = [
        (page_event, block, key)
        for page_event in page_events
        for block in page_event.moment.blocks
        for key in _played_keys(block, page_event.text_of(block))
    ]
    page = [_page_key(block) for block in blocks]
    pairs = paired([key for *_, key in played], page)
    added = set(range(len(page))) - set(pairs.values())
    for index, (page_event, block, key) in enumerate(played):
        if index in pairs:
            page_event.blocks.append((block, blocks[pairs[index]]))
        elif page_event.moment.superseded:  # what a reroll took back may have been retold as story
            following = pairs.get(index - 1, -1) + 1
            if following in added and phrases(key) & phrases(page[following]):
                page_event.blocks.append((block, blocks[following]))
    return page_events


def _played_keys(block: passage.Block, text: str) -> Iterator[Key]:
    if isinstance(block, passage.Story):
        paragraphs = map(as_published, public(block.text).split("\n\n"))
        yield from (("story", *WORD.findall(each)) for each in paragraphs if each)
    elif not isinstance(block, passage.Note):
        kind = "heading" if isinstance(block, passage.Heading) else "mechanics"
        yield kind, *WORD.findall(text)


def _page_key(block: Block) -> Key:
    kind = "heading" if block.level else "mechanics" if block.is_mechanics else "story"
    return kind, *WORD.findall(" ".join(block.lines))


def _played_text(block: passage.Block) -> str:
    if isinstance(block, passage.Mechanics):
        return "\n".join(map(_marked, (block.line, *block.items)))
    return as_published(block.text) if isinstance(block, passage.Heading) else ""


def _marked(parts: Parts) -> str:
    texts = (f"{_OPEN}{s.text}{_CLOSE}" if s.style in BOLD else s.text for s in spans(parts))
    return as_published("".join(texts))


def _page_text(block: Block) -> str:
    marks = {"strong_open": _OPEN, "strong_close": _CLOSE}
    lines = (
        one_line("".join(marks.get(each.type) or words_of([each]) for each in line.children or []))
        for line in block.inlines
    )
    return "\n".join(lines).removeprefix(f"{passage.MECHANICS_MARK} ")


def _in_place_of(wanted: str, before: str, after: str) -> str:
    """Follows one stretch of `before` through the edits that made it `after`."""
    line = next(line for line in before.split("\n") if wanted in line)
    # A name is bold, and may come again in the player's words, which end the line.
    at = line.rfind(wanted + _CLOSE) if wanted + _CLOSE in line else line.rfind(wanted)
    start = len(_PIECE.findall(before[: before.index(line) + at]))
    end = start + len(_PIECE.findall(wanted))
    old, new = _PIECE.findall(before), _PIECE.findall(after)
    kept: list[str] = []
    matcher = SequenceMatcher(" ".__eq__, old, new, autojunk=False)
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if change == "equal":
            kept += old[max(start, old_start) : min(end, old_end)]
        elif (
            start <= old_start <= end if change == "insert" else old_start < end and start < old_end
        ):
            kept += new[new_start:new_end]
    return one_line("".join(kept).strip().partition("\n")[0].replace(_OPEN, "").replace(_CLOSE, ""))
