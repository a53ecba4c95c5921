"""The map, turn by turn. A place that no page names is not on it."""

from collections import defaultdict
from collections.abc import Collection

from regnal.engine.state import State
from regnal.export.align import Telling
from regnal.export.record.model import MapView, Subject
from regnal.export.record.subjects import Subjects
from regnal.systems.board.events import PlaceSet, PlaceTaken
from regnal.systems.board.model import Board
from regnal.text.hexmap import HexMap, Region


class Land:
    def __init__(self, subjects: Subjects) -> None:
        self.views: list[MapView] = []  # one for each turn that changed it
        self._subjects = subjects
        self._holders: dict[Subject, Subject | None] = {}
        self._neighbours: dict[Subject, set[Subject]] = defaultdict(set)
        self._taken_in: dict[Subject, int] = {}  # the session
        self._news: list[tuple[Subject, str]] = []  # since the last view
        self._last: HexMap | None = None

    def add(self, place: Subject, state: State) -> None:
        """One that is first named in passing is taken as it stands."""
        for id in self._subjects.aliases[place.id]:
            if played := state[Board].places.get(id):
                self._holders[place] = self._subjects.get(played.holder)
                for other in self._subjects.among(played.neighbours):
                    self._link(place, other)

    def read(self, telling: Telling, state: State, *, is_chosen: bool) -> None:
        def named(id: int | None) -> Subject | None:
            return self._subjects.get(id) if id and telling.words(state.roster[id]) else None

        match event := telling.moment.event:
            case PlaceTaken() if (place := self._subjects.get(event.place)) and telling.mechanics:
                self._holders[place] = named(event.holder)
                if is_chosen and telling.mechanics.report:
                    self._taken_in[place] = telling.moment.session
                    self._news.append((place, telling.mechanics.report))
            case PlaceSet() if place := self._subjects.get(event.place):
                if event.holder:
                    self._holders[place] = named(event.holder)
                for id in (*event.linked, *event.cut):
                    if other := self._subjects.get(id):
                        self._link(place, other, cut=id in event.cut or not named(id))

    def _link(self, a: Subject, b: Subject, *, cut: bool = False) -> None:
        for one, other in ((a, b), (b, a)):
            self._neighbours[one].discard(other)
            if not cut and one is not other:
                self._neighbours[one].add(other)

    def note_view(self, turn: int, state: State) -> None:
        """How it stands after this turn, unless that is nothing new."""
        unmarked = self._hexmap(state, ())
        if unmarked and (self._news or unmarked != self._last):
            self.views.append(self._view(turn, state, self._news))
        self._last, self._news = unmarked, []

    def after_session(self, session: int, state: State) -> MapView | None:
        taken = [(place, "") for place, number in self._taken_in.items() if number == session]
        return self._view(state.turn, state, taken) if self._holders else None

    def _view(self, turn: int, state: State, news: list[tuple[Subject, str]]) -> MapView:
        hexmap = self._hexmap(state, {place for place, _ in news}) or HexMap([], [])
        holdings: dict[Subject | None, list[Subject]] = defaultdict(list)
        for place, holder in self._holders.items():
            holdings[holder].append(place)
        largest_first = sorted(holdings.items(), key=lambda it: (it[0] is None, -len(it[1])))
        places = {place.name: place for place in self._holders}
        return MapView(turn, hexmap, places, [words for _, words in news], largest_first)

    def _hexmap(self, state: State, taken: Collection[Subject]) -> HexMap | None:
        places, regions = state[Board].places, {}
        for place, holder in self._holders.items():
            ids = (id for id in (place.id, *self._subjects.aliases[place.id]) if id in places)
            if at := next((places[id].at for id in ids), None):
                held = (holder.name, holder.colour) if holder else ("", None)
                walled = any(fact.fortifies and fact.struck is None for fact in place.facts)
                regions[place] = Region(place.name, at, *held, walled, place in taken)
        index = {place: number for number, place in enumerate(regions)}
        links = [(index[a], index[b]) for a in index for b in self._neighbours[a] if b in index]
        return HexMap(list(regions.values()), sorted(links)) if regions else None

    def tie(self) -> None:
        for place, holder in self._holders.items():
            if holder:
                place.tie("Held by", holder)
                holder.tie("Holds", place)
            for other in sorted(self._neighbours[place], key=lambda each: each.id):
                place.tie("Next to", other)
