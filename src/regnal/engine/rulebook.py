"""What a rules system declares, and the rulebook that gathers the systems."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from operator import or_
from types import ModuleType
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from regnal.engine.entry import Entry
from regnal.engine.event import Event, RuleExplained, Starred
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
# The moments that a turn announces, for `System.hooks`.
TURN_OPENED, SCENES_ENDED, TURN_ENDED = "turn opened", "scenes ended", "turn ended"
WORLD_CHANGED = "world changed"  # by an action, a decision or a showdown, past any reroll
TURNS_PASSED = "turns passed"  # after the news of /meanwhile
LEADING = 9  # a section of this weight or more comes before the others
ESSENTIAL = 100  # the weight of a section that the recap always shows whole

# A step returns the name of the procedure that goes on from it, or None when it is finished.
Step = Callable[["Play"], str | None]
Sequel = Callable[["Play", Sequence[Event]], None]
Completions = Callable[[State, "Shelf"], Iterable[Choice]]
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
    offers: Mapping[
        str, Completions
    ] = {}  # for Tab, in a part that has no question to offer choices


class Procedure(Struct, frozen=True):
    step: Step
    cancel: Callable[["Play", Frame], Frame | None] | None = None  # what is left after /cancel
    gives_way: bool = False  # to whatever a system says is due


class Section(Struct, frozen=True):
    """A system's lines in the status and the recap."""

    title: str
    rows: Sequence[Row]
    weight: int = 1  # how hard it keeps its rows in a crowded recap; 0 keeps it out
    role: str = ""  # for a front end that draws this section in its own way


class System(Struct, frozen=True, kw_only=True):
    """All that the rest of the program knows of a game or a tool."""

    title: str
    parts: Sequence[type[Part]]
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
    hooks: Mapping[str, Callable[["Play"], None]] = {}  # by the moment that is announced
    due: Callable[[State], str | None] | None = None  # a procedure that waits for the player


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
        self._parts = [part for system in systems for part in system.parts]
        self.events: list[type[Event]] = [RuleExplained, Starred, TextMended]
        for system in systems:
            self.procedures.update(system.procedures)
            self.events += system.events
        for sequel in filter(None, (system.after_step for system in systems)):
            for name, each in self.procedures.items():
                self.procedures[name] = replace(each, step=_followed_by(sequel, each.step))
        any_event: Any = reduce(or_, self.events)
        self.entry_type: type[Entry[Event]] = Entry[any_event]

    def headline(self, state: State) -> list[str]:
        return [part for each in self.systems if each.headline for part in each.headline(state)]

    def status(self, state: State) -> list[Section]:
        sections = (part for each in self.systems if each.status for part in each.status(state))
        return sorted((it for it in sections if it.rows), key=lambda it: it.weight < LEADING)

    def due(self, state: State) -> str | None:
        return next(filter(None, (each.due(state) for each in self.systems if each.due)), None)

    def new_state(self) -> State:
        return State({part.__name__: part() for part in self._parts})

    def decode_state(self, encoded: bytes) -> State:
        """A state of its own from `msgspec.json.encode(state)`."""
        fields = msgspec.structs.asdict(msgspec.json.decode(encoded, type=_PartsUnread))
        unread = fields.pop("parts")
        parts = {k.__name__: msgspec.json.decode(unread[k.__name__], type=k) for k in self._parts}
        return State(parts, **fields)


class _PartsUnread(State):
    parts: dict[str, msgspec.Raw]
