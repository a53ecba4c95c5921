"""What the record shows, at one moment of a replay."""

from regnal.state.model import State


class Replay:
    def __init__(self):
        self.state = State()
        self.champion = None  # the faction that won the finale
        self.checked = 0
        self.last_turn, self.this_turn = [], []  # rolled actions
        self.reached, self.happened = [], []
        self.said_yes = False  # the player has just chosen or offered something

    def who(self, id):
        return self.state.world.character(id)

    def can_act(self, id):
        return self.who(id).fate in ("free", "wounded")

    def held(self, faction):
        return [id for id, place in self.state.board.places.items() if place.holder == faction]

    def at_war(self, a, b):
        sides = self.state.realm.conflicts.items()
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
        places = self.state.board.places
        return [places[it].holder for it in places[place].neighbours]

    def is_players(self, faction):
        return (
            faction in self.state.realm.factions
            and self.state.realm.factions[faction].temper is None
        )
