"""Events of the oracle, dice, tables and tension."""

from msgspec.structs import replace

from regnal.events.base import Event
from regnal.state.fields import Prose
from regnal.state.model import LastRoll, State
from regnal.text.passage import Block, Mechanics, mechanics
from regnal.text.private import public
from regnal.text.rows import Parts, plain, strong
from regnal.text.words import sentence, signed


class Consulted(Event, frozen=True, kw_only=True):
    """Anything that /reroll can do again."""

    again: bool = False
    action: int | None = None  # being argued at the time; the words wait for its passage

    def words(self, state: State) -> Mechanics:
        raise NotImplementedError

    def request(self) -> LastRoll:
        raise NotImplementedError

    @property
    def opening(self) -> str:
        return "Reroll: " if self.again else ""

    def _block(self, state: State) -> Mechanics:
        words = self.words(state)
        line = self.opening, *words.line
        return Mechanics(line, words.items, on_page=not self.action)

    def passage(self, state: State) -> list[Block]:
        return [self._block(state)]

    def decided_by(self, state: State) -> str:
        return f"oracle {state.oracle.last.number + (not self.again)}"

    def apply(self, state: State) -> None:
        if self.action:
            block = self._block(state)
            lines = (sentence(plain(parts)) for parts in (block.line, *block.items))
            state.realm.turn.action(self.action).consulted.append(" ".join(lines))
        number = state.oracle.last.number + (not self.again)
        state.oracle.last = replace(self.request(), line=state.lines + 1, number=number)


class OracleAsked(Consulted, frozen=True, tag="oracle-asked"):
    question: str
    odds: str
    roll: int
    answer: str
    twist: str = ""
    used: str = ""  # the chance or the player's column, unless the odds say it all
    dice: str = "d100"

    @property
    def odds_used(self) -> str:
        return f"{self.odds} → {self.used}" if self.used else self.odds

    def words(self, state: State) -> Mechanics:
        dice = "" if self.dice == "d100" else f"{self.dice}, "
        asked = f"{self.question or 'The oracle'} ({self.odds_used}, {dice}{signed(self.roll)}) "
        twist: list[Parts] = [(f"Twist: {self.twist}",)] if self.twist else []
        return mechanics(asked, strong(self.answer), items=twist)

    def request(self) -> LastRoll:
        return LastRoll("ask", self.question, odds=self.odds)


class Rolled(Consulted, frozen=True, tag="rolled"):
    """Dice, a table, or a pick from the campaign's own lists."""

    what: str
    title: str
    dice: str
    faces: str
    total: int
    text: str
    label: Prose = ""
    working: str = ""  # if the faces and the total do not say it all
    verdict: str = ""
    others: tuple["Rolled", ...] = ()  # rolled on the same line

    def words(self, state: State) -> Mechanics:
        faces = f"{self.faces} = " if self.faces else ""
        if self.title:
            roll = "" if self.dice == "d1" else f" ({self.dice}, {faces}{signed(self.total)})"
            return mechanics(f"{self.title}{roll}: ", strong(self.text))
        opening = f"{self.label}{',' if public(self.label) else ''} {self.dice}".lstrip()
        working = f"{self.working}: " if self.working else faces
        result = strong(self.verdict or signed(self.total))
        items = [each.words(state).line for each in self.others]
        return mechanics(f"{opening}: {working}", result, items=items)

    def request(self) -> LastRoll:
        return LastRoll("roll", self.what)


class Talked(Consulted, frozen=True, tag="talked"):
    speaker: int
    listener: int
    stance: str
    topic: str
    offer: str
    demand: str
    reception: str

    def words(self, state: State) -> Mechanics:
        speaker, listener = state.roster[self.speaker], state.roster[self.listener]
        items: list[Parts] = [
            (f"Manner: {self.stance}",),
            (f"Topic: {self.topic}",),
            (f"Offer: {self.offer}",),
            (f"Demand: {self.demand}",),
            (f"Reception: {self.reception}",),
        ]
        return mechanics(strong(speaker), " speaking to ", strong(listener), items=items)

    def request(self) -> LastRoll:
        return LastRoll("talk", speakers=(self.speaker, self.listener))


class Drawn(Event, frozen=True, tag="drawn"):
    table: str
    row: str  # as the table has it
    result: str
    left: int
    is_fresh: bool = False  # the table had been used up

    def passage(self, state: State) -> list[Block]:
        left = f"{self.left} left" if self.left else "the last; the next draw starts again"
        return [mechanics(f"{self.table} (drawn, {left}): ", strong(self.result))]

    def apply(self, state: State) -> None:
        drawn = state.oracle.drawn
        if self.is_fresh or not self.left:
            drawn.pop(self.table, None)
        if self.left:
            drawn.setdefault(self.table, []).append(self.row)


class OracleChosen(Event, frozen=True, tag="oracle-chosen"):
    name: str  # none for Regnal's own

    def passage(self, state: State) -> list[Block]:
        return [mechanics("The oracle is now ", strong(self.name or "Regnal's own"), ".")]

    def apply(self, state: State) -> None:
        state.oracle.oracle = self.name


class TensionSet(Event, frozen=True, tag="tension-set"):
    tension: int | None
    by_turn: bool = False

    def passage(self, state: State) -> list[Block]:
        opening = "Tension is "
        if self.by_turn:
            rises = (self.tension or 0) > (state.oracle.tension or 0)
            opening = "After a bad turn, tension rises to " if rises else "Tension eases to "
        return [mechanics(opening, strong(str(self.tension or "off")), ".")]

    def apply(self, state: State) -> None:
        state.oracle.tension = self.tension


class SceneTested(Event, frozen=True, tag="scene-tested"):
    tension: int
    roll: int
    outcome: str
    text: str

    def passage(self, state: State) -> list[Block]:
        opening = f"The scene (tension {self.tension}, {self.roll}) is "
        return [mechanics(opening, strong(self.outcome), f": {self.text}" if self.text else ".")]
