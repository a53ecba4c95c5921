"""Which of a page's blocks each event wrote, however the player has edited them since.

An export takes its words from the page and its meaning from the events, and this is the link.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product

from msgspec import Struct

from regnal.engine.timeline import Moment
from regnal.export.parsing import Block, words_of
from regnal.journal.markdown import BOLD, as_published
from regnal.text import passage
from regnal.text.private import public
from regnal.text.rows import Parts, spans
from regnal.text.words import one_line

KEPT_IN_PLACE = 0.5  # of the shorter one's words, for a reworded block to be known in its place
ALIKE_ANYWHERE = 0.7  # of all the words of both, for it to be known elsewhere
_WORD = re.compile(r"[^\W_]+")
# Where bold begins and ends, and a line does, are landmarks that no rewording moves.
_OPEN, _CLOSE = "\2", "\3"
_PIECE = re.compile(r"[^\W_]+|.", re.DOTALL)

Key = tuple[str, ...]  # a block's kind, and then its words
Leftovers = list[tuple[int, Key, int]]  # index, key and gap


class Telling(Struct):
    """An event, and what the page still has of its passage."""

    moment: Moment
    blocks: list[tuple[passage.Block, Block]] = []  # as played, and as it is now

    @property
    def is_edited(self) -> bool:
        mechanics = (pair for pair in self.blocks if pair[1].is_mechanics)
        return any(_played_text(played) != _page_text(block) for played, block in mechanics)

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
            if wanted in (before := _played_text(played)):
                after = _page_text(block)
                return wanted if before == after else _in_place_of(wanted, before, after)
        return ""


def align(blocks: Sequence[Block], moments: Sequence[Moment]) -> list[Telling]:
    """One telling for each moment."""
    tellings = [Telling(moment) for moment in moments]
    played = [
        (telling, block, key)
        for telling in tellings
        for block in telling.moment.blocks
        for key in _played_keys(block)
    ]
    pairs = _paired([key for *_, key in played], [_page_key(block) for block in blocks])
    for index, (telling, block, _) in enumerate(played):
        if index in pairs:
            telling.blocks.append((block, blocks[pairs[index]]))
    return tellings


def _played_keys(block: passage.Block) -> Iterator[Key]:
    if isinstance(block, passage.Story):
        paragraphs = map(as_published, public(block.text).split("\n\n"))
        yield from (("story", *_WORD.findall(each)) for each in paragraphs if each)
    elif not isinstance(block, passage.Note):
        kind = "heading" if isinstance(block, passage.Heading) else "mechanics"
        yield kind, *_WORD.findall(_played_text(block))


def _page_key(block: Block) -> Key:
    kind = "heading" if block.level else "mechanics" if block.is_mechanics else "story"
    return kind, *_WORD.findall(" ".join(block.lines))


def _paired(played: list[Key], page: list[Key]) -> dict[int, int]:
    """Unchanged blocks first, then moved ones, then reworded ones, and last those rewritten."""
    if played == page:
        return {index: index for index in range(len(page))}
    pairs: dict[int, int] = {}
    # For each block left over, the gap between unchanged ones in which it lies.
    olds: dict[int, int] = {}
    news: dict[int, int] = {}
    opcodes = SequenceMatcher(None, played, page, autojunk=False).get_opcodes()
    for gap, (change, *ends) in enumerate(opcodes):
        if change == "equal":
            pairs.update(zip(range(*ends[:2]), range(*ends[2:]), strict=True))
        else:
            olds |= dict.fromkeys(range(*ends[:2]), gap)
            news |= dict.fromkeys(range(*ends[2:]), gap)
    for candidates in (_moved, _reworded, _rewritten):
        left = [(i, played[i], gap) for i, gap in olds.items()]
        right = [(i, page[i], gap) for i, gap in news.items()]
        for old, new in candidates(left, right):
            if old in olds and new in news:
                pairs[old] = new
                del olds[old], news[new]
    return pairs


def _moved(olds: Leftovers, news: Leftovers) -> list[tuple[int, int]]:
    return [(old, new) for (old, a, _), (new, b, _) in product(olds, news) if a == b]


def _reworded(olds: Leftovers, news: Leftovers) -> list[tuple[int, int]]:
    """The most alike first. A block that is out of its place must be more alike."""
    alike, pages = [], [(new, key[0], set(key[1:]), gap) for new, key, gap in news]
    for old, key, gap in olds:
        before = set(key[1:])
        for new, kind, after, new_gap in pages:
            if kind == key[0] and (shared := len(before & after)):
                likeness = shared / (len(before) + len(after) - shared)
                in_place = gap == new_gap and shared >= KEPT_IN_PLACE * min(len(before), len(after))
                if in_place or likeness >= ALIKE_ANYWHERE:
                    alike.append((-likeness, not in_place, old, new))
    return [(old, new) for *_, old, new in sorted(alike)]


def _rewritten(olds: Leftovers, news: Leftovers) -> list[tuple[int, int]]:
    """Where a gap has as many blocks of a kind as it had, they stand for them in order."""
    gaps: dict[tuple[int, str], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, leftovers in enumerate((olds, news)):
        for index, key, gap in leftovers:
            gaps[gap, key[0]][side].append(index)
    return [pair for a, b in gaps.values() if len(a) == len(b) for pair in zip(a, b, strict=True)]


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
