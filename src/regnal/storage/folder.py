"""The home folder, each campaign's folder, and the names of the files in them."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from regnal.storage.disk import replace_whole, write_synced, writing
from regnal.text.passage import ID
from regnal.text.private import public
from regnal.text.refusal import Refusal
from regnal.text.words import comparable

_STEM, _PAGE = r"session-(\d{3}|[1-9]\d{3,5})", r"(?:\.regnal)?\.md"
_SESSION = re.compile(rf"{_STEM}(?:{_PAGE}|\.json|\.json\.next)")
_ALMOST_A_SESSION = re.compile(r"session-\d+\D.*(md|json)$")
_OUR_PAGE = re.compile(r"\A\W*title:.*\s+campaign:.*\s+date:.*\s+---|^> ◆", re.MULTILINE)
OBSIDIAN_SYNC = 'Obsidian Sync skips .json files unless "Sync all other types" is on everywhere'
RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]|conin\$|conout\$")
_LATIN = re.compile(r"[\0-\u036f\u1e00-\u1eff‘’]+")
_LONGEST_SLUG = 120  # in bytes


class Reached(NamedTuple):
    """How far play had got when it last stopped, kept to detect files that are out of date."""

    began: float  # when the session did
    entries: int
    session: int = 0  # release 1.2 did not record it


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = path / "data"
        self.tables = path / "tables"
        self.exports = path / "exports"
        self.welcome = self.data / "welcome.txt"  # in place of the recap, until the demo is played
        self._reached = self.data / "reached"

    def page(self, number: int) -> Path:
        moved = os.access(self._name_taken(number), os.F_OK)
        return self.path / f"session-{number:03}{'.regnal' if moved else ''}.md"

    def claim_page(self, number: int) -> None:
        """Gives a new session's page another name if a note of the player's has the usual one."""
        if self.page(number).exists():
            write_synced(Path(self._name_taken(number)), b"")

    def _name_taken(self, number: int) -> str:
        return f"{self.data}/session-{number:03}.name-taken"  # a Path would slow a search

    def _is_our_page(self, number: int) -> bool:
        """Whether Regnal wrote the page, for a session that has not been undone."""
        try:
            text = self.page(number).read_text("utf-8", "replace")
        except OSError:
            return False
        undone = self.undone_passages(number)
        if undone and all(id in undone for id in ID.findall(text)):
            return False
        return bool(_OUR_PAGE.search(text))

    def undone_passages(self, number: int) -> str:
        """Returns what was played in sessions of that number which /undo has since removed."""
        path = self.data / f"undone-{number:03}"
        return path.read_text("utf-8", "replace") if path.is_file() else ""

    def keep_undone(self, number: int, passages: str) -> None:
        write_synced(self.data / f"undone-{number:03}", f"{passages}\n\n".encode(), "ab")

    def reached(self) -> Reached | None:
        with suppress(OSError, ValueError, TypeError):
            began, *counts = self._reached.read_text("ascii").split()
            return Reached(float(began), *map(int, counts))
        return None

    def set_reached(self, reached: Reached) -> None:
        replace_whole(self._reached, " ".join(map(str, reached)).encode(), synced=False)

    def why_missing(self, number: int) -> tuple[str, str]:
        """Returns what is wrong when a session has no data file here, and what to do about it."""
        if remedy := icloud_remedy(self.data_file(number)):
            return "is missing", remedy
        remedy = f"let your sync tool finish, or put back a copy from a backup. {OBSIDIAN_SYNC}"
        if number > max(self.data_files() + self.pages(), default=number):
            fault = f"is missing, with its page, although session {number} has been played"
            return fault, f"{remedy}. If you deleted it on purpose, delete {self._reached} too"
        return "is missing", f"{remedy}. With no copy anywhere, {self.salvage(number)}"

    def salvage(self, number: int) -> str:
        """Returns how to play on when a session's data is lost for good, changing nothing here."""
        if number == 1:
            return "copy the pages into a folder called Sessions, and `regnal import` that anew"
        return (
            f"copy the pages and data files of the sessions before {number} into a new folder "
            f"beside {self.path.name}, and play on there"
        )

    def data_file(self, number: int) -> Path:
        return self.data / f"session-{number:03}.json"

    def staged_file(self, number: int) -> Path:
        """Returns the file that holds a new entry until the page has its passage too."""
        return self.data / f"session-{number:03}.json.next"

    @property
    def is_example(self) -> bool:
        return (self.path / "example-script.txt").is_file()

    def pages(self) -> list[int]:
        """Returns the pages' numbers, ignoring the player's notes that are named like pages."""
        last = max(self.data_files(), default=0)
        named = _numbers(self.path, _PAGE)
        return [number for number in named if number <= last or self._is_our_page(number)]

    def data_files(self) -> list[int]:
        return _numbers(self.data, r"\.json")

    def staged_files(self) -> list[int]:
        return _numbers(self.data, r"\.json\.next")

    def last_session(self) -> int:
        """Returns the highest number that was played, even if that session's files are not here."""
        # In this order, a session that another process is just beginning is never seen as lost.
        pages, staged, reached = self.pages(), self.staged_files(), self.reached()
        in_cloud = _numbers(self.data, r"\.json\.icloud", prefix=r"\.")
        found = [*(set(pages) - set(staged)), *self.data_files(), *in_cloud]
        return max([*found, reached.session if reached else 0]) if found else 0

    def strays(self) -> list[Path]:
        """Returns the files named almost like a session, such as a sync tool's conflict copies."""
        return [
            folder / name
            for folder in (self.path, self.data)
            for name in sorted(_names(folder))
            if not _SESSION.fullmatch(name) and _ALMOST_A_SESSION.match(name)
        ]

    def stray_notices(self) -> list[str]:
        return [
            f"{path} looks like a sync tool's conflict copy, and is not read; "
            "keep the version you want under the session's own name, and move the other away."
            for path in self.strays()
        ]

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        lock = FileLock(self.data / "lock", timeout=0)
        with writing(self.path):
            self.data.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except Timeout:
                raise Refusal(
                    f"{self.path.name} is already being played in another window; quit there first."
                ) from None
        try:
            yield
        finally:
            lock.release()


def icloud_remedy(path: Path) -> str:
    """Returns what to do if iCloud has left only a placeholder for the file, and otherwise ""."""
    if not path.with_name(f".{path.name}.icloud").exists():
        return ""
    return 'iCloud has not downloaded it; choose "Keep Downloaded" for its folder in the Finder'


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 (a Path for each of 1,000 sessions is slow)
    except (FileNotFoundError, NotADirectoryError):
        return []


def _numbers(folder: Path, suffix: str, prefix: str = "") -> list[int]:
    names = "/".join(["", *_names(folder), ""])  # one search, rather than one for each name
    return sorted(set(map(int, re.findall(f"/{prefix}{_STEM}{suffix}(?=/)", names))))


class Home:
    def __init__(self, chosen: Path | None = None) -> None:
        self.path = (chosen or _default()).expanduser().absolute()
        self.journals = self.path / "journals"
        self.tables = self.path / "tables"

    def folders(self) -> list[Folder]:
        paths = sorted(self.journals.iterdir()) if self.journals.is_dir() else []
        folders = (Folder(path) for path in paths if not path.name.startswith("."))
        return [folder for folder in folders if folder.last_session()]

    def folder_for(self, name: str) -> Folder:
        return Folder(self.journals / slug(name))

    def unused_name(self) -> str:
        names = (f"Campaign {number}" for number in count(1))
        return next(name for name in names if not self.folder_for(name).path.exists())


def _default() -> Path:
    if Path("journals").is_dir():
        return Path()
    from platformdirs import user_documents_path

    return user_documents_path() / "Regnal"


def folded(path: str) -> str:
    """Returns the path in the form in which Windows and macOS compare it."""
    return unicodedata.normalize("NFC", path).casefold()


def slug(name: str) -> str:
    """Returns a file name made of the name's letters, marks and digits, in its own script."""
    name = public(name)
    # Only a Latin letter is still itself without its accent: й is not и.
    letters = _LATIN.sub(lambda run: comparable(run[0]), unicodedata.normalize("NFKC", name))
    letters = letters.lower().replace("'", "")
    words = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in letters)
    text = "-".join(words.split()).encode()[:_LONGEST_SLUG].decode(errors="ignore").strip("-")
    if not text or RESERVED_ON_WINDOWS.fullmatch(text):
        return f"{text or 'campaign'}-{crc32(name.encode()):08x}"
    return text
