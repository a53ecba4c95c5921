from regnal.engine.rulebook import Command, Procedure, System, events_in
from regnal.systems.oracle import events, steps, tension
from regnal.systems.oracle.rules import RULES

SYSTEM = System(
    title="Oracle",
    parts=[events.Fortune],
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
            steps.ask,
            {"question": steps.offer_odds},
        ),
        Command(
            "roll WHAT",
            "Roll dice, a table, or factions, characters, places, threads",
            steps.roll_on,
        ),
        Command(
            "draw TABLE", "Draw from a table, with no repeats until it is used up", steps.draw_from
        ),
        Command("talk A; B", "Roll the next beat of a conversation", steps.talk),
        Command(
            "event",
            "Draw an event that names your own factions, people, places or threads",
            steps.draw_event,
        ),
        Command(
            "oracle NAME",
            "Answer questions from your own tables; off goes back",
            steps.choose_oracle,
        ),
        Command(
            "tension N",
            "From 1 to 9, or off: shifts the odds, and tests each scene",
            tension.set_tension,
        ),
    ],
)
