"""An action: declared, rolled, perhaps rolled again, and narrated."""

from collections.abc import Sequence

from msgspec import Struct

from regnal.engine.event import Event
from regnal.engine.state import State
from regnal.systems.factions.model import Action, Argument, Realm
from regnal.systems.factions.turn_events import phase_heading, under_phase_heading
from regnal.systems.moves.model import Change, Move, opponent_in, target_name
from regnal.systems.world.changes import FactStruck, SecretKept
from regnal.systems.world.model import World
from regnal.text.passage import Block, mechanics, story
from regnal.text.rows import Parts, Span, quiet, strong
from regnal.text.words import counted, signed

UNSEEN = "Something unseen"


def action_title(state: State, action: Action) -> Parts:
    conflict = f"{state.roster[action.conflict]}, " if action.conflict else ""
    title = strong(f"{state.roster[action.faction]}: {action.aim}")
    return title, f" ({conflict}{counted(action.cost, 'token')})"


def both_sides(pros: Sequence[Argument], cons: Sequence[Argument]) -> list[str]:
    return [
        f"{side}: {'; '.join(each.text + ' (theirs)' * each.theirs for each in arguments)}"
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
        action.move, action.reason = self.move, self.reason
        action.unseen = self.hidden.move if self.hidden else None
        if move := action.move or action.unseen:
            action.opponent = opponent_in(state, move)
            action.target_name = target_name(state, move) if action.move else ""
            realm.moves_made[move.kind] = realm.moves_made.get(move.kind, 0) + 1
        realm.turn.actions.append(action)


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
        action.inverses = [
            it.inverse(state) for it in self.changes if not isinstance(it, SecretKept)
        ]
        action.is_void = not self.changes and bool(self.remark)
        if action.move and self.changes:
            action.opponent = opponent_in(state, action.move)

    def concerns(self, state: State) -> tuple[int, ...]:
        action = state[Realm].turn.action(self.action)
        target = action.move.target if action.move and action.move.kind != "recover" else None
        involved = action.faction, action.conflict, action.opponent, target
        return tuple(dict.fromkeys(filter(None, involved)))

    def summary(self, state: State) -> Parts:
        action = state[Realm].turn.action(self.action)
        result = f" ({verdict(self.success).text}, {counted(action.cost, 'token')})"
        title = f"{state.roster[action.faction]}: {action.aim}"
        return result_mark(self.success), title, quiet(result)

    def _result(self, pros: int, cons: int) -> list[Parts]:
        remark = [(self.remark,)] if self.remark else []
        return [_rolled(self.die, pros, cons, self.success), *remark]


class ActionRolled(SeenResult, frozen=True, tag="action-rolled"):
    pros: tuple[Argument, ...]
    cons: tuple[Argument, ...]

    def passage(self, state: State) -> list[Block]:
        action = state[Realm].turn.action(self.action)
        lines = [action.reason, *action.consulted, *both_sides(self.pros, self.cons)]
        items = [
            *((line,) for line in lines if line),
            *self._result(len(self.pros), len(self.cons)),
        ]
        return [*phase_heading(state), mechanics(*action_title(state, action), items=items)]

    def apply(self, state: State) -> None:
        super().apply(state)
        action = state[Realm].turn.action(self.action)
        action.pros, action.cons = len(self.pros), len(self.cons)
        action.argued = [argument.fact for argument in self.pros if argument.fact]
        under_phase_heading(state)


class ActionRerolled(SeenResult, frozen=True, tag="action-rerolled"):
    def passage(self, state: State) -> list[Block]:
        action = state[Realm].turn.action(self.action)
        title, items = action_title(state, action)[0], self._result(action.pros, action.cons)
        undone = ", with all that it changed" * bool(action.inverses)
        aside = f" (the {action.die} is set aside{undone})"
        return [mechanics("Reroll of ", title, aside, items=items)]

    def apply(self, state: State) -> None:
        super().apply(state)
        state[Realm].turn.action(self.action).rerolls += 1


class ActionRetracted(Event, frozen=True, tag="action-retracted"):
    """Before a reroll: what the last roll changed is put back."""

    action: int

    def apply(self, state: State) -> None:
        for inverse in reversed(state[Realm].turn.action(self.action).inverses):
            if not isinstance(inverse, FactStruck) or inverse.fact in state[World].facts:
                inverse.apply(state)
        state.news = [news for news in state.news if news.roll != f"action {self.action}"]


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
