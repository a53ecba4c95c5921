from regnal.engine.asking import must_be_answered
from regnal.engine.rulebook import TURN_ENDED, TURN_OPENED, Command, Procedure, System, events_in
from regnal.systems.goals import events, report, steps
from regnal.systems.goals.model import Goals

RULES = (
    "Ruling, in a saga: goals are judged at a turn's end. One that is true when it is set must "
    "still be true four turns on. To humble a faction, or avenge someone on it, takes four blows "
    "that succeed; a place taken counts for two. A goal reached earns the leader a bennie.",
)

SYSTEM = System(
    title="Goals",
    parts=[Goals],
    events=events_in(events),
    rules=RULES,
    status=report.status,
    dossier=report.dossier,
    report=report.report,
    after_step=steps.after_step,
    hooks={TURN_OPENED: steps.turn_opens, TURN_ENDED: steps.turn_ends},
    due=steps.due,
    procedures={steps.PICKING: Procedure(steps.pick_goal, must_be_answered)},
    commands=[
        Command("goal FACTION; TEXT", "Set a goal, and see how it is read", steps.set_goal),
        Command("achieve FACTION", "Rule that a faction's goal is reached", steps.achieve),
    ],
)
