from regnal.engine.rulebook import Command, Procedure, System, events_in
from regnal.systems.showdown import bennies, calling, dealing, events, report
from regnal.systems.showdown.model import DEALING, Showdowns
from regnal.systems.showdown.rules import RULES

SYSTEM = System(
    title="Showdowns",
    parts=[Showdowns],
    events=events_in(events, bennies),
    rules=RULES,
    headline=report.headline,
    status=report.status,
    dossier=report.dossier,
    report=report.report,
    continuing=report.continuing,
    reroll=dealing.rerollable,
    procedures={
        DEALING: Procedure(dealing.deal, dealing.abandon),
        dealing.REROLL: Procedure(dealing.reroll),
    },
    commands=[
        Command("showdown STAKES; CAST", "Settle a scene with cards", calling.call_showdown),
        Command("bennie WHO", "Award a bennie, which buys a spent token", calling.award_bennie),
    ],
)
