"""A cache of the state at the start of a session, so that opening need not read the past."""

import os
import sys
from contextlib import suppress
from zlib import crc32

import msgspec
from msgspec import Struct

from regnal import __version__
from regnal.storage.disk import replace_whole
from regnal.storage.folder import Folder
from regnal.systems import RULEBOOK

Stamp = tuple[int, int, int]


class Snapshot(Struct, frozen=True):
    """What sessions 1 to `len(stamps)` add up to."""

    stamps: list[Stamp]
    turns: list[int]  # the turn reached by the end of each
    state: bytes
    luck: dict[str, int]


def stamp(path: object) -> Stamp:
    """Changes whenever the file does: the change time cannot be set back."""
    try:
        status = os.stat(str(path))  # noqa: PTH116 (called for each of 1,000 sessions)
    except OSError:
        return -1, 0, 0
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _seal(body: bytes) -> bytes:
    """Ties the cache to its own bytes and to the code that made it."""
    modules = {kind.__module__ for kind in RULEBOOK.events}
    modules |= {system.part.__module__ for system in RULEBOOK.systems}
    code = [stamp(sys.modules[name].__file__) for name in sorted(modules)]
    return b"%08x" % crc32(f"{__version__}{code}".encode() + body)


def load(folder: Folder, last_session: int) -> Snapshot:
    """The cache if it still holds, else the state before the first session."""
    with suppress(OSError, msgspec.DecodeError):
        seal, _, body = (folder.data / "cache").read_bytes().partition(b"\n")
        if seal == _seal(body):
            snapshot = msgspec.msgpack.decode(body, type=Snapshot)
            prefix, sessions = f"{folder.data}/session-", range(1, len(snapshot.stamps) + 1)
            now = [stamp(f"{prefix}{number:03}.json") for number in sessions]
            if len(now) < last_session and now == snapshot.stamps:
                return snapshot
    return beginning()


def beginning() -> Snapshot:
    return Snapshot([], [], msgspec.json.encode(RULEBOOK.new_state()), {})


def save(folder: Folder, snapshot: Snapshot) -> None:
    if folder.is_example:
        return
    body = msgspec.msgpack.encode(snapshot)
    with suppress(OSError):  # only speed is lost
        replace_whole(folder.data / "cache", _seal(body) + b"\n" + body)
