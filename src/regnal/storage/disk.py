"""Writing files so that a kill or a full disk leaves them whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from regnal.text.refusal import Refusal


def write_synced(path: Path, data: bytes, mode: str = "wb") -> None:
    with path.open(mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def sync_folder(folder: Path) -> None:
    """Makes a rename durable. Windows cannot open a folder, and has no need to."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def replace_whole(path: Path, data: bytes) -> None:
    path = path.resolve()  # keeps a symbolic link a link
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        write_synced(draft, data)
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        discard(draft)
    sync_folder(path.parent)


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
