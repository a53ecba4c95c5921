from typing import Literal, get_args

from msgspec import Struct

from regnal.engine.state import Part
from regnal.text.hexmap import Hex

Relation = Literal["hostile", "wary", "indifferent", "friendly", "allied"]
RELATIONS: tuple[Relation, ...] = get_args(Relation)  # from worst to best


class Place(Struct):
    holder: int | None = None
    neighbours: list[int] = []
    at: Hex | None = None
    former: int | None = None  # the holder before this one
    changed: int | None = None  # the turn in which it last changed hands
    ceded: bool = False  # whether that was by agreement


class Pact(Struct, frozen=True, omit_defaults=True):
    kind: Literal["alliance", "peace", "truce", "tribute"]
    a: int  # who pays, if it is tribute
    b: int
    until: int | None = None  # its last turn
    offer: int | None = None  # the number of the offer that made it


class Board(Part):
    places: dict[int, Place] = {}
    relations: dict[int, dict[int, Relation]] = {}  # both ways round; none is indifferent
    pacts: list[Pact] = []
    betrayals: list[tuple[int, int]] = []  # who, and of whom
    seats: dict[int, int] = {}  # each faction's chief place, in a saga

    def pacts_between(self, a: int, b: int) -> list[Pact]:
        """Returns those that bind them. An alliance binds only while they are allied."""
        return [
            pact
            for pact in self.pacts
            if (pact.a, pact.b) in ((a, b), (b, a))
            if pact.kind != "alliance" or self.relation(a, b) == "allied"
        ]

    def betrayed_by(self, faction: int) -> list[int]:
        """Returns its victims, each once."""
        return list(dict.fromkeys(victim for who, victim in self.betrayals if who == faction))

    def are_bound(self, a: int, b: int) -> bool:
        """Whether a blow between them would be a betrayal. Tribute that outlives one is a debt."""
        pacts = self.pacts_between(a, b) if self.pacts else []
        is_debt = (a, b) in self.betrayals or (b, a) in self.betrayals
        binds = any(pact.kind != "tribute" or not is_debt for pact in pacts)
        return binds or self.relation(a, b) == "allied"

    def relation(self, a: int, b: int) -> Relation:
        own = self.relations.get(a)
        return own.get(b, "indifferent") if own else "indifferent"

    def held_by(self, faction: int | None) -> list[int]:
        return [id for id, place in self.places.items() if place.holder == faction]

    def pairs(self) -> list[tuple[int, int, Relation]]:
        return sorted(
            (a, b, how) for a, of in self.relations.items() for b, how in of.items() if a < b
        )

    def link(self, a: int, b: int, *, cut: bool = False) -> None:
        for one, other in ((a, b), (b, a)):
            others = set(self.places[one].neighbours) - {other}
            self.places[one].neighbours = sorted(others if cut else others | {other})

    def merge(self, old: int, new: int) -> None:
        if old in self.places:
            for other in self.places[old].neighbours:
                self.link(old, other, cut=True)
                if other != new:
                    self.link(new, other)
            self.seats = {id: new if seat == old else seat for id, seat in self.seats.items()}
            gone = self.places.pop(old)
            self.places[new].holder = self.places[new].holder or gone.holder


def shifted(relation: Relation, steps: int) -> Relation:
    return RELATIONS[max(0, min(len(RELATIONS) - 1, RELATIONS.index(relation) + steps))]
