"""The geometry of a map of hexes: their outlines, roads and names."""

import cmath
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise, takewhile

from wcwidth import iter_graphemes

from regnal.export.rendering import text_width, xy
from regnal.text.hexmap import Hex, HexMap, Region, around, vertical_position
from regnal.text.words import one_line

RADIUS, MARGIN, NARROWEST = 52, 12, 340
_CORNERS = [cmath.rect(RADIUS, math.pi / 3 * i) for i in range(7)]  # side i runs from i to i + 1
SQUEEZE = 0.86  # the most that a line is condensed
_FIRST, _SECOND = 130, 84  # the longest first and second lines of a name, in the map's units
# A zoom is how much larger the letters are, against a hex, than on a map at full size. Past these,
# the initials lose their shield, a name is cut short, it goes, and they go.
NO_SHIELD, SHORT_NAME, NO_NAME, NOTHING = 1.3, 1.7, 2.05, 3.4


def centre(at: Hex) -> complex:
    return complex(1.5 * at[0], math.sqrt(3) / 2 * vertical_position(at)) * RADIUS


def frame(hexmap: HexMap) -> tuple[complex, complex]:
    """Returns the top left corner of the map, and its size."""
    centres, edge = [centre(each.at) for each in hexmap.regions] or [0j], RADIUS + MARGIN
    xs, ys = [each.real for each in centres], [each.imag for each in centres]
    size = complex(max(max(xs) - min(xs) + 2 * edge, NARROWEST), max(ys) - min(ys) + 2 * edge)
    return complex((min(xs) + max(xs) - size.real) / 2, min(ys) - edge), size


def least_room(hexmap: HexMap) -> int:
    def cuts(zoom: float) -> int:
        return sum("…" in "".join(lines(each.name, zoom)) for each in hexmap.regions)

    fewest, zooms = cuts(1), (SHORT_NAME - step / 20 for step in range(14))
    greatest = next((zoom for zoom in zooms if cuts(zoom) <= fewest), 1)
    return math.ceil(frame(hexmap)[1].real / greatest)


def outline(middle: complex = 0) -> str:
    return f"M{xy(*(middle + corner for corner in _CORNERS[:6]))}z"


def frontiers(hexmap: HexMap) -> dict[Region, str]:
    """Returns a path just inside each hex's frontier sides, extended to meet that of the next."""
    holders, paths = {each.at: each.holder for each in hexmap.regions}, {}

    def end(corner: int, other: int, next_side: int) -> complex:
        beyond = 0 if next_side % 6 in sides else _CORNERS[corner] - _CORNERS[other]
        return 0.95 * _CORNERS[corner] + 0.05 * beyond

    for each in hexmap.regions:
        sides = [i for i, hex in enumerate(around(each.at)) if holders.get(hex) != each.holder]
        paths[each] = "".join(f"M{xy(end(i, i + 1, i - 1), end(i + 1, i, i + 1))}" for i in sides)
    return paths


def peaks(hexmap: HexMap) -> Iterator[complex]:
    """Yields the mountains along each closed border, the farthest first."""
    for at, side in hexmap.borders():
        start, end = (centre(at) + corner for corner in _CORNERS[side : side + 2])
        points = (start + (end - start) * part for part in (0.14, 0.38, 0.62, 0.86))
        yield from sorted(points, key=lambda point: point.imag)


def roads(hexmap: HexMap) -> Iterator[tuple[complex, str, complex]]:
    """Yields each road's start, its bends as a path, and its end."""
    trodden: Counter[complex] = Counter()
    for a, b in hexmap.roads():
        points = _route(centre(a.at), centre(b.at), trodden)
        bends = "".join(f"Q{xy(one, (one + other) / 2)}" for one, other in pairwise(points[1:]))
        yield points[0], bends, points[-1]


def _route(start: complex, end: complex, trodden: Counter[complex]) -> list[complex]:
    """Returns a road's points. It follows the hexes' sides, so that it never crosses a name."""

    def key(point: complex) -> complex:
        return complex(round(point.real), round(point.imag / 15))

    def best(points: Iterable[complex]) -> complex:
        return min(points, key=lambda point: abs(end - point) + 20 * (key(point) in trodden))

    points = [start, best(start + corner for corner in _CORNERS)]
    while abs(end - points[-1]) > RADIUS + 1:
        here = points[-1]
        # The first corner is reached from inside a hex, and has a side straight ahead.
        ahead = (here - points[-2]) * (1 if len(points) == 2 else -1)
        onward = [here + ahead * cmath.rect(1, math.tau / 3 * i) for i in range(3)]
        points.append(best(point for point in onward if abs(end - point) < abs(end - here)))
    trodden.update(map(key, points))
    return [points[1] + (start - points[1]) / 4, *points[1:], points[-1] + (end - points[-1]) / 4]


def lines(name: str, zoom: float) -> list[str]:
    """Returns a name's lines. Columns are staggered, so the first may run past its hex."""
    name = one_line(name)
    first, second = (room / zoom / SQUEEZE for room in (_FIRST, _SECOND))
    words = name.split(" ")
    if zoom > SHORT_NAME:
        return [cut(name, 0.85 * first)] if zoom <= NO_NAME else []
    if len(words) < 2 or text_width(name) <= (first if zoom > NO_SHIELD else second):
        return [cut(name, first)]
    splits = ((" ".join(words[:at]), " ".join(words[at:])) for at in range(1, len(words)))
    best = min(splits, key=lambda it: max(text_width(it[0]) / first, text_width(it[1]) / second))
    return [cut(best[0], first), cut(best[1], second)]


def cut(text: str, room: float) -> str:
    if text_width(text) <= room:
        return text
    beginnings = (f"{each.rstrip()}…" for each in accumulate(iter_graphemes(text)))
    return ["…", *takewhile(lambda each: text_width(each) <= room, beginnings)][-1]
