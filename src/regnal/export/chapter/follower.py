"""Follows a session's events, and notes all that its chapter needs besides the page."""

from collections import Counter
from copy import deepcopy

from msgspec import Struct

from regnal import events
from regnal.export.chapter.context import Standing, standing
from regnal.export.chapter.rolls import own_rolls
from regnal.export.published.align import PageEvent
from regnal.export.record import labels
from regnal.export.record.incidents import Incident
from regnal.export.record.record import Record
from regnal.state.model import State
from regnal.state.roster import THREAD

FRESH = 2  # for this many turns after a loss, a conquest counts as an answer to it
_OPENS_THE_STORY = 50  # the weight of news before which the sides are introduced
_PLAY = (events.SceneOpened, events.ShowdownCalled, events.SagaEnded)  # never part of a set-up


class Background(Struct):
    """What led up to one incident."""

    attempt: int = 1  # counting this session's failed tries for the place
    regained: bool = False  # from the faction that it was lost to
    answers: int = 0  # a place lately lost to the same faction


class Precedents(Struct):
    """The earlier conquests and betrayals that a chapter may mention."""

    last_holder: dict[int, int]  # by place: the holder before this one
    conquests: dict[int, tuple[int, int, int]]  # by place: the loser, the taker and the turn
    betrayals: set[tuple[int, int]]  # who, and of whom

    @classmethod
    def of(cls, state: State) -> "Precedents":
        past = cls({}, {}, set(state.board.betrayals))
        for id, place in state.board.places.items():
            if place.changed:
                past.note_transfer(id, place.former or 0, place.holder or 0, place.changed)
            if place.ceded:
                past.conquests.pop(id, None)
        return past

    def note_transfer(self, place: int, former: int, holder: int, turn: int) -> None:
        self.last_holder[place], self.conquests[place] = former, (former, holder, turn)

    def loss(self, loser: int, taker: int) -> tuple[int, int]:
        """Returns the turn and the place of the latest loss to `taker` that stands, or zeros."""
        lost = ((it[2], place) for place, it in self.conquests.items() if it[:2] == (loser, taker))
        return max(lost, default=(0, 0))


class Follower:
    """Is given each of a session's events. `finish` then sets `start` and `end`.

    Those two are how things stand before and after the story. `rolls` has the lines for
    `--detail play`, by the id() of the block that they come from.
    """

    def __init__(self, record: Record, past: Precedents, *, with_rolls: bool) -> None:
        self.subjects, self.past = record.subjects, past
        self.backgrounds: dict[Incident, Background] = {}
        self.set_up: set[Incident] = set()
        self.rolls: dict[int, list[str]] = {}
        self.visited: list[int] = []  # by a hero
        self.settled: list[int] = []  # threads
        self.hooks: list[str] = []  # the latest, in the page's words
        self._record, self._with_rolls = record, with_rolls
        self._start: tuple[Standing, Precedents] | None = None
        self._failures: Counter[tuple[int, int]] = Counter()  # by place and faction
        self._has_begun = False  # whether the campaign's set-up is over

    def before(self, moment: events.Moment, state: State) -> None:
        """Notes how things stand once the set-up is over, just before the story moves."""
        news = moment.news
        is_players = bool(news and news.kind in ("story", events.TRY))
        moves = news and (news.kind == "action" or (state.turn and news.weight >= _OPENS_THE_STORY))
        is_play = is_players or isinstance(moment.event, _PLAY) or moment.starred
        self._has_begun |= is_play or bool(moment.turn) or moment.session > 1
        opens = moves or moment.turn > state.turn or (is_players and state.sheets.hero)
        if opens and not self._start:
            self._start = standing(self._record, state), deepcopy(self.past)

    def note(self, page_event: PageEvent, incident: Incident | None, state: State) -> None:
        """Notes the event, given its incident and the state just after it."""
        if incident:
            self.backgrounds[incident] = self._background(incident)
            is_first = incident.kind in ("war", "aim") and not incident.turn
            if not self._has_begun or (is_first and page_event.moment.session == 1):
                self.set_up.add(incident)
        if not (block := page_event.mechanics):
            return
        if self._with_rolls:
            self.rolls[id(block)] = own_rolls(
                page_event, block, state, is_set_up=not self._has_begun
            )
        match event := page_event.moment.event:
            case events.Went() if event.character in state.sheets.heroes:
                self.visited.append(self.subjects.final(event.place))
            case events.Closed() if state.roster.kind_of(event.id) == THREAD:
                self.settled.append(event.id)
            case events.HooksGiven():
                self.hooks = block.lines[1:]

    def _background(self, incident: Incident) -> Background:
        """Remembers the incident, and returns what led up to it."""
        background, attempt, past = Background(), incident.attempt, self.past
        final = self.subjects.final  # a place may since have been merged into another
        if incident.kind == "betrayal" and len(incident.concerns) > 1:
            past.betrayals.add((incident.concerns[0], incident.concerns[1]))
        if attempt:
            attempt.target = final(attempt.target)
            self._failures[attempt.target, attempt.actor] += attempt.seizes and not attempt.success
            background.attempt = self._failures[attempt.target, attempt.actor]
        if transfer := incident.transfer:
            place = transfer.place = final(transfer.place)
            turn, lost = past.loss(transfer.holder, transfer.former)
            background.attempt += self._failures[place, transfer.holder]
            background.regained = past.last_holder.get(place) == transfer.holder
            background.answers = lost if lost != place and incident.turn - turn <= FRESH else 0
            self._failures = Counter({it: n for it, n in self._failures.items() if it[0] != place})
            if incident.turn:
                past.note_transfer(place, transfer.former, transfer.holder, incident.turn)
            if transfer.ceded:
                past.conquests.pop(place, None)
        return background

    def finish(self, state: State) -> None:
        self.end = end = standing(self._record, state)
        self.start, self.past_at_start = self._start or (end, self.past)
        self.start.names = end.names  # so that a thing has one name throughout
        self.hook_threads = {each.thread for each in state.hooks.recent}
        people = (id for side in end.own for id in end.tied_to(side, labels.FACTION))
        self._own = {*end.own, *people, *state.sheets.heroes}

    def is_own(self, incident: Incident) -> bool:
        """Whether it, or its cause, touches a hero or a side that is the player's at the end."""
        return not self._own.isdisjoint((*incident.concerns, *incident.first.concerns))
