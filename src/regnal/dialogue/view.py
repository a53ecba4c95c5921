"""All that a front end needs to draw the game, as data that encodes as JSON."""

from collections.abc import Sequence

from msgspec import Struct

from regnal.engine.question import Question
from regnal.engine.rulebook import Section
from regnal.text.hexmap import HexMap
from regnal.text.refusal import Refusal


class View(Struct, frozen=True):
    version: str  # names this position; a line sent with any other is not played
    campaign: str
    session: int
    headline: Sequence[str]
    question: Question
    actor: str
    sections: Sequence[Section]
    map: HexMap | None
    sides: Sequence[str] = ()  # the player's factions, if there are rivals


class Stale(Refusal):
    """The line answered a question that is no longer the one waiting."""
