"""The whole past, gathered from the events for the dossier, the JSON and the site."""

from msgspec import Struct

from regnal.campaign.history import History
from regnal.engine.event import Event
from regnal.engine.state import State
from regnal.systems.factions import events as factions
from regnal.systems.factions import turn_events as turns
from regnal.systems.factions.model import Action, Argument, Realm, Sides
from regnal.systems.showdown import events as showdowns
from regnal.systems.world import events as world
from regnal.systems.world.model import FACTION


class Deed(Struct):
    """An action that has been rolled."""

    session: int
    turn: int
    action: Action
    pros: tuple[Argument, ...]
    cons: tuple[Argument, ...]
    title: str  # as the journal has it, under the names of the time
    narration: str = ""


class FactStory(Struct):
    about: int
    text: str
    turn: int
    source: Deed | None
    struck: int | None = None  # the turn
    argued: list[tuple[Deed, str]] = []  # and on which side


class TurnStory(Struct):
    number: int
    date: str
    session: int
    factions: list[int]
    conflicts: dict[int, Sides]  # all that were open at some time in it


class Card(Struct):
    who: int
    card: str
    narration: str = ""


class ShowdownStory(Struct):
    turn: int
    stakes: str
    cast: list[int]
    cards: list[Card] = []
    winner: int | None = None
    final_word: str = ""


class ConflictStory(Struct):
    sides: Sides
    opened: int  # the turn
    settled: int | None = None
    settled_session: int = 0
    settled_as: str = ""  # its name at the time
    outcome: str = ""


class Moment(Struct):
    """Anything else worth a line in the dossiers of those it concerns."""

    turn: int
    concerns: tuple[int, ...]
    event: Event


class Annals:
    def __init__(self, history: History) -> None:
        self.state = history.state
        self.sessions = history.session.number
        self.deeds: list[Deed] = []
        self.facts: dict[int, FactStory] = {}
        self.turns: list[TurnStory] = []
        self.showdowns: list[ShowdownStory] = []
        self.conflicts: dict[int, ConflictStory] = {}
        self.timeline: list[Deed | ShowdownStory | Moment] = []
        self._just_resolved: Deed | None = None
        for session, event, state in history.replay():
            self._note_turns(session, event, state)
            self._note_showdowns(event, state)
            self._note_realm(session, event, state)

    def _note_turns(self, session: int, event: Event, state: State) -> None:
        realm = state[Realm]
        match event:
            case turns.TurnBegan():
                present, conflicts = state.roster.current(FACTION), dict(realm.conflicts)
                self.turns.append(TurnStory(event.number, event.date, session, present, conflicts))
                self._just_resolved = None
            case turns.ActionRolled():
                action = realm.turn.action(event.action)  # a reroll changes it in place
                title = f"{state.roster[action.faction]}: {action.aim}"
                deed = Deed(session, state.turn, action, event.pros, event.cons, title)
                self.deeds.append(deed)
                self.timeline.append(deed)
                self._just_resolved = deed
                for side, arguments in (("for", event.pros), ("against", event.cons)):
                    for fact in filter(None, (argument.fact for argument in arguments)):
                        self.facts[fact].argued.append((deed, side))
            case turns.ActionNarrated():
                self.deeds[-1].narration = event.text
            case world.FactRecorded():
                fact_story = FactStory(event.about, event.text, state.turn, self._just_resolved)
                self.facts[event.fact] = fact_story
            case world.FactStruck():
                self.facts[event.fact].struck = state.turn

    def _note_showdowns(self, event: Event, state: State) -> None:
        match event:
            case showdowns.ShowdownCalled():
                cast = [stake.who for stake in event.cast]
                self.showdowns.append(ShowdownStory(state.turn, event.stakes, cast))
            case showdowns.CardDrawn():
                self.showdowns[-1].cards.append(Card(event.who, event.card))
            case showdowns.CardRedrawn():
                self.showdowns[-1].cards[-1].card = event.card
            case showdowns.CardNarrated():
                self.showdowns[-1].cards[-1].narration = event.text
            case showdowns.ShowdownWon():
                showdown = self.showdowns[-1]
                showdown.winner, showdown.final_word = event.winner, event.final_word
                self.timeline.append(showdown)
            case showdowns.ShowdownAbandoned():
                self.showdowns.pop()

    def _note_realm(self, session: int, event: Event, state: State) -> None:
        realm = state[Realm]
        turn = state.turn
        concerns: tuple[int, ...]
        match event:
            case factions.FactionSet():
                concerns = (event.faction,)
                if realm.in_turn and event.faction not in self.turns[-1].factions:
                    self.turns[-1].factions.append(event.faction)
            case factions.ConflictSet():
                concerns = event.conflict, *event.sides.attackers, *event.sides.defenders
                before = self.conflicts.get(event.conflict)
                opened = before.opened if before else turn + (not realm.in_turn)
                self.conflicts[event.conflict] = ConflictStory(event.sides, opened)
                if realm.in_turn:
                    self.turns[-1].conflicts[event.conflict] = event.sides
            case factions.ConflictSettled():
                story = self.conflicts[event.conflict]
                story.settled, story.settled_session, story.outcome = turn, session, event.outcome
                story.settled_as = state.roster[event.conflict]
                concerns = event.conflict, *story.sides.attackers, *story.sides.defenders
            case factions.FactionRetired():
                concerns = (event.faction,)
                for conflict, sides in realm.conflicts.items():
                    self.conflicts[conflict].sides = sides
            case factions.TokensGiven():
                concerns = event.giver, event.receiver
            case world.Renamed():
                concerns = (event.id,)
            case _:
                return
        self.timeline.append(Moment(turn, concerns, event))
