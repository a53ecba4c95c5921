"""One session's header and entries."""

from functools import cache, cached_property
from pathlib import Path
from types import GenericAlias
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from regnal.engine.entry import Entry
from regnal.engine.event import Event
from regnal.storage.data_file import (
    Alongside,
    Damage,
    StagedStorage,
    Tables,
    read_saved,
    read_staged,
)
from regnal.storage.folder import Folder
from regnal.systems import RULEBOOK

if TYPE_CHECKING:
    from tinydb import TinyDB

__all__ = ["FORMAT", "Damage", "SessionFile"]

FORMAT = 4


class Header(Struct, frozen=True, omit_defaults=True):
    format: int
    campaign: str
    session: int
    follows: str = ""  # the previous session's fingerprint; format 1 has none


_TABLES = msgspec.json.Decoder(dict[str, msgspec.Raw])


@cache
def _entries_decoder() -> "msgspec.json.Decoder[dict[int, Entry[Event]]]":
    return msgspec.json.Decoder(GenericAlias(dict, (int, RULEBOOK.entry_type)))


class SessionFile:
    """It is read straight into entries. TinyDB is opened only to add one."""

    def __init__(self, folder: Folder, number: int, header: Header, on_disk: bytes) -> None:
        self.number = number
        self.path = folder.data_file(number)
        self.header = header
        self.entries: list[Entry[Event]] = []
        self.live: dict[int, Entry[Event]] = {}  # those not undone, by number
        self.luck: dict[str, int] = {}  # undone entries count too, so a die stays as it fell
        self.folder, self._on_disk = folder, on_disk

    @property
    def page(self) -> Path:
        return self.folder.page(self.number)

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
        """Reaches the disk with its first entry."""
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
                file._note(entries[id])
        except (ValueError, LookupError, TypeError, RecursionError, msgspec.DecodeError) as error:
            detail = f"no {error}" if isinstance(error, KeyError) else str(error)
            raise Damage(path, f"is damaged ({detail})") from None
        if file.header.session != number:
            raise Damage(path, f"holds session {file.header.session}, not {number}")
        if 1 not in file.live:
            raise Damage(path, "is damaged (its opening entry is gone)")
        return file

    @property
    def fingerprint(self) -> str:
        """Tells apart two copies played apart, however either file has been laid out since."""
        from hashlib import sha256  # slow to import, and wanted once a session

        played = [(entry.at, entry.line, entry.luck) for entry in self.entries]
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
        self._note(entry)

    def _note(self, entry: Entry[Event]) -> None:
        self.entries.append(entry)
        self.luck |= entry.luck
        if entry.undoes is None:
            self.live[len(self.entries)] = entry
        elif entry.undoes:
            del self.live[entry.undoes]
