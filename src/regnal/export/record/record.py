"""Gathers each subject's facts and history, the map and the sides, from the pages' events."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from regnal import events
from regnal.export.published.align import PageEvent
from regnal.export.record import labels
from regnal.export.record.incidents import REPORTED, Attempt, Incident
from regnal.export.record.subjects import DatedFact, HistoryLine, Subject, Subjects, SubjectTie
from regnal.journal.markdown import as_published
from regnal.state.model import SIGN_NAMES, Fact, State
from regnal.state.roster import CHARACTER, CONFLICT, FACTION, PLACE
from regnal.text.hexmap import Arrow, HexMap, Picture, Region

KINDS = (FACTION, CONFLICT, PLACE, CHARACTER)  # the subjects that get a page of their own


class Record:
    """The campaign as its pages tell it. Of sessions before `first`, it keeps what still holds."""

    def __init__(self, today: State, first: int, picture: Picture | None) -> None:
        self.subjects = Subjects(today.roster.merged)
        self.war, self.land = War(self.subjects), Land(self.subjects, today, picture)
        self._first, self._has_turns = first, bool(today.realm.factions)
        self._titles: dict[int, str] = {}
        self._facts: dict[int, tuple[Subject, DatedFact]] = {}
        self._lines: list[tuple[HistoryLine, list[Subject]]] = []
        self._unnarrated: list[tuple[HistoryLine, Incident]] = []  # of the page being read
        self._last_ties: dict[Subject, list[SubjectTie]] = {}  # of the conflicts that are over
        self._entry, self._first_new = (0, 0), 1  # the typed line, and the first id that it made

    def begin_at(self, state: State) -> None:
        """Takes in the state after sessions whose pages still have every line of mechanics."""
        self.subjects.meet(state.roster.entries, as_published, state)
        for subject in self.subjects.all():
            subject.closed = None if self.subjects.is_current(subject, state) else 0
        for fact in state.world.facts.values():
            self._add_fact(fact.id, fact, as_published(fact.text), fact.turn, "turn")

    def turn_title(self, number: int) -> str:
        return self._titles.get(number, f"Turn {number}") if number else "At the start"

    def by_turn(self, lines: Iterable[HistoryLine]) -> list[tuple[str, list[HistoryLine]]]:
        """Groups the lines by turn, with titles. A campaign with no factions goes by session."""
        if self._has_turns:
            runs = groupby(lines, lambda line: self.turn_title(line.turn))
        else:
            runs = groupby(lines, lambda line: f"Session {line.session}")
        return [(title, list(run)) for title, run in runs]

    def apply(self, page_event: PageEvent, voice: PageEvent, state: State) -> None:
        """Applies the event to the state. `voice` is the page event whose passage stands for it."""
        moment, event = page_event.moment, page_event.moment.event
        if (moment.session, moment.entry) != self._entry:
            self._entry, self._first_new = (moment.session, moment.entry), state.roster.next_id
        if isinstance(event, events.TurnBegan):
            if moment.session >= self._first:
                self.land.note_view(state)
                for person in self.subjects.among(state.world.characters):
                    if person.first_ties is None:
                        person.first_ties = self.subjects.ties_of(person.id, state)
            if page_event.heading:
                self._titles[moment.turn] = page_event.heading.lines[0]
        if not voice.moment.blocks or isinstance(event, events.ActionResult):  # it changes no tie
            event.apply(state)
        else:
            settled = event.conflict if isinstance(event, events.ConflictSettled) else None
            if over := self.subjects.get(settled):
                self._last_ties[over] = self.subjects.ties_of(over.id, state)
            before = self.subjects.ties_before(moment.concerns, not voice.is_intact, state)
            event.apply(state)
            self.subjects.note_edits(before, voice, state)
        if voice.blocks:
            new = range(self._first_new, state.roster.next_id)
            self.subjects.meet((*moment.concerns, *_named(event), *new), voice.words, state)

    def read(
        self, page_event: PageEvent, voice: PageEvent, found: Incident | None, state: State
    ) -> None:
        """Notes the event's facts and history, given its incident and the state just after it."""
        if voice.mechanics:
            self._note_facts(page_event.moment.event, voice, state)
            for subject in self.subjects.among(page_event.moment.concerns):
                if self.subjects.is_current(subject, state):
                    subject.closed = None
                elif subject.closed is None:
                    subject.closed, subject.about = state.turn, voice.story
        if page_event.moment.session >= self._first:
            self.war.note_turn(state)
            self._note_history(page_event, found, state)

    def end_page(self) -> None:
        for line, incident in self._unnarrated:
            line.story = incident.story
        self._unnarrated = []

    def finish(self, state: State) -> None:
        """Gives each subject its history, and its ties as they stand at the end."""
        self.land.note_view(state)
        self.war.now(state)
        for line, subjects in self._lines:
            for subject in subjects:
                subject.history.append(line)
        found = []
        for subject in (each for each in self.subjects.all() if each.kind in KINDS):
            is_over = subject.kind == CONFLICT and subject.closed is not None
            if is_over:
                ties = self._last_ties.get(subject, [])
            else:
                ties = self.subjects.ties_of(subject.id, state)
                self._describe(subject, ties, state)
            found += [(subject, tie) for tie in ties]
        for label, (heading, reverse) in labels.HEADINGS.items():
            for subject, tie in (pair for pair in found if pair[1].label == label):
                other = self.subjects.get(tie.other)
                if other and (reverse or (subject.closed is None and other.closed is None)):
                    subject.tie(heading, other)
                    if reverse and subject.closed is None:
                        other.tie(reverse, subject)

    def _describe(self, subject: Subject, ties: list[SubjectTie], state: State) -> None:
        subject.first_ties = ties if subject.first_ties is None else subject.first_ties
        texts = {tie.label: tie.text for tie in reversed(ties)}
        subject.about = texts.get(labels.GOAL) or texts.get(labels.NOTE, "")
        subject.office, subject.fate = texts.get(labels.OFFICE, ""), texts.get(labels.FATE, "")
        subject.hero = texts.get(labels.HERO, "")
        subject.numbers = [tie.text for tie in ties if tie.label.startswith(labels.NUMBER)]
        for tie in ties:
            if tie.label in (labels.HOLDER, labels.FACTION):
                subject.owner = subject.owner or self.subjects.get(tie.other)
            if tie.label == labels.BOND and (other := self.subjects.get(tie.other)):
                for each in (subject, other):
                    each.bonds.append((subject, tie.text, other))
        for reign in state.people.reigns.get(subject.id, ()):
            leader = self.subjects.get(reign.leader)
            if leader and SubjectTie(labels.REIGN, leader.id) in ties:
                subject.leaders.append((leader, reign.turn))

    def _note_facts(self, event: events.Event, page_event: PageEvent, state: State) -> None:
        """Keeps facts with their dates, and struck facts too, since the state forgets both."""
        now, unit = (
            (state.turn, "turn") if self._has_turns else (page_event.moment.session, "session")
        )
        match event:
            case events.FactRecorded():
                self._add_fact(event.fact, event, page_event.words(event.text), now, unit)
            case events.FactSigned() if event.fact in self._facts:
                self._facts[event.fact][1].kind = SIGN_NAMES[event.sign]
            case events.FactStruck() if event.fact in self._facts:
                about, fact = self._facts.pop(event.fact)
                fact.struck = now
                if page_event.moment.session < self._first:
                    about.facts.remove(fact)

    def _add_fact(
        self, id: int, fact: Fact | events.FactRecorded, text: str, when: int, unit: str
    ) -> None:
        if text and (about := self.subjects.get(fact.about)):
            kind = SIGN_NAMES[fact.sign] if fact.sign else ""
            about.facts.append(DatedFact(text, when, kind, fact.fortifies, unit))
            self._facts[id] = about, about.facts[-1]

    def _note_history(self, page_event: PageEvent, incident: Incident | None, state: State) -> None:
        moment = page_event.moment
        block = incident.block if incident else page_event.mechanics
        if not block or moment.superseded or not (moment.summary or (incident and moment.concerns)):
            return
        block.anchor = block.anchor or f"event-{len(self._lines) + 1}"
        text, weight = (incident.sentence, incident.weight) if incident else (block.says, 0)
        line = HistoryLine(state.turn, moment.session, block.anchor, text, "", weight)
        self._lines.append((line, self.subjects.among(moment.concerns)))
        if not incident:
            return
        self._unnarrated.append((line, incident))
        if attempt := incident.attempt:
            line.text, line.cost, line.success = attempt.aim, attempt.cost, attempt.success
            line.actor = self.subjects.get(attempt.actor)
            self.war.note_action(line, attempt, state)
            self.land.attempts[state.turn].append(attempt)
        elif weight >= REPORTED and state.turn in self.war.turns:
            self.war.turns[state.turn].news.append(line)
        if incident.transfer and (place := self.subjects.get(incident.transfer.place)):
            self.land.note_transfer(place, moment.session, text)


def _named(event: events.Event) -> tuple[int, ...]:
    """Returns those that a passage names, though it does not join their history."""
    match event:
        case events.FactRecorded():
            return (event.about,)
        case events.CharacterNoted():
            return (event.character,)
    return ()


class MapView(Struct):
    turn: int
    hexmap: HexMap
    places: dict[str, Subject]  # by its name on this map
    news: list[str]
    holdings: list[tuple[Subject | None, list[Subject]]]


class Land:
    """The map, turn by turn. A place that no page names is not on it.

    The picture and its pins are today's, so that they serve for earlier sessions too.
    """

    def __init__(self, subjects: Subjects, today: State, picture: Picture | None) -> None:
        self.attempts: dict[int, list[Attempt]] = defaultdict(list)  # by turn
        self._picture, self._pins = picture, today.board.pins if picture else {}
        self.views: list[MapView] = []  # one for each turn that changed it
        self._subjects = subjects
        self._taken_in: dict[Subject, int] = {}  # the session
        self._news: list[tuple[Subject, str]] = []  # since the last view
        self._last: object = None

    def note_transfer(self, place: Subject, session: int, words: str) -> None:
        self._taken_in[place] = session
        self._news.append((place, words))

    def note_view(self, state: State) -> None:
        """Keeps the map as it stands at a turn's end, unless nothing about it is new."""
        unmarked = self.view(state)
        drawn = unmarked and replace(unmarked.hexmap, factions=())
        if unmarked and unmarked.hexmap.regions and (self._news or drawn != self._last):
            view = self.view(state, {place for place, _ in self._news}) or unmarked
            view.news = [words for _, words in self._news]
            self.views.append(view)
        self._last, self._news = drawn, []

    def after_session(self, session: int, state: State) -> MapView | None:
        return self.view(state, {it for it, number in self._taken_in.items() if number == session})

    def view(self, state: State, taken: Collection[Subject] = ()) -> MapView | None:
        played = state.board.places
        holdings: dict[Subject | None, list[Subject]] = defaultdict(list)
        regions: dict[int, Region] = {}
        neighbours: set[tuple[int, int]] = set()
        places, heroes = self._subjects.among([*played, *self._pins]), self._heroes(state)
        for place in places:
            ties = self._subjects.ties_of(place.id, state)
            holders = self._subjects.among(tie.other for tie in ties if tie.label == labels.HOLDER)
            holdings[holders[0] if holders else None].append(place)
            neighbours |= {(place.id, tie.other) for tie in ties if tie.label == labels.NEIGHBOUR}
            ids = self._subjects.aliases(place.id)
            at = next((played[id].at for id in ids if id in played), None)
            if (pin := self._pins.get(place.id)) or at:
                name, colour = (holders[0].name, holders[0].colour) if holders else ("", None)
                walled = any(fact.fortifies and fact.struck is None for fact in place.facts)
                marks = walled, place in taken, pin, heroes.get(place.id, "")
                regions[place.id] = Region(place.name, at or (0, 0), name, colour, *marks)
        index = {id: number for number, id in enumerate(regions)}
        links = sorted((index[a], index[b]) for a, b in neighbours if a in index and b in index)
        factions = self._subjects.among(state.realm.factions)
        names = tuple(each.name for each in factions if each.closed is None)
        hexmap = HexMap(list(regions.values()), links, names, self._picture, self._moves(state))
        largest_first = sorted(holdings.items(), key=lambda it: (it[0] is None, -len(it[1])))
        by_name = {place.name: place for place in places}
        return MapView(state.turn, hexmap, by_name, [], largest_first) if places else None

    def _heroes(self, state: State) -> dict[int, str]:
        """Returns the heroes' names by the place where the pages say that they are."""
        heroes = self._subjects.among(state.sheets.heroes) if self._picture else []
        ties = ((it, tie) for it in heroes for tie in self._subjects.ties_of(it.id, state))
        return {tie.other: hero.name for hero, tie in ties if tie.label == labels.AT}

    def _moves(self, state: State) -> tuple[Arrow, ...]:
        get, attempts = self._subjects.get, self.attempts[state.turn] if self._picture else []
        found = ((get(it.actor), get(it.target), it.success) for it in attempts if it.hostile)
        return tuple(Arrow(a.name, a.colour, b.name, not won) for a, b, won in found if a and b)


class ChronicleTurn(Struct):
    number: int
    factions: list[Subject]
    actions: list[HistoryLine] = []
    news: list[HistoryLine] = []


class Front(Struct):
    over: Subject  # a conflict, or the place of a fight that no conflict covers
    attackers: list[Subject]
    defenders: list[Subject]


class Arrangement(Struct):
    """Who stood against whom."""

    factions: list[Subject]
    fronts: list[Front]


class War:
    """Who stood against whom, turn by turn."""

    def __init__(self, subjects: Subjects) -> None:
        self.turns: dict[int, ChronicleTurn] = {}
        # By turn, each way that the sides stood while something was attempted.
        self.arrangements: list[tuple[int, Arrangement]] = []
        self.latest = Arrangement([], [])
        self._subjects = subjects
        self._noted = self.latest  # the last arrangement, before any fight was added to it
        self._seen: object = None

    def now(self, state: State) -> Arrangement:
        """Returns the sides as they stand. It is called at every action, so it is cached."""
        realm, among = state.realm, self._subjects.among
        factions = [each for each in among(realm.factions) if each.closed is None]
        conflicts = among(realm.conflicts)
        sides = [(each.attackers, each.defenders) for each in realm.conflicts.values()]
        if (seen := (factions, conflicts, sides)) != self._seen:
            self._seen, self.latest = seen, Arrangement(factions, [])
            for conflict in conflicts:
                ties = self._subjects.ties_of(conflict.id, state)
                attackers = among(tie.other for tie in ties if tie.label == labels.ATTACKER)
                defenders = among(tie.other for tie in ties if tie.label == labels.DEFENDER)
                self.latest.fronts.append(Front(conflict, attackers, defenders))
        return self.latest

    def note_turn(self, state: State) -> None:
        if state.realm.in_turn and state.turn not in self.turns:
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
        """Adds a front for an attack that no conflict covers, as on a place's new holder."""
        get = self._subjects.get
        actor, opponent, place = get(attempt.actor), get(attempt.opponent), get(attempt.target)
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
