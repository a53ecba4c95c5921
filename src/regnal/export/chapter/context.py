"""What a chapter draws on: the phrases of `chapter.toml`, how things stand, and past events."""

import re
from collections import ChainMap, Counter
from collections.abc import Iterable, Mapping
from copy import deepcopy
from itertools import product
from typing import Annotated

from msgspec import Meta, Struct

from regnal.events import Moment
from regnal.export.record import labels
from regnal.export.record.incidents import Incident
from regnal.export.record.record import Front, MapView, Record
from regnal.export.record.subjects import SubjectTie
from regnal.game.rules.goal_status import progress
from regnal.journal.markdown import as_published
from regnal.state.model import Goal, State
from regnal.state.roster import CLOCK, FACTION, THREAD
from regnal.text.validation import CLOSED, naming
from regnal.text.words import clause, filled, listed, mid_sentence

Templates = Annotated[list[str], Meta(min_length=1)]
_AT_PEACE = (labels.ALLIED, labels.PEACE, labels.TRUCE)
FRESH = 2  # for this many turns after a loss, a conquest counts as an answer to it
_OPENS_THE_STORY = 50  # the weight of news before which the sides are introduced


class ChapterWords(Struct):
    verbs: str
    words: Annotated[dict[str, str], CLOSED]
    lines: Annotated[dict[str, Templates], CLOSED, naming()]
    titles: Annotated[dict[str, Templates], naming("who", "whom", "place")]


class Phrases:
    """Fills in the chapter's phrases. A key's lines are used in turn, to avoid repeats."""

    def __init__(self, words: ChapterWords) -> None:
        self.words = words.words
        self._data = words
        self._used: Counter[str] = Counter()

    def say(self, key: str, **names: object) -> str:
        return filled(self._next(key), **names)

    def clause(self, key: str, **names: object) -> str:
        return clause(self._next(key), **names)

    def _next(self, key: str) -> str:
        self._used[key] += 1
        lines = self._data.lines[key]
        return lines[(self._used[key] - 1) % len(lines)]

    def number(self, number: int) -> str:
        numbers = self.words["numbers"].split()
        return numbers[number] if number < len(numbers) else str(number)

    def count(self, number: int, noun: str) -> str:
        return f"{self.number(number)} {noun}{'' if number == 1 else 's'}"

    def nth(self, number: int) -> str:
        """Returns the ordinal, or nothing if there is no word for it."""
        return "".join(self.words["ordinals"].split()[number - 1 : number])

    def infinitive(self, goal: str) -> str:
        """Returns a goal fit to follow "to", or nothing if it reads better in quotation marks."""
        is_verb = goal.partition(" ")[0].lower() in self._data.verbs.split()
        is_spoken = re.search(r"[.!?] |\b(I|me|my|we|us|our)\b", goal)
        return goal[:1].lower() + goal[1:] if is_verb and not is_spoken else ""


def names(some: Iterable[str]) -> str:
    return listed(map(mid_sentence, some))


class Standing(Struct):
    """How things stand at one moment, as far as the pages tell it."""

    turn: int
    names: dict[int, str]  # of all that has been named
    ties: dict[int, list[SubjectTie]]  # of what is still in the story
    factions: list[int]
    own: list[int]  # the player's
    fronts: list[Front]
    view: MapView | None
    threads: list[str]
    clocks: list[str]  # those one step from full
    near_goal: list[int]  # the factions that one more action could bring to theirs
    wanted: dict[int, int]  # by faction, the place that its goal is to hold
    against: dict[int, int]  # by faction, the one that its goal is to bring down
    turns_left: int | None

    def other(self, id: int, label: str) -> int:
        return next((tie.other for tie in self.ties.get(id, ()) if tie.label == label), 0)

    def text(self, id: int, label: str) -> str:
        return next((tie.text for tie in self.ties.get(id, ()) if tie.label == label), "")

    def tied_to(self, other: int, label: str) -> list[int]:
        """Returns those with such a tie to `other`: with HOLDER, the places that it holds."""
        wanted = SubjectTie(label, other)
        return [id for id, ties in self.ties.items() if wanted in ties]

    def wars(self) -> list[tuple[int, int, Front]]:
        """Returns each attacker with each of its defenders, unless they have since made up."""
        wars = []
        for front in self.fronts:
            for attacker, defender in product(front.attackers, front.defenders):
                ties = self.ties.get(attacker.id, ())
                if not any(SubjectTie(label, defender.id) in ties for label in _AT_PEACE):
                    wars.append((attacker.id, defender.id, front))
        return wars


def standing(record: Record, state: State) -> Standing:
    subjects = record.subjects
    current = [it for it in subjects.all() if it.closed is None and subjects.is_current(it, state)]
    ties = {each.id: subjects.ties_of(each.id, state) for each in current}
    factions = [each.id for each in current if each.kind == FACTION]
    goals = {  # a goal that was cut or reworded may mean something else now
        id: goal
        for id, goal in state.goals.current.items()
        if id in factions and SubjectTie(labels.GOAL, 0, as_published(goal.text)) in ties[id]
    }
    nearness = {id: progress(state, id, goal) for id, goal in goals.items()}
    clocks = (each for each in current if each.kind == CLOCK)
    return Standing(
        state.turn,
        {each.id: each.name for each in subjects.all()},
        ties,
        factions,
        [id for id in state.own_factions if id in factions],
        record.war.now(state).fronts,
        record.land.view(state),
        [each.name for each in current if each.kind == THREAD],
        [each.name for each in clocks if SubjectTie(labels.NEARLY_FULL) in ties[each.id]],
        [id for id, how in nearness.items() if how.is_near and not how.is_reached],
        {id: goal.target for id, goal in goals.items() if goal.kind == "hold" and goal.target},
        {id: foe for id, goal in goals.items() if (foe := _foe(goal))},
        state.turns_left,
    )


def _foe(goal: Goal) -> int | None:
    return {"humble": goal.target, "avenge": goal.other}.get(goal.kind or "")


class Background(Struct):
    """What led up to one incident."""

    attempt: int = 1  # counting the failed tries for this place
    regained: bool = False  # from the faction that it was lost to
    answers: int = 0  # a place lately lost to the same faction


class Precedents(Struct):
    """The earlier attacks, conquests and betrayals that a chapter may mention."""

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
    """Follows one session's events, and notes how things stand at its start and its end."""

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
