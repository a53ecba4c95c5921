from regnal.engine.rulebook import TURN_ENDED, TURN_OPENED, Command, Procedure, System, events_in
from regnal.systems.changes import model as changes
from regnal.systems.changes.model import LastChanges
from regnal.systems.factions import (
    action_events,
    arguing,
    bookkeeping,
    events,
    founding,
    pacts,
    report,
    resolving,
    status,
    turn,
    turn_events,
)
from regnal.systems.factions.model import TURN, Realm
from regnal.systems.factions.rules import RULES
from regnal.systems.world.model import CONFLICT, FACTION

SYSTEM = System(
    title="Faction turns",
    parts=[Realm, LastChanges],
    events=events_in(events, turn_events, action_events, changes),
    rules=RULES,
    kinds=[FACTION, CONFLICT],
    headline=status.headline,
    status=status.status,
    dossier=report.dossier,
    report=report.report,
    continuing=status.continuing,
    reroll=resolving.rerollable,
    hooks={TURN_OPENED: pacts.pay_tribute, TURN_ENDED: pacts.end_those_run_out},
    procedures={
        TURN: Procedure(turn.take_turn, turn.cancel_answers, gives_way=True),
        resolving.REROLL: Procedure(resolving.reroll),
    },
    commands=[
        Command("turn [DATE]", "Begin a faction turn", turn.begin_turn),
        Command("next", "End the turn's scenes", turn.end_scenes),
        Command("facts", "Every fact that can be argued now", arguing.list_facts),
        Command(
            "faction NAME; INCOME; GOAL", "Found a faction, or change one", founding.found_faction
        ),
        Command(
            "conflict NAME; ATTACKERS; DEFENDERS",
            "Open a conflict, or change its sides",
            founding.open_conflict,
        ),
        Command("end CONFLICT; OUTCOME", "Settle a conflict", bookkeeping.end_conflict),
        Command("give FROM; TO; N", "Pass tokens between factions", bookkeeping.give),
        Command("tokens FACTION; N", "Set the tokens in a faction's hand", bookkeeping.set_tokens),
        Command("retire FACTION", "Take a faction out of the story", bookkeeping.retire),
    ],
)
