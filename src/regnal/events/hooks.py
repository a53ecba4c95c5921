"""Events of hooks."""

from msgspec.structs import replace

from regnal.events.base import Event
from regnal.state.hooks import MOST_KEPT, Hook
from regnal.state.model import State
from regnal.text.passage import Block, mechanics
from regnal.text.rows import strong


class HooksGiven(Event, frozen=True, tag="hooks-given"):
    heading: str
    hooks: tuple[Hook, ...]
    is_drawn: bool = False  # by /hook, so that it joins those of the last turn

    def passage(self, state: State) -> list[Block]:
        items = [(each.text,) for each in self.hooks]
        return [mechanics(strong(self.heading), items=items)] if items else []

    def apply(self, state: State) -> None:
        hooks = state.hooks
        hooks.before = hooks.before if self.is_drawn else hooks.ever
        hooks.ever += len(self.hooks)
        hooks.recent = [*hooks.recent, *map(replace, self.hooks)][-MOST_KEPT:]


class HookTaken(Event, frozen=True, tag="hook-taken"):
    hook: int
    thread: int

    def apply(self, state: State) -> None:
        for each in state.hooks.recent:
            each.thread = self.thread if each.id == self.hook else each.thread
