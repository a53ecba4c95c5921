"""Finds a table or a data file by name, among the player's files and the built-in ones."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from regnal.chance.table import USUAL_GENRE, Check, Content, Reading, Table, table_of
from regnal.state.roster import LISTS
from regnal.tables.files import stamp, visible_files
from regnal.text.matching import candidates, name_key, nearest
from regnal.text.refusal import Refusal
from regnal.text.words import quoted

_PACKAGE = Path(__file__).parent.parent
# What Regnal reads, then what may be a table and so gets a warning. Other files are ignored.
_SUFFIXES = {".md", ".markdown", ".txt", ".csv", ".tsv", ".json"}
_SUFFIXES |= {".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".odt", ".rtf"}
_SUFFIXES |= {"", ".yaml", ".yml"}
GENRES = "genres"  # a folder whose tables count only once their genre is chosen
Lists = Callable[[], Mapping[str, Sequence[str]]]
T = TypeVar("T")
_SHARED = "shared"  # the folder that every genre falls back on


@cache
def shipped(folder: str) -> Path:
    """Returns the built-in `tables` or `journals` folder, in a wheel or in a checkout."""
    in_wheel = _PACKAGE / "shipped" / folder
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent.parent / folder


def table_files(place: Path) -> list[Path]:
    if place.is_file():
        return [place]
    return [
        path
        for path in sorted(visible_files(place))
        if path.suffix.lower() in _SUFFIXES and path.stem.lower() != "readme" and path.is_file()
        if path.parts[len(place.parts) : -1][:1] != (GENRES,)
    ]


@lru_cache(maxsize=50_000)
def _key(name: str) -> str:
    return name_key(name.replace("/", " ").replace("_", " ").replace("-", " "))


def _file_key(table: Table) -> str:
    return _key(table.file.rpartition(".")[0])


class _Layer(Struct, frozen=True):
    """The tables of some files that have equal precedence."""

    tables: dict[str, Table]
    unlisted: dict[str, Table]
    problems: list[str]


@cache
def _shipped_folders(genre: str) -> tuple[Path, ...]:
    return tuple(shipped("tables") / GENRES / name for name in (genre, _SHARED))


@cache
def _shipped_texts(genre: str) -> dict[Path, str]:
    """Returns the name and text, in lower case, of each built-in table file of the genre."""
    paths = (path for folder in _shipped_folders(genre) for path in table_files(folder))
    return {path: f"{path.stem} {path.read_text('utf-8')}".lower() for path in paths}


def _genres_in(root: Path) -> Iterator[tuple[str, str]]:
    """Yields each genre's name, and the first line of its README."""
    for folder in sorted(root.glob("[!.]*/")):
        if folder.is_dir() and folder.name != _SHARED:
            readme = folder / "README.md"
            about = readme.read_text("utf-8-sig", "replace") if readme.is_file() else ""
            yield folder.name.lower(), about.strip("# \r\n").split("\n")[0].strip()


def campaign_content(campaign: Path) -> "ContentFiles":
    """Returns the tables in a campaign's folder, and then those of the home that it is in."""
    return ContentFiles([campaign / "tables", campaign.parent.parent / "tables"])


class ContentFiles:
    """The tables and data in `folders`, in order of precedence, then the built-in ones.

    `lists` gives the campaign's own lists, such as `factions`, for when no table has that name.
    """

    def __init__(self, folders: Sequence[Path], lists: Lists | None = None) -> None:
        self._folders = folders
        self._genre_roots = [folder / GENRES for folder in reversed(folders)]
        self.lists = lists
        self.numbers: Callable[[], Mapping[str, int]] = dict
        self._genre = USUAL_GENRE
        self._data: dict[object, object] = {}
        self._read: dict[Path, tuple[tuple[int, ...], Reading]] = {}
        self._toml: list[Path] | None = None
        self._ranked: list[list[Path]] = []
        self._loaded: dict[int, _Layer] = {}
        self._found: dict[tuple[str, str], Table] = {}

    def clear_cache(self) -> None:
        """Forgets what was found, since files may have changed since the last line."""
        self._ranked, self._loaded, self._found, self._data = [], {}, {}, {}
        self._toml = None

    def tables(self) -> list[Table]:
        index: dict[str, Table] = {}
        for layer in self._layers():
            index |= {key: table for key, table in layer.tables.items() if key not in index}
        return list(index.values())

    def in_genre(self, genre: str) -> "ContentFiles":
        if (genre or USUAL_GENRE) != self._genre:
            self._genre = genre or USUAL_GENRE
            self.clear_cache()
        return self

    @cached_property
    def _shipped_genres(self) -> dict[str, str]:
        return {USUAL_GENRE: ""} | dict(_genres_in(shipped("tables") / GENRES))

    def genres(self) -> dict[str, str]:
        found = dict(self._shipped_genres)
        for root in filter(Path.is_dir, self._genre_roots):
            found |= {name: about or found.get(name, "") for name, about in _genres_in(root)}
        return found

    def _player_folders(self) -> list[Path]:
        genres = (path for folder in self._folders for path in (folder / GENRES).glob("*"))
        return [*self._folders, *(path for path in genres if path.name.lower() == self._genre)]

    def _toml_files(self) -> list[Path]:
        """Returns the player's files with .toml in their names, the lowest precedence first."""
        if self._toml is None:
            self._toml = []
            for folder in reversed(self._player_folders()):
                self._toml += filter(Path.is_file, sorted(folder.glob("[!.~]*.[tT][oO][mM][lL]*")))
        return self._toml

    def data(
        self, name: str, kind: type[T], *, adding: bool = False, check: Check[T] | None = None
    ) -> T:
        key = name, check, adding
        if key not in self._data:  # rivals ask hundreds of times in one line
            from regnal.tables.data_files import files_named, read_data

            ours = [shipped("tables"), *reversed(_shipped_folders(self._genre))]
            theirs = files_named(name, self._toml_files())
            checked = (lambda data: check(data, self)) if check else None
            self._data[key] = read_data(f"{name}.toml", ours, theirs, kind, checked, adding=adding)
        return cast(T, self._data[key])

    def remembered(self, make: Callable[[Content], T]) -> T:
        if make not in self._data:
            self._data[make] = make(self)
        return cast(T, self._data[make])

    def problems(self) -> list[str]:
        return [problem for layer in self._layers() for problem in layer.problems]

    def under(self, name: str) -> list[Table]:
        wanted = _key(name)
        return [
            table
            for table in self.tables()
            if wanted in map(_key, table.headings[-2:-1])
            or (wanted == _file_key(table) and len(self._in_same_file(table)) > 1)
        ]

    def find(self, name: str, beside: Table | None = None) -> Table:
        question = name, beside.path if beside else ""  # --times asks the same one over and over
        if question not in self._found:
            lists = self.lists() if self.lists else {}
            is_list = _key(name) in lists
            table = _called(name, self._in_same_file(beside))
            table = table or self._exact(name, notes=not is_list)
            if is_list and not table:
                table = self._whole_file(name)
                if not table:
                    return table_of(_key(name), lists[_key(name)])  # never kept, as it changes
            self._found[question] = table or self._linked(name, beside) or self._partly_named(name)
        return self._found[question]

    def _in_same_file(self, table: Table | None) -> list[Table]:
        return self._read[Path(table.path)][1].tables if table and table.path else []

    def _unlisted(self) -> list[Table]:
        return [table for layer in self._layers() for table in layer.unlisted.values()]

    def _exact(self, name: str, *, notes: bool) -> Table | None:
        """Returns the table of that name. With `notes`, a whole note of sentences counts as one."""
        for layer in self._layers(looking_for=name):
            if table := layer.tables.get(_key(name)):
                return table
            if notes and len(self._in_same_file(note := layer.unlisted.get(_key(name)))) == 1:
                return note
        return None

    def _whole_file(self, name: str) -> Table | None:
        named = (table for table in self.tables() if _file_key(table) == _key(name))
        return next((table for table in named if len(self._in_same_file(table)) == 1), None)

    def _linked(self, name: str, beside: Table | None) -> Table | None:
        """Finds Obsidian's `Note#^block` or `Note#Heading`, or Foundry's `Table#id`."""
        note, mark, part = name.partition("#")
        if not mark:
            return None
        tables = [*self._in_same_file(beside), *self.tables(), *self._unlisted()]
        in_note = self._in_same_file(beside)
        if note:
            in_note = [table for table in tables if _file_key(table) == _key(note)]
        table = _called(part, in_note)
        if table or part.startswith("^"):
            return table
        return next((t for t in tables if part and t.key == part), None) or _called(note, tables)

    def _partly_named(self, name: str) -> Table:
        found = _matching(name, self.tables())
        if len(found) == 1:
            return found[0]
        unlisted = self._unlisted()
        if table := _called(name, unlisted):
            return table
        found = found or _matching(name, unlisted)
        if len(found) == 1:
            return found[0]
        raise self._refusal(name, found)

    def _refusal(self, name: str, found: list[Table]) -> Refusal:
        if _key(name) in LISTS and not self.lists:
            return Refusal(f"{quoted(name)} is one of a campaign's own lists; roll it in play.")
        if found:
            options = candidates([(table.name, table) for table in found])
            return Refusal(f"{quoted(name)} could be {options}; type more of the name.")
        empty = [reading.why_empty for _, reading in self._read.values() if reading.why_empty]
        for problem in (*self.problems(), *empty):
            if _key(name) in _key(problem.partition(".")[0]):
                return Refusal(problem)
        if "#" in name[1:] or name.startswith("#^"):
            return Refusal(f"{quoted(name)} is not among your tables; put its file in tables/.")
        close = nearest(name, (table.name for table in self.tables()))
        advice = f"did you mean {close}?" if close else "/tables or `regnal tables` lists them."
        return Refusal(f"{quoted(name)} is neither dice (like 2d6+1) nor a table; {advice}")

    def _layers(self, looking_for: str = "") -> Iterator[_Layer]:
        """Yields the layers in order, skipping built-in files that lack the words looked for."""
        ours, words = _shipped_texts(self._genre), _key(looking_for).split()
        self._ranked = self._ranked or [
            *map(table_files, self._player_folders()),
            *([path] for path in ours),
            table_files(shipped("tables")),  # what a player has put in a checkout
        ]
        for rank, files in enumerate(self._ranked):
            if files and files[0] in ours and not all(word in ours[files[0]] for word in words):
                continue
            if rank not in self._loaded:
                readings = [self.reading(path) for path in files]
                tables = [table for each in readings for table in each.tables]
                listed = _by_unique_name([table for table in tables if table.listed])
                unlisted = _by_unique_name([table for table in tables if not table.listed])
                problems = [problem for each in readings for problem in each.problems]
                self._loaded[rank] = _Layer(listed, unlisted, problems)
            yield self._loaded[rank]

    def reading(self, path: Path) -> Reading:
        from regnal.tables.readers import read_file  # slow to import

        current = stamp(path)
        if path not in self._read or self._read[path][0] != current:
            self._read[path] = current, read_file(path)
        return self._read[path][1]


def _called(name: str, tables: list[Table]) -> Table | None:
    keyed = (table for table in tables if name and table.key.lower() == name.lower())
    named = (table for table in tables if _key(table.name) == _key(name))
    return next(keyed, None) or next(named, None)


def _matching(name: str, tables: list[Table]) -> list[Table]:
    wanted = _key(name) or "\0"
    by_file = [table for table in tables if wanted == _file_key(table)]
    if len(by_file) == 1:
        return by_file
    return (
        [table for table in tables if name == table.key]
        or [table for table in tables if wanted in _key(table.name)]
        or [table for table in tables if wanted in map(_key, table.aliases)]
        or [table for table in tables if any(wanted in _key(each) for each in table.aliases)]
        or by_file
    )


def _by_unique_name(tables: list[Table]) -> dict[str, Table]:
    """Indexes the tables by name, adding the file's name to any that several share."""
    uses = Counter(_key(table.name) for table in tables)
    index: dict[str, Table] = {}
    for table in tables:
        name = table.name if uses[_key(table.name)] == 1 else f"{table.file}/{table.name}"
        while _key(name) in index:
            name += "+"
        index[_key(name)] = table if name == table.name else replace(table, name=name)
    return index
