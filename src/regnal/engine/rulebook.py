"""What a rules system declares, and the rulebook that gathers the systems."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from operator import or_
from types import ModuleType
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from regnal.engine.entry import Entry
from regnal.engine.event import Event, RuleExplained
from regnal.engine.question import Choice
from regnal.engine.state import Frame, Part, State
from regnal.engine.texts import TextMended
from regnal.engine.timeline import Timeline
from regnal.text.passage import Block
from regnal.text.rows import Row

if TYPE_CHECKING:
    from regnal.chance.table import Shelf
    from regnal.engine.play import Play

OPEN_PLAY = "open-play"  # the procedure beneath all others
ESSENTIAL = 100  # the weight of a section that the recap always shows whole

# A step returns the name of the procedure that goes on from it, or None when it is finished.
Step = Callable[["Play"], str | None]
Sequel = Callable[["Play", Sequence[Event]], None]
Offer = Callable[[State, "Shelf"], Iterable[Choice]]
# Keys of the JSON export. A list is given as a dict by id, so that systems can add to a record.
Report = dict[str, Any]


class Usage(Struct, frozen=True):
    """A command as help, completion and the manual know it: `tick CLOCK[; N]`."""

    usage: str
    help: str

    @property
    def name(self) -> str:
        return self.usage.split()[0]

    @property
    def parts(self) -> list[str]:
        return _part_names(self.usage.removeprefix(self.name))

    @property
    def optional(self) -> list[str]:
        return _part_names(self.usage.partition("[")[2])


def _part_names(usage: str) -> list[str]:
    return [part.lower() for part in re.findall(r"[\w|]+", usage)]


class Command(Usage, frozen=True):
    """A command that plays. Its step asks for each part by the part's name."""

    step: Step
    offers: Mapping[str, Offer] = {}  # for Tab, in a part that has no question to offer choices


class Procedure(Struct, frozen=True):
    step: Step
    cancel: Callable[["Play", Frame], Frame | None] | None = None  # what is left after /cancel


class Section(Struct, frozen=True):
    """A system's lines in the status and the recap."""

    title: str
    rows: Sequence[Row]
    weight: int = 1  # how hard it keeps its rows in a crowded recap; 0 keeps it out


class System(Struct, frozen=True, kw_only=True):
    """All that the rest of the program knows of a game or a tool."""

    title: str
    part: type[Part]
    events: Sequence[type[Event]]
    commands: Sequence[Command]
    procedures: Mapping[str, Procedure] = {}
    rules: Sequence[str] = ()
    kinds: Sequence[str] = ()  # of the things that it names and keeps a dossier on
    headline: Callable[[State], list[str]] | None = None  # for the status bar
    status: Callable[[State], list[Section]] | None = None
    dossier: Callable[[Timeline, int], list[Section]] | None = None
    report: Callable[[Timeline], Report] | None = None
    continuing: Callable[[State], list[Block]] | None = None  # opens a page begun in its midst
    reroll: Callable[[State, str], str | None] | None = None  # given the waiting procedure
    retell: Callable[["Play", str], str] | None = None  # any story, before a step sees it
    after_step: Sequel | None = None  # how it answers what any system's step has recorded


def events_in(*modules: ModuleType) -> list[type[Event]]:
    """Those defined there with a tag. A base class that several share has none."""
    return [
        kind
        for module in modules
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, Event)
        if kind.__module__ == module.__name__ and kind.__struct_config__.tag != kind.__name__
    ]


def _followed_by(sequel: Sequel, step: Step) -> Step:
    def both(play: "Play") -> str | None:
        before = len(play.events)
        following = step(play)
        sequel(play, play.events[before:])
        return following

    return both


class Rulebook:
    def __init__(self, systems: Sequence[System]) -> None:
        self.systems = systems
        self.commands = {each.name: each for system in systems for each in system.commands}
        self.procedures = {name: Procedure(each.step) for name, each in self.commands.items()}
        self.kinds = [kind for system in systems for kind in system.kinds]
        self.events: list[type[Event]] = [RuleExplained, TextMended]
        for system in systems:
            self.procedures.update(system.procedures)
            self.events += system.events
        for sequel in filter(None, (system.after_step for system in systems)):
            for name, each in self.procedures.items():
                self.procedures[name] = Procedure(_followed_by(sequel, each.step), each.cancel)
        any_event: Any = reduce(or_, self.events)
        self.entry_type: type[Entry[Event]] = Entry[any_event]

    def headline(self, state: State) -> list[str]:
        return [part for each in self.systems if each.headline for part in each.headline(state)]

    def status(self, state: State) -> list[Section]:
        sections = (part for each in self.systems if each.status for part in each.status(state))
        return [section for section in sections if section.rows]

    def new_state(self) -> State:
        return State({system.part.__name__: system.part() for system in self.systems})

    def decode_state(self, encoded: bytes) -> State:
        """A state of its own from `msgspec.json.encode(state)`."""
        fields = msgspec.structs.asdict(msgspec.json.decode(encoded, type=_PartsUnread))
        unread = fields.pop("parts")
        kinds = (system.part for system in self.systems)
        parts = {k.__name__: msgspec.json.decode(unread[k.__name__], type=k) for k in kinds}
        return State(parts, **fields)


class _PartsUnread(State):
    parts: dict[str, msgspec.Raw]
