"""One export under way: what was asked for, and the posts that it is made from."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from regnal.campaign.history import History
from regnal.export.detail import at_detail, previously
from regnal.export.formats import Order, Progress
from regnal.export.parsing import Block
from regnal.export.pictures import Pictures
from regnal.export.post import Post, read_post
from regnal.text.private import public
from regnal.text.refusal import Refusal
from regnal.text.words import counted, quoted, shorten

Files = dict[str, bytes]  # by path, relative to where the export goes


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("regnal.export"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters["counted"] = counted
    environment.filters["shorten"] = shorten
    environment.filters["xy"] = lambda point: f"{point.real:.1f},{point.imag:.1f}"
    environment.filters["day"] = lambda moment: f"{moment.day} {moment:%B %Y}"
    return environment


class Job:
    def __init__(self, history: History, order: Order, progress: Progress) -> None:
        self.history = history
        self.order = order
        self.campaign = public(history.name)
        self.warnings: list[str] = []
        self.sessions = self._chosen(
            order.sessions or ("all" if order.format == "site" else "last")
        )
        self._progress = progress

    def _chosen(self, which: str) -> range:
        last = self.history.session.number
        if which == "all":
            return range(1, last + 1)
        if which == "last":  # a session only just begun has nothing to show yet
            just_begun = last > 1 and len(self.history.session.live) == 1
            return range(last - just_begun, last - just_begun + 1)
        span = re.fullmatch(r"(\d{1,9})(?: ?[-–] ?(\d{1,9}))?", which.strip())
        if span and 1 <= int(span[1]) <= int(span[2] or span[1]) <= last:
            return range(int(span[1]), int(span[2] or span[1]) + 1)
        known = "1" if last == 1 else f"1 to {last}, a range such as 1-{last}"
        raise Refusal(f"There is no session {quoted(which)}; choose {known}, last or all.")

    def posts(self) -> Iterator[Post]:
        """One at a time, since a long campaign's pages are large once parsed."""
        none_left = not set(self.sessions) & set(self.history.folder.pages())
        for number in self._progress(self.sessions):
            page = self.history.folder.page(number)
            if page.exists() or none_left:
                yield read_post(self.history, number, self.warnings)
            else:
                self.warnings.append(f"{page} is missing, so that session is left out.")

    def body(self, post: Post, pictures: Pictures) -> list[Block]:
        return pictures.relink(at_detail(post, self.order.detail))

    def preface(self, post: Post) -> list[Block]:
        before = post.number - 1
        if self.order.previously and self.history.folder.page(before).exists():
            return previously(read_post(self.history, before, []))
        return []

    def pictures(self, address: Callable[[str], str] | None, *, remote: bool = True) -> Pictures:
        return Pictures(self.history.folder, self.warnings, address, remote=remote)

    def title(self, posts: Sequence[Post]) -> str:
        if len(posts) == 1:
            return f"{self.campaign}, {posts[0].label}"
        return f"{self.campaign}, Sessions {self.sessions[0]}–{self.sessions[-1]}"
