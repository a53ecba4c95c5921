"""The whole past, as dossiers, reports and exports read it."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from msgspec import Struct

from regnal.engine.event import Event
from regnal.engine.news import News
from regnal.engine.state import State
from regnal.text.passage import Block
from regnal.text.rows import Parts

AnyEvent = TypeVar("AnyEvent", bound=Event)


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

    def of(self, *kinds: type[AnyEvent]) -> Iterator[tuple[Moment, AnyEvent]]:
        """The events of these kinds that no reroll has set aside."""
        for moment in self.moments:
            if isinstance(moment.event, kinds) and not moment.superseded:
                yield moment, moment.event
