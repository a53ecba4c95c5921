"""A cache of the state at the start of a session, so that opening need not read the past."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from zlib import crc32

import msgspec
from msgspec import Struct

import regnal
from regnal.state.model import State
from regnal.storage.disk import Stamp, replace_whole, stamp
from regnal.storage.folder import Folder


class Snapshot(Struct, frozen=True):
    """The result of sessions 1 to `len(stamps)`. By default, that of no sessions."""

    stamps: list[Stamp] = []
    turns: list[int] = []  # the turn reached by the end of each
    encoded_state: bytes = msgspec.json.encode(State())
    seeds: dict[str, int] = {}
    fingerprint: str = ""  # of the last of them

    def state(self) -> State:
        return msgspec.json.decode(self.encoded_state, type=State)


@cache
def _code() -> bytes:
    """Returns the version and every module's stamp, since any module may affect the state."""
    folders = os.walk(Path(regnal.__file__).parent)
    files = (f"{folder}/{name}" for folder, _, names in folders for name in names)
    modules = [path for path in files if path.endswith(".py")]
    return f"{regnal.__version__}{sorted(map(stamp, modules))}".encode()


def _checksum(body: bytes) -> bytes:
    """Returns a checksum of the cache and of the code that made it."""
    return b"%08x" % crc32(_code() + body)


def load(folder: Folder, last_session: int) -> Snapshot:
    """Returns the cached snapshot if it is still valid, and otherwise an empty one."""
    with suppress(OSError, msgspec.DecodeError):
        checksum, _, body = (folder.data / "cache").read_bytes().partition(b"\n")
        if checksum == _checksum(body):
            snapshot = msgspec.msgpack.decode(body, type=Snapshot)
            prefix, sessions = f"{folder.data}/session-", range(1, len(snapshot.stamps) + 1)
            now = [stamp(f"{prefix}{number:03}.json") for number in sessions]
            if len(now) < last_session and now == snapshot.stamps:
                return snapshot
    return Snapshot()


def save(folder: Folder, snapshot: Snapshot) -> None:
    if folder.is_example:
        return
    body = msgspec.msgpack.encode(snapshot)
    with suppress(OSError):  # only speed is lost
        replace_whole(folder.data / "cache", _checksum(body) + b"\n" + body)
