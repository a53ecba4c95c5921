"""Posts for Hugo and Jekyll."""

import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, urlsplit

from regnal.campaign.history import History
from regnal.campaign.pages import is_edited
from regnal.export.files import Files, Output, is_unchanged, read_ledger, unused_pictures
from regnal.export.job import Job, Post
from regnal.export.to_markdown import MarkdownWriter
from regnal.journal.markdown import yaml_text
from regnal.storage.folder import slug
from regnal.storage.session_file import SessionFile
from regnal.text.refusal import Refusal

_POSTS_FOLDER = {"hugo": "content/posts", "jekyll": "_posts"}
_DATE = r"\d{4}-\d\d-\d\d-"


def _link_pictures(job: Job) -> str:
    """Makes pictures link to where the blog serves them. Returns the folder to copy them to."""
    served = f"{'images' if job.order.format == 'hugo' else 'assets'}/{slug(job.campaign)}"
    root = urlsplit(job.order.base_url).path.rstrip("/")
    job.pictures.address = lambda name: f"{root}/{quote(served)}/{quote(name)}"
    return f"static/{served}" if job.order.format == "hugo" else served


def files(job: Job, root: Path) -> Output:
    """Returns a post for each session. Names have no title, so a second export replaces them."""
    posts: Files = {}
    replaced, swept, exported = [], [], set()
    folder, pictures = _POSTS_FOLDER[job.order.format], _link_pictures(job)
    for post in job.posts():
        exported.add(post.number)
        ending = f"-session-{post.number:03}.md"
        name = slug(job.campaign) + ending
        if job.order.format == "jekyll":  # which wants the date in the name, and that may change
            replaced += [f"{folder}/{old.name}" for old in root.glob(f"{folder}/????-??-??-{name}")]
            name = f"{post.played.date()}-{name}"
        swept.append(f"{folder}/*{ending}")
        posts[f"{folder}/{name}"] = _post(job, [post]).encode()
    gone, renewed = _outdated(job, root, exported)
    swept += gone
    swept += _unused_pictures(job, root, pictures, {*posts, *replaced, *gone})

    def mark_as_current() -> None:  # even if its words have come out the same
        for path in filter(Path.exists, renewed):
            path.touch()

    first = next(iter(posts)) if len(posts) == 1 else ""
    posts |= job.pictures.files_in(pictures)
    return Output(posts, first, replaced, swept, remember=mark_as_current)


def _unused_pictures(job: Job, root: Path, folder: str, going: set[str]) -> list[str]:
    """Returns the pictures in `folder` that no post will show once the `going` posts are gone."""
    posts = (path for path in (root / _POSTS_FOLDER[job.order.format]).rglob("*") if path.is_file())
    staying = (path for path in posts if path.relative_to(root).as_posix() not in going)
    return unused_pictures(root, folder, staying)


def _outdated(job: Job, root: Path, exported: set[int]) -> tuple[list[str], list[Path]]:
    """Finds the posts that an undo or an edit has made out of date. Warns of those that stay.

    Returns those to remove, and those that this export writes anew.
    """
    history, ledger = job.history, read_ledger(job.history.folder)
    folder, date = _POSTS_FOLDER[job.order.format], "" if job.order.format == "hugo" else _DATE
    name = re.compile(rf"{date}{re.escape(slug(job.campaign))}-session-(\d{{3,6}})\.md")
    gone, renewed = [], []
    for path in sorted((root.resolve() / folder).glob("*.md")):
        if not (found := name.fullmatch(path.name)):
            continue
        number, written = int(found[1]), path.stat().st_mtime
        if number in exported:
            renewed += [path] if _is_stale(history, number, written) else []
        elif number > history.session.number or _emptied_since(job, number, written):
            if is_unchanged(ledger, path):
                gone.append(f"{folder}/{path.name}")
            else:
                job.warnings.append(
                    f"{path} is the post of a session that was undone, emptied or made private. "
                    "It has been changed, so it stays; delete it unless you want it published."
                )
        elif _is_stale(history, number, written):
            job.warnings.append(
                f"{path} is older than an /undo or an edit; export it with --session {number}."
            )
    return gone, renewed


def _emptied_since(job: Job, number: int, written: float) -> bool:
    with suppress(OSError, Refusal):
        if job.history.folder.page(number).stat().st_mtime >= written:
            return job.view.page(number).is_empty
    return False


def _is_stale(history: History, number: int, written: float) -> bool:
    """Whether the session has been edited or begun anew since that time, or has lost a line."""
    files = [history.folder.page(number), history.folder.data_file(number)]
    newer = [path for path in files if path.exists() and path.stat().st_mtime > written]
    if not newer:
        return False
    session = SessionFile.open(history.folder, number)
    if session.page in newer and is_edited(session):
        return True
    later = {n: it for n, it in enumerate(session.entries, 1) if it.at.timestamp() > written}
    return 1 in later or any(each.undoes and each.undoes not in later for each in later.values())


def document(job: Job) -> str:
    _link_pictures(job)
    return _post(job, list(job.posts()))


def _post(job: Job, posts: list[Post]) -> str:
    hugo = job.order.format == "hugo"
    writer = MarkdownWriter(for_site_builder=True, reader=job.order.format)
    tags = dict.fromkeys([job.campaign, "solo rpg", *(tag for post in posts for tag in post.tags)])
    front = [
        *([] if hugo else ["layout: post"]),
        f"title: {yaml_text(job.title(posts))}",
        f"date: {posts[-1].played.isoformat()}",
        f"tags: [{', '.join(yaml_text(_tag(tag)) for tag in tags)}]",
    ]
    blocks = [block for block in job.joined(posts) if block.tokens]
    if hugo:
        story = (n for n, block in enumerate(blocks, 1) if not (block.level or block.is_mechanics))
        cut = next(story, len(blocks))
        cut += cut < len(blocks) and blocks[cut].tokens[0].type == "bullet_list_open"
        body = f"{writer.write(blocks[:cut])}\n\n<!--more-->\n\n{writer.write(blocks[cut:])}"
    else:
        body = writer.write(blocks)
    return "\n".join(["---", *front, "---", "", body]).rstrip() + "\n"


def _tag(text: str) -> str:
    """Returns a tag that is safe as a folder name, since Hugo makes a folder of each."""
    return text if all(char.isalnum() or char in " -'" for char in text) else slug(text)
