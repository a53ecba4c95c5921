"""What a record is made of."""

from msgspec import Struct


class Fact(Struct):
    text: str
    turn: int
    struck: int | None = None  # the turn

    @property
    def span(self) -> str:
        until = "" if self.struck is None else f" until {turn_name(self.struck)}"
        return f"from {turn_name(self.turn)}{until}"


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


def turn_name(number: int) -> str:
    return f"turn {number}" if number else "the start"
