"""A page as readers may see it: without its notes, what is marked private, and what was undone."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence

from regnal.campaign.linked_page import LinkedPage, Passage, refuse_if_mixed
from regnal.journal.page import read_page
from regnal.journal.paragraphs import (
    HEADING,
    MECHANICS,
    NOTE,
    STORY,
    WORD,
    Paragraph,
    Span,
    is_made_from,
    with_changes,
)
from regnal.journal.privacy import PageMarks
from regnal.state.model import State
from regnal.storage.session_file import SessionFile
from regnal.tables.content import campaign_content
from regnal.tables.vocabulary import Vocabulary
from regnal.text.passage import ID
from regnal.text.private import as_notes, public_page, without_spans
from regnal.text.words import clean, counted, listed

_ROLL = re.compile(r"Rolled (\d+).*\b(success|failure)\b")


def taken_back(text: str, session: SessionFile, number: int) -> tuple[str, list[str]]:
    """Returns the page without a live entry's passages, and what to tell the player.

    No word that the player wrote is deleted: what they reworded becomes a private note.
    """
    page, entry = LinkedPage(text, session), session.live[number]
    ids = ID.findall(entry.passage)  # a /restore has those of other entries
    passages = [each for each in page.live if each.entry == number or each.id in ids]
    removal = Removal(page, dict.fromkeys(passages, True))
    vocabulary = Vocabulary(campaign_content(session.folder.path))
    removal.keep_private(PageMarks(text, session.live.values(), vocabulary).marked)
    notices = []
    if any(each.kind != NOTE for each in removal.reworded):
        notices.append("All that you wrote in or under it stays on the page, as a private note.")
    if any(each.kind != NOTE for each in removal.added):
        notices.append("What you added stays on the page, as your own story.")
    return removal.text(with_notes=True), notices


def _words(paragraphs: Iterable[Paragraph]) -> set[str]:
    return {word for each in paragraphs for word in each.words}


class Removal:
    """Finds what is left of some undone passages on a page, sentence by sentence.

    Each passage is looked for under its id, and then among the edited paragraphs. `passages`
    says for each whether similar words count as a match there, or only the same words.
    """

    def __init__(self, page: LinkedPage, passages: Mapping[Passage, bool]) -> None:
        self._page, self._ids = page, {each.id for each in passages}
        self.unchanged: set[Paragraph] = set()  # these can go, since the record has them
        self.reworded: set[Paragraph] = set()  # these have the player's words in them
        self.added: set[Paragraph] = set()  # the player's own, under an unchanged passage
        own: dict[Passage | None, list[Paragraph]] = defaultdict(list)
        for paragraph in page.paragraphs:
            own[page.owners.get(paragraph)] += paragraph.sentences
        incomplete: dict[Passage, list[Paragraph]] = {}
        for passage in passages:
            missing = [each for paragraph in passage.paragraphs for each in paragraph.sentences]
            self._take_unchanged(own[passage], missing)
            if missing:
                incomplete[passage] = missing
        edited = self._not_live(passages) if incomplete else {}
        for passage, missing in incomplete.items():
            if not passages[passage]:  # the player may well write "Yes." again
                missing = [each for each in missing if each.kind != STORY or len(each.words) > 2]
            self._take_unchanged(edited, missing)
            in_place = _words(each for each in own[passage] if each not in self.unchanged)
            for each, live in edited.items():
                known, loosely = live | in_place, passages[passage]
                if any(is_made_from(each.key, it.key, known, loosely=loosely) for it in missing):
                    self.reworded.add(each)
        for passage in passages:
            (self.reworded if incomplete.get(passage) else self.added).update(own[passage])
        self.reworded -= self.unchanged
        self.added -= self.unchanged | self.reworded

    def _take_unchanged(self, found: Iterable[Paragraph], missing: list[Paragraph]) -> None:
        """Moves each sentence of `missing` that is in `found` to `self.unchanged`."""
        for each in found:
            same = next((it for it in missing if it.content == each.content), None)
            if same and each not in self.unchanged:
                missing.remove(same)
                self.unchanged.add(each)

    def _not_live(self, undone: Container[Passage]) -> dict[Paragraph, set[str]]:
        """Returns the edited sentences that no live passage has, each with the live words there."""
        page, found = self._page, {}
        edited = (it for each in page.live if each not in undone for it in page.edited_in(each))
        live = Counter(each.content for paragraph in edited for each in paragraph.sentences)
        for paragraph in page.changed:
            owner = page.owners.get(paragraph)
            near = owner.paragraphs if owner and owner not in undone else []
            if paragraph in page.saved:
                near = [each for each in near if each is page.saved[paragraph]]
            for each in paragraph.sentences:
                live[each.content] -= 1
                if live[each.content] < 0:
                    found[each] = _words(it for it in near if it.kind != NOTE)
        return found

    def paragraphs(self) -> list[Paragraph]:
        """Returns the paragraphs that have something undone in them, in order."""
        undone = self.unchanged | self.reworded
        return [each for each in self._page.paragraphs if undone.intersection(each.sentences)]

    def keep_private(self, marked: Sequence[Span]) -> None:
        """Counts all text under a privacy mark as reworded, if the mark may be removed."""
        sentences = [each for paragraph in self._page.paragraphs for each in paragraph.sentences]
        for start, end in marked:
            hidden = {each for each in sentences if each.start < end and start < each.span[1]}
            if hidden & (self.unchanged | self.reworded):
                self.reworded |= hidden - self.unchanged
            self.added -= hidden

    def text(self, *, with_notes: bool) -> str:
        """Returns the page without the passages. What was reworded may stay, as private notes."""
        page = self._page
        changes: dict[Span, str] = {}
        for paragraph in self.paragraphs():
            start, end = paragraph.span
            sentences = paragraph.sentences
            reworded = [each for each in sentences if each in self.reworded]
            if with_notes and paragraph.kind == NOTE and reworded:
                continue
            gone = (each for each in sentences if each in self.unchanged or each in reworded)
            cuts = {(each.span[0] - start, each.span[1] - start): "" for each in gone}
            rest = with_changes(paragraph.text, cuts).replace("\r", "").strip()
            words = " ".join(each.text for each in reworded)
            note = as_notes(f"Undone: {words}") if with_notes and words else ""
            changes[start, end] = "\n\n".join(filter(None, (rest, note)))
        text = with_changes(page.text, changes)
        ids = (found.span() for found in ID.finditer(text) if found[1] in self._ids)
        return with_changes(text, dict.fromkeys(ids, ""))


class PublicPage:
    """One page as it may be published. Raises Damage if it is of another copy of the campaign.

    `linked` has the text that may be published, with its ids. `remarks` names all that is held
    back, except plain notes and comments.
    """

    def __init__(self, session: SessionFile, today: State, vocabulary: Vocabulary) -> None:
        self.remarks: list[str] = []
        self._session, self._name = session, session.page.name
        text = clean(read_page(session.page).expandtabs(4))
        refuse_if_mixed(text, session)
        marks = PageMarks(text, session.live.values(), vocabulary)
        self.private_mark = marks.of_whole_page()
        if self.private_mark:
            self.remarks.append(f"{self._name} is held back, since it has {self.private_mark}.")
        self._link("" if self.private_mark else self._without_private(text, marks))
        self._withhold_undone()
        self._withhold_secrets(today)
        self._note_other_rolls()

    @property
    def is_empty(self) -> bool:
        """Whether it has nothing to publish under its headings."""
        return all(each.kind == HEADING for each in self.linked.paragraphs)

    def _link(self, text: str) -> None:
        self.linked = LinkedPage(text, self._session, without_notes)

    def _without_private(self, text: str, marks: PageMarks) -> str:
        for each in (each for each in marks.comments if each.unclosed):
            self.remarks.append(
                f"{self._name} has a {each.unclosed} that is never closed, so "
                f"{_lines(text, [(each.start, each.end)])} cannot be published."
            )
        if marked := marks.marked:
            self.remarks.append(f"{self._name}: held back as private, {_lines(text, marked)}.")
        return without_spans(text, [*marked, *((it.start, it.end) for it in marks.comments)])

    def _withhold_undone(self) -> None:
        """Removes undone passages, which an editor that was open may have saved back."""
        page = self.linked
        if not page.changed:
            return
        is_stripped = any(page.owners[each].id and not each.id for each in page.saved)
        guessed = {each.undoes for each in self._session.entries if each.had_no_id}
        loosely = {}
        for passage in page.undone:
            # Otherwise the undo took it out whole, and words like it are the player's second try.
            is_old = not passage.id and any(it.kind == MECHANICS for it in passage.paragraphs)
            is_back = is_stripped or is_old or passage.id in page.ids
            loosely[passage] = is_back or passage.entry in guessed
        removal = Removal(page, loosely)
        if undone := removal.paragraphs():
            self.remarks.append(
                f"{self._name} has {counted(len(undone), 'paragraph')} that /undo took back, from "
                f"{undone[0].opening}; no export shows what is undone. To publish such words, "
                "reword them, and delete any id line above them."
            )
            self._link(removal.text(with_notes=False))

    def _withhold_secrets(self, today: State) -> None:
        """Removes or reports unrevealed secrets, which a page newer than its data may tell."""
        page, withheld = self.linked, {}
        for secret in today.world.told_secrets():
            words, whose = set(WORD.findall(secret.text)), today.roster[secret.about]
            for each in page.changed:
                was = page.saved[each].words if each in page.saved else set()
                if len(words) < 2 or not words <= each.words or words <= was:
                    continue
                outcome = "it is your own story, so it is published unless you mark it private"
                if each.kind == MECHANICS:
                    withheld[each.span], outcome = "", "it is left out until /reveal"
                self.remarks.append(
                    f"{self._name}: {each.opening} tells a secret of {whose}; {outcome}."
                )
        if withheld:
            self._link(with_changes(page.text, withheld))

    def _note_other_rolls(self) -> None:
        page = self.linked
        for each in (each for each in page.changed if each in page.saved):
            written, played = _ROLL.findall(each.text), _ROLL.findall(page.saved[each].text)
            if written and played and written != played:
                self.remarks.append(
                    f"{self._name} has another roll for {each.opening} than was played; "
                    "reports go by the one played."
                )


def without_notes(passage: str) -> str:
    return public_page(passage.expandtabs(4))


def _lines(text: str, spans: list[tuple[int, int]]) -> str:
    """Returns where the spans are, as `line 4` or `lines 4 and 9–12`."""
    ranges = []
    for start, end in spans:
        first, last = (text.count("\n", 0, at) + 1 for at in (start, end - 1))
        ranges.append(f"{first}–{last}" if last > first else str(first))
    noun = "line" if len(ranges) == 1 and ranges[0].isdecimal() else "lines"
    return f"{noun} {listed(ranges)}"
