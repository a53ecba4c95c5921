"""Faction turns: tokens, conflicts, arguments and a d6."""

from regnal.engine.asking import names
from regnal.engine.rulebook import Command, Procedure, System, events_in
from regnal.systems.factions import (
    action_events,
    arguing,
    bookkeeping,
    events,
    founding,
    report,
    resolving,
    status,
    turn,
    turn_events,
)
from regnal.systems.factions.model import TURN, Realm
from regnal.systems.factions.rules import RULES
from regnal.systems.world.model import CONFLICT, FACTION

_FACTIONS = names(FACTION)

SYSTEM = System(
    title="Faction turns",
    part=Realm,
    events=events_in(events, turn_events, action_events),
    rules=RULES,
    kinds=[FACTION, CONFLICT],
    headline=status.headline,
    status=status.status,
    dossier=report.dossier,
    report=report.report,
    continuing=status.continuing,
    reroll=resolving.rerollable,
    procedures={
        TURN: Procedure(turn.take_turn, turn.cancel_answers),
        resolving.REROLL: Procedure(resolving.reroll),
    },
    commands=[
        Command("turn [DATE]", "Begin a faction turn", step=turn.begin_turn),
        Command("next", "End the turn's scenes", step=turn.end_scenes),
        Command("facts", "Every fact that can be argued now", step=arguing.list_facts),
        Command(
            "faction NAME; INCOME; GOAL",
            "Found a faction, or change one",
            {"name": founding.offer_names, "goal": founding.ideas(founding.GOAL_TABLE)},
            step=founding.found_faction,
        ),
        Command(
            "conflict NAME; ATTACKERS; DEFENDERS",
            "Open a conflict, or change its sides",
            {"name": names(CONFLICT), "attackers": _FACTIONS, "defenders": _FACTIONS},
            step=founding.open_conflict,
        ),
        Command(
            "end CONFLICT; OUTCOME",
            "Settle a conflict",
            {"conflict": names(CONFLICT)},
            step=bookkeeping.end_conflict,
        ),
        Command(
            "give FROM; TO; N",
            "Pass tokens between factions",
            {"from": _FACTIONS, "to": _FACTIONS},
            step=bookkeeping.give,
        ),
        Command(
            "tokens FACTION; N",
            "Set the tokens in a faction's hand",
            {"faction": _FACTIONS},
            step=bookkeeping.set_tokens,
        ),
        Command(
            "retire FACTION",
            "Take a faction out of the story",
            {"faction": _FACTIONS},
            step=bookkeeping.retire,
        ),
    ],
)
