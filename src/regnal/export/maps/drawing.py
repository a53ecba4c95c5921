"""Draws the map as one SVG for the site and the browser, and from that as a PNG for posts.

The SVG works without its style sheet, which only adds the dark colours. It has no ids, so that a
page can hold several.
"""

import colorsys
import math
from base64 import b64encode
from collections.abc import Callable
from importlib.resources import files

from regnal.export.maps import hexes, pins
from regnal.export.rendering import render
from regnal.text.hexmap import HUES, HexMap
from regnal.text.words import clean

_IN_A_POST, _ENLARGED = 500, 1000  # pixels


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
    "flag": ("#5c5346", "#c9bfab"),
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


def _paint(kind: str, colour: int | None = None) -> str:
    """Returns a light colour. A `land` or a `flag` is a faction's, given its `colour`."""
    return _PAINTS[kind if colour is None else f"{kind}{colour % len(HUES)}"][0]


def least_room(hexmap: HexMap) -> int:
    """Returns the fewest pixels in which the map can be drawn with its names legible."""
    crowded = round(120 * math.sqrt(sum(bool(each.pin) for each in hexmap.regions)))
    return max(hexes.NARROWEST, crowded) if hexmap.picture else hexes.least_room(hexmap)


def map_svg(
    hexmap: HexMap,
    link: Callable[[str], str] | None = None,
    room: int | None = None,
    picture_at: str = "",
) -> str:
    """Returns the SVG. `link` gives the address of a place's page from its name.

    To fit `room` pixels the land shrinks, and the letters do not. With 0 it is full size. The
    default suits a post. The player's picture is embedded, unless `picture_at` has its address.
    """
    room = max(_IN_A_POST, least_room(hexmap)) if room is None else room
    values = {"map": hexmap, "link": link, "paint": _paint, "style": STYLE, "hexes": hexes}
    if not (picture := hexmap.picture):
        return clean(render("maps/hexes.svg", room=room, **values))
    width = room or max(_ENLARGED, least_room(hexmap))
    size = complex(width, width * picture.height / picture.width)
    address = picture_at or f"data:image/jpeg;base64,{b64encode(picture.jpeg).decode()}"
    return clean(render("maps/pins.svg", pins=pins, size=size, address=address, **values))


def map_png(hexmap: HexMap) -> bytes:
    """Returns the map in its light colours, at twice its size so that it is sharp on a phone."""
    from resvg_py import svg_to_bytes

    fonts = files("font_source_sans_pro") / "files"
    paths = [str(fonts / f"SourceSansPro-{weight}.ttf") for weight in ("Regular", "Bold")]
    style = "text { font-family: 'Source Sans Pro' }"
    return svg_to_bytes(map_svg(hexmap), zoom=2, font_files=paths, style_sheet=style)
