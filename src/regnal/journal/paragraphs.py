"""Splits a page into paragraphs without a Markdown parser, and pairs them with those played."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from functools import cached_property

from msgspec import Struct

from regnal.journal.page import newline_of
from regnal.text.obsidian import FRONT_MATTER
from regnal.text.passage import ID, MECHANICS_MARK, with_ids_blanked
from regnal.text.private import comments, replace_comments
from regnal.text.words import quoted

KEPT_IN_PLACE = 0.5  # share of the shorter one's words needed to pair two in the same gap
ALIKE_ANYWHERE = 0.7  # share of all their words needed to pair two in different gaps
WORD = re.compile(r"[^\W_]+")
_PHRASE = 4  # words
_SHORTEST_DISTINCTIVE = 4  # letters; shorter words are in most sentences

Key = tuple[str, ...]  # a paragraph's kind, and then its words
Grouped = list[tuple[str, Key]]  # each paragraph with the id that it belongs under
Gap = tuple[str, int]  # between two paired paragraphs of a group
Leftovers = list[tuple[int, Key, Gap]]  # index, key and gap
_VERDICTS = {"success", "failure"}
MECHANICS, HEADING, NOTE, STORY = "mechanics", "heading", "note", "story"
_MECHANICS, _HEADING = rf" {{0,3}}> ?{MECHANICS_MARK}", r"#{1,6} "
_PRIVATE = "\0"  # stands for each character of a note, so that no note is ever split
# Mechanics end with their quotation: a line typed directly under them is story.
_PARAGRAPH = re.compile(
    rf"^(?P<{MECHANICS}>{_MECHANICS}.*(?:\n(?!{_MECHANICS}) *>.*)*)"
    rf"|^(?P<{HEADING}>{_HEADING}.*)"
    rf"|^(?P<{NOTE}>{_PRIVATE}+\r?$(?:\n{_PRIVATE}+\r?$)*)"
    rf"|^(?P<{STORY}>[^\S\n]*\S.*(?:\n(?!{_MECHANICS}|{_HEADING})[^\S\n]*\S.*)*)",
    re.MULTILINE,
)
_SENTENCE = re.compile(r"\S.*?(?:[.!?…][\"”’*_]*(?=\s)|[。！？]|(?=\s*\Z))", re.DOTALL)

Span = tuple[int, int]


def paired(played: Grouped, page: Grouped) -> dict[int, int]:
    """Maps indexes of `played` to indexes of `page`.

    Unchanged paragraphs are paired first, then moved ones, reworded ones and rewritten ones.
    """
    groups: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, paragraphs in enumerate((played, page)):
        for index, (group, _) in enumerate(paragraphs):
            groups[group][side].append(index)
    pairs: dict[int, int] = {}
    # For each paragraph left over, the gap between unchanged ones in which it lies.
    olds: dict[int, Gap] = {}
    news: dict[int, Gap] = {}
    for group, (left, right) in groups.items():
        changes = _changes([played[n][1] for n in left], [page[n][1] for n in right])
        for gap, (change, start, end, new_start, new_end) in enumerate(changes):
            if change == "equal":
                pairs.update(zip(left[start:end], right[new_start:new_end], strict=True))
            else:
                olds |= dict.fromkeys(left[start:end], (group, gap))
                news |= dict.fromkeys(right[new_start:new_end], (group, gap))

    for candidates in (_moved, _reworded, _rewritten):
        leftover = [(index, played[index][1], gap) for index, gap in olds.items()]
        on_page = [(index, page[index][1], gap) for index, gap in news.items()]
        for old, new in candidates(leftover, on_page):
            if old in olds and new in news:
                pairs[old] = new
                del olds[old], news[new]
    return pairs


def _changes(played: list[Key], page: list[Key]) -> Sequence[tuple[str, int, int, int, int]]:
    if played == page:
        return [("equal", 0, len(played), 0, len(page))]
    from difflib import SequenceMatcher  # slow to import, and most launches need none

    return SequenceMatcher(None, played, page, autojunk=False).get_opcodes()


def is_made_from(found: Key, undone: Key, accounted_for: Set[str], *, loosely: bool) -> bool:
    """Whether `found` repeats an undone paragraph, judging by words not in `accounted_for`."""
    words, theirs = set(found[1:]), set(undone[1:])
    distinctive = (words & theirs) - accounted_for
    if not distinctive:
        return False
    if not loosely:
        return len(theirs) >= _PHRASE and theirs <= words
    if found[0] == undone[0] == HEADING and theirs <= words:  # too short for its likeness to count
        return True
    if found[0] == undone[0] != STORY:  # mechanics share many stock phrases
        return likeness(words, theirs) > max(likeness(words, accounted_for), KEPT_IN_PLACE)
    is_alike = len(words - theirs) <= len(words & theirs)
    shared_phrases = _phrases(found) & _phrases(undone)
    return (
        words <= theirs
        or (is_alike and sum(len(word) >= _SHORTEST_DISTINCTIVE for word in distinctive) > 1)
        or any(distinctive.intersection(phrase) for phrase in shared_phrases)
    )


def likeness(one: Set[str], other: Set[str]) -> float:
    """Returns the share of all their words that both have."""
    return len(one & other) / (len(one | other) or 1)


def _phrases(key: Key) -> set[Key]:
    """Returns the paragraph's runs of words. A shared run shows that one was copied."""
    words = key[1:]
    return {words[n : n + _PHRASE] for n in range(len(words) - _PHRASE + 1)}


def _moved(olds: Leftovers, news: Leftovers) -> list[tuple[int, int]]:
    places = defaultdict(list)
    for new, key, _ in news:
        places[key].append(new)
    return [(old, new) for old, key, _ in olds for new in places[key]]


def _reworded(olds: Leftovers, news: Leftovers) -> list[tuple[int, int]]:
    """Returns those that are alike, the most alike first. A success is never like a failure."""
    alike, pages = [], [(new, key[0], set(key[1:]), gap) for new, key, gap in news]
    for old, key, gap in olds:
        before = set(key[1:])
        for new, kind, after, new_gap in pages:
            if (kind, new_gap[0]) != (key[0], gap[0]) or (before ^ after) >= _VERDICTS:
                continue
            shared, share = len(before & after), likeness(before, after)
            in_place = gap == new_gap and shared >= KEPT_IN_PLACE * min(len(before), len(after))
            if shared and (in_place or share >= ALIKE_ANYWHERE):
                alike.append((-share, not in_place, old, new))
    return [(old, new) for *_, old, new in sorted(alike)]


def _rewritten(olds: Leftovers, news: Leftovers) -> list[tuple[int, int]]:
    """Pairs paragraphs in order, where a gap has as many of a kind as it had before."""
    gaps: dict[tuple[Gap, str], tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, leftovers in enumerate((olds, news)):
        for index, key, gap in leftovers:
            gaps[gap, key[0]][side].append(index)
    return [pair for a, b in gaps.values() if len(a) == len(b) for pair in zip(a, b, strict=True)]


class Paragraph(Struct, dict=True, eq=False):
    """A paragraph, or one sentence of it."""

    start: int
    text: str
    kind: str
    masked: str  # the text with its notes overwritten
    id: str = ""  # the nearest above it

    @property
    def span(self) -> Span:
        return self.start, self.start + len(self.text)

    @cached_property
    def key(self) -> Key:
        return self.kind, *WORD.findall(self.text if self.kind == NOTE else self.masked)

    @cached_property
    def words(self) -> set[str]:
        return set(self.key[1:])

    @cached_property
    def content(self) -> str:
        """Its characters, without those that an editor changes when it tidies Markdown."""
        return re.sub(r"[\s>*_\\-]+", "", self.text)

    @property
    def opening(self) -> str:
        """Its first words in quotation marks, for a message."""
        return quoted(self.text.splitlines()[0].replace("**", "").lstrip(f"#> {MECHANICS_MARK}"))

    @cached_property
    def sentences(self) -> list["Paragraph"]:
        """The sentences of story. Any other paragraph is one whole."""
        if self.kind != STORY:
            return [self]
        spans = (found.span() for found in _SENTENCE.finditer(self.masked))
        return [
            Paragraph(self.start + start, self.text[start:end], STORY, self.masked[start:end])
            for start, end in spans
        ]


def paragraphs(text: str) -> list[Paragraph]:
    """Returns the paragraphs after the front matter. An id ends one, and is not one itself."""
    masked = replace_comments(text, comments(text), lambda note: _PRIVATE * len(note))
    ids = [(0, ""), *((found.end(), found[1]) for found in ID.finditer(masked))]
    front, found_paragraphs = FRONT_MATTER.match(text), []
    for found in _PARAGRAPH.finditer(with_ids_blanked(masked, "\n"), front.end() if front else 0):
        start, words = found.start(), found[0].rstrip()
        _, id = ids[bisect(ids, start, key=lambda each: each[0]) - 1]
        kind = str(found.lastgroup)
        found_paragraphs.append(Paragraph(start, text[start : start + len(words)], kind, words, id))
    return found_paragraphs


def with_changes(text: str, changes: Mapping[Span, str]) -> str:
    """Returns the text with those spans replaced. An empty replacement leaves no gap behind."""
    newline = newline_of(text)
    for (start, end), new in sorted(changes.items(), reverse=True):
        before, after = text[:start], text[end:]
        if new:
            text = before + new.replace("\n", newline) + after
            continue
        head, tail = before.rstrip(), re.sub(r"\A(?:\s*\n| *)", "", after)
        gap, gap_after = before[len(head) :], after[: len(after) - len(tail)]
        if not (head and tail):
            gap = gap_after if head else ""
        elif gap_after.count("\n") > gap.count("\n"):
            gap = gap_after
        text = head + gap + tail
    return text
