"""Pairs a page that nobody has edited with its events: in order, with no words compared."""

from collections.abc import Iterator, Sequence

from regnal.engine.timeline import Moment
from regnal.export.align import PageEvent
from regnal.export.parsing import Block
from regnal.journal.markdown import as_published
from regnal.text import passage
from regnal.text.private import public


class UneditedEvent(PageEvent):
    @property
    def is_edited(self) -> bool:
        return False

    def words(self, text: str) -> str:
        wanted = as_published(text)
        told = (block for played, block in self.blocks if not isinstance(played, passage.Story))
        return wanted if any(wanted in line for block in told for line in block.lines) else ""


def in_order(blocks: Sequence[Block], moments: Sequence[Moment]) -> list[PageEvent] | None:
    """Returns None unless the page has just the kinds of block that were played."""
    page_events: list[PageEvent] = [UneditedEvent(moment) for moment in moments]
    played = [
        (it, each)
        for it in page_events
        if it.moment.blocks
        for each in _paragraphs(it.moment.blocks)
    ]
    continuing = len(blocks) - len(played)  # the headings of a page begun in the midst of a turn
    if continuing < 0 or not all(block.level for block in blocks[:continuing]):
        return None
    for (page_event, each), block in zip(played, blocks[continuing:], strict=True):
        kinds = isinstance(each, passage.Mechanics), isinstance(each, passage.Heading)
        if (block.is_mechanics, block.level > 0) != kinds:
            return None
        page_event.blocks.append((each, block))
    return page_events


def _paragraphs(blocks: Sequence[passage.Block]) -> Iterator[passage.Block]:
    """Yields each block once for every paragraph that it has on the page."""
    for block in blocks:
        if isinstance(block, passage.Story):
            yield from (block for each in public(block.text).split("\n\n") if each.strip())
        elif not isinstance(block, passage.Note):
            yield block
