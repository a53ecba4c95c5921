"""An action: declared, rolled, perhaps rolled again, and narrated."""

from collections.abc import Sequence

from msgspec import Struct

from regnal.engine.event import Event
from regnal.engine.news import News, news
from regnal.engine.state import State
from regnal.systems.board.model import Board
from regnal.systems.changes.model import Change, LastChanges, inverses
from regnal.systems.factions.model import Action, Argument, Realm
from regnal.systems.factions.turn_events import phase_heading, under_phase_heading
from regnal.systems.moves.model import Move, opponent_in, target_name
from regnal.systems.world.changes import FactStruck
from regnal.systems.world.model import World
from regnal.text.passage import Block, Mechanics, mechanics, story
from regnal.text.rows import Parts, Span, quiet, strong
from regnal.text.words import counted, signed

UNSEEN = "Something unseen"


def action_title(state: State, action: Action) -> Parts:
    conflict = f"{state.roster[action.conflict]}, " if action.conflict else ""
    title = strong(f"{state.roster[action.faction]}: {action.aim}")
    return title, f" ({conflict}{counted(action.cost, 'token')})"


def both_sides(pros: Sequence[Argument], cons: Sequence[Argument]) -> list[str]:
    return [line for line in (_side("For", pros), _side("Against", cons)) if line]


def _side(label: str, arguments: Sequence[Argument]) -> str:
    texts = (f"{each.text} (theirs)" if each.theirs else each.text for each in arguments)
    return f"{label}: {'; '.join(texts)}" if arguments else ""


def verdict(success: bool) -> Span:
    return Span("success", "success") if success else Span("failure", "failure")


def result_mark(success: bool) -> Span:
    """With a space that does not break, so that it stays with what it marks."""
    return Span("✓\xa0" if success else "✗\xa0", verdict(success).style)


def rolled_line(die: int, pros: int, cons: int, success: bool) -> Parts:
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
        realm = state[Realm]
        realm.factions[self.faction].tokens -= self.cost
        realm.actions_ever = self.action
        action = Action(
            self.action, realm.turn.phase, self.faction, self.conflict, self.aim, self.cost
        )
        action.move, action.reason, action.led_by = self.move, self.reason, self.led_by
        action.unseen = self.hidden.move if self.hidden else None
        if move := action.move or action.unseen:
            action.opponent = opponent_in(state, move)
            action.betrays = state[Board].are_bound(self.faction, action.opponent or 0)
            action.target_name = target_name(state, move) if action.move else ""
            realm.moves_made[move.kind] = realm.moves_made.get(move.kind, 0) + 1
        realm.turn.actions.append(action)


class LeaderLost(Event, frozen=True, tag="leader-lost"):
    """Whoever was to lead an action can no longer do so."""

    action: int
    aim: str

    def apply(self, state: State) -> None:
        action = state[Realm].turn.action(self.action)
        action.led_by, action.aim = None, self.aim


class ActionResult(Event, frozen=True):
    """A roll or a reroll."""

    action: int
    die: int
    success: bool

    def decided_by(self, state: State) -> str:
        return f"action {self.action}"

    def apply(self, state: State) -> None:
        action = state[Realm].turn.action(self.action)
        action.die, action.success = self.die, self.success


class SeenResult(ActionResult, frozen=True, kw_only=True):
    changes: tuple[Change, ...] = ()
    remark: str = ""

    @property
    def effects(self) -> Sequence[Event]:
        return self.changes

    def apply(self, state: State) -> None:
        super().apply(state)
        action = state[Realm].turn.action(self.action)
        state[LastChanges].inverses = inverses(state, self.changes)
        action.is_void = not self.changes and bool(self.remark)
        if action.move and self.changes:
            action.opponent = opponent_in(state, action.move)

    def concerns(self, state: State) -> tuple[int, ...]:
        action = state[Realm].turn.action(self.action)
        target = action.move.target if action.move and action.move.on != "weakness" else None
        involved = action.faction, action.conflict, action.opponent, target, action.led_by
        return tuple(dict.fromkeys(filter(None, involved)))

    def summary(self, state: State) -> Parts:
        action = state[Realm].turn.action(self.action)
        result = f" ({verdict(self.success).text}, {counted(action.cost, 'token')})"
        title = f"{state.roster[action.faction]}: {action.aim}"
        return result_mark(self.success), title, quiet(result)

    def news(self, state: State) -> News:
        action = state[Realm].turn.action(self.action)
        outcome = "succeeded" if self.success else "failed"
        text = f"{state.roster[action.faction]} {outcome} in an aim: {action.aim.rstrip('.')}"
        return news("action", 0, text, action.faction, action.opponent)

    def _block(self, line: Parts, pros: int, cons: int, *before: tuple[str, str]) -> Mechanics:
        """`before` holds the items that stand above the roll, each with its role."""
        items: list[tuple[str, Parts]] = [(role, (text,)) for role, text in before if text]
        items.append(("roll", rolled_line(self.die, pros, cons, self.success)))
        items += [("", (self.remark,))] if self.remark else []
        return Mechanics(line, [parts for _, parts in items], roles=[role for role, _ in items])


class ActionRolled(SeenResult, frozen=True, tag="action-rolled"):
    pros: tuple[Argument, ...]
    cons: tuple[Argument, ...]

    def passage(self, state: State) -> list[Block]:
        action = state[Realm].turn.action(self.action)
        block = self._block(
            action_title(state, action),
            len(self.pros),
            len(self.cons),
            ("reason", action.reason),
            *(("", line) for line in action.consulted),
            ("for", _side("For", self.pros)),
            ("against", _side("Against", self.cons)),
        )
        return [*phase_heading(state), block]

    def apply(self, state: State) -> None:
        super().apply(state)
        action = state[Realm].turn.action(self.action)
        action.pros, action.cons = len(self.pros), len(self.cons)
        action.argued = [argument.fact for argument in self.pros if argument.fact]
        under_phase_heading(state)


class ActionRerolled(SeenResult, frozen=True, tag="action-rerolled"):
    def passage(self, state: State) -> list[Block]:
        action = state[Realm].turn.action(self.action)
        title = action_title(state, action)[0]
        undone = ", with all that it changed" if state[LastChanges].inverses else ""
        aside = f" (the {action.die} is set aside{undone})"
        return [self._block(("Reroll of ", title, aside), action.pros, action.cons)]

    def apply(self, state: State) -> None:
        super().apply(state)
        state[Realm].turn.action(self.action).rerolls += 1


class ActionRetracted(Event, frozen=True, tag="action-retracted"):
    """Before a reroll: what the last roll changed is put back."""

    action: int

    def apply(self, state: State) -> None:
        for inverse in reversed(state[LastChanges].inverses):
            if not isinstance(inverse, FactStruck) or inverse.fact in state[World].facts:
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
        title = action_title(state, state[Realm].turn.action(self.action))
        return [*phase_heading(state), mechanics(*title)]

    def apply(self, state: State) -> None:
        super().apply(state)
        under_phase_heading(state)


class ActionNarrated(Event, frozen=True, tag="action-narrated"):
    action: int
    text: str
    plain: bool = False  # Regnal's sentence for a rival, left by Enter

    def passage(self, state: State) -> list[Block]:
        return story(self.text, plain=self.plain)

    def apply(self, state: State) -> None:
        state[Realm].turn.action(self.action).narrated = True
        if self.text and not self.plain:
            state.just_told(f"action {self.action}")
