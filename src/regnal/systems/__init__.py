"""The rules systems. Each brings its own state, events, steps and commands."""

from regnal.engine.rulebook import Rulebook
from regnal.systems import board, factions, oracle, rivals, showdown, story, world

# A later system's procedure takes the place of an earlier one's of the same name.
RULEBOOK = Rulebook(
    [each.SYSTEM for each in (factions, board, showdown, oracle, world, story, rivals)]
)
