"""Reading one file of any form, and naming its tables."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace

from regnal.chance.table import Reading, Table
from regnal.tables import json_file, note, spreadsheet, text_file
from regnal.tables.text_file import with_curve_warning
from regnal.text.matching import name_key
from regnal.text.refusal import Refusal
from regnal.text.words import clean, without_controls

LARGEST_FILE = 20_000_000
# Tried in this order, after any byte order mark. Guessing by statistics misreads short files.
ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
NOTES = (".md", ".markdown")
_NO_TABLE = "no table was found; try one entry a line."
_NO_TABLE_IN_NOTE = "no table was found; for a list among prose, name its die, as in ## Loot (d6)."


def _read_note(text: str, stem: str) -> Iterator[Table | Refusal]:

    return note.read(text, stem)


# A reader is given the text and the file's name. It yields a Refusal for a table it cannot read.
READERS: dict[str, Callable[[str, str], Iterator[Table | Refusal]]] = {
    **dict.fromkeys(NOTES, _read_note),
    ".txt": text_file.read,
    ".csv": spreadsheet.read,
    ".tsv": spreadsheet.read,
    ".json": json_file.read,
}


def read_file(path: Path) -> Reading:
    file, stem = clean(path.name), clean(path.stem)
    found: list[Table | Refusal] = []
    try:
        found += _reader(path)(without_controls(read_text(path)), stem)
    except Refusal as refusal:
        found.append(refusal)
    except OSError as error:
        found.append(Refusal(f"it cannot be read ({error.strerror})."))
    except RecursionError:
        found.append(Refusal("it is nested too deeply to be a table."))
    if not found and path.suffix.lower() in NOTES:
        return Reading([], [], _about(file, _NO_TABLE_IN_NOTE))
    found = found or [Refusal(_NO_TABLE)]
    tables = [each for each in found if isinstance(each, Table)]
    problems = [_about(file, str(each)) for each in found if isinstance(each, Refusal)]
    listed, unlisted = ([each for each in tables if each.listed is it] for it in (True, False))
    tables = [
        replace(
            each,
            file=file,
            path=str(path),
            warnings=tuple(_about(file, text) for text in with_curve_warning(each).warnings),
        )
        for each in _named(listed, stem) + _named(unlisted, stem)
    ]
    return Reading(tables, problems)


def _about(file: str, message: str) -> str:
    return f"{file}, {message}" if message.startswith("line ") else f"{file}: {message}"


def _reader(path: Path) -> Callable[[str, str], Iterator[Table | Refusal]]:
    if path.suffix.lower() not in READERS:
        raise Refusal("Regnal reads .md, .txt, .csv, .tsv and .json; save it as one of those.")
    return READERS[path.suffix.lower()]


def read_text(path: Path) -> str:
    if path.stat().st_size > LARGEST_FILE:
        raise Refusal(f"it is over the limit of {LARGEST_FILE // 1_000_000} MB; split it.")
    data = path.read_bytes()
    if data.isascii():  # as the built-in tables are; importing bs4 takes longer than reading them
        text = data.decode()
    else:
        from bs4 import UnicodeDammit

        text = UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _named(tables: list[Table], stem: str) -> list[Table]:
    """Each gets its heading, with as many parents as it takes to tell it from the others."""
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
