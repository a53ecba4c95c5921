"""One export under way: what was asked for, and the posts that it is made from."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from msgspec.structs import replace

from regnal.campaign.history import History
from regnal.campaign.timeline import read_timeline
from regnal.engine.state import State
from regnal.engine.timeline import Moment
from regnal.export.align import Telling, align
from regnal.export.detail import at_detail, previously, with_map_of
from regnal.export.formats import FORMATS, Order, Progress
from regnal.export.meaning import Meanings
from regnal.export.parsing import Block
from regnal.export.pictures import Pictures
from regnal.export.post import Post, read_post
from regnal.export.record.record import Record
from regnal.text.private import public
from regnal.text.refusal import Refusal
from regnal.text.words import counted, listed, quoted, shorten

Reader = Callable[[Telling, State], None]  # given the state just after the event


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
    environment.filters["xy"] = lambda point: f"{point.real:.1f},{point.imag:.1f}"
    environment.filters["day"] = lambda moment: f"{moment.day} {moment:%B %Y}"
    return environment


class Job:
    def __init__(self, history: History, order: Order, progress: Progress) -> None:
        self.history = history
        self.order = order
        self.campaign = public(history.name)
        self.warnings: list[str] = []
        self.sessions = self._chosen(order.sessions or FORMATS[order.format].sessions)
        self.has_switch = FORMATS[order.format].switch and order.detail == "full"
        self.record = Record(history.state, self.sessions)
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

    def posts(self, *readers: Reader, with_past: bool = False) -> Iterator[Post]:
        """One at a time, since a long campaign's pages are large once parsed.

        The readers see every event of each page, and `with_past` of all the pages before.
        Only then is the record kept.
        """
        with_map = self.record.has_places and (self.order.detail == "report" or self.has_switch)
        if with_past := with_past or with_map:
            readers = (self.record.read, *readers)
        first = 1 if with_past else max(1, self.sessions[0] - self.order.previously)
        moments: dict[int, list[Moment]] = defaultdict(list)
        for moment in read_timeline(self.history, with_blocks=True, since=first).moments:
            moments[moment.session].append(moment)
        state, before, given = self.history.state_before(first), None, False
        names = {named.name for named in self.history.state.roster.entries.values()}
        for number in self._progress(range(first, self.sessions.stop)):
            post = self._read(number)
            blocks = post.blocks if post else []
            meanings = Meanings(blocks, state, names)
            for telling in align(blocks, moments.pop(number, [])):
                telling.moment.event.apply(state)
                for read in (meanings.read, *readers):
                    read(telling, state)
            if post is None or (post.is_empty and (given or number != self.sessions[-1])):
                continue
            post.blocks = meanings.arranged()
            if number in self.sessions:
                post.previously = previously(before) if before and self.order.previously else []
                given = True
                view = self.record.land.after_session(number, state) if with_map else None
                yield replace(post, blocks=with_map_of(view, post)) if view else post
            before = post.blocks
        self.record.finish(state)

    def _read(self, number: int) -> Post | None:
        page, chosen = self.history.folder.page(number), number in self.sessions
        if page.exists() or (chosen and set(self.sessions).isdisjoint(self.history.folder.pages())):
            return read_post(self.history, number, self.warnings if chosen else [])
        if chosen:
            self.warnings.append(f"{page} is missing, so that session is left out.")
        return None

    def body(self, post: Post, pictures: Pictures) -> list[Block]:
        """A page with a switch has the report's blocks as well as the full ones."""
        detail = self.order.detail
        return pictures.relink(post.blocks if self.has_switch else at_detail(post.blocks, detail))

    def pictures(self, address: Callable[[str], str] | None, *, remote: bool = True) -> Pictures:
        return Pictures(self.history.folder, self.warnings, address, remote=remote)

    def title(self, posts: Sequence[Post]) -> str:
        if len(posts) == 1:
            return f"{self.campaign}, {posts[0].label}"
        return f"{self.campaign}, Sessions {posts[0].number}–{posts[-1].number}"
