"""A thing is published once a page names it, and under the name that the page gives."""

from collections import defaultdict
from collections.abc import Iterable

from regnal.engine.state import State
from regnal.export.align import Telling
from regnal.export.record.model import Subject
from regnal.systems.board.report import colours
from regnal.systems.world.model import CHARACTER, CONFLICT, FACTION, PLACE

KINDS = (FACTION, CONFLICT, PLACE, CHARACTER)


class Subjects:
    def __init__(self, today: State) -> None:
        self._known: dict[int, Subject] = {}
        self._final = today.roster.final
        self._colours = colours(today)
        self._played_names: dict[int, str] = {}
        self.aliases: dict[int, list[int]] = defaultdict(list)  # with those merged into it
        for id in today.roster.entries:
            self.aliases[self._final(id)].append(id)

    def get(self, id: int | None) -> Subject | None:
        return self._known.get(self._final(id)) if id else None

    def among(self, ids: Iterable[int]) -> list[Subject]:
        return list(dict.fromkeys(filter(None, map(self.get, ids))))

    def of_kind(self, kind: str) -> list[Subject]:
        everyone = (each for _, each in sorted(self._known.items()))
        return [each for each in everyone if each.kind == kind and not each.is_forgotten]

    def meet(self, ids: Iterable[int], telling: Telling, state: State) -> list[Subject]:
        """Takes the names of these from the passage, and returns those that are new."""
        new = []
        for id in map(self._final, ids):
            for alias in self.aliases[id]:
                played = state.roster.entries.get(alias)
                if not played or self._played_names.get(alias) == played.name:
                    continue
                if played.kind in KINDS and (name := telling.words(played.name)):
                    if id not in self._known:
                        self._known[id] = Subject(id, played.kind, name, self._colours.get(id))
                        new.append(self._known[id])
                    if alias == id or id not in self._played_names:
                        self._known[id].name = name
                    self._known[id].names.append(name)
                    self._played_names[alias] = played.name
        return new
