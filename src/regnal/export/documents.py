"""The Markdown, HTML and Blogger documents, and the HTML book of chapters."""

from markupsafe import Markup
from msgspec import Struct

from regnal.export.formats import CHAPTERS
from regnal.export.job import Job, is_untitled
from regnal.export.published.blocks import demoted, map_picture
from regnal.export.record import labels
from regnal.export.record.incidents import EPILOGUE
from regnal.export.record.subjects import Subject, Subjects
from regnal.export.rendering import render
from regnal.export.to_html import to_html
from regnal.export.to_markdown import MarkdownWriter
from regnal.state.model import HEIR, LEADER
from regnal.text.words import shorten


def markdown(job: Job) -> str:
    posts, writer = list(job.posts()), MarkdownWriter(for_site_builder=False)
    body = writer.write(job.joined(posts))
    return f"# {writer.text(job.title(posts))}\n\n{body}".rstrip() + "\n"


def html(job: Job) -> str:
    if job.order.detail in CHAPTERS and (len(job.sessions) > 1 or job.order.sessions == "all"):
        return _book(job)
    posts, switch = list(job.posts()), "story" if job.order.detail == "full" else ""
    body = to_html(job.joined(posts), switch=switch, pasted=True)
    heads = {"campaign": job.campaign, "title": job.title(posts), "posts": posts}
    return render("post.html", **heads, body=body, switch=switch)


def blogger(job: Job) -> str:
    return to_html(job.joined(list(job.posts())), inline_styles=True, pasted=True)


class BookPart(Struct):
    number: int  # 0 for an epilogue
    title: str
    body: Markup


def _book(job: Job) -> str:
    job.pictures.map_suffix = ".svg"  # which prints sharply, and is a fraction of the size
    parts: list[BookPart] = []
    days, last_map = [], None
    for post in job.posts():
        days += [post.played] if post.dated else []
        for picture in [each for each in post.blocks if each.caption]:
            hexmap = (picture.inlines[0].children or [])[0].meta["hexmap"]
            if hexmap == last_map:
                post.blocks.remove(picture)
            last_map = hexmap
        blocks = ([] if parts else post.previously) + job.body(post)
        end = next((at for at, it in enumerate(blocks) if it.anchor.startswith(EPILOGUE)), None)
        title = f"Chapter {post.number}" if is_untitled(post.title) else post.title
        parts.append(BookPart(post.number, title, to_html(demoted(blocks[:end]))))
        if end is not None:
            parts.append(BookPart(0, blocks[end].lines[0], to_html(demoted(blocks[end + 1 :]))))
    views = job.record.land.views
    if views and not parts[-1].number:
        picture = map_picture(views[-1].hexmap, "map-at-the-end", "The map at the end")
        parts[-1].body += to_html(job.pictures.relink([picture]))
    subjects = job.record.subjects
    heads = {"campaign": job.campaign, "days": days, "cast": _cast(subjects)}
    heads["heroes"] = subjects.heroes()
    return render("book.html", **heads, parts=parts, chapters=[it for it in parts if it.number])


def _cast(subjects: Subjects) -> list[tuple[str, list[tuple[str, str]]]]:
    """Returns each faction with its people as they first were, so as to give nothing away."""
    sides: dict[Subject | None, list[tuple[str, str]]] = {}
    for faction in subjects.of_kind("faction"):
        sides[faction] = []
    offices: set[tuple[Subject | None, str]] = set()
    for person in subjects.of_kind("character"):
        ties, get = person.first_ties or [], subjects.get
        side = next((get(tie.other) for tie in ties if tie.label == labels.FACTION), None)
        # Whoever came later to a leader's or an heir's office is listed without it.
        ties = [it for it in ties if it.label != labels.OFFICE or (side, it.text) not in offices]
        offices |= {(side, it.text) for it in ties if it.text in (LEADER, HEIR)}
        words = [tie.text for tie in ties if tie.label in (labels.OFFICE, labels.NOTE) and tie.text]
        bonds = ((tie.text, get(tie.other)) for tie in ties if tie.label == labels.BOND)
        words += [f"{what} of {other.name}" for what, other in bonds if other]
        trait = [each.text for each in person.facts[:1] if not each.turn]
        about = "; ".join(filter(None, (", ".join(words), *trait)))
        sides.setdefault(side, []).append((person.name, shorten(about, 200)))
    return [(side.name if side else "Others", people) for side, people in sides.items()]
