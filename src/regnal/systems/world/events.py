from regnal.engine.event import Event
from regnal.engine.news import News, news, rename_in
from regnal.engine.state import State
from regnal.systems.world.changes import fact_line
from regnal.systems.world.model import CHARACTER, CLOCK, THREAD, Character, Clock, Sign, World
from regnal.text.passage import Block, Note, mechanics, story
from regnal.text.rows import Parts, pips, strong
from regnal.text.words import capital, counted, mid_sentence, sentence


class FactSigned(Event, frozen=True, tag="fact-signed"):
    fact: int
    sign: Sign

    def passage(self, state: State) -> list[Block]:
        fact = state[World].facts[self.fact]
        return fact_line(state, fact.about, fact.text, self.sign)

    def apply(self, state: State) -> None:
        state[World].facts[self.fact].sign = self.sign


class Joined(Event, frozen=True, tag="joined"):
    character: int
    faction: int | None

    def passage(self, state: State) -> list[Block]:
        faction = strong(state.roster[self.faction]) if self.faction else "no faction"
        return [mechanics(strong(state.roster[self.character]), " belongs to ", faction, ".")]

    def apply(self, state: State) -> None:
        character = state[World].characters.setdefault(self.character, Character())
        if character.faction not in (None, self.faction):
            character.office = None
        character.faction = self.faction

    def news(self, state: State) -> News | None:
        old = state[World].character(self.character).faction
        if not (state.turn and old and self.faction) or old == self.faction:
            return None
        left, joined = (mid_sentence(state.roster[id]) for id in (old, self.faction))
        text = f"{state.roster[self.character]} left {left} for {joined}"
        return news("defection", 72, text, self.character, self.faction, old)

    def concerns(self, state: State) -> tuple[int, ...]:
        return tuple(filter(None, (self.character, self.faction)))


class CharacterCast(Event, frozen=True, tag="character-cast"):
    """Someone new, first met in a showdown, whose own passage names them."""

    character: int
    name: str

    def apply(self, state: State) -> None:
        state.roster.enter(self.character, CHARACTER, self.name)


class CharacterNoted(Event, frozen=True, tag="character-noted"):
    character: int
    name: str
    note: str

    def passage(self, state: State) -> list[Block]:
        opening = "New character: " if self.character == state.roster.next_id else "Character: "
        return [mechanics(opening, strong(self.name), f", {self.note}" if self.note else "")]

    def apply(self, state: State) -> None:
        state.roster.enter(self.character, CHARACTER, self.name)
        state[World].characters.setdefault(self.character, Character()).note = self.note


class ThreadOpened(Event, frozen=True, tag="thread-opened"):
    thread: int
    text: str

    def passage(self, state: State) -> list[Block]:
        return [mechanics("Open thread: ", strong(self.text))]

    def apply(self, state: State) -> None:
        state.roster.enter(self.thread, THREAD, self.text)


class Closed(Event, frozen=True, tag="closed"):
    """A thread, a clock or a project is done with."""

    id: int

    def passage(self, state: State) -> list[Block]:
        kind = state.roster.kind_of(self.id).capitalize()
        return [mechanics(f"{kind} closed: ", strong(state.roster[self.id]))]

    def apply(self, state: State) -> None:
        state.roster.close(self.id)
        state[World].clocks.pop(self.id, None)
        state[World].projects.pop(self.id, None)


class ClockSet(Event, frozen=True, tag="clock-set"):
    clock: int
    name: str
    size: int
    filled: int

    def passage(self, state: State) -> list[Block]:
        full = ": the time has come" if self.filled == self.size else ""
        count = f" ({self.filled} of {self.size}){full}"
        line = mechanics("Clock: ", strong(self.name), " ", pips(self.filled, self.size), count)
        what = state[World].clocks.get(self.clock, Clock(0)).what_happens
        return [line, *story(sentence(capital(what)) if full else "", plain=True)]

    def apply(self, state: State) -> None:
        state.roster.enter(self.clock, CLOCK, self.name)
        clock = state[World].clocks.setdefault(self.clock, Clock(self.size))
        clock.size, clock.filled = self.size, self.filled

    def news(self, state: State) -> News | None:
        text = f"The time has come: {self.name}"
        return news("clock", 60, text, self.clock) if self.filled == self.size else None


class DeadlineSet(Event, frozen=True, tag="deadline-set"):
    """A clock that ticks at each turn's end. What then happens is private until it does."""

    clock: int
    name: str
    size: int
    what_happens: str

    def passage(self, state: State) -> list[Block]:
        line = mechanics("Deadline: ", strong(self.name), f", in {counted(self.size, 'turn')}.")
        return [line, Note(f"{self.name}: {self.what_happens}")]

    def apply(self, state: State) -> None:
        state.roster.enter(self.clock, CLOCK, self.name)
        state[World].clocks[self.clock] = Clock(self.size, 0, self.what_happens)


class DeadlineMet(Event, frozen=True, tag="deadline-met"):
    clock: int
    text: str

    def passage(self, state: State) -> list[Block]:
        return story(self.text)

    def apply(self, state: State) -> None:
        state[World].clocks[self.clock].what_happens = ""


class Renamed(Event, frozen=True, tag="renamed"):
    id: int
    name: str
    was: str = ""

    def passage(self, state: State) -> list[Block]:
        return [mechanics(strong(state.roster[self.id]), " is now called ", strong(self.name))]

    def apply(self, state: State) -> None:
        rename_in(state.news[:-1], self.id, state.roster[self.id], self.name)
        for part in state.parts.values():
            part.rename(state.roster[self.id], self.name)
        state.roster.entries[self.id].name = self.name

    def news(self, state: State) -> News | None:
        was = self.was or state.roster[self.id]
        text = f"{was} came to be called {mid_sentence(self.name)}"
        return news("renamed", 30, text, self.id) if was != self.name else None

    def concerns(self, state: State) -> tuple[int, ...]:
        return (self.id,)

    def summary(self, state: State) -> Parts:
        return (f"Renamed {self.name}",)


class Merged(Event, frozen=True, tag="merged"):
    old: int
    new: int

    def passage(self, state: State) -> list[Block]:
        old, new = strong(state.roster.entries[self.old].name), strong(state.roster[self.new])
        return [mechanics(old, " and ", new, " are one and the same.")]

    def apply(self, state: State) -> None:
        rename_in(state.news, self.old, state.roster[self.old], state.roster[self.new])
        state.roster.merge(self.old, self.new)
        for part in state.parts.values():
            part.merge(self.old, self.new)

    def concerns(self, state: State) -> tuple[int, ...]:
        return (self.new,)
