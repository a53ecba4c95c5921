"""What every event has, and the entry and the timeline that hold events."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, Generic, TypeVar

from msgspec import Struct, field
from msgspec.structs import asdict, replace

from regnal.state.fields import Id, Prose, marked
from regnal.state.model import Frame, State
from regnal.state.news import Dated, News, fix_in, keep, last_thing
from regnal.text.passage import Block, Mechanics
from regnal.text.rows import Parts

T = TypeVar("T")

# A saved answer or a field of one of these names counts as Prose without the mark.
_PROSE = {
    *("text", "goal", "aim", "note", "outcome", "final_word"),
    *("stakes", "question", "title", "date", "reason", "what_happens"),
}


class Event(Struct, frozen=True, tag_field="event", omit_defaults=True):
    """Something that happened. It holds its results, so applying it runs no rule.

    Each method is given the state just before it.
    """

    def apply(self, state: State) -> None:
        pass

    def note_author(self, state: State) -> None:
        """Records whether the player or Regnal wrote what this event has just added.

        It is called on an event in the log, but not on the effects within one.
        """

    def passage(self, state: State) -> list[Block]:
        """Returns its words for the journal."""
        return []

    def concerns(self, state: State) -> tuple[int, ...]:
        """Returns the things whose history it joins: its Id fields, or else those of its news."""
        if names := marked(type(self), Id):
            return tuple(filter(None, (getattr(self, name) for name in names)))
        told = self.news(state)
        return told.concerns if told and told.weight else ()

    def summary(self, state: State) -> Parts:
        """Returns its line in that history. With none, it is left out of a dossier."""
        return next((each.line for each in self.passage(state) if isinstance(each, Mechanics)), ())

    def news(self, state: State) -> News | None:
        """Returns it as one clause, for the recap, the news, the dossier and the posts."""
        return None

    def decided_by(self, state: State) -> str:
        """Returns a name for the die or card that decided it. A reroll gives the same name."""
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
    event.note_author(state)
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


def texts_in(value: object, is_prose: bool = False) -> Iterator[str]:
    """Yields each of the player's texts in an event, or in the saved answers."""
    if isinstance(value, Struct | dict):
        for _, each, holds_prose in _fields(value):
            yield from texts_in(each, holds_prose)
    elif isinstance(value, tuple | list):
        yield from (text for each in value for text in texts_in(each, is_prose))
    elif isinstance(value, str) and is_prose:
        yield value


def _fields(value: Struct | dict[str, Any]) -> Iterator[tuple[str, Any, bool]]:
    """Yields each name and value, and whether it is Prose."""
    prose = marked(type(value), Prose)
    for name, each in (value if isinstance(value, dict) else asdict(value)).items():
        yield name, each, name in prose or name in _PROSE


def with_text(value: T, old: str, new: str) -> T:
    """Returns a copy, with `new` in place of each of those texts that was `old`."""

    def fixed(each: Any, is_prose: bool) -> Any:
        if isinstance(each, Struct | dict):
            fields = {name: fixed(it, prose) for name, it, prose in _fields(each)}
            return fields if isinstance(each, dict) else replace(each, **fields)
        if isinstance(each, tuple | list):
            return type(each)(fixed(inner, is_prose) for inner in each)
        return new if each == old and is_prose else each

    result: T = fixed(value, False)
    return result


class TextFixed(Event, frozen=True, tag="text-mended"):
    """Old data files are never edited, so whoever reads `entries` mends them in passing."""

    old: str
    new: str
    about: int | None = None  # whose text it is, if play still uses it
    entries: tuple[tuple[int, int], ...] = ()  # session, entry

    def apply(self, state: State) -> None:
        if self.old:
            fix_in(state.news, self.old, self.new)
        for about, holder, name in reversed(state.texts()):
            if about == self.about and getattr(holder, name) == self.old:
                setattr(holder, name, self.new)
                return


AnyEvent = TypeVar("AnyEvent", bound=Event, covariant=True)


class LineEdit(Struct, frozen=True, omit_defaults=True):
    """A line of the page, reworded."""

    number: int  # from 0; the player's edits may have moved it since
    before: str
    after: str
    session: int = 0  # if it is an earlier one's page


class Entry(Struct, Generic[AnyEvent], frozen=True, omit_defaults=True):
    """One typed line with all that followed from it: one write to disk, and one undo."""

    at: datetime
    line: str
    events: tuple[AnyEvent, ...] = ()
    stack: tuple[Frame, ...] = ()
    seeds: dict[str, int] = field(default_factory=dict, name="luck")  # by the name of each roll
    undoes: int | None = None  # the number of the entry that this one cancels; 0 for a session
    aside: bool = False  # not play: it starts no session, and keeps none going
    passage: str = ""  # the Markdown of its events, each under an id
    page_size: int = 0  # the page's bytes before this entry
    had_no_id: bool = False  # this undo had to find its passage by the words, with no id
    old_title: str = ""  # the front matter line that this entry replaced
    mend: LineEdit | None = None


def apply_entry(state: State, entry: Entry[Event]) -> None:
    for event in entry.events:
        apply_event(state, event)
    state.stack = entry.stack
    state.lines += 1


SomeEvent = TypeVar("SomeEvent", bound=Event)


class Moment(Struct):
    """An event in its place. An event's effects follow it as moments of their own."""

    session: int
    entry: int  # its number in the session's file
    turn: int
    event: Event
    concerns: tuple[int, ...]
    summary: Parts  # under today's names
    blocks: Sequence[Block] = ()  # as written on the page, if they were asked for
    superseded: bool = False  # by a reroll
    news: News | None = None  # under today's names
    starred: bool = False


class Timeline(Struct):
    state: State  # as it is now
    moments: list[Moment]
    turn_titles: dict[int, str]

    def of(self, *kinds: type[SomeEvent]) -> Iterator[tuple[Moment, SomeEvent]]:
        """Yields the events of these kinds that no reroll has set aside."""
        for moment in self.moments:
            if isinstance(moment.event, kinds) and not moment.superseded:
                yield moment, moment.event
