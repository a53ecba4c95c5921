"""What `tables/wording.toml` and `tables/verbs.toml` hold."""

import re
from typing import Annotated

from msgspec import Meta, Struct

from regnal.chance.table import Shelf
from regnal.systems.moves.model import Kind
from regnal.text.words import mid_sentence

Lines = Annotated[list[str], Meta(min_length=1)]
Verbs = dict[Kind, Lines]


class MoveWords(Struct):
    suits: tuple[str, ...]  # a strength with a word that begins so is argued for such a move
    aims: Lines
    success: Lines
    failure: Lines


class Wording(Struct):
    moves: dict[Kind, MoveWords]
    outcomes: dict[str, Lines]  # where a move's own would be untrue
    arguments: dict[str, str]
    gains: dict[str, Lines]  # the facts that moves leave behind
    reasons: dict[str, Lines]
    names: dict[str, Lines]


def wording(shelf: Shelf) -> Wording:
    return shelf.data("wording", Wording)


def verbs(shelf: Shelf) -> Verbs:
    return shelf.data("verbs", Verbs, adding=True)


def filled(template: str, **names: object) -> str:
    """Not `str.format`, since a player may write the template."""

    def name(found: re.Match[str]) -> str:
        text = str(names.get(found[1], found[0]))
        opens = not template[: found.start()].strip() or template[: found.start()].endswith(". ")
        return text[:1].upper() + text[1:] if opens else mid_sentence(text)

    return re.sub(r"\{(\w+)\}", name, template)
