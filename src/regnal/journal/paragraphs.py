"""A page's paragraphs and sentences, found without a Markdown parser, and changing some of them."""

import re
from bisect import bisect
from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct

from regnal.journal.page import newline_of
from regnal.journal.pairing import WORD, Key
from regnal.text.obsidian import FRONT_MATTER
from regnal.text.passage import MECHANICS_MARK
from regnal.text.passage_ids import ID, with_ids_blanked
from regnal.text.private import comments, replace_comments
from regnal.text.words import quoted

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
    """Returns the paragraphs after the front matter. An id is none, and ends the one before it."""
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
