"""Formats that are one document: markdown, html, the book of chapters, blogger and json."""

from collections.abc import Iterator
from urllib.parse import quote

from markupsafe import Markup
from msgspec import Struct

from regnal.export.files import Files
from regnal.export.job import Job, Post, templates
from regnal.export.pictures import Pictures
from regnal.export.published.blocks import Block, demoted, map_picture, plain_block
from regnal.export.record import labels
from regnal.export.record.incidents import EPILOGUE
from regnal.export.record.record import Record
from regnal.export.record.subjects import Subject
from regnal.export.to_html import to_html
from regnal.export.to_json import to_json
from regnal.export.to_markdown import MarkdownWriter
from regnal.text.refusal import Refusal
from regnal.text.words import shorten


def joined(job: Job, posts: list[Post], pictures: Pictures) -> list[Block]:
    """Several sessions go under a heading each, with their own headings a level down."""
    blocks = list(posts[0].previously)
    for post in posts:
        body = job.body(post, pictures)
        if len(posts) > 1:
            body = [plain_block(post.label, 2), *demoted(body)]
        blocks += body
    return blocks


def markdown(job: Job, pictures_folder: str) -> tuple[str, Files]:
    posts, writer = list(job.posts()), MarkdownWriter(for_site_builder=False)
    pictures = job.pictures(lambda name: quote(f"{pictures_folder}/{name}"))
    body = writer.write(joined(job, posts, pictures))
    return f"# {writer.text(job.title(posts))}\n\n{body}".rstrip() + "\n", pictures.carried


def html(job: Job, _pictures_folder: str) -> tuple[str, Files]:
    posts, switch = list(job.posts()), job.has_switch
    if job.order.detail == "chapter" and (posts[1:] or job.order.sessions == "all"):
        return book(job, posts), {}
    blocks = joined(job, posts, job.pictures(None, remote=False))
    page = templates().get_template("post.html")
    heads = {"campaign": job.campaign, "title": job.title(posts), "posts": posts}
    return page.render(heads, body=to_html(blocks, switch=switch), switch=switch), {}


def blogger(job: Job, _pictures_folder: str) -> tuple[str, Files]:
    return to_html(joined(job, list(job.posts()), job.pictures(None)), inline_styles=True), {}


def json(job: Job, _pictures_folder: str) -> tuple[str, Files]:
    for number in () if job.order.private else job.sessions:
        try:
            job.warnings += job.view.page(number).remarks
        except Refusal as refusal:
            job.warnings.append(f"{refusal} Until then, that session's words are left out.")
    return to_json(job.view, private=job.order.private), {}


class BookPart(Struct):
    number: int  # 0 for an epilogue
    title: str
    body: Markup


def book(job: Job, posts: list[Post]) -> str:
    pictures, parts = job.pictures(None, remote=False), []
    for number, post in enumerate(posts, 1):
        blocks = (post.previously if number == 1 else []) + job.body(post, pictures)
        end = next((at for at, it in enumerate(blocks) if it.anchor.startswith(EPILOGUE)), None)
        title = f"Chapter {number}" if post.title == f"Session {post.number}" else post.title
        parts.append(BookPart(number, title, to_html(demoted(blocks[:end]))))
        if end is not None:
            parts.append(BookPart(0, blocks[end].lines[0], to_html(demoted(blocks[end + 1 :]))))
    for view in job.record.land.views[-1:] if not parts[-1].number else ():
        last_map = map_picture(view.hexmap, "map-at-the-end", "The map at the end")
        parts[-1].body += to_html(pictures.relink([last_map]))
    page = templates().get_template("book.html")
    chapters, cast = [each for each in parts if each.number], list(_cast(job.record))
    return page.render(
        campaign=job.campaign, posts=posts, parts=parts, chapters=chapters, cast=cast
    )


def _cast(record: Record) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Returns each faction with its people as they first were, so as to give nothing away."""
    sides: dict[Subject | None, list[tuple[str, str]]] = {}
    for faction in record.subjects.of_kind("faction"):
        sides[faction] = []
    for person in record.subjects.of_kind("character"):
        ties, get = person.first_ties or [], record.subjects.get
        words = [tie.text for tie in ties if tie.label in (labels.OFFICE, labels.NOTE) and tie.text]
        bonds = ((tie.text, get(tie.other)) for tie in ties if tie.label == labels.BOND)
        words += [f"{what} of {other.name}" for what, other in bonds if other]
        trait = [each.text for each in person.facts[:1] if not each.turn]
        about = "; ".join(filter(None, (", ".join(words), *trait)))
        side = next((get(tie.other) for tie in ties if tie.label == labels.FACTION), None)
        sides.setdefault(side, []).append((person.name, shorten(about, 200)))
    return ((side.name if side else "Others", people) for side, people in sides.items())
