"""The oracle, dice, tables and conversations."""

from regnal.engine.asking import names
from regnal.engine.rulebook import Command, Procedure, System, events_in
from regnal.systems.oracle import events, steps, tension
from regnal.systems.oracle.rules import RULES
from regnal.systems.world.model import CHARACTER, FACTION

_SPEAKERS = names(FACTION, CHARACTER)

SYSTEM = System(
    title="Oracle",
    part=events.Fortune,
    events=events_in(events),
    rules=RULES,
    headline=tension.headline,
    after_step=tension.after_step,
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
        Command(
            "event",
            "Draw an event that names your own factions, people, places or threads",
            step=steps.draw_event,
        ),
        Command(
            "oracle NAME",
            "Answer questions from your own tables; off goes back",
            {"name": steps.offer_oracles},
            step=steps.choose_oracle,
        ),
        Command(
            "tension N",
            "From 1 to 9, or off: shifts the odds, and tests each scene",
            {"n": tension.offer_levels},
            step=tension.set_tension,
        ),
    ],
)
