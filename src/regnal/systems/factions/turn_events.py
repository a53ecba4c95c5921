from collections.abc import Sequence

from regnal.engine.event import Event
from regnal.engine.state import State
from regnal.systems.factions.model import Action, Argument, Phase, Realm, Seat, Turn, turn_title
from regnal.text.passage import Block, Heading, mechanics, story
from regnal.text.rows import Parts, Span, quiet, strong
from regnal.text.words import counted, signed

TURNS_KEPT = 3


def action_title(state: State, action: Action) -> Parts:
    conflict = f"{state.roster[action.conflict]}, " if action.conflict else ""
    title = strong(f"{state.roster[action.faction]}: {action.aim}")
    return title, f" ({conflict}{counted(action.cost, 'token')})"


def both_sides(pros: Sequence[Argument], cons: Sequence[Argument]) -> list[str]:
    return [
        f"{side}: {'; '.join(argument.text for argument in arguments)}"
        for side, arguments in (("For", pros), ("Against", cons))
        if arguments
    ]


def verdict(success: bool) -> Span:
    return Span("success", "success") if success else Span("failure", "failure")


def result_mark(success: bool) -> Span:
    """With a space that does not break, so that it stays with what it marks."""
    return Span("✓\xa0" if success else "✗\xa0", verdict(success).style)


def _rolled(die: int, pros: int, cons: int, success: bool) -> Parts:
    total = (f" + {pros}" if pros else "") + (f" − {cons}" if cons else "")
    if total:
        total += f" = {signed(die + pros - cons)}"
    natural = f" (a natural {die} always {'succeeds' if success else 'fails'})"
    return (
        "Rolled ",
        Span(str(die), "die"),
        f"{total}: ",
        verdict(success),
        natural if die in (1, 6) else "",
    )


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


class ActionDeclared(Event, frozen=True, tag="action-declared"):
    action: int
    faction: int
    conflict: int | None
    aim: str
    cost: int

    def passage(self, state: State) -> list[Block]:
        return phase_heading(state)

    def apply(self, state: State) -> None:
        under_phase_heading(state)
        realm = state[Realm]
        realm.factions[self.faction].tokens -= self.cost
        realm.actions_ever = self.action
        realm.turn.actions.append(
            Action(self.action, realm.turn.phase, self.faction, self.conflict, self.aim, self.cost)
        )


class SpendingClosed(Event, frozen=True, tag="spending-closed"):
    seats: tuple[Seat, ...]

    def apply(self, state: State) -> None:
        turn = state[Realm].turn
        turn.done += self.seats
        turn.spending, turn.resolving = None, True


class ActionResult(Event, frozen=True):
    """A roll or a reroll."""

    action: int
    die: int
    success: bool

    def concerns(self, state: State) -> tuple[int, ...]:
        action = state[Realm].turn.action(self.action)
        return tuple(filter(None, (action.faction, action.conflict)))

    def summary(self, state: State) -> Parts:
        action = state[Realm].turn.action(self.action)
        result = f" ({verdict(self.success).text}, {counted(action.cost, 'token')})"
        title = f"{state.roster[action.faction]}: {action.aim}"
        return result_mark(self.success), title, quiet(result)

    def decided_by(self, state: State) -> str:
        return f"action {self.action}"


class ActionRolled(ActionResult, frozen=True, tag="action-rolled"):
    pros: tuple[Argument, ...]
    cons: tuple[Argument, ...]

    def passage(self, state: State) -> list[Block]:
        action = state[Realm].turn.action(self.action)
        items: list[Parts] = [(line,) for line in action.consulted]
        items += [(side,) for side in both_sides(self.pros, self.cons)]
        items.append(_rolled(self.die, len(self.pros), len(self.cons), self.success))
        return [*phase_heading(state), mechanics(*action_title(state, action), items=items)]

    def apply(self, state: State) -> None:
        action = state[Realm].turn.action(self.action)
        action.pros, action.cons = len(self.pros), len(self.cons)
        action.die, action.success = self.die, self.success
        under_phase_heading(state)


class ActionRerolled(ActionResult, frozen=True, tag="action-rerolled"):
    def passage(self, state: State) -> list[Block]:
        action = state[Realm].turn.action(self.action)
        title = action_title(state, action)[0]
        roll = _rolled(self.die, action.pros, action.cons, self.success)
        return [mechanics("Reroll of ", title, f" (the {action.die} is set aside)", items=[roll])]

    def apply(self, state: State) -> None:
        action = state[Realm].turn.action(self.action)
        action.die, action.success = self.die, self.success
        action.rerolls += 1


class ActionNarrated(Event, frozen=True, tag="action-narrated"):
    action: int
    text: str

    def passage(self, state: State) -> list[Block]:
        return story(self.text)

    def apply(self, state: State) -> None:
        state[Realm].turn.action(self.action).narrated = True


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
                record.append(
                    f"{sum(each.success for each in actions)} of {len(actions)} succeeded"
                )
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
