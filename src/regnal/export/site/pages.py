"""Every file of the site."""

from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from regnal.export.detail import at_detail, opening_words
from regnal.export.job import Job, templates
from regnal.export.map_svg import map_svg
from regnal.export.post import Post
from regnal.export.record.model import MapView
from regnal.export.record.subjects import KINDS
from regnal.export.site import chronicle, war_map
from regnal.export.site.links import Links, session_page
from regnal.export.to_html import to_html
from regnal.export.writing import Files, Output
from regnal.text.hexmap import HUES

FEED_ENTRIES = 20
# What is the site's own, if an export wrote it. A post exported beside it is not.
_OWN = [
    *(f"{folder}s/*" for folder in ("session", "picture", "map", *KINDS)),
    *(f"{kind}s.html" for kind in KINDS),
    *("feed.xml", "war-map.svg", "chronicle.svg", "map.svg", "map.html"),
]


class Session(Struct, frozen=True):
    post: Post  # without its blocks
    page: str
    excerpt: str
    body: Markup
    for_feed: str


def files(job: Job, _root: Path) -> Output:
    record = job.record
    sessions, turn_links, written = _read(job)
    subjects = {kind: found for kind in KINDS if (found := record.subjects.of_kind(kind))}
    links = Links(subject for each in subjects.values() for subject in each)
    maps, bands = war_map.war_maps(record.war), chronicle.bands(list(record.war.turns.values()))
    views = record.land.views

    def drawn(view: MapView, root: str, room: int = 0) -> str:
        return map_svg(view.hexmap, lambda name: root + links.to(view.places[name]), room)

    shared = {
        "campaign": job.campaign,
        "base_url": job.order.base_url and job.order.base_url.rstrip("/") + "/",
        "switch": job.has_switch,
        "sessions": sessions,
        "subjects": subjects,
        "turns": record.war.turns,
        "views": views,
        "drawn": drawn,
        "turn_title": record.turn_title,
        "turn_links": turn_links,
        "war_maps": maps,
        "bands": bands,
        "link": links.to,
        "hues": HUES,
    }

    def render(path: str, template: str = "", **values: object) -> None:
        page = templates().get_template(template or path)
        written[path] = page.render(shared, root="../" * path.count("/"), **values).encode()

    for place, session in enumerate(sessions):
        render(session.page, "session.html", place=place, body=links.in_text(session.body, "../"))
    for kind in subjects:
        render(f"{kind}s.html", "subjects.html", kind=kind)
    for subject, page in links.pages.items():
        render(page, "subject.html", subject=subject)
    for path in ("index.html", "sessions.html", "war-map.html", "chronicle.html", "style.css"):
        render(path)
    for place, view in enumerate(views):
        render(links.to(view), "map.html", place=place)
    if views:
        render("map.html", place=len(views) - 1)
        written["map.svg"] = drawn(views[-1], "").encode()
    for path, wanted in (("war-map.svg", maps), ("chronicle.svg", bands)):
        if wanted:
            render(path)
    if job.order.base_url:
        render("feed.xml", entries=sessions[: -FEED_ENTRIES - 1 : -1])
    return Output(written, "index.html", swept=_OWN)


def _read(job: Job) -> tuple[list[Session], dict[str, str], Files]:
    """The sessions, the address of each turn by its anchor, and the pictures."""
    pictures = job.pictures(lambda name: f"../pictures/{quote(name)}", remote=False)
    sessions, turn_links = [], dict[str, str]()
    for post in job.posts(with_past=True):
        page, excerpt = session_page(post.number), opening_words(post.blocks, 220)
        for block in post.blocks:
            if block.starts_turn:
                turn_links.setdefault(block.anchor, f"{page}#{block.anchor}")
        blocks = post.previously + job.body(post, pictures)
        for_feed = to_html(at_detail(blocks, "full")) if job.order.base_url else ""
        body = to_html(blocks, anchors=True, switch=job.has_switch)
        sessions.append(Session(replace(post, blocks=[]), page, excerpt, body, for_feed))
    return sessions, turn_links, {f"pictures/{n}": data for n, data in pictures.carried.items()}
