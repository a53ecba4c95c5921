"""The campaign as it stands: the result of applying its events in order."""

from collections.abc import Iterator
from typing import Any, TypeVar

from msgspec import Struct, field

from regnal.engine.news import Dated
from regnal.engine.roster import Roster

Text = tuple[int, object, str]  # whom it is about, what holds it, and in which field


class Part(Struct):
    """One system's share of the state."""

    def texts(self, roster: Roster) -> Iterator[Text]:
        """The player's words that play still uses, so that /fix can mend them."""
        yield from ()

    def merge(self, old: int, new: int) -> None:
        """Two things have become one, so what `old` had passes to `new`."""

    def rename(self, old: str, new: str) -> None:
        """A name has changed, so sentences that wait to be shown should follow."""


AnyPart = TypeVar("AnyPart", bound=Part)


class Frame(Struct, frozen=True, omit_defaults=True):
    """An open procedure. `answers` last until its step ends, `given` until it does."""

    procedure: str
    answers: dict[str, Any] = {}
    given: dict[str, str] = {}


class State(Struct):
    """Only what play needs now, so that it stays small however long the past is."""

    parts: dict[str, Any]  # each system's own, by class name
    roster: Roster = field(default_factory=Roster)
    stack: tuple[Frame, ...] = ()
    lines: int = 0
    turn: int = 0  # the latest begun; everything is dated by it
    turn_title: str = ""
    news: list[Dated] = []  # the latest, and the weightiest of the rest
    genre: str = ""  # none until one is chosen
    settings: set[str] = set()
    taught: set[str] = set()
    section: str = ""  # what the journal's latest subheading is for
    told: tuple[str, int] = ("", 0)  # the roll whose story the player last wrote, and on which line

    def just_told(self, roll: str) -> None:
        """More may happen in the same line, but this is what a /star would mean."""
        self.told = roll, self.lines + 1

    def __getitem__(self, kind: type[AnyPart]) -> AnyPart:
        part: AnyPart = self.parts[kind.__name__]
        return part

    def texts(self) -> list[Text]:
        return [text for part in self.parts.values() for text in part.texts(self.roster)]
