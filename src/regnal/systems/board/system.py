from regnal.engine.asking import names
from regnal.engine.rulebook import Command, System, events_in
from regnal.systems.board import events, report, steps
from regnal.systems.board.model import Board
from regnal.systems.world.model import FACTION, PLACE

SYSTEM = System(
    title="The board",
    parts=[Board],
    events=events_in(events),
    kinds=[PLACE],
    status=report.status,
    dossier=report.dossier,
    report=report.report,
    commands=[
        Command("map", "Draw who holds what", steps.show_map),
        Command(
            "place NAME[; HOLDER; NEIGHBOURS]",
            "Make or change a place; commas between neighbours, and -NAME cuts a link",
            steps.set_place,
            {"holder": names(FACTION), "neighbours": names(PLACE)},
        ),
        Command(
            "take FACTION; PLACE",
            "Hand a place over without a roll, to a faction or to nobody",
            steps.take,
        ),
        Command(
            "relation A; B; HOW",
            "Make two factions allied, friendly, indifferent, wary or hostile",
            steps.set_relation,
        ),
    ],
)
