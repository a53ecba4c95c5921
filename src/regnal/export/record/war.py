"""Who stood against whom, turn by turn."""

from regnal.engine.state import State
from regnal.export.align import Telling
from regnal.export.record.model import Arrangement, Front, Happening, Subject, Turn
from regnal.export.record.subjects import Subjects
from regnal.systems.factions import events as factions
from regnal.systems.factions.model import Realm, Sides
from regnal.systems.world.model import CONFLICT, FACTION


class War:
    def __init__(self, subjects: Subjects) -> None:
        self.turns: dict[int, Turn] = {}
        # By turn, each way that the sides stood while something was attempted.
        self.arrangements: list[tuple[int, Arrangement]] = []
        self._subjects = subjects
        self._factions: set[Subject] = set()  # those still in the story
        self._sides: dict[Subject, Sides] = {}  # of the open conflicts
        self._last_sides: dict[Subject, Sides] = {}  # of the others

    def add(self, subject: Subject, state: State) -> None:
        """One that is first named in passing is taken as it stands."""
        if subject.kind == FACTION:
            self._factions.add(subject)
        elif subject.id in state[Realm].conflicts:
            self._sides[subject] = state[Realm].conflicts[subject.id]

    def read(self, telling: Telling, state: State) -> None:
        match event := telling.moment.event:
            case factions.FactionSet() if faction := self._subjects.get(event.faction):
                faction.about, faction.closed = telling.words(event.goal), None
                self.add(faction, state)
            case factions.ConflictSet() if conflict := self._subjects.get(event.conflict):
                conflict.about, conflict.closed = "", None
                self.add(conflict, state)
            case factions.FactionRetired() if faction := self._subjects.get(event.faction):
                faction.closed = state.turn
                self._factions.discard(faction)
                self._sides = {key: sides.without(faction.id) for key, sides in self._sides.items()}
            case factions.ConflictSettled() if conflict := self._subjects.get(event.conflict):
                conflict.about, conflict.closed = telling.story, state.turn
                self._last_sides[conflict] = self._sides.pop(conflict, Sides((), ()))

    def note_turn(self, state: State) -> None:
        if state[Realm].in_turn and state.turn not in self.turns:
            self.arrangements.append((state.turn, self.now()))
            self.turns[state.turn] = Turn(state.turn, self.arrangements[-1][1].factions)

    def note_action(self, action: Happening) -> None:
        turn = self.turns[action.turn]
        if not turn.actions:
            self.arrangements.pop()  # nothing was attempted as the sides stood at first
        if self.arrangements[-1:] != [now := (turn.number, self.now())]:
            self.arrangements.append(now)
        turn.actions.append(action)

    def now(self) -> Arrangement:
        among = self._subjects.among
        fronts = [Front(c, among(s.attackers), among(s.defenders)) for c, s in self._sides.items()]
        return Arrangement(sorted(self._factions, key=lambda each: each.id), fronts)

    def tie(self) -> None:
        for conflict in self._subjects.of_kind(CONFLICT):
            sides = self._sides.get(conflict, self._last_sides.get(conflict, Sides((), ())))
            for label, ids in (("Attacking", sides.attackers), ("Defending", sides.defenders)):
                for faction in self._subjects.among(ids):
                    conflict.tie(label, faction)
                    if conflict.closed is None:
                        faction.tie(f"{label} in", conflict)
