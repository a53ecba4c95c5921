"""The export formats and options. Kept apart from the writers, which are slow to import."""

import re
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from regnal.text.refusal import Refusal
from regnal.text.words import listed, quoted


class Format(Struct, frozen=True):
    """An export format. Its writers are named as `module:function` within this package."""

    purpose: str
    document: str = ""  # writes it as one text
    suffix: str = ".md"
    folder: str = ""  # writes it as many files, which is the usual way if it has both
    sessions: str = "last"  # the default
    web: bool = False  # whole web pages, which load no remote picture


FORMATS = {
    "markdown": Format("for Reddit or Bear Blog", "documents:markdown"),
    "html": Format("one page, to read or print", "documents:html", ".html", web=True),
    "blogger": Format("for WordPress, Ghost or Blogger", "documents:blogger", "-blogger.html"),
    "hugo": Format("posts for a Hugo site", "blogs:document", folder="blogs:files"),
    "jekyll": Format("posts for a Jekyll site", "blogs:document", folder="blogs:files"),
    "lonelog": Format("a log in the notation of solo players", "lonelog:document", "-lonelog.md"),
    "obsidian": Format("linked notes for a vault", folder="vault:files", sessions="all"),
    "site": Format(
        "the whole campaign, with its maps", folder="site:files", sessions="all", web=True
    ),
    "json": Format("for other tools", "to_json:document", ".json", sessions=""),
}
CHAPTERS = ("chapter", "play")  # the details that have an opening and a closing
DETAILS = (*CHAPTERS, "full", "report", "story", "summary")
_FLAGS = ("previously", "force", "private")

Progress = Callable[[Sequence[int]], Iterable[int]]  # may show a progress bar


class Order(Struct, frozen=True):
    format: str
    sessions: str = ""
    detail: str = "full"
    previously: bool = False
    base_url: str = ""
    force: bool = False
    private: bool = False  # the JSON of the database, whatever the pages say

    def __post_init__(self) -> None:
        choices = (self.format, FORMATS, "format"), (self.detail, DETAILS, "detail")
        for value, known, what in choices:
            if value not in known:
                raise Refusal(f"There is no {what} {quoted(value)}; choose {listed(known, 'or')}.")
        if self.private and self.format != "json":
            raise Refusal("--private is only for JSON; every other format is for publishing.")
        if self.base_url and not re.fullmatch(r"https?://[^\s/<>\"]+[^\s<>\"]*", self.base_url):
            raise Refusal("--base-url must be a whole address, such as https://example.org/war/.")


def order_from_words(typed: str) -> Order:
    """Reads options such as `html; story; 2-3`. After the format, they may come in any order."""
    format, *words = re.split(r"[;\s]+", typed.lower().strip("; "))
    words = [word.removeprefix("--") for word in words]
    previously, force, private = (flag in words for flag in _FLAGS)
    detail = next((word for word in words if word in DETAILS), "full")
    sessions = "".join(word for word in words if word not in (*DETAILS, *_FLAGS))
    return Order(format, sessions, detail, previously, force=force, private=private)
