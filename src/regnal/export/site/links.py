"""Where each page is, and names in the text as links to them."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from markdown_it.common.utils import escapeHtml
from markupsafe import Markup

from regnal.export.record.model import Happening, MapView, Subject
from regnal.storage.home import slug

_WORD = re.compile(r"\w+")
_UNLINKED = re.compile(r"(<(?:a|h\d|code)\b.*?</(?:a|h\d|code)>|<[^>]*>)", re.DOTALL)
_NEW_PARAGRAPH = ("<p", "<blockquote")


def session_page(number: int) -> str:
    return f"sessions/{number:03}.html"


def map_page(view: MapView) -> str:
    return f"maps/turn-{view.turn}.html"


class Links:
    def __init__(self, subjects: Iterable[Subject]) -> None:
        self.pages: dict[Subject, str] = {}
        taken = set()
        for subject in subjects:
            stem = f"{subject.kind}s/{slug(subject.name)}"
            self.pages[subject] = f"{stem}--{subject.id}.html" if stem in taken else f"{stem}.html"
            taken.add(stem)
        earlier = [(name, each) for each in self.pages for name in each.names]
        self._named = {
            escapeHtml(form): subject
            for name, subject in [*earlier, *((each.name, each) for each in reversed(self.pages))]
            for form in (name, re.sub("^The ", "the ", name))
            if len(name) > 1
        }
        longest_first = sorted(self._named, key=len, reverse=True)
        self._words = {name: set(_WORD.findall(name)) for name in longest_first}

    def to(self, target: Subject | Happening | MapView) -> str:
        """From the site's root."""
        if isinstance(target, Happening):
            return f"{session_page(target.session)}#{target.anchor}"
        return map_page(target) if isinstance(target, MapView) else quote(self.pages[target])

    def in_text(self, html: str, root: str) -> Markup:
        """Each name is a link where it first stands in a paragraph."""
        linked: set[Subject] = set()

        def link(found: re.Match[str]) -> str:
            if (subject := self._named[found[0]]) in linked:
                return found[0]
            linked.add(subject)
            return f'<a class="name" href="{root}{self.to(subject)}">{found[0]}</a>'

        # Only the names that this page could hold: a long campaign has thousands.
        words = set(_WORD.findall(html))
        names = "|".join(re.escape(name) for name, own in self._words.items() if own <= words)
        pattern = re.compile(rf"(?<![\w&])(?:{names or '(?!)'})(?!\w)")
        pieces = _UNLINKED.split(html)
        for index, piece in enumerate(pieces):
            if index % 2 == 0:
                pieces[index] = pattern.sub(link, piece)
            elif piece.startswith(_NEW_PARAGRAPH):
                linked.clear()
        return Markup("".join(pieces))
