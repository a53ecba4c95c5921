"""Matches each event with the blocks that its page still has of its passage.

An export takes its words from the page and its meaning from the events.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from itertools import groupby

from msgspec import Struct

from regnal.campaign.linked_page import LinkedPage, Passage
from regnal.campaign.public_page import without_notes
from regnal.events import Moment
from regnal.export.published.blocks import Block, words_of
from regnal.journal import markdown
from regnal.journal.markdown import BOLD, as_published
from regnal.journal.paragraphs import MECHANICS, STORY, Paragraph, paired, paragraphs
from regnal.text import passage
from regnal.text.private import public
from regnal.text.rows import Parts, spans
from regnal.text.words import one_line

GAP = "…"  # stands where Regnal had quoted something that is now cut
# These mark where bold begins and ends, which helps to follow a name through a rewording.
_OPEN, _CLOSE = "\2", "\3"
_PIECE = re.compile(r"[^\W_]+|.", re.DOTALL)
BlockAt = Callable[[Paragraph], list[Block]]  # the parsed block that it is in, if there is one


class PageEvent(Struct):
    """An event, and what the page still has of its passage."""

    moment: Moment
    blocks: list[tuple[passage.Block, Block]] = []  # as played, and as it is now
    reworded: list[int] = []  # the id() of each reworded block of the page
    is_changed: bool = False  # in any way
    is_cut: bool = False  # a paragraph is gone, or its story has lost words
    lacks_mechanics: bool = False
    lost_words: set[str] = set()
    stories: dict[passage.Story, str] = {}  # the page's Markdown for each story that was changed
    additions: list[Block] = []  # what else stands under its id, if it was changed

    @property
    def played_words(self) -> str:
        return "\n".join(
            public(each.text) if isinstance(each, passage.Story) else _played_text(each)
            for each in self.moment.blocks
        )

    @property
    def is_edited(self) -> bool:
        """Whether any of its mechanics differ on the page from what was played."""
        return any(
            _played_text(played) != _page_text(block)
            for played, block in self.blocks
            if id(block) in self.reworded and block.is_mechanics
        )

    @property
    def is_intact(self) -> bool:
        """Whether the page has all its mechanics, as they were played."""
        return not (self.lacks_mechanics or self.is_edited)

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
        """Returns what the page now has where the passage had `text`, or "" if that was cut."""
        wanted = as_published(text)
        if not wanted:
            return ""
        for played, block in self.blocks:
            if isinstance(played, passage.Story):
                continue
            if id(block) not in self.reworded:
                if any(wanted in line for line in block.lines):
                    return wanted
            elif wanted in (before := _played_text(played)):
                return in_place_of(wanted, before, _page_text(block)).removeprefix(GAP)
        return ""


def align(page: LinkedPage, moments: Sequence[Moment], block_at: BlockAt) -> list[PageEvent]:
    """Returns one page event for each moment."""
    page_events = [PageEvent(moment) for moment in moments]
    for entry, its_events in groupby(page_events, lambda each: each.moment.entry):
        saved = [(it, each) for it in page.by_entry.get(entry, ()) for each in it.paragraphs]
        for page_event, played, found in _saved_paragraphs([*its_events], saved):
            now = [page.on_page[each] for _, each in found if each in page.on_page]
            is_same = len(now) == len(found) and all(map(page.is_as_saved, now))
            is_story = isinstance(played, passage.Story)
            for block in {id(it): it for each in now for it in block_at(each)}.values():
                if block.is_mechanics == isinstance(played, passage.Mechanics):
                    page_event.blocks += [] if is_story and block.level else [(played, block)]
            if not is_same:
                changed = [each for each in now if not page.is_as_saved(each)]
                if is_story:  # other punctuation does not make Regnal's paragraph the player's
                    changed = [each for each in changed if each.key != page.saved[each].key]
                page_event.reworded += (id(it) for each in changed for it in block_at(each))
                added = page.additions(found[0][0])
                page_event.additions += (it for each in added for it in block_at(each))
                _note_change(page_event, played, [each for _, each in found], now, added)
    return page_events


def _saved_paragraphs(
    page_events: list[PageEvent], saved: list[tuple[Passage, Paragraph]]
) -> list[tuple[PageEvent, passage.Block, list[tuple[Passage, Paragraph]]]]:
    """Returns each block of one entry's events, with the paragraphs that were saved for it.

    They come in the same order, unless an earlier release wrote other paragraphs than this one.
    """
    played = [(each, block) for each in page_events for block in each.moment.blocks]
    today = [
        (place, paragraph)
        for place, (_, block) in enumerate(played)
        for paragraph in paragraphs(without_notes(markdown.passage([block])))
    ]
    pairs = {index: index for index in range(len(today))}
    if [each.kind for _, each in today] != [each.kind for _, each in saved]:
        pairs = paired(*([("", each.key) for _, each in it] for it in (today, saved)))
    found = defaultdict(list)
    for index in sorted(pairs):
        found[today[index][0]].append(saved[pairs[index]])
    return [(*played[place], its) for place, its in found.items()]


def _note_change(
    page_event: PageEvent,
    played: passage.Block,
    saved: list[Paragraph],
    now: list[Paragraph],
    added: list[Paragraph],
) -> None:
    """Records that the `saved` paragraphs became `now`. `added` is the rest under their id."""
    lost = set[str]().union(*(each.words for each in saved))
    if isinstance(played, passage.Story):  # it may have been split
        split_off = [each for each in added if each.kind == STORY and each.words & lost]
        now = sorted([*now, *split_off], key=lambda each: each.start)
        page_event.stories[played] = "\n\n".join(each.text.strip() for each in now)
    lost.difference_update(*(each.words for each in now))
    page_event.is_changed = True
    page_event.lost_words |= lost
    page_event.is_cut |= not now or bool(lost and isinstance(played, passage.Story))
    page_event.lacks_mechanics |= not now and saved[0].kind == MECHANICS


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


def in_place_of(wanted: str, before: str, after: str) -> str:
    """Returns what `wanted`, a part of `before`, has become in `after`."""
    line = next(line for line in before.split("\n") if wanted in line)
    # A name is bold, and may come again in the player's words, which end the line.
    at = line.rfind(wanted + _CLOSE) if wanted + _CLOSE in line else line.rfind(wanted)
    start = len(_PIECE.findall(before[: before.index(line) + at]))
    end = start + len(_PIECE.findall(wanted))
    old, new = _PIECE.findall(before), _PIECE.findall(after)
    kept: list[str] = []
    matcher = SequenceMatcher(" ".__eq__, old, new, autojunk=False)
    for change, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        overlaps = old_start < end and start < old_end
        if change == "equal":
            kept += old[max(start, old_start) : min(end, old_end)]
        elif overlaps or (change == "insert" and start <= old_start <= end):
            kept += new[new_start:new_end]
    return one_line("".join(kept).strip().partition("\n")[0].replace(_OPEN, "").replace(_CLOSE, ""))
