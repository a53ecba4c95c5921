"""The Markdown, HTML and Blogger documents, and the HTML book of chapters."""

from markupsafe import Markup
from msgspec import Struct

from regnal.export.job import Job, Post, is_untitled, templates
from regnal.export.published.blocks import demoted, map_picture
from regnal.export.record import labels
from regnal.export.record.incidents import EPILOGUE
from regnal.export.record.subjects import Subject, Subjects
from regnal.export.to_html import to_html
from regnal.export.to_markdown import MarkdownWriter
from regnal.text.words import shorten


def markdown(job: Job) -> str:
    posts, writer = list(job.posts()), MarkdownWriter(for_site_builder=False)
    body = writer.write(job.joined(posts))
    return f"# {writer.text(job.title(posts))}\n\n{body}".rstrip() + "\n"


def html(job: Job) -> str:
    posts, switch = list(job.posts()), job.has_switch
    if job.order.detail == "chapter" and (len(posts) > 1 or job.order.sessions == "all"):
        return _book(job, posts)
    page = templates().get_template("post.html")
    heads = {"campaign": job.campaign, "title": job.title(posts), "posts": posts}
    return page.render(heads, body=to_html(job.joined(posts), switch=switch), switch=switch)


def blogger(job: Job) -> str:
    return to_html(job.joined(list(job.posts())), inline_styles=True)


class BookPart(Struct):
    number: int  # 0 for an epilogue
    title: str
    body: Markup


def _book(job: Job, posts: list[Post]) -> str:
    parts = []
    for number, post in enumerate(posts, 1):
        blocks = (post.previously if number == 1 else []) + job.body(post)
        end = next((at for at, it in enumerate(blocks) if it.anchor.startswith(EPILOGUE)), None)
        title = f"Chapter {number}" if is_untitled(post.title) else post.title
        parts.append(BookPart(number, title, to_html(demoted(blocks[:end]))))
        if end is not None:
            parts.append(BookPart(0, blocks[end].lines[0], to_html(demoted(blocks[end + 1 :]))))
    views = job.record.land.views
    if views and not parts[-1].number:
        last_map = map_picture(views[-1].hexmap, "map-at-the-end", "The map at the end")
        parts[-1].body += to_html(job.pictures.relink([last_map]))
    page = templates().get_template("book.html")
    heads = {"campaign": job.campaign, "posts": posts, "cast": _cast(job.record.subjects)}
    return page.render(heads, parts=parts, chapters=[each for each in parts if each.number])


def _cast(subjects: Subjects) -> list[tuple[str, list[tuple[str, str]]]]:
    """Returns each faction with its people as they first were, so as to give nothing away."""
    sides: dict[Subject | None, list[tuple[str, str]]] = {}
    for faction in subjects.of_kind("faction"):
        sides[faction] = []
    for person in subjects.of_kind("character"):
        ties, get = person.first_ties or [], subjects.get
        words = [tie.text for tie in ties if tie.label in (labels.OFFICE, labels.NOTE) and tie.text]
        bonds = ((tie.text, get(tie.other)) for tie in ties if tie.label == labels.BOND)
        words += [f"{what} of {other.name}" for what, other in bonds if other]
        trait = [each.text for each in person.facts[:1] if not each.turn]
        about = "; ".join(filter(None, (", ".join(words), *trait)))
        side = next((get(tie.other) for tie in ties if tie.label == labels.FACTION), None)
        sides.setdefault(side, []).append((person.name, shorten(about, 200)))
    return [(side.name if side else "Others", people) for side, people in sides.items()]
