"""Formats that are one document: markdown, html, blogger and json."""

from urllib.parse import quote

from regnal.export.book import book
from regnal.export.job import Job, templates
from regnal.export.making import demoted
from regnal.export.parsing import Block, plain_block
from regnal.export.pictures import Pictures
from regnal.export.post import Post
from regnal.export.to_html import to_html
from regnal.export.to_json import to_json
from regnal.export.to_markdown import MarkdownWriter
from regnal.export.writing import Files
from regnal.text.refusal import Refusal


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
