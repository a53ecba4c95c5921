"""Goes through the pages, and gathers names, facts and history."""

from regnal.engine.event import Event
from regnal.engine.state import State
from regnal.export.align import PageEvent
from regnal.export.record import labels
from regnal.export.record.incidents import REPORTED, Incident
from regnal.export.record.land import Land
from regnal.export.record.model import DatedFact, HistoryLine, Subject, SubjectTie
from regnal.export.record.subjects import KINDS, Subjects, Ties
from regnal.export.record.war import War
from regnal.systems.factions.action_events import ActionResult
from regnal.systems.factions.events import ConflictSettled
from regnal.systems.factions.turn_events import TurnBegan
from regnal.systems.people.model import People
from regnal.systems.world import changes
from regnal.systems.world import events as world
from regnal.systems.world.model import CONFLICT, PLACE, SIGN_NAMES, World


def has_places(state: State) -> bool:
    return bool(state.roster.ever(PLACE))


def one_word_names(state: State) -> set[str]:
    return {each.name for each in state.roster.entries.values() if " " not in each.name}


class Record:
    """Of sessions before `first` it keeps only what still holds."""

    def __init__(self, today: State, first: int) -> None:
        self.subjects = Subjects(today.roster.merged)
        self.ties = Ties(self.subjects)
        self.war, self.land = War(self.subjects, self.ties), Land(self.subjects, self.ties)
        self._first = first
        self._titles: dict[int, str] = {}
        self._facts: dict[int, tuple[Subject, DatedFact]] = {}
        self._lines: list[tuple[HistoryLine, list[Subject]]] = []
        self._unnarrated: list[tuple[HistoryLine, Incident]] = []  # of the page being read
        self._last_ties: dict[Subject, list[SubjectTie]] = {}  # of the conflicts that are over
        self._entry, self._first_new = (0, 0), 1  # the typed line, and the first id that it made

    def turn_title(self, number: int) -> str:
        return self._titles.get(number, f"Turn {number}") if number else "At the start"

    def apply(self, page_event: PageEvent, voice: PageEvent, state: State) -> None:
        """Applies the event to the state. `voice` is the page event whose passage stands for it."""
        moment, event = page_event.moment, page_event.moment.event
        if (moment.session, moment.entry) != self._entry:
            self._entry, self._first_new = (moment.session, moment.entry), state.roster.next_id
        if isinstance(event, TurnBegan):
            if moment.session >= self._first:
                self.land.note_view(state)
            for person in self.subjects.among(state[World].characters):
                if person.first_ties is None:
                    person.first_ties = self.ties.of(person.id, state)
            if page_event.heading:
                self._titles[moment.turn] = page_event.heading.lines[0]
        if not voice.moment.blocks or isinstance(event, ActionResult):  # it changes no tie
            event.apply(state)
        else:
            if isinstance(event, ConflictSettled) and (over := self.subjects.get(event.conflict)):
                self._last_ties[over] = self.ties.of(over.id, state)
            before = self.ties.before(moment.concerns, not voice.is_intact, state)
            event.apply(state)
            self.ties.after(before, voice, state)
        if voice.blocks:
            new = range(self._first_new, state.roster.next_id)
            self.subjects.meet((*moment.concerns, *_named(event), *new), voice, state)

    def read(
        self, page_event: PageEvent, voice: PageEvent, found: Incident | None, state: State
    ) -> None:
        """Given the state just after the event, and its incident if it has one."""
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
            ties = self._last_ties.get(subject, []) if is_over else self.ties.of(subject.id, state)
            if not is_over:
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
        for tie in ties:
            if tie.label in (labels.HOLDER, labels.FACTION):
                subject.owner = subject.owner or self.subjects.get(tie.other)
            if tie.label == labels.BOND and (other := self.subjects.get(tie.other)):
                for each in (subject, other):
                    each.bonds.append((subject, tie.text, other))
        for reign in state[People].reigns.get(subject.id, ()):
            if (leader := self.subjects.get(reign.leader)) and SubjectTie(
                labels.REIGN, leader.id
            ) in ties:
                subject.leaders.append((leader, reign.turn))

    def _note_facts(self, event: Event, page_event: PageEvent, state: State) -> None:
        """The state forgets a fact's dates, and those that were struck, so they are kept here."""
        match event:
            case changes.FactRecorded() if about := self.subjects.get(event.about):
                if text := page_event.words(event.text):
                    kind = SIGN_NAMES[event.sign] if event.sign else ""
                    about.facts.append(DatedFact(text, state.turn, kind, event.fortifies))
                    self._facts[event.fact] = about, about.facts[-1]
            case world.FactSigned() if event.fact in self._facts:
                self._facts[event.fact][1].kind = SIGN_NAMES[event.sign]
            case changes.FactStruck() if event.fact in self._facts:
                about, fact = self._facts.pop(event.fact)
                fact.struck = state.turn
                if page_event.moment.session < self._first:
                    about.facts.remove(fact)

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
        elif weight >= REPORTED and state.turn in self.war.turns:
            self.war.turns[state.turn].news.append(line)
        if incident.transfer and (place := self.subjects.get(incident.transfer.place)):
            self.land.note_transfer(place, moment.session, text)


def _named(event: Event) -> tuple[int, ...]:
    """Returns those that a passage names, though it does not join their history."""
    match event:
        case changes.FactRecorded():
            return (event.about,)
        case world.CharacterNoted():
            return (event.character,)
    return ()
