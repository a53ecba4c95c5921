"""What has gone before, so that an incident can be told as the answer to an earlier one."""

from msgspec import Struct

from regnal.export.record.incidents import Incident

FRESH = 2  # turns in which a loss is still answered


class Background(Struct):
    """What led up to one incident."""

    attempt: int = 1  # counting the failed tries for this place
    regained: bool = False  # from the faction that it was lost to
    answers: int = 0  # a place lately lost to the same faction


class Precedents(Struct):
    failures: dict[tuple[int, int], int] = {}  # by faction and place, since it last changed hands
    last_holder: dict[int, int] = {}  # by place: the holder before this one
    losses: dict[tuple[int, int], tuple[int, int]] = {}  # by loser and taker: the place and turn
    blows: dict[tuple[int, int], int] = {}  # by victim and striker: the latest target
    betrayals: set[tuple[int, int]] = set()  # who, and of whom

    def note(self, incident: Incident) -> Background:
        """Remembers the incident, and returns what led up to it."""
        background, attempt = Background(), incident.attempt
        if incident.kind == "betrayal" and len(incident.concerns) > 1:
            self.betrayals.add((incident.concerns[0], incident.concerns[1]))
        if attempt and attempt.hostile and attempt.target:
            self.blows[attempt.opponent, attempt.actor] = attempt.target
        if attempt and attempt.seizes and not attempt.success:
            key = attempt.actor, attempt.target
            background.attempt = self.failures[key] = self.failures.get(key, 0) + 1
        if transfer := incident.transfer:
            place, holder, former = transfer.place, transfer.holder, transfer.former
            lost, turn = self.losses.pop((holder, former), (0, 0))
            background.attempt += self.failures.get((holder, place), 0)
            background.regained = self.last_holder.get(place) == holder
            background.answers = lost if lost != place and incident.turn - turn <= FRESH else 0
            self.failures = {key: count for key, count in self.failures.items() if key[1] != place}
            self.last_holder[place] = former
            if not transfer.ceded:
                self.losses[former, holder] = place, incident.turn
        return background
