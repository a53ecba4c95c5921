"""Factions, conflicts and actions in a dossier and the JSON."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from regnal.engine.roster import Roster
from regnal.engine.rulebook import Report, Section
from regnal.engine.timeline import Timeline
from regnal.systems.factions import action_events, events, turn_events
from regnal.systems.factions.action_events import verdict
from regnal.systems.factions.events import who_attacks
from regnal.systems.factions.model import Argument, Phase, Realm, Sides
from regnal.systems.world.changes import FactRecorded, ProjectSet
from regnal.systems.world.model import SIGN_NAMES, World
from regnal.systems.world.report import FactHistory, fact_histories
from regnal.text.matching import long_words
from regnal.text.rows import Row, quiet, row
from regnal.text.words import counted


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


def dossier(timeline: Timeline, id: int) -> list[Section]:
    state, history = timeline.state, FactionHistory(timeline)
    current, rows = state.roster.is_current(id), []
    if faction := state[Realm].factions.get(id):
        means = f"{counted(faction.income, 'token')} a turn, {faction.tokens} in hand"
        means = means if current else "retired"
        rows.append(row(f"Goal: {faction.goal or 'none'} ", quiet(f"({means})")))
    if conflict := history.conflicts.get(id):
        sides = who_attacks(state, conflict.sides)
        rows.append(row(*sides, quiet(" (open)" if current else " (settled)")))
    if rows:
        own = [
            action
            for action in history.actions.values()
            if id in (action.declared.faction, action.declared.conflict)
        ]
        tally = f"{sum(each.success for each in own)} of {counted(len(own), 'action')} succeeded"
        spent = counted(sum(each.declared.cost for each in own), "token")
        rows.append(row(f"Record: {tally}, for {spent}."))
    return [Section("", rows), Section("Facts", list(_facts(timeline, history, id)))]


def _facts(timeline: Timeline, history: FactionHistory, about: int) -> Iterator[Row]:
    def named(action: RolledAction) -> str:
        return f"{timeline.state.roster[action.declared.faction]}: {action.declared.aim}"

    for id, fact in fact_histories(timeline).items():
        if fact.about != about:
            continue
        struck = "" if fact.struck is None else f" (struck in turn {fact.struck})"
        yield row(
            fact.text,
            quiet(f" ({SIGN_NAMES[fact.sign]}){struck}" if fact.sign else struck),
            indent=2,
            hang=2,
        )
        origin = f"From turn {fact.turn}" if fact.turn else "From before the first turn"
        source = history.sources.get(id)
        yield row(quiet(origin + (f", after {named(source)}" if source else "")), indent=4)
        for action, side in history.argued.get(id, ()):
            use = f"{side} {named(action)} ({verdict(action.success).text})"
            yield row(quiet(f"Argued in turn {action.turn}, {use}"), indent=4)


def report(timeline: Timeline) -> Report:
    state, history = timeline.state, FactionHistory(timeline)
    roster, realm, facts = state.roster, state[Realm], fact_histories(timeline)
    return {
        "turn": state.turn,
        "phase": realm.turn.phase if realm.in_turn else None,
        "factions": {
            id: {
                "name": roster[id],
                "goal": faction.goal,
                "income": faction.income,
                "tokens": faction.tokens,
                "facts": [fact.text for fact in state[World].facts_about([id])],
                "retired": not roster.is_current(id),
            }
            for id, faction in realm.factions.items()
        },
        "conflicts": [
            {
                "name": roster[id],
                "attackers": [roster[faction] for faction in conflict.sides.attackers],
                "defenders": [roster[faction] for faction in conflict.sides.defenders],
                "open": conflict.is_open,
                "outcome": conflict.outcome,
            }
            for id, conflict in history.conflicts.items()
        ],
        "actions": [_action(roster, facts, action) for action in history.actions.values()],
        "facts": {
            id: {
                "after": source.declared.aim if (source := history.sources.get(id)) else None,
                "argued": [
                    {"turn": action.turn, "aim": action.declared.aim, "side": side}
                    for action, side in history.argued.get(id, ())
                ],
            }
            for id in facts
        },
    }


def _action(roster: Roster, facts: dict[int, FactHistory], action: RolledAction) -> Report:
    declared, move, target = action.declared, action.declared.move, None
    if move and move.on != "weakness":
        target = roster[move.target]
    elif move and move.target in facts:
        target = facts[move.target].text
    return {
        "turn": action.turn,
        "phase": action.phase,
        "conflict": declared.conflict and roster[declared.conflict],
        "faction": roster[declared.faction],
        "aim": declared.aim,
        "move": move.kind if move else None,
        "target": target,
        "reason": declared.reason,
        "led_by": declared.led_by and roster[declared.led_by],
        "cost": declared.cost,
        "for": [argument.text for argument in action.pros],
        "against": [argument.text for argument in action.cons],
        "die": action.die,
        "success": action.success,
        "narration": action.narration or "",
    }
