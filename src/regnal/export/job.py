"""One running export: its options, and the posts that every format is made from."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from functools import cached_property
from itertools import islice

from msgspec import Struct

from regnal.campaign.history import History
from regnal.campaign.public_page import PublicPage
from regnal.events import Merged, Moment
from regnal.export.chapter.chapter import chapter
from regnal.export.chapter.context import ChapterWords
from regnal.export.chapter.follower import Follower, Precedents
from regnal.export.detail import at_detail, highlights, previously, with_map_of
from regnal.export.formats import CHAPTERS, FORMATS, Order, Progress
from regnal.export.maps.own_picture import read_picture
from regnal.export.pictures import Pictures
from regnal.export.published.align import PageEvent
from regnal.export.published.blocks import Block, demoted, plain_block
from regnal.export.published.view import PublishedView
from regnal.export.record.incidents import PageReader
from regnal.export.record.record import Record
from regnal.state.model import State
from regnal.storage.folder import icloud_remedy
from regnal.tables.content import campaign_content
from regnal.text.hexmap import Picture
from regnal.text.obsidian import FRONT_MATTER, front_matter_fields
from regnal.text.passage import MECHANICS_MARK
from regnal.text.private import public
from regnal.text.refusal import Refusal
from regnal.text.words import clean, counted, one_line, quoted

# Called with an event, the event whose passage tells of it, and the state just after it.
Listener = Callable[[PageEvent, PageEvent, State], None]


class Post(Struct):
    number: int
    title: str
    played: datetime
    edited: datetime
    blocks: list[Block]
    tags: list[str] = []
    previously: list[Block] = []
    dated: bool = True  # False for an imported session whose day nobody knows

    @property
    def label(self) -> str:
        return self.title if is_numbered(self.title) else f"Session {self.number}: {self.title}"


def is_numbered(title: str) -> bool:
    """Whether a session's title opens with a number of its own, as `Session 3` does."""
    return bool(re.match(r"(?i)session\W*\d", title))


def is_untitled(title: str) -> bool:
    return bool(re.fullmatch(r"Session \d+", title))


def _post_of(page: PublicPage, blocks: list[Block], warnings: list[str]) -> Post:
    session = page.linked.session
    path, number = session.page, session.number
    front = FRONT_MATTER.match(page.linked.text)
    fields = front_matter_fields(front[1]) if front else {}
    if front and not fields:
        warnings.append(f"{path.name}: its front matter is not valid YAML, and is left out.")
    if any(f"> {MECHANICS_MARK}" in block.tokens[0].content for block in blocks[-1:]):
        fault = "a code fence that is never closed"
        warnings.append(f"{path.name} has {fault}, and takes in the rest.")
    title, tags = fields.get("title"), fields.get("tags")
    played = _played(session.entries[0].at, fields.get("date"))
    return Post(
        number,
        one_line(clean(title if isinstance(title, str) else "")) or f"Session {number}",
        played,
        max(played, datetime.fromtimestamp(int(path.stat().st_mtime), played.tzinfo)),
        blocks,
        [clean(str(tag)) for tag in tags] if isinstance(tags, list) else [],
        dated=fields.get("date") != "",
    )


def _played(began: datetime, written: object) -> datetime:
    """Returns a post's date and time. It is never in the future, or blogs would hide the post."""
    with suppress(ValueError):
        day = date.fromisoformat(str(written)[:10])
        if day != began.date():
            began = datetime.combine(day, time(12), began.tzinfo)
    return min(began, datetime.now(began.tzinfo)).replace(microsecond=0)


class Job:
    def __init__(self, history: History, order: Order, progress: Progress) -> None:
        self.history = history
        self.order = order
        self.campaign = public(history.name)
        self.warnings: list[str] = []
        self.makes_folder = False  # a folder may have no posts, but a document needs one
        self.format = FORMATS[order.format]
        self.view = PublishedView(history)
        self.sessions = self._chosen(order.sessions or self.format.sessions)
        # A site shows the report when its reader hides the mechanics, so its pages hold both.
        self.has_switch = order.format == "site" and order.detail == "full"
        self.pictures = Pictures(history.folder, self.warnings, None, remote=not self.format.web)
        self._progress = progress

    @property
    def distinct_warnings(self) -> list[str]:
        return list(dict.fromkeys(self.warnings))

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
        page = self.view.page(number)
        self.warnings += page.remarks if page.is_empty else []
        return page.is_empty and bool(page.private_mark or not page.remarks)

    def posts(self, listener: Listener | None = None, *, with_past: bool = False) -> Iterator[Post]:
        """Yields the posts one at a time, since a long campaign's pages are large once parsed.

        `with_past` also reads every page before the chosen ones. `self.record` has the whole
        history only with that, and only once every post has been yielded.
        """
        order, roster = self.order, self.history.state.roster
        names = {each.name for each in roster.entries.values() if " " not in each.name}
        board = self.history.state.board
        with_map = (board.in_play or board.pins) and (order.detail == "report" or self.has_switch)
        is_chapter, is_play = order.detail in CHAPTERS, order.detail == "play"
        needs_state = with_map or is_chapter
        first = 1 if with_past else max(1, self.sessions[0] - order.previously)
        first = self.view.first_to_read(first) if needs_state else first
        moments: dict[int, list[Moment]] = defaultdict(list)
        timeline = self.view.timeline(Merged, since=first)  # a cut /merge must not show
        picture = self._own_map() if needs_state or self.format.folder else None
        self.record = Record(timeline.state, self.sessions[0], picture)
        for moment in timeline.moments:
            moments[moment.session].append(moment)
        state = self.history.state_before(first)
        if needs_state:
            self.record.begin_at(state)
        precedents = Precedents.of(state)
        lately: list[str] = []  # the highlights of the last page with anything on it
        has_post = False
        for number in self._progress(range(first, self.sessions.stop)):
            shown = self._page(number)
            blocks, page_events, requoted = self.view.read(number, moments.pop(number, []))
            follower = Follower(self.record, precedents, with_rolls=is_play) if is_chapter else None
            page = PageReader(blocks, state, names, self.view.text)
            self._replay(page, page_events, state, follower, listener)
            if shown is None or (shown.is_empty and (has_post or number != self.sessions[-1])):
                continue
            before = lately
            if order.previously:
                lately = highlights(page.incidents, page.arranged("full"))
            if number not in self.sessions:
                continue
            if requoted:
                self.warnings.append(
                    f"{self.history.folder.page(number).name} quotes what you changed or cut "
                    f"elsewhere, in {counted(requoted, 'passage')}; the export follows your edit."
                )
            post, has_post = _post_of(shown, blocks, self.warnings), True
            post.previously = previously(before)
            if follower:
                follower.finish(state)
                told = chapter(self.chapter_words, page, follower)
                post.blocks = told.blocks(number)
                if is_untitled(post.title):
                    post.title = told.title(number) or post.title
            else:
                post.blocks = page.arranged(order.detail)
                if with_map and (view := self.record.land.after_session(number, state)):
                    post.blocks = with_map_of(view, post.blocks, number)
            yield post
        self.record.finish(state)
        if not (has_post or self.makes_folder):
            raise Refusal(f"{' '.join(self.distinct_warnings)} There is nothing to export.")

    def _own_map(self) -> Picture | None:
        """Returns the player's picture, if anything is pinned on it. A book holds many copies."""
        board, longest = self.history.state.board, 2400 if self.order.format == "site" else 1200
        try:
            is_used = board.picture and board.pins
            return read_picture(self.history.folder, board.picture, longest) if is_used else None
        except Refusal as refusal:
            self.warnings.append(f"{refusal} The map is drawn as hexes.")
            return None

    def _replay(
        self,
        page: PageReader,
        page_events: list[PageEvent],
        state: State,
        follower: Follower | None,
        listener: Listener | None,
    ) -> None:
        """Applies one session's events to the state, and passes each to all that read them."""
        for page_event, cause in _with_causes(page_events):
            moment = page_event.moment
            voice = cause if cause.moment.event.speaks_for_effects else page_event
            if moment.news and moment.news.weight:
                moment.news = moment.event.news(state)  # under the names of that time
            if follower:
                follower.before(moment, state)
            page.drop_if_taken_back(page_event)
            self.record.apply(page_event, voice, state)
            incident = page.read(page_event, cause, state)
            self.record.read(page_event, voice, incident, state)
            if follower:
                follower.note(page_event, incident, state)
            if listener:
                listener(page_event, voice, state)
        self.record.end_page()
        page.write_reports()

    @cached_property
    def chapter_words(self) -> ChapterWords:
        content = campaign_content(self.history.folder.path)
        return content.in_genre(self.history.state.genre).data("chapter", ChapterWords)

    def _page(self, number: int) -> PublicPage | None:
        """Returns the page if it may be published, and warns of all that it holds back."""
        folder, chosen = self.history.folder, number in self.sessions
        path = folder.page(number)
        if path.exists() or (chosen and set(self.sessions).isdisjoint(folder.pages())):
            page = self.view.page(number)
            self.warnings += page.remarks
            return None if page.private_mark else page
        if chosen:
            parts = f"{path} is missing, so that session is left out", icloud_remedy(path)
            self.warnings.append(f"{'; '.join(filter(None, parts))}.")
        return None

    def body(self, post: Post) -> list[Block]:
        """Returns a post's blocks at the chosen detail. With a switch, the report's stay too."""
        blocks = post.blocks if self.has_switch else at_detail(post.blocks, self.order.detail)
        return self.pictures.relink(blocks)

    def joined(self, posts: list[Post]) -> list[Block]:
        """Returns the posts as one. If there are several, each goes under a heading."""
        blocks = list(posts[0].previously)
        for post in posts:
            body = self.body(post)
            blocks += [plain_block(post.label, 2), *demoted(body)] if len(posts) > 1 else body
        return blocks

    def title(self, posts: Sequence[Post]) -> str:
        if len(posts) == 1:
            return f"{self.campaign}, {posts[0].label}"
        return f"{self.campaign}, Sessions {posts[0].number}–{posts[-1].number}"


def _with_causes(page_events: list[PageEvent]) -> Iterator[tuple[PageEvent, PageEvent]]:
    """Yields each event with its cause. An event that is not an effect is its own cause."""
    rest = iter(page_events)
    for cause in rest:
        yield cause, cause
        for effect in islice(rest, len(cause.moment.event.effects)):
            yield effect, cause
