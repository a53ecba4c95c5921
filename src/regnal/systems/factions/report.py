"""Factions, conflicts and actions in a dossier and the JSON."""

from collections.abc import Iterator

from regnal.engine.roster import Roster
from regnal.engine.rulebook import Report, Section
from regnal.engine.timeline import Timeline
from regnal.systems.factions.action_events import verdict
from regnal.systems.factions.events import who_attacks
from regnal.systems.factions.history import FactionHistory, RolledAction
from regnal.systems.factions.model import Realm
from regnal.systems.world.model import SIGN_NAMES, World
from regnal.systems.world.report import FactHistory, fact_histories
from regnal.text.rows import Row, quiet, row
from regnal.text.words import counted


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
