"""What can be asked of an export. Kept apart from the exporters, which are slow to import."""

import re
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from regnal.text.refusal import Refusal
from regnal.text.words import listed, quoted

FORMATS = {
    "markdown": "for WordPress, Reddit or Bear Blog",
    "html": "one page, to read, print or paste",
    "blogger": "a fragment for Blogger's HTML view",
    "hugo": "posts for a Hugo site",
    "jekyll": "posts for a Jekyll site",
    "site": "the whole campaign, with its war map",
    "json": "for other tools",
}
DETAILS = ("full", "story", "summary")

Progress = Callable[[Sequence[int]], Iterable[int]]  # goes through the sessions, visibly or not


class Order(Struct, frozen=True):
    format: str
    sessions: str = ""
    detail: str = "full"
    previously: bool = False
    base_url: str = ""
    force: bool = False

    def __post_init__(self) -> None:
        for value, known, what in (
            (self.format, FORMATS, "format"),
            (self.detail, DETAILS, "detail"),
        ):
            if value not in known:
                raise Refusal(f"There is no {what} {quoted(value)}; choose {listed(known, 'or')}.")
        if self.base_url and not re.fullmatch(r"https?://[^\s/<>\"]+[^\s<>\"]*", self.base_url):
            raise Refusal("--base-url must be a whole address, such as https://example.org/war/.")


def order_from_words(typed: str) -> Order:
    """`html; story; 2-3`: after the format, the words may come in any order."""
    format, *words = re.split(r"[;\s]+", typed.lower().strip("; "))
    flags = ("previously", "force")
    words = [word.removeprefix("--") for word in words]
    detail = next((word for word in words if word in DETAILS), "full")
    sessions = "".join(word for word in words if word not in (*DETAILS, *flags))
    return Order(format, sessions, detail, "previously" in words, force="force" in words)
