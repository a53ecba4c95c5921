"""The rules systems. Each brings its own state, events, steps and commands."""

from regnal.engine.rulebook import Rulebook
from regnal.systems.board.system import SYSTEM as BOARD
from regnal.systems.factions.system import SYSTEM as FACTIONS
from regnal.systems.goals.system import SYSTEM as GOALS
from regnal.systems.oracle.system import SYSTEM as ORACLE
from regnal.systems.people.system import SYSTEM as PEOPLE
from regnal.systems.rivals.system import SYSTEM as RIVALS
from regnal.systems.saga.system import SYSTEM as SAGA
from regnal.systems.showdown.system import SYSTEM as SHOWDOWN
from regnal.systems.story.system import SYSTEM as STORY
from regnal.systems.world.system import SYSTEM as WORLD

# Hooks run in this order. A later system's procedure replaces an earlier one's of the same name.
RULEBOOK = Rulebook([FACTIONS, BOARD, SHOWDOWN, ORACLE, WORLD, PEOPLE, GOALS, STORY, RIVALS, SAGA])
