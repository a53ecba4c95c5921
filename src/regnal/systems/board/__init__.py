"""The board: places, who holds them, and how the factions stand towards each other."""

from regnal.engine.asking import names
from regnal.engine.rulebook import Command, System, events_in
from regnal.systems.board import events, report, steps
from regnal.systems.board.model import Board
from regnal.systems.world.model import FACTION, PLACE

_FACTIONS, _PLACES = names(FACTION), names(PLACE)

SYSTEM = System(
    title="The board",
    part=Board,
    events=events_in(events),
    kinds=[PLACE],
    status=report.status,
    dossier=report.dossier,
    report=report.report,
    commands=[
        Command("map", "Draw who holds what", step=steps.show_map),
        Command(
            "place NAME[; HOLDER; NEIGHBOURS]",
            "Make or change a place; commas between neighbours, and -NAME cuts a link",
            {"name": _PLACES, "holder": _FACTIONS, "neighbours": _PLACES},
            step=steps.set_place,
        ),
        Command(
            "take FACTION; PLACE",
            "Hand a place over without a roll, to a faction or to nobody",
            {"faction": _FACTIONS, "place": _PLACES},
            step=steps.take,
        ),
        Command(
            "relation A; B; HOW",
            "Make two factions allied, friendly, indifferent, wary or hostile",
            {"a": _FACTIONS, "b": _FACTIONS, "how": steps.offer_relations},
            step=steps.set_relation,
        ),
    ],
)
