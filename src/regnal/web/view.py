"""The dialogue's view as pieces of HTML, so that the scripts know nothing of the game."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256
from typing import Any

import msgspec
from flask import get_template_attribute
from markupsafe import Markup

from regnal.dialogue.commands import COMMANDS
from regnal.dialogue.game import Reply, View
from regnal.engine.question import Choice
from regnal.game.rivals.offers import prices_to_meet
from regnal.game.rules.people import distinctive_words
from regnal.game.status import ESSENTIAL, meters
from regnal.state.roster import SUBJECTS, Roster
from regnal.storage import disk
from regnal.text.private import MARK, NOTE, public
from regnal.text.rows import Row, Span, plain, spans
from regnal.text.words import capital, counted, mid_sentence
from regnal.web.games import OpenGame, position

_PRIVATE = Markup('<span class="as-private">{}</span>')
PASSAGES = 50  # of the journal, until earlier ones are asked for
_DRAWN_APART = ("cards", "declared", "saga", "people", "epilogue")  # sections, by their role
_FOR_A_TERMINAL = re.compile(r"\b(Enter|Tab)\b|(?<!\w)/\w|[#~]|^; |^Or ")
_SENTENCE = re.compile(r'(?:"[^"]*"|.)+?(?:\.(?: |$)|$)')


def part(name: str, *details: object, template: str = "parts.html") -> str:
    return str(get_template_attribute(template, name)(*details)).strip()


def noted(text: str) -> Markup:
    """Returns the text as HTML, with its private notes styled and their marks removed."""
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
    """Returns the rows as HTML. A template would be too slow for hundreds of rows."""
    html: list[str] = []
    for row in rows:
        if row.map:
            html.append('<div class="map"></div>')  # the page asks for it, at its own width
        elif plain(row.parts) and not row.terminal:
            words = "".join(map(_span, spans(row.parts)))
            html.append(f'<p class="{"row indented" if row.indent else "row"}">{words}</p>')
    return Markup("".join(html))


def _grouped(choices: Iterable[Choice], by: str = "group") -> dict[str, list[Choice]]:
    """Groups the choices by an attribute, keeping their order."""
    groups: dict[str, list[Choice]] = {}
    for choice in choices:
        groups.setdefault(getattr(choice, by), []).append(choice)
    return groups


def without_keys(hint: str) -> str:
    """Returns the hint without its sentences about keys and commands. The page has buttons."""
    sentences = _SENTENCE.findall(re.split(r"(?:^|; )Enter\b(?!.*\. [A-Z])|^Enter: ", hint)[0])
    return "".join(each for each in sentences if not _FOR_A_TERMINAL.search(each)).rstrip()


# Unlike Jinja's `capitalize`, `capital` leaves the other letters alone.
FILTERS: dict[str, Any] = {it.__name__: it for it in (noted, capital, public, counted)}
FILTERS |= {"rows": _rows, "grouped": _grouped, "without_keys": without_keys}
FILTERS["mid_sentence"] = mid_sentence


def stamp_of(game: OpenGame) -> dict[str, str]:
    """Returns the game's version, and a stamp that also changes when an editor saves the page."""
    page, version = game.history.folder.page(game.history.session.number), game.dialogue.version
    return {"version": version, "stamp": f"{version} {disk.stamp(page)}"}


def rows_by_role(now: View) -> dict[str, list[Row]]:
    roles: dict[str, list[Row]] = {}
    for section in now.sections:
        roles.setdefault(section.role, []).extend(section.rows)
    return roles


def view_of(game: OpenGame, passages: int = 0) -> dict[str, Any]:
    now = game.dialogue.view()
    question, roles = now.question, rows_by_role(now)
    panels = [section for section in now.sections if section.role not in _DRAWN_APART]
    colours = {each.holder: each.colour for each in now.map.regions} if now.map else {}
    state = game.history.state
    card = question, roles, colours, _may_cancel(game), list(prices_to_meet(state))
    drawn = now.version if state.board.picture else now.map and [now.map, now.sides]
    journal = game.journal.ending(passages or PASSAGES, since=0 if passages else game.opened_in)
    return {
        "stamp": stamp_of(game)["stamp"],
        "position": msgspec.to_builtins(position(game)),
        "title": public(now.campaign),
        "names": names_in_text(state.roster),
        "parts": {
            "headline": part("headline", now.headline[0], meters(state)),
            "aims": part("aims", roles, now.sides),
            "question": part("question", *card, template="question.html"),
            "status": part("sections", sorted(panels, key=lambda each: -each.weight)),
            "people": part("people", roles.get("people", [])),
        },
        "question": {
            "key": _key(game),
            "text": public(question.text),
            "kind": question.kind,
            "enter": next((each.label for each in question.choices if not each.line), ""),
        },
        "journal": msgspec.to_builtins(journal),
        "map": sha256(msgspec.json.encode(drawn)).hexdigest() if drawn else "",
    }


def _key(game: OpenGame) -> str:
    """Returns a key for the question, which a roll, a reroll or a new argument leaves unchanged."""
    question = game.dialogue.question
    lines = (plain(each.parts) for each in (*question.about, *question.so_far))
    subject = next(filter(None, lines), "")
    return f"{game.history.state.turn} {question.actor} {question.text} {subject}"


def _may_cancel(game: OpenGame) -> bool:
    """Whether the question is one that a command is asking for a missing part."""
    stack = game.history.state.stack
    return game.is_looking_up or (bool(stack) and stack[-1].procedure in COMMANDS)


def names_in_text(roster: Roster) -> dict[str, str]:
    """Maps each way that a sentence may write a name to the full name, which has a sheet."""
    names = {id: public(roster[id]) for id in roster.ever(*SUBJECTS)}
    uses = Counter(word for name in names.values() for word in name.split())
    people = ((distinctive_words(names[id])[0], names[id]) for id in roster.ever("character"))
    first_names = {first: name for first, name in people if uses[first] == 1}
    return first_names | {words: it for it in names.values() for words in (it, mid_sentence(it))}


def remarks(game: OpenGame, reply: Reply, written: str = "", *, in_full: bool = True) -> str:
    """Returns the reply as HTML, without what the question or the passage `written` shows."""
    question = game.dialogue.question
    beside = [*question.about, *question.so_far]
    on_page = {_letters(line) for line in written.splitlines()}

    def is_shown(row: Row) -> bool:
        if row.map:
            return in_full
        return not (row.on_page or row in beside or _letters(plain(row.parts)) in on_page)

    sections = reply.recap.sections if reply.recap else []
    recap = [each for each in sections if each.role != "question"]
    essential = [each for each in recap if each.weight >= ESSENTIAL]
    recalled = [each for each in recap if each.weight < ESSENTIAL]
    return part("remarks", reply, list(filter(is_shown, reply.rows)), essential, recalled, in_full)


def summary_opening(reply: Reply) -> str:
    """Returns the first line of a reply that sums up its passages, as the news does, or nothing."""
    if any(each.on_page for each in reply.rows):
        return ""
    return next(filter(None, (plain(each.parts) for each in reply.rows if not each.terminal)), "")


def _letters(line: str) -> str:
    return re.sub(r"\W", "", line)
