"""Copying the pictures that sessions show."""

import posixpath
from collections import defaultdict
from filecmp import cmp
from itertools import count
from pathlib import Path, PurePath

from regnal.importing.note import VaultNote, without_id
from regnal.importing.vault import Vault
from regnal.storage.disk import replace_whole, writing
from regnal.storage.home import slug
from regnal.text.matching import name_key
from regnal.text.words import quoted

LARGEST_PICTURE = 20_000_000
PICTURES = "pictures"  # the folder, within the campaign's


class PictureCopies:
    """Gives each picture a name of its own in the campaign's folder."""

    def __init__(self, vault: Vault, campaign: Path) -> None:
        self.sources: dict[str, Path] = {}
        self._vault, self._folder = vault, campaign / PICTURES
        self._by_name: dict[str, list[PurePath]] = defaultdict(list)
        for path in sorted(vault.pictures, key=lambda each: (len(each.parts), each)):
            self._by_name[name_key(without_id(path.name))].append(path)

    def address(self, target: str, note: VaultNote) -> str | None:
        """Where the page will find it. None, with a warning, if it cannot be copied."""
        found = self._by_name.get(name_key(posixpath.basename(target)), [])
        beside = posixpath.normpath(f"{note.path.parent.as_posix()}/{target}")
        exact = (x for wanted in (beside, target) for x in found if _ends_with(x, wanted))
        path = next(exact, next(iter(found), None))
        source = self._vault.folder / (path or "")
        if path is None or not source.is_file() or source.stat().st_size > LARGEST_PICTURE:
            fault = f"is no file of up to {LARGEST_PICTURE // 10**6} MB in the folder"
        elif self._vault.is_held_back(path):
            fault = "is in a private folder"
        else:
            return f"{PICTURES}/{self._name(source)}"
        self._vault.warn(note.path, f"the picture {quoted(target)} {fault}, so it was left out")
        return None

    def _name(self, source: Path) -> str:
        stem, suffix = slug(without_id(source.stem)), source.suffix.lower()
        names = (f"{stem}-{n}{suffix}" if n > 1 else stem + suffix for n in count(1))
        while True:
            taken = self.sources.get(name := next(names), self._folder / name)
            if not taken.exists() or cmp(taken, source, shallow=False):
                self.sources[name] = source
                return name

    def write(self) -> None:
        for name, source in self.sources.items():
            data = source.read_bytes()
            with writing(self._folder):
                self._folder.mkdir(exist_ok=True)
                replace_whole(self._folder / name, data)


def _ends_with(path: PurePath, wanted: str) -> bool:
    return name_key(f"/{without_id(path.as_posix())}").endswith(name_key(f"/{wanted.lstrip('./')}"))
