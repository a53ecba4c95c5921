"""A page as readers may see it: without its notes, what is marked private, and what was undone."""

import re

from regnal.campaign.differences import refuse_if_mixed
from regnal.campaign.linked_page import LinkedPage
from regnal.campaign.undoing import Removal
from regnal.engine.state import State
from regnal.journal.page import read_page
from regnal.journal.pairing import WORD
from regnal.journal.paragraphs import HEADING, MECHANICS, with_changes
from regnal.journal.privacy import PageMarks
from regnal.storage.session_file import SessionFile
from regnal.systems.world.model import World
from regnal.tables.vocabulary import Vocabulary
from regnal.text.private import public_page, without_spans
from regnal.text.words import clean, counted, listed

_ROLL = re.compile(r"Rolled (\d+).*\b(success|failure)\b")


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
        """An editor that was open during an undo may have saved the passage back."""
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
        """A newer page beside an older data file may tell a secret that has not come out."""
        page, withheld = self.linked, {}
        for secret in today[World].told_secrets():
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
    return public_page(passage.expandtabs(4))[0]


def _lines(text: str, spans: list[tuple[int, int]]) -> str:
    """Returns where the spans are, as `line 4` or `lines 4 and 9–12`."""
    ranges = []
    for start, end in spans:
        first, last = (text.count("\n", 0, at) + 1 for at in (start, end - 1))
        ranges.append(f"{first}–{last}" if last > first else str(first))
    noun = "line" if len(ranges) == 1 and ranges[0].isdecimal() else "lines"
    return f"{noun} {listed(ranges)}"
