"""Records a vault's factions, characters, heroes, places, threads and clocks as events."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from regnal import events
from regnal.engine.play import Play
from regnal.game.rules.places import MOST_NEIGHBOURS, MOST_PLACES, hand_over, lay_out_map
from regnal.game.rules.sheets import MOST_NUMBERS
from regnal.game.rules.story import turn_on_moves
from regnal.game.rules.world import LARGEST_CLOCK
from regnal.importer import sheets
from regnal.importer.note import VaultNote
from regnal.importer.vault import Vault, aliases
from regnal.state.model import HEIR, LEADER, State
from regnal.state.sheets import Number
from regnal.tables.note_syntax import words
from regnal.tables.vocabulary import Field, Kind, word_key
from regnal.text.matching import name_key
from regnal.text.private import public
from regnal.text.words import shorten, whole_number

INCOME = 1
LONGEST_DESCRIPTION = 2_000
_CLOCK_FIELDS: tuple[Field, Field] = ("size", "filled")
_OFFICES: dict[str, Field] = {LEADER: "leader", HEIR: "heir"}


class WorldImport:
    """Adds what the notes say, and never overrides what the `past` events have settled."""

    def __init__(self, play: Play, vault: Vault, past: Sequence[events.Event]) -> None:
        self.added = Counter[str]()
        self.names: dict[str, list[str]] = defaultdict(list)
        self._play, self._vault, self._roster = play, vault, play.state.roster
        self._ids: dict[VaultNote, int] = {}
        self._settled: set[tuple[object, ...]] = set()
        self._by_note: dict[tuple[object, str], int] = {}  # by kind and name
        self._by_name: dict[tuple[object, str], int] = {}
        for thing, entry in self._roster.entries.items():
            self._by_name[entry.kind, name_key(public(entry.name))] = self._roster.final(thing)
        self._by_former_name: dict[tuple[object, str], int] = {}
        for thing, name in _former_names(past):
            key = self._roster.kind_of(thing), name_key(public(name))
            self._by_former_name[key] = self._roster.final(thing)
        self._imported: set[int] = set()
        for event in past:
            for each in event.with_effects():
                self._remember(each)

    def _remember(self, event: events.Event) -> None:
        final = self._roster.final
        match event:
            case events.NoteImported():  # so that a note finds its subject after a /rename
                key = self._roster.kind_of(event.about), name_key(event.name)
                self._by_note[key] = final(event.about)
                self._imported.add(final(event.about))
            case events.Joined():
                self._settled.add(("member", final(event.character)))
            case events.FateSet() | events.HeroChosen() | events.Went() | events.Appointed():
                self._settled.add((type(event), final(event.character)))
            case events.NumbersSet():
                names = (name_key(each.name) for each in (*event.numbers, *event.removed))
                self._settled |= {("number", final(event.who), name) for name in names}
            case events.PlaceTaken():
                self._settled.add(("holder", final(event.place)))
            case events.PlaceSet():
                self._settled |= {_pair(final(event.place), final(each)) for each in event.linked}
                if event.holder:
                    self._settled.add(("holder", final(event.place)))
            case events.RelationSet():
                self._settled.add(_pair(event.a, event.b))

    def enter(self, turns: int | None) -> None:
        if turns is not None:
            self._count_turns(turns)
        for note in self._notes("faction"):
            self._faction(note)
        factions = self._factions_of("character", "faction", "leader", "heir", "member")
        for note in self._notes("character"):
            self._character(note, factions.get(note))
        self._offices(factions)
        self._places()
        self._heroes()
        self._relations()
        for note in self._notes("thread") + self._notes("clock"):
            self._thread_or_clock(note)
        of_the_board = events.PlaceSet | events.RelationSet
        if any(isinstance(event, of_the_board) for event in self._play.events):
            turn_on_moves(self._play)

    def _count_turns(self, turns: int) -> None:
        state = self._play.state
        if turns < state.turn or (turns > state.turn and state.realm.in_turn):
            where = "in" if state.realm.in_turn else "past"
            self._vault.left[f"The campaign is {where} turn {state.turn}"].append(f"--turn {turns}")
        elif turns > state.turn:
            self._add(events.TurnsCounted(turns), "turn", turns - state.turn)

    def _notes(self, kind: Kind) -> list[VaultNote]:
        return [note for note in self._vault.things if note.kind == kind]

    def _add(self, event: events.Event, what: str, number: int = 1) -> None:
        self._play.record(event)
        self.added[what] += number

    def _existing_id(self, note: VaultNote) -> int | None:
        """Returns the id of the note's subject. An alias finds only what no note has claimed."""
        key = note.kind, name_key(note.name)
        others = (self._by_name.get((note.kind, name_key(alias))) for alias in aliases(note))
        by_alias = (each for each in others if each and each not in self._imported)
        by_name = self._by_name.get(key) or self._by_former_name.get(key)
        # When it was last imported, the note may have had no name but its file's.
        by_file = self._by_note.get((note.kind, name_key(note.stem)))
        return self._by_note.get(key) or by_name or by_file or next(by_alias, None)

    def _link_note(self, note: VaultNote, thing: int) -> None:
        """Records that the note is about this thing, with its description and aliases."""
        self._ids[note] = thing
        if (note.kind, name_key(note.name)) in self._by_note:
            return
        self._imported.add(thing)
        description = shorten(words(note.description), LONGEST_DESCRIPTION)
        names = dict.fromkeys([note.name, *aliases(note)])
        others = tuple(name for name in names if name != self._roster[thing])
        self._play.record(events.NoteImported(thing, note.name, description, others))
        self.added["private note"] += bool(description)

    def _create(self, note: VaultNote, event: events.Event) -> None:
        thing = self._roster.next_id
        self._play.record(event)
        self.names[str(note.kind)].append(note.name)
        self._link_note(note, thing)

    def _current_id(self, note: VaultNote) -> int | None:
        thing = self._ids.get(note)
        return thing if thing and self._roster.is_current(thing) else None

    def _faction(self, note: VaultNote) -> None:
        realm, goal = self._play.state.realm, "; ".join(map(words, note.fields["goal"]))
        if not (existing := self._existing_id(note)):
            granted = INCOME if realm.in_turn else 0
            founded = events.FactionSet(self._roster.next_id, note.name, INCOME, goal, granted)
            self._create(note, founded)
            return
        self._link_note(note, existing)
        if goal and not realm.factions[existing].goal and self._current_id(note):
            income = realm.factions[existing].income
            self._add(events.FactionSet(existing, self._roster[existing], income, goal), "goal")

    def _factions_of(self, kind: Kind, own: Field, *theirs: Field) -> dict[VaultNote, int]:
        """Returns each note's faction. Its `own` field beats the faction's fields."""
        vault, chosen = self._vault, dict[VaultNote, int]()
        links = [(n, f) for n in self._notes(kind) for f in vault.linked(n, own, "faction")]
        for other, field in product(self._notes("faction"), theirs):
            for note, remarks in vault.linked_with_remarks(other, field, kind):
                links.append((note, other))
                note.marks += remarks  # such as `leader` or `dead`
                note.marks += [field] if field in _OFFICES.values() else []
        for note, other in links:
            faction = self._current_id(other)
            if faction and (first := chosen.setdefault(note, faction)) != faction:
                name = self._roster[first]
                problem = f"it is linked to both {name} and {other.name}"
                vault.warn(note.path, f"{problem}; {name} has it")
        return chosen

    def _character(self, note: VaultNote, faction: int | None) -> None:
        if existing := self._existing_id(note):
            self._link_note(note, existing)
        else:
            self._create(note, events.CharacterNoted(self._roster.next_id, note.name, ""))
        character = self._ids[note]
        if faction and self._settle(("member", character)):
            self._add(events.Joined(character, faction), "member")
        for fate, marks in self._vault.vocabulary.fates.items():
            if note.is_marked(marks) and self._settle((events.FateSet, character)):
                self._add(events.FateSet(character, fate, 0, is_old=True), "fate")

    def _offices(self, factions: dict[VaultNote, int]) -> None:
        """Appoints each leader and heir who can serve, unless someone holds the office."""
        world, fields = self._play.state.world, self._vault.vocabulary.fields
        filled = {(who.faction, who.office) for who in world.characters.values()}
        for (office, field), (note, faction) in product(_OFFICES.items(), factions.items()):
            who = world.character(id := self._ids[note])
            is_named = any(word_key(mark) in fields[field] for mark in note.marks)
            is_open = (faction, office) not in filled and who.faction == faction
            if (
                is_named
                and is_open
                and who.may_hold_office
                and self._settle((events.Appointed, id))
            ):
                filled.add((faction, office))
                self._add(events.Appointed(id, office), office)

    def _heroes(self) -> None:
        vault, state, vocabulary = self._vault, self._play.state, self._vault.vocabulary
        heroes = [
            note
            for note in self._notes("character")
            if note.is_marked(vocabulary.heroes) and not note.is_marked(vocabulary.not_heroes)
        ]
        numbers = {note: list(sheets.numbers_of(note, vocabulary)) for note in heroes}
        for note in self._notes("thread") if heroes else ():
            ticks = whole_number("".join(note.fields["filled"][:1]))
            owners = vault.linked(note, "owner", "character") or heroes
            if ticks is not None and owners[0] in numbers:
                numbers[owners[0]].append(sheets.track(note.name, ticks))
        for note in heroes:
            if self._settle((events.HeroChosen, hero := self._ids[note])):
                self._play.record(events.HeroChosen(hero))
                self.names["hero"].append(note.name)
            self._sheet(hero, numbers[note])
            for place in map(self._current_id, vault.linked(note, "location", "place")):
                if place and self._settle((events.Went, hero)):
                    self._play.record(events.Went(hero, place))
            if sheets.is_ironsworn(note, vocabulary) and not state.sheets.system:
                self._play.record(events.SystemChosen("ironsworn"))

    def _sheet(self, hero: int, numbers: list[Number]) -> None:
        own = self._play.state.sheets
        fresh = [
            it for it in numbers if it.name and self._settle(("number", hero, name_key(it.name)))
        ]
        fresh = fresh[: max(0, MOST_NUMBERS - len(own.of(hero)))]
        if fresh:
            with_ids = (replace(it, id=id) for id, it in enumerate(fresh, own.numbers_ever + 1))
            self._add(events.NumbersSet(hero, tuple(with_ids)), "number", len(fresh))

    def _settle(self, question: tuple[object, ...]) -> bool:
        """Marks something that play may change as settled. Returns False if it already was."""
        was_unsettled = question not in self._settled
        self._settled.add(question)
        return was_unsettled

    def _places(self) -> None:
        notes, places = self._notes("place"), self._play.state.board.places
        holders = self._factions_of("place", "holder", "seat")
        neighbours: dict[VaultNote, list[VaultNote]] = {note: [] for note in notes}
        for note in notes:
            for other in self._vault.linked(note, "neighbour", "place"):
                neighbours[note].append(other)
                neighbours[other].append(note)
        # If the map cannot hold them all, those that are in play come first.
        notes.sort(key=lambda note: not neighbours[note] and note not in holders)
        for note in notes:
            existing, holder = self._existing_id(note), holders.get(note)
            if existing not in places and len(places) >= MOST_PLACES:
                self._vault.left[f"Past the map's {MOST_PLACES} places"].append(note.name)
                continue
            linked = tuple(self._borders(note, existing or self._roster.next_id, neighbours[note]))
            self.added["border"] += len(linked)
            if not existing:
                self._create(note, events.PlaceSet(self._roster.next_id, note.name, holder, linked))
            else:
                self._link_note(note, existing)
                if linked or existing not in places:
                    name = self._roster[existing]
                    self._play.record(events.PlaceSet(existing, name, linked=linked))
            if holder and self._settle(("holder", self._ids[note])):
                self.added["holding"] += 1
                if existing:
                    hand_over(self._play, existing, holder)
        if any(isinstance(event, events.PlaceSet) for event in self._play.events):
            lay_out_map(self._play)

    def _borders(self, note: VaultNote, place: int, neighbours: list[VaultNote]) -> Iterator[int]:
        """Yields the neighbours entered so far. A later place adds its own borders."""
        places = self._play.state.board.places
        room = MOST_NEIGHBOURS - (len(places[place].neighbours) if place in places else 0)
        for each in neighbours:
            other = self._current_id(each)
            if other in places and other != place and self._settle(_pair(place, other)):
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
                    a, b = self._current_id(note), self._current_id(other)
                    if not a or not b or a == b:
                        continue
                    if said.setdefault(_pair(a, b), how) != how:
                        self._vault.warn(note.path, f"{other.name} is an enemy too, so no ally")
                    elif self._settle(_pair(a, b)):
                        self._add(events.RelationSet(a, b, how), "relation")

    def _thread_or_clock(self, note: VaultNote) -> None:
        if existing := self._existing_id(note):
            self._link_note(note, existing)
        elif note.kind == "thread":
            self._create(note, events.ThreadOpened(self._roster.next_id, note.name))
        else:
            size, filled = (whole_number("".join(note.fields[x][:1])) or 0 for x in _CLOCK_FIELDS)
            if 0 < size <= LARGEST_CLOCK and 0 <= filled <= size:
                self._create(note, events.ClockSet(self._roster.next_id, note.name, size, filled))
            else:
                needs = f"`segments` from 1 to {LARGEST_CLOCK}, and no more `progress` than that"
                self._vault.warn(note.path, f"a clock needs {needs}; it was left out")


def _former_names(past: Sequence[events.Event]) -> Iterator[tuple[int, str]]:
    """Yields each id with a name that /rename has replaced. It replays only after a rename."""
    if any(isinstance(event, events.Renamed) for event in past):
        state = State()
        for event in (effect for each in past for effect in each.with_effects()):
            if isinstance(event, events.Renamed):
                yield event.id, state.roster.entries[event.id].name
            event.apply(state)


def _pair(a: int, b: int) -> tuple[object, ...]:
    return "pair", min(a, b), max(a, b)
