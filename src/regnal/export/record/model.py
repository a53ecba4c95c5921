"""What a record is made of."""

from msgspec import Struct

from regnal.text.hexmap import HexMap


class Fact(Struct, eq=False):
    text: str
    turn: int
    kind: str  # a strength or a weakness, if either
    fortifies: bool
    struck: int | None = None  # the turn

    @property
    def span(self) -> str:
        until = "" if self.struck is None else f" until {turn_name(self.struck)}"
        return f"{self.kind and f'a {self.kind}, '}from {turn_name(self.turn)}{until}"


class Happening(Struct):
    """A line of history. An action also has its actor, cost and result."""

    turn: int
    session: int
    anchor: str
    text: str
    story: str
    actor: "Subject | None" = None
    cost: int = 0
    success: bool | None = None


class Subject(Struct, eq=False):
    """Anything that has a page of its own."""

    id: int
    kind: str
    name: str
    colour: int | None
    names: list[str] = []  # all that it has gone by
    about: str = ""  # a faction's goal, a character's note, a conflict's outcome
    closed: int | None = None  # the turn
    facts: list[Fact] = []
    history: list[Happening] = []
    ties: dict[str, list["Subject"]] = {}  # by label

    def tie(self, label: str, other: "Subject") -> None:
        if not other.is_forgotten:
            self.ties.setdefault(label, []).append(other)

    @property
    def is_forgotten(self) -> bool:
        """It had gone before the chosen sessions."""
        return self.closed is not None and not self.history

    @property
    def about_label(self) -> str:
        return {"faction": "Goal", "conflict": "Outcome"}.get(self.kind, "")

    @property
    def status(self) -> str:
        if self.closed is None:
            return ""
        ending = "Settled" if self.kind == "conflict" else "Retired"
        return f"{ending} {'in' if self.closed else 'at'} {turn_name(self.closed)}"


class Turn(Struct):
    number: int
    factions: list[Subject]
    actions: list[Happening] = []


class Front(Struct):
    conflict: Subject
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
