"""What a chapter must note while its page is read, since the state will have moved on."""

from collections import ChainMap
from collections.abc import Mapping
from copy import deepcopy

from msgspec import Struct

from regnal.engine.state import State
from regnal.engine.timeline import Moment
from regnal.export.record import labels
from regnal.export.record.incidents import Incident
from regnal.export.record.record import Record
from regnal.export.record.standing import Standing, standing

FRESH = 2  # turns in which a loss is still answered
_OPENS_THE_STORY = 50  # the weight of news before which the sides are introduced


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


class Follower:
    def __init__(self, record: Record, past: Precedents) -> None:
        self.past = past
        self.backgrounds: dict[Incident, Background] = {}
        self._record = record
        self._start: tuple[Standing, Precedents] | None = None
        self._names: dict[Incident, dict[int, str]] = {}

    def before(self, moment: Moment, state: State) -> None:
        """Notes how things stand once the set-up is over, just before the story moves."""
        news = moment.news
        moves = news and (news.kind == "action" or (state.turn and news.weight >= _OPENS_THE_STORY))
        if not self._start and (moves or moment.turn > state.turn):
            self._start = standing(self._record, state), deepcopy(self.past)

    def note(self, incident: Incident) -> None:
        final = self._record.subjects.final  # a place may since have been merged into another
        if incident.transfer:
            incident.transfer.place = final(incident.transfer.place)
        if incident.attempt:
            incident.attempt.target = final(incident.attempt.target)
        self.backgrounds[incident] = self.past.note(incident)
        ids = (*incident.concerns, incident.attempt.target if incident.attempt else 0)
        known = ((id, self._record.subjects.get(id)) for id in ids)
        self._names[incident] = {id: subject.name for id, subject in known if subject}

    def finish(self, state: State) -> None:
        self.end = standing(self._record, state)
        self.start, self.past_at_start = self._start or (self.end, self.past)
        people = (id for side in self.end.own for id in self.end.tied_to(side, labels.FACTION))
        self._own = {*self.end.own, *people}

    def names_at(self, incident: Incident) -> Mapping[int, str]:
        """Returns the names as they were then."""
        return ChainMap(self._names[incident], self.end.names)

    def is_own(self, incident: Incident) -> bool:
        """Whether it, or its cause, touches the side that is the player's as the chapter ends."""
        return not self._own.isdisjoint((*incident.concerns, *incident.first.concerns))
