"""Writes an export to disk without replacing any of the player's own files."""

import glob
import json
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

import msgspec
from msgspec import Struct

from regnal.storage.disk import discard, drafts_in, rename, replace_whole, writing
from regnal.storage.folder import Folder
from regnal.text.refusal import Refusal

Files = dict[str, bytes]  # by path, relative to where the export goes
_LEDGER = "exports.json"
_POST_SUFFIXES = (".md", ".markdown", ".html")


class Output(Struct):
    files: Files
    first: str = ""  # the one to open
    replaced: Collection[str] = ()  # files to delete, since files of other names replace them
    swept: Collection[str] = ()  # patterns of old exported files to delete, unless edited since
    merged: Collection[str] = ()  # files that already include the player's changes
    moves: Sequence[tuple[str, str]] = ()  # renames, made before anything is written
    remember: Callable[[], None] = lambda: None  # called before the first change and after the last


def read_ledger(folder: Folder) -> dict[str, str]:
    """Returns the digest of what was last written to each path, or "" for a merged file."""
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode((folder.data / _LEDGER).read_bytes(), type=dict[str, str])
    return {}


def is_unchanged(ledger: dict[str, str], path: Path) -> bool:
    """Whether the file holds just what an export wrote there."""
    return ledger.get(str(path), "") == _digest(path)


def _digest(path: Path) -> str | None:
    return sha256(path.read_bytes()).hexdigest() if path.is_file() else None


def unused_pictures(root: Path, folder: str, posts: Iterable[Path]) -> list[str]:
    """Returns a pattern for each picture in `folder` that none of these posts shows."""
    texts = b"".join(path.read_bytes() for path in posts if path.suffix in _POST_SUFFIXES)
    names = (path.name for path in (root / folder).glob("*"))
    return [glob.escape(f"{folder}/{it}") for it in names if f"/{quote(it)}".encode() not in texts]


def write_files(folder: Folder, root: Path, output: Output, *, force: bool) -> None:
    """Writes the output under `root`. Every file is checked before any is written."""
    ledger = read_ledger(folder)
    with writing(root):
        root = root.resolve()
        targets = {root / name: data for name, data in output.files.items()}
        stale = {p: d for p, d in targets.items() if not (p.is_file() and p.read_bytes() == d)}
        moved = {root / new for _, new in output.moves}
        going = {root / name for name in output.replaced} - set(targets)
        merged = {root / name for name in output.merged}
        # By name alone, so that the folder may be moved, or be synced to another machine.
        ours = {(Path(path).name, digest) for path, digest in ledger.items()}
        campaign, data_folder = folder.path.resolve(), folder.data.resolve()
        for path in (*stale, *going):
            _refuse_campaign_file(campaign, data_folder, path)
            if force or path in merged or not path.exists():
                continue
            if (path.name, _digest(path)) not in ours:
                why = "has been changed since" if str(path) in ledger else "was not written by"
                remedy = "move it away, or add --force to replace it"
                raise Refusal(f"{path} {why} an export; {remedy}.")
        left = (path for pattern in output.swept for path in root.glob(pattern))
        going |= {path for path in left if path not in targets and is_unchanged(ledger, path)}
        _discard_drafts(root, targets, output.swept)
        with writing(folder.data):
            output.remember()
        try:
            for old, new in output.moves:
                rename(root / old, root / new)
                ledger.pop(str(root / old), None)
            for path, data in targets.items():
                if path in stale or path in moved:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    replace_whole(path, data, synced=path in merged)
                # A merged file holds the player's words, so it is never an export's alone.
                ledger[str(path)] = "" if path in merged else sha256(data).hexdigest()
            by_lower_case = {str(path).lower(): path for path in targets}
            for path in going:
                # Where case is ignored, the old name may be the new file's too.
                twin = by_lower_case.get(str(path).lower())
                if not (twin and twin.samefile(path)):
                    path.unlink(missing_ok=True)
                ledger.pop(str(path), None)
            output.remember()
        finally:
            with suppress(OSError):  # the next export will just ask for --force
                replace_whole(folder.data / _LEDGER, json.dumps(ledger, indent=0).encode())


def _discard_drafts(root: Path, targets: Collection[Path], patterns: Collection[str]) -> None:
    """Removes the half-written files of an export that was killed."""
    folders = {path.parent for path in (*targets, *(root / pattern for pattern in patterns))}
    for draft, target in (each for folder in folders for each in drafts_in(folder)):
        if target in targets or any(map(target.match, patterns)):
            discard(draft)


def _refuse_campaign_file(campaign: Path, data: Path, path: Path) -> None:
    real = path.resolve()
    is_page = real.parent == campaign and real.match("session-*.md")
    if is_page or real.is_relative_to(data):
        raise Refusal(f"{path} would be part of the campaign itself; export somewhere else.")
