"""The past of facts, actions and showdowns, for dossiers and the JSON."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from regnal import events
from regnal.state.model import Argument, Phase, Sides, Sign
from regnal.text.matching import long_words
from regnal.text.passage import Mechanics
from regnal.text.rows import plain
from regnal.text.words import sentence


class FactHistory(Struct):
    about: int
    text: str
    turn: int
    sign: Sign | None
    struck: int | None = None  # the turn


def fact_histories(timeline: events.Timeline) -> dict[int, FactHistory]:
    """Returns every fact that ever held, by id."""
    facts = {}
    for moment, fact in timeline.of(events.FactRecorded):
        about = timeline.state.roster.final(fact.about)
        facts[fact.fact] = FactHistory(about, fact.text, moment.turn, fact.sign)
    for moment in timeline.moments:
        match event := moment.event:
            case events.FactStruck() if event.fact in facts and not moment.superseded:
                facts[event.fact].struck = moment.turn
            case events.FactSigned() if event.fact in facts:
                facts[event.fact].sign = event.sign
    return facts


class RolledAction(Struct):
    turn: int
    phase: Phase
    declared: events.ActionDeclared
    involves: tuple[int, ...]  # the faction and its opponents
    pros: tuple[Argument, ...]
    cons: tuple[Argument, ...]
    die: int
    success: bool
    narration: str | None = None  # None until it has been asked for
    changes: list[str] = []  # in the journal's words, if the timeline has them


class ConflictHistory(Struct):
    sides: Sides
    outcome: str = ""
    is_open: bool = True


class FactionHistory:
    def __init__(self, timeline: events.Timeline) -> None:
        self.actions: dict[int, RolledAction] = {}
        self.conflicts: dict[int, ConflictHistory] = {}
        self.sources: dict[int, RolledAction | None] = {}  # by fact
        self.argued: dict[int, list[tuple[RolledAction, str]]] = {}  # by fact, with the side
        declared = {event.action: event for _, event in timeline.of(events.ActionDeclared)}
        projects = (event for _, event in timeline.of(events.ProjectSet))
        seen = {event.project for event in projects if not event.now.hidden}
        for id, each in declared.items():
            if (work := each.hidden) and work.move.target in seen:
                shown = replace(each, aim=work.words, move=work.move, reason=work.why)
                declared[id] = replace(shown, hidden=None)
        for _, lost in timeline.of(events.LeaderLost):
            declared[lost.action] = replace(declared[lost.action], led_by=None, aim=lost.aim)
        phase: Phase = "scenes"
        this_turn: list[RolledAction] = []
        caused: dict[int, RolledAction | None] = {}  # by fact
        effects: Sequence[events.Event] = ()  # of the latest roll or narration
        for moment in timeline.moments:
            if any(moment.event is each for each in effects) and not moment.superseded:
                lines = (each.line for each in moment.blocks if isinstance(each, Mechanics))
                this_turn[-1].changes += (sentence(plain(line)) for line in lines)
            match event := moment.event:
                case events.TurnBegan():
                    this_turn = []
                case events.PhaseBegan():
                    phase = event.phase
                case events.ActionRolled() | events.UnseenRolled():
                    this_turn.append(self._rolled(moment.turn, phase, declared, event))
                case events.ActionRerolled():
                    this_turn[-1].die, this_turn[-1].success = event.die, event.success
                case events.ActionNarrated():
                    this_turn[-1].narration = event.text
                case events.FactRecorded():
                    is_caused = event.fact in caused
                    source = caused[event.fact] if is_caused else _source(event, this_turn)
                    self.sources[event.fact] = source
                case events.ConflictSet():
                    self.conflicts[event.conflict] = ConflictHistory(event.sides)
                case events.ConflictSettled():
                    conflict = self.conflicts[event.conflict]
                    conflict.outcome, conflict.is_open = event.outcome, False
                case events.FactionRetired():
                    for conflict in self.conflicts.values():
                        if conflict.is_open:
                            conflict.sides = conflict.sides.without(event.faction)
            is_of_an_action = isinstance(event, events.ActionResult | events.ActionNarrated)
            action = this_turn[-1] if is_of_an_action else None
            effects = event.effects if is_of_an_action else effects
            facts = (it for it in event.effects if isinstance(it, events.FactRecorded))
            caused |= {it.fact: action for it in facts}

    def _rolled(
        self,
        turn: int,
        phase: Phase,
        declarations: dict[int, events.ActionDeclared],
        roll: events.ActionRolled | events.UnseenRolled,
    ) -> RolledAction:
        declared = declarations[roll.action]
        others = self.conflicts[declared.conflict].sides.everyone if declared.conflict else ()
        involves = declared.faction, *others
        result = roll.pros, roll.cons, roll.die, roll.success
        action = RolledAction(turn, phase, declared, involves, *result)
        if declared.hidden:
            return action
        self.actions[roll.action] = action
        for side, arguments in (("for", roll.pros), ("against", roll.cons)):
            for fact in filter(None, (argument.fact for argument in arguments)):
                self.argued.setdefault(fact, []).append((action, side))
        return action


def _source(fact: events.FactRecorded, actions: list[RolledAction]) -> RolledAction | None:
    """Returns the action that a fact most likely came from. It may be typed a few actions late."""

    def likelihood(action: RolledAction) -> tuple[int, bool, bool, bool]:
        shared = long_words(fact.text) & long_words(f"{action.declared.aim} {action.narration}")
        involved = fact.about in action.involves
        at_hand = action.narration is None
        return len(shared), at_hand and involved, fact.about == action.declared.faction, involved

    return max((a for a in actions[::-1] if not a.declared.hidden), key=likelihood, default=None)


class Card(Struct):
    who: int
    card: str
    narration: str = ""


class ShowdownHistory(Struct):
    stakes: str
    cast: list[int]
    cards: list[Card] = []
    winner: int | None = None
    final_word: str = ""
    turn: int = 0
    changes: tuple[str, ...] = ()


def showdown_histories(timeline: events.Timeline) -> list[ShowdownHistory]:
    final, showdowns = timeline.state.roster.final, []
    for moment in timeline.moments:
        match event := moment.event:
            case events.ShowdownCalled():
                cast = [final(member.who) for member in event.cast]
                showdowns.append(ShowdownHistory(event.stakes, cast, turn=moment.turn))
            case events.CardDrawn():
                showdowns[-1].cards.append(Card(final(event.who), event.card))
            case events.CardRedrawn():
                showdowns[-1].cards[-1].card = event.card
            case events.CardNarrated():
                showdowns[-1].cards[-1].narration = event.text
            case events.ShowdownWon():
                showdowns[-1].winner = final(event.winner)
                showdowns[-1].final_word, showdowns[-1].changes = event.final_word, event.said
            case events.ShowdownAbandoned():
                showdowns.pop()
    return showdowns
