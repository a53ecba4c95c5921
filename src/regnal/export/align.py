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

LIKENESS = 0.5  # the share of the shorter block's words that a reworded one must keep
_WORD = re.compile(r"[^\W_]+")
# Where bold begins and ends, and a line does, are landmarks that no rewording moves.
_OPEN, _CLOSE = "\2", "\3"
_PIECE = re.compile(r"[^\W_]+|.", re.DOTALL)

Key = tuple[str, ...]  # a block's kind, and then its words


class Telling(Struct):
    """An event, and what the page still has of its passage."""

    moment: Moment
    blocks: list[tuple[passage.Block, Block]] = []  # as played, and as it is now
    wrote: bool = False  # anything public

    @property
    def cut(self) -> bool:
        return self.wrote and not self.blocks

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
        telling.wrote = True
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
    """Unchanged blocks first, then moved ones, then reworded ones between those in place."""
    if played == page:
        return {index: index for index in range(len(page))}
    pairs: dict[int, int] = {}
    gaps = []
    for change, *ends in SequenceMatcher(None, played, page, autojunk=False).get_opcodes():
        old, new = range(*ends[:2]), range(*ends[2:])
        if change == "equal":
            pairs.update(zip(old, new, strict=True))
        else:
            gaps.append((old, new))
    spare = defaultdict(list)
    for index in (index for _, new in gaps for index in new):
        spare[page[index]].append(index)
    for index in (index for old, _ in gaps for index in old):
        if spare[played[index]]:
            pairs[index] = spare[played[index]].pop(0)
    taken = set(pairs.values())
    for (old, new), kind in product(gaps, ("heading", "mechanics", "story")):
        pairs |= _reworded(
            {i: set(played[i][1:]) for i in old if i not in pairs and played[i][0] == kind},
            {i: set(page[i][1:]) for i in new if i not in taken and page[i][0] == kind},
        )
    return pairs


def _reworded(played: dict[int, set[str]], page: dict[int, set[str]]) -> dict[int, int]:
    """The most alike pair off. Any left are taken as rewritten, if they match one for one."""
    alike = sorted(
        (-shared / len(before | after), old, new)
        for (old, before), (new, after) in product(played.items(), page.items())
        if (shared := len(before & after)) and shared >= LIKENESS * min(len(before), len(after))
    )
    pairs = {}
    for _, old, new in alike:
        if old in played and new in page:
            pairs[old] = new
            del played[old], page[new]
    return pairs | dict(zip(played, page, strict=True)) if len(played) == len(page) else pairs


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
