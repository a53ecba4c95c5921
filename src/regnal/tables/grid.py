"""Tables that are rows of cells, from a Markdown note or a spreadsheet."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from msgspec.structs import replace

from regnal.chance.dice import Dice
from regnal.chance.table import Table
from regnal.tables.building import Fault, RawRow, build
from regnal.tables.lists import Line, plain_table
from regnal.tables.ranges import Range, dice_in, read_range, without_dice
from regnal.text.words import quoted

# `02-Jan`, `Jan-02`, `1/2/2026`, `2026-01-02 00:00`, and a date shown as its serial number.
_DATE = re.compile(
    r"\d{1,2}[-/. ]+[^\W\d]{3,9}\.?(?:[-/ ]\d{2,4})?|[^\W\d]{3,4}\.?[-/ ]\d{1,4}"
    r"|\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}(?:[ T].*)?|\d{1,2}/\d{1,2}|4\d{4}"
)
_FROM_AND_TO = re.compile(r"(min|from|low|start)\w*\|(max|to|high|end)\w*", re.IGNORECASE)


def _is_date(cell: str) -> bool:
    return _DATE.fullmatch(cell) is not None


def is_roll(cell: str) -> bool:
    return read_range(cell) is not None or _is_date(cell)


def names_dice(cell: str) -> bool:
    return not is_roll(cell) and len(cell) < 40 and dice_in(cell) is not None


def grid_table(lines: Sequence[Line], heading_dice: Dice | None = None) -> Table | None:
    """The table in these rows, if their first column holds rolls."""
    lines = [line for line in lines if any(line.cells)]
    if not lines:
        return None
    while not any(line.cells[0] for line in lines):
        lines = [replace(line, cells=line.cells[1:] or ("",)) for line in lines]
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
    if _FROM_AND_TO.fullmatch("|".join(header[:2])):
        header = header[1:]
        body = [replace(each, cells=("-".join(each.cells[:2]), *each.cells[2:])) for each in body]
    rows, header = _side_by_side(_rows(body), header)
    own_dice = dice_in(named.cells[0]) if named else None
    source = "from the header" if own_dice else "from the heading"
    table = build(rows, own_dice or heading_dice, source)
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


def _side_by_side(
    rows: list[RawRow], header: tuple[str, ...]
) -> tuple[list[RawRow], tuple[str, ...]]:
    """Books fold a long table into blocks: `d20 | Name | d20 | Name`."""
    if header[:1] in (("",), ()) or header[0] not in header[2:]:
        return rows, header
    width = header.index(header[0], 2)
    unfolded = [replace(row, cells=row.cells[: width - 1]) for row in rows]
    for start in range(width - 1, len(header) - 1, width):
        for row in rows:
            roll, *cells = row.cells[start : start + width] or ("",)
            span: Range | None = read_range(roll)
            if roll and (span is None or span.first <= rows[-1].span.last):
                return rows, header
            if span:
                unfolded.append(RawRow(span, tuple(cells), row.line))
    return unfolded, header[:width]
