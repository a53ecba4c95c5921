"""Events are the record. Their tags and fields are the file format."""

from collections.abc import Sequence

from msgspec import Struct

from regnal.engine.news import Dated, News, keep, last_thing
from regnal.engine.state import State
from regnal.text.passage import Block, Mechanics
from regnal.text.rows import Parts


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
        told = self.news(state)
        return told.concerns if told and told.weight else ()

    def summary(self, state: State) -> Parts:
        """Its line in that history. With none, it is left out of a dossier."""
        return next((each.line for each in self.passage(state) if isinstance(each, Mechanics)), ())

    def news(self, state: State) -> News | None:
        """What it comes to, for the recap, the news, the dossier and the posts."""
        return None

    def decided_by(self, state: State) -> str:
        """A name for the die or card that decided it. A reroll gives the same name."""
        return ""

    @property
    def effects(self) -> Sequence["Event"]:
        """What follows from it, and falls with it at a reroll. They are applied after it."""
        return ()

    @property
    def speaks_for_effects(self) -> bool:
        """Whether its own passage and news stand for those of its effects."""
        return False

    def with_effects(self) -> Sequence["Event"]:
        return self, *self.effects


def apply_event(state: State, event: Event, passage: list[Block] | None = None) -> list[Dated]:
    """Applies the event and its effects, adds their words to `passage`, and returns their news."""
    roll, fresh = event.decided_by(state), []
    for each in event.with_effects():
        if each is event or not event.speaks_for_effects:
            if passage is not None:
                passage += each.passage(state)
            if told := each.news(state):
                fresh.append(Dated(state.turn, told, roll))
                keep(state.news, fresh[-1])
        each.apply(state)
    return fresh


class Starred(Event, frozen=True, tag="starred"):
    """Marks the last thing that happened as one that matters, or unmarks it."""

    on: bool
    roll: str = ""  # if the player had just told its story

    def apply(self, state: State) -> None:
        if state.news:
            last_thing(state.news, self.roll).starred = self.on
        state.just_told(self.roll)


class RuleExplained(Event, frozen=True, tag="rule-explained"):
    rule: str

    def apply(self, state: State) -> None:
        state.taught.add(self.rule)
