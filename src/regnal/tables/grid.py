"""Tables that are rows of cells, from a Markdown note or a spreadsheet."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from msgspec.structs import replace

from regnal.chance.table import Table
from regnal.tables.building import Fault, RawRow, build, warned
from regnal.tables.columns import NO_ROLL, rearranged, without_empty_columns
from regnal.tables.lists import Line, list_table, plain_table
from regnal.tables.ranges import names_dice, read_ranges, stated_dice, without_dice
from regnal.text.refusal import Refusal
from regnal.text.words import quoted

# `02-Jan`, `Jan-02`, `1/2/2026`, `2026-01-02 00:00`, and a date shown as its serial number.
_DATE = re.compile(
    r"\d{1,2}[-/. ]+[^\W\d]{3,9}\.?(?:[-/ ]\d{2,4})?|[^\W\d]{3,4}\.?[-/ ]\d{1,4}"
    r"|\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}(?:[ T].*)?|\d{1,2}/\d{1,2}|4\d{4}"
)
_WRAPPED_AT = 25  # characters; a shorter cell had no need of a second row


def _is_date(cell: str) -> bool:
    return _DATE.fullmatch(cell) is not None


def is_roll(cell: str) -> bool:
    return bool(read_ranges(cell)) or _is_date(cell)


def grid_tables(lines: Sequence[Line], heading: str = "") -> list[Table]:
    """The tables in these rows: none, unless a column holds rolls."""
    return [
        replace(table, headings=(grid.name,) if grid.name else ())
        for grid in rearranged(lines)
        if grid.lines and (table := _table(grid.lines, heading))
    ]


def even_table(lines: Sequence[Line], heading: str) -> list[Table]:
    """A note's table with no column of rolls: each row is as likely as the next."""
    rows = without_empty_columns(lines)
    # Under an empty header, the real one is in bold or missing.
    has_header = rows and (any(lines[0].cells) or rows[0].text.lstrip("| ").startswith("**"))
    header, body = (rows[0].cells, rows[1:]) if has_header else (("",), rows)
    if not body:
        return []
    own_dice = stated_dice(header[0])
    dice = own_dice or stated_dice(heading)
    source = "from the header" if own_dice else "from the heading"
    if all(len(line.cells) == 1 for line in body):
        table = list_table([Line(line.number, line.cells[0]) for line in body], dice, source)
    elif own_dice and not without_dice(header[0]):
        raise _not_a_roll(body[0])
    else:
        table = plain_table(body, dice, source)
        if all(line.cells[0][:1].isdigit() for line in body):
            doubt = "is not a roll like 3 or 4-6, so every row is equally likely."
            table = warned(table, f"line {body[0].number}: {quoted(body[0].cells[0])} {doubt}")
    return [replace(table, columns=header, aliases=tuple(filter(None, header)))]


def _table(lines: list[Line], heading: str) -> Table | None:
    start = next((index for index, line in enumerate(lines) if is_roll(line.cells[0])), None)
    if start is None:
        return _unnumbered(lines)
    above, body = lines[:start], lines[start:]
    named = next((line for line in reversed(above) if names_dice(line.cells[0])), None)
    rolls = sum(is_roll(line.cells[0]) for line in body)
    filled = sum(bool(line.cells[0]) for line in lines) - 1
    if all(not any(line.cells[1:]) for line in body) or (not named and rolls * 2 < filled):
        return None
    labels = [line for line in above if any(line.cells[1:])]
    whole_labels = [line for line in labels if line is named] or [x for x in labels if x.cells[0]]
    top = next(reversed(whole_labels or labels), None)
    header = top.cells if top else ()
    rows, left_out = _rows(lines[lines.index(top) + 1 :] if top else body)
    own_dice = stated_dice(named.cells[0]) if named else None
    source = "from the header" if own_dice else "from the heading"
    try:
        table = warned(build(rows, own_dice or stated_dice(heading), source), *left_out)
    except Fault as fault:  # perhaps for want of that row
        raise Refusal(" Then, ".join([*left_out[:1], str(fault)])) from None
    titles = [without_dice(line.cells[0]) for line in above if not any(line.cells[1:])]
    return replace(table, columns=header[1:], aliases=tuple(filter(None, (*titles, *header[1:]))))


def _unnumbered(lines: Sequence[Line]) -> Table | None:
    """A die in the header over an empty first column: the rows count themselves."""
    header, *body = lines
    if not body or not names_dice(header.cells[0]) or any(line.cells[0] for line in body):
        return None
    entries = [replace(line, cells=line.cells[1:]) for line in body]
    table = plain_table(entries, stated_dice(header.cells[0]), "from the header")
    return replace(table, columns=header.cells[1:])


def _rows(body: Sequence[Line]) -> tuple[list[RawRow], list[str]]:
    rows: list[RawRow] = []
    left_out = []
    for line in body:
        roll, *cells = line.cells
        spans = read_ranges(roll)
        long_table = bool(rows) and rows[-1].span.last > 10_000
        if _is_date(roll) and not (spans and long_table):
            raise Fault(
                line.number,
                f"a spreadsheet has turned the roll into a date, {quoted(roll)}; "
                "format that column as text and type the range again.",
            )
        if spans:
            rows += [RawRow(span, tuple(cells), line.number) for span in spans]
        elif not roll and rows and _wraps(rows[-1].cells, cells):
            pairs = zip_longest(rows[-1].cells, cells, fillvalue="")
            rows[-1] = replace(rows[-1], cells=tuple(" ".join(pair).strip() for pair in pairs))
        elif not any(cells) and (line is body[-1] or not rows):
            continue  # a footnote, or a subtitle
        elif re.search(r"\d", roll):
            raise _not_a_roll(line)
        else:
            words = quoted(" ".join(line.cells).strip(NO_ROLL))
            left_out.append(f"line {line.number}: {words} has no roll, so it is left out.")
    return rows, left_out


def _wraps(above: Sequence[str], cells: Sequence[str]) -> bool:
    return any(
        len(before) > _WRAPPED_AT and before[-1] not in ".!?" and after[:1].islower()
        for before, after in zip(above, cells, strict=False)
    )


def _not_a_roll(line: Line) -> Fault:
    return Fault(line.number, f"{quoted(line.cells[0])} is not a roll; write it like 3 or 4-6.")
