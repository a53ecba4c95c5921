"""The dialogue's view as pieces of HTML, so that the scripts know nothing of the game."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import sha256
from typing import Any

import msgspec
from flask import get_template_attribute
from markupsafe import Markup
from msgspec.structs import replace

from regnal.dialogue.commands import COMMANDS, GROUPS
from regnal.dialogue.completion import offered
from regnal.dialogue.reply import Reply
from regnal.engine.question import Choice
from regnal.engine.rulebook import ESSENTIAL
from regnal.export.formats import DETAILS
from regnal.storage import disk
from regnal.text.private import public
from regnal.text.rows import Row, Span, plain, spans
from regnal.text.words import mid_sentence
from regnal.web.open_games import OpenGame

PASSAGES = 50  # of the journal, until earlier ones are asked for
_CARDS = "Cards"  # the section of the status that is dealt onto the table
_PLACEHOLDERS = {"story": "Write the story…", "aim": "Your own aim…", "argument": "An argument…"}
_OFFERS = {"oracle": "ask", "tables": "roll", "export": "export"}  # whose choices a sheet shows


def part(name: str, *details: object, template: str = "parts.html") -> str:
    return str(get_template_attribute(template, name)(*details)).strip()


def without_tab(advice: str) -> str:
    """In an empty box Tab moves the focus, and what it offers in a terminal is on buttons."""
    return re.sub(r"[;.] Tab\b[^.]*", "", advice)


def stamp(game: OpenGame) -> dict[str, str]:
    """`stamp` changes with the version, and when an editor saves the page."""
    page, version = game.history.folder.page(game.history.session.number), game.dialogue.version
    return {"version": version, "stamp": f"{version} {disk.stamp(page)}"}


def view(game: OpenGame, passages: int = PASSAGES) -> dict[str, Any]:
    now = game.dialogue.view()
    question = now.question
    cards = [row for section in now.sections if section.title == _CARDS for row in section.rows]
    panels = [section for section in now.sections if section.title != _CARDS]
    return {
        **stamp(game),
        "title": now.campaign,
        "parts": {
            "headline": part("headline", now.headline),
            "question": part("question", question, cards, template="question.html"),
            "status": part("sections", sorted(panels, key=lambda each: -each.weight)),
        },
        "question": {
            "enter": next((each.label for each in question.choices if not each.line), ""),
            "kind": question.kind,
            "how": without_tab(question.how),
            "placeholder": _PLACEHOLDERS.get(question.kind, "Your answer…"),
        },
        "journal": game.book.ending(now.session, passages),
        "map": sha256(msgspec.json.encode(now.map)).hexdigest() if now.map else "",
    }


def remarks(game: OpenGame, reply: Reply, written: str = "", *, in_full: bool = True) -> str:
    """What the reply says that neither the question nor the passage just `written` does."""
    beside = [*game.dialogue.question.about, *game.dialogue.question.so_far]
    lines = {_bare(line) for line in written.splitlines()}
    rows = [
        row
        for row in reply.rows
        if (
            in_full
            if row.map
            else not (row.on_page or row in beside or _bare(plain(row.parts)) in lines)
        )
    ]
    recap = reply.recap.sections[:-1] if reply.recap else []  # the last is the question
    essential = [each for each in recap if each.weight >= ESSENTIAL]
    recalled = [each for each in recap if each not in essential and each.rows[0] not in beside]
    return part("remarks", reply, rows, essential, recalled, in_full)


def _bare(line: str) -> str:
    return re.sub(r"\W", "", line)


def sheet(game: OpenGame, name: str, asked: Mapping[str, str]) -> str:
    shelf = game.dialogue.game.shelf
    if name in _OFFERS:
        choices = list(offered(game.dialogue.game, COMMANDS[_OFFERS[name]]))
    else:
        choices = _moves(game, asked.get("about", ""))
    details = {**asked, "choices": choices, "groups": GROUPS, "details": DETAILS, "shelf": shelf}
    return part(name, details, template="sheets.html")


def _moves(game: OpenGame, about: str) -> list[Choice]:
    """The choices of one group, or on one place. An aim is given its stake and its whereabouts."""
    now, stake = game.dialogue.view(), game.dialogue.hints.preview
    moves = [each for each in now.question.choices if about in (each.group, public(each.target))]
    if not stake:
        return moves
    border = now.map.beside(public(now.actor)) if now.map else []
    near = {it.name: f"Next door; held by {mid_sentence(it.holder) or 'nobody'}." for it in border}
    moves.sort(key=lambda each: public(each.target) not in near)
    return [
        replace(each, why=f"{near.get(public(each.target), '')} {stake(each.line)}".strip())
        for each in moves
    ]


@lru_cache(4000)
def _span(span: Span) -> Markup:
    if span.style in ("red", "black"):
        card = Markup('<span class="card {}">{}<span>{}</span></span>')
        return card.format(span.style, span.text[:-1], span.text[-1])
    classes = f"die die-{span.text}" if span.style == "die" else f"as-{span.style or 'plain'}"
    colour = "" if span.colour is None else f" colour-{span.colour}"
    return Markup('<span class="{}{}">{}</span>').format(classes, colour, span.text)


def _rows(rows: Iterable[Row]) -> Markup:
    """In Python, since a template's macros are slow for a status of hundreds of rows."""
    html: list[str] = []
    for row in rows:
        if row.map:
            html.append('<div class="map"></div>')  # the page asks for it, at its own width
        elif plain(row.parts):
            words = "".join(map(_span, spans(row.parts)))
            html.append(f'<p class="row{" indented" * bool(row.indent)}">{words}</p>')
    return Markup("".join(html))


def _grouped(choices: Iterable[Choice], by: str = "group") -> dict[str, list[Choice]]:
    """In the order in which they were offered."""
    groups: dict[str, list[Choice]] = {}
    for choice in choices:
        groups.setdefault(getattr(choice, by), []).append(choice)
    return groups


def _percent(odds: str) -> str:
    return next(iter(re.findall(r"(\d+)%", odds)), "")


FILTERS = {"rows": _rows, "grouped": _grouped, "percent": _percent}
