"""All the tables within reach. Nothing is read until a table is wanted."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from regnal.chance.table import Reading, Table
from regnal.tables.shipped import shipped
from regnal.text.matching import candidates, name_key, nearest
from regnal.text.refusal import Refusal
from regnal.text.words import quoted

_NOT_TABLES = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".ini", ".db", ".bak", ".tmp"}


def _key(name: str) -> str:
    return name_key(name.replace("/", " ").replace("_", " ").replace("-", " "))


class TableShelf:
    """`folders` come in order of precedence; the built-in tables come last."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._read: dict[Path, tuple[tuple[int, ...], Reading]] = {}
        self._index: dict[str, Table] | None = None
        self._built_in: dict[str, Table] = {}
        self._problems: list[str] = []

    def look_again(self) -> None:
        """Files may have been added or changed since the last line."""
        self._index = None

    def tables(self) -> list[Table]:
        return list(self._indexed().values())

    def problems(self) -> list[str]:
        self._indexed()
        return self._problems

    def standard(self, name: str) -> Table:
        return self._indexed().get(_key(name)) or self._built_in[_key(name)]

    def find(self, name: str, beside: Table | None = None) -> Table:
        index, wanted = self._indexed(), _key(name)
        if beside:
            for _, reading in self._read.values():
                if any(table.rows is beside.rows for table in reading.tables):
                    for table in reading.tables:
                        if name == table.key or wanted == _key(table.name):
                            return table
        if wanted in index:
            return index[wanted]
        found = (
            [table for table in index.values() if name == table.key]
            or [table for key, table in index.items() if wanted and wanted in key]
            or [table for table in index.values() if wanted in map(_key, table.aliases)]
            or [t for t in index.values() if any(wanted in _key(each) for each in t.aliases)]
        )
        by_file = [table for table in index.values() if wanted == _key(Path(table.file).stem)]
        if len(by_file) == 1:
            return by_file[0]
        if len(found) == 1:
            return found[0]
        raise self._refusal(name, found or by_file)

    def _refusal(self, name: str, found: list[Table]) -> Refusal:
        if found:
            options = candidates([(table.name, table) for table in found])
            return Refusal(f"{quoted(name)} could be {options}; type more of the name.")
        for problem in self._problems:
            if _key(name) in _key(problem.partition(".")[0]):
                return Refusal(problem)
        close = nearest(name, (table.name for table in self.tables()))
        advice = f"did you mean {close}?" if close else "/tables or `regnal tables` lists them."
        return Refusal(f"{quoted(name)} is neither dice (like 2d6+1) nor a table; {advice}")

    def _indexed(self) -> dict[str, Table]:
        if self._index is not None:
            return self._index
        built_in = _files(shipped("tables"))
        ours = {path.name for path in built_in}
        layers = []
        for files in map(_files, self._folders):
            # A checkout's home holds the built-in files themselves; the player's own outrank them.
            layers += [[p for p in files if (p.name in ours) == same] for same in (False, True)]
        index: dict[str, Table] = {}
        problems: list[str] = []
        for layer in [*layers, built_in]:
            readings = [self.reading(path) for path in layer]
            problems += [problem for reading in readings for problem in reading.problems]
            tables = _told_apart([table for reading in readings for table in reading.tables])
            for key, table in tables.items():
                index.setdefault(key, table)
        self._built_in, self._problems, self._index = tables, problems, index
        return index

    def reading(self, path: Path) -> Reading:
        from regnal.tables.reading import read_file

        status = path.stat() if path.exists() else None
        stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns) if status else ()
        if path not in self._read or self._read[path][0] != stamp:
            self._read[path] = stamp, read_file(path)
        return self._read[path][1]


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
