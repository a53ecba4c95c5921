"""The order of a turn. What happens to one action is in `action_events`."""

from regnal.engine.event import Event
from regnal.engine.state import State
from regnal.systems.factions.model import Phase, Realm, Seat, Turn, turn_title
from regnal.text.passage import Block, Heading, mechanics
from regnal.text.rows import Parts, strong
from regnal.text.words import counted

TURNS_KEPT = 3


def phase_heading(state: State) -> list[Block]:
    """Written with the phase's first action, so that a late fact stays with its own action."""
    phase = state[Realm].turn.phase
    return [] if state.section == phase else [Heading(3, phase.capitalize(), on_screen=False)]


def under_phase_heading(state: State) -> None:
    state.section = state[Realm].turn.phase


class TurnBegan(Event, frozen=True, tag="turn-began"):
    number: int
    date: str
    granted: tuple[tuple[int, int], ...]  # faction, tokens

    def passage(self, state: State) -> list[Block]:
        grants = []
        for id, tokens in self.granted:
            kept = state[Realm].factions[id].tokens
            grants.append(f"{state.roster[id]} {tokens}" + (f" (and {kept} kept)" if kept else ""))
        title = Heading(2, turn_title(self.number, self.date))
        return [title, mechanics(f"Tokens: {', '.join(grants)}.")]

    def apply(self, state: State) -> None:
        realm = state[Realm]
        realm.turns = [*realm.turns[1 - TURNS_KEPT :], Turn(self.number, self.date)]
        realm.in_turn = True
        state.turn, state.turn_title, state.section = self.number, realm.turn.title, ""
        for id, tokens in self.granted:
            realm.factions[id].tokens += tokens


class PhaseBegan(Event, frozen=True, tag="phase-began"):
    phase: Phase

    def apply(self, state: State) -> None:
        turn = state[Realm].turn
        turn.phase, turn.spending, turn.resolving, turn.done = self.phase, None, False, []


class SpenderCalled(Event, frozen=True, tag="spender-called"):
    """Recorded so that a command given meanwhile cannot hand the question to someone else."""

    seat: Seat

    def apply(self, state: State) -> None:
        turn = state[Realm].turn
        turn.spending, turn.resolving = self.seat, False


class Passed(Event, frozen=True, tag="passed"):
    seat: Seat

    def apply(self, state: State) -> None:
        state[Realm].turn.done.append(self.seat)


class SpendingClosed(Event, frozen=True, tag="spending-closed"):
    seats: tuple[Seat, ...]

    def apply(self, state: State) -> None:
        turn = state[Realm].turn
        turn.done += self.seats
        turn.spending, turn.resolving = None, True


class TurnEnded(Event, frozen=True, tag="turn-ended"):
    lapsed: tuple[tuple[int, int], ...]  # faction, tokens

    def passage(self, state: State) -> list[Block]:
        realm, lapsed = state[Realm], dict(self.lapsed)
        items: list[Parts] = []
        for id, faction in realm.factions.items():
            actions = [action for action in realm.turn.actions if action.faction == id]
            record = []
            if actions:
                record.append(f"spent {counted(sum(each.cost for each in actions), 'token')}")
            if seen := [action.success for action in actions if not action.unseen]:
                record.append(f"{sum(seen)} of {len(seen)} succeeded")
            if faction.tokens:
                fate = "lapsed" if id in lapsed else "carried over"
                record.append(f"{counted(faction.tokens, 'token')} {fate}")
            if record:
                items.append((f"{state.roster[id]}: {', '.join(record)}",))
        return [
            *phase_heading(state),
            mechanics(strong(f"End of turn {realm.turn.number}"), items=items),
        ]

    def apply(self, state: State) -> None:
        realm = state[Realm]
        realm.in_turn = False
        for id, tokens in self.lapsed:
            realm.factions[id].tokens -= tokens
