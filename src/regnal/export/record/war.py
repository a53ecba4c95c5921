"""Who stood against whom, turn by turn."""

from regnal.engine.state import State
from regnal.export.record import labels
from regnal.export.record.incidents import Attempt
from regnal.export.record.model import Arrangement, ChronicleTurn, Front, HistoryLine
from regnal.export.record.subjects import Subjects, Ties
from regnal.systems.factions.model import Realm


class War:
    def __init__(self, subjects: Subjects, ties: Ties) -> None:
        self.turns: dict[int, ChronicleTurn] = {}
        # By turn, each way that the sides stood while something was attempted.
        self.arrangements: list[tuple[int, Arrangement]] = []
        self.latest = Arrangement([], [])
        self._subjects, self._ties = subjects, ties
        self._noted = self.latest  # the last arrangement, before any fight was added to it
        self._seen: object = None

    def now(self, state: State) -> Arrangement:
        """Returns the sides as they stand. It is asked at every action, so it remembers."""
        realm, among = state[Realm], self._subjects.among
        factions = [each for each in among(realm.factions) if each.closed is None]
        conflicts = among(realm.conflicts)
        sides = [(each.attackers, each.defenders) for each in realm.conflicts.values()]
        if (seen := (factions, conflicts, sides)) != self._seen:
            self._seen, self.latest = seen, Arrangement(factions, [])
            for conflict in conflicts:
                ties = self._ties.of(conflict.id, state)
                attackers, defenders = (
                    among(tie.other for tie in ties if tie.label == label)
                    for label in (labels.ATTACKER, labels.DEFENDER)
                )
                self.latest.fronts.append(Front(conflict, attackers, defenders))
        return self.latest

    def note_turn(self, state: State) -> None:
        if state[Realm].in_turn and state.turn not in self.turns:
            self.arrangements.append((state.turn, self.now(state)))
            self.turns[state.turn] = ChronicleTurn(state.turn, self.latest.factions)

    def note_action(self, line: HistoryLine, attempt: Attempt, state: State) -> None:
        turn, now = self.turns[line.turn], self.now(state)
        if not turn.actions:
            self.arrangements.pop()  # nothing was attempted as the sides stood at first
        if not turn.actions or now != self._noted:
            self.arrangements.append((turn.number, now))
            self._noted = now
        turn.actions.append(line)
        if attempt.hostile:
            self._note_fight(attempt)

    def _note_fight(self, attempt: Attempt) -> None:
        """A blow can fall on a faction in no conflict with the striker: a place's new holder."""
        actor, opponent, place = map(
            self._subjects.get, (attempt.actor, attempt.opponent, attempt.target)
        )
        turn, sides = self.arrangements[-1]
        is_shown = any(
            (actor in each.attackers and opponent in each.defenders)
            or (opponent in each.attackers and actor in each.defenders)
            for each in sides.fronts
        )
        if actor in sides.factions and opponent in sides.factions and not is_shown:
            assert actor and opponent
            fight = Front(place or opponent, [actor], [opponent])
            if actor is not opponent:
                self.arrangements[-1] = turn, Arrangement(sides.factions, [*sides.fronts, fight])
