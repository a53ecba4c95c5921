"""The dialogue on a terminal."""

import shutil
import signal
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.styles import Style

from regnal.dialogue import status_bar
from regnal.dialogue.dialogue import Dialogue
from regnal.dialogue.reply import Screen
from regnal.terminal import display
from regnal.terminal.completer import DialogueCompleter
from regnal.terminal.editor import open_editor
from regnal.terminal.history import TypedLines
from regnal.terminal.keys import bindings
from regnal.text.refusal import Refusal
from regnal.text.rows import Row, Span, lay_out, plain, quiet, row, warning

_STYLE = Style.from_dict(
    {
        "bottom-toolbar": "noreverse",
        "completion-menu": "bg:default fg:default reverse",
        "completion-menu.completion.current": "bg:default fg:default noreverse bold",
        "completion-menu.meta.completion": "bg:default fg:default",
        "completion-menu.meta.completion.current": "bg:default fg:default noreverse",
    }
)
MENU_LINES = 6


class Prompt:
    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        self._prefill = ""
        self._history = dialogue.sitting.history
        dialogue.sitting.screen = lambda: Screen(display.width(), shutil.get_terminal_size().lines)
        self._session: PromptSession[str] = PromptSession(
            self._question,
            history=TypedLines(self._history.folder.data / "typed-lines"),
            completer=DialogueCompleter(dialogue),
            key_bindings=bindings(lambda message: display.show([warning(message)])),
            bottom_toolbar=self._status_bar,
            prompt_continuation="  ",
            style=_STYLE,
            erase_when_done=True,  # the answer is shown again, wrapped at its words
            reserve_space_for_menu=0,
        )
        # Room for the menu is made only while it is open, so that the recap fits 24 lines.
        self._session.default_buffer.on_completions_changed += self._make_room

    def _make_room(self, _buffer: object) -> None:
        self._session.reserve_space_for_menu = MENU_LINES

    def converse(self) -> None:
        for name in ("SIGHUP", "SIGTERM"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), self._hang_up)
        display.show(self._dialogue.welcome().rows)
        prefill: str | None = ""
        with suppress(EOFError):
            while prefill is not None:
                self._session.reserve_space_for_menu = 0
                self._prefill = prefill
                prefill = self._answer(self._session.prompt(default=prefill))
        self._session.default_buffer.append_to_history()
        page = self._history.folder.page(self._history.session.number)
        display.show([row(quiet(f"Everything is saved. Your journal is {page}"))])

    def _answer(self, line: str) -> str | None:
        """Returns what the next prompt starts with, or None to leave."""
        echo = self._echo(line)
        try:
            reply = self._dialogue.send(line)
            if reply.edit:
                open_editor(reply.edit)
        except Refusal as refusal:
            display.show([warning(str(refusal))])
            return line
        display.show([*echo, *reply.rows])
        return None if reply.quit else reply.prefill

    def _echo(self, line: str) -> list[Row]:
        question = self._dialogue.question
        if line.startswith(("/", "?")):
            return [row(quiet(f"› {line}"), hang=2)]
        if question.wants_story:
            return [row(), row(Span(line, "story"), indent=4), row()] if line.strip() else []
        return [row(quiet(f"{question.text} "), line or quiet("⏎"), hang=2)]

    def _hang_up(self, _signal: int, _frame: object) -> None:
        """The window has closed. A half-written paragraph waits in the history."""
        self._session.default_buffer.append_to_history()
        raise SystemExit(0)

    def _question(self) -> FormattedText:
        lines = lay_out(display.asking(self._dialogue.question), display.width())
        return FormattedText([*display.fragments(lines), (display.STYLES["mark"], "› ")])

    def _status_bar(self) -> FormattedText:
        width = shutil.get_terminal_size().columns
        typed = self._session.default_buffer.text
        advice = status_bar.advice(self._dialogue, typed)
        if typed and typed == self._prefill:
            advice = "Edit this line, or Enter sends it as it is. Ctrl-C clears it."
        advice, standing = (
            plain(next(lay_out([row(text, indent=1, most_lines=1)], width)))
            for text in (advice, status_bar.standing(self._dialogue))
        )
        return FormattedText([("", f"{advice}\n"), ("reverse", standing.ljust(width))])
