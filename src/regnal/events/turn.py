"""Events of a turn: its phases, and each action from declaration to narration."""

from collections.abc import Sequence

from msgspec import Struct, json

from regnal.events.base import Event
from regnal.events.changes import Change, Changing, keep_inverses
from regnal.events.factions import phase_heading, under_phase_heading
from regnal.events.world import FactStruck
from regnal.state.model import (
    RULED,
    Action,
    Argument,
    Move,
    Phase,
    Spender,
    State,
    Turn,
    turn_title,
)
from regnal.state.news import News, news
from regnal.text.passage import Block, Heading, Mechanics, mechanics, story
from regnal.text.rows import Parts, Span, quiet, strong
from regnal.text.words import counted, signed

TURNS_KEPT = 3
UNSEEN = "Something unseen"


class TurnBegan(Event, frozen=True, tag="turn-began"):
    number: int
    date: str
    granted: tuple[tuple[int, int], ...]  # faction, tokens

    def passage(self, state: State) -> list[Block]:
        grants = []
        for id, tokens in self.granted:
            kept = state.realm.factions[id].tokens
            grants.append(f"{state.roster[id]} {tokens}" + (f" (and {kept} kept)" if kept else ""))
        title = Heading(2, turn_title(self.number, self.date))
        return [title, mechanics(f"Tokens: {', '.join(grants)}.")]

    def apply(self, state: State) -> None:
        realm = state.realm
        realm.turns = [*realm.turns[1 - TURNS_KEPT :], Turn(self.number, self.date)]
        realm.in_turn = True
        state.turn, state.turn_title, state.section = self.number, realm.turn.title, ""
        for id, tokens in self.granted:
            realm.factions[id].tokens += tokens


class PhaseBegan(Event, frozen=True, tag="phase-began"):
    phase: Phase

    def apply(self, state: State) -> None:
        turn = state.realm.turn
        turn.phase, turn.spending, turn.resolving, turn.done = self.phase, None, False, []


class SpenderCalled(Event, frozen=True, tag="spender-called"):
    """Recorded so that a command given meanwhile cannot hand the question to someone else."""

    seat: Spender

    def apply(self, state: State) -> None:
        turn = state.realm.turn
        turn.spending, turn.resolving = self.seat, False


class Passed(Event, frozen=True, tag="passed"):
    seat: Spender

    def apply(self, state: State) -> None:
        state.realm.turn.done.append(self.seat)


class SpendingClosed(Event, frozen=True, tag="spending-closed"):
    seats: tuple[Spender, ...]

    def apply(self, state: State) -> None:
        turn = state.realm.turn
        turn.done += self.seats
        turn.spending, turn.resolving = None, True


class TurnEnded(Event, frozen=True, tag="turn-ended"):
    lapsed: tuple[tuple[int, int], ...]  # faction, tokens

    def passage(self, state: State) -> list[Block]:
        realm, lapsed = state.realm, dict(self.lapsed)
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
        accounts = mechanics(strong(f"End of turn {realm.turn.number}"), items=items)
        return [*phase_heading(state), accounts]

    def apply(self, state: State) -> None:
        realm = state.realm
        realm.in_turn = False
        for id, tokens in self.lapsed:
            realm.factions[id].tokens -= tokens


def action_title(state: State, action: Action) -> Parts:
    conflict = f"{state.roster[action.conflict]}, " if action.conflict else ""
    title = strong(f"{state.roster[action.faction]}: {action.aim}")
    return title, f" ({conflict}{counted(action.cost, 'token')})"


def side_line(label: str, arguments: Sequence[Argument]) -> str:
    texts = (f"{each.text} (theirs)" if each.theirs else each.text for each in arguments)
    return f"{label}: {'; '.join(texts)}" if arguments else ""


def verdict(success: bool) -> Span:
    return Span("success", "success") if success else Span("failure", "failure")


def result_mark(success: bool) -> Span:
    """Returns a tick or a cross, with a space that does not break."""
    return Span("✓\xa0" if success else "✗\xa0", verdict(success).style)


def rolled_line(die: int, pros: int, cons: int, success: bool) -> Parts:
    if die == RULED:
        return "Ruled by the player: ", verdict(success)
    total = (f" + {pros}" if pros else "") + (f" − {cons}" if cons else "")
    if total:
        total += f" = {signed(die + pros - cons)}"
    natural = f" (a natural {die} always {'succeeds' if success else 'fails'})"
    natural = natural if die in (1, 6) else ""
    return "Rolled ", Span(str(die), "die"), f"{total}: ", verdict(success), natural


class HiddenWork(Struct, frozen=True):
    """Kept apart from the declaration's own fields, so that nothing shows it by accident."""

    move: Move
    words: str  # the true aim
    why: str


class ActionDeclared(Event, frozen=True, tag="action-declared"):
    action: int
    faction: int
    conflict: int | None
    aim: str
    cost: int
    move: Move | None = None
    reason: str = ""
    hidden: HiddenWork | None = None
    led_by: int | None = None

    def passage(self, state: State) -> list[Block]:
        return phase_heading(state)

    def apply(self, state: State) -> None:
        under_phase_heading(state)
        realm = state.realm
        realm.factions[self.faction].tokens -= self.cost
        realm.actions_ever = self.action
        phase = realm.turn.phase
        action = Action(self.action, phase, self.faction, self.conflict, self.aim, self.cost)
        action.move, action.reason, action.led_by = self.move, self.reason, self.led_by
        action.unseen = self.hidden.move if self.hidden else None
        if move := action.move or action.unseen:
            action.opponent = state.opponent(move)
            action.betrays = state.board.are_bound(self.faction, action.opponent or 0)
            action.target_name = state.target_name(move) if action.move else ""
            realm.moves_made[move.kind] = realm.moves_made.get(move.kind, 0) + 1
        realm.turn.actions.append(action)


class LeaderLost(Event, frozen=True, tag="leader-lost"):
    """Whoever was to lead an action can no longer do so."""

    action: int
    aim: str

    def apply(self, state: State) -> None:
        action = state.realm.turn.action(self.action)
        action.led_by, action.aim = None, self.aim


class ActionResult(Event, frozen=True):
    """A roll or a reroll."""

    action: int
    die: int
    success: bool

    @property
    def is_ruled(self) -> bool:
        return self.die == RULED

    def decided_by(self, state: State) -> str:
        return f"action {self.action}"

    def apply(self, state: State) -> None:
        action = state.realm.turn.action(self.action)
        action.die, action.success = self.die, self.success


class SeenResult(ActionResult, frozen=True, kw_only=True):
    changes: tuple[Change, ...] = ()
    remark: str = ""
    harmed: tuple[tuple[int, int], ...] = ()  # each faction that its stakes strike, and how hard

    @property
    def effects(self) -> Sequence[Event]:
        return self.changes

    def apply(self, state: State) -> None:
        super().apply(state)
        action = state.realm.turn.action(self.action)
        keep_inverses(state, self.changes)
        action.harmed = dict(self.harmed)
        action.is_void = not self.changes and bool(self.remark)
        if action.move and self.changes:
            action.opponent = state.opponent(action.move)

    def concerns(self, state: State) -> tuple[int, ...]:
        action = state.realm.turn.action(self.action)
        target = action.move.target if action.move and action.move.on != "weakness" else None
        involved = action.faction, action.conflict, action.opponent, target, action.led_by
        return tuple(dict.fromkeys(filter(None, involved)))

    def summary(self, state: State) -> Parts:
        action = state.realm.turn.action(self.action)
        ruled = "ruled a " if self.is_ruled else ""
        result = f" ({ruled}{verdict(self.success).text}, {counted(action.cost, 'token')})"
        title = f"{state.roster[action.faction]}: {action.aim}"
        return result_mark(self.success), title, quiet(result)

    def news(self, state: State) -> News:
        action = state.realm.turn.action(self.action)
        outcome = "succeeded" if self.success else "failed"
        text = f"{state.roster[action.faction]} {outcome} in an aim: {action.aim.rstrip('.')}"
        return news("action", 0, text, action.faction, action.opponent)

    def _block(self, line: Parts, pros: int, cons: int, *before: tuple[str, str]) -> Mechanics:
        """Returns the roll's block. `before` holds the items above it, each with its role."""
        items: list[tuple[str, Parts]] = [(role, (text,)) for role, text in before if text]
        items.append(("roll", rolled_line(self.die, pros, cons, self.success)))
        items += [("", (self.remark,))] if self.remark else []
        return Mechanics(line, [parts for _, parts in items], roles=[role for role, _ in items])


class ActionRolled(SeenResult, frozen=True, tag="action-rolled"):
    pros: tuple[Argument, ...]
    cons: tuple[Argument, ...]

    def passage(self, state: State) -> list[Block]:
        action = state.realm.turn.action(self.action)
        block = self._block(
            action_title(state, action),
            len(self.pros),
            len(self.cons),
            ("reason", action.reason),
            *(("", line) for line in action.consulted),
            ("for", side_line("For", self.pros)),
            ("against", side_line("Against", self.cons)),
        )
        return [*phase_heading(state), block]

    def apply(self, state: State) -> None:
        super().apply(state)
        action = state.realm.turn.action(self.action)
        action.pros, action.cons = len(self.pros), len(self.cons)
        action.argued = [argument.fact for argument in self.pros if argument.fact]
        under_phase_heading(state)


class ActionRerolled(SeenResult, frozen=True, tag="action-rerolled"):
    def passage(self, state: State) -> list[Block]:
        action = state.realm.turn.action(self.action)
        title = action_title(state, action)[0]
        undone = ", with all that it changed" if state.inverses else ""
        aside = f" (the {action.die or 'ruling'} is set aside{undone})"
        opening = "Ruling on " if self.is_ruled else "Reroll of "
        return [self._block((opening, title, aside), action.pros, action.cons)]

    def apply(self, state: State) -> None:
        super().apply(state)
        state.realm.turn.action(self.action).rerolls += 1


class ActionRetracted(Event, frozen=True, tag="action-retracted"):
    """Before a reroll: what the last roll changed is put back."""

    action: int

    def apply(self, state: State) -> None:
        for inverse in reversed(json.decode(state.inverses, type=list[Change])):
            if not isinstance(inverse, FactStruck) or inverse.fact in state.world.facts:
                inverse.apply(state)
        state.news = [each for each in state.news if each.roll != f"action {self.action}"]


class UnseenRolled(ActionResult, frozen=True, tag="unseen-rolled"):
    """Work on a hidden project. The journal shows only that tokens were spent."""

    pros: tuple[Argument, ...]
    cons: tuple[Argument, ...]
    changes: tuple[Change, ...]

    @property
    def effects(self) -> Sequence[Event]:
        return self.changes

    def passage(self, state: State) -> list[Block]:
        title = action_title(state, state.realm.turn.action(self.action))
        return [*phase_heading(state), mechanics(*title)]

    def apply(self, state: State) -> None:
        super().apply(state)
        under_phase_heading(state)


class ActionNarrated(Changing, frozen=True, tag="action-narrated"):
    action: int
    text: str
    plain: bool = False  # Regnal's sentence for a rival, left by Enter

    def passage(self, state: State) -> list[Block]:
        return story(self.text, plain=self.plain)

    def apply(self, state: State) -> None:
        state.realm.turn.action(self.action).narrated = True
        state.drop_stakes(self.action)
        if self.text and not self.plain:
            state.just_told(f"action {self.action}")
