"""One session's TinyDB file. It has one document a line, so that a line of play is appended."""

import json
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache, cached_property
from pathlib import Path
from types import GenericAlias
from typing import TYPE_CHECKING, Any
from zlib import crc32

import msgspec
from msgspec import Struct

from regnal.events import ANY_EVENT, Entry, Event
from regnal.storage.disk import discard, rename, stamp, sync_folder, write_synced
from regnal.storage.folder import Folder
from regnal.text.passage import ID
from regnal.text.refusal import Refusal

if TYPE_CHECKING:
    from tinydb import TinyDB

FORMAT = 4

Tables = dict[str, dict[str, Any]]
Alongside = Callable[[], AbstractContextManager[object]]

_CLOSING = b"\n}}\n"
_ADDITION = re.compile(rb"(\d+) (\d+)\n(.*)", re.DOTALL)  # where it goes, and after what
_UNKNOWN_EVENT = re.compile(r"Invalid value .* - at `.*\.event`")  # as msgspec words it


class Damage(Refusal):
    def __init__(self, path: Path, fault: str, remedy: str = "") -> None:
        self.path, self.fault, self.remedy = path, fault, remedy
        remedy = remedy or "put back a copy from a backup, or see `regnal check NAME`"
        super().__init__(f"{path} {fault}; {remedy}.")


def maybe_newer(path: Path, header: "Header", detail: str) -> Damage:
    """Returns the error for an unknown event or procedure, which a later release may have added."""
    if header.format < FORMAT:  # a later release would have raised it
        return Damage(path, f"is damaged ({detail})")
    fault = f"is damaged ({detail}), or may be from a newer Regnal"
    return Damage(path, fault, "upgrade Regnal, or put back a copy")


def read_saved(path: Path, staged: Path) -> bytes:
    """Returns the file's bytes, without any entry that is only half written."""
    data = path.read_bytes()
    if not data.endswith(_CLOSING):
        try:
            kept, _ = _addition(data, staged.read_bytes())
        except FileNotFoundError:  # the player's window may have finished it since
            return path.read_bytes()
        return kept + _CLOSING if kept else data
    return data


def read_staged(path: Path, staged: Path) -> bytes:
    """Returns the file's bytes as they will be once the staged entry is saved."""
    return b"".join(_addition(path.read_bytes() if path.exists() else b"", staged.read_bytes()))


def _addition(data: bytes, staged: bytes) -> tuple[bytes, bytes]:
    """Returns the bytes to keep and the bytes to add. A staged whole file keeps none."""
    found = _ADDITION.fullmatch(staged)
    if found and crc32(kept := data[: int(found[1])]) == int(found[2]):
        return kept, found[3]
    return b"", staged


class StagedStorage:
    """A storage for TinyDB: syncs a staged file, lets the page follow, then changes the data.

    A whole staged file left behind therefore means that a line was cut short, and holds all
    that is needed to finish it. TinyDB is shown `tables` once; after that it is handed only
    the header, so that saving a line costs the same however long the session is.
    """

    def __init__(self, path: Path, staged: Path, tables: Tables, on_disk: bytes) -> None:
        self.path = path
        self.staged = staged
        self.tables = tables
        self.alongside: Alongside = nullcontext
        self._size, self._sum = len(on_disk), crc32(on_disk.removesuffix(_CLOSING))
        self._stamp: object = None
        # An older format's header must be raised, and another program may have laid it out anew.
        self.can_append = on_disk.endswith(_CLOSING) and list(tables) == ["session", "entries"]

    def read(self) -> Tables:
        return dict(self.tables)  # TinyDB changes it before a write that may fail

    def write(self, data: Tables) -> None:
        if stamp(self.path) != self._stamp:
            self._refuse_if_changed()
        try:
            if self.can_append:
                self._append(f",\n{_lines(data['entries'])}".encode())
            else:
                self._replace(data)
        except (OSError, Refusal):
            discard(self.staged)
            raise
        self.tables, self.can_append = {"session": data["session"]}, True
        self._stamp = stamp(self.path)

    def _refuse_if_changed(self) -> None:
        found = self.path.read_bytes() if self.path.exists() else b""
        if (len(found), crc32(found.removesuffix(_CLOSING))) != (self._size, self._sum):
            raise Damage(
                self.path,
                "was changed or removed by another program during play",
                "put it back, or quit and start again to play on from it as it is now",
            )

    def _append(self, line: bytes) -> None:
        end = self._size - len(_CLOSING)
        write_synced(self.staged, b"%d %d\n%b" % (end, self._sum, line + _CLOSING))
        with self.alongside():
            try:
                write_synced(self.path, line + _CLOSING, at=end)
            except OSError:
                with suppress(OSError):  # it needs no new space
                    write_synced(self.path, _CLOSING, at=end)
                raise
        discard(self.staged)
        self._size, self._sum = self._size + len(line), crc32(line, self._sum)

    def _replace(self, data: Tables) -> None:
        tables = (f'"{name}": {{\n{_lines(data[name])}' for name in ("session", "entries"))
        body = ("{" + "\n},\n".join(tables)).encode()
        write_synced(self.staged, body + _CLOSING)
        with self.alongside():
            rename(self.staged, self.path)
        sync_folder(self.path.parent)
        self._size, self._sum = len(body + _CLOSING), crc32(body)


def _lines(documents: dict[str, Any]) -> str:
    """Returns one document a line, in ASCII, since stock TinyDB reads in the locale's encoding."""
    return ",\n".join(f'"{id}": {json.dumps(document)}' for id, document in documents.items())


class Header(Struct, frozen=True, omit_defaults=True):
    format: int
    campaign: str
    session: int
    follows: str = ""  # the previous session's fingerprint; format 1 has none


_TABLES = msgspec.json.Decoder(dict[str, msgspec.Raw])


@cache
def _entries_decoder() -> "msgspec.json.Decoder[dict[int, Entry[Event]]]":
    return msgspec.json.Decoder(GenericAlias(dict, (int, Entry[ANY_EVENT])))


class SessionFile:
    """One session's entries. Reading decodes the file directly; adding goes through TinyDB."""

    def __init__(self, folder: Folder, number: int, header: Header, on_disk: bytes) -> None:
        self.number = number
        self.path = folder.data_file(number)
        self.header = header
        self.entries: list[Entry[Event]] = []
        self.live: dict[int, Entry[Event]] = {}  # those not undone, by number
        self.seeds: dict[str, int] = {}  # undone entries count too, so a die stays as it fell
        self.folder, self._on_disk = folder, on_disk

    @property
    def page(self) -> Path:
        return self.folder.page(self.number)

    def live_ids(self) -> set[str]:
        """Returns the ids of the passages that have not been undone."""
        return {id for entry in self.live.values() for id in ID.findall(entry.passage)}

    @cached_property
    def _database(self) -> "tuple[TinyDB, StagedStorage]":
        from tinydb import TinyDB

        tables: Tables = {"session": {"1": msgspec.to_builtins(self.header)}}
        if self._on_disk:
            tables = msgspec.json.decode(self._on_disk, type=Tables)
        staged = self.folder.staged_file(self.number)
        storage = StagedStorage(self.path, staged, tables, self._on_disk)
        storage.can_append &= self.header.format == FORMAT
        tables["session"]["1"]["format"] = FORMAT  # so that an older release says "upgrade"
        if storage.can_append:
            del tables["entries"]
        return TinyDB(storage=lambda: storage), storage

    @classmethod
    def new(cls, folder: Folder, number: int, campaign: str, follows: str = "") -> "SessionFile":
        """Returns an empty session, which is not written until its first entry is added."""
        return cls(folder, number, Header(FORMAT, campaign, number, follows), b"")

    @classmethod
    def open(cls, folder: Folder, number: int, *, staged: bool = False) -> "SessionFile":
        path = folder.data_file(number)
        try:
            on_disk = (read_staged if staged else read_saved)(path, folder.staged_file(number))
        except FileNotFoundError:
            raise Damage(path, *folder.why_missing(number)) from None
        except OSError as error:
            raise Damage(path, f"cannot be read ({error.strerror})") from None
        return cls.decode(folder, number, on_disk)

    @classmethod
    def decode(cls, folder: Folder, number: int, on_disk: bytes) -> "SessionFile":
        path = folder.data_file(number)
        if not on_disk.strip():
            raise Damage(path, "is empty")
        try:
            tables = _TABLES.decode(on_disk)
            header = msgspec.json.decode(tables["session"])["1"]
            if (version := header["format"]) > FORMAT:
                fault = f"is in format {version}, newer than this Regnal's {FORMAT}"
                raise Damage(path, fault, "upgrade Regnal to open it")
            file = cls(folder, number, msgspec.convert(header, Header), on_disk)
            entries = _entries_decoder().decode(tables.get("entries", b"{}"))
            for id in range(1, len(entries) + 1):
                file._remember(entries[id])
        except (ValueError, LookupError, TypeError, RecursionError, msgspec.DecodeError) as error:
            if _UNKNOWN_EVENT.fullmatch(str(error)):
                raise maybe_newer(path, file.header, str(error)) from None
            detail = f"no {error}" if isinstance(error, KeyError) else str(error)
            raise Damage(path, f"is damaged ({detail})") from None
        if file.header.session != number:
            raise Damage(path, f"holds session {file.header.session}, not {number}")
        if 1 not in file.live:
            raise Damage(path, "is damaged (its opening entry is gone)")
        return file

    @property
    def fingerprint(self) -> str:
        """A hash of what was played, which does not depend on the file's layout."""
        from hashlib import sha256  # slow to import, and wanted once a session

        played = [(entry.at, entry.line, entry.seeds) for entry in self.entries]
        return sha256(msgspec.json.encode(played, order="sorted")).hexdigest()[:16]

    def follows(self, fingerprint: str) -> bool:
        """Whether it was played after that session. One begun in format 1 may follow any."""
        return self.header.follows in ("", fingerprint)

    def add(self, entry: Entry[Event], alongside: Alongside) -> None:
        from tinydb.table import Document

        database, storage = self._database
        storage.alongside = alongside
        # The id is ours to give: TinyDB's own counter would skip one after a failed write.
        document = Document(msgspec.to_builtins(entry), len(self.entries) + 1)
        database.table("entries").insert(document)
        self._remember(entry)

    def _remember(self, entry: Entry[Event]) -> None:
        self.entries.append(entry)
        self.seeds |= entry.seeds
        if entry.undoes is None:
            self.live[len(self.entries)] = entry
        elif entry.undoes:
            del self.live[entry.undoes]
