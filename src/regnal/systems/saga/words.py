"""What `saga.toml` holds."""

from typing import Annotated

from msgspec import Struct

from regnal.chance.table import Shelf
from regnal.systems.moves.wording import Lines
from regnal.text.slips import CLOSED, naming

_Line = Annotated[str, naming()]
_Sentences = Annotated[dict[str, Lines], CLOSED]
_Phrases = Annotated[dict[str, _Line], CLOSED]


class Calendar(Struct):
    seasons: Lines
    ordinals: Lines
    date: Annotated[str, naming("season", "nth", "year", "leader")]


class Cast(Struct):
    fighters: Lines  # titles
    talkers: Lines
    elder: str
    strengths: Lines
    weaknesses: Lines
    ties: Lines
    names: Lines  # for when the table of given names runs out


class SagaWords(Struct):
    nouns: Annotated[dict[str, _Line], CLOSED]  # what a situation may call for, as {troops}
    calendar: Calendar
    people: Cast
    assets: Lines
    goals: _Sentences
    answers: _Phrases
    cards: _Sentences
    verbs: _Sentences  # that begin a showdown's stakes
    terms: _Phrases
    talk: _Phrases
    epilogue: _Phrases
    phrases: _Phrases


def saga_words(shelf: Shelf) -> SagaWords:
    return shelf.data("saga", SagaWords)
