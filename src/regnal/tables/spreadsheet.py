"""Reads tables from CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec.structs import replace

from regnal.chance.table import Table
from regnal.tables.build import Line, TableError, list_table, plain_table, warned
from regnal.tables.grid import grid_tables, is_roll
from regnal.tables.ranges import names_dice
from regnal.tables.text_file import is_name_of, line_tables
from regnal.text.refusal import Refusal
from regnal.text.words import clean, one_line, quoted

_SEPARATORS = "\t;,|"
_CHOICE = re.compile(r"\{[^{}|\n]*\|")
_NOT_A_ROW = re.compile(r'\A"?sep=.*|^```.*|^# [\w ]+: .*', re.MULTILINE)
_COLUMN_NAME = re.compile(
    r"(?i)(name|result|entry|entries|item|text|value|description|outcome|effect|event|encounter)s?"
)


def read(text: str, stem: str) -> Iterator[Table | Refusal]:
    text = _NOT_A_ROW.sub("", text)
    separators = _SEPARATORS[:-1] if _CHOICE.search(text) else _SEPARATORS
    lines = max((_split(text, separator) for separator in separators), key=_separator_score)
    multiline = [line.number for line in lines if "\n" in line.text]
    if multiline and text.count('"') % 2:
        problem = "a quote is never closed, and takes in the rows below; close it."
        raise TableError(multiline[0], problem)
    if not lines:
        return
    starts = [
        index
        for index, line in enumerate(lines[:-1])
        if names_dice(_first_cell(line)) and is_roll(_first_cell(lines[index + 1]))
    ]
    cuts = [0, *(_with_title(lines, start) for start in starts[1:]), len(lines)]
    for start, end in pairwise(cuts):
        try:
            tables = grid_tables(lines[start:end])
            if not tables:
                yield from _plain(lines[start:end], stem)
            for table in tables:
                is_named = table.headings or (len(starts) < 2 and len(tables) == 1)
                yield table if is_named else replace(table, headings=table.aliases[:1])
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
        problem = f"this is not valid CSV ({error}); look for an unclosed quote."
        raise TableError(number, problem) from None
    return lines


def _first_cell(line: Line) -> str:
    return next(cell for cell in line.cells if cell)


def _separator_score(lines: list[Line]) -> tuple[int, bool, bool]:
    """Scores a split: the right separator parts rolls from results, or splits every row alike."""
    rolls = sum(is_roll(_first_cell(line)) and len(line.cells) > 1 for line in lines)
    widths = {len(line.cells) for line in lines[1:]}
    return rolls, len(widths) == 1 and widths != {1}, all(len(line.cells) > 1 for line in lines)


def _with_title(lines: list[Line], header: int) -> int:
    return header if is_roll(_first_cell(lines[header - 1])) else header - 1


def _plain(lines: list[Line], stem: str) -> Iterable[Table | Refusal]:
    """Reads rows that have no column of rolls, each as one entry."""
    lines = [replace(line, text=" ".join(filter(None, line.cells))) for line in lines]
    header = _header(lines, stem)
    body = lines[lines.index(header) + 1 :] if header else lines
    first = lines[0]
    if not body or (len(lines) == 1 and re.search(f"[{_SEPARATORS}]", "|".join(first.cells))):
        raise TableError(first.number, "there is only one row; put each entry on a row of its own.")
    if all(sum(map(bool, line.cells)) == 1 for line in body):
        entries = [Line(line.number, line.text) for line in body]
        if header:
            return [list_table(entries)]
        return line_tables(entries, stem)
    if header:
        return [replace(plain_table(body), columns=header.cells)]
    warning = "is read as an entry; if it is a header, add a column of rolls."
    return [warned(plain_table(lines), f"line {first.number}: {quoted(first.text)} {warning}")]


def _header(lines: list[Line], stem: str) -> Line | None:
    """Returns the header, which is the first row or the first after an empty one."""
    starts = [line for before, line in pairwise(lines[:4]) if line.number > before.number + 1]
    return next((line for line in (*starts[:1], lines[0]) if _is_header(line, stem)), None)


def _is_header(line: Line, stem: str) -> bool:
    return any(_COLUMN_NAME.fullmatch(cell) or is_name_of(cell, stem) for cell in line.cells)
