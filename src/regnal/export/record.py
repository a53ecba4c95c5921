"""The campaign as its pages tell it, for the site and the vault.

What the player has reworded is reworded here, and what they have cut never happened.
"""

from collections import defaultdict
from itertools import count

from regnal.engine.roster import Roster
from regnal.engine.state import State
from regnal.export.align import Telling
from regnal.export.subjects import Arrangement, Fact, Front, Happening, Subject, Turn
from regnal.systems.factions import action_events as actions
from regnal.systems.factions import events as factions
from regnal.systems.factions import turn_events as turns
from regnal.systems.factions.model import Realm, Sides
from regnal.systems.showdown import events as showdowns
from regnal.systems.world import changes
from regnal.systems.world import events as world
from regnal.systems.world.model import CHARACTER, CONFLICT, FACTION
from regnal.text.words import sentence

KINDS = (FACTION, CONFLICT, CHARACTER)


class Record:
    """Of earlier sessions than those chosen it keeps only what still holds."""

    def __init__(self, roster: Roster, sessions: range) -> None:
        self.subjects: dict[int, Subject] = {}
        self.turns: dict[int, Turn] = {}
        # By turn, each way that the sides stood while something was attempted.
        self.arrangements: list[tuple[int, Arrangement]] = []
        self._sessions = sessions
        self._final = roster.final
        self._colours = {id: place for place, id in enumerate(roster.ever(FACTION))}
        self._aliases: dict[int, list[int]] = defaultdict(list)
        for id in roster.entries:
            self._aliases[roster.final(id)].append(id)
        self._played_names: dict[int, str] = {}
        self._titles: dict[int, str] = {}
        self._actions: dict[int, Happening] = {}
        self._facts: dict[int, Fact] = {}
        self._stakes = ""
        self._anchors = count(1)
        self._open: dict[int, Subject] = {}  # factions and conflicts
        self._sides: dict[int, Sides] = {}

    def of_kind(self, kind: str) -> list[Subject]:
        """All but those that had gone before the chosen sessions."""
        everyone = (each for _, each in sorted(self.subjects.items()) if each.kind == kind)
        return [each for each in everyone if each.closed is None or each.history]

    def turn_title(self, number: int) -> str:
        return self._titles.get(number, f"Turn {number}") if number else "At the start"

    def read(self, telling: Telling, state: State) -> None:
        moment = telling.moment
        chosen = moment.session in self._sessions
        concerned = [s for id in moment.concerns if (s := self._meet(id, telling, state))]
        if isinstance(moment.event, turns.TurnBegan) and telling.heading:
            self._titles[state.turn] = telling.heading.lines[0]
        if chosen and state[Realm].in_turn and state.turn not in self.turns:
            self.arrangements.append((state.turn, self.arrangement()))
            self.turns[state.turn] = Turn(state.turn, self.arrangements[-1][1].factions)
        if telling.mechanics and not moment.superseded:
            self._note_state(telling, state)
        if chosen:
            self._note_history(telling, state, concerned)

    def finish(self) -> None:
        """Ties each thing to the others, as they stand at the end."""
        for subject in self.subjects.values():
            subject.facts = [fact for fact in subject.facts if fact.text]
        for conflict in self.of_kind(CONFLICT):
            sides = self._sides.get(conflict.id, Sides((), ()))
            for label, ids in (("Attacking", sides.attackers), ("Defending", sides.defenders)):
                for faction in self._listed(ids):
                    conflict.ties.setdefault(label, []).append(faction)
                    if conflict.closed is None:
                        faction.ties.setdefault(f"{label} in", []).append(conflict)

    def arrangement(self) -> Arrangement:
        present = [each for _, each in sorted(self._open.items()) if each.kind == FACTION]
        fronts = [
            Front(conflict, self._listed(sides.attackers), self._listed(sides.defenders))
            for id, conflict in self._open.items()
            if (sides := self._sides.get(id)) is not None
        ]
        return Arrangement(present, fronts)

    def _listed(self, ids: tuple[int, ...]) -> list[Subject]:
        return [self.subjects[id] for id in ids if id in self._open or self._has_history(id)]

    def _has_history(self, id: int) -> bool:
        return id in self.subjects and bool(self.subjects[id].history)

    def _meet(self, id: int, telling: Telling, state: State) -> Subject | None:
        """A thing is published once a page names it, and under the name that the page gives."""
        id = self._final(id)
        for alias in self._aliases[id]:
            named = state.roster.entries.get(alias)
            if not named or named.kind not in KINDS or self._played_names.get(alias) == named.name:
                continue
            if name := telling.words(named.name):
                fresh = Subject(id, named.kind, name, self._colours.get(id))
                subject = self.subjects.setdefault(id, fresh)
                if alias == id or id not in self._played_names:
                    subject.name = name
                subject.names.append(name)
                self._played_names[alias] = named.name
                if subject is fresh and named.current and named.kind in (FACTION, CONFLICT):
                    self._open[id] = subject
                    self._take_sides(subject, state)
        return self.subjects.get(id)

    def _take_sides(self, conflict: Subject, state: State) -> None:
        if conflict.id in state[Realm].conflicts:
            self._sides[conflict.id] = state[Realm].conflicts[conflict.id]

    def _note_state(self, telling: Telling, state: State) -> None:
        def meet(id: int) -> Subject | None:
            return self._meet(id, telling, state)

        match event := telling.moment.event:
            case factions.FactionSet() if faction := meet(event.faction):
                faction.about, faction.closed = telling.words(event.goal), None
                self._open[faction.id] = faction
            case factions.ConflictSet() if conflict := meet(event.conflict):
                conflict.about, conflict.closed = "", None
                self._open[conflict.id] = conflict
                self._take_sides(conflict, state)
            case factions.FactionRetired() if faction := meet(event.faction):
                faction.closed = state.turn
                self._open.pop(faction.id, None)
                for id in self._open.keys() & self._sides.keys():
                    self._sides[id] = self._sides[id].without(faction.id)
            case factions.ConflictSettled() if conflict := meet(event.conflict):
                conflict.about, conflict.closed = telling.story, state.turn
                self._open.pop(conflict.id, None)
            case world.CharacterNoted() if character := meet(event.character):
                character.about = telling.words(event.note) or character.about
            case changes.FactRecorded() if (about := meet(event.about)) and telling.words(
                event.text
            ):
                self._facts[event.fact] = Fact(telling.words(event.text), state.turn)
                about.facts.append(self._facts[event.fact])
            case changes.FactStruck() if fact := self._facts.get(event.fact):
                fact.struck = state.turn
                if telling.moment.session not in self._sessions:
                    fact.text = ""
            case showdowns.ShowdownCalled():
                for stake in event.cast:
                    meet(stake.who)

    def _note_history(self, telling: Telling, state: State, concerned: list[Subject]) -> None:
        moment, block = telling.moment, telling.mechanics
        match event := moment.event:
            case actions.ActionNarrated() if action := self._actions.get(event.action):
                action.story = telling.story
                return
            case actions.ActionResult() if action := self._actions.get(event.action):
                action.success = event.success
                if block:
                    action.session, action.anchor = moment.session, block.anchor
                return
            case showdowns.ShowdownCalled():
                self._stakes = telling.heading.lines[0] if telling.heading else ""
        if not block or not moment.summary or (moment.superseded and not block.roll):
            return
        block.anchor = block.anchor or f"event-{next(self._anchors)}"
        happening = Happening(state.turn, moment.session, block.anchor, block.says, telling.story)
        if isinstance(event, actions.ActionResult) and block.roll:
            played = state[Realm].turn.action(event.action)
            happening.text, happening.success = block.roll.aim, event.success
            happening.actor, happening.cost = self.subjects.get(played.faction), played.cost
            self._actions[event.action] = happening
            self._note_action(self.turns[state.turn], happening)
        elif isinstance(event, showdowns.ShowdownWon):
            happening.text = f"{sentence(self._stakes)} {block.report}".strip()
        elif isinstance(event, changes.FactRecorded | changes.FactStruck):
            return  # they have a list of their own
        for subject in concerned:
            subject.history.append(happening)

    def _note_action(self, turn: Turn, action: Happening) -> None:
        if not turn.actions:
            self.arrangements.pop()  # nothing was attempted as the sides stood at first
        if self.arrangements[-1:] != [now := (turn.number, self.arrangement())]:
            self.arrangements.append(now)
        turn.actions.append(action)
