"""Events of heroes, sheets and the player's rules system."""

from regnal.chance.systems import Grade
from regnal.events.base import Event
from regnal.events.oracle import Consulted
from regnal.state.fields import Id, Prose
from regnal.state.model import LastRoll, State
from regnal.state.news import News, news
from regnal.state.roster import PLACE
from regnal.state.sheets import Number, Try
from regnal.text.passage import Block, Mechanics, mechanics
from regnal.text.private import public
from regnal.text.rows import Parts, Span, plain, strong
from regnal.text.words import listed, signed

TRY = "try"  # the kind of its news
_TRIES_KEPT = 12


def _after_name(label: str) -> str:
    """Returns the label after a comma. One that is all private gets none, as exports drop it."""
    return f", {label}" if public(label) else f" {label}".rstrip()


class HeroChosen(Event, frozen=True, tag="hero-chosen"):
    character: Id
    on: bool = True

    def passage(self, state: State) -> list[Block]:
        now = " is the hero." if self.on else " is no longer a hero."
        return [mechanics(strong(state.roster[self.character]), now)]

    def apply(self, state: State) -> None:
        others = [id for id in state.sheets.heroes if id != self.character]
        state.sheets.heroes = [*others, self.character] if self.on else others
        state.protection.invented.discard(self.character)


class PlaceNamed(Event, frozen=True, tag="place-named"):
    """A place that is not on the map. The passage of whoever goes there names it."""

    place: int
    name: str

    def apply(self, state: State) -> None:
        state.roster.enter(self.place, PLACE, self.name)


class Went(Event, frozen=True, tag="went"):
    character: Id
    place: Id

    def passage(self, state: State) -> list[Block]:
        who, place = strong(state.roster[self.character]), strong(state.roster[self.place])
        return [mechanics(who, " is at ", place, ".")]

    def apply(self, state: State) -> None:
        state.sheets.at[self.character] = self.place


class NumbersSet(Event, frozen=True, tag="numbers-set"):
    who: Id
    numbers: tuple[Number, ...]
    removed: tuple[Number, ...] = ()

    def passage(self, state: State) -> list[Block]:
        changes = [f"{each}{each.span}" for each in self.numbers]
        changes += (f"no more {each.name}" for each in self.removed)
        return [mechanics("Sheet of ", strong(state.roster[self.who]), f": {', '.join(changes)}")]

    def apply(self, state: State) -> None:
        sheets, gone = state.sheets, {each.id for each in self.removed}
        gone -= {each.id for each in self.numbers}  # one that is renamed keeps its place
        sheets.numbers[self.who] = [each for each in sheets.of(self.who) if each.id not in gone]
        for each in self.numbers:
            sheets.put(self.who, each)

    def summary(self, state: State) -> Parts:
        return ()  # a dossier shows the sheet itself


class Marked(Event, frozen=True, tag="marked"):
    who: Id
    number: Number  # as it now stands
    change: int  # as it was asked for
    lost: int = 0  # the part of it that a limit stopped
    why: Prose = ""

    def passage(self, state: State) -> list[Block]:
        change = signed(f"{self.change:+}")
        change += f", with {abs(self.lost)} left over" if self.lost else ""
        ends = zip(self.number.limits or (), (", at its lowest", ", at its highest"), strict=False)
        end = dict(ends).get(self.number.value, "")
        opening = strong(state.roster[self.who]), f"{_after_name(self.why)}: "
        return [mechanics(*opening, strong(str(self.number)), f" ({change}){end}")]

    def apply(self, state: State) -> None:
        state.sheets.put(self.who, self.number)

    def summary(self, state: State) -> Parts:
        return ()


class SystemChosen(Event, frozen=True, tag="system-chosen"):
    name: str

    def passage(self, state: State) -> list[Block]:
        return [mechanics("The rules system is ", strong(self.name), ".")]

    def apply(self, state: State) -> None:
        state.sheets.system = self.name


class Tried(Consulted, frozen=True, tag="tried"):
    """A roll of the player's rules system."""

    who: Id | None
    what: Prose
    stat: str  # as typed, for a reroll
    number: int  # the same for its rerolls, even in an export that has left others out
    dice: tuple[int, ...]
    working: str
    result: str
    grade: Grade
    remarks: tuple[str, ...] = ()
    bears_on: tuple[int, ...] = ()
    is_ruled: bool = False  # by the player, in place of what the same dice gave

    @property
    def opening(self) -> str:
        return "Ruled by the player: " if self.is_ruled else super().opening

    def words(self, state: State) -> Mechanics:
        opening: Parts = (f"{self.what}{': ' if public(self.what) else ' '}".lstrip(),)
        if self.who:
            opening = strong(state.roster[self.who]), f"{_after_name(self.what)}: "
        result = Span(self.result, "strong" if self.grade == "partial" else self.grade)
        remarks = f", with {listed(self.remarks)}" if self.remarks else ""
        return mechanics(*opening, f"{self.working}: ", result, remarks)

    def request(self) -> LastRoll:
        who = (self.who,) if self.who else ()
        return LastRoll("try", self.stat, who, label=self.what)

    def decided_by(self, state: State) -> str:
        return f"try {self.number}"

    def apply(self, state: State) -> None:
        super().apply(state)
        made = self.who, self.what, self.dice, self.working, self.result, self.grade
        kept = Try(self.number, state.turn, *made, list(self.bears_on), self.is_ruled)
        others = [each for each in state.sheets.tries if each.number != self.number]
        state.sheets.tries = [*others, kept][-_TRIES_KEPT:]
        if self.again:
            earlier, roll = state.news[:-1], self.decided_by(state)
            state.news[:-1] = [each for each in earlier if each.roll != roll]

    def summary(self, state: State) -> Parts:
        return (self.opening * self.is_ruled, *self.words(state).line) if self.what else ()

    def news(self, state: State) -> News:
        text = plain(self.words(state).line).replace(f"{self.working}: ", "")
        return news(TRY, 0, f"{text} (ruled)" if self.is_ruled else text, self.who)
