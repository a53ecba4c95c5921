"""All the tables within reach. Nothing is read until a table is wanted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from regnal.chance.table import Reading, Table
from regnal.tables.shipped import shipped
from regnal.text.matching import candidates, name_key, nearest
from regnal.text.refusal import Refusal
from regnal.text.words import quoted

_NOT_TABLES = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".ini", ".db", ".bak", ".tmp"}
_NOT_TABLES |= {".toml"}  # see `data`
T = TypeVar("T")


def _key(name: str) -> str:
    return name_key(name.replace("/", " ").replace("_", " ").replace("-", " "))


class _Layer(Struct, frozen=True):
    """Files of equal rank."""

    tables: dict[str, Table]
    problems: list[str]


class TableShelf:
    """`folders` come in order of precedence; the built-in tables come last."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._read: dict[Path, tuple[tuple[int, ...], Reading]] = {}
        self._ranked: list[list[Path]] = []
        self._loaded: list[_Layer] = []
        self._found: dict[tuple[str, int], Table] = {}

    def look_again(self) -> None:
        """Files may have been added or changed since the last line."""
        self._ranked, self._loaded, self._found = [], [], {}

    def tables(self) -> list[Table]:
        index: dict[str, Table] = {}
        for layer in self._layers():
            index |= {key: table for key, table in layer.tables.items() if key not in index}
        return list(index.values())

    def data(self, name: str, kind: type[T], *, adding: bool = False) -> T:
        from regnal.tables.data_files import read_data

        return read_data(name, kind, self._folders, adding=adding)

    def problems(self) -> list[str]:
        return [problem for layer in self._layers() for problem in layer.problems]

    def find(self, name: str, beside: Table | None = None) -> Table:
        question = name, id(beside and beside.rows)  # --times asks the same one over and over
        if question not in self._found:
            table = (beside and self._sibling(name, beside)) or self._exact(name)
            self._found[question] = table or self._partly_named(name)
        return self._found[question]

    def _sibling(self, name: str, beside: Table) -> Table | None:
        for _, reading in self._read.values():
            if any(table.rows is beside.rows for table in reading.tables):
                keyed = [table for table in reading.tables if table.key == name]
                named = keyed or [t for t in reading.tables if _key(t.name) == _key(name)]
                return next(iter(named), None)
        return None

    def _exact(self, name: str) -> Table | None:
        return next(filter(None, (layer.tables.get(_key(name)) for layer in self._layers())), None)

    def _partly_named(self, name: str) -> Table:
        tables, wanted = self.tables(), _key(name) or "\0"
        by_file = [table for table in tables if wanted == _key(Path(table.file).stem)]
        found = (
            [table for table in tables if name == table.key]
            or [table for table in tables if wanted in _key(table.name)]
            or [table for table in tables if wanted in map(_key, table.aliases)]
            or [table for table in tables if any(wanted in _key(each) for each in table.aliases)]
        )
        for options in (by_file, found):
            if len(options) == 1:
                return options[0]
        raise self._refusal(name, found or by_file)

    def _refusal(self, name: str, found: list[Table]) -> Refusal:
        if found:
            options = candidates([(table.name, table) for table in found])
            return Refusal(f"{quoted(name)} could be {options}; type more of the name.")
        for problem in self.problems():
            if _key(name) in _key(problem.partition(".")[0]):
                return Refusal(problem)
        close = nearest(name, (table.name for table in self.tables()))
        advice = f"did you mean {close}?" if close else "/tables or `regnal tables` lists them."
        return Refusal(f"{quoted(name)} is neither dice (like 2d6+1) nor a table; {advice}")

    def _layers(self) -> Iterator[_Layer]:
        """Read only as far down as the caller goes."""
        self._ranked = self._ranked or _ranked_files(self._folders)
        for rank, files in enumerate(self._ranked):
            if rank == len(self._loaded):
                readings = [self.reading(path) for path in files]
                tables = _told_apart([table for each in readings for table in each.tables])
                problems = [problem for each in readings for problem in each.problems]
                self._loaded.append(_Layer(tables, problems))
            yield self._loaded[rank]

    def reading(self, path: Path) -> Reading:
        from regnal.tables.reading import read_file

        status = path.stat() if path.exists() else None
        stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns) if status else ()
        if path not in self._read or self._read[path][0] != stamp:
            self._read[path] = stamp, read_file(path)
        return self._read[path][1]


def _ranked_files(folders: Sequence[Path]) -> list[list[Path]]:
    built_in = _files(shipped("tables"))
    ours = {path.name for path in built_in}
    # A checkout's home holds the built-in files themselves; the player's own outrank them.
    theirs = [
        [path for path in files if (path.name in ours) == is_ours]
        for files in map(_files, folders)
        for is_ours in (False, True)
    ]
    return [*theirs, built_in]


def _files(place: Path) -> list[Path]:
    if place.is_file():
        return [place]
    return [
        path
        for path in sorted(place.rglob("*"))
        if not any(part.startswith((".", "~$")) for part in path.relative_to(place).parts)
        and path.suffix.lower() not in _NOT_TABLES
        and path.stem.lower() != "readme"
        and path.is_file()
    ]


def _told_apart(tables: list[Table]) -> dict[str, Table]:
    """Tables of one name in several files take their file's name too."""
    uses = Counter(_key(table.name) for table in tables)
    index: dict[str, Table] = {}
    for table in tables:
        name = table.name if uses[_key(table.name)] == 1 else f"{table.file}/{table.name}"
        while _key(name) in index:
            name += "+"
        index[_key(name)] = table if name == table.name else replace(table, name=name)
    return index
