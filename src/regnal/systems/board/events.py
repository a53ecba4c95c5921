from regnal.engine.event import Event
from regnal.engine.state import State
from regnal.systems.board.model import Board, Place, Relation
from regnal.systems.world.changes import FactStruck
from regnal.systems.world.model import PLACE, World
from regnal.text.hexmap import Hex
from regnal.text.passage import Block, mechanics
from regnal.text.rows import Parts, strong
from regnal.text.words import mid_sentence


class PlaceSet(Event, frozen=True, tag="place-set"):
    """Made, or given other neighbours."""

    place: int
    name: str
    holder: int | None = None  # of a new place
    linked: tuple[int, ...] = ()
    cut: tuple[int, ...] = ()

    def passage(self, state: State) -> list[Block]:
        roster, is_new = state.roster, self.place not in state[Board].places
        clauses = [
            f"held by {roster[self.holder]}" if self.holder else "",
            f"next to {roster.listed(self.linked)}" if self.linked else "",
            f"cut off from {roster.listed(self.cut)}" if self.cut else "",
        ]
        about = "".join(f", {clause}" for clause in clauses if clause)
        line = "New place: " if is_new else "Place: ", strong(self.name), f"{about}."
        return [mechanics(*line)]

    def apply(self, state: State) -> None:
        state.roster.enter(self.place, PLACE, self.name)
        state[Board].places.setdefault(self.place, Place(self.holder))
        for other in (*self.linked, *self.cut):
            state[Board].link(self.place, other, cut=other in self.cut)

    def concerns(self, state: State) -> tuple[int, ...]:
        return (self.place,)


class MapLaidOut(Event, frozen=True, tag="map-laid-out"):
    hexes: tuple[tuple[int, Hex], ...]  # only those that are new or have moved

    def apply(self, state: State) -> None:
        for id, at in self.hexes:
            state[Board].places[id].at = at


class PlaceTaken(Event, frozen=True, tag="place-taken"):
    place: int
    holder: int | None
    former: int | None
    turn: int | None

    def passage(self, state: State) -> list[Block]:
        place = strong(state.roster[self.place])
        former = f" from {state.roster[self.former]}" if self.former else ""
        if self.holder is None:
            return [mechanics(place, f" passes{former} to nobody.")]
        return [mechanics(place, f" passes{former} to ", strong(state.roster[self.holder]), ".")]

    def apply(self, state: State) -> None:
        place = state[Board].places[state.roster.final(self.place)]
        place.holder, place.former, place.changed = self.holder, self.former, self.turn

    def concerns(self, state: State) -> tuple[int, ...]:
        return tuple(filter(None, (self.place, self.holder, self.former)))

    def news(self, state: State) -> str:
        place, former = state.roster[self.place], self.former and state.roster[self.former]
        if not state.turn:  # the map is still being drawn up
            return ""
        if self.holder is None:
            return f"{former} gave up {mid_sentence(place)}"
        loser = f" from {mid_sentence(former)}" if former else ""
        return f"{state.roster[self.holder]} took {mid_sentence(place)}{loser}"

    def inverse(self, state: State) -> "PlaceTaken":
        place = state[Board].places[self.place]
        return PlaceTaken(self.place, place.holder, place.former, place.changed)


def handing_over(state: State, place: int, holder: int | None) -> list[PlaceTaken | FactStruck]:
    walls = [FactStruck(fact.id) for fact in state[World].facts_about([place]) if fact.fortifies]
    return [PlaceTaken(place, holder, state[Board].places[place].holder, state.turn), *walls]


class RelationSet(Event, frozen=True, tag="relation-set"):
    a: int
    b: int
    relation: Relation
    betrayal: bool = False  # of `b` by `a`

    def passage(self, state: State) -> list[Block]:
        a, b = strong(state.roster[self.a]), strong(state.roster[self.b])
        line: Parts = a, " and ", b, f" are now {self.relation}."
        return [mechanics("A betrayal: " * self.betrayal, *line)]

    def apply(self, state: State) -> None:
        for one, other in ((self.a, self.b), (self.b, self.a)):
            own = state[Board].relations.setdefault(one, {})
            own[other] = self.relation
            if self.relation == "indifferent":
                del own[other]

    def concerns(self, state: State) -> tuple[int, ...]:
        return self.a, self.b

    def news(self, state: State) -> str:
        a, b = state.roster[self.a], mid_sentence(state.roster[self.b])
        if self.betrayal:
            return f"{a} betrayed {b}"
        return f"{a} and {b} became allies" if self.relation == "allied" else ""

    def inverse(self, state: State) -> "RelationSet":
        return RelationSet(self.a, self.b, state[Board].relation(self.a, self.b))
