"""SVG elements in the map's colours, which are given by name and have a light and a dark form."""

import colorsys
from xml.etree.ElementTree import Element, SubElement

from regnal.text.hexmap import HUES
from regnal.text.words import clean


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
    """A group with its origin there."""
    scale = f" scale({zoom:.3f})" if zoom != 1 else ""
    return add(parent, "g", transform=f"translate({xy(at)}){scale}")
