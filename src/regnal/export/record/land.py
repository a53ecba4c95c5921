"""The map, turn by turn. A place that no page names is not on it."""

from collections import defaultdict
from collections.abc import Collection

from regnal.engine.state import State
from regnal.export.record import labels
from regnal.export.record.model import MapView, Subject
from regnal.export.record.subjects import Subjects, Ties
from regnal.systems.board.model import Board
from regnal.systems.factions.model import Realm
from regnal.text.hexmap import HexMap, Region


class Land:
    def __init__(self, subjects: Subjects, ties: Ties) -> None:
        self.views: list[MapView] = []  # one for each turn that changed it
        self._subjects, self._ties = subjects, ties
        self._taken_in: dict[Subject, int] = {}  # the session
        self._news: list[tuple[Subject, str]] = []  # since the last view
        self._last: object = None

    def note_transfer(self, place: Subject, session: int, words: str) -> None:
        self._taken_in[place] = session
        self._news.append((place, words))

    def note_view(self, state: State) -> None:
        """Keeps the map as it stands at a turn's end, unless nothing about it is new."""
        unmarked = self.view(state)
        if unmarked and unmarked.hexmap.regions and (self._news or _drawn(unmarked) != self._last):
            view = self.view(state, {place for place, _ in self._news}) or unmarked
            view.news = [words for _, words in self._news]
            self.views.append(view)
        self._last, self._news = unmarked and _drawn(unmarked), []

    def after_session(self, session: int, state: State) -> MapView | None:
        return self.view(state, {it for it, number in self._taken_in.items() if number == session})

    def view(self, state: State, taken: Collection[Subject] = ()) -> MapView | None:
        played = state[Board].places
        holdings: dict[Subject | None, list[Subject]] = defaultdict(list)
        regions: dict[int, Region] = {}
        neighbours: set[tuple[int, int]] = set()
        places = self._subjects.among(played)
        for place in places:
            ties = self._ties.of(place.id, state)
            holders = self._subjects.among(tie.other for tie in ties if tie.label == labels.HOLDER)
            holdings[holders[0] if holders else None].append(place)
            neighbours |= {(place.id, tie.other) for tie in ties if tie.label == labels.NEIGHBOUR}
            ids = self._subjects.aliases(place.id)
            if at := next((played[id].at for id in ids if id in played), None):
                held = (holders[0].name, holders[0].colour) if holders else ("", None)
                walled = any(fact.fortifies and fact.struck is None for fact in place.facts)
                regions[place.id] = Region(place.name, at, *held, walled, place in taken)
        index = {id: number for number, id in enumerate(regions)}
        links = sorted((index[a], index[b]) for a, b in neighbours if a in index and b in index)
        factions = self._subjects.among(state[Realm].factions)
        names = tuple(each.name for each in factions if each.closed is None)
        hexmap = HexMap(list(regions.values()), links, names)
        largest_first = sorted(holdings.items(), key=lambda it: (it[0] is None, -len(it[1])))
        by_name = {place.name: place for place in places}
        return MapView(state.turn, hexmap, by_name, [], largest_first) if places else None


def _drawn(view: MapView) -> object:
    return view.hexmap.regions, view.hexmap.links
