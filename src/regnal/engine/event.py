"""Events are the record. Their tags and fields are the file format."""

from collections.abc import Sequence

from msgspec import Struct

from regnal.engine.state import News, State
from regnal.text.passage import Block, Mechanics
from regnal.text.rows import Parts

NEWS_KEPT = 8


class Event(Struct, frozen=True, tag_field="event", omit_defaults=True):
    """Something that happened. It holds its results, so applying it runs no rule.

    Each method is given the state just before it.
    """

    def apply(self, state: State) -> None:
        pass

    def passage(self, state: State) -> list[Block]:
        """Its words for the journal."""
        return []

    def concerns(self, state: State) -> tuple[int, ...]:
        """The things whose history it joins."""
        return ()

    def summary(self, state: State) -> Parts:
        """Its line in that history. With none, it is left out of a dossier."""
        return next((each.line for each in self.passage(state) if isinstance(each, Mechanics)), ())

    def news(self, state: State) -> str:
        """A few words for the recap, if it changes the world."""
        return ""

    def decided_by(self, state: State) -> str:
        """A name for the die or card that decided it. A reroll gives the same name."""
        return ""

    @property
    def effects(self) -> Sequence["Event"]:
        """What follows from it, and falls with it at a reroll. They are applied after it."""
        return ()

    def with_effects(self) -> Sequence["Event"]:
        return self, *self.effects


def apply_event(state: State, event: Event, roll: str) -> None:
    """`roll` names the die that it follows from, so that a reroll can withdraw its news."""
    if text := event.news(state):
        state.news = [*state.news[1 - NEWS_KEPT :], News(state.turn, text, roll)]
    event.apply(state)


class RuleExplained(Event, frozen=True, tag="rule-explained"):
    rule: str

    def apply(self, state: State) -> None:
        state.taught.add(self.rule)
