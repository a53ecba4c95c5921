"""Tables that are rows of cells, from a Markdown note or a spreadsheet."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from msgspec.structs import replace

from regnal.chance.dice import Dice
from regnal.chance.table import Table
from regnal.tables.building import Fault, RawRow, build
from regnal.tables.columns import rearranged
from regnal.tables.lists import Line, plain_table
from regnal.tables.ranges import dice_in, names_dice, read_range, without_dice
from regnal.text.words import quoted

# `02-Jan`, `Jan-02`, `1/2/2026`, `2026-01-02 00:00`, and a date shown as its serial number.
_DATE = re.compile(
    r"\d{1,2}[-/. ]+[^\W\d]{3,9}\.?(?:[-/ ]\d{2,4})?|[^\W\d]{3,4}\.?[-/ ]\d{1,4}"
    r"|\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}(?:[ T].*)?|\d{1,2}/\d{1,2}|4\d{4}"
)


def _is_date(cell: str) -> bool:
    return _DATE.fullmatch(cell) is not None


def is_roll(cell: str) -> bool:
    return read_range(cell) is not None or _is_date(cell)


def grid_tables(lines: Sequence[Line], heading_dice: Dice | None = None) -> list[Table]:
    """The tables in these rows: none, unless a column holds rolls."""
    tables = (_table(grid, heading_dice) for grid in rearranged(lines) if grid)
    return [table for table in tables if table]


def _table(lines: list[Line], heading_dice: Dice | None) -> Table | None:
    start = next((index for index, line in enumerate(lines) if is_roll(line.cells[0])), None)
    if start is None:
        return _unnumbered(lines)
    above, body = lines[:start], lines[start:]
    named = next((line for line in reversed(above) if names_dice(line.cells[0])), None)
    rolls = sum(is_roll(line.cells[0]) for line in body)
    filled = sum(bool(line.cells[0]) for line in lines) - 1
    if all(not any(line.cells[1:]) for line in body) or (not named and rolls * 2 < filled):
        return None
    header = above[-1].cells if above and any(above[-1].cells[1:]) else ()
    if named and any(named.cells[1:]) and named is not above[-1]:
        header, body = named.cells, lines[lines.index(named) + 1 :]
    own_dice = dice_in(named.cells[0]) if named else None
    source = "from the header" if own_dice else "from the heading"
    table = build(_rows(body), own_dice or heading_dice, source)
    titles = [without_dice(line.cells[0]) for line in above if not any(line.cells[1:])]
    return replace(table, columns=header[1:], aliases=tuple(filter(None, (*titles, *header[1:]))))


def _unnumbered(lines: Sequence[Line]) -> Table | None:
    """A die in the header over an empty first column: the rows count themselves."""
    header, *body = lines
    if not body or not names_dice(header.cells[0]) or any(line.cells[0] for line in body):
        return None
    entries = [replace(line, cells=line.cells[1:]) for line in body]
    table = plain_table(entries, dice_in(header.cells[0]), "from the header")
    return replace(table, columns=header.cells[1:])


def _rows(body: Sequence[Line]) -> list[RawRow]:
    rows: list[RawRow] = []
    for line in body:
        roll, *cells = line.cells
        span = read_range(roll)
        long_table = bool(rows) and rows[-1].span.last > 10_000
        if _is_date(roll) and not (span and long_table):
            raise Fault(
                line.number,
                f"a spreadsheet has turned the roll into a date, {quoted(roll)}; "
                "format that column as text and type the range again.",
            )
        if span:
            rows.append(RawRow(span, tuple(cells), line.number))
        elif not roll and rows:  # the row above goes on
            pairs = zip_longest(rows[-1].cells, cells, fillvalue="")
            rows[-1] = replace(rows[-1], cells=tuple(" ".join(pair).strip() for pair in pairs))
        elif any(cells) or line is not body[-1]:  # a lone last cell is a footnote
            raise Fault(line.number, f"{quoted(roll)} is not a roll; write it like 3 or 4-6.")
    return rows
