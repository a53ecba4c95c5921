"""The dialogue's rows and choices, for the templates."""

import json
from collections.abc import Iterable
from functools import lru_cache

from flask import get_template_attribute
from markupsafe import Markup

from regnal.engine.question import Choice
from regnal.text.private import MARK, NOTE, public
from regnal.text.rows import Row, Span, plain, spans
from regnal.text.words import capital

_PRIVATE = Markup('<span class="as-private">{}</span>')


def part(name: str, *details: object, template: str = "parts.html") -> str:
    return str(get_template_attribute(template, name)(*details)).strip()


def noted(text: str) -> Markup:
    """The text, with its private notes set apart by their look instead of by marks."""
    pieces = enumerate(NOTE.split(text))
    return Markup("").join(
        _PRIVATE.format(piece.replace(MARK, "").strip()) if index % 2 else piece
        for index, piece in pieces
    )


@lru_cache(4000)
def _span(span: Span) -> Markup:
    if span.style in ("red", "black"):
        card = Markup('<span class="card {}">{}<span>{}</span></span>')
        return card.format(span.style, span.text[:-1], span.text[-1])
    classes = f"die die-{span.text}" if span.style == "die" else f"as-{span.style or 'plain'}"
    colour = "" if span.colour is None else f" colour-{span.colour}"
    return Markup('<span class="{}{}">{}</span>').format(classes, colour, noted(span.text))


def _rows(rows: Iterable[Row]) -> Markup:
    """In Python, since a template's macros are slow for a status of hundreds of rows."""
    html: list[str] = []
    for row in rows:
        if row.map:
            html.append('<div class="map"></div>')  # the page asks for it, at its own width
        elif plain(row.parts) and not row.terminal:
            words = "".join(map(_span, spans(row.parts)))
            html.append(f'<p class="{"row indented" if row.indent else "row"}">{words}</p>')
    return Markup("".join(html))


def _grouped(choices: Iterable[Choice], by: str = "group") -> dict[str, list[Choice]]:
    """In the order in which they were offered."""
    groups: dict[str, list[Choice]] = {}
    for choice in choices:
        groups.setdefault(getattr(choice, by), []).append(choice)
    return groups


def _places(choices: Iterable[Choice]) -> str:
    return json.dumps(sorted({public(name) for choice in choices for name in choice.places}))


FILTERS = {
    "rows": _rows,
    "grouped": _grouped,
    "noted": noted,
    "places": _places,
    "capital": capital,  # unlike Jinja's `capitalize`, it leaves the other letters alone
    "public": public,
}
