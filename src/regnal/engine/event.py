"""Events are the record. Their tags and fields are the file format."""

from msgspec import Struct

from regnal.engine.state import State
from regnal.text.passage import Block


class Event(Struct, frozen=True, tag_field="event", omit_defaults=True):
    """Something that happened. It holds its results, so applying it runs no rule."""

    def passage(self, state: State) -> list[Block]:
        """Its words for the journal, given the state just before it."""
        return []

    def apply(self, state: State) -> None:
        pass


class RuleExplained(Event, frozen=True, tag="rule-explained"):
    rule: str

    def apply(self, state: State) -> None:
        state.taught.add(self.rule)
