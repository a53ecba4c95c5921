"""What is written on a hex, in letters that keep their size however small the hex is drawn.

Columns of hexes are staggered, so a name's first line may run past its hex and meet no other.
"""

from collections.abc import Collection
from itertools import accumulate, takewhile
from xml.etree.ElementTree import Element

from wcwidth import iter_graphemes

from regnal.export.map_paint import add, moved, paint, put
from regnal.text.hexmap import Holding, Region
from regnal.text.words import columns, one_line

LETTER = 16.1  # pixels, with a little to spare for rounding
TOWER = "M-6 7V-7h3v3h1.5v-3h3v3H3v-3h3V7H2V2h-4v5z"
STAR = "M0-8 2.2-2.6 8-2.2 3.5 1.6 5 7.2 0 4.1-5 7.2-3.5 1.6-8-2.2-2.2-2.6z"
_SQUEEZE = 0.86  # the most that a line is condensed
# A hex's sizes, in the map's units: its usual line, and the longest first and second lines.
_USUAL, _FIRST, _SECOND = 90, 130, 84
# The zooms past which the initials lose their shield, a name is cut short, it goes, and they go.
_NO_SHIELD, _SHORT_NAME, _NO_NAME, _NOTHING = 1.3, 1.7, 2.05, 3.4


def label(group: Element, region: Region, holding: Holding | None, zoom: float) -> None:
    """`zoom` is how much larger the letters are, against the hex, than on a map at full size."""
    if zoom > _NOTHING:
        return
    lines = _lines(one_line(region.name), zoom) if zoom <= _NO_NAME else []
    is_roomy = zoom <= _NO_SHIELD
    top = (11 if is_roomy else 7) - 5 * (len(lines) > 1) + 4 * (zoom > _SHORT_NAME)
    above = 1j * (top - (23 if is_roomy else 19.5) if lines else 0)
    if holding:
        shield(moved(group, above), holding, boxed=is_roomy)
    for shape, side, is_so in ((TOWER, -1, region.fortified), (STAR, 1, region.changed)):
        if is_so and lines:
            at = above + 1j + side * (24 if is_roomy else 16.5)
            add(moved(group, at, 1 if is_roomy else 0.65), "path", d=shape, fill="ink")
    for number, line in enumerate(lines):
        text = add(group, "text", line, y=top + 14.5 * number, fill="ink", paint_order="stroke")
        put(text, stroke=paint("land", region.colour, "land"), stroke_width=3)
        if (width := text_width(line)) > 0.8 * _USUAL / zoom:  # or a wide font would overrun
            fitted = min(width, max(_USUAL / zoom, _SQUEEZE * width))
            put(text, textLength=fitted, lengthAdjust="spacingAndGlyphs")


def _lines(name: str, zoom: float) -> list[str]:
    first, second = (room / zoom / _SQUEEZE for room in (_FIRST, _SECOND))
    words = name.split(" ")
    if zoom > _SHORT_NAME:
        return [cut(name, 0.85 * first)]
    if len(words) < 2 or text_width(name) <= (first if zoom > _NO_SHIELD else second):
        return [cut(name, first)]
    splits = ((" ".join(words[:at]), " ".join(words[at:])) for at in range(1, len(words)))
    best = min(splits, key=lambda it: max(text_width(it[0]) / first, text_width(it[1]) / second))
    return [cut(best[0], first), cut(best[1], second)]


def greatest_zoom(names: Collection[str]) -> float:
    """Returns how far the hexes can shrink before a name is cut that would have fitted."""

    def cuts(zoom: float) -> int:
        return sum("…" in "".join(_lines(one_line(name), zoom)) for name in names)

    fewest, zooms = cuts(1), (_SHORT_NAME - step / 20 for step in range(14))
    return next((zoom for zoom in zooms if cuts(zoom) <= fewest), 1)


def text_width(text: str) -> float:
    """Near enough, in a common sans-serif font."""
    narrow, wide = (sum(map(text.count, letters)) for letters in ("fijlrtI '", "mwMW…"))
    return 9 * columns(text) + 4 * (wide - narrow)


def cut(text: str, room: float) -> str:
    if text_width(text) <= room:
        return text
    beginnings = (f"{each.rstrip()}…" for each in accumulate(iter_graphemes(text)))
    return ["…", *takewhile(lambda each: text_width(each) <= room, beginnings)][-1]


def shield(group: Element, holding: Holding, *, boxed: bool = True) -> None:
    flag = paint("flag", holding.colour, "rock")
    if boxed:
        add(group, "path", d="M-15-9h30V5q0 3-15 6Q-15 8-15 5z", fill=flag)
    text = add(group, "text", holding.initials, y=5.5, font_weight=700)
    put(text, fill="paper" if boxed else flag)
    if text_width(holding.initials) >= 18:
        put(text, textLength=21, lengthAdjust="spacingAndGlyphs")
