"""Where each page is, and names in the text as links to them."""

import re
from collections import defaultdict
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
        self._by_last_word: dict[str, list[str]] = defaultdict(list)
        for name in self._named:
            self._by_last_word[["", *_WORD.findall(name)][-1]].append(name)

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
        pieces = _UNLINKED.split(html)
        text = " ".join(pieces[::2])
        words = self._by_last_word.keys() & {"", *_WORD.findall(text)}
        held = (name for word in words for name in self._by_last_word[word] if name in text)
        names = "|".join(map(re.escape, sorted(held, key=lambda name: (-len(name), name))))
        pattern = re.compile(rf"(?<![\w&])(?:{names or '(?!)'})(?!\w)")
        for index, piece in enumerate(pieces):
            if index % 2 == 0 and len(piece) > 1:
                pieces[index] = pattern.sub(link, piece)
            elif piece.startswith(_NEW_PARAGRAPH):
                linked.clear()
        return Markup("".join(pieces))
