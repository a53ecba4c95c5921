"""The whole campaign as static files."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from urllib.parse import quote

from regnal.campaign.annals import Annals, Deed
from regnal.export import chronicle, war_map
from regnal.export.job import Files, Job, templates
from regnal.export.site_index import SessionCard, SiteIndex
from regnal.export.to_html import to_html
from regnal.systems.factions.model import Realm

FEED_ENTRIES = 20


def site_files(job: Job) -> Files:
    index = SiteIndex(Annals(job.history), job.sessions)
    base_url = job.order.base_url and job.order.base_url.rstrip("/") + "/"
    files: Files = {}

    def render(path: str, template: str, **values: object) -> None:
        page = templates().get_template(template)
        root = "../" * path.count("/")
        shared = {"campaign": job.campaign, "index": index, "base_url": base_url, "root": root}
        files[path] = page.render(shared | values).encode()

    pictures = job.pictures(lambda name: f"../pictures/{quote(name)}", remote=False)
    bodies = []
    for post in job.posts():
        index.add(post)
        bodies.append(to_html(job.preface(post) + job.body(post, pictures), anchors=True))
    cards: list[SessionCard | None] = [None, *index.sessions, None]
    for before, card, after, body in zip(cards, index.sessions, cards[2:], bodies, strict=False):
        render(card.page, "session.html", card=card, before=before, after=after, body=body)
    files |= {f"pictures/{name}": data for name, data in pictures.carried.items()}

    maps, bands = war_map.war_maps(index), chronicle.bands(index)
    factions = {id: p for id, p in index.parties.items() if id not in index.annals.conflicts}
    conflicts = {id: p for id, p in index.parties.items() if id in index.annals.conflicts}
    goals = {id: index.published(index.annals.state[Realm].factions[id].goal) for id in factions}
    lists = {
        "factions": factions,
        "conflicts": conflicts,
        "goals": goals,
    }
    render("index.html", "front.html", maps=maps, bands=bands, **lists)
    render("war-map.html", "war-map.html", maps=maps)
    render("chronicle.html", "chronicle.html", bands=bands)
    if maps:
        render("war-map.svg", "war-map.svg", map=maps[-1])
        render("chronicle.svg", "chronicle.svg", bands=bands)
    for id, values in _party_pages(index):
        template = "faction.html" if id in factions else "conflict.html"
        render(index.parties[id].page, template, id=id, party=index.parties[id], **values, **lists)
    render("style.css", "style.css")
    if base_url:
        latest = list(zip(index.sessions, bodies, strict=True))[: -FEED_ENTRIES - 1 : -1]
        render("feed.xml", "feed.xml", entries=latest)
    return files


def _party_pages(index: SiteIndex) -> Iterator[tuple[int, dict[str, object]]]:
    deeds: dict[int | None, list[Deed]] = defaultdict(list)
    for deed in index.deeds:
        deeds[deed.action.faction].append(deed)
        deeds[deed.action.conflict].append(deed)
    facts = defaultdict(list)
    for fact in index.annals.facts.values():
        if text := index.published(fact.text):
            facts[fact.about].append((text, fact))
    for id in index.parties:
        turns = [(turn, list(group)) for turn, group in groupby(deeds[id], key=lambda d: d.turn)]
        successes = sum(deed.action.success for deed in deeds[id])
        yield (
            id,
            {"turns": turns, "facts": facts[id], "actions": len(deeds[id]), "successes": successes},
        )
