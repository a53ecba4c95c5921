"""Showdowns: a many-sided scene, settled with cards."""

from regnal.engine.asking import names
from regnal.engine.rulebook import Command, Procedure, System, events_in
from regnal.engine.rulebook import Section as Section
from regnal.engine.state import State as State
from regnal.systems.showdown import calling, dealing, events, report
from regnal.systems.showdown.model import DEALING, Showdowns
from regnal.systems.showdown.rules import RULES
from regnal.systems.world.model import CHARACTER
from regnal.text.passage import Block as Block
from regnal.text.passage import Heading as Heading
from regnal.text.rows import quiet as quiet
from regnal.text.rows import row as row

SYSTEM = System(
    title="Showdowns",
    part=Showdowns,
    events=events_in(events),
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
        Command(
            "showdown STAKES; CAST",
            "Settle a scene with cards",
            {"cast": names(CHARACTER)},
            step=calling.call_showdown,
        ),
        Command(
            "bennie WHO",
            "Award a bennie, which buys a spent token",
            {"who": names(CHARACTER)},
            step=calling.award_bennie,
        ),
    ],
)
