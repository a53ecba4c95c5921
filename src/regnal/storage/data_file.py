"""The bytes of a session's TinyDB file: one document a line, so that a line of play is appended."""

import json
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any
from zlib import crc32

from regnal.storage.disk import discard, rename, stamp, sync_folder, write_synced
from regnal.text.refusal import Refusal

Tables = dict[str, dict[str, Any]]
Alongside = Callable[[], AbstractContextManager[object]]

_CLOSING = b"\n}}\n"
_ADDITION = re.compile(rb"(\d+) (\d+)\n(.*)", re.DOTALL)  # where it goes, and after what


class Damage(Refusal):
    def __init__(self, path: Path, fault: str, remedy: str = "") -> None:
        self.path, self.fault, self.remedy = path, fault, remedy
        remedy = remedy or "put back a copy from a backup, or see `regnal check NAME`"
        super().__init__(f"{path} {fault}; {remedy}.")


def read_saved(path: Path, staged: Path) -> bytes:
    """The file without an addition that is only half written."""
    data = path.read_bytes()
    if not data.endswith(_CLOSING):
        try:
            kept, _ = _addition(data, staged.read_bytes())
        except FileNotFoundError:  # the player's window may have finished it since
            return path.read_bytes()
        return kept + _CLOSING if kept else data
    return data


def read_staged(path: Path, staged: Path) -> bytes:
    """The file as it will be once the line being saved is finished."""
    return b"".join(_addition(path.read_bytes() if path.exists() else b"", staged.read_bytes()))


def _addition(data: bytes, staged: bytes) -> tuple[bytes, bytes]:
    """What is kept of the file, and what follows. A staged whole file keeps nothing."""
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
    """In ASCII, since stock TinyDB reads in the locale's encoding."""
    return ",\n".join(f'"{id}": {json.dumps(document)}' for id, document in documents.items())
