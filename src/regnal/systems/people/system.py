from regnal.engine.asking import names
from regnal.engine.rulebook import TURN_OPENED, WORLD_CHANGED, Command, System, events_in
from regnal.systems.people import events, report, steps
from regnal.systems.people.model import People
from regnal.systems.world.model import FACTION

RULES = (
    "Ruling: the dead, the captive and the exiled lead nothing, and their facts are argued for "
    "nobody.",
    "Ruling, in a saga: name one of your people in an aim to send them. Their facts come first "
    "among the arguments. A natural 1 on a blow may leave them wounded or captive.",
    "Ruling, in a saga: a place that falls may take one of its holder's people with it, and frees "
    "any of the taker's whom that holder took in an earlier turn. A wound heals after two "
    "turns. Your people die only by a choice that said so, or by /fate.",
    "Ruling, in a saga: when a leader is dead or exiled the heir follows, or else a newcomer.",
)

SYSTEM = System(
    title="People",
    parts=[People],
    events=events_in(events),
    rules=RULES,
    status=report.status,
    dossier=report.dossier,
    report=report.report,
    after_step=steps.after_step,
    hooks={TURN_OPENED: steps.turn_opens, WORLD_CHANGED: steps.keep_leaders},
    commands=[
        Command(
            "appoint CHARACTER; OFFICE",
            "Make someone leader or heir, or give a title",
            steps.appoint,
        ),
        Command("tie A; B; TEXT", "Say what A is to B: sister, debtor, old flame", steps.tie),
        Command(
            "fate CHARACTER; FATE[; CAPTOR]",
            "Make someone free, wounded, captive, exiled or dead",
            steps.set_fate,
            {"captor": names(FACTION)},
        ),
    ],
)
