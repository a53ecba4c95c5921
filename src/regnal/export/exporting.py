"""From an order to a document or to files."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from regnal.campaign.history import History
from regnal.export import blogs, documents, site
from regnal.export.formats import Order, Progress
from regnal.export.job import Files, Job
from regnal.export.to_json import to_json
from regnal.export.writing import write_files
from regnal.storage.home import slug

# A document's writer is told what the folder of its pictures is called, and returns them too.
_DOCUMENTS: dict[str, tuple[Callable[[Job, str], tuple[str, Files]], str]] = {
    "markdown": (documents.markdown, ".md"),
    "html": (documents.html, ".html"),
    "blogger": (documents.blogger, "-blogger.html"),
    "hugo": (blogs.blog_document, ".md"),
    "jekyll": (blogs.blog_document, ".md"),
    "json": (lambda job, _: (to_json(job.history), {}), ".json"),
}
_FOLDERS: dict[str, Callable[[Job], Files]] = {
    "hugo": blogs.blog_files,
    "jekyll": blogs.blog_files,
    "site": site.site_files,
}


class Exported(Struct, frozen=True):
    warnings: list[str]
    place: Path | None = None
    document: str = ""


def export_to_folder(history: History, order: Order, progress: Progress) -> Exported:
    """Into the campaign's own `exports/`."""
    job = Job(history, order, progress)
    return _write(job, history.folder.exports / _usual_name(job))


def export(history: History, order: Order, out: Path | None, progress: Progress) -> Exported:
    job = Job(history, order, progress)
    if out is None and order.format in _DOCUMENTS:
        document, pictures = _DOCUMENTS[order.format][0](job, "pictures")
        if pictures:
            job.warnings.append("Pictures are carried along only with --out.")
        return Exported(job.warnings, document=document)
    if out and out.is_dir() and order.format not in _FOLDERS:
        out /= _usual_name(job)
    return _write(job, out or history.folder.exports / _usual_name(job))


def _write(job: Job, out: Path) -> Exported:
    format = job.order.format
    if format in _FOLDERS:
        root, files = out, _FOLDERS[format](job)
        only_post = len(job.sessions) == 1 and next(iter(files))
        place = out / ("index.html" if format == "site" else only_post or "")
    else:
        folder = f"{out.stem}-pictures"
        document, pictures = _DOCUMENTS[format][0](job, folder)
        files = {out.name: document.encode()} | {f"{folder}/{n}": d for n, d in pictures.items()}
        root, place = out.parent, out
    write_files(job.history.folder, root, files, force=job.order.force, sweep=format == "site")
    return Exported(list(dict.fromkeys(job.warnings)), place)


def _usual_name(job: Job) -> str:
    format, first, last = job.order.format, job.sessions[0], job.sessions[-1]
    if format in _FOLDERS:
        return format
    sessions = f"-session-{first}" if first == last else f"-sessions-{first}-{last}"
    detail = "" if job.order.detail == "full" else f"-{job.order.detail}"
    return (
        slug(job.campaign) + ("" if format == "json" else sessions + detail) + _DOCUMENTS[format][1]
    )
