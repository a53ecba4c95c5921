"""Rolls and dice, as people write them in tables."""

import re

from msgspec import Struct

from regnal.chance.dice import Dice, parse_dice
from regnal.text.words import one_line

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
_DIE = r"\d*d(?:\d+|%|f)!?(?:k[hl]?\d*)?"
_DICE = re.compile(rf"(?<![\w{{]){_DIE}(?: ?[-+] ?(?:{_DIE}|\d+))*(?!\w)", re.IGNORECASE)
_DICE_AS_LABEL = re.compile(
    rf"^{_DICE.pattern}|{_DICE.pattern}:?$|[(\[](?:roll )?{_DICE.pattern}[)\]]", re.IGNORECASE
)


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
        if found[2] in ("0", "00", "000") and low > 0:  # `96-00`
            high = 10 ** len(found[2])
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


def leading_range(line: str, dice: Dice | None = None) -> tuple[Range, str] | None:
    """Splits `2–3 A trebuchet`, or a number alone on its line."""
    has_signs = dice and dice.lowest < 0  # under any other die, `+1 sword` is a sword
    found = (_SIGNED_LEAD if has_signs else _UNSIGNED_LEAD).fullmatch(line)
    span = read_range(found[1] if found else line)
    return (span, found[2] if found else "") if span else None


def dice_in(label: str) -> Dice | None:
    """The die that a header or a heading names."""
    found = _DICE.search(label[:200])
    return parse_dice(found[0]) if found else None


def names_dice(cell: str) -> bool:
    return len(cell) < 40 and _DICE.search(cell) is not None


def without_dice(label: str) -> str:
    """`1d4 Weather` and `Weather (d4)` are both called Weather."""
    return one_line(_DICE_AS_LABEL.sub("", label[:200], count=1)).strip(" :-–—,|")
