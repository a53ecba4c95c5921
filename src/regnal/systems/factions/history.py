"""Actions, conflicts and the sources of facts, gathered from the timeline."""

from msgspec import Struct
from msgspec.structs import replace

from regnal.engine.timeline import Timeline
from regnal.systems.factions import action_events, events, turn_events
from regnal.systems.factions.model import Argument, Phase, Sides
from regnal.systems.world.changes import FactRecorded, ProjectSet
from regnal.text.matching import long_words


class RolledAction(Struct):
    turn: int
    phase: Phase
    declared: action_events.ActionDeclared
    involves: tuple[int, ...]  # the faction and its opponents
    pros: tuple[Argument, ...]
    cons: tuple[Argument, ...]
    die: int
    success: bool
    narration: str | None = None  # None until it has been asked for


class ConflictHistory(Struct):
    sides: Sides
    outcome: str = ""
    is_open: bool = True


class FactionHistory:
    def __init__(self, timeline: Timeline) -> None:
        self.actions: dict[int, RolledAction] = {}
        self.conflicts: dict[int, ConflictHistory] = {}
        self.sources: dict[int, RolledAction | None] = {}  # by fact
        self.argued: dict[int, list[tuple[RolledAction, str]]] = {}  # by fact, with the side
        declared = {event.action: event for _, event in timeline.of(action_events.ActionDeclared)}
        seen = {event.project for _, event in timeline.of(ProjectSet) if not event.now.hidden}
        for id, each in declared.items():
            if (work := each.hidden) and work.move.target in seen:
                declared[id] = replace(
                    each, aim=work.words, move=work.move, reason=work.why, hidden=None
                )
        for _, lost in timeline.of(action_events.LeaderLost):
            declared[lost.action] = replace(declared[lost.action], led_by=None, aim=lost.aim)
        phase: Phase = "scenes"
        this_turn: list[RolledAction] = []
        caused: dict[int, RolledAction | None] = {}  # by fact
        for moment in timeline.moments:
            match event := moment.event:
                case turn_events.TurnBegan():
                    this_turn = []
                case turn_events.PhaseBegan():
                    phase = event.phase
                case action_events.ActionRolled() | action_events.UnseenRolled():
                    this_turn.append(self._rolled(moment.turn, phase, declared, event))
                case action_events.ActionRerolled():
                    this_turn[-1].die, this_turn[-1].success = event.die, event.success
                case action_events.ActionNarrated():
                    this_turn[-1].narration = event.text
                case FactRecorded():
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
            action = this_turn[-1] if isinstance(event, action_events.ActionResult) else None
            caused |= {it.fact: action for it in event.effects if isinstance(it, FactRecorded)}

    def _rolled(
        self,
        turn: int,
        phase: Phase,
        declarations: dict[int, action_events.ActionDeclared],
        roll: action_events.ActionRolled | action_events.UnseenRolled,
    ) -> RolledAction:
        declared = declarations[roll.action]
        others = self.conflicts[declared.conflict].sides.everyone if declared.conflict else ()
        involves = declared.faction, *others
        action = RolledAction(
            turn, phase, declared, involves, roll.pros, roll.cons, roll.die, roll.success
        )
        if declared.hidden:
            return action
        self.actions[roll.action] = action
        for side, arguments in (("for", roll.pros), ("against", roll.cons)):
            for fact in filter(None, (argument.fact for argument in arguments)):
                self.argued.setdefault(fact, []).append((action, side))
        return action


def _source(fact: FactRecorded, actions: list[RolledAction]) -> RolledAction | None:
    """A fact is often typed a few actions late, so the latest action is only the last resort."""

    def likelihood(action: RolledAction) -> tuple[int, bool, bool, bool]:
        shared = long_words(fact.text) & long_words(f"{action.declared.aim} {action.narration}")
        involved = fact.about in action.involves
        at_hand = action.narration is None
        return len(shared), at_hand and involved, fact.about == action.declared.faction, involved

    return max((a for a in actions[::-1] if not a.declared.hidden), key=likelihood, default=None)
