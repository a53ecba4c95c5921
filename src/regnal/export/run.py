"""From an order to a document or to files."""

import gc
import glob
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from msgspec import Struct

from regnal.campaign.history import History
from regnal.export.files import Files, Output, write_files
from regnal.export.formats import FORMATS, Order, Progress
from regnal.export.job import Job
from regnal.storage.folder import slug


class Exported(Struct, frozen=True):
    warnings: list[str]
    place: Path | None = None  # the file to open, or else the folder
    files: list[Path] = []
    document: str = ""


def export_to_folder(history: History, order: Order, progress: Progress = iter) -> Exported:
    """Into the campaign's own `exports/`."""
    job = Job(history, order, progress)
    return _write(job, history.folder.exports / _usual_name(job))


def export(history: History, order: Order, out: Path | None, progress: Progress) -> Exported:
    job, format = Job(history, order, progress), FORMATS[order.format]
    if out is None and format.document:
        document, pictures = _document(job, "pictures")
        if pictures:
            job.warnings.append("Pictures are carried along only with --out.")
        return Exported(list(dict.fromkeys(job.warnings)), document=document)
    if out and out.is_dir() and not format.folder:
        out /= _usual_name(job)
    return _write(job, out or history.folder.exports / _usual_name(job))


def in_memory(history: History, order: Order) -> tuple[Files, list[str]]:
    """Returns the files by name, as if exported into an empty folder, and the warnings."""
    job = Job(history, order, iter)
    with TemporaryDirectory() as empty:
        root, output = _output(job, Path(empty, _usual_name(job)))
        names = {(root / name).relative_to(empty).as_posix(): name for name in output.files}
    files = {whole: output.files[name] for whole, name in names.items()}
    return files, list(dict.fromkeys(job.warnings))


def _document(job: Job, pictures_folder: str) -> tuple[str, Files]:
    writer = FORMATS[job.order.format].document
    write: Callable[[Job, str], tuple[str, Files]] = resolve_name(f"{__package__}.{writer}")
    return write(job, pictures_folder)


def _output(job: Job, out: Path) -> tuple[Path, Output]:
    """Returns the folder that the files go in, and the files."""
    if writer := FORMATS[job.order.format].folder:
        write: Callable[[Job, Path], Output] = resolve_name(f"{__package__}.{writer}")
        job.makes_folder = True
        return out, write(job, out)
    folder = f"{out.stem}-pictures"
    document, pictures = _document(job, folder)
    files = {out.name: document.encode()} | {f"{folder}/{n}": d for n, d in pictures.items()}
    return out.parent, Output(files, first=out.name, swept=[f"{glob.escape(folder)}/*"])


def _write(job: Job, out: Path) -> Exported:
    with _without_collecting():
        root, output = _output(job, out)
    write_files(job.history.folder, root, output, force=job.order.force)
    written = [root / name for name in output.files]
    return Exported(list(dict.fromkeys(job.warnings)), root / output.first, written)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """An export keeps the whole past in memory, and each collection would go through it again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _usual_name(job: Job) -> str:
    format, first, last = FORMATS[job.order.format], job.sessions[0], job.sessions[-1]
    if format.folder:
        return job.order.format
    sessions = f"-session-{first}" if first == last else f"-sessions-{first}-{last}"
    detail = "" if job.order.detail == "full" else f"-{job.order.detail}"
    private = "-private" if job.order.private else ""
    return slug(job.campaign) + (sessions + detail if format.sessions else private) + format.suffix
