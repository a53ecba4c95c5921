"""One export under way: what was asked for, and the posts that it is made from."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from msgspec import Struct

from regnal.campaign.history import History
from regnal.campaign.timeline import read_timeline
from regnal.engine.state import State
from regnal.engine.timeline import Moment
from regnal.export.align import PageEvent, align
from regnal.export.chapter.composing import Chapter
from regnal.export.chapter.following import Follower
from regnal.export.chapter.precedents import Precedents
from regnal.export.chapter.words import ChapterWords
from regnal.export.detail import at_detail, highlights, previously, with_map_of
from regnal.export.formats import FORMATS, Order, Progress
from regnal.export.meaning import Meanings
from regnal.export.parsing import Block
from regnal.export.pictures import Pictures
from regnal.export.post import Post, read_post
from regnal.export.quick_parsing import PlainBlock
from regnal.export.record.incidents import Incidents, words_cut
from regnal.export.record.record import Record, has_places, one_word_names
from regnal.export.site.links import session_page
from regnal.export.unedited import in_order
from regnal.storage.home import Home
from regnal.tables.shelf import TableShelf
from regnal.text.private import public
from regnal.text.refusal import Refusal
from regnal.text.words import counted, listed, quoted, shorten

Reader = Callable[[PageEvent, State], None]  # given the state just after the event


@cache
def templates() -> Environment:
    here = Path(__file__).parent
    environment = Environment(
        loader=FileSystemLoader([here / "templates", here / "site" / "templates"]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters.update(counted=counted, shorten=shorten, listed=listed)
    environment.filters["address"] = lambda line: f"{session_page(line.session)}#{line.anchor}"
    environment.filters["xy"] = lambda point: f"{point.real:.1f},{point.imag:.1f}"
    environment.filters["day"] = lambda moment: f"{moment.day} {moment:%B %Y}"
    return environment


class ReadSoFar(Struct):
    """All that one page's reading hands on to the next. A long site keeps it for next time."""

    record: Record
    precedents: Precedents
    last: int = 0  # the session
    cut_words: set[str] = set()
    highlights: list[str] = []  # of the last page with anything on it
    given: bool = False  # whether there has been a post


class Job:
    def __init__(self, history: History, order: Order, progress: Progress) -> None:
        self.history = history
        self.order = order
        self.campaign = public(history.name)
        self.warnings: list[str] = []
        self.sessions = self._chosen(order.sessions or FORMATS[order.format].sessions)
        self.has_switch = FORMATS[order.format].switch and order.detail == "full"
        self.so_far = ReadSoFar(Record(history.state, self.sessions[0]), Precedents())
        self._names = one_word_names(history.state)
        self._progress = progress

    def _chosen(self, which: str) -> range:
        last = self.history.session.number
        if which in ("all", "last"):
            while last > 1 and self._is_empty(last):
                last -= 1
        if which in ("all", "last", ""):
            return range(last if which == "last" else 1, last + 1)
        span = re.fullmatch(r"(\d{1,9})(?: ?[-–] ?(\d{1,9}))?", which.strip())
        if span and 1 <= int(span[1]) <= int(span[2] or span[1]) <= last:
            return range(int(span[1]), int(span[2] or span[1]) + 1)
        known = "1" if last == 1 else f"1 to {last}, a range such as 1-{last}"
        raise Refusal(f"There is no session {quoted(which)}; choose {known}, last or all.")

    def _is_empty(self, number: int) -> bool:
        if not self.history.folder.page(number).exists():
            return False
        warnings: list[str] = []  # one of them may be why it is empty
        return read_post(self.history, number, warnings).is_empty and not warnings

    @property
    def record(self) -> Record:
        return self.so_far.record

    def posts(
        self,
        *readers: Reader,
        with_past: bool = False,
        before_last: Callable[[], None] | None = None,
    ) -> Iterator[Post]:
        """Yields one at a time, since a long campaign's pages are large once parsed.

        The readers see every event of each page, and `with_past` of all the pages before.
        Only then is the record whole.
        """
        order, so_far = self.order, self.so_far
        with_map = has_places(self.history.state) and (order.detail == "report" or self.has_switch)
        with_past = with_past or with_map or order.detail == "chapter"
        first = so_far.last + 1 if with_past else max(1, self.sessions[0] - order.previously)
        moments: dict[int, list[Moment]] = defaultdict(list)
        for moment in read_timeline(self.history, with_blocks=True, since=first).moments:
            moments[moment.session].append(moment)
        state = self.history.state_before(first)
        for number in self._progress(range(first, self.sessions.stop)):
            if before_last and number == self.sessions[-1]:
                before_last()
            post, is_chapter = self._read(number), order.detail == "chapter"
            follower = Follower(self.record, so_far.precedents) if is_chapter else None
            page = self._follow(post, moments.pop(number, []), state, follower, readers)
            so_far.last = number
            if post is None or (post.is_empty and (so_far.given or number != self.sessions[-1])):
                continue
            before = so_far.highlights
            if order.previously:
                so_far.highlights = highlights(page.incidents.all, page.arranged("full"))
            if number not in self.sessions:
                continue
            post.previously, so_far.given = previously(before), True
            if follower:
                chapter = Chapter(self.chapter_words, page, follower, state)
                post.blocks = chapter.blocks(number)
                if post.title == f"Session {number}":
                    post.title = chapter.title(number) or post.title
            else:
                post.blocks = page.arranged(order.detail)
                if with_map and (view := self.record.land.after_session(number, state)):
                    post.blocks = with_map_of(view, post.blocks, number)
            yield post
        self.record.finish(state)

    def _follow(
        self,
        post: Post | None,
        moments: list[Moment],
        state: State,
        follower: Follower | None,
        readers: Sequence[Reader],
    ) -> Meanings:
        """Applies one session's events to the state, each beside what its page has of it."""
        so_far, blocks = self.so_far, post.blocks if post else []
        unedited = in_order(blocks, moments) if post and not post.is_edited else None
        page_events = unedited or align(blocks, moments)
        if so_far.cut_words or not unedited:
            so_far.cut_words = words_cut(page_events, blocks, so_far.cut_words)
        page = Meanings(blocks, state, Incidents(self._names, so_far.cut_words))
        for page_event, cause in _with_causes(page_events):
            moment = page_event.moment
            voice = cause if cause.moment.event.speaks_for_effects else page_event
            if moment.news and moment.news.weight:
                moment.news = moment.event.news(state)  # under the names of that time
            if follower:
                follower.before(moment, state)
            page.drop_if_taken_back(page_event)
            so_far.record.apply(page_event, voice, state)
            incident = page.read(page_event, cause, state)
            so_far.record.read(page_event, voice, incident, state)
            if follower and incident:
                follower.note(incident)
            for read in readers:
                read(page_event, state)
        so_far.record.end_page()
        page.write_reports()
        return page

    @cached_property
    def chapter_words(self) -> ChapterWords:
        campaign = self.history.folder
        shelf = TableShelf([campaign.tables, Home(campaign.path.parent.parent).tables])
        return shelf.in_genre(self.history.state.genre).data("chapter", ChapterWords)

    def _read(self, number: int) -> Post | None:
        page, chosen = self.history.folder.page(number), number in self.sessions
        if page.exists() or (chosen and set(self.sessions).isdisjoint(self.history.folder.pages())):
            return read_post(self.history, number, self.warnings)
        if chosen:
            self.warnings.append(f"{page} is missing, so that session is left out.")
        return None

    def body(self, post: Post, pictures: Pictures) -> list[Block]:
        """A page with a switch has the report's blocks as well as the full ones."""
        detail = self.order.detail
        blocks = post.blocks if self.has_switch else at_detail(post.blocks, detail)
        pictures.relink([each for each in blocks if not isinstance(each, PlainBlock)])
        return blocks

    def pictures(self, address: Callable[[str], str] | None, *, remote: bool = True) -> Pictures:
        return Pictures(self.history.folder, self.warnings, address, remote=remote)

    def title(self, posts: Sequence[Post]) -> str:
        if len(posts) == 1:
            return f"{self.campaign}, {posts[0].label}"
        return f"{self.campaign}, Sessions {posts[0].number}–{posts[-1].number}"


def _with_causes(page_events: list[PageEvent]) -> Iterator[tuple[PageEvent, PageEvent]]:
    """Yields each with the one whose effect it is, or else with itself."""
    rest = iter(page_events)
    for cause in rest:
        yield cause, cause
        for effect in islice(rest, len(cause.moment.event.effects)):
            yield effect, cause
