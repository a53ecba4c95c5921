"""What lies where in a campaign's folder."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from regnal.storage.disk import writing
from regnal.text.refusal import Refusal

_SESSION = re.compile(r"session-(\d{3}|[1-9]\d{3,5})(\.md|\.json|\.json\.next)")


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.data = path / "data"
        self.tables = path / "tables"
        self.exports = path / "exports"

    def page(self, number: int) -> Path:
        return self.path / f"session-{number:03}.md"

    def data_file(self, number: int) -> Path:
        return self.data / f"session-{number:03}.json"

    def staged_file(self, number: int) -> Path:
        """The data file's next version, until the journal has its passage too."""
        return self.data / f"session-{number:03}.json.next"

    @property
    def is_example(self) -> bool:
        return (self.path / "example-script.txt").is_file()

    def pages(self) -> list[int]:
        return _numbers(self.path, ".md")

    def data_files(self) -> list[int]:
        return _numbers(self.data, ".json")

    def staged_files(self) -> list[int]:
        return _numbers(self.data, ".json.next")

    def last_session(self) -> int:
        """A page counts too, so that the loss of the last data file is noticed."""
        # In this order, a session that another process is just beginning is never seen as lost.
        pages, staged = self.pages(), self.staged_files()
        return max([0, *(set(pages) - set(staged)), *self.data_files()])

    def strays(self) -> list[Path]:
        """Files named almost like a session, as a sync tool's conflict copies are."""
        return [
            folder / name
            for folder in (self.path, self.data)
            for name in sorted(_names(folder))
            if not _SESSION.fullmatch(name) and re.match(r"session-\d+\D.*(md|json)$", name)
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
    found = (_SESSION.fullmatch(name) for name in _names(folder))
    return sorted(int(match[1]) for match in found if match and match[2] == suffix)
