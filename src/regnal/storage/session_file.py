"""One session's TinyDB file."""

import json
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from tinydb import TinyDB
from tinydb.storages import Storage
from tinydb.table import Document

from regnal.engine.entry import Entry, live
from regnal.engine.event import Event
from regnal.storage.disk import discard, sync_folder, write_synced
from regnal.storage.folder import Folder
from regnal.systems import RULEBOOK
from regnal.text.refusal import Refusal

FORMAT = 1

Tables = dict[str, dict[str, Any]]
Alongside = Callable[[], AbstractContextManager[object]]


class Header(Struct, frozen=True):
    format: int
    campaign: str
    session: int


class Damage(Refusal):
    def __init__(self, path: Path, fault: str, remedy: str = "") -> None:
        self.path, self.fault, self.remedy = path, fault, remedy
        remedy = remedy or "put back a copy from a backup, or see `regnal check NAME`"
        super().__init__(f"{path} {fault}; {remedy}.")


class _StagedStorage(Storage):
    """Writes and syncs a staged copy, lets the journal follow, and only then renames.

    A whole staged copy left behind therefore means that a line was cut short, and holds all
    that is needed to finish it. A failure before the rename needs no space to be rolled back.
    """

    def __init__(self, path: Path, staged: Path, tables: Tables, on_disk: bytes | None) -> None:
        self.path = path
        self.staged = staged
        self.tables = tables
        self.on_disk = on_disk
        self.alongside: Alongside = nullcontext
        self._lines: dict[tuple[str, str], str] = {}  # documents never change once saved

    def read(self) -> Tables:
        return dict(self.tables)  # TinyDB changes it before a write that may fail

    def write(self, data: Tables) -> None:
        if (self.path.read_bytes() if self.path.exists() else None) != self.on_disk:
            raise Damage(
                self.path,
                "was changed or removed by another program during play",
                "put it back, or quit and start again to play on from it as it is now",
            )
        text = self._encode(data)
        try:
            write_synced(self.staged, text)
            with self.alongside():
                self.staged.replace(self.path)
        except (OSError, Refusal):
            discard(self.staged)
            self._lines.clear()
            raise
        sync_folder(self.path.parent)
        self.tables, self.on_disk = data, text

    def _encode(self, data: Tables) -> bytes:
        """One document a line, in ASCII, since stock TinyDB reads in the locale's encoding."""
        tables = []
        for table, documents in data.items():
            for id, document in documents.items():
                if (table, id) not in self._lines:
                    self._lines[table, id] = f'"{id}": {json.dumps(document)}'
            lines = ",\n".join(self._lines[table, id] for id in documents)
            tables.append(f'"{table}": {{\n{lines}\n}}')
        return ("{" + ",\n".join(tables) + "}\n").encode("ascii")


class SessionFile:
    def __init__(self, folder: Folder, number: int, tables: Tables, on_disk: bytes | None) -> None:
        self.number = number
        self.path = folder.data_file(number)
        self._storage = _StagedStorage(self.path, folder.staged_file(number), tables, on_disk)
        self._database = TinyDB(storage=lambda: self._storage)
        self.header = msgspec.convert(tables["session"]["1"], Header)
        documents = {each.doc_id: dict(each) for each in self._database.table("entries")}
        self.entries: list[Entry[Event]] = [
            msgspec.convert(documents[id], RULEBOOK.entry_type)
            for id in range(1, len(documents) + 1)
        ]
        self.live = live(self.entries)

    @classmethod
    def new(cls, folder: Folder, number: int, campaign: str) -> "SessionFile":
        """Reaches the disk with its first entry."""
        header = msgspec.to_builtins(Header(FORMAT, campaign, number))
        return cls(folder, number, {"session": {"1": header}}, None)

    @classmethod
    def open(cls, folder: Folder, number: int, *, staged: bool = False) -> "SessionFile":
        path = folder.staged_file(number) if staged else folder.data_file(number)
        try:
            on_disk = path.read_bytes()
        except FileNotFoundError:
            raise Damage(path, "is missing") from None
        except OSError as error:
            raise Damage(path, f"cannot be read ({error.strerror})") from None
        if not on_disk.strip():
            raise Damage(path, "is empty")
        try:
            tables = msgspec.json.decode(on_disk, type=Tables)
            if (version := tables["session"]["1"]["format"]) > FORMAT:
                fault = f"is in format {version}, newer than this Regnal's {FORMAT}"
                raise Damage(path, fault, "upgrade Regnal to open it")
            file = cls(folder, number, tables, on_disk)
        except (ValueError, LookupError, TypeError, RecursionError, msgspec.DecodeError) as error:
            detail = f"no {error}" if isinstance(error, KeyError) else str(error)
            raise Damage(path, f"is damaged ({detail})") from None
        if file.header.session != number:
            raise Damage(path, f"holds session {file.header.session}, not {number}")
        if 1 not in file.live:
            raise Damage(path, "is damaged (its opening entry is gone)")
        return file

    def add(self, entry: Entry[Event], alongside: Alongside) -> None:
        self._storage.alongside = alongside
        # The id is ours to give: TinyDB's own counter would skip one after a failed write.
        document = Document(msgspec.to_builtins(entry), len(self.entries) + 1)
        self._database.table("entries").insert(document)
        self.entries.append(entry)
        self.live = live(self.entries)
