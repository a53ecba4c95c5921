"""Ties and reigns. A person's office and fate are on their `Character`, in the world."""

from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from regnal.engine.roster import Roster
from regnal.engine.state import Part, Text


class Tie(Struct):
    a: int
    b: int
    text: str  # what `a` is to `b`


class Reign(Struct):
    leader: int
    turn: int  # in which it began


class People(Part):
    ties: list[Tie] = []
    reigns: dict[int, list[Reign]] = {}  # each faction's line of leaders

    def ties_of(self, person: int) -> list[Tie]:
        return [tie for tie in self.ties if person in (tie.a, tie.b)]

    def texts(self, roster: Roster) -> Iterator[Text]:
        yield from ((tie.a, tie, "text") for tie in self.ties)

    def merge(self, old: int, new: int) -> None:
        for tie in self.ties:
            tie.a, tie.b = (new if id == old else id for id in (tie.a, tie.b))
        self.ties = [tie for tie in self.ties if tie.a != tie.b]
        for line in self.reigns.values():
            for reign in line:
                reign.leader = new if reign.leader == old else reign.leader
            line[:] = [next(run) for _, run in groupby(line, lambda reign: reign.leader)]
