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


class Board(Part):
    places: dict[int, Place] = {}
    relations: dict[int, dict[int, Relation]] = {}  # both ways round; none is indifferent

    def relation(self, a: int, b: int) -> Relation:
        return self.relations.get(a, {}).get(b, "indifferent")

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
            gone = self.places.pop(old)
            self.places[new].holder = self.places[new].holder or gone.holder


def shifted(relation: Relation, steps: int) -> Relation:
    return RELATIONS[max(0, min(len(RELATIONS) - 1, RELATIONS.index(relation) + steps))]
