"""Goes through the pages, and gathers facts, ties and history."""

from itertools import count

from regnal.engine.event import Event
from regnal.engine.state import State
from regnal.export.align import Telling
from regnal.export.record.land import Land
from regnal.export.record.model import Fact, Happening, Subject
from regnal.export.record.subjects import Subjects
from regnal.export.record.war import War
from regnal.systems.board import events as board
from regnal.systems.factions import action_events as actions
from regnal.systems.factions.model import Realm
from regnal.systems.factions.turn_events import TurnBegan
from regnal.systems.showdown import events as showdowns
from regnal.systems.world import changes
from regnal.systems.world import events as world
from regnal.systems.world.model import PLACE, SIGN_NAMES
from regnal.text.words import sentence

_RELATIONS = {
    "allied": "Allied with",
    "friendly": "Friendly with",
    "wary": "Wary of",
    "hostile": "Hostile to",
}


class Record:
    """Of earlier sessions than those chosen it keeps only what still holds."""

    def __init__(self, today: State, sessions: range) -> None:
        self.subjects = Subjects(today)
        self.war, self.land = War(self.subjects), Land(self.subjects)
        self.has_places = bool(today.roster.ever(PLACE))
        self._sessions = sessions
        self._titles: dict[int, str] = {}
        self._actions: dict[int, Happening] = {}
        self._facts: dict[int, tuple[Subject, Fact]] = {}
        self._members: dict[Subject, Subject | None] = {}
        self._relations: dict[tuple[Subject, Subject], str] = {}
        self._stakes = ""
        self._anchors = count(1)

    def turn_title(self, number: int) -> str:
        return self._titles.get(number, f"Turn {number}") if number else "At the start"

    def read(self, telling: Telling, state: State) -> None:
        moment = telling.moment
        chosen = moment.session in self._sessions
        for new in self.subjects.meet((*moment.concerns, *_named(moment.event)), telling, state):
            (self.land if new.kind == PLACE else self.war).add(new, state)
        if isinstance(moment.event, TurnBegan):
            if telling.heading:
                self._titles[state.turn] = telling.heading.lines[0]
            if chosen:
                self.land.note_view(state.turn - 1, state)
        if telling.mechanics:
            self.war.read(telling, state)
            self.land.read(telling, state, is_chosen=chosen)
            self._note_state(telling, state)
        if chosen:
            self.war.note_turn(state)
            self._note_history(telling, state)

    def finish(self, state: State) -> None:
        """Ties each thing to the others, as they stand at the end."""
        self.land.note_view(state.turn, state)
        self.land.tie()
        self.war.tie()
        for member, faction in self._members.items():
            if faction:
                member.tie("Faction", faction)
                faction.tie("Members", member)
        for (one, other), relation in self._relations.items():
            if relation in _RELATIONS and one.closed is None and other.closed is None:
                one.tie(_RELATIONS[relation], other)

    def _note_state(self, telling: Telling, state: State) -> None:
        get = self.subjects.get
        match event := telling.moment.event:
            case world.CharacterNoted() if character := get(event.character):
                character.about = telling.words(event.note) or character.about
            case world.Joined() if character := get(event.character):
                self._members[character] = get(event.faction)
            case board.RelationSet() if (a := get(event.a)) and (b := get(event.b)):
                self._relations[a, b] = self._relations[b, a] = event.relation
            case changes.FactRecorded() if about := get(event.about):
                if text := telling.words(event.text):
                    kind = SIGN_NAMES[event.sign] if event.sign else ""
                    about.facts.append(Fact(text, state.turn, kind, event.fortifies))
                    self._facts[event.fact] = about, about.facts[-1]
            case world.FactSigned() if event.fact in self._facts:
                self._facts[event.fact][1].kind = SIGN_NAMES[event.sign]
            case changes.FactStruck() if event.fact in self._facts:
                about, fact = self._facts[event.fact]
                fact.struck = state.turn
                if telling.moment.session not in self._sessions:
                    about.facts.remove(fact)

    def _note_history(self, telling: Telling, state: State) -> None:
        moment, block = telling.moment, telling.mechanics
        match event := moment.event:
            case actions.ActionNarrated() if action := self._actions.get(event.action):
                action.story = telling.story
                return
            case actions.SeenResult() if action := self._actions.get(event.action):
                action.success = event.success
                if block:
                    action.session, action.anchor = moment.session, block.anchor
                return
            case showdowns.ShowdownCalled():
                self._stakes = telling.heading.lines[0] if telling.heading else ""
        if not block or not moment.summary:
            return
        block.anchor = block.anchor or f"event-{next(self._anchors)}"
        happening = Happening(state.turn, moment.session, block.anchor, block.says, telling.story)
        if isinstance(event, actions.SeenResult) and block.roll:
            played = state[Realm].turn.action(event.action)
            happening.text, happening.success = block.roll.aim, event.success
            happening.actor, happening.cost = self.subjects.get(played.faction), played.cost
            self._actions[event.action] = happening
            self.war.note_action(happening)
        elif isinstance(event, showdowns.ShowdownWon):
            happening.text = f"{sentence(self._stakes)} {block.report}".strip()
        for subject in self.subjects.among(moment.concerns):
            subject.history.append(happening)


def _named(event: Event) -> tuple[int, ...]:
    """Those that a passage names, though it does not join their history."""
    match event:
        case changes.FactRecorded():
            return (event.about,)
        case world.CharacterNoted():
            return (event.character,)
        case showdowns.ShowdownCalled():
            return tuple(stake.who for stake in event.cast)
        case board.PlaceSet():
            return *event.linked, *filter(None, [event.holder])
    return ()
