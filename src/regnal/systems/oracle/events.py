from typing import Literal

from msgspec import Struct

from regnal.engine.event import Event
from regnal.engine.state import State
from regnal.text.passage import Block, mechanics
from regnal.text.rows import Parts, strong
from regnal.text.words import signed


class LastRoll(Struct):
    """What /reroll would do again, while no other line has been played."""

    kind: Literal["ask", "roll", "talk"] = "ask"
    what: str = ""
    speakers: tuple[int, ...] = ()
    line: int = -1


def _remember(state: State, roll: LastRoll) -> None:
    roll.line = state.lines + 1
    state.parts[LastRoll.__name__] = roll


def _opening(again: bool) -> str:
    return "Reroll: " if again else ""


class OracleAsked(Event, frozen=True, tag="oracle-asked"):
    question: str
    odds: str
    roll: int
    answer: str
    twist: str = ""
    again: bool = False

    def passage(self, state: State) -> list[Block]:
        asked = f"{_opening(self.again)}{self.question or 'The oracle'} ({self.odds}, {self.roll}) "
        twist: list[Parts] = [(f"Twist: {self.twist}",)] if self.twist else []
        return [mechanics(asked, strong(self.answer), items=twist)]

    def apply(self, state: State) -> None:
        _remember(state, LastRoll("ask", f"{self.odds} {self.question}"))


class Rolled(Event, frozen=True, tag="rolled"):
    """Dice, a table, or a pick from the campaign's own lists."""

    what: str
    title: str
    dice: str
    faces: str
    total: int
    text: str
    again: bool = False

    def passage(self, state: State) -> list[Block]:
        faces = f"{self.faces} = " if self.faces else ""
        if not self.title:
            line = f"{self.dice}: {faces}", strong(signed(self.total))
        else:
            roll = "" if self.dice == "d1" else f" ({self.dice}, {faces}{signed(self.total)})"
            line = f"{self.title}{roll}: ", strong(self.text)
        return [mechanics(_opening(self.again), *line)]

    def apply(self, state: State) -> None:
        _remember(state, LastRoll("roll", self.what))


class Talked(Event, frozen=True, tag="talked"):
    speaker: int
    listener: int
    stance: str
    topic: str
    offer: str
    demand: str
    reception: str
    again: bool = False

    def passage(self, state: State) -> list[Block]:
        speaker, listener = state.roster[self.speaker], state.roster[self.listener]
        items: list[Parts] = [
            (f"Manner: {self.stance}",),
            (f"Topic: {self.topic}",),
            (f"Offer: {self.offer}",),
            (f"Demand: {self.demand}",),
            (f"Reception: {self.reception}",),
        ]
        line = _opening(self.again), strong(speaker), " speaking to ", strong(listener)
        return [mechanics(*line, items=items)]

    def apply(self, state: State) -> None:
        _remember(state, LastRoll("talk", speakers=(self.speaker, self.listener)))
