"""Renders the templates in `templates/`."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from regnal.text.words import columns, counted, listed, shorten


def xy(*points: complex) -> str:
    """Returns points as SVG writes them."""
    return " ".join(f"{round(point.real, 1):g},{round(point.imag, 1):g}" for point in points)


def text_width(text: str) -> float:
    """Estimates the text's width in pixels, in a common sans-serif font."""
    narrow, wide = (sum(map(text.count, letters)) for letters in ("fijlrtI '", "mwMW…"))
    return 9 * columns(text) + 4 * (wide - narrow)


@cache
def templates() -> Environment:
    here = Path(__file__).parent / "templates"
    environment = Environment(
        loader=FileSystemLoader([here, here / "site"]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        extensions=["jinja2.ext.do"],
    )
    environment.filters.update(counted=counted, shorten=shorten, listed=listed)
    environment.filters.update(xy=xy, text_width=text_width)
    environment.filters["day"] = lambda moment: f"{moment.day} {moment:%B %Y}"
    return environment


def render(template: str, /, **values: object) -> str:
    return templates().get_template(template).render(values)
