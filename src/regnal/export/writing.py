"""Putting an export on disk without replacing anything of the player's."""

import json
from collections.abc import Collection
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from regnal.storage.disk import discard, replace_whole, writing
from regnal.storage.folder import Folder
from regnal.text.refusal import Refusal

Files = dict[str, bytes]  # by path, relative to where the export goes


class Output(Struct):
    files: Files
    first: str = ""  # the one to open
    replaced: Collection[str] = ()  # by files of other names, and so they must go
    swept: Collection[str] = ()  # patterns of files that go if an export left them as they are
    merged: Collection[str] = ()  # files whose changes by the player have been carried over


def write_files(folder: Folder, root: Path, output: Output, *, force: bool) -> None:
    """All are checked before any is written."""
    ledger_file = folder.data / "exports.json"
    ledger: dict[str, str] = {}  # what was last written to each path
    with suppress(OSError, msgspec.DecodeError):
        ledger = msgspec.json.decode(ledger_file.read_bytes(), type=dict[str, str])

    def is_ours(path: Path) -> bool:
        return path.is_file() and ledger.get(str(path)) == sha256(path.read_bytes()).hexdigest()

    with writing(root):
        root = root.resolve()
        targets = {root / name: data for name, data in output.files.items()}
        stale = {p: d for p, d in targets.items() if not (p.is_file() and p.read_bytes() == d)}
        going = {root / name for name in output.replaced} - set(targets)
        merged = {root / name for name in output.merged}
        for path in (*stale, *going):
            _refuse_campaign_file(folder, path)
            if path.exists() and not force and path not in merged and not is_ours(path):
                why = "has been changed since" if str(path) in ledger else "was not written by"
                raise Refusal(
                    f"{path} {why} an export; move it away, or add --force to replace it."
                )
        left = (path for pattern in output.swept for path in root.glob(pattern))
        going |= {path for path in left if path not in targets and is_ours(path)}
        try:
            for path, data in targets.items():
                if path in stale:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    replace_whole(path, data)
                # A merged file holds the player's words, so it is never an export's alone.
                ledger[str(path)] = "" if path in merged else sha256(data).hexdigest()
            by_lower_case = {str(path).lower(): path for path in targets}
            for path in going:
                # Where case is ignored, the old name may be the new file's too.
                twin = by_lower_case.get(str(path).lower())
                if not (twin and twin.samefile(path)):
                    discard(path)
                ledger.pop(str(path), None)
        finally:
            with suppress(OSError):  # the next export will just ask for --force
                replace_whole(ledger_file, json.dumps(ledger, indent=0).encode())


def _refuse_campaign_file(folder: Folder, path: Path) -> None:
    real = path.resolve()
    is_page = real.parent == folder.path.resolve() and real.match("session-*.md")
    if is_page or real.is_relative_to(folder.data.resolve()):
        raise Refusal(f"{path} would be part of the campaign itself; export somewhere else.")
