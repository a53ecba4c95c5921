from regnal.engine.event import Event
from regnal.engine.state import State
from regnal.systems.showdown.model import Hand, Showdowns
from regnal.text.passage import Block, mechanics
from regnal.text.rows import strong


class BennieAwarded(Event, frozen=True, tag="bennie-awarded"):
    who: int

    def passage(self, state: State) -> list[Block]:
        held = state[Showdowns].hand(self.who).bennies + 1
        return [mechanics(strong(state.roster[self.who]), f" earns a bennie, and holds {held}.")]

    def apply(self, state: State) -> None:
        hand = state[Showdowns].hand(self.who)
        state[Showdowns].hands[self.who] = Hand(hand.tokens, hand.bennies + 1)
