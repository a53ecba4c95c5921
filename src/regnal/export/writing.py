"""Putting an export on disk without replacing anything of the player's."""

import json
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from regnal.export.job import Files
from regnal.storage.disk import discard, replace_whole, writing
from regnal.storage.folder import Folder
from regnal.text.refusal import Refusal


def write_files(folder: Folder, root: Path, files: Files, *, force: bool, sweep: bool) -> None:
    """All are checked before any is written. `sweep` removes what an earlier export left."""
    ledger_file = folder.data / "exports.json"
    ledger: dict[str, str] = {}  # what was last written to each path
    with suppress(OSError, msgspec.DecodeError):
        ledger = msgspec.json.decode(ledger_file.read_bytes(), type=dict[str, str])

    def is_ours(path: Path) -> bool:
        return path.is_file() and ledger.get(str(path)) == sha256(path.read_bytes()).hexdigest()

    with writing(root):
        root = root.resolve()
        targets = {root / name: data for name, data in files.items()}
        stale = {p: d for p, d in targets.items() if not (p.is_file() and p.read_bytes() == d)}
        for path in stale:
            _refuse_campaign_file(folder, path)
            if path.exists() and not force and not is_ours(path):
                why = "has been changed since" if str(path) in ledger else "was not written by"
                raise Refusal(
                    f"{path} {why} an export; move it away, or add --force to replace it."
                )
        try:
            for path, data in targets.items():
                if path in stale:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    replace_whole(path, data)
                ledger[str(path)] = sha256(data).hexdigest()
            for path in map(Path, list(ledger) if sweep else ()):
                if path not in targets and _in_site(root, path) and is_ours(path):
                    discard(path)
                    del ledger[str(path)]
        finally:
            with suppress(OSError):  # the next export will just ask for --force
                replace_whole(ledger_file, json.dumps(ledger, indent=0).encode())


def _in_site(root: Path, path: Path) -> bool:
    """A post exported into the same folder is no part of the site."""
    folders = {root / name for name in ("sessions", "factions", "conflicts", "pictures")}
    return path.parent in folders or path == root / "feed.xml"


def _refuse_campaign_file(folder: Folder, path: Path) -> None:
    real = path.resolve()
    is_page = real.parent == folder.path.resolve() and real.match("session-*.md")
    if is_page or real.is_relative_to(folder.data.resolve()):
        raise Refusal(f"{path} would be part of the campaign itself; export somewhere else.")
