"""What lies where in a campaign's folder."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from regnal.storage.disk import write_synced, writing
from regnal.text.refusal import Refusal

_STEM, _PAGE = r"session-(\d{3}|[1-9]\d{3,5})", r"(?:\.regnal)?\.md"
_SESSION = re.compile(rf"{_STEM}(?:{_PAGE}|\.json|\.json\.next)")
_ALMOST_A_SESSION = re.compile(r"session-\d+\D.*(md|json)$")
_OUR_PAGE = re.compile(r"\A\W*title:.*\s+campaign:.*\s+date:.*\s+---|^> ◆", re.MULTILINE)


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = path / "data"
        self.tables = path / "tables"
        self.exports = path / "exports"
        self.welcome = self.data / "welcome.txt"  # in place of the recap, until the demo is played
        self.reached = self.data / "reached"  # how long the last session was when it was left

    def page(self, number: int) -> Path:
        moved = os.access(self._name_taken(number), os.F_OK)
        return self.path / f"session-{number:03}{'.regnal' if moved else ''}.md"

    def claim_page(self, number: int) -> None:
        """Before a session begins. If a note of the player's has its page's name, takes another."""
        if self.page(number).exists():
            write_synced(Path(self._name_taken(number)), b"")

    def _name_taken(self, number: int) -> str:
        return f"{self.data}/session-{number:03}.name-taken"  # a Path would slow a search

    def _is_our_page(self, number: int) -> bool:
        with suppress(OSError):
            return bool(_OUR_PAGE.search(self.page(number).read_text("utf-8", "replace")))
        return False

    def data_file(self, number: int) -> Path:
        return self.data / f"session-{number:03}.json"

    def staged_file(self, number: int) -> Path:
        """The data file's next version, until the journal has its passage too."""
        return self.data / f"session-{number:03}.json.next"

    @property
    def is_example(self) -> bool:
        return (self.path / "example-script.txt").is_file()

    def pages(self) -> list[int]:
        """The numbers of the pages, without notes that are only named like a session to come."""
        last = max(self.data_files(), default=0)
        named = _numbers(self.path, _PAGE)
        return [number for number in named if number <= last or self._is_our_page(number)]

    def data_files(self) -> list[int]:
        return _numbers(self.data, r"\.json")

    def staged_files(self) -> list[int]:
        return _numbers(self.data, r"\.json\.next")

    def last_session(self) -> int:
        """The highest number. A page counts too, so that a lost last data file is noticed."""
        # In this order, a session that another process is just beginning is never seen as lost.
        pages, staged = self.pages(), self.staged_files()
        return max([0, *(set(pages) - set(staged)), *self.data_files()])

    def strays(self) -> list[Path]:
        """Files named almost like a session, as a sync tool's conflict copies are."""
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


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 (a Path for each of 1,000 sessions is slow)
    except (FileNotFoundError, NotADirectoryError):
        return []


def _numbers(folder: Path, suffix: str) -> list[int]:
    names = "/".join(["", *_names(folder), ""])  # one search, rather than one for each name
    return sorted(set(map(int, re.findall(f"/{_STEM}{suffix}(?=/)", names))))
