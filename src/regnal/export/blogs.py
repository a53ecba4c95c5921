"""Posts for Hugo and Jekyll."""

from pathlib import Path
from urllib.parse import quote, urlsplit

from regnal.export.documents import joined
from regnal.export.job import Job
from regnal.export.pictures import Pictures
from regnal.export.post import Post
from regnal.export.to_markdown import MarkdownWriter
from regnal.export.writing import Files, Output
from regnal.journal.markdown import yaml_text
from regnal.storage.home import slug


def _pictures(job: Job) -> tuple[Pictures, str]:
    """And the folder, from the site's root, that they are copied to."""
    served = f"{'images' if job.order.format == 'hugo' else 'assets'}/{slug(job.campaign)}"
    root = urlsplit(job.order.base_url).path.rstrip("/")
    pictures = job.pictures(lambda name: f"{root}/{quote(served)}/{quote(name)}")
    return pictures, f"static/{served}" if job.order.format == "hugo" else served


def files(job: Job, root: Path) -> Output:
    """One post a session. Its file name has no title in it, so a second export replaces it."""
    posts: Files = {}
    replaced, swept = [], []
    pictures, folder = _pictures(job)
    for post in job.posts():
        ending = f"-session-{post.number:03}.md"
        name = slug(job.campaign) + ending
        path = f"content/posts/{name}"
        if job.order.format == "jekyll":  # which wants the date in the name, and that may change
            path = f"_posts/{post.played.date()}-{name}"
            replaced += [f"_posts/{old.name}" for old in root.glob(f"_posts/????-??-??-{name}")]
        swept.append(f"{path.rpartition('/')[0]}/*{ending}")
        posts[path] = _post(job, [post], pictures).encode()
    carried = {f"{folder}/{name}": data for name, data in pictures.carried.items()}
    return Output(posts | carried, next(iter(posts)) if len(posts) == 1 else "", replaced, swept)


def document(job: Job, _pictures_folder: str) -> tuple[str, Files]:
    pictures, _ = _pictures(job)
    return _post(job, list(job.posts()), pictures), pictures.carried


def _post(job: Job, posts: list[Post], pictures: Pictures) -> str:
    hugo, writer = job.order.format == "hugo", MarkdownWriter(for_site_builder=True)
    tags = dict.fromkeys([job.campaign, "solo rpg", *(tag for post in posts for tag in post.tags)])
    front = [
        *([] if hugo else ["layout: post"]),
        f"title: {yaml_text(job.title(posts))}",
        f"date: {posts[-1].played.isoformat()}",
        f"tags: [{', '.join(yaml_text(_tag(tag)) for tag in tags)}]",
    ]
    blocks = [block for block in joined(job, posts, pictures) if block.tokens]
    if hugo:
        told = (
            n for n, block in enumerate(blocks, 1) if not block.level and not block.is_mechanics
        )
        cut = next(told, len(blocks))
        cut += cut < len(blocks) and blocks[cut].tokens[0].type == "bullet_list_open"
        body = f"{writer.write(blocks[:cut])}\n\n<!--more-->\n\n{writer.write(blocks[cut:])}"
    else:
        body = writer.write(blocks)
    return "\n".join(["---", *front, "---", "", body]).rstrip() + "\n"


def _tag(text: str) -> str:
    """Hugo makes a folder of each tag, so it must be fit to be one."""
    return text if all(char.isalnum() or char in " -'" for char in text) else slug(text)
