"""Builds a table from rows or lines, choosing its die and warning of overlaps and gaps."""

import re
from bisect import bisect_left, insort
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from regnal.chance.dice import MOST_SIDES, Dice, die
from regnal.chance.table import Table, TableRow
from regnal.tables.ranges import Range, infer_dice, leading_range, next_rolls, stated_dice
from regnal.text.refusal import Refusal
from regnal.text.words import signed

_INFERRED = "inferred from the rows"
_LIKELY_TOPS = (6, 8, 10, 12, 18, 20, 66, 100)
_WEIGHT = re.compile(r"(.*\S) ?\^ ?(\d{1,7})")
_RUN_TOGETHER = re.compile(r" 2[.)] .* 3[.)] |^([^,;]{1,30}[,;]){2,}[^,;]{1,30}$")
REAL_SIDES = (4, 6, 8, 10, 12, 20, 30, 100)
_REAL_DICE = {f"d{sides}" for sides in (*REAL_SIDES, 66, 666)} | {"2d6", "3d6"}
FIRST_ROLLS = (0, 1, 2, 3, 11, 111)


class Line(Struct, frozen=True):
    number: int
    text: str
    cells: tuple[str, ...] = ()  # if it has columns
    source: str = ""  # with its markup, in a note


class TableError(Refusal):
    """A mistake at a line of a table's file. Line 0 means that the line is not known."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(_at(line, problem))


class RawRow(Struct, frozen=True):
    span: Range
    cells: tuple[str, ...]
    line: int


def _with_zero_as_top(rows: Sequence[RawRow]) -> list[RawRow]:
    """Returns the rows with a last `0` or `00` read as the top face of a d10 or a d100."""
    *others, last = rows
    top = max(row.span.last for row in rows) + 1
    if last.span == Range(0, 0) and top in (10, 100, 1000) and rows[0].span.first < top - 1:
        last = replace(last, span=Range(top, top))
    return [*others, last]


def numbered_table(rows: Sequence[RawRow], dice: Dice | None, source: str) -> Table:
    """Returns a table of rows that have rolls. `source` says where the file gives `dice`."""
    rows = _with_zero_as_top(rows)
    inferred = infer_dice([row.span for row in rows])
    if dice is None:
        if inferred is None:
            low, high = min(row.span.first for row in rows), max(row.span.last for row in rows)
            problem = f"rolls from {signed(low)} to {signed(high)} fit no one die"
            advice = "name the die in the header or the heading, as in 2d6"
            raise TableError(rows[0].line, f"{problem}; {advice}.")
        dice, source = inferred, _INFERRED
    elif inferred == dice.plus(-1):  # 00 to 99
        dice = inferred
    closed = [
        TableRow(
            min(dice.lowest, row.span.first) if row.span.low is None else row.span.low,
            max(dice.highest, row.span.last) if row.span.high is None else row.span.high,
            row.cells,
            row.line,
        )
        for row in rows
    ]
    table = assemble(closed, dice, source)
    open_end = next((row for row in rows if row.span.high is None), None)
    if open_end and source == _INFERRED and dice.highest not in _LIKELY_TOPS:
        warning = f"{open_end.span.first}+ has no end, so {dice} is a guess; name the die above it."
        return warned(table, f"line {open_end.line}: {warning}")
    return table


def assemble(rows: Sequence[TableRow], dice: Dice, source: str, *, overlaps: bool = False) -> Table:
    """Returns the table with its warnings. With `overlaps`, rows may share a roll on purpose."""
    apart, warnings = _without_overlaps(rows)
    lowest, highest = dice.lowest, dice.highest
    if not any(row.low <= highest and row.high >= lowest for row in apart):
        problem = f"{dice} can reach none of the rows; correct the die or the rolls."
        raise TableError(rows[0].line, problem)
    warnings = ([] if overlaps else warnings) + _gaps(apart, dice)
    beyond = [row for row in apart if row.low < lowest or row.high > highest]
    if beyond and not any(term.explodes for term in dice.terms):
        span = _span_text(apart[0].low, apart[-1].high)
        warnings.append(_at(beyond[0].line, f"the rows run {span}, which is beyond {dice}."))
    kept = tuple(rows if overlaps else apart)
    return Table(dice=dice, dice_source=source, rows=kept, warnings=tuple(warnings))


def _without_overlaps(rows: Sequence[TableRow]) -> tuple[list[TableRow], list[str]]:
    """Returns the rows in order of roll, and warnings. The earlier row wins an overlap."""
    kept: list[TableRow] = []
    warnings = []
    for row in rows:
        low, pieces = row.low, []
        index = bisect_left(kept, row.low, key=lambda each: each.high)
        while index < len(kept) and kept[index].low <= row.high:
            if low < kept[index].low:
                pieces.append(replace(row, low=low, high=kept[index].low - 1))
            low = kept[index].high + 1
            index += 1
        if low != row.low:
            span = _span_text(row.low, row.high)
            warnings.append(_at(row.line, f"row {span} overlaps an earlier row, which wins."))
        if low <= row.high:
            pieces.append(replace(row, low=low))
        for piece in pieces:
            insort(kept, piece, key=lambda each: each.low)
    return kept, warnings


def _gaps(rows: Sequence[TableRow], dice: Dice) -> list[str]:
    totals, warnings = dice.totals(), []
    starts = [dice.lowest, *(row.high + 1 for row in rows)]
    ends = [*(row.low for row in rows), dice.highest + 1]
    for start, end, row in zip(starts, ends, [*rows, rows[-1]], strict=True):
        if missed := totals[bisect_left(totals, start) : bisect_left(totals, end)]:
            gap = _span_text(missed[0], missed[-1])
            warning = f"a gap: no row for {gap} on {dice}, so that is rolled again."
            warnings.append(_at(row.line, warning))
    return warnings


def _span_text(low: int, high: int) -> str:
    return signed(low) if low == high else f"{signed(low)} to {signed(high)}"


def _at(line: int, message: str) -> str:
    return f"line {line}: {message}" if line else message


def warned(table: Table, *warnings: str) -> Table:
    return replace(table, warnings=(*table.warnings, *warnings))


def list_table(lines: Sequence[Line], dice: Dice | None = None, source: str = "") -> Table:
    """Returns a table of the lines. Leading numbers are rolls only if they fit a die."""
    rows, warnings = _numbered(lines, dice)
    if rows and _are_rolls(rows, lines, dice):
        for title in lines:
            if title.number < rows[0].line:
                stated_dice(title.text)  # refuses dice that Regnal cannot roll
        return warned(numbered_table(rows, dice, source), *warnings)
    table = plain_table(lines, dice, source)
    if len(rows) >= 3 and len(rows) * 2 > len(lines):
        warning = "these numbers climb through no die, so they are read as part of the entries"
        return warned(table, f"line {rows[0].line}: {warning}; name the die above them, as in d8.")
    return table


def plain_table(lines: Sequence[Line], dice: Dice | None = None, source: str = "") -> Table:
    weighted, first = [], lines[0].number
    for line in lines:
        *cells, last = line.cells or (line.text,)
        found = _WEIGHT.fullmatch(last)
        weight, last = (int(found[2]), found[1]) if found else (1, last)
        if weight:
            weighted.append((weight, (*cells, last), line.number))
    total = sum(weight for weight, _, _ in weighted)
    if not 0 < total <= MOST_SIDES:
        problem = f"a list must come to 1 to {MOST_SIDES:,} entries, weights included."
        raise TableError(first, problem)
    warnings = []
    if len(lines) == 1 and _RUN_TOGETHER.search(lines[0].text):
        warnings.append(f"line {first}: this is read as one entry; give each its own line.")
    if dice and len(dice.totals()) != total:
        mismatch = f"{dice} has {len(dice.totals())} results and the list has {total}"
        warnings.append(f"line {first}: {mismatch}, so it is rolled on {die(total)}.")
    if dice is None or warnings:
        dice, source = die(total), "counted from the entries"
    totals, rows, used = dice.totals(), [], 0
    for weight, row_cells, number in weighted:
        rows.append(TableRow(totals[used], totals[used + weight - 1], row_cells, number))
        used += weight
    return warned(assemble(rows, dice, source), *warnings)


def _numbered(lines: Sequence[Line], dice: Dice | None) -> tuple[list[RawRow], list[str]]:
    """Returns the rows that start with a roll, and warnings. Other lines continue a row."""
    leads = [leading_range(line.text, dice) for line in lines]
    last_led_by = {lead[0].first: index for index, lead in enumerate(leads) if lead}
    rolls_have_words = sum(1 if lead[1] else -1 for lead in leads if lead) > 0
    rows: list[RawRow] = []
    warnings = []
    for index, (line, lead) in enumerate(zip(lines, leads, strict=True)):
        if lead and not rows:
            if lead[0].first in FIRST_ROLLS or dice:
                rows.append(RawRow(lead[0], (lead[1],), line.number))
            continue
        if not rows:
            continue
        before, (words,) = rows[-1].span, rows[-1].cells
        due = next_rolls(before.last)
        still_to_come = any(last_led_by.get(roll, -1) > index for roll in due)
        is_due = lead and lead[0].first in due and (not dice or lead[0].first <= dice.highest)
        if lead and not lead[1] and not is_due and rolls_have_words:
            continue  # a page number
        climbs = lead and before.last < lead[0].last <= (dice.highest if dice else 100)
        if lead and (is_due or (climbs and not still_to_come)):
            rows.append(RawRow(lead[0], (lead[1],), line.number))
            continue
        if lead and lead[0] == before:
            warnings.append(_at(line.number, "the roll repeats, so it is read as the same row."))
        gap = "" if re.fullmatch(r"|\w-", words[-2:]) else " "
        rows[-1] = replace(rows[-1], cells=(words + gap + line.text,))
    return rows, warnings


def _are_rolls(rows: list[RawRow], lines: Sequence[Line], dice: Dice | None) -> bool:
    if not all(row.cells[0] for row in rows):
        return False
    spans: list[Range] = [row.span for row in _with_zero_as_top(rows)]
    named, dice = dice is not None, dice or infer_dice(spans)
    if dice is None or sum(line.number < rows[0].line for line in lines) > (0 if named else 2):
        return False
    totals = len(dice.totals())
    covered = min(sum(span.last - span.first + 1 for span in spans), totals)
    if len(rows) == len(lines) and covered == totals:
        return len(rows) > 1 or covered > 1
    if named:
        return len(rows) > 1 and (covered * 2 > totals or len(lines) != totals)
    last_row_is_short = sum(line.number > rows[-1].line for line in lines) <= len(rows)
    mostly_covered = covered >= 0.8 * totals
    return str(dice) in _REAL_DICE and len(rows) > 1 and mostly_covered and last_row_is_short
