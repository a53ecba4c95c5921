"""The marks of `privacy.py`, as they count in a page of the journal."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from regnal.engine.entry import Entry
from regnal.engine.event import Event
from regnal.journal.paragraphs import HEADING, MECHANICS, Span, paragraphs
from regnal.journal.privacy import marked_spans, why_private
from regnal.tables.vocabulary import Vocabulary
from regnal.text.obsidian import FRONT_MATTER, front_matter_fields
from regnal.text.passage_ids import ID, split_at_ids, with_ids_blanked
from regnal.text.private import comments, masked, replace_comments


def _stand_in(paragraph: str) -> str:
    """Returns one line of the same length with no mark in it. A heading keeps its level."""
    level = len(paragraph) - len(paragraph.lstrip("# "))
    return paragraph[:level].ljust(len(paragraph), "x")


class PageMarks:
    """Regnal's own mechanics and headings hold no mark, even for a faction called Top Secret."""

    def __init__(self, text: str, entries: Iterable[Entry[Event]], vocabulary: Vocabulary) -> None:
        self.comments = comments(text)
        self._vocabulary = vocabulary
        self._front = FRONT_MATTER.match(text)
        present = set(ID.findall(text))
        regnals: set[str] = set()
        openings: set[str] = set()  # of the passages that have no id on the page
        for entry in entries:
            own = (each for each in paragraphs(entry.passage) if each.kind in (MECHANICS, HEADING))
            regnals.update(each.text for each in own if each.text not in entry.line)
            for id, passage in split_at_ids(entry.passage):
                if id not in present:
                    openings.update(each.text for each in paragraphs(passage)[:1])
        pieces, at, starts = list[str](), 0, [found.start() for found in ID.finditer(text)]
        for each in paragraphs(text):
            if each.text in regnals:
                pieces += text[at : each.start], _stand_in(each.text)
                at = each.span[1]
            if each.text in openings:
                starts.append(each.start)
        self._text = with_ids_blanked("".join(pieces) + text[at:], "_")  # a rule ends a paragraph
        self.marked = self._marked(starts)

    def _marked(self, starts: list[int]) -> list[Span]:
        """`starts` has where each played passage begins, which is where a private heading ends."""
        text = replace_comments(self._text, self.comments, masked)
        skipped = self._front.end() if self._front else 0
        body = re.sub(r"[^\n]", " ", text[:skipped]) + text[skipped:]
        return marked_spans(body, self._vocabulary, starts)

    def spans(self) -> list[Span]:
        """Returns all that is private: the notes and comments, and what is marked."""
        return [*((each.start, each.end) for each in self.comments), *self.marked]

    def of_whole_page(self) -> str:
        """Returns the mark that makes the whole page private, such as `draft: true`, or ""."""
        fields = front_matter_fields(self._front[1]) if self._front else {}
        values = {
            key: [*map(str, value)] if isinstance(value, list) else [str(value)]
            for key, value in fields.items()
        }
        return why_private(PurePath("page"), self._text, values, self._vocabulary, is_session=True)
