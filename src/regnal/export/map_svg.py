"""Draws the map as one SVG for the site and the browser, and from that as a PNG for posts.

The SVG works without its style sheet, which only adds the dark colours. It has no ids, so that a
page can hold several.
"""

import cmath
import colorsys
import math
from collections import Counter
from collections.abc import Callable, Iterable
from importlib.resources import files
from itertools import accumulate, pairwise, takewhile
from xml.etree.ElementTree import Element, SubElement, tostring

from wcwidth import iter_graphemes

from regnal.text.hexmap import HUES, Hex, HexMap, Holding, Region, around, vertical_position
from regnal.text.words import clean, columns, counted, listed, one_line

RADIUS = 52
MARGIN = 12
NARROWEST, IN_A_POST = 340, 500
LEGEND_LINE = 26
_CORNERS = [cmath.rect(RADIUS, math.pi / 3 * i) for i in range(7)]  # side i runs from i to i + 1
_PEAK = "M-7 5 0-8 7 5z"
LETTER = 16.1  # pixels, with a little to spare for rounding
TOWER = "M-6 7V-7h3v3h1.5v-3h3v3H3v-3h3V7H2V2h-4v5z"
STAR = "M0-8 2.2-2.6 8-2.2 3.5 1.6 5 7.2 0 4.1-5 7.2-3.5 1.6-8-2.2-2.2-2.6z"
_SQUEEZE = 0.86  # the most that a line is condensed
# A hex's sizes, in the map's units: its usual line, and the longest first and second lines.
_USUAL, _FIRST, _SECOND = 90, 130, 84
# The zooms past which the initials lose their shield, a name is cut short, it goes, and they go.
_NO_SHIELD, _SHORT_NAME, _NO_NAME, _NOTHING = 1.3, 1.7, 2.05, 3.4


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


def paint(kind: str, colour: int | None, otherwise: str) -> str:
    return otherwise if colour is None else f"{kind}{colour % len(HUES)}"


def put(element: Element, **attributes: str | float) -> Element:
    for name, value in attributes.items():
        text = clean(value) if isinstance(value, str) else f"{round(value, 1):g}"
        is_paint = name in ("fill", "stroke") and text != "none"
        element.set(name.replace("_", "-"), _PAINTS[text][0] if is_paint else text)
    return element


def add(parent: Element, tag: str, text: str = "", **attributes: str | float) -> Element:
    element = SubElement(parent, tag)
    element.text = clean(text)
    return put(element, **attributes)


def xy(*points: complex) -> str:
    return " ".join(f"{round(point.real, 1):g} {round(point.imag, 1):g}" for point in points)


def moved(parent: Element, at: complex, zoom: float = 1) -> Element:
    """Adds a group whose origin is `at`."""
    scale = f" scale({zoom:.3f})" if zoom != 1 else ""
    return add(parent, "g", transform=f"translate({xy(at)}){scale}")


def least_room(hexmap: HexMap) -> int:
    """Returns the fewest pixels in which the map can be drawn with its names whole."""
    names = [one_line(region.name) for region in hexmap.regions]

    def cuts(zoom: float) -> int:
        return sum("…" in "".join(_lines(name, zoom)) for name in names)

    fewest, zooms = cuts(1), (_SHORT_NAME - step / 20 for step in range(14))
    greatest = next((zoom for zoom in zooms if cuts(zoom) <= fewest), 1)
    return math.ceil(_width(hexmap) / greatest)


def _width(hexmap: HexMap) -> float:
    xs = [_centre(region.at).real for region in hexmap.regions] or [0]
    return max(max(xs) - min(xs) + 2 * (RADIUS + MARGIN), NARROWEST)


def map_svg(
    hexmap: HexMap, link: Callable[[str], str] | None = None, room: int | None = None
) -> str:
    """Returns the SVG. `link` gives the address of a place's page from its name.

    To fit `room` pixels the hexes shrink, and the letters do not. With 0 they are full size. The
    default suits a post, whose picture a phone will scale down.
    """
    holdings = hexmap.holdings()
    centres = [_centre(region.at) for region in hexmap.regions] or [0j]
    xs, ys = [each.real for each in centres], [each.imag for each in centres]
    width = _width(hexmap)
    room = max(IN_A_POST, least_room(hexmap)) if room is None else room
    zoom = max(1, width / (room or width))
    corner = complex((min(xs) + max(xs) - width) / 2, min(ys) - RADIUS - MARGIN)
    shares = listed(f"{name} holds {counted(h.places, 'place')}" for name, h in holdings.items())

    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "class": "hexmap"})
    put(svg, role="group", aria_label=f"Map. {shares or 'Nobody holds anything'}.")
    put(svg, font_family="system-ui, 'Segoe UI', 'Noto Sans', sans-serif", text_anchor="middle")
    put(svg, font_size=LETTER, font_weight=500, stroke_linejoin="round", stroke_linecap="round")
    add(svg, "style").text = STYLE
    sea = add(svg, "rect", x=corner.real, y=corner.imag, width=width, rx=12, fill="sea")
    coast = "".join(_outline(centre) for centre in centres[: len(hexmap.regions)])
    add(svg, "path", d=coast, fill="shallows", stroke="shallows", stroke_width=16)
    _places(svg, hexmap, link)
    above = add(svg, "g", pointer_events="none", aria_hidden="true")
    _ways(above, hexmap)
    for region in hexmap.regions:
        label(moved(above, _centre(region.at), zoom), region, holdings.get(region.holder), zoom)
    top = complex(corner.real, max(ys) + RADIUS + MARGIN)
    depth = _legend(moved(above, top, zoom), hexmap, holdings, width / zoom)
    height = top.imag + zoom * depth - corner.imag
    put(sea, height=height)
    put(svg, viewBox=f"{xy(corner)} {width:.0f} {height:.0f}")
    return tostring(put(svg, width=width / zoom, height=math.ceil(height / zoom)), "unicode")


def map_png(hexmap: HexMap) -> bytes:
    """Returns the map in its light colours, at twice its size so that it is sharp on a phone."""
    from resvg_py import svg_to_bytes

    fonts = files("font_source_sans_pro") / "files"
    paths = [str(fonts / f"SourceSansPro-{weight}.ttf") for weight in ("Regular", "Bold")]
    style = "text { font-family: 'Source Sans Pro' }"
    return svg_to_bytes(map_svg(hexmap), zoom=2, font_files=paths, style_sheet=style)


def _centre(at: Hex) -> complex:
    return complex(1.5 * at[0], math.sqrt(3) / 2 * vertical_position(at)) * RADIUS


def _outline(centre: complex) -> str:
    return f"M{xy(*(centre + corner for corner in _CORNERS[:6]))}z"


def _places(svg: Element, hexmap: HexMap, link: Callable[[str], str] | None) -> None:
    holders = {region.at: region.holder for region in hexmap.regions}
    neighbours: list[set[str]] = [set() for _ in hexmap.regions]
    for a, b in hexmap.links:
        neighbours[a].add(hexmap.regions[b].name)
        neighbours[b].add(hexmap.regions[a].name)
    for region, names in zip(hexmap.regions, neighbours, strict=True):
        place = add(svg, "a", href=link(region.name)) if link else add(svg, "g", role="img")
        put(place, data_place=region.name, transform=f"translate({xy(_centre(region.at))})")
        add(place, "title", _description(region, sorted(names)))
        land = paint("land", region.colour, "land")
        add(place, "path", d=_outline(0j), fill=land, stroke="paper", stroke_width=1.5)
        if region.holder:
            is_frontier = [holders.get(hex) != region.holder for hex in around(region.at)]
            flag = paint("flag", region.colour, "rock")
            add(place, "path", d=_frontier(is_frontier), fill="none", stroke=flag, stroke_width=2)


def _description(region: Region, neighbours: list[str]) -> str:
    state = (", fortified" if region.fortified else "") + (", just taken" if region.changed else "")
    ways = f" Next to {listed(neighbours)}." if neighbours else ""
    return f"{region.name}, held by {region.holder or 'nobody'}{state}.{ways}"


def _frontier(is_frontier: list[bool]) -> str:
    """Returns a path just inside the frontier sides, extended to meet that of the next hex."""

    def end(corner: int, other: int, next_side: int) -> complex:
        beyond = 0 if is_frontier[next_side % 6] else _CORNERS[corner] - _CORNERS[other]
        return 0.95 * _CORNERS[corner] + 0.05 * beyond

    sides = [i for i in range(6) if is_frontier[i]]
    return "".join(f"M{xy(end(i, i + 1, i - 1), end(i + 1, i, i + 1))}" for i in sides)


def _ways(layer: Element, hexmap: HexMap) -> None:
    for at, side in hexmap.borders():
        start, end = (_centre(at) + corner for corner in _CORNERS[side : side + 2])
        peaks = [start + (end - start) * part for part in (0.14, 0.38, 0.62, 0.86)]
        for peak in sorted(peaks, key=lambda point: point.imag):
            add(moved(layer, peak), "path", d=_PEAK, fill="rock", stroke="paper")
    trodden: Counter[complex] = Counter()
    for a, b in hexmap.roads():
        _road(layer, _route(_centre(a.at), _centre(b.at), trodden))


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


def _road(parent: Element, points: list[complex]) -> None:
    bends = "".join(f"Q{xy(a, (a + b) / 2)}" for a, b in pairwise(points[1:]))
    d = f"M{xy(points[0])}{bends}L{xy(points[-1])}"
    add(parent, "path", d=d, fill="none", stroke="paper", stroke_width=6)
    add(parent, "path", d=d, fill="none", stroke="ink", stroke_width=2.4, stroke_dasharray="5 5")
    for end in (points[0], points[-1]):
        add(parent, "circle", cx=end.real, cy=end.imag, r=4.5, fill="ink", stroke="paper")


def _legend(legend: Element, hexmap: HexMap, holdings: dict[str, Holding], width: float) -> float:
    """Draws the legend, and returns its height."""
    at = complex(MARGIN, LEGEND_LINE / 2)

    def entry(words: str) -> Element:
        nonlocal at
        words = cut(one_line(words), (width - 2 * MARGIN - 36) / 1.1)
        length = 50 + 1.1 * text_width(words)  # in a wide font
        if at.real > MARGIN and at.real + length > width:
            at = complex(MARGIN, at.imag + LEGEND_LINE)
        add(legend, "text", words, x=at.real + 36, y=at.imag + 5, text_anchor="start", fill="ink")
        at += length
        return moved(legend, at - length + 15)

    for name, holding in holdings.items():
        shield(entry(f"{name} · {holding.places}"), holding)
    if any(region.fortified for region in hexmap.regions):
        add(entry("fortified"), "path", d=TOWER, fill="ink")
    if any(region.changed for region in hexmap.regions):
        add(entry("just taken"), "path", d=STAR, fill="ink")
    if hexmap.borders():
        add(entry("no way across"), "path", d=_PEAK, fill="rock")
    if hexmap.roads():
        _road(entry("road"), [-10, 0, 10])
    return at.imag + LEGEND_LINE if len(legend) else 0


def label(group: Element, region: Region, holding: Holding | None, zoom: float) -> None:
    """Writes on a hex, in letters that keep their size however small the hex is drawn.

    `zoom` is how much larger they are, against the hex, than on a map at full size. Columns of
    hexes are staggered, so a name's first line may run past its hex and meet no other.
    """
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


def text_width(text: str) -> float:
    """Estimates the text's width in pixels, in a common sans-serif font."""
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
