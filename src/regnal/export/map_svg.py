"""The map as one SVG, for the site, posts and the browser.

It is whole without its style sheet, which only adds the dark colours, and it has no ids, so that
a page can hold several.
"""

import cmath
import colorsys
import math
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement, tostring

from wcwidth import wrap

from regnal.text.hexmap import HUES, Hex, HexMap, Holding, Region, around, southing
from regnal.text.words import clean, columns, counted, listed, one_line

RADIUS = 52
MARGIN = 16
NARROWEST = 340
LEGEND_LINE = 26
_CORNERS = [cmath.rect(RADIUS, math.pi / 3 * i) for i in range(7)]  # side i runs from i to i + 1
_TOWER = "M-6 7V-7h3v3h1.5v-3h3v3H3v-3h3V7H2V2h-4v5z"
_STAR = "M0-8 2.2-2.6 8-2.2 3.5 1.6 5 7.2 0 4.1-5 7.2-3.5 1.6-8-2.2-2.2-2.6z"
_PEAK = "M-7 5 0-8 7 5z"


def _shade(hue: int, lightness: float, saturation: float) -> str:
    parts = colorsys.hls_to_rgb(hue / 360, lightness, saturation)
    return "#" + "".join(f"{round(255 * part):02x}" for part in parts)


_PAINTS = {  # light, dark
    "sea": ("#dde8e8", "#141c21"),
    "shallows": ("#eef4f1", "#1e2b32"),
    "ink": ("#26221c", "#f3eee3"),
    "paper": ("#fbf8f2", "#1b1916"),
    "land": ("#efe7d3", "#3a362e"),
    "rock": ("#5c5346", "#c9bfab"),
    **{f"land{i}": (_shade(h, 0.8, 0.56), _shade(h, 0.25, 0.36)) for i, h in enumerate(HUES)},
    **{f"flag{i}": (_shade(h, 0.29, 0.6), _shade(h, 0.72, 0.58)) for i, h in enumerate(HUES)},
}
# A content security policy can allow this by its hash.
STYLE = "@media screen and (prefers-color-scheme:dark){{{}}}".format(
    "".join(
        f'.hexmap [{part}="{light}"]{{{part}:{dark}}}'
        for light, dark in _PAINTS.values()
        for part in ("fill", "stroke")
    )
)


def map_svg(hexmap: HexMap, link: Callable[[str], str] | None = None) -> str:
    """`link` gives the address of a place's page from its name."""
    holdings = hexmap.holdings()
    centres = [_centre(region.at) for region in hexmap.regions] or [0j]
    xs, ys = [each.real for each in centres], [each.imag for each in centres]
    width = max(max(xs) - min(xs) + 2 * (RADIUS + MARGIN), NARROWEST)
    corner = complex((min(xs) + max(xs) - width) / 2, min(ys) - RADIUS - MARGIN)
    shares = listed(f"{name} holds {counted(h.places, 'place')}" for name, h in holdings.items())

    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "class": "hexmap"})
    _set(svg, role="group", aria_label=f"Map. {shares or 'Nobody holds anything'}.")
    _set(svg, font_family="system-ui, 'Segoe UI', 'Noto Sans', sans-serif", text_anchor="middle")
    _set(svg, font_weight=500, stroke_linejoin="round", stroke_linecap="round")
    SubElement(svg, "style").text = STYLE
    sea = _add(svg, "rect", x=corner.real, y=corner.imag, width=width, rx=12, fill="sea")
    coast = "".join(_outline(centre) for centre in centres[: len(hexmap.regions)])
    _add(svg, "path", d=coast, fill="shallows", stroke="shallows", stroke_width=20)
    _places(svg, hexmap, holdings, link)
    _ways(_add(svg, "g", pointer_events="none", aria_hidden="true"), hexmap)
    top = complex(corner.real + MARGIN, max(ys) + RADIUS + MARGIN + 10)
    height = _legend(svg, hexmap, holdings, top, width - 2 * MARGIN) - corner.imag
    _set(sea, height=height)
    _set(svg, viewBox=f"{_xy(corner)} {width:.0f} {height:.0f}", width=width, height=height)
    return tostring(svg, encoding="unicode")


def _set(element: Element, **attributes: str | float) -> Element:
    for name, value in attributes.items():
        text = clean(value) if isinstance(value, str) else f"{round(value, 1):g}"
        is_paint = name in ("fill", "stroke") and text != "none"
        element.set(name.replace("_", "-"), _PAINTS[text][0] if is_paint else text)
    return element


def _add(parent: Element, tag: str, text: str = "", **attributes: str | float) -> Element:
    element = SubElement(parent, tag)
    element.text = clean(text)
    return _set(element, **attributes)


def _xy(*points: complex) -> str:
    return " ".join(f"{round(point.real, 1):g} {round(point.imag, 1):g}" for point in points)


def _centre(at: Hex) -> complex:
    return complex(1.5 * at[0], math.sqrt(3) / 2 * southing(at)) * RADIUS


def _outline(centre: complex) -> str:
    return f"M{_xy(*(centre + corner for corner in _CORNERS[:6]))}z"


def _paint(kind: str, colour: int | None, otherwise: str) -> str:
    return otherwise if colour is None else f"{kind}{colour % len(HUES)}"


def _places(
    svg: Element, hexmap: HexMap, holdings: dict[str, Holding], link: Callable[[str], str] | None
) -> None:
    holders = {region.at: region.holder for region in hexmap.regions}
    neighbours: list[set[str]] = [set() for _ in hexmap.regions]
    for a, b in hexmap.links:
        neighbours[a].add(hexmap.regions[b].name)
        neighbours[b].add(hexmap.regions[a].name)
    for region, names in zip(hexmap.regions, neighbours, strict=True):
        place = _add(svg, "a", href=link(region.name)) if link else _add(svg, "g", role="img")
        _set(place, data_place=region.name, transform=f"translate({_xy(_centre(region.at))})")
        _add(place, "title", _description(region, sorted(names)))
        land = _paint("land", region.colour, "land")
        _add(place, "path", d=_outline(0j), fill=land, stroke="paper", stroke_width=1.5)
        if region.holder:
            is_frontier = [holders.get(hex) != region.holder for hex in around(region.at)]
            flag = _paint("flag", region.colour, "rock")
            _add(place, "path", d=_frontier(is_frontier), fill="none", stroke=flag, stroke_width=2)
        _label(place, region, holdings.get(region.holder))


def _description(region: Region, neighbours: list[str]) -> str:
    state = ", fortified" * region.fortified + ", just taken" * region.changed
    ways = f" Next to {listed(neighbours)}." if neighbours else ""
    return f"{region.name}, held by {region.holder or 'nobody'}{state}.{ways}"


def _frontier(is_frontier: list[bool]) -> str:
    """A line just inside those sides, carried on to meet the line in the next hex."""

    def end(corner: int, other: int, next_side: int) -> complex:
        beyond = 0 if is_frontier[next_side % 6] else _CORNERS[corner] - _CORNERS[other]
        return 0.95 * _CORNERS[corner] + 0.05 * beyond

    sides = [i for i in range(6) if is_frontier[i]]
    return "".join(f"M{_xy(end(i, i + 1, i - 1), end(i + 1, i, i + 1))}" for i in sides)


def _label(place: Element, region: Region, holding: Holding | None) -> None:
    name = one_line(region.name)
    lines = wrap(name, min(14, max(8, *map(columns, name.split()), columns(name) // 2 + 2)))
    lines = [lines[0], f"{lines[1]}…"] if len(lines) > 2 else lines
    size = min(17, 168 / max([1, *map(columns, lines)]))
    signs = [_TOWER] * region.fortified + [_STAR] * region.changed
    top = (7 if holding or signs else 0) + size * (0.85 - len(lines) / 2)
    for i, line in enumerate(lines):
        text = _add(place, "text", line, y=top + i * size, font_size=size, fill="ink")
        if columns(line) * size > 130:  # near the hex's width, which a wide font would pass
            length = min(84 - 8 * i, columns(line) * size * 0.55)
            _set(text, textLength=length, lengthAdjust="spacingAndGlyphs")
    at = complex(-8 * len(signs) + (0 if holding else 8), -15 - 6 * len(lines))
    if holding:
        _shield(place, holding, at)
    for i, sign in enumerate(signs):
        _sign(place, sign, at + 16 * i + (22 if holding else 0), "ink")


def _shield(parent: Element, holding: Holding, at: complex) -> None:
    shield = _add(parent, "g", transform=f"translate({_xy(at)})")
    flag = _paint("flag", holding.colour, "rock")
    _add(shield, "path", d="M-12-10h24V2q0 7-12 11Q-12 9-12 2z", fill=flag)
    _add(shield, "text", holding.initials, y=4, font_size=12, font_weight=700, fill="paper")


def _sign(parent: Element, shape: str, at: complex, paint: str) -> Element:
    return _add(parent, "path", d=shape, transform=f"translate({_xy(at)})", fill=paint)


def _ways(layer: Element, hexmap: HexMap) -> None:
    for at, side in hexmap.borders():
        start, end = (_centre(at) + corner for corner in _CORNERS[side : side + 2])
        peaks = [start + (end - start) * part for part in (0.14, 0.38, 0.62, 0.86)]
        for peak in sorted(peaks, key=lambda point: point.imag):
            _set(_sign(layer, _PEAK, peak, "rock"), stroke="paper")
    trodden: Counter[complex] = Counter()
    for a, b in hexmap.roads():
        _road(layer, _route(_centre(a.at), _centre(b.at), trodden))


def _route(start: complex, end: complex, trodden: Counter[complex]) -> list[complex]:
    """From corner to corner along the hexes' sides, so that it never crosses a name."""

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


def _road(parent: Element, points: list[complex]) -> None:
    bends = "".join(f"Q{_xy(a, (a + b) / 2)}" for a, b in pairwise(points[1:]))
    d = f"M{_xy(points[0])}{bends}L{_xy(points[-1])}"
    _add(parent, "path", d=d, fill="none", stroke="paper", stroke_width=6)
    _add(parent, "path", d=d, fill="none", stroke="ink", stroke_width=2.4, stroke_dasharray="5 5")
    for end in (points[0], points[-1]):
        _add(parent, "circle", cx=end.real, cy=end.imag, r=4.5, fill="ink", stroke="paper")


def _legend(
    svg: Element, hexmap: HexMap, holdings: dict[str, Holding], top: complex, width: float
) -> float:
    """Gives the lowest point that it reaches."""
    legend = _add(svg, "g", aria_hidden="true")
    at = top

    def entry(words: str) -> complex:
        nonlocal at
        first, *cut = wrap(one_line(words), int(width - 30) // 9)
        length = 44 + 8.6 * columns(first)
        if at.real > top.real and at.real + length - 14 > top.real + width:
            at = complex(top.real, at.imag + LEGEND_LINE)
        text = _add(legend, "text", first + "…" * bool(cut), x=at.real + 30, y=at.imag + 5)
        _set(text, font_size=16, text_anchor="start", fill="ink")
        at += length
        return at - length + 12

    for name, holding in holdings.items():
        _shield(legend, holding, entry(f"{name} · {holding.places}"))
    if any(region.fortified for region in hexmap.regions):
        _sign(legend, _TOWER, entry("fortified"), "ink")
    if any(region.changed for region in hexmap.regions):
        _sign(legend, _STAR, entry("just taken"), "ink")
    if hexmap.borders():
        _sign(legend, _PEAK, entry("no way across"), "rock")
    if hexmap.roads():
        middle = entry("road")
        _road(legend, [middle - 10, middle, middle + 10])
    return at.imag + (LEGEND_LINE if len(legend) else -10)
