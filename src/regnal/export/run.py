"""Runs an export, and returns its document or writes its files."""

import gc
import glob
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from urllib.parse import quote

from msgspec import Struct

from regnal.campaign.history import History
from regnal.export.files import Files, Output, unused_pictures, write_files
from regnal.export.formats import Order, Progress
from regnal.export.job import Job
from regnal.storage.folder import slug


class Exported(Struct, frozen=True):
    warnings: list[str]
    place: Path | None = None  # the file to open, or else the folder
    files: list[Path] = []
    document: str = ""


def export_to_folder(history: History, order: Order, progress: Progress = iter) -> Exported:
    """Writes the export into the campaign's own `exports/` folder."""
    job = Job(history, order, progress)
    return _write(job, history.folder.exports / _usual_name(job))


def export(history: History, order: Order, out: Path | None, progress: Progress) -> Exported:
    """Writes the export to `out`. With no `out`, a single document is returned instead."""
    job = Job(history, order, progress)
    if out is None and job.format.document:
        document = _document(job, "pictures")
        if job.pictures.carried:
            job.warnings.append("Pictures are carried along only with --out.")
        return Exported(job.distinct_warnings, document=document)
    if out and out.is_dir() and not job.format.folder:
        out /= _usual_name(job)
    return _write(job, out or history.folder.exports / _usual_name(job))


def in_memory(history: History, order: Order) -> tuple[Files, list[str]]:
    """Returns the files by name, as if exported into an empty folder, and the warnings."""
    job = Job(history, order, iter)
    with TemporaryDirectory() as empty:
        root, output = _output(job, Path(empty, _usual_name(job)))
    folder = root.relative_to(empty)
    files = {(folder / name).as_posix(): data for name, data in output.files.items()}
    return files, job.distinct_warnings


def _document(job: Job, pictures_folder: str) -> str:
    if not job.format.web:  # a whole page embeds its pictures
        job.pictures.address = lambda name: quote(f"{pictures_folder}/{name}")
    write: Callable[[Job], str] = resolve_name(f"{__package__}.{job.format.document}")
    return write(job)


def _output(job: Job, out: Path) -> tuple[Path, Output]:
    """Returns the folder that the files go in, and the files."""
    if job.format.folder:
        write: Callable[[Job, Path], Output] = resolve_name(f"{__package__}.{job.format.folder}")
        job.makes_folder = True
        return out, write(job, out)
    folder = f"{out.stem}-pictures"
    files = {out.name: _document(job, folder).encode()}
    files |= job.pictures.files_in(folder)
    # post.md and post.html have the same folder of pictures.
    others = (each for each in out.parent.glob(f"{glob.escape(out.stem)}.*") if each != out)
    swept = unused_pictures(out.parent, folder, filter(Path.is_file, others))
    return out.parent, Output(files, first=out.name, swept=swept)


def _write(job: Job, out: Path) -> Exported:
    was_collecting = gc.isenabled()
    gc.disable()  # the whole past is in memory, and each collection would go through it again
    try:
        root, output = _output(job, out)
    finally:
        if was_collecting:
            gc.enable()
    write_files(job.history.folder, root, output, force=job.order.force)
    written = [root / name for name in output.files]
    return Exported(job.distinct_warnings, root / output.first, written)


def _usual_name(job: Job) -> str:
    format, first, last = job.format, job.sessions[0], job.sessions[-1]
    if format.folder:
        return job.order.format
    sessions = f"-session-{first}" if first == last else f"-sessions-{first}-{last}"
    detail = "" if job.order.detail == "full" else f"-{job.order.detail}"
    private = "-private" if job.order.private else ""
    return slug(job.campaign) + (sessions + detail if format.sessions else private) + format.suffix
