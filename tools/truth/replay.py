"""What the record shows, at one moment of a replay."""

from regnal.systems import RULEBOOK
from regnal.systems.board.model import Board
from regnal.systems.factions.model import Realm
from regnal.systems.world.model import World


class Replay:
    def __init__(self):
        self.state = RULEBOOK.new_state()
        self.checked = 0
        self.last_turn, self.this_turn = [], []  # rolled actions
        self.reached, self.happened = [], []
        self.said_yes = False  # the player has just chosen or offered something

    def who(self, id):
        return self.state[World].character(id)

    def can_act(self, id):
        return self.who(id).fate in ("free", "wounded")

    def held(self, faction):
        return [id for id, place in self.state[Board].places.items() if place.holder == faction]

    def at_war(self, a, b):
        sides = self.state[Realm].conflicts.items()
        return [
            id
            for id, it in sides
            if {a, b} & set(it.attackers)
            and {a, b} & set(it.defenders)
            and a in it
            and b in it
            and a != b
        ]

    def around(self, place):
        places = self.state[Board].places
        return [places[it].holder for it in places[place].neighbours]

    def is_players(self, faction):
        return (
            faction in self.state[Realm].factions
            and self.state[Realm].factions[faction].temper is None
        )
