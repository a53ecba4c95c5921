"""Showdowns: a many-sided scene, settled with cards."""

from regnal.engine.asking import names
from regnal.engine.rulebook import Command, Procedure, Section, System, events_in
from regnal.engine.state import State
from regnal.systems.showdown import calling, dealing, events
from regnal.systems.showdown.model import DEALING, Showdowns
from regnal.systems.showdown.rules import RULES
from regnal.systems.world.model import CHARACTER
from regnal.text.passage import Block, Heading
from regnal.text.rows import quiet, row


def _status(state: State) -> list[Section]:
    hands = [
        row(state.roster[who], quiet(f": {calling.describe(hand)}"))
        for who, hand in state[Showdowns].hands.items()
    ]
    return [Section("Hands", hands, in_recap=False)]


def _continuing(state: State) -> list[Block]:
    showdown = state[Showdowns].under_way
    return [Heading(3, f"Showdown: {showdown.stakes} (continued)")] if showdown else []


SYSTEM = System(
    title="Showdowns",
    part=Showdowns,
    events=events_in(events),
    rules=RULES,
    status=_status,
    continuing=_continuing,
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
