"""Plays one line: procedures take steps until one of them has to wait for an answer."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

from msgspec import Struct, convert, json
from msgspec.structs import replace

from regnal.chance.seeds import SeededRandom
from regnal.chance.table import Content
from regnal.engine.question import NO_HINTS, Choice, Hints, Question, enter
from regnal.events import Event, RuleExplained, apply_event
from regnal.state.model import Frame, State
from regnal.state.news import Dated
from regnal.state.roster import Roster, read_name
from regnal.text.matching import alike
from regnal.text.passage import Block, on_page, on_screen
from regnal.text.refusal import Refusal
from regnal.text.rows import Row, Span, for_terminal, quiet, row, strong, warning
from regnal.text.words import one_line

OPEN_PLAY = "open-play"  # the procedure beneath all others

# A step returns the name of the procedure that goes on from it, or None when it is finished.
Step = Callable[["Play"], str | None]
Completions = Callable[[State, Content], Iterable[Choice]]
T = TypeVar("T")
SKIPS = "Enter skips it."
SKIP = (enter("Skip"),)


class Usage(Struct, frozen=True):
    """A command as help, completion and the manual know it: `tick CLOCK[; N]`."""

    usage: str
    step: Callable[..., object]

    @property
    def help(self) -> str:
        """The docstring of its function."""
        return str(self.step.__doc__).removesuffix(".")

    @property
    def name(self) -> str:
        return self.usage.split()[0]

    @property
    def parts(self) -> list[str]:
        return _part_names(self.form.removeprefix(self.name))

    @property
    def optional(self) -> list[str]:
        return _part_names(self.form.partition("[")[2])

    @property
    def form(self) -> str:
        """The usage with one word for each part, which is the part's name."""
        return self.usage


def _part_names(usage: str) -> list[str]:
    return [part.lower() for part in re.findall(r"[\w|]+", usage)]


class Command(Usage, frozen=True):
    """A command that plays. Its step asks for each part by the part's name."""

    step: Step
    offers: Mapping[str, Completions] = {}  # for Tab, in a part that is never asked for
    read_as: str = ""  # its form, if the usage has several words for one part

    @property
    def form(self) -> str:
        return self.read_as or self.usage


class Procedure(Struct, frozen=True):
    step: Step
    cancel: Callable[["Play", Frame], Frame | None] | None = None  # what is left after /cancel
    gives_way: bool = False  # to whatever the rulebook says is due


class Rulebook(Struct, frozen=True):
    """What the engine needs to know of the game."""

    commands: Mapping[str, Command]
    procedures: Mapping[str, Procedure]
    due: Callable[[State], str | None]  # gives a procedure that waits for the player
    retell: Callable[["Play", str], str]  # changes any story before a step sees it
    after_step: Callable[["Play", Sequence[Event]], None]  # responds to what a step recorded


class _Waiting(Exception):
    """A step needs an answer that has not been typed yet."""


class Play:
    """What a step works with.

    A step is run again from its top for every line until it has all its answers, so it must
    record nothing before its last question. A Refusal leaves `state` spoiled: rewind it.
    """

    def __init__(
        self, rulebook: Rulebook, state: State, content: Content, random: SeededRandom
    ) -> None:
        self.rulebook = rulebook
        self.state = state
        self._content = content
        self.random = random
        self.events: list[Event] = []
        self.passages: list[list[Block]] = []  # one for each event that has words for the page
        self.news: list[Dated] = []
        self.rows: list[Row] = []
        self.question = Question("")  # what it has come to wait for
        self.hints = NO_HINTS
        self.literal = False  # the line began with a backslash, so it is only words
        self.unattended = False  # whole turns are passing, so nothing may be asked
        self.is_one_line = False  # the command now running was given whole on this line
        self.as_published: Callable[[str], str] = str  # earlier words, as the pages now have them
        self._recorded = False  # by the step now running
        self._typed: str | None = None
        self._inline: dict[str, str] = {}

    @property
    def content(self) -> Content:
        return self._content.in_genre(self.state.genre)

    def answer(self, typed: str, *, literal: bool = False) -> None:
        self._typed, self.literal = typed, literal
        self.resume()

    def command(self, command: Command, arguments: str) -> None:
        self._begin(command, arguments)
        self.resume()

    def command_alone(self, command: Command, arguments: str) -> bool:
        """Runs the command's step and nothing after it. Returns False if it lacks an answer."""
        self._begin(command, arguments)
        with suppress(_Waiting):
            command.step(self)
            return True
        return False

    def _begin(self, command: Command, arguments: str) -> None:
        pieces = self.state.roster.split(arguments, ";", len(command.parts)) if arguments else []
        typed = dict(zip(command.parts, pieces, strict=False))
        given = {part: text for part, text in typed.items() if part in command.optional}
        self._inline = {part: text for part, text in typed.items() if part not in given}
        self.is_one_line = True
        self.state.stack += (Frame(command.name, given=given),)

    def resume(self) -> None:
        with suppress(_Waiting):
            while True:
                self._call_what_is_due()
                procedure, self._recorded = self._frame.procedure, False
                before = len(self.events)
                following = self.rulebook.procedures[procedure].step(self)
                if len(self.events) > before:
                    self.rulebook.after_step(self, self.events[before:])
                self._inline = {}
                goes_on = (Frame(following, given=self._frame.given),) if following else ()
                self.state.stack = self.state.stack[:-1] + goes_on

    def _call_what_is_due(self) -> None:
        if self._frame.answers or not self.rulebook.procedures[self._frame.procedure].gives_way:
            return
        if self._typed is None and (due := self.rulebook.due(self.state)):
            self.state.stack += (Frame(due),)

    # For steps.

    def ask(
        self, name: str, question: Question, read: Callable[[str], T], hints: Hints = NO_HINTS
    ) -> T:
        """Returns the answer saved under `name`, or the one just typed. With neither, it waits."""
        if name in self._frame.answers:
            try:
                return read(self._frame.answers[name])
            except Refusal:
                pass  # A command in between has made it wrong, so it is asked again.
        if name in self._inline:
            typed = self._retold(question, self._inline.pop(name))
        else:
            typed = self.listen(question, hints)
        value = read(typed)
        self.keep(name, typed)
        return value

    def listen(self, question: Question, hints: Hints = NO_HINTS) -> str:
        """Returns the line just typed, without saving it. If it has been used, it waits."""
        assert not self._recorded, "a step records nothing before its last question"
        if self._typed is None:
            self.question, self.hints = question, hints
            raise _Waiting
        typed, self._typed = self._typed, None
        return self._retold(question, typed)

    def _retold(self, question: Question, typed: str) -> str:
        return self.rulebook.retell(self, typed) if question.kind == "story" else typed

    def keep(self, name: str, value: object) -> None:
        as_saved = json.decode(json.encode(value))
        frame = replace(self._frame, answers={**self._frame.answers, name: as_saved})
        self.state.stack = (*self.state.stack[:-1], frame)

    def forget(self, *names: str) -> None:
        answers = {name: it for name, it in self._frame.answers.items() if name not in names}
        self.state.stack = (*self.state.stack[:-1], replace(self._frame, answers=answers))

    def type_again(self, typed: str) -> None:
        """Hands a line that was not for this question on to the next."""
        self._typed = typed

    def kept(self, name: str, default: T) -> T:
        answers = self._frame.answers
        return convert(answers[name], type(default)) if name in answers else default

    def given(self, part: str) -> str:
        """Returns an optional part of the command, which is never asked for."""
        return self._frame.given.get(part, "")

    @property
    def interrupted(self) -> list[str]:
        """The procedures waiting beneath this one, the latest last."""
        return [frame.procedure for frame in self.state.stack[:-1]]

    def record(self, event: Event) -> None:
        """Applies the event, and adds it and its words to this line's entry."""
        passage: list[Block] = []
        self.news += apply_event(self.state, event, passage)
        self.events.append(event)
        self._recorded |= not isinstance(event, RuleExplained)
        if written := on_page(passage):
            self.passages.append(written)
        self.rows += on_screen(passage)

    def record_all(self, events: Iterable[Event]) -> None:
        for event in events:
            self.record(event)

    @contextmanager
    def quietly(self) -> Iterator[None]:
        """Keeps what is recorded within it off the screen. It still goes on the page."""
        shown = len(self.rows)
        yield
        del self.rows[shown:]

    def tell(self, text: str) -> None:
        """Shows a remark on the screen alone."""
        self.rows.append(row(quiet(text)))

    def advise(self, text: str) -> None:
        """Shows a remark on what to type, which a front end with buttons leaves out."""
        self.rows.append(for_terminal(row(quiet(text))))

    def teach(self, rule: str, explanation: str) -> None:
        """Explains a rule the first time that it matters."""
        if rule not in self.state.taught:
            self.record(RuleExplained(rule))
            lesson = row(quiet(f"» {explanation}"), hang=2)
            self.rows.append(for_terminal(lesson) if "/" in explanation else lesson)

    @property
    def _frame(self) -> Frame:
        return self.state.stack[-1] if self.state.stack else Frame(OPEN_PLAY)


def choices_of(roster: Roster, ids: Iterable[int]) -> list[Choice]:
    return [Choice(roster[id], roster.kind_of(id)) for id in ids]


def current(play: Play, *kinds: str) -> list[Choice]:
    return choices_of(play.state.roster, play.state.roster.current(*kinds))


def names(*kinds: str) -> Completions:
    """Offers the current things of these kinds."""

    def offer(state: State, _content: Content) -> Iterable[Choice]:
        return choices_of(state.roster, state.roster.current(*kinds))

    return offer


def ask_known(play: Play, part: str, text: str, *kinds: str) -> int:
    """Asks for something that already exists, and returns its id."""
    how = "Any part of the name will do; Tab lists them."
    question = Question(text, how, choices=current(play, *kinds))
    return play.ask(part, question, lambda typed: play.state.roster.find(typed, *kinds))


def ask_new_or_old(play: Play, text: str, kind: str) -> tuple[int, str]:
    name = play.ask("name", Question(text, choices=current(play, kind)), read_name)
    return play.state.roster.new_or_old(name, kind)


def needed(typed: str) -> str:
    if not typed:
        raise Refusal("Some words are needed here; type them, or /cancel.")
    return typed


def ask_words(play: Play, part: str, text: str, how: str = "") -> str:
    """Asks for one line of plain text, which cannot be skipped."""
    return play.ask(part, Question(text, how), lambda typed: needed(one_line(typed)))


def numbered(options: Iterable[tuple[str, Sequence[str]]]) -> Iterator[Row]:
    """Yields each option's number and label, with its remarks beneath."""
    for number, (label, remarks) in enumerate(options, 1):
        yield row(Span(f"{number}  ", "mark"), strong(label), indent=2, hang=3)
        yield from (row(quiet(each), indent=5) for each in remarks)


def must_be_answered(_play: Play, frame: Frame) -> Frame:
    """Handles /cancel for a question that would only come back: it drops a half-given answer."""
    if not frame.answers:
        raise Refusal("This waits for an answer, and Enter gives one; /undo steps back.")
    return Frame(frame.procedure)


def warn_if_alike(play: Play, name: str, kind: str, others: Iterable[int]) -> None:
    """Warns if a new name is so like a known one that it may be a typing mistake."""
    if other := alike(name, (known for known, _ in play.state.roster.named(others))):
        merge = f"If that is {other}: /merge {name}; {other}"
        play.rows.append(warning(f"{name} is a new {kind}. {merge}"))
