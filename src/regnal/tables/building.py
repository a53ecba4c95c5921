"""From rows as found in a file to a table: its die, its overlaps and its gaps."""

from bisect import bisect_left, insort
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from regnal.chance.dice import MOST_SIDES, Dice, die, parse_dice
from regnal.chance.table import Table, TableRow
from regnal.tables.ranges import Range
from regnal.text.refusal import Refusal
from regnal.text.words import signed

_INFERRED = "inferred from the rows"
_LIKELY_TOPS = (6, 8, 10, 12, 18, 20, 66, 100)
_KNOWN_SPANS = {(11, 66): "d66", (111, 666): "d666", (2, 12): "2d6", (3, 18): "3d6", (-4, 4): "4dF"}


class Fault(Refusal):
    """Something in a file that keeps a table from being read rightly."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}" if line else problem)


class RawRow(Struct, frozen=True):
    span: Range
    cells: tuple[str, ...]
    line: int


def infer_dice(spans: Sequence[Range]) -> Dice | None:
    low, high = min(span.first for span in spans), max(span.last for span in spans)
    if known := _KNOWN_SPANS.get((low, high)):
        dice = parse_dice(known)
        totals = set(dice.totals())
        if all(span.first in totals and span.last in totals for span in spans):
            return dice
    open_below = any(span.low is None for span in spans) and low > 0
    if (low == 1 or open_below) and high <= MOST_SIDES:
        return die(high)
    return Dice(die(high + 1).terms, -1) if low == 0 and high < MOST_SIDES else None


def with_zero_as_top(rows: Sequence[RawRow]) -> list[RawRow]:
    """A last row of `0` or `00` is the top face of a d10 or a d100."""
    *others, last = rows
    top = max(row.span.last for row in rows) + 1
    if last.span == Range(0, 0) and top in (10, 100, 1000) and rows[0].span.first < top - 1:
        last = replace(last, span=Range(top, top))
    return [*others, last]


def build(rows: Sequence[RawRow], dice: Dice | None, source: str) -> Table:
    """`source` says where the file gives `dice`, if it does."""
    rows = with_zero_as_top(rows)
    inferred = infer_dice([row.span for row in rows])
    if dice is None:
        if inferred is None:
            low, high = min(row.span.first for row in rows), max(row.span.last for row in rows)
            raise Fault(
                rows[0].line,
                f"rolls from {signed(low)} to {signed(high)} fit no one die; "
                "name the die in the header or the heading, as in 2d6.",
            )
        dice, source = inferred, _INFERRED
    elif inferred == Dice(dice.terms, -1):  # 00 to 99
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
        doubt = f"{open_end.span.first}+ has no end, so {dice} is a guess; name the die above it."
        return warned(table, f"line {open_end.line}: {doubt}")
    return table


def assemble(rows: Sequence[TableRow], dice: Dice, source: str, *, overlaps: bool = False) -> Table:
    """With `overlaps`, rows may share a roll on purpose."""
    apart, warnings = _kept_apart(rows)
    lowest, highest = dice.lowest, dice.highest
    if not any(row.low <= highest and row.high >= lowest for row in apart):
        raise Fault(
            rows[0].line, f"{dice} can reach none of the rows; correct the die or the rolls."
        )
    warnings = ([] if overlaps else warnings) + _gaps(apart, dice)
    beyond = [row for row in apart if row.low < lowest or row.high > highest]
    if beyond and not any(term.explodes for term in dice.terms):
        span = _span(apart[0].low, apart[-1].high)
        warnings.append(_at(beyond[0], f"the rows run {span}, which is beyond {dice}."))
    kept = tuple(rows if overlaps else apart)
    return Table(dice=dice, dice_source=source, rows=kept, warnings=tuple(warnings))


def _kept_apart(rows: Sequence[TableRow]) -> tuple[list[TableRow], list[str]]:
    """In order of roll, with an overlap left to the row that came first."""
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
            span = _span(row.low, row.high)
            warnings.append(_at(row, f"row {span} overlaps an earlier row, which wins."))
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
            gap = _span(missed[0], missed[-1])
            warnings.append(
                _at(row, f"a gap: no row for {gap} on {dice}, so that is rolled again.")
            )
    return warnings


def _span(low: int, high: int) -> str:
    return signed(low) if low == high else f"{signed(low)} to {signed(high)}"


def _at(row: TableRow, warning: str) -> str:
    return f"line {row.line}: {warning}" if row.line else warning


def warned(table: Table, *warnings: str) -> Table:
    return replace(table, warnings=(*table.warnings, *warnings))
