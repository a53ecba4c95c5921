from regnal.engine.event import Event
from regnal.engine.state import State
from regnal.systems.world.changes import fact_line
from regnal.systems.world.model import CHARACTER, CLOCK, THREAD, Character, Clock, Sign, World
from regnal.text.passage import Block, mechanics
from regnal.text.rows import Parts, pips, strong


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
        state[World].characters.setdefault(self.character, Character()).faction = self.faction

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
        return [mechanics("Clock: ", strong(self.name), " ", pips(self.filled, self.size), count)]

    def apply(self, state: State) -> None:
        state.roster.enter(self.clock, CLOCK, self.name)
        state[World].clocks[self.clock] = Clock(self.size, self.filled)

    def news(self, state: State) -> str:
        return f"The time has come: {self.name}" if self.filled == self.size else ""


class Renamed(Event, frozen=True, tag="renamed"):
    id: int
    name: str

    def passage(self, state: State) -> list[Block]:
        return [mechanics(strong(state.roster[self.id]), " is now called ", strong(self.name))]

    def apply(self, state: State) -> None:
        state.roster.entries[self.id].name = self.name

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
        state.roster.merge(self.old, self.new)
        for part in state.parts.values():
            part.merge(self.old, self.new)

    def concerns(self, state: State) -> tuple[int, ...]:
        return (self.new,)
