"""Several chapters as one page, with a title page, contents and a cast, to read or to print."""

from collections.abc import Iterator

from markupsafe import Markup
from msgspec import Struct

from regnal.export.job import Job, templates
from regnal.export.making import demoted, map_picture
from regnal.export.meaning import EPILOGUE
from regnal.export.post import Post
from regnal.export.record import labels
from regnal.export.record.model import Subject
from regnal.export.record.record import Record
from regnal.export.to_html import to_html
from regnal.text.words import shorten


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
