"""The static site: its pages, and the links between them."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from markdown_it.common.utils import escapeHtml
from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from regnal.export import charts
from regnal.export.detail import at_detail, opening_words, weightiest
from regnal.export.files import Files, Output
from regnal.export.job import Job, Post
from regnal.export.maps.drawing import least_room, map_svg
from regnal.export.record.record import KINDS, MapView, Record
from regnal.export.record.subjects import HistoryLine, Subject, short_names
from regnal.export.rendering import render
from regnal.export.to_html import to_html
from regnal.state.roster import CHARACTER
from regnal.storage.disk import replace_whole
from regnal.storage.folder import slug
from regnal.text.hexmap import HUES
from regnal.text.words import mid_sentence

_WORD = re.compile(r"\w+")
_TAG = re.compile(r"<[^<>]*>")
_UNLINKED = re.compile(r"<(a|h\d|code)\b.*?</\1>", re.DOTALL)
TURNS_A_PAGE = 50
CHRONICLE, MAP, WAR_MAP = "chronicle", "map", "war-map"
FEED_ENTRIES = 20
_OWN_MAP = "maps/picture.jpg"
LONGEST_HISTORY = 24  # lines on a subject's page, besides its own deeds and its turning points
_TURNING_POINT = 50  # the weight of a conquest
_TOLD_BY_PLAYER = 45  # added to a history line's weight
# The files that an export may delete. A post exported into the same folder must stay.
_OWN = [
    *(f"{folder}s/*" for folder in ("session", "picture", "map", *KINDS)),
    *(f"{kind}s.html" for kind in KINDS),
    *("chronicle/*", "war-map/*"),
    *("feed.xml", "war-map.svg", "chronicle.svg", "map.svg", "map.html"),
]


def session_page(number: int) -> str:
    return f"sessions/{number:03}.html"


def map_page(view: MapView) -> str:
    return f"maps/turn-{view.turn}.html"


class Links:
    """Gives each subject a page, and links its name to that page."""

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
        short = short_names(self.pages)
        self._short = {word: subject for word, subject in short.items() if word not in named}
        self._by_last_word: dict[str, dict[str, Subject]] = defaultdict(dict)
        for name, subject in named.items():
            self._by_last_word[["", *_WORD.findall(name)][-1]][name] = subject

    def to(self, target: Subject | MapView) -> str:
        """Returns the address from the site's root."""
        return map_page(target) if isinstance(target, MapView) else self._addresses.get(target, "")

    def linked(self, html: str, root: str) -> Markup:
        """Returns the HTML with its names linked. For speed, only the words it has are looked up.

        A short name is left out where the page also has it as a common word, in lower case.
        """
        held = {"", *_WORD.findall(_TAG.sub(" ", html))}
        short = {word for word in self._short.keys() & held if word.lower() not in held}
        subjects = {word: self._short[word] for word in short}
        for word in self._by_last_word.keys() & held:
            subjects |= self._by_last_word[word]
        return _linked(html, {name: root + self.to(it) for name, it in subjects.items()}, short)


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
    """Finds each turn's pages. The chronicle and the war map have one for each span of turns."""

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
        """Returns the turn's address, or "". For the map, it is that of the latest change."""
        if what != MAP:
            return f"{self.page(what, turn)}#turn-{turn}" if turn in self._record.war.turns else ""
        place = bisect(self._view_turns, turn)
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
                label = f"{span[0]}–{span[-1]}" if len(span) > 1 else str(span[0])
                jumps.append((label, self.address(what, span[0])))
        return [(label, address) for label, address in jumps if address]


class SessionPage(Struct):
    post: Post  # without its blocks, which are large
    page: str
    excerpt: str
    body: str  # HTML, with no name linked yet
    for_feed: str
    anchors: set[str]  # of the events that it tells


def files(job: Job, _root: Path) -> Output:
    job.pictures.address = lambda name: f"../pictures/{quote(name)}"
    job.pictures.map_suffix = ".svg"
    sessions: list[SessionPage] = []
    turn_links: dict[str, str] = {}  # the address of each turn in the story, by its anchor
    for post in job.posts(with_past=True):
        sessions.append(_session_page(job, post))
        for block in post.blocks:
            if block.starts_turn:
                turn_links.setdefault(block.anchor, f"{sessions[-1].page}#{block.anchor}")
    site = Site(job, sessions, turn_links)
    site.write_sessions()
    site.write_subjects()
    site.write_maps()
    site.write_turns()
    site.write_front_page()
    if site.base_url and sessions:
        id = _feed_id(job.history.folder.data / "feed-id", site.base_url)
        site.render("feed.xml", id=id, entries=sessions[: -FEED_ENTRIES - 1 : -1])
    return Output(job.pictures.files_in("pictures") | site.files, "index.html", swept=_OWN)


def _feed_id(kept: Path, base_url: str) -> str:
    """Returns the feed's first address, since its id must outlast a move (RFC 4287, 4.2.6)."""
    with suppress(OSError, ValueError):
        if not kept.exists():
            replace_whole(kept, f"{base_url}\n".encode())
        return kept.read_text(encoding="utf-8-sig").strip() or base_url
    return base_url


def _session_page(job: Job, post: Post) -> SessionPage:
    excerpt = opening_words(post.blocks, 220)
    blocks = post.previously + job.body(post)
    for_feed = str(to_html(at_detail(blocks, "full"))) if job.order.base_url else ""
    body = str(to_html(blocks, anchors=True, switch="report" * job.has_switch, fold=True))
    bare, page = replace(post, blocks=[], previously=[]), session_page(post.number)
    return SessionPage(bare, page, excerpt, body, for_feed, {each.anchor for each in blocks})


class Site:
    def __init__(self, job: Job, sessions: list[SessionPage], turn_links: dict[str, str]) -> None:
        self.files: Files = {}
        self.base_url = job.order.base_url and job.order.base_url.rstrip("/") + "/"
        self._record, self._sessions = job.record, sessions
        self._anchors = {each.post.number: each.anchors for each in sessions}
        by_kind = {kind: job.record.subjects.of_kind(kind) for kind in KINDS}
        by_kind[CHARACTER].sort(key=lambda each: not each.hero)
        self._subjects = {kind: subjects for kind, subjects in by_kind.items() if subjects}
        self._links = Links(subject for each in self._subjects.values() for subject in each)
        self._turns = Turns(job.record, turn_links)
        self._shared = {
            "campaign": job.campaign,
            "base_url": self.base_url,
            "switch": job.has_switch,
            "kinds": list(self._subjects),
            "has_map": bool(job.record.land.views),
            "has_war": bool(job.record.war.arrangements or job.record.war.latest.factions),
            "has_turns": bool(self._turns.spans),
            "hues": HUES,
            "link": self._links.to,
            "address": self._address,
            "drawn": self._drawn,
            "least_room": least_room,
            "bands": charts.bands,
            "war_maps": charts.war_maps,
        }

    def render(self, path: str, template: str = "", **values: object) -> None:
        root = "../" * path.count("/")
        self.files[path] = render(template or path, **self._shared, root=root, **values).encode()

    def _address(self, line: HistoryLine) -> str:
        """Returns where the story tells it, or "" if this level of detail leaves it out."""
        is_told = line.anchor in self._anchors.get(line.session, ())
        return f"{session_page(line.session)}#{line.anchor}" if is_told else ""

    def _drawn(self, view: MapView, root: str, room: int) -> Markup:
        def link(name: str) -> str:
            return root + self._links.to(view.places[name])

        # A picture within a file of its own is not loaded, so there it is embedded.
        return Markup(map_svg(view.hexmap, link, room, root + _OWN_MAP if room else ""))

    def write_sessions(self) -> None:
        for place, session in enumerate(self._sessions):
            self.render(
                session.page,
                "session.html",
                post=session.post,
                body=self._links.linked(session.body, "../"),
                earlier=self._sessions[max(0, place - 1) : place],
                later=self._sessions[place + 1 : place + 2],
            )
        self.render("sessions.html", sessions=self._sessions)

    def write_subjects(self) -> None:
        for kind, subjects in self._subjects.items():
            self.render(f"{kind}s.html", "subjects.html", kind=kind, subjects=subjects)
        for subject, page in self._links.pages.items():
            history = subject.history
            own = [line for line in history if line.actor]
            if subject.kind == "faction":
                own = [line for line in own if line.actor is subject]
            rest = [it for it in history if it.actor is not subject and it.weight < _TURNING_POINT]
            weights = [line.weight + (_TOLD_BY_PLAYER if line.story else 0) for line in rest]
            left_out = {*map(id, rest)} - {*map(id, weightiest(rest, weights, LONGEST_HISTORY))}
            self.render(
                page,
                "subject.html",
                subject=subject,
                score=(sum(bool(each.success) for each in own), len(own)),
                history=self._record.by_turn(it for it in history if id(it) not in left_out),
                left_out=left_out,
            )

    def write_maps(self) -> None:
        views = self._record.land.views
        steps = [(self._links.to(view), self._record.turn_title(view.turn)) for view in views]
        for place, view in enumerate(views):
            for path in (steps[place][0], "map.html") if view is views[-1] else steps[place][:1]:
                self.render(
                    path,
                    "map.html",
                    view=view,
                    turn=self._turns.links(view.turn),
                    jumps=self._turns.jumps(MAP, view.turn),
                    earlier=steps[max(0, place - 1) : place],
                    later=steps[place + 1 : place + 2],
                )
        if views:
            self.files["map.svg"] = self._drawn(views[-1], "", 0).encode()
        if views and (picture := views[-1].hexmap.picture):
            self.files[_OWN_MAP] = picture.jpeg

    def write_turns(self) -> None:
        """Writes the chronicle and the war map. The pages in the menu show the latest span."""
        war, turns = self._record.war, self._turns
        for span in turns.spans or [[]]:
            first, last = (span[0], span[-1]) if span else (0, 0)
            is_latest = not span or span is turns.spans[-1]
            played = [war.turns[number] for number in span]
            sides = [each for each in war.arrangements if first <= each[0] <= last]
            contents: dict[str, dict[str, object]] = {
                CHRONICLE: {"played": played},
                WAR_MAP: {"sides": sides, "now": war.latest if is_latest else None},
            }
            links = {number: turns.links(number) for number in span}
            for what, values in contents.items():
                jumps = turns.jumps(what, first)
                for path in {turns.page(what, first), f"{what}.html" if is_latest else ""} - {""}:
                    self.render(path, f"{what}.html", turns=links, jumps=jumps, **values)
                is_drawn = span if what == CHRONICLE else charts.war_maps(sides, war.latest)
                if is_latest and is_drawn:
                    self.render(f"{what}.svg", f"{what}.svg", **values)

    def write_front_page(self) -> None:
        war = self._record.war
        played = [war.turns[number] for span in self._turns.spans[-1:] for number in span]
        lately = [each for each in played if each.actions][-1:]
        self.render(
            "index.html",
            sessions=self._sessions,
            heroes=self._record.subjects.heroes(),
            factions=self._subjects.get("faction", []),
            turn_count=len(war.turns),
            views=self._record.land.views[-1:],
            sides=war.arrangements[-1:],
            now=war.latest,
            played=played,
            lately=[(each, self._turns.links(each.number)) for each in lately],
        )
        self.render("style.css")
