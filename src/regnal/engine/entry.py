"""What is saved for each typed line."""

from datetime import datetime
from typing import Generic, TypeVar

from msgspec import Struct

from regnal.engine.event import Event, apply_event
from regnal.engine.state import Frame, State

AnyEvent = TypeVar("AnyEvent", bound=Event, covariant=True)


class Mend(Struct, frozen=True):
    """A line of the page, reworded."""

    number: int  # from 0; the player's edits may have moved it since
    before: str
    after: str


class Entry(Struct, Generic[AnyEvent], frozen=True, omit_defaults=True):
    """One typed line with all that followed from it: one write to disk, and one undo."""

    at: datetime
    line: str
    events: tuple[AnyEvent, ...] = ()
    stack: tuple[Frame, ...] = ()
    luck: dict[str, int] = {}
    undoes: int | None = None  # the number of the entry that this one cancels; 0 for a session
    aside: bool = False  # not play: it starts no session, and keeps none going
    passage: str = ""  # the Markdown of its events, each under an id
    page_size: int = 0  # the page's bytes before this entry
    had_no_id: bool = False  # this undo had to find its passage by the words, with no id
    old_title: str = ""  # the front matter line that this entry replaced
    mend: Mend | None = None


def apply_entry(state: State, entry: Entry[Event]) -> None:
    for event in entry.events:
        apply_event(state, event)
    state.stack = entry.stack
    state.lines += 1
