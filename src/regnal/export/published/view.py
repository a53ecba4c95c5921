"""The published view: all that any export may say, from the pages and the record together."""

import re
from bisect import bisect
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import groupby

from msgspec.structs import replace

from regnal import events
from regnal.campaign.history import History, read_timeline
from regnal.campaign.linked_page import LinkedPage
from regnal.campaign.public_page import PublicPage, without_notes
from regnal.export.published.align import GAP, PageEvent, align
from regnal.export.published.blocks import Block, parse
from regnal.journal.markdown import as_published
from regnal.journal.page import read_page
from regnal.journal.paragraphs import WORD, Paragraph
from regnal.state.model import Decision
from regnal.state.news import NOTABLE, quotation
from regnal.state.roster import PROJECT, Roster
from regnal.storage.folder import icloud_remedy
from regnal.storage.session_file import SessionFile
from regnal.tables.content import campaign_content
from regnal.tables.vocabulary import Vocabulary
from regnal.text.obsidian import FRONT_MATTER
from regnal.text.passage import Story
from regnal.text.private import public
from regnal.text.refusal import Refusal

_QUOTED_BY_HOOKS = (events.SeenResult, events.Tied, events.ClockSet, events.DeadlineSet)
_SENTENCE_END = r"[.!?…]+[”\"]?"


class Edits:
    """What the player has reworded or cut: for each text, its new words, or "" if it is gone.

    `saved` is the text of all that was played, and `shown` that of all the public pages.
    """

    def __init__(
        self, page_events: list[PageEvent], saved: str, shown: str, roster: Roster
    ) -> None:
        self._shown, self._final = _spaced(shown), roster.final
        self._cut_words = set(_spaced(saved).split()) - set(self._shown.split())
        self._own: dict[str, str] = {}  # the player's story
        self._stock: dict[str, str] = {}  # Regnal's paragraphs
        self._facts: dict[str, str] = {}  # with goals and threads, which later play quotes
        self._by_owner: dict[tuple[int, str], str] = {}  # since two may have the same fact
        self._news: dict[str, str] = {}  # an epilogue quotes it, and so may a later decision
        self._edited = [(_spaced(it.played_words), it) for it in page_events if it.is_changed]
        for _, each in self._edited:
            self._note(each)
        for each in (each for each in page_events if not each.is_changed):  # so they are public
            self._facts.pop(_lasting_text(each.moment.event), None)
            self._by_owner.pop(self._owner_and_text(each.moment.event), None)
            self._news.pop(_news_text(each), None)
            for story in (it for it in each.moment.blocks if isinstance(it, Story)):
                text = public(story.text)
                self._stock.pop(text, None)
                self._own |= {} if story.plain else {text: text}
        for id in roster.ever(PROJECT):  # a finished one is a strength too, and keeps its name
            self._facts.pop(roster[id], None)
        self._note_decisions(page_events)
        self._note_hooks(page_events)
        self.cut = [  # the moments that no line of a page tells any more
            replace(each.moment, event=event)
            for each in page_events
            if each.lacks_mechanics
            for event in each.moment.event.with_effects()
            if event is each.moment.event or each.moment.event.speaks_for_effects
        ]
        changed = (each.moment.session for _, each in self._edited if not each.is_intact)
        self.first_changed = min(changed, default=None)  # the first session with changed mechanics
        self._all_edited = "\n".join(words for words, _ in self._edited)

    def _note(self, page_event: PageEvent) -> None:
        for story, words in page_event.stories.items():
            (self._stock if story.plain else self._own)[public(story.text)] = words
        fact = _lasting_text(page_event.moment.event)
        if fact and (words := page_event.words(fact).rstrip(".")) != fact:
            self._facts[fact] = words
        about, own = self._owner_and_text(page_event.moment.event)
        if own and (words := page_event.words(own).rstrip(".")) != own:
            self._by_owner[about, own] = words
        news, text = page_event.moment.news, _news_text(page_event)
        if not news or not (page_event.moment.starred or news.weight >= NOTABLE):
            return
        if news.kind == "story":
            self._news[text] = quotation("\n\n".join(page_event.stories.values()))
        elif page_event.is_cut or not page_event.lost_words.isdisjoint(WORD.findall(text)):
            self._news[text] = ""

    def _owner_and_text(self, event: events.Event) -> tuple[int, str]:
        """Returns the owner and the words of any fact, goal or description that it records."""
        match event:
            case events.CharacterNoted():
                return self._final(event.character), _plain(event.note)
            case events.FactRecorded(about=id) | events.FactionSet(id) | events.GoalSet(id):
                return self._final(id), _lasting_text(event)
        return 0, ""

    def _note_decisions(self, page_events: list[PageEvent]) -> None:
        """Hides a decision's words that are on no page, if its scene or its story is cut."""
        decisions: dict[str, Decision] = {}  # by each option's sentence
        told = ""  # by the last choice that the player made
        for each in page_events:
            match event := each.moment.event:
                case events.DecisionPut(decision=decision):
                    decisions |= {_plain(it.told): decision for it in decision.options}
                case events.DecisionMade():
                    told = told if event.by_rival else _news_text(each)
                    if each.is_cut and (cut := decisions.get(_news_text(each))):
                        unseen = [cut.situation, *(it.label for it in cut.options)]
                        self._edited.append((_spaced(" ".join(unseen)), each))
                case events.DecisionTold() if each.is_cut and told:
                    self._news[told] = ""

    def _note_hooks(self, page_events: list[PageEvent]) -> None:
        """Carries an edit of an aim or a tie to the hooks that quote it."""
        given = (it.moment.event for it in page_events)
        hooks = (it for each in given if isinstance(each, events.HooksGiven) for it in each.hooks)
        sources = [it for it in self._edited if isinstance(it[1].moment.event, _QUOTED_BY_HOOKS)]
        for quote in {_plain(quote) for hook in hooks for quote in hook.quotes}:
            for played, each in sources:
                if _spaced(quote) in played and (now := each.words(quote).rstrip(".")) != quote:
                    self._facts[quote] = now

    def published(self, text: str, about: int = 0) -> str:
        """Returns a text of the record, which has no notes in it, as the pages now have it."""
        if not self._edited or not (words := _spaced(text)).strip():
            return text
        if about and (own := (self._final(about), _plain(text))) in self._by_owner:
            return self._by_owner[own]
        if text in self._own:
            return self._own[text]
        if "\n\n" in text:  # an epilogue
            return "\n\n".join(filter(None, map(self.published, text.split("\n\n"))))
        for edits in (self._facts, self._news):
            if _plain(text) in edits:
                return edits[_plain(text)]
        if text in self._stock:
            text = self._stock[text]
        elif words in self._all_edited and words not in self._shown:
            found = (each.words(text) for played, each in self._edited if words in played)
            return next(filter(None, found), "")
        text = _requoted(_requoted(text, self._news.items(), ""), self._facts.items(), GAP)
        return text if self._cut_words.isdisjoint(_spaced(text).split()) else ""

    def requote(self, page_event: PageEvent) -> bool:
        """Changes what Regnal quoted in a passage. Returns whether there was any such thing."""
        event = page_event.moment.event
        quotes = dict(self._facts)
        quotes.pop(_lasting_text(event), None)  # its own words are the page's already
        if isinstance(event, events.SagaEnded | events.DecisionMade):
            quotes = self._news | quotes
            quotes.pop(_news_text(page_event), None)
        if not quotes:
            return False
        is_changed = False
        for played, block in page_event.blocks:
            if isinstance(played, Story) and not played.plain:
                continue
            for token in (each for line in block.inlines for each in line.children or []):
                gap = "" if block.is_paragraph else GAP
                if (text := _requoted(token.content, quotes.items(), gap)) != token.content:
                    token.content, is_changed = text or GAP, True
                    page_event.reworded += [] if block.is_paragraph else [id(block)]
        return is_changed


def _requoted(text: str, quotes: Iterable[tuple[str, str]], gap: str) -> str:
    """Returns the text with each quotation reworded, or replaced by `gap` if it was cut.

    With no `gap`, the whole sentence around it goes.
    """
    for old, new in quotes:
        if old[1:] not in text:
            continue
        quote = rf"(?<!\w)(?i:{re.escape(old[:1])}){re.escape(old[1:])}(?!\w)"
        if new or gap:
            text = re.sub(quote, (new or gap).replace("\\", r"\\"), text)
        else:
            rest = rf"(?:(?<=[.!?…])”|[^.!?]*?(?:{_SENTENCE_END}|$))"
            text = re.sub(rf"(?:^|(?<=[.!?…”] ))[^.!?”]*?{quote}{rest} ?", "", text).strip()
    return text


def _lasting_text(event: events.Event) -> str:
    """Returns the fact, thread or goal that the event brings into play, if it brings one."""
    match event:
        case events.FactRecorded() | events.ThreadOpened():
            return _plain(event.text)
        case events.FactionSet():
            return _plain(event.goal)
        case events.GoalSet():
            return _plain(event.goal.text)
    return ""


def _news_text(page_event: PageEvent) -> str:
    return _plain(page_event.moment.news.text) if page_event.moment.news else ""


def _plain(text: str) -> str:
    return as_published(text).rstrip(".")


def _spaced(text: str) -> str:
    """Returns its words in lower case, with a space before and after each."""
    return f" {' '.join(WORD.findall(text.lower()))} "


class PublishedView:
    """All that may be published. An edit on any page applies wherever later play quotes it."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._vocabulary = Vocabulary(campaign_content(history.folder.path))
        self._pages: dict[int, PublicPage] = {}

    def page(self, number: int) -> PublicPage:
        """Raises a Refusal if the page is missing, unreadable or of another copy."""
        if number not in self._pages:
            session = SessionFile.open(self.history.folder, number)
            if not session.page.exists():
                remedy = icloud_remedy(session.page) or "`regnal rebuild` writes a copy of it"
                raise Refusal(f"{session.page} is missing; {remedy}.")
            self._pages[number] = PublicPage(session, self.history.state, self._vocabulary)
        return self._pages[number]

    def read(
        self, number: int, moments: list[events.Moment]
    ) -> tuple[list[Block], list[PageEvent], int]:
        """Returns a page's blocks, its events, and in how many a quotation was changed."""
        page = self._linked(number)
        text = FRONT_MATTER.sub(lambda front: "\n" * front[0].count("\n"), page.text)
        blocks = parse(text, number)
        line_ends = [found.start() for found in re.finditer("\n", page.text)]

        def block_at(paragraph: Paragraph) -> list[Block]:
            place = bisect(blocks, bisect(line_ends, paragraph.start), key=lambda each: each.line)
            return blocks[place - 1 : place]

        page_events = align(page, moments, block_at)
        requoted = sum(map(self._edits.requote, page_events))
        self._pages.pop(number, None)  # a long campaign's would fill the memory
        return blocks, page_events, requoted

    def text(self, played: str, about: int = 0) -> str:
        """Returns a text of the record as it may be published, which may be not at all.

        For story, call `page` for its session first: only that finds a mark typed in it.
        For a fact, a goal or a description, say whom it is `about`.
        """
        return self._edits.published(public(played), about)

    def timeline(self, *cut_kinds: type[events.Event], since: int = 1) -> events.Timeline:
        """Returns the past, without those events of these kinds whose lines have been cut."""
        cut = [each for each in self._edits.cut if isinstance(each.event, cut_kinds)]
        return read_timeline(self.history, with_blocks=True, since=since, without=cut)

    def first_to_read(self, chosen: int) -> int:
        """Returns the first session whose page is needed to know how things stand at `chosen`.

        Until a page has a changed line of mechanics, the state says just what the pages say.
        """
        return min(chosen, self._edits.first_changed or chosen)

    def _linked(self, number: int) -> LinkedPage:
        """Returns the page, or an empty one if it cannot be read, so that none of it is quoted."""
        try:
            return self.page(number).linked
        except Refusal:
            return LinkedPage("", SessionFile.open(self.history.folder, number), without_notes)

    def _can_skip(self, session: SessionFile, saved: str) -> bool:
        """Whether no other page can depend on it: it is unedited, and has no story to quote."""
        recorded = (event for entry in session.live.values() for event in entry.events)
        has_star = any(isinstance(each, events.Starred) for each in recorded)
        if session.number in self._pages or has_star:
            return False
        try:
            return read_page(session.page) == saved
        except (OSError, Refusal):
            return False

    @cached_property
    def _edits(self) -> Edits:
        history = self.history
        edited: dict[tuple[int, int], LinkedPage] = {}  # by session and entry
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
            edited |= {(number, each.entry): page for each in page.live if page.edited_in(each)}
        if not edited:
            return Edits([], "", "", history.state.roster)
        moments = read_timeline(history, with_blocks=True, since=min(edited)[0]).moments
        page_events: list[PageEvent] = []
        block_at = cache(lambda paragraph: parse(paragraph.text)[:1])  # a whole page is slow
        for entry, run in groupby(moments, lambda each: (each.session, each.entry)):
            its, its_page = list(run), edited.get(entry)
            page_events += align(its_page, its, block_at) if its_page else map(PageEvent, its)
        saved, shown = ("\n".join(map(without_notes, it)) for it in (saved_texts, page_texts))
        return Edits(page_events, saved, shown, history.state.roster)
