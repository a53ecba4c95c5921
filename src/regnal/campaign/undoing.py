"""Taking undone passages off a page that has been edited."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence

from regnal.campaign.linked_page import LinkedPage, Passage
from regnal.journal.pairing import is_made_from
from regnal.journal.paragraphs import NOTE, STORY, Paragraph, Span, with_changes
from regnal.journal.privacy import PageMarks
from regnal.storage.session_file import SessionFile
from regnal.tables.shelf import campaign_shelf
from regnal.tables.vocabulary import Vocabulary
from regnal.text.passage_ids import ID
from regnal.text.private import as_notes


def taken_back(text: str, session: SessionFile, number: int) -> tuple[str, list[str]]:
    """Returns the page without a live entry's passages, and what to tell the player.

    No word that the player wrote is deleted: what they reworded becomes a private note.
    """
    page, entry = LinkedPage(text, session), session.live[number]
    ids = ID.findall(entry.passage)  # a /restore has those of other entries
    passages = [each for each in page.live if each.entry == number or each.id in ids]
    removal = Removal(page, dict.fromkeys(passages, True))
    vocabulary = Vocabulary(campaign_shelf(session.folder.path))
    removal.keep_private(PageMarks(text, session.live.values(), vocabulary).marked)
    notices, name = [], session.page.name
    if any(each.kind != NOTE for each in removal.reworded):
        notices.append(f"All that you wrote in or under it stays in {name}, as a private note.")
    if any(each.kind != NOTE for each in removal.added):
        notices.append(f"What you added stays in {name}, as your own story.")
    return removal.text(with_notes=True), notices


def _words(paragraphs: Iterable[Paragraph]) -> set[str]:
    return {word for each in paragraphs for word in each.words}


class Removal:
    """What is left of some undone passages on a page, sentence by sentence.

    Each passage is looked for under its id, and what is missing there in all that was edited.
    It comes with whether a loose likeness counts there, or only the same words.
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
            incomplete |= {passage: missing} if missing else {}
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
        """Notes those of `found` that are in `missing`, and strikes them off it."""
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
        """Treats all that a mark hides as reworded, if the mark may be in what goes."""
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
