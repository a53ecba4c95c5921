"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from regnal.chance.table import Table
from regnal.tables.building import Fault, warned
from regnal.tables.grid import grid_table, is_roll, names_dice
from regnal.tables.lists import Line, plain_table
from regnal.tables.text_file import is_title, titled_list
from regnal.text.refusal import Refusal
from regnal.text.words import clean, one_line, quoted

_SEPARATORS = "\t;,|"
_COLUMN_NAME = re.compile(
    r"(name|result|entry|entries|item|text|value|description|outcome)s?", re.I
)


def read(text: str, stem: str) -> Iterator[Table | Refusal]:
    text = re.sub(r'\A"?sep=.*', "", text)
    lines = max((_split(text, separator) for separator in _SEPARATORS), key=_fit)
    if any("\n" in line.text for line in lines):
        _refuse_open_quote(text, lines)
    starts = [
        index
        for index, line in enumerate(lines[:-1])
        if names_dice(_first(line)) and is_roll(_first(lines[index + 1]))
    ]
    cuts = [0, *(_with_title(lines, start) for start in starts[1:]), len(lines)]
    for start, end in pairwise(cuts) if lines else ():
        try:
            table = grid_table(lines[start:end]) or _plain(lines[start:end], stem)
            yield replace(table, headings=table.aliases[:1]) if len(starts) > 1 else table
        except Refusal as refusal:
            yield refusal


def _split(text: str, separator: str) -> list[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    lines, number = [], 1
    try:
        for raw in reader:
            cells = tuple(one_line(clean(cell)) for cell in raw)
            if any(cell.strip(_SEPARATORS) for cell in cells):
                lines.append(Line(number, " ".join(raw), cells))
            number = reader.line_num + 1
    except csv.Error as error:
        raise Fault(
            number, f"this is not valid CSV ({error}); look for an unclosed quote."
        ) from None
    return lines


def _refuse_open_quote(text: str, lines: list[Line]) -> None:
    if text.count('"') % 2:
        line = next(line for line in lines if "\n" in line.text)
        raise Fault(line.number, "a quote is never closed, and takes in the rows below; close it.")


def _first(line: Line) -> str:
    return next(cell for cell in line.cells if cell)


def _fit(lines: list[Line]) -> tuple[int, bool]:
    """The right separator sets rolls apart from results, or at least splits every row alike."""
    rolls = sum(is_roll(_first(line)) and len(line.cells) > 1 for line in lines)
    widths = {len(line.cells) for line in lines[1:]}
    return rolls, len(widths) == 1 and widths != {1}


def _with_title(lines: list[Line], header: int) -> int:
    return header if is_roll(_first(lines[header - 1])) else header - 1


def _plain(lines: list[Line], stem: str) -> Table:
    """No column of rolls: each row is an entry."""
    lines = [replace(line, text=" ".join(filter(None, line.cells))) for line in lines]
    if len(lines) > 2 and lines[1].number > lines[0].number + 1 and _is_header(lines[1], stem):
        lines = lines[1:]
    first, *rest = lines
    if all(sum(map(bool, line.cells)) == 1 for line in lines):
        entries = [Line(line.number, line.text) for line in lines]
        return titled_list(entries[1:] if rest and _is_header(first, "") else entries, stem)
    if rest and _is_header(first, stem):
        return replace(plain_table(rest, None, ""), columns=first.cells)
    doubt = f"{quoted(first.text)} is read as an entry; if it is a header, add a column of rolls."
    return warned(plain_table(lines, None, ""), f"line {first.number}: {doubt}")


def _is_header(line: Line, stem: str) -> bool:
    return any(_COLUMN_NAME.fullmatch(c) or (stem and is_title(c, stem)) for c in line.cells if c)
