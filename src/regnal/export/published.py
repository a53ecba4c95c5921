"""The published view: all that any export may say, from the pages and the record together."""

from collections import defaultdict
from functools import cached_property

from regnal.campaign.history import History
from regnal.campaign.linked_page import LinkedPage
from regnal.campaign.public_page import PublicPage, without_notes
from regnal.campaign.timeline import read_timeline
from regnal.engine.event import Starred
from regnal.engine.timeline import Moment
from regnal.export.align import PageEvent, align
from regnal.export.edits import Edits
from regnal.export.parsing import Block, parse
from regnal.journal.page import read_page
from regnal.storage.folder import icloud_remedy
from regnal.storage.session_file import SessionFile
from regnal.tables.shelf import campaign_shelf
from regnal.tables.vocabulary import Vocabulary
from regnal.text.obsidian import FRONT_MATTER
from regnal.text.private import public
from regnal.text.refusal import Refusal


class PublishedView:
    """Edits on any page count for every session, since later play quotes earlier."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._vocabulary = Vocabulary(campaign_shelf(history.folder.path))
        self._pages: dict[int, PublicPage] = {}

    def page(self, number: int) -> PublicPage:
        """Raises a Refusal if the page is missing, unreadable or of another copy."""
        if number not in self._pages:
            session = SessionFile.open(self.history.folder, number)
            if not session.page.exists():
                remedy = "`regnal rebuild NAME --out DIR` writes a copy of it"
                raise Refusal(
                    f"{session.page} is missing; {icloud_remedy(session.page) or remedy}."
                )
            self._pages[number] = PublicPage(session, self.history.state, self._vocabulary)
        return self._pages[number]

    def read(self, number: int, moments: list[Moment]) -> tuple[list[Block], list[PageEvent], int]:
        """Returns a page's blocks, its events, and in how many a quotation was changed."""
        blocks, page_events = self._aligned(number, moments)
        changed = sum(map(self._edits.requote, page_events))
        emptied = {id(each) for each in blocks if each.is_paragraph and each.is_blank}
        for each in page_events if emptied else ():
            each.blocks = [pair for pair in each.blocks if id(pair[1]) not in emptied]
        return [each for each in blocks if id(each) not in emptied], page_events, changed

    def text(self, played: str) -> str:
        """Returns a text of the record as it may be published, which may be not at all.

        For story, call `page` for its session first: only that finds a mark typed in it.
        """
        return self._edits.published(public(played))

    def _aligned(self, number: int, moments: list[Moment]) -> tuple[list[Block], list[PageEvent]]:
        page = self._linked(number)
        blocks = parse(
            FRONT_MATTER.sub(lambda front: "\n" * front[0].count("\n"), page.text), number
        )
        return blocks, align(page, blocks, moments)

    def _linked(self, number: int) -> LinkedPage:
        """A page that cannot be read counts as cut, so that nothing of it is quoted."""
        try:
            return self.page(number).linked
        except Refusal:
            return LinkedPage("", SessionFile.open(self.history.folder, number), without_notes)

    def _can_skip(self, session: SessionFile, saved: str) -> bool:
        """Whether no other page can depend on it: it is unedited, and has no story to quote."""
        events = (event for entry in session.live.values() for event in entry.events)
        if session.number in self._pages or any(isinstance(each, Starred) for each in events):
            return False
        try:
            return read_page(session.page) == saved
        except (OSError, Refusal):
            return False

    @cached_property
    def _edits(self) -> Edits:
        history, edited = self.history, []
        saved_texts, page_texts = [], []
        for number in range(1, history.session.number + 1):
            session = SessionFile.open(history.folder, number)
            saved = "\n".join(f"{it.passage}\n" for it in session.live.values() if it.passage)
            saved_texts.append(saved)
            if self._can_skip(session, saved):
                page_texts.append(saved)
                continue
            page = self._linked(number)
            page_texts.append(page.text)
            if any(page.is_edited(each) for each in page.live):
                edited.append(number)
        if not edited:
            return Edits([], "", "", set())
        moments = defaultdict(list)
        for moment in read_timeline(history, with_blocks=True, since=edited[0]).moments:
            moments[moment.session].append(moment)
        page_events = [
            page_event
            for number, its in moments.items()
            for page_event in (
                self._aligned(number, its)[1] if number in edited else map(PageEvent, its)
            )
        ]
        saved, shown = ("\n".join(map(without_notes, it)) for it in (saved_texts, page_texts))
        names = {each.name for each in history.state.roster.entries.values()}
        return Edits(page_events, saved, shown, names)
