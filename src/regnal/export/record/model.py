"""What a record is made of."""

from typing import NamedTuple

from msgspec import Struct

from regnal.text.hexmap import HexMap
from regnal.text.words import capital


class SubjectTie(NamedTuple):
    """One thing that is true of a subject: that it is held by `other`, or has `text` for a goal."""

    label: str
    other: int = 0
    text: str = ""


class DatedFact(Struct, eq=False):
    text: str
    turn: int
    kind: str  # a strength or a weakness, if either
    fortifies: bool
    struck: int | None = None  # the turn

    @property
    def span(self) -> str:
        until = "" if self.struck is None else f" until {turn_name(self.struck)}"
        return f"{self.kind and f'a {self.kind}, '}from {turn_name(self.turn)}{until}"


class Subject:
    """Anything that a page has named. Those of the four main kinds get a page of their own."""

    def __init__(self, id: int, kind: str, name: str, colour: int | None) -> None:
        self.id, self.kind, self.name, self.colour = id, kind, name, colour
        self.names: list[str] = []  # all that it has gone by
        self.closed: int | None = None  # the turn
        self.facts: list[DatedFact] = []
        self.about = ""  # a faction's goal, a character's note, a conflict's outcome
        self.first_ties: list[SubjectTie] | None = None  # a person's, as their first turn began
        # The rest is filled in once every page has been read.
        self.history: list[HistoryLine] = []
        self.ties: dict[str, list[Subject]] = {}  # by label
        self.owner: Subject | None = None  # a place's holder, or a person's faction
        self.office = self.fate = ""
        self.bonds: list[tuple[Subject, str, Subject]] = []  # who is what to whom
        self.leaders: list[tuple[Subject, int]] = []  # each with the turn in which they began

    def tie(self, label: str, other: "Subject") -> None:
        if not other.is_forgotten:
            self.ties.setdefault(label, []).append(other)

    @property
    def is_forgotten(self) -> bool:
        """Whether it had gone before the chosen sessions."""
        return self.closed is not None and not self.history

    @property
    def about_label(self) -> str:
        return {"faction": "Goal", "conflict": "Outcome"}.get(self.kind, "")

    @property
    def status(self) -> str:
        if self.closed is None:
            return capital(", ".join(filter(None, (self.office, self.fate))))
        ending = "Settled" if self.kind == "conflict" else "Retired"
        return f"{ending} {'in' if self.closed else 'at'} {turn_name(self.closed)}"


class HistoryLine(Struct):
    """An event in a subject's history. An action also has its actor, cost and result."""

    turn: int
    session: int
    anchor: str
    text: str
    story: str  # the player's own first paragraph on it
    weight: int = 0
    actor: Subject | None = None
    cost: int = 0
    success: bool | None = None


class ChronicleTurn(Struct):
    number: int
    factions: list[Subject]
    actions: list[HistoryLine] = []
    news: list[HistoryLine] = []


class Front(Struct):
    over: Subject  # a conflict, or the place of a fight that no conflict covers
    attackers: list[Subject]
    defenders: list[Subject]


class Arrangement(Struct):
    """Who stood against whom."""

    factions: list[Subject]
    fronts: list[Front]


class MapView(Struct):
    turn: int
    hexmap: HexMap
    places: dict[str, Subject]  # by its name on this map
    news: list[str]
    holdings: list[tuple[Subject | None, list[Subject]]]


def turn_name(number: int) -> str:
    return f"turn {number}" if number else "the start"
