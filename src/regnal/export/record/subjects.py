"""A thing is published once a page names it, and under the name that the page gives."""

from collections.abc import Iterable

from regnal.engine.state import State
from regnal.export.align import PageEvent
from regnal.export.record.model import Subject
from regnal.systems.board.report import colours
from regnal.systems.world.model import CHARACTER, CONFLICT, FACTION, HIDDEN_PROJECT, PLACE

KINDS = (FACTION, CONFLICT, PLACE, CHARACTER)


class Subjects:
    def __init__(self, merged: dict[int, int]) -> None:
        self._known: dict[int, Subject] = {}
        self._merged = dict(merged)  # as things are today, so that the two are one throughout
        self._aliases: dict[int, list[int]] = {}
        self._played_names: dict[int, str] = {}
        for old, new in merged.items():
            self._aliases.setdefault(new, [new]).append(old)

    def final(self, id: int) -> int:
        return self._merged.get(id, id)

    def aliases(self, id: int) -> list[int]:
        """Returns the id, with those of all that have been merged into the same thing."""
        return self._aliases.get(self._merged.get(id, id)) or [id]

    def get(self, id: int | None) -> Subject | None:
        return self._known.get(self._merged.get(id, id)) if id else None

    def among(self, ids: Iterable[int]) -> list[Subject]:
        return list(dict.fromkeys(filter(None, map(self.get, ids))))

    def is_current(self, subject: Subject, state: State) -> bool:
        """Whether it is in the story then, perhaps as something later merged into it."""
        named = map(state.roster.entries.get, self.aliases(subject.id))
        return any(each and each.current for each in named)

    def all(self) -> list[Subject]:
        return [each for _, each in sorted(self._known.items())]

    def of_kind(self, kind: str) -> list[Subject]:
        return [each for each in self.all() if each.kind == kind and not each.is_forgotten]

    def meet(self, ids: Iterable[int], page_event: PageEvent, state: State) -> None:
        """Takes from the passage the names of any of these that are new, or renamed."""
        for alias in (alias for id in ids for alias in self.aliases(id)):
            played = state.roster.entries.get(alias)
            if not played or self._played_names.get(alias) == played.name:
                continue
            if played.kind != HIDDEN_PROJECT and (name := page_event.words(played.name)):
                id = self.final(alias)
                if id not in self._known:
                    colour = colours(state).get(id) if played.kind == FACTION else None
                    self._known[id] = Subject(id, played.kind, name, colour)
                if alias == id or id not in self._played_names:
                    self._known[id].name = name
                self._known[id].names.append(name)
                self._played_names[alias] = played.name
