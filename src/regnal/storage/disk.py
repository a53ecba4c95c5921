"""Writes files so that a kill or a full disk leaves them whole."""

import os
import re
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from regnal.text.refusal import Refusal

Stamp = tuple[int, int, int]
_RENAME_WAITS = (0.02, 0.05, 0.1, 0.3, 0.5)  # seconds


def stamp(path: Path | str) -> Stamp:
    """Returns the file's size and times. Any edit changes them, since ctime cannot be set back."""
    try:
        status = os.stat(path)  # noqa: PTH116 (called for each of 1,000 sessions)
    except OSError:
        return -1, 0, 0
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def rename(source: Path, target: Path) -> None:
    """Renames, with retries: on Windows it fails while a sync tool or scanner holds a file."""
    for wait in _RENAME_WAITS:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(wait)
    source.replace(target)


def write_synced(path: Path, data: bytes, mode: str = "wb", *, at: int | None = None) -> None:
    """Writes and syncs. With `at`, the data replaces everything from that byte on."""
    with path.open(mode if at is None else "r+b") as file:
        if at is not None:
            file.truncate(file.seek(at))
        file.write(data)
        file.flush()
        _sync(file.fileno())


def _sync(descriptor: int) -> None:
    """Waits for the write to reach the disk. On macOS, fsync leaves it in the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # a network drive may not offer it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Makes a rename durable. Windows cannot open a folder, and has no need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def replace_whole(path: Path, data: bytes, *, synced: bool = True) -> None:
    """Replaces the file atomically. One that can be made again need not be `synced`."""
    path = path.resolve()  # keeps a symbolic link a link
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        (write_synced if synced else Path.write_bytes)(draft, data)
        if path.exists():
            shutil.copymode(path, draft)
        rename(draft, path)
    finally:
        discard(draft)
    if synced:
        sync_folder(path.parent)


def drafts_in(folder: Path) -> Iterator[tuple[Path, Path]]:
    """Yields each draft that a kill left in the folder, with the file that it was to replace."""
    for draft in folder.glob(".*.tmp"):
        if found := re.fullmatch(r"\.(.+)\.\d+\.tmp", draft.name):
            yield draft, folder / found[1]


def discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@contextmanager
def writing(place: Path, then: str = "try again") -> Iterator[None]:
    """Turns a failed write into a refusal."""
    try:
        yield
    except OSError as error:
        raise Refusal(
            f"Regnal cannot write in {place} ({error.strerror or error}); "
            f"make room or make it writable, then {then}."
        ) from error
