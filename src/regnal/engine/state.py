"""The campaign as it stands: the result of applying its events in order."""

from typing import Any, TypeVar

from msgspec import Struct, field

from regnal.engine.roster import Roster

Part = TypeVar("Part", bound=Struct)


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
    settings: set[str] = set()
    taught: set[str] = set()
    section: str = ""  # what the journal's latest subheading is for

    def __getitem__(self, kind: type[Part]) -> Part:
        part: Part = self.parts[kind.__name__]
        return part
