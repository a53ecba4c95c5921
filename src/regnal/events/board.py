"""Events of the map: places, relations and pacts."""

from regnal.events.base import Event
from regnal.events.world import FactStruck
from regnal.state.fields import Id
from regnal.state.model import Pact, Place, Relation, State
from regnal.state.news import News, news
from regnal.state.roster import PLACE
from regnal.text.hexmap import Hex, Pin
from regnal.text.passage import Block, mechanics
from regnal.text.rows import Parts, strong
from regnal.text.words import listed, mid_sentence


class PlaceSet(Event, frozen=True, tag="place-set"):
    """Made, or given other neighbours."""

    place: Id
    name: str
    holder: int | None = None  # of a new place
    linked: tuple[int, ...] = ()
    cut: tuple[int, ...] = ()

    def passage(self, state: State) -> list[Block]:
        roster, is_new = state.roster, self.place not in state.board.places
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
        state.board.places.setdefault(self.place, Place(self.holder))
        for other in (*self.linked, *self.cut):
            state.board.link(self.place, other, cut=other in self.cut)


class MapLaidOut(Event, frozen=True, tag="map-laid-out"):
    hexes: tuple[tuple[int, Hex], ...]  # only those that are new or have moved

    def apply(self, state: State) -> None:
        for id, at in self.hexes:
            state.board.places[id].at = at


class PictureChosen(Event, frozen=True, tag="picture-chosen"):
    file: str

    def apply(self, state: State) -> None:
        state.board.picture = self.file


class PlacePinned(Event, frozen=True, tag="place-pinned"):
    place: int
    at: Pin | None

    def apply(self, state: State) -> None:
        state.board.pins.pop(self.place, None)
        if self.at:
            state.board.pins[self.place] = self.at


class PlaceTaken(Event, frozen=True, tag="place-taken"):
    place: Id
    holder: Id | None
    former: Id | None
    turn: int | None
    ceded: bool = False  # not by force

    def passage(self, state: State) -> list[Block]:
        place = strong(state.roster[self.place])
        former = f" from {state.roster[self.former]}" if self.former else ""
        if self.holder is None:
            return [mechanics(place, f" passes{former} to nobody.")]
        return [mechanics(place, f" passes{former} to ", strong(state.roster[self.holder]), ".")]

    def apply(self, state: State) -> None:
        place = state.board.places[state.roster.final(self.place)]
        place.holder, place.former, place.changed = self.holder, self.former, self.turn
        place.ceded = self.ceded

    def news(self, state: State) -> News | None:
        if not state.turn:  # the map is still being drawn up
            return None
        place = mid_sentence(state.roster[self.place])
        former = state.roster[self.former] if self.former else ""
        involved = self.holder, self.former, self.place
        if self.holder is None:
            return news("abandoned", 50, f"{former} gave up {place}", *involved)
        holder = state.roster[self.holder]
        if self.ceded and former:
            text = f"{former} handed {place} to {mid_sentence(holder)}"
            return news("ceded", 62, text, *involved)
        if not self.former:
            return news("taken", 50, f"{holder} took {place}", *involved)
        text = f"{holder} took {place} from {mid_sentence(former)}"
        was_last = state.board.held_by(self.former) == [self.place]
        return news("taken", 85 if was_last else 65, text, *involved)

    def inverse(self, state: State) -> "PlaceTaken":
        place = state.board.places[self.place]
        return PlaceTaken(self.place, place.holder, place.former, place.changed, place.ceded)


def handing_over(
    state: State, place: int, holder: int | None, *, ceded: bool = False
) -> list[PlaceTaken | FactStruck]:
    facts = state.world.facts_about([place])
    lost = [FactStruck(fact.id) for fact in facts if fact.fortifies or fact.role == "damage"]
    return [PlaceTaken(place, holder, state.board.places[place].holder, state.turn, ceded), *lost]


class RelationSet(Event, frozen=True, tag="relation-set"):
    a: Id
    b: Id
    relation: Relation
    betrayal: bool = False  # of `b` by `a`
    forgives: bool = False  # the latest betrayal, which a reroll has set aside

    def passage(self, state: State) -> list[Block]:
        a, b = strong(state.roster[self.a]), strong(state.roster[self.b])
        line: Parts = a, " and ", b, f" are now {self.relation}."
        return [mechanics("A betrayal: " if self.betrayal else "", *line)]

    def apply(self, state: State) -> None:
        if self.betrayal:
            state.board.betrayals.append((self.a, self.b))
        elif self.forgives:
            state.board.betrayals.pop()
        for one, other in ((self.a, self.b), (self.b, self.a)):
            own = state.board.relations.setdefault(one, {})
            own[other] = self.relation
            if self.relation == "indifferent":
                del own[other]

    def news(self, state: State) -> News | None:
        a, b = state.roster[self.a], mid_sentence(state.roster[self.b])
        if self.betrayal:
            return news("betrayal", 88, f"{a} betrayed {b}", self.a, self.b)
        if self.relation == "allied" and state.board.relation(self.a, self.b) != "allied":
            return news("alliance", 55, f"{a} and {b} became allies", self.a, self.b)
        return None

    def inverse(self, state: State) -> "RelationSet":
        before = state.board.relation(self.a, self.b)
        return RelationSet(self.a, self.b, before, forgives=self.betrayal)


class SeatSet(Event, frozen=True, tag="seat-set"):
    faction: int
    place: int

    def apply(self, state: State) -> None:
        state.board.seats[self.faction] = self.place


def pact_terms(state: State, pact: Pact) -> str:
    a, b = (mid_sentence(state.roster[id]) for id in (pact.a, pact.b))
    until = f", to the end of turn {pact.until}" if pact.until is not None else ""
    if pact.kind == "tribute":
        return f"A token a turn from {a} to {b}{until}"
    return f"{pact.kind.capitalize()} between {a} and {b}{until}"


class PactMade(Event, frozen=True, tag="pact-made"):
    pact: Pact

    def passage(self, state: State) -> list[Block]:
        is_told = self.pact.kind == "alliance"  # by the relation
        return [] if is_told else [mechanics(f"{pact_terms(state, self.pact)}.")]

    def apply(self, state: State) -> None:
        state.board.pacts.append(self.pact)

    def concerns(self, state: State) -> tuple[int, ...]:
        return self.pact.a, self.pact.b

    def inverse(self, state: State) -> "PactEnded":
        return PactEnded(self.pact)


class PactEnded(Event, frozen=True, tag="pact-ended"):
    pact: Pact
    broken_by: int | None = None

    def passage(self, state: State) -> list[Block]:
        between = listed(mid_sentence(state.roster[id]) for id in (self.pact.a, self.pact.b))
        how = "is broken" if self.broken_by else "is at an end"
        return [mechanics(f"The {self.pact.kind} between {between} {how}.")]

    def apply(self, state: State) -> None:
        if self.pact in state.board.pacts:
            state.board.pacts.remove(self.pact)

    def concerns(self, state: State) -> tuple[int, ...]:
        return self.pact.a, self.pact.b

    def inverse(self, state: State) -> PactMade:
        return PactMade(self.pact)
