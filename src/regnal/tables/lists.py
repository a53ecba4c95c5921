"""Tables that are lines: plain, weighted, or led by their rolls."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from regnal.chance.dice import MOST_SIDES, Dice, die
from regnal.chance.table import Table, TableRow
from regnal.tables.rows import (
    Fault,
    Range,
    RawRow,
    assemble,
    build,
    infer_dice,
    leading_range,
    next_rolls,
    stated_dice,
    warned,
    with_zero_as_top,
)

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


def list_table(lines: Sequence[Line], dice: Dice | None, source: str) -> Table:
    """Leading numbers are rolls only when they climb through a die's range."""
    rows, doubts = _numbered(lines, dice)
    if rows and _climbs(rows, lines, dice):
        for title in lines:
            if title.number < rows[0].line:
                stated_dice(title.text)
        return warned(build(rows, dice, source), *doubts)
    table = plain_table(lines, dice, source)
    if len(rows) >= 3 and len(rows) * 2 > len(lines):
        doubt = "these numbers climb through no die, so they are read as part of the entries"
        return warned(table, f"line {rows[0].line}: {doubt}; name the die above them, as in d8.")
    return table


def plain_table(lines: Sequence[Line], dice: Dice | None, source: str) -> Table:
    weighted = []
    for line in lines:
        *cells, last = line.cells or (line.text,)
        found = _WEIGHT.fullmatch(last)
        weight, last = (int(found[2]), found[1]) if found else (1, last)
        if weight:
            weighted.append((weight, (*cells, last), line.number))
    total = sum(weight for weight, _, _ in weighted)
    if not 0 < total <= MOST_SIDES:
        raise Fault(
            lines[0].number, f"a list must come to 1 to {MOST_SIDES:,} entries, weights included."
        )
    doubts = []
    if len(lines) == 1 and _RUN_TOGETHER.search(lines[0].text):
        doubts.append(f"line {lines[0].number}: this is read as one entry; give each its own line.")
    if dice and len(dice.totals()) != total:
        doubts.append(
            f"line {lines[0].number}: {dice} has {len(dice.totals())} results and the list has "
            f"{total}, so it is rolled on {die(total)}."
        )
    if dice is None or doubts:
        dice, source = die(total), "counted from the entries"
    totals, rows, used = dice.totals(), [], 0
    for weight, row_cells, number in weighted:
        rows.append(TableRow(totals[used], totals[used + weight - 1], row_cells, number))
        used += weight
    return warned(assemble(rows, dice, source), *doubts)


def _numbered(lines: Sequence[Line], dice: Dice | None) -> tuple[list[RawRow], list[str]]:
    """Rows that start with a roll. Any other line is the row before, wrapped."""
    leads = [leading_range(line.text, dice) for line in lines]
    last_led_by = {lead[0].first: index for index, lead in enumerate(leads) if lead}
    rolls_have_words = sum(1 if lead[1] else -1 for lead in leads if lead) > 0
    rows: list[RawRow] = []
    doubts = []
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
            doubts.append(f"line {line.number}: the roll repeats, so it is read as the same row.")
        gap = "" if re.fullmatch(r"|\w-", words[-2:]) else " "
        rows[-1] = replace(rows[-1], cells=(words + gap + line.text,))
    return rows, doubts


def _climbs(rows: list[RawRow], lines: Sequence[Line], dice: Dice | None) -> bool:
    if not all(row.cells[0] for row in rows):
        return False
    spans: list[Range] = [row.span for row in with_zero_as_top(rows)]
    named, dice = dice is not None, dice or infer_dice(spans)
    if dice is None or sum(line.number < rows[0].line for line in lines) > (0 if named else 2):
        return False
    covered = min(sum(span.last - span.first + 1 for span in spans), len(dice.totals()))
    every_line = len(rows) == len(lines)
    if every_line and covered == len(dice.totals()):
        return len(rows) > 1 or covered > 1
    if named:
        return len(rows) > 1 and (
            covered * 2 > len(dice.totals()) or len(lines) != len(dice.totals())
        )
    last_row_is_short = sum(line.number > rows[-1].line for line in lines) <= len(rows)
    mostly_covered = covered >= 0.8 * len(dice.totals())
    return str(dice) in _REAL_DICE and len(rows) > 1 and mostly_covered and last_row_is_short
