"""Reads rolls such as `4-6`, and dice such as `2d6`, from cells, lines and headings."""

import re
from collections.abc import Sequence
from itertools import pairwise, product

from msgspec import Struct

from regnal.chance.dice import MOST_SIDES, Dice, die
from regnal.chance.notation import parse_dice
from regnal.text.refusal import Refusal
from regnal.text.words import one_line, quoted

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
_KNOWN_SPANS = {(11, 66): "d66", (111, 666): "d666", (2, 12): "2d6", (3, 18): "3d6", (-4, 4): "4dF"}


class Range(Struct, frozen=True):
    """The rolls of one row. None is an open end, as in `10+`."""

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
    """Returns the rolls in a cell such as `4-6`, `6, 8` or `1-3;1-6`, or [] if it has none."""
    if span := read_range(cell):
        return [span]
    parts = re.split(r";|,(?!\d{3})|&| or | and ", cell) if len(cell) < 80 else []
    spans = [span for part in parts if (span := read_range(part))]
    if len(spans) < max(len(parts), 2):
        return []
    if ";" in cell and len(spans) <= 3 and all(1 <= s.first <= s.last <= 6 for s in spans):
        return _digit_ranges(spans)
    return spans if all(a.last < b.first for a, b in pairwise(spans)) else []


def _digit_ranges(digits: list[Range]) -> list[Range]:
    spans: list[Range] = []
    for faces in product(*(range(each.first, each.last + 1) for each in digits)):
        roll = int("".join(map(str, faces)))
        goes_on = spans and roll in next_rolls(spans[-1].last)
        spans.append(Range(spans.pop().low if goes_on else roll, roll))
    return spans


def next_rolls(last: int) -> set[int]:
    """Returns what may follow: the next number, the next of a d66 or d666, or 0 as the top face."""
    rolls = {last + 1}
    if last > 10 and last % 10 == 6:
        rolls.add(last + (45 if last > 100 and last % 100 == 66 else 5))
    return rolls | {0} if last in (9, 99) else rolls


def leading_range(line: str, dice: Dice | None = None) -> tuple[Range, str] | None:
    """Splits a line such as `2–3 A trebuchet`, or a number alone, into its roll and its text."""
    has_signs = dice and dice.lowest < 0  # under any other die, `+1 sword` is a sword
    found = (_SIGNED_LEAD if has_signs else _UNSIGNED_LEAD).fullmatch(line)
    span = read_range(found[1] if found else line)
    return (span, found[2] if found else "") if span else None


def dice_in(label: str) -> Dice | None:
    """Returns the dice that a header or a heading names."""
    found = _DICE.search(_as_d66(label[:200]))
    return parse_dice(found[0]) if found else None


def stated_dice(label: str) -> Dice | None:
    """Returns the dice in a label that is surely a table's, and refuses any it cannot roll."""
    found = _LIKE_DICE.search(_as_d66(label[:200]))
    if found and not _DICE.fullmatch(found[0].removesuffix("s")):
        advice = "name dice such as 2d6+1, d66 or 4d6kh3"
        raise Refusal(f"Regnal cannot roll {quoted(found[0])}; {advice}.")
    return dice_in(label)


def _as_d66(label: str) -> str:
    return _DIGIT_DICE.sub(lambda found: "d" + "6" * found[0].count("6"), label)


def names_dice(cell: str) -> bool:
    return len(cell) < 40 and bool(_DICE.search(cell) or _LIKE_DICE.search(cell))


def without_dice(label: str) -> str:
    """Returns the label without its dice: `1d4 Weather` and `Weather (d4)` both give Weather."""
    return one_line(_DICE_AS_LABEL.sub("", _as_d66(label[:200]), count=1)).strip(" :-–—,|")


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
    return die(high + 1).plus(-1) if low == 0 and high < MOST_SIDES else None
