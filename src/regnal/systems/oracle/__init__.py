"""The oracle, dice, tables and conversations."""

from regnal.engine.asking import names
from regnal.engine.rulebook import Command, Procedure, System, events_in
from regnal.systems.oracle import events, steps
from regnal.systems.oracle.rules import RULES
from regnal.systems.world.model import CHARACTER, FACTION

_SPEAKERS = names(FACTION, CHARACTER)

SYSTEM = System(
    title="Oracle",
    part=events.LastRoll,
    events=events_in(events),
    rules=RULES,
    reroll=steps.rerollable,
    procedures={steps.REROLL: Procedure(steps.reroll)},
    commands=[
        Command(
            "ask [QUESTION]",
            "Ask the oracle, odds first; ? is short for it",
            {"question": steps.offer_odds},
            step=steps.ask,
        ),
        Command(
            "roll WHAT",
            "Roll dice, a table, or factions, characters, places, threads",
            {"what": steps.offer_tables},
            step=steps.roll_on,
        ),
        Command(
            "talk A; B",
            "Roll the next beat of a conversation",
            {"a": _SPEAKERS, "b": _SPEAKERS},
            step=steps.talk,
        ),
    ],
)
