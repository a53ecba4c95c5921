"""The things that the pages name, and what is true of each.

A thing is published once a page names it, and under the name that the page gives. Its ties come
from the real state. If an event's passage was edited, each tie that the event made takes the
page's words, or else is shown as it was before the event.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from regnal.export.published.align import PageEvent
from regnal.export.record import labels
from regnal.game.rules.people import distinctive_words
from regnal.journal.markdown import as_published
from regnal.state.model import LEADER, State
from regnal.state.roster import CHARACTER, CLOCK, CONFLICT, FACTION, HIDDEN_PROJECT, PLACE
from regnal.text.private import public
from regnal.text.words import capital


class SubjectTie(NamedTuple):
    """One thing that is true of a subject: that it is held by `other`, or has `text` for a goal."""

    label: str
    other: int = 0
    text: str = ""


TiesById = dict[int, set[SubjectTie]]


class DatedFact(Struct, eq=False):
    text: str
    turn: int
    kind: str  # a strength or a weakness, if either
    fortifies: bool
    unit: str  # "session" in a campaign that has no turns
    struck: int | None = None  # the turn

    @property
    def span(self) -> str:
        until = "" if self.struck is None else f" until {turn_name(self.struck, self.unit)}"
        return f"{self.kind and f'a {self.kind}, '}from {turn_name(self.turn, self.unit)}{until}"


class Subject:
    """Anything that a page has named. Those of the four main kinds get a page of their own."""

    def __init__(self, id: int, kind: str, name: str, colour: int | None) -> None:
        self.id, self.kind, self.name, self.colour = id, kind, name, colour
        self.names: list[str] = []  # all that it has gone by
        self.closed: int | None = None  # the turn
        self.facts: list[DatedFact] = []
        self.about = ""  # a faction's goal, a character's note, a conflict's outcome
        self.first_ties: list[SubjectTie] | None = None  # a person's, as their first turn began
        # The rest is filled in once every page has been read.
        self.history: list[HistoryLine] = []
        self.ties: dict[str, list[Subject]] = {}  # by label
        self.owner: Subject | None = None  # a place's holder, or a person's faction
        self.office = self.fate = self.hero = ""
        self.numbers: list[str] = []
        self.bonds: list[tuple[Subject, str, Subject]] = []  # who is what to whom
        self.leaders: list[tuple[Subject, int]] = []  # each with the turn in which they began

    def tie(self, label: str, other: "Subject") -> None:
        if not other.is_forgotten:
            self.ties.setdefault(label, []).append(other)

    @property
    def is_forgotten(self) -> bool:
        """Whether it had gone before the chosen sessions."""
        return self.closed is not None and not self.history

    @property
    def fate_mark(self) -> str:
        """What follows its name in a list, if it is a person who is not free."""
        return f" ({self.fate})" if self.fate else ""

    @property
    def about_label(self) -> str:
        return {"faction": "Goal", "conflict": "Outcome"}.get(self.kind, "")

    @property
    def status(self) -> str:
        if self.closed is None:
            return capital(", ".join(filter(None, (self.hero, self.office, self.fate))))
        ending = "Settled" if self.kind == "conflict" else "Retired"
        return f"{ending} {'in' if self.closed else 'at'} {turn_name(self.closed)}"


class HistoryLine(Struct):
    """An event in a subject's history. An action also has its actor, cost and result."""

    turn: int
    session: int
    anchor: str
    text: str
    story: str  # the player's own first paragraph on it
    weight: int = 0
    actor: Subject | None = None
    cost: int = 0
    success: bool | None = None


def turn_name(number: int, unit: str = "turn") -> str:
    return f"{unit} {number}" if number else "the start"


def short_names(subjects: Iterable[Subject]) -> dict[str, Subject]:
    """Returns the words that mean one faction, or else one person: `Varn`, `Korr`."""
    people: dict[str, list[Subject]] = defaultdict(list)
    factions: dict[str, list[Subject]] = defaultdict(list)
    for subject in (each for each in subjects if " " in each.name):
        words = distinctive_words(subject.name)
        if subject.kind == FACTION:
            for word in {words[0], words[-1]} if " of " in subject.name else words[-1:]:
                factions[word].append(subject)
        elif subject.kind == CHARACTER:
            for word in {words[0], words[-1]}:
                people[word].append(subject)
    return {
        word: meant[0]
        for word, meant in (people | factions).items()
        if len(meant) == 1 and len(word) > 2 and word.isalpha() and word[0].isupper()
    }


class Subjects:
    """Every subject so far, and the ties between them that may be published."""

    def __init__(self, merged: dict[int, int]) -> None:
        self._known: dict[int, Subject] = {}
        self._merged = dict(merged)  # as things are today, so that the two are one throughout
        self._aliases: dict[int, list[int]] = {}
        self._played_names: dict[int, str] = {}
        # By id: what is shown in place of a real tie.
        self._edits: dict[int, dict[SubjectTie, SubjectTie | None]] = {}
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

    def heroes(self) -> list[Subject]:
        return [each for each in self.of_kind(CHARACTER) if each.hero]

    def meet(self, ids: Iterable[int], on_page: Callable[[str], str], state: State) -> None:
        """Adds or renames these subjects. `on_page` returns the page's words for a name."""
        for alias in (alias for id in ids for alias in self.aliases(id)):
            played = state.roster.entries.get(alias)
            if not played or self._played_names.get(alias) == played.name:
                continue
            if played.kind != HIDDEN_PROJECT and (name := on_page(played.name)):
                id = self.final(alias)
                if id not in self._known:
                    colour = state.colours().get(id) if played.kind == FACTION else None
                    self._known[id] = Subject(id, played.kind, name, colour)
                if alias == id or id not in self._played_names:
                    self._known[id].name = name
                self._known[id].names.append(name)
                self._played_names[alias] = played.name

    def ties_of(self, id: int, state: State) -> list[SubjectTie]:
        """Returns the ties that may be published, between things that a page has named."""
        ties = []
        for alias in self.aliases(id):
            shown: Iterable[SubjectTie] = real_ties(state, alias)
            if edits := self._edits.get(alias):
                shown = filter(None, (edits.get(tie, tie) for tie in shown))
            for label, other, text in shown:
                if not other or self.get(other):
                    ties.append(SubjectTie(label, self.final(other), text and as_published(text)))
        return list(dict.fromkeys(tie for tie in ties if tie.other != id))

    def ties_before(self, concerns: Iterable[int], is_edited: bool, state: State) -> TiesById:
        """Returns the real ties that `note_edits` must compare. An unedited page has none."""
        if is_edited:
            ids = [*(id for id, each in state.roster.entries.items() if each.current), *concerns]
            return {id: set(real_ties(state, id)) for id in (*ids, state.roster.next_id)}
        groups = map(self.aliases, concerns) if self._edits else ()
        watched = (id for group in groups if self._edits.keys() & group for id in group)
        return {id: set(real_ties(state, id)) for id in watched}

    def note_edits(self, before: TiesById, page_event: PageEvent, state: State) -> None:
        """Decides what to show for each tie that the event made."""
        for id, old in before.items():
            if (now := set(real_ties(state, id))) == old:
                continue
            edits = self._edits.pop(id, {})
            gone = sorted(filter(None, (edits.get(tie, tie) for tie in old - now)))
            edits = {real: shown for real, shown in edits.items() if real in now & old}
            for tie in sorted(now - old):
                if (shown := _as_told(tie, page_event, state) or _replaced(tie, gone)) != tie:
                    edits[tie] = shown
            if edits:
                self._edits[id] = edits


def real_ties(state: State, id: int) -> Iterator[SubjectTie]:
    """Yields a thing's ties in the state. Empty ones count, so that a cut can undo a removal."""
    named, board, world = state.roster.entries.get(id), state.board, state.world
    kind, sheets = named.kind if named else "", state.sheets
    yield from (SubjectTie(f"{labels.NUMBER} {it.id}", text=str(it)) for it in sheets.of(id))
    if id in sheets.heroes or id in sheets.at:
        yield SubjectTie(labels.HERO, text=labels.HERO if id in sheets.heroes else "")
        yield SubjectTie(labels.AT, sheets.at.get(id, 0))
    if kind == FACTION:
        yield SubjectTie(labels.GOAL, text=state.realm.factions[id].goal)
        yield from (SubjectTie(how, other) for other, how in board.relations.get(id, {}).items())
        yield SubjectTie(labels.LEADER, world.holder_of(LEADER, id) or 0)
        for reign in state.people.reigns.get(id, ()):
            yield SubjectTie(labels.REIGN, reign.leader)
        for pact in (each for each in board.pacts if each.kind != "alliance"):
            if id == pact.a or (id == pact.b and pact.kind != "tribute"):
                yield SubjectTie(pact.kind, pact.b if id == pact.a else pact.a)
    elif kind == CONFLICT and (sides := state.realm.conflicts.get(id)):
        yield from (SubjectTie(labels.ATTACKER, faction) for faction in sides.attackers)
        yield from (SubjectTie(labels.DEFENDER, faction) for faction in sides.defenders)
    elif kind == PLACE and (place := board.places.get(id)):
        yield SubjectTie(labels.HOLDER, place.holder or 0)
        yield from (SubjectTie(labels.NEIGHBOUR, other) for other in place.neighbours)
    elif kind == CHARACTER and (person := world.characters.get(id)):
        yield SubjectTie(labels.NOTE, text=person.note)
        yield SubjectTie(labels.FACTION, person.faction or 0)
        yield SubjectTie(labels.OFFICE, text=person.office or "")
        yield SubjectTie(labels.FATE, text="" if person.fate == "free" else person.fate)
        yield SubjectTie(labels.CAPTIVE, (person.by or 0) if person.fate == "captive" else 0)
        bonds = (tie for tie in state.people.ties if tie.a == id and public(tie.text))
        yield from (SubjectTie(labels.BOND, tie.b, tie.text) for tie in bonds)
    elif kind == CLOCK and (clock := world.clocks.get(id)) and clock.size - clock.filled == 1:
        yield SubjectTie(labels.NEARLY_FULL)


def _as_told(tie: SubjectTie, page_event: PageEvent, state: State) -> SubjectTie | None:
    """Returns a new tie in the page's words, unless the page no longer tells of it."""
    if not page_event.mechanics or (tie.other and not page_event.words(state.roster[tie.other])):
        return None
    words = page_event.words(tie.text)
    other = page_event.words(state.roster[tie.other]) if tie.other else ""
    is_told = any(words in line and other in line for line in page_event.mechanics.lines)
    return tie._replace(text=words) if is_told and (words or not tie.text) else None


def _replaced(tie: SubjectTie, gone: list[SubjectTie]) -> SubjectTie | None:
    """Returns the tie whose place it took: a place's former holder, or a former relation."""
    same_other = (each for each in gone if tie.other and each.other == tie.other)
    return next(same_other, None) or next((it for it in gone if it.label == tie.label), None)
