"""Turning a vault's notes into events. Whatever the campaign has ever settled is left alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from regnal.engine.play import Play
from regnal.events.base import Event
from regnal.events.board import PlaceSet, PlaceTaken, RelationSet
from regnal.events.factions import FactionSet
from regnal.events.story import NoteImported, TurnsCounted
from regnal.events.world import CharacterNoted, ClockSet, Joined, Renamed, ThreadOpened
from regnal.game.rules.places import MOST_NEIGHBOURS, MOST_PLACES, hand_over, lay_out_map
from regnal.game.rules.story import turn_on_moves
from regnal.game.rules.world import LARGEST_CLOCK
from regnal.importer.note import VaultNote
from regnal.importer.vault import Vault, aliases
from regnal.state.model import State
from regnal.tables.note_syntax import words
from regnal.tables.vocabulary import Field, Kind
from regnal.text.matching import name_key
from regnal.text.private import public
from regnal.text.words import shorten, whole_number

INCOME = 1
LONGEST_DESCRIPTION = 2_000
_CLOCK_FIELDS: tuple[Field, Field] = ("size", "filled")


class Entering:
    """`past` holds all the campaign's events so far."""

    def __init__(self, play: Play, vault: Vault, past: Sequence[Event]) -> None:
        self.added = Counter[str]()
        self.names: dict[str, list[str]] = defaultdict(list)
        self.remarks: list[str] = []
        self._play, self._vault, self._roster = play, vault, play.state.roster
        self._ids: dict[int, int] = {}  # by the identity of the note
        self._settled: set[tuple[object, ...]] = set()
        self._by_note: dict[tuple[object, str], int] = {}  # by kind and name
        self._by_name: dict[tuple[object, str], int] = {
            (each.kind, name_key(public(each.name))): self._roster.final(id)
            for id, each in self._roster.entries.items()
        }
        self._by_former_name: dict[tuple[object, str], int] = {}
        for thing, name in _former_names(past):
            key = self._roster.kind_of(thing), name_key(public(name))
            self._by_former_name[key] = self._roster.final(thing)
        self._imported: set[int] = set()
        for event in past:
            for each in event.with_effects():
                self._remember(each)

    def _remember(self, event: Event) -> None:
        final = self._roster.final
        match event:
            case NoteImported():  # so that a note finds its subject after a /rename
                key = self._roster.kind_of(event.about), name_key(event.name)
                self._by_note[key] = final(event.about)
                self._imported.add(final(event.about))
            case Joined():
                self._settled.add(("member", final(event.character)))
            case PlaceTaken():
                self._settled.add(("holder", final(event.place)))
            case PlaceSet():
                self._settled |= {_pair(final(event.place), final(each)) for each in event.linked}
                self._settled |= {("holder", final(event.place))} if event.holder else set()
            case RelationSet():
                self._settled.add(_pair(event.a, event.b))

    def enter(self, turns: int | None) -> None:
        if turns is not None:
            self._count_turns(turns)
        for note in self._notes("faction"):
            self._faction(note)
        factions = self._one_each("character", "faction", "member")
        for note in self._notes("character"):
            self._character(note, factions.get(id(note)))
        self._places()
        self._relations()
        for note in self._notes("thread") + self._notes("clock"):
            self._thread_or_clock(note)
        if any(isinstance(event, PlaceSet | RelationSet) for event in self._play.events):
            turn_on_moves(self._play)

    def _count_turns(self, turns: int) -> None:
        state = self._play.state
        if turns < state.turn or (turns > state.turn and state.realm.in_turn):
            where = "in" if state.realm.in_turn else "past"
            self._vault.left[f"The campaign is {where} turn {state.turn}"].append(f"--turn {turns}")
        elif turns > state.turn:
            self._add(TurnsCounted(turns), "turn", turns - state.turn)

    def _notes(self, kind: Kind) -> list[VaultNote]:
        return [note for note in self._vault.things if note.kind == kind]

    def _add(self, event: Event, what: str, number: int = 1) -> None:
        self._play.record(event)
        self.added[what] += number

    def _old(self, note: VaultNote) -> int | None:
        """An alias counts only if no note has had that thing, since two may share an alias."""
        key = note.kind, name_key(note.name)
        others = (self._by_name.get((note.kind, name_key(alias))) for alias in aliases(note))
        by_alias = (each for each in others if each and each not in self._imported)
        by_name = self._by_name.get(key) or self._by_former_name.get(key)
        return self._by_note.get(key) or by_name or next(by_alias, None)

    def _claim(self, note: VaultNote, thing: int) -> None:
        self._ids[id(note)] = thing
        if (note.kind, name_key(note.name)) in self._by_note:
            return
        self._imported.add(thing)
        description = shorten(note.description, LONGEST_DESCRIPTION)
        names = dict.fromkeys([note.name, *aliases(note)])
        others = tuple(name for name in names if name != self._roster[thing])
        self._play.record(NoteImported(thing, note.name, description, others))
        self.added["private note"] += bool(description)

    def _new(self, note: VaultNote, event: Event) -> None:
        thing = self._roster.next_id
        self._play.record(event)
        self.names[str(note.kind)].append(note.name)
        self._claim(note, thing)

    def _current(self, note: VaultNote | None) -> int | None:
        thing = self._ids.get(id(note))
        return thing if thing and self._roster.is_current(thing) else None

    def _faction(self, note: VaultNote) -> None:
        realm, goal = self._play.state.realm, "; ".join(map(words, note.fields["goal"]))
        if not (old := self._old(note)):
            granted = INCOME if realm.in_turn else 0
            self._new(note, FactionSet(self._roster.next_id, note.name, INCOME, goal, granted))
            return
        self._claim(note, old)
        if goal and not realm.factions[old].goal and self._current(note):
            self._add(FactionSet(old, self._roster[old], realm.factions[old].income, goal), "goal")

    def _one_each(self, kind: Kind, own: Field, theirs: Field) -> dict[int, int]:
        """Each note's one faction. Its own word comes before that of a faction's note."""
        vault, chosen = self._vault, dict[int, int]()
        links = [(n, f) for n in self._notes(kind) for f in vault.linked(n, own, "faction")]
        links += ((n, f) for f in self._notes("faction") for n in vault.linked(f, theirs, kind))
        for note, other in links:
            faction = self._current(other)
            if faction and (first := chosen.setdefault(id(note), faction)) != faction:
                name = self._roster[first]
                vault.warn(
                    note.path, f"it is linked to both {name} and {other.name}; {name} has it"
                )
        return chosen

    def _character(self, note: VaultNote, faction: int | None) -> None:
        if old := self._old(note):
            self._claim(note, old)
        else:
            self._new(note, CharacterNoted(self._roster.next_id, note.name, ""))
        character = self._ids[id(note)]
        if faction and self._is_open(("member", character)):
            self._add(Joined(character, faction), "member")

    def _is_open(self, question: tuple[object, ...]) -> bool:
        """True only once, and never if play has settled it."""
        is_open = question not in self._settled
        self._settled.add(question)
        return is_open

    def _places(self) -> None:
        notes, places = self._notes("place"), self._play.state.board.places
        holders = self._one_each("place", "holder", "seat")
        neighbours: dict[int, list[VaultNote]] = {id(note): [] for note in notes}
        for note in notes:
            for other in self._vault.linked(note, "neighbour", "place"):
                neighbours[id(note)].append(other)
                neighbours[id(other)].append(note)
        # If the map cannot hold them all, those that are in play come first.
        notes.sort(key=lambda note: not neighbours[id(note)] and id(note) not in holders)
        for note in notes:
            old, holder = self._old(note), holders.get(id(note))
            if not old and len(places) >= MOST_PLACES:
                self._vault.left[f"Past the map's {MOST_PLACES} places"].append(note.name)
                continue
            linked = tuple(self._borders(note, old or self._roster.next_id, neighbours[id(note)]))
            self.added["border"] += len(linked)
            if not old:
                self._new(note, PlaceSet(self._roster.next_id, note.name, holder, linked))
            else:
                self._claim(note, old)
                if linked:
                    self._play.record(PlaceSet(old, self._roster[old], linked=linked))
            if holder and self._is_open(("holder", self._ids[id(note)])):
                self.added["holding"] += 1
                if old:
                    hand_over(self._play, old, holder)
        if self.names["place"] or self.added["border"]:
            lay_out_map(self._play)
            if len(places) > 1 and not any(place.neighbours for place in places.values()):
                self.remarks.append(
                    "No borders were found. Give places a `borders` field, or use /place."
                )

    def _borders(self, note: VaultNote, place: int, neighbours: list[VaultNote]) -> Iterator[int]:
        """With the places entered so far; a later one brings its own."""
        places = self._play.state.board.places
        room = MOST_NEIGHBOURS - (len(places[place].neighbours) if place in places else 0)
        for each in neighbours:
            other = self._current(each)
            if other and other != place and self._is_open(_pair(place, other)):
                if room > 0 and len(places[other].neighbours) < MOST_NEIGHBOURS:
                    room -= 1
                    yield other
                else:
                    reason = f"Past a place's {MOST_NEIGHBOURS} neighbours"
                    self._vault.left[reason].append(f"{note.name} to {each.name}")

    def _relations(self) -> None:
        said: dict[tuple[object, ...], str] = {}
        for how in ("hostile", "allied"):
            for note in self._notes("faction"):
                for other in self._vault.linked(note, how, "faction"):
                    a, b = self._current(note), self._current(other)
                    if not a or not b or a == b:
                        continue
                    if said.setdefault(_pair(a, b), how) != how:
                        self._vault.warn(note.path, f"{other.name} is an enemy too, so no ally")
                    elif self._is_open(_pair(a, b)):
                        self._add(RelationSet(a, b, how), "relation")

    def _thread_or_clock(self, note: VaultNote) -> None:
        if old := self._old(note):
            self._claim(note, old)
        elif note.kind == "thread":
            self._new(note, ThreadOpened(self._roster.next_id, note.name))
        else:
            size, filled = (whole_number("".join(note.fields[x][:1])) or 0 for x in _CLOCK_FIELDS)
            if 0 < size <= LARGEST_CLOCK and 0 <= filled <= size:
                self._new(note, ClockSet(self._roster.next_id, note.name, size, filled))
            else:
                needs = f"`segments` from 1 to {LARGEST_CLOCK}, and no more `progress` than that"
                self._vault.warn(note.path, f"a clock needs {needs}; it was left out")


def _former_names(past: Sequence[Event]) -> Iterator[tuple[int, str]]:
    """Each name that /rename has replaced. Only a replay tells, so none is made without need."""
    if any(isinstance(event, Renamed) for event in past):
        state = State()
        for event in (effect for each in past for effect in each.with_effects()):
            if isinstance(event, Renamed):
                yield event.id, state.roster.entries[event.id].name
            event.apply(state)


def _pair(a: int, b: int) -> tuple[object, ...]:
    return "pair", min(a, b), max(a, b)
