"""Events of stakes, and of an action that is played as scenes."""

from msgspec.structs import replace

from regnal.events.base import Event
from regnal.events.factions import phase_heading, under_phase_heading
from regnal.events.turn import action_title
from regnal.state.model import Stake, State
from regnal.text.passage import Block, mechanics


class Staked(Event, frozen=True, tag="staked"):
    """It has no passage, so that a page tells only what came about."""

    stake: Stake

    def apply(self, state: State) -> None:
        state.stakes.append(replace(self.stake))


class StakesDropped(Event, frozen=True, tag="stakes-dropped"):
    action: int | None

    def apply(self, state: State) -> None:
        state.drop_stakes(self.action)


class ZoomedIn(Event, frozen=True, tag="zoomed-in"):
    action: int

    def passage(self, state: State) -> list[Block]:
        title = action_title(state, state.realm.turn.action(self.action))[0]
        return [*phase_heading(state), mechanics("Played as a scene: ", title)]

    def apply(self, state: State) -> None:
        under_phase_heading(state)
