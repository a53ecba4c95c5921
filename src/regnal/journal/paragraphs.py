"""A page's paragraphs, found without a Markdown parser, and changing some of them."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from regnal.journal.page import newline_of
from regnal.journal.pairing import WORD, Key
from regnal.text.passage import MECHANICS_MARK
from regnal.text.private import MARK
from regnal.text.words import quoted

MECHANICS, HEADING, NOTE, STORY = "mechanics", "heading", "note", "story"
_MECHANICS, _HEADING = rf" {{0,3}}> ?{MECHANICS_MARK}", r"#{1,6} "
# Mechanics end with their quotation: a line typed directly under them is story.
_PARAGRAPH = re.compile(
    rf"^(?P<{MECHANICS}>{_MECHANICS}.*(?:\n(?!{_MECHANICS}) *>.*)*)"
    rf"|^(?P<{HEADING}>{_HEADING}.*)"
    rf"|^(?P<{NOTE}>{MARK}.*{MARK}\r?$(?:\n{MARK}.*{MARK}\r?$)*)"
    rf"|^(?P<{STORY}>[^\S\n]*\S.*(?:\n(?!{_MECHANICS}|{_HEADING})[^\S\n]*\S.*)*)",
    re.MULTILINE,
)


class Paragraph(Struct, dict=True):
    start: int
    text: str
    key: Key

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def kind(self) -> str:
        return self.key[0]

    @cached_property
    def words(self) -> set[str]:
        return set(self.key[1:])

    @property
    def opening(self) -> str:
        """Its first words in quotation marks, for a message."""
        return quoted(self.text.splitlines()[0].replace("**", "").lstrip(f"#> {MECHANICS_MARK}"))

    @property
    def content(self) -> str:
        """Its characters, without those that an editor changes when it tidies Markdown."""
        return re.sub(r"[\s>*_\\-]", "", self.text)


def paragraphs(text: str) -> list[Paragraph]:
    return [
        Paragraph(
            found.start(), found[0].rstrip("\r"), (str(found.lastgroup), *WORD.findall(found[0]))
        )
        for found in _PARAGRAPH.finditer(text)
    ]


def with_paragraphs(text: str, page: Sequence[Paragraph], changes: Mapping[int, str]) -> str:
    """The text with those paragraphs replaced, by index. An empty replacement removes one."""
    if not changes:
        return text
    newline = newline_of(text)
    pieces, last_kept = [text[: page[0].start]], None
    for index, paragraph in enumerate(page):
        if words := changes.get(index, paragraph.text):
            if last_kept == index - 1:
                pieces.append(text[page[index - 1].end : paragraph.start])
            elif last_kept is not None:
                pieces.append(newline * 2)
            pieces.append(re.sub(r"\r?\n", newline, words) if index in changes else words)
            last_kept = index
    return "".join(pieces) + text[page[-1].end :]
