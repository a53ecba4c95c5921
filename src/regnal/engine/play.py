"""Playing one line: procedures take steps until one of them has to wait for an answer."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar

from msgspec import convert, json
from msgspec.structs import replace

from regnal.chance.table import Shelf
from regnal.engine.event import Event, RuleExplained, apply_event
from regnal.engine.luck import Luck
from regnal.engine.news import Dated
from regnal.engine.question import NO_HINTS, Hints, Question
from regnal.engine.rulebook import OPEN_PLAY, Command, Rulebook
from regnal.engine.state import Frame, State
from regnal.text.passage import Block, on_page, on_screen
from regnal.text.private import split_outside_notes
from regnal.text.refusal import Refusal
from regnal.text.rows import Row, for_terminal, quiet, row

T = TypeVar("T")


class _Waiting(Exception):
    """A step needs an answer that has not been typed yet."""


class Play:
    """What a step works with.

    A step is run again from its top for every line until it has all its answers, so it must
    record nothing before its last question. A Refusal leaves `state` spoiled: rewind it.
    """

    def __init__(self, rulebook: Rulebook, state: State, shelf: Shelf, luck: Luck) -> None:
        self.rulebook = rulebook
        self.state = state
        self._shelf = shelf
        self.luck = luck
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
    def shelf(self) -> Shelf:
        return self._shelf.in_genre(self.state.genre)

    def answer(self, typed: str, *, literal: bool = False) -> None:
        self._typed, self.literal = typed, literal
        self.resume()

    def command(self, command: Command, arguments: str) -> None:
        pieces = split_outside_notes(arguments, ";", len(command.parts)) if arguments else []
        typed = dict(zip(command.parts, pieces, strict=False))
        given = {part: text for part, text in typed.items() if part in command.optional}
        self._inline = {part: text for part, text in typed.items() if part not in given}
        self.is_one_line = True
        self.state.stack += (Frame(command.name, given=given),)
        self.resume()

    def resume(self) -> None:
        with suppress(_Waiting):
            while True:
                self._call_what_is_due()
                procedure, self._recorded = self._frame.procedure, False
                following = self.rulebook.procedures[procedure].step(self)
                self._inline = {}
                goes_on = (Frame(following, given=self._frame.given),) if following else ()
                self.state.stack = self.state.stack[:-1] + goes_on

    def _call_what_is_due(self) -> None:
        if self._frame.answers or not self.rulebook.procedures[self._frame.procedure].gives_way:
            return
        if self._typed is None and (due := self.rulebook.due(self.state)):
            self.state.stack += (Frame(due),)

    # For steps.

    def announce(self, moment: str) -> None:
        """Lets every system act at a named moment, such as a turn's opening."""
        for system in self.rulebook.systems:
            if hook := system.hooks.get(moment):
                hook(self)

    def ask(
        self, name: str, question: Question, read: Callable[[str], T], hints: Hints = NO_HINTS
    ) -> T:
        """The answer saved under `name`, else the one just typed; else wait for it."""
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
        """The line just typed, once; after that, wait."""
        assert not self._recorded, "a step records nothing before its last question"
        if self._typed is None:
            self.question, self.hints = question, hints
            raise _Waiting
        typed, self._typed = self._typed, None
        return self._retold(question, typed)

    def _retold(self, question: Question, typed: str) -> str:
        for system in self.rulebook.systems if question.kind == "story" else ():
            typed = system.retell(self, typed) if system.retell else typed
        return typed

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
        """A part of the command that is never asked for."""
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

    def tell(self, text: str) -> None:
        """A remark for the screen alone."""
        self.rows.append(row(quiet(text)))

    def advise(self, text: str) -> None:
        """A remark on what to type, which a front end with buttons leaves out."""
        self.rows.append(for_terminal(row(quiet(text))))

    def teach(self, rule: str, explanation: str) -> None:
        """Explain a rule the first time it matters."""
        if rule not in self.state.taught:
            self.record(RuleExplained(rule))
            lesson = row(quiet(f"» {explanation}"), hang=2)
            self.rows.append(for_terminal(lesson) if "/" in explanation else lesson)

    @property
    def _frame(self) -> Frame:
        return self.state.stack[-1] if self.state.stack else Frame(OPEN_PLAY)
