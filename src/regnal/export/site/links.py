"""Where each page and each turn is, and names in the text as links to them."""

import re
from bisect import bisect, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from urllib.parse import quote

from markdown_it.common.utils import escapeHtml
from markupsafe import Markup
from msgspec import Struct

from regnal.export.record.model import MapView, Subject
from regnal.export.record.record import Record
from regnal.storage.home import slug
from regnal.text.words import mid_sentence

_WORD = re.compile(r"\w+")
_TAG = re.compile(r"<[^<>]*>")
_UNLINKED = re.compile(r"<(a|h\d|code)\b.*?</\1>", re.DOTALL)
TURNS_A_PAGE = 50
CHRONICLE, MAP, WAR_MAP = "chronicle", "map", "war-map"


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
        self._addresses = {subject: quote(page) for subject, page in self.pages.items()}
        earlier = [(name, each) for each in self.pages for name in each.names]
        named = {
            escapeHtml(form): subject
            for name, subject in [*earlier, *((each.name, each) for each in reversed(self.pages))]
            for form in (name, mid_sentence(name))
            if len(name) > 1
        }
        self._short = {
            word: it for word, it in _short_names(self.pages).items() if word not in named
        }
        self._by_last_word: dict[str, dict[str, Subject]] = defaultdict(dict)
        for name, subject in named.items():
            self._by_last_word[["", *_WORD.findall(name)][-1]][name] = subject

    def to(self, target: Subject | MapView) -> str:
        """Returns the address from the site's root."""
        return map_page(target) if isinstance(target, MapView) else self._addresses.get(target, "")

    def linked(self, html: str, root: str) -> Markup:
        """Returns the page with its names linked. Of the thousands, only those it has are tried.

        A short name is left out where the page also has it as a common word, in lower case.
        """
        held = {"", *_WORD.findall(_TAG.sub(" ", html))}
        short = {word for word in self._short.keys() & held if word.lower() not in held}
        subjects = {word: self._short[word] for word in short}
        for word in self._by_last_word.keys() & held:
            subjects |= self._by_last_word[word]
        return _linked(html, {name: root + self.to(it) for name, it in subjects.items()}, short)


def _short_names(subjects: Iterable[Subject]) -> dict[str, Subject]:
    """Returns the words that mean one faction, or else one person: `Varn`, `Korr`."""
    people: dict[str, list[Subject]] = defaultdict(list)
    factions: dict[str, list[Subject]] = defaultdict(list)
    for subject in subjects:
        if (words := subject.name.split())[1:] and subject.kind == "faction":
            factions[words[-1]].append(subject)
        elif words[1:] and subject.kind == "character":
            for word in {words[0], words[-1]} - {"The"}:
                people[word].append(subject)
    meanings = (people | factions).items()
    return {
        word: meant[0]
        for word, meant in meanings
        if len(meant) == 1 and len(word) > 2 and word.isalpha() and word[0].isupper()
    }


def _linked(html: str, addresses: dict[str, str], short: set[str]) -> Markup:
    """Makes each name a link where it first stands in a paragraph."""
    closed = [at for each in _UNLINKED.finditer(html) for at in each.span()]
    paragraphs: dict[str, int] = {}  # by address: where the last one with that link begins

    def link(found: re.Match[str]) -> str:
        name, at = found[0], found.start()
        before, paragraph = html[at - 1], html.rfind("<p", 0, at)
        if (
            paragraphs.get(addresses[name]) == paragraph
            or before.isalnum()
            or before in "&_"
            or html.rfind("<", 0, at) > html.rfind(">", 0, at)  # within a tag
            or bisect(closed, at) % 2
            or (name in short and _is_in_longer_name(html, at, found.end()))
        ):
            return name
        paragraphs[addresses[name]] = paragraph
        return f'<a class="name" href="{addresses[name]}">{name}</a>'

    longest_first = sorted(addresses, key=lambda name: (-len(name), name))
    held = "|".join(re.escape(name) for name in longest_first if name in html)
    return Markup(re.sub(rf"(?:{held})(?!\w)", link, html) if held else html)


def _is_in_longer_name(html: str, start: int, end: int) -> bool:
    """Whether it is part of another name, such as `Varn Castle` or `old Ulla Varn`."""
    before = html[max(0, start - 60) : start].rpartition(">")[2].split()[-2:]
    follows_name = len(before) == 2 and before[1].isalpha() and before[1].istitle()
    is_followed = html[end : end + 1] == " " and html[end + 1 : end + 2].isupper()
    return (follows_name and before[0][-1] not in ".!?") or is_followed


class TurnLinks(Struct):
    number: int
    title: str
    pages: dict[str, str]  # by what they show


class Turns:
    """The chronicle and the war map have a page for each span of turns, if there are several."""

    def __init__(self, record: Record, story_links: dict[str, str]) -> None:
        self._record, self._story_links = record, story_links
        self._view_turns = [view.turn for view in record.land.views]
        runs = groupby(record.war.turns, lambda turn: (turn - 1) // TURNS_A_PAGE)
        self._spans = {index: list(run) for index, run in runs}
        self.spans = list(self._spans.values())

    def page(self, what: str, turn: int) -> str:
        if len(self.spans) < 2:
            return f"{what}.html"
        return f"{what}/from-turn-{(turn - 1) // TURNS_A_PAGE * TURNS_A_PAGE + 1}.html"

    def address(self, what: str, turn: int) -> str:
        """The map has a page only for a turn that changed it, so that of an earlier may serve."""
        if what != MAP:
            return f"{self.page(what, turn)}#turn-{turn}" if turn in self._record.war.turns else ""
        place = bisect_right(self._view_turns, turn)
        return map_page(self._record.land.views[place - 1]) if place else ""

    def links(self, turn: int) -> TurnLinks:
        pages = {"story": self._story_links.get(f"turn-{turn}", "")}
        pages |= {what: self.address(what, turn) for what in (CHRONICLE, MAP, WAR_MAP)}
        return TurnLinks(turn, self._record.turn_title(turn), pages)

    def jumps(self, what: str, near: int) -> list[tuple[str, str]]:
        """Returns a label and an address for each turn of one span, and for each other span."""
        own = self._spans.get(max(0, near - 1) // TURNS_A_PAGE, [])
        jumps = [("Start", self.address(what, 0))]
        for span in self.spans:
            if span is own:
                jumps += [(str(turn), self.address(what, turn)) for turn in span]
            else:
                jumps.append(
                    (
                        f"{span[0]}–{span[-1]}" if span[1:] else str(span[0]),
                        self.address(what, span[0]),
                    )
                )
        return [(label, address) for label, address in jumps if address]
