"""The rules systems. Each brings its own state, events, steps and commands."""

from regnal.engine.rulebook import Rulebook
from regnal.systems import board, factions, oracle, rivals, showdown, story, world

RULEBOOK = Rulebook(
    [
        factions.SYSTEM,
        board.SYSTEM,
        rivals.SYSTEM,
        showdown.SYSTEM,
        oracle.SYSTEM,
        world.SYSTEM,
        story.SYSTEM,
    ]
)
