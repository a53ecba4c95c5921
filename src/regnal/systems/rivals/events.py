from regnal.engine.event import Event
from regnal.engine.state import Part, State
from regnal.systems.factions.model import Realm
from regnal.text.passage import Block, mechanics
from regnal.text.rows import strong


class LastChoice(Part):
    """What /why shows."""

    faction: int | None = None
    weighed: tuple[tuple[str, str], ...] = ()  # each move with its chance, and the reason for it


class TemperSet(Event, frozen=True, tag="temper-set"):
    faction: int
    temper: str | None  # None gives it back to the player

    def passage(self, state: State) -> list[Block]:
        name = strong(state.roster[self.faction])
        if self.temper is None:
            return [mechanics("The player's own side: ", name, ".")]
        return [mechanics("A rival, played by Regnal: ", name, f" ({self.temper}).")]

    def apply(self, state: State) -> None:
        state[Realm].factions[self.faction].temper = self.temper


class MovesWeighed(Event, frozen=True, tag="moves-weighed"):
    faction: int
    weighed: tuple[tuple[str, str], ...]

    def apply(self, state: State) -> None:
        state[LastChoice].faction, state[LastChoice].weighed = self.faction, self.weighed


class NewsTold(Event, frozen=True, tag="news-told"):
    heading: str
    items: tuple[str, ...]

    def passage(self, state: State) -> list[Block]:
        return [mechanics(strong(self.heading), items=[(item,) for item in self.items])]
