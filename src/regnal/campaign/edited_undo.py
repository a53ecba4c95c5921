"""Taking an undone passage off a page on which it has been edited."""

import re
from collections.abc import Iterator

from msgspec import Struct

from regnal.journal import markdown
from regnal.journal.pairing import likeness, paired, phrases
from regnal.journal.paragraphs import NOTE, STORY, Paragraph, paragraphs, with_paragraphs
from regnal.text.passage import Note
from regnal.text.private import MARK, public_page

_SENTENCE_END = r"(?<=[.!?…])[ \t]+|(?<=[.!?…][\"”’])[ \t]+|\r?\n|(?<=[。！？])"
_SAME_WORDS = 0.5  # the likeness at which a paragraph of another kind is a rewording


class TakenBack(Struct, frozen=True):
    text: str  # the page
    notes: int  # reworded paragraphs that became private notes
    additions: int  # paragraphs in which the player's own sentences stay

    def notices(self, page: str) -> list[str]:
        reworded = f"What you reworded stays in {page} as a private note, which no export shows."
        added = f"What you added stays in {page}, and will be published."
        return [text for text, count in ((reworded, self.notes), (added, self.additions)) if count]


def taken_back(text: str, earlier: str, passage: str) -> TakenBack:
    """Removes the passage from the page, and deletes no word that the player wrote there.

    `earlier` is what was played before it. An unchanged paragraph or sentence goes, a reworded
    paragraph becomes a private note, and what the player added stays as it is.
    """
    page, before = paragraphs(text), paragraphs(earlier)
    played = before + paragraphs(passage)
    pairs = paired([each.key for each in played], [each.key for each in page])
    owners = {new: old for old, new in pairs.items()}
    last_before = max((new for new, old in owners.items() if old < len(before)), default=-1)
    added = [new for new in range(last_before + 1, len(page)) if new not in owners]
    changes: dict[int, str] = {}
    reworded: set[int] = set()
    for old in range(len(before), len(played)):
        undone, new = played[old], pairs.get(old)
        if new is not None and page[new].content == undone.content:
            changes[new] = ""
            continue
        # It may have been joined to the paragraph before.
        is_joined = last_before >= 0 and undone.text not in played[owners[last_before]].text
        for place in [*([] if new is None else [new]), *([last_before] if is_joined else [])]:
            rest = _without_sentences(changes.get(place, page[place].text), undone)
            if rest is not None:
                changes[place] = rest
                break
        else:
            reworded.update(_made_from(undone, new, added, page))
    stays = {place for place in (*added, *changes) if changes.get(place, page[place].text)}
    notes = {place: note for place in reworded if (note := _as_note(page[place]))}
    own = [place for place in stays - notes.keys() if page[place].kind != NOTE]
    return TakenBack(with_paragraphs(text, page, changes | notes), len(notes), len(own))


def _without_sentences(text: str, undone: Paragraph) -> str | None:
    """The text without the undone story, or None if some sentence of that is not there whole."""
    if undone.kind != STORY:
        return None
    pieces = re.split(f"({_SENTENCE_END})", text)
    for sentence in filter(None, re.split(_SENTENCE_END, undone.text)):
        if sentence not in pieces:
            return None
        at = len(pieces) - 1 - pieces[::-1].index(sentence)
        del pieces[at : at + 2]
    rest = "".join(pieces).strip()
    return rest if public_page(rest)[1] == public_page(text)[1] else None


def _made_from(
    undone: Paragraph, partner: int | None, added: list[int], page: list[Paragraph]
) -> Iterator[int]:
    """The paragraph paired with it, and any to which its words have moved.

    Once mechanics or a heading are past recognising, any unknown ones may be what became of them.
    """
    gone = phrases(undone.key)
    if partner is not None:
        gone -= phrases(page[partner].key)
        yield partner
    for place in added:
        is_alike = likeness(undone.words, page[place].words) >= _SAME_WORDS
        is_same_kind = page[place].kind == undone.kind != STORY
        if (partner is None and (is_alike or is_same_kind)) or gone & phrases(page[place].key):
            yield place


def _as_note(paragraph: Paragraph) -> str:
    """Empty if it is private already, or if it opens or closes a note that goes beyond it."""
    shown, unclosed = public_page(paragraph.text)
    if unclosed or not shown.strip():
        return ""
    words = paragraph.text.replace(MARK, "").replace("\r", "")
    return markdown.passage([Note(f"Undone: {words}")])
