"""The dialogue on a terminal."""

import json
import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from prompt_toolkit import Application
from prompt_toolkit.application import run_in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.history import History

from regnal.dialogue import completion
from regnal.dialogue.completion import completions
from regnal.dialogue.dialogue import Dialogue
from regnal.dialogue.game import Reply
from regnal.terminal import display
from regnal.terminal.display import open_editor, progress_bar
from regnal.terminal.keys import bindings
from regnal.terminal.layout import STYLE, prompt_layout
from regnal.terminal.screen import Screen
from regnal.text.refusal import Refusal, explained
from regnal.text.rows import BLANK, Row, Span, lay_out, plain, quiet, row, warning
from regnal.text.words import clean, one_line

TAIL = 300_000  # bytes; only the end of the file is read, so years of play cost nothing


class TypedLines(History):
    """Unlike prompt_toolkit's FileHistory, a full disk does not make this fail."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path

    def load_history_strings(self) -> Iterator[str]:
        lines = []
        with suppress(OSError), self._path.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL))
            lines = file.readlines()[-500:]
        for line in reversed(lines):
            with suppress(ValueError):  # cut short
                yield clean(str(json.loads(line)))

    def store_string(self, string: str) -> None:
        with suppress(OSError), self._path.open("a", encoding="ascii") as file:
            file.write(json.dumps(string) + "\n")


class DialogueCompleter(Completer):
    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        # Unasked, the menu opens only for a command's name or a fact's number, never over story.
        is_command = typed.startswith("/") and " " not in typed
        if not (event.completion_requested or is_command or typed.endswith("#")):
            return
        with suppress(Refusal):  # a broken table says so when it is rolled
            length, choices = completions(self._dialogue, typed)
            for choice in choices:
                yield Completion(
                    clean(choice.line), -length, display_meta=one_line(clean(choice.why))
                )


def _complain(message: str) -> None:
    display.show([warning(message)])


class Prompt:
    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        self._history = dialogue.game.history
        self._prefill = ""
        self._screen = Screen(dialogue, lambda: (display.width(), shutil.get_terminal_size().lines))
        dialogue.game.progress = progress_bar
        self._buffer = Buffer(
            completer=DialogueCompleter(dialogue),
            complete_while_typing=True,
            history=TypedLines(self._history.folder.data / "typed-lines"),
            multiline=False,
        )
        self._application: Application[None] = Application(
            prompt_layout(self._buffer, self._is_asking, self._question, self._status_bar),
            STYLE,
            include_default_pygments_style=False,
            key_bindings=bindings(self._enter, _complain, self._is_prefilled),
            erase_when_done=True,
            max_render_postpone_time=None,
        )
        self._application.ttimeoutlen = 0.1  # seconds until Esc is known not to begin another key

    def converse(self) -> None:
        for name in ("SIGHUP", "SIGTERM"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), self._hang_up)
        display.show(self._screen.opening())
        with suppress(EOFError):
            self._application.run()
        self._buffer.append_to_history()
        page = self._history.folder.page(self._history.session.number)
        display.show([row(quiet(f"Everything is saved. Your journal is {page}"))])

    def _enter(self) -> None:
        """Answers without leaving the application, which would take longer than the answer."""
        application, line = self._application, self._buffer.text
        self._buffer.append_to_history()
        application.renderer.erase()  # the answer is shown again, wrapped at its words
        rows = self._echo(line)
        try:
            reply = self._dialogue.send(line)
            rows += self._screen.after(reply)
        except (Refusal, OSError) as error:
            reply, rows = Reply(prefill=line), [warning(explained(error))]
        except Exception as error:  # the state cannot be trusted, so play must not go on
            application.exit(exception=error)
            return
        display.show(rows)
        self._prefill = reply.prefill
        self._buffer.reset(Document(reply.prefill))
        if reply.quit:
            application.exit()
        elif page := reply.edit:
            run_in_terminal(lambda: self._edit(page))
        elif not application.key_processor.input_queue:
            application.renderer.request_absolute_cursor_position()

    def _edit(self, page: Path) -> None:
        try:
            open_editor(page)
        except Refusal as refusal:
            _complain(str(refusal))

    def _echo(self, line: str) -> list[Row]:
        question = self._dialogue.question
        if line.startswith(("/", "?")):
            return [row(quiet(f"› {line}"), hang=2)]
        if question.kind == "story":
            story = line.removeprefix("\\").strip()
            return [BLANK, row(Span(story, "story"), indent=4), BLANK] if story else []
        return [row(quiet(f"{question.text} "), line or quiet("⏎"), hang=2)]

    def _hang_up(self, _signal: int, _frame: object) -> None:
        """The window has closed. A half-written paragraph waits in the history."""
        self._buffer.append_to_history()
        raise SystemExit(0)

    def _is_prefilled(self) -> bool:
        return bool(self._prefill) and self._buffer.document == Document(self._prefill)

    def _is_asking(self) -> bool:
        return bool(self._dialogue.question.text)

    def _question(self) -> FormattedText:
        lines = lay_out(display.asking(self._dialogue.question), display.width())
        return FormattedText(display.fragments(lines)[:-1])

    def _status_bar(self) -> FormattedText:
        width, typed = shutil.get_terminal_size().columns, self._buffer.text
        advice = completion.advice(self._dialogue, typed)
        if typed and typed == self._prefill:
            advice = "Edit this line, or Enter sends it as it is. Ctrl-C clears it."
        advice, position = (
            plain(next(lay_out([row(text, indent=1, most_lines=1)], width)))
            for text in (advice, completion.position(self._dialogue))
        )
        return FormattedText([("dim", f"{advice}\n"), ("reverse", position.ljust(width))])
