"""What a long site keeps from one export to the next, so that only what is new is made again.

Two things are kept: all that was read before the last session, and for each page a digest of what
it was made from. Either is dropped on the least doubt, and then only time is lost.
"""

import io
import os
import pickle
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

import regnal
from regnal.export.job import Job, ReadSoFar
from regnal.export.meaning import reaching_back
from regnal.export.post import Post
from regnal.export.record.record import view_of_today
from regnal.export.writing import Files
from regnal.storage.disk import Stamp, replace_whole, stamp
from regnal.text.obsidian import PICTURE_SUFFIXES

FEWEST_SESSIONS = 20  # a shorter campaign is quick anyway
_DATA_MODULES = ("regnal.export.record.", "regnal.export.chapter.", "regnal.text.hexmap")
_DATA_CLASSES = (
    "ReadSoFar",
    "SessionsRead",
    "SessionPage",
    "Post",
    "datetime",
    "timezone",
    "timedelta",
)


class SessionPage(Struct):
    post: Post  # without its blocks
    page: str
    excerpt: str
    body: bytes  # compressed HTML, with no name linked yet
    words: str  # each word of that once, from which the names to link are found
    for_feed: str


class SessionsRead(Struct):
    """The sessions read so far."""

    so_far: ReadSoFar
    warnings: list[str] = []
    sessions: list[SessionPage] = []
    turn_links: dict[str, str] = {}  # the address of each turn in the story, by its anchor
    pictures: dict[str, bytes] = {}  # the digest of each, by its path in the site


class _Saved(Struct):
    code: bytes = b""
    last: int = 0  # the session that `reading` ends with
    sources: bytes = b""  # a digest of all that it was read from
    reading: bytes = b""
    pages: dict[str, tuple[bytes, bytes]] = {}  # digests of what it was made from, and of itself


class _DataOnly(pickle.Unpickler):
    """A campaign's folder may come from anyone, so it can name nothing but the record's classes."""

    def find_class(self, module: str, name: str) -> Any:
        is_ours = module.startswith("regnal.export.") or module == "datetime"
        if module.startswith(_DATA_MODULES) or (is_ours and name in _DATA_CLASSES):
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(name)


class SiteCache:
    def __init__(self, job: Job, root: Path) -> None:
        folder = job.history.folder
        self._job, self._root, self._path = job, root, folder.data / "site-cache"
        self._is_wanted = len(job.sessions) >= FEWEST_SESSIONS and not folder.is_example
        self._old, self._new = _Saved(), _Saved()
        if not self._is_wanted:
            return
        # Taken before anything is read, so that a file changed meanwhile is read again next time.
        numbers = range(1, job.sessions.stop)
        self._stamps = [(stamp(folder.page(n)), stamp(folder.data_file(n))) for n in numbers]
        self._pictures = list(_stamps(folder.path, PICTURE_SUFFIXES, folder.exports))
        package = _stamps(Path(regnal.__file__).parent, (".py", ".html", ".css", ".svg", ".xml"))
        self._new.code = _digest(list(package))
        with suppress(OSError, msgspec.DecodeError):
            seal, body = (data := self._path.read_bytes())[:32], data[32:]
            if seal == sha256(self._new.code + body).digest():
                self._old = msgspec.msgpack.decode(body, type=_Saved)

    def resume(self) -> tuple[SessionsRead, Files]:
        """Returns what need not be read again, with its pictures, and moves the job on past it."""
        old, job = self._old, self._job
        if 0 < old.last < job.sessions[-1] and old.sources == self._sources(old.last):
            with suppress(pickle.UnpicklingError):
                reading: SessionsRead = _DataOnly(io.BytesIO(old.reading)).load()
                found = {path: self._on_disk(path, it) for path, it in reading.pictures.items()}
                if all(found.values()):
                    job.so_far, job.warnings[:0] = reading.so_far, reading.warnings
                    self._new.last, self._new.sources = old.last, old.sources
                    self._new.reading = old.reading
                    return reading, found
        return SessionsRead(job.so_far), {}

    def keep(self, reading: SessionsRead, pictures: Files) -> None:
        if self._is_wanted and (last := reading.so_far.last) != self._new.last:
            reading.warnings = self._job.warnings
            reading.pictures = {path: sha256(data).digest() for path, data in pictures.items()}
            self._new.last, self._new.sources = last, self._sources(last)
            self._new.reading = pickle.dumps(reading)

    def page(self, path: str, made_from: Callable[[], bytes], make: Callable[[], str]) -> bytes:
        """Returns the file as it lies in the site, if it was made from the same, or else anew."""
        if not self._is_wanted:
            return make().encode()
        key, (old_key, old_digest) = (
            sha256(made_from()).digest(),
            self._old.pages.get(path, (b"", b"")),
        )
        data = (key == old_key and self._on_disk(path, old_digest)) or make().encode()
        self._new.pages[path] = key, sha256(data).digest()
        return data

    def save(self) -> None:
        if self._is_wanted and self._new != self._old:
            body = msgspec.msgpack.encode(self._new)
            with suppress(OSError):
                replace_whole(
                    self._path, sha256(self._new.code + body).digest() + body, synced=False
                )

    def _on_disk(self, path: str, digest: bytes) -> bytes:
        with suppress(OSError):
            if sha256(data := (self._root / path).read_bytes()).digest() == digest:
                return data
        return b""

    def _sources(self, last: int) -> bytes:
        job, order = self._job, self._job.order
        later = reaching_back((event for *_, event in job.history.events(last + 1)), last)
        words = job.chapter_words if order.detail == "chapter" else None
        asked = order.detail, order.previously, bool(order.base_url), job.sessions[0], words
        today = view_of_today(job.history.state)
        return _digest([asked, self._stamps[:last], self._pictures, today, later])


def _digest(value: object) -> bytes:
    return sha256(msgspec.msgpack.encode(value)).digest()


def _stamps(top: Path, suffixes: tuple[str, ...], but: Path | None = None) -> Iterator[Stamp]:
    for folder, inner, names in os.walk(top):
        inner[:] = sorted(name for name in inner if Path(folder, name) != but)
        yield from (
            stamp(f"{folder}/{it}") for it in sorted(names) if it.lower().endswith(suffixes)
        )
