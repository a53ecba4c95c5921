"""From rows as found in a file to a table: its die, its overlaps and its gaps."""

import re
from bisect import bisect_left, insort
from collections.abc import Sequence
from itertools import pairwise, product

from msgspec import Struct
from msgspec.structs import replace

from regnal.chance.dice import MOST_SIDES, Dice, die, parse_dice
from regnal.chance.table import Table, TableRow
from regnal.text.refusal import Refusal
from regnal.text.words import one_line, quoted, signed

_NUMBER = r"[-+]?\d{1,7}"
_RANGE = rf"({_NUMBER})(?:\.0+)?(?: ?(?:-{{1,3}}?|to|or|\.\.+|…|~|,) ?({_NUMBER}))?"
_BOUNDED = re.compile(_RANGE + r"[.):]?")
_AND_UP = re.compile(
    rf"({_NUMBER}) ?(?:\+|(?:or|and) (?:more|higher|above|up|over))|(?:≥|>=) ?({_NUMBER})"
)
_AND_DOWN = re.compile(
    rf"({_NUMBER}) ?(?:-|(?:or|and) (?:less|lower|below|under))|(?:≤|<=) ?({_NUMBER})"
)
_STRICT = re.compile(rf"([<>]) ?({_NUMBER})")
_LEADING = (
    r"(N(?: ?(?:[-–—−]{1,2}|to) ?N|\+| or (?:more|higher|less|lower))?)"
    r"(?:(?:[.):,;]| ?[-–—:|])? +|[.),;|](?=[^\W\d]))(\S.*)"
)
_UNSIGNED_LEAD = re.compile(_LEADING.replace("N", r"\d{1,7}"))
_SIGNED_LEAD = re.compile(_LEADING.replace("N", r"[-+−–]?\d{1,7}"))
_DIE = r"\d*d(?:\d+|%|f)!?(?:(?:k[hl]?|d[hl])\d*)?"
_DICE = re.compile(rf"(?<![\w{{]){_DIE}(?: ?[-+] ?(?:{_DIE}|\d+))*(?!\w)", re.IGNORECASE)
_DICE_AS_LABEL = re.compile(
    rf"^{_DICE.pattern}|{_DICE.pattern}:?$|[(\[](?:roll )?{_DICE.pattern}[)\]]", re.IGNORECASE
)
_DIGIT_DICE = re.compile(r"\b1?d6(?: ?; ?1?d6){1,2}\b(?! ?;)", re.IGNORECASE)
# `3d6r1`, `2d6*10`, `d4;d8`: a die, and whatever is joined to it.
_LIKE_DICE = re.compile(
    r"(?<![\w{])(?!(?-i:D\d+[a-z])\b)"  # but room D12a is no die
    r"\d*d(?:[\d%]|\[\d[^\]]*\])(?:[\w%!]|[<>=]+\d| ?[-+*×x/;] ?(?=\d|d\d))*",
    re.IGNORECASE,
)
_INFERRED = "inferred from the rows"
_LIKELY_TOPS = (6, 8, 10, 12, 18, 20, 66, 100)
_KNOWN_SPANS = {(11, 66): "d66", (111, 666): "d666", (2, 12): "2d6", (3, 18): "3d6", (-4, 4): "4dF"}


class Range(Struct, frozen=True):
    """None is an open end, as in `10+`."""

    low: int | None
    high: int | None

    @property
    def first(self) -> int:
        return self.low if self.low is not None else self.high or 0

    @property
    def last(self) -> int:
        return self.high if self.high is not None else self.first


def read_range(cell: str) -> Range | None:
    text = re.sub(r"[–—−‒‑‐]", "-", one_line(cell).lower()).strip("'\"=*_ ")
    if found := _BOUNDED.fullmatch(text):
        low, high = int(found[1]), int(found[2] or found[1])
        if found[2] and low >= 0 > high:  # `4--5`
            high = -high
        if found[2] in ("0", "00", "000") and low > 0:  # `96-00`, `91-0`
            high = 10 ** max(len(found[2]), len(str(low)))
        listed_apart = ("," in text or "or" in text) and high != low + 1
        return Range(low, high) if low <= high and not listed_apart else None
    if found := _AND_UP.fullmatch(text):
        return Range(int(found[1] or found[2]), None)
    if found := _AND_DOWN.fullmatch(text):
        return Range(None, int(found[1] or found[2]))
    if found := _STRICT.fullmatch(text):
        number = int(found[2])
        return Range(None, number - 1) if found[1] == "<" else Range(number + 1, None)
    return None


def read_ranges(cell: str) -> list[Range]:
    """As `read_range`, but also `6, 8` and `1-3;1-6`. Empty if the cell is no roll."""
    if span := read_range(cell):
        return [span]
    parts = re.split(r";|,(?!\d{3})|&| or | and ", cell) if len(cell) < 80 else []
    spans = [span for part in parts if (span := read_range(part))]
    if len(spans) < max(len(parts), 2):
        return []
    if ";" in cell and len(spans) <= 3 and all(1 <= s.first <= s.last <= 6 for s in spans):
        return _as_digits(spans)
    return spans if all(a.last < b.first for a, b in pairwise(spans)) else []


def _as_digits(digits: list[Range]) -> list[Range]:
    spans: list[Range] = []
    for faces in product(*(range(each.first, each.last + 1) for each in digits)):
        roll = int("".join(map(str, faces)))
        goes_on = spans and roll in next_rolls(spans[-1].last)
        spans.append(Range(spans.pop().low if goes_on else roll, roll))
    return spans


def next_rolls(last: int) -> set[int]:
    """What may follow: the next number, the next of a d66 or d666, or a 0 for the top face."""
    rolls = {last + 1}
    if last > 10 and last % 10 == 6:
        rolls.add(last + (45 if last > 100 and last % 100 == 66 else 5))
    return rolls | {0} if last in (9, 99) else rolls


def leading_range(line: str, dice: Dice | None = None) -> tuple[Range, str] | None:
    """Splits `2–3 A trebuchet`, or a number alone on its line."""
    has_signs = dice and dice.lowest < 0  # under any other die, `+1 sword` is a sword
    found = (_SIGNED_LEAD if has_signs else _UNSIGNED_LEAD).fullmatch(line)
    span = read_range(found[1] if found else line)
    return (span, found[2] if found else "") if span else None


def dice_in(label: str) -> Dice | None:
    """The die that a header or a heading names."""
    found = _DICE.search(_as_d66(label[:200]))
    return parse_dice(found[0]) if found else None


def stated_dice(label: str) -> Dice | None:
    """As `dice_in`, where the label is surely a table's: strange dice are never guessed at."""
    found = _LIKE_DICE.search(_as_d66(label[:200]))
    if found and not _DICE.fullmatch(found[0].removesuffix("s")):
        raise Refusal(
            f"Regnal cannot roll {quoted(found[0])}; name dice such as 2d6+1, d66 or 4d6kh3."
        )
    return dice_in(label)


def _as_d66(label: str) -> str:
    return _DIGIT_DICE.sub(lambda found: "d" + "6" * found[0].count("6"), label)


def names_dice(cell: str) -> bool:
    return len(cell) < 40 and bool(_DICE.search(cell) or _LIKE_DICE.search(cell))


def without_dice(label: str) -> str:
    """`1d4 Weather` and `Weather (d4)` are both called Weather."""
    return one_line(_DICE_AS_LABEL.sub("", _as_d66(label[:200]), count=1)).strip(" :-–—,|")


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
