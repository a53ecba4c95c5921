"""Reads a file of tables with the reader for its format, and names the tables."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace

from regnal.chance.table import Reading, Table
from regnal.tables import json_file, note, spreadsheet, text_file
from regnal.tables.build import warned
from regnal.tables.files import NOTES, read_text
from regnal.text.matching import name_key
from regnal.text.refusal import Refusal
from regnal.text.words import clean, quoted, without_controls

_NO_TABLE = "no table was found; try one entry a line."
_NO_TABLE_IN_NOTE = "no table was found; for a list among prose, name its die, as in ## Loot (d6)."


# A reader is given the text and the file's name. It yields a Refusal for a table it cannot read.
READERS: dict[str, Callable[[str, str], Iterator[Table | Refusal]]] = {
    **dict.fromkeys(NOTES, note.read),
    ".txt": text_file.read,
    ".csv": spreadsheet.read,
    ".tsv": spreadsheet.read,
    ".json": json_file.read,
}


def read_file(path: Path) -> Reading:
    file, stem, suffix = clean(path.name), clean(path.stem), path.suffix.lower()
    found: list[Table | Refusal] = []
    try:
        if stem.lower().endswith(".toml"):
            raise Refusal(f"a TOML file is not a table; take {path.suffix} off its name.")
        if suffix not in READERS:
            raise Refusal("Regnal reads .md, .txt, .csv, .tsv and .json; save it as one of those.")
        found += READERS[suffix](without_controls(read_text(path)), stem)
    except Refusal as refusal:
        found.append(refusal)
    except OSError as error:
        found.append(Refusal(f"it cannot be read ({error.strerror})."))
    except RecursionError:
        found.append(Refusal("it is nested too deeply to be a table."))
    if not found and suffix in NOTES:
        return Reading([], [], _about(file, _NO_TABLE_IN_NOTE))
    found = found or [Refusal(_NO_TABLE)]
    tables = [each for each in found if isinstance(each, Table)]
    problems = [_about(file, str(each)) for each in found if isinstance(each, Refusal)]
    listed = _named([table for table in tables if table.listed], stem)
    unlisted = _named([table for table in tables if not table.listed], stem)
    tables = []
    for table in map(_with_curve_warning, listed + unlisted):
        warnings = tuple(_about(file, text) for text in table.warnings)
        tables.append(replace(table, file=file, path=str(path), warnings=warnings))
    return Reading(tables, problems)


def _about(file: str, message: str) -> str:
    return f"{file}, {message}" if message.startswith("line ") else f"{file}: {message}"


def _named(tables: list[Table], stem: str) -> list[Table]:
    """Names each table by its heading, with as many parent headings as make the name unique."""
    paths = [tuple(filter(None, table.headings)) or (stem,) for table in tables]
    twins, seen = Counter(paths), Counter[tuple[str, ...]]()
    for index, (path, table) in enumerate(zip(list(paths), tables, strict=True)):
        if twins[path] > 1:
            labelled = (*path, *table.columns[:1])
            seen[labelled] += 1
            number = f" {seen[labelled]}" if seen[labelled] > 1 or not table.columns else ""
            paths[index] = (*labelled[:-1], labelled[-1] + number)
    endings = Counter(name_key("/".join(p[-size:])) for p in paths for size in range(1, len(p) + 1))
    named = []
    for path, table in zip(paths, tables, strict=True):
        options = ["/".join(path[-size:]) for size in range(1, len(path) + 1)]
        name = next((each for each in options if endings[name_key(each)] == 1), options[-1])
        aliases = (*table.aliases, options[-1], *([stem] if len(tables) == 1 else []))
        named.append(replace(table, name=clean(name), headings=path, aliases=aliases))
    return named


def _with_curve_warning(table: Table) -> Table:
    """Warns that a list such as `Mood 2d` is rolled evenly. Solo RPG Toolkit rolls a curve."""
    curve = re.search(r" ([2-9])d$", table.name)
    if not curve or not table.dice_source.startswith("counted"):
        return table
    sides, spare = divmod(table.dice.highest - 1, int(curve[1]))
    advice = "number the rows" if spare else f"put {curve[1]}d{sides + 1} in its heading"
    return warned(table, f"{quoted(table.name)} is rolled evenly; for a curve, {advice}.")
