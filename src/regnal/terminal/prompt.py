"""The interactive prompt on a terminal: its windows, keys, completion and history."""

import json
import os
import re
import shutil
import signal
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from prompt_toolkit import Application, layout
from prompt_toolkit.application import get_app, run_in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, has_completions, is_searching
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.history import History
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout.processors import Processor, Transformation, TransformationInput
from prompt_toolkit.layout.utils import explode_text_fragments
from prompt_toolkit.styles import Style
from prompt_toolkit.widgets import SearchToolbar

from regnal.dialogue import completion
from regnal.dialogue.dialogue import Dialogue
from regnal.dialogue.game import Reply
from regnal.journal.page import read_page, unclosed_marks
from regnal.terminal import display
from regnal.terminal.screen import Screen
from regnal.text.refusal import Refusal, explained
from regnal.text.rows import BLANK, Row, Span, lay_out, plain, quiet, row, warning
from regnal.text.words import LONGEST_LINE, TOO_LONG, clean, columns, one_line

TAIL = 300_000  # bytes; only the end of the file is read, so years of play cost nothing
MENU_LINES = 6
MENU_STYLES = {
    "completion-menu": "bg:default fg:default reverse",
    "completion-menu.completion.current": "bg:default fg:default noreverse bold",
    "completion-menu.meta.completion": "bg:default fg:default",
    "completion-menu.meta.completion.current": "bg:default fg:default noreverse",
}


class TypedLines(History):
    """The lines typed earlier. Unlike prompt_toolkit's FileHistory, it survives a full disk."""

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
            length, choices = completion.completions(self._dialogue, typed)
            for choice in choices:
                meaning = one_line(clean(choice.why))
                yield Completion(clean(choice.line), -length, display_meta=meaning)


class WordWrap(Processor):
    """Pads the typed text with spaces, so that its lines break between words."""

    def apply_transformation(self, typed: TransformationInput) -> Transformation:
        room, text = typed.width - len("› "), "".join(each[1] for each in typed.fragments)
        if room < 1 or columns(text) < room:
            return Transformation(typed.fragments)
        pads, column = [0] * (len(text) + 1), 0
        for word in re.finditer(r"\S+|\s", text):
            width = columns(word[0])
            if column + width > room >= width:
                pads[word.start()], column = room - column, 0
            column = (column + width) % room
        shown = list(accumulate(pads[1:], lambda at, pad: at + 1 + pad, initial=pads[0]))
        letters = explode_text_fragments(typed.fragments)
        return Transformation(
            [(each[0], " " * pad + each[1]) for each, pad in zip(letters, pads, strict=False)],
            lambda at: shown[min(at, len(text))],
            lambda at: max(0, bisect_right(shown, at) - 1),
        )


def _complain(message: str) -> None:
    display.show([warning(message)])


def _edit_page(page: Path) -> None:
    try:
        display.open_editor(page)
        if page.is_file():
            display.show(map(warning, unclosed_marks(page, read_page(page))))
    except Refusal as refusal:
        _complain(str(refusal))


def _edit_answer(buffer: Buffer) -> None:
    """Opens the answer in an editor. Unlike prompt_toolkit's own key, this does not send it."""
    try:
        with TemporaryDirectory() as folder:
            draft = Path(folder, "answer.md")
            draft.write_text(buffer.text, encoding="utf-8")
            display.open_editor(draft)
            buffer.document = Document(clean(read_page(draft)).rstrip("\n"))
    except (Refusal, OSError) as error:
        _complain(str(error))


class Prompt:
    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        self._history = dialogue.game.history
        self._prefill = ""
        self._screen = Screen(dialogue, lambda: (display.width(), shutil.get_terminal_size().lines))
        dialogue.game.progress = display.progress_bar
        self._buffer = Buffer(
            completer=DialogueCompleter(dialogue),
            complete_while_typing=True,
            history=TypedLines(self._history.folder.data / "typed-lines"),
            multiline=False,
        )
        self._application: Application[None] = Application(
            self._layout(),
            Style.from_dict(MENU_STYLES),
            include_default_pygments_style=False,
            key_bindings=self._key_bindings(),
            erase_when_done=True,
            max_render_postpone_time=None,
        )
        self._application.ttimeoutlen = 0.1  # seconds until Esc is known not to begin another key

    def _layout(self) -> layout.Layout:
        """Returns the windows. PromptSession's own layout takes three times as long to draw."""

        def height() -> layout.Dimension:
            # Room for the menu is made only while it is open, so that the recap fits 24 lines.
            is_open = self._buffer.complete_state is not None
            return layout.Dimension(min=1 + MENU_LINES * is_open)

        def prefix(line: int, wraps: int) -> FormattedText:
            return FormattedText([(display.STYLES["mark"], "  " if line or wraps else "› ")])

        search = SearchToolbar(forward_search_prompt="Later: ", backward_search_prompt="Earlier: ")
        typed = layout.BufferControl(
            self._buffer, [WordWrap()], search_buffer_control=search.control, preview_search=True
        )
        answer = layout.Window(typed, height=height, wrap_lines=True, get_line_prefix=prefix)
        asked = layout.Window(layout.FormattedTextControl(self._question), dont_extend_height=True)
        menu = layout.CompletionsMenu(max_height=MENU_LINES, scroll_offset=1)
        windows: list[layout.AnyContainer] = [
            layout.ConditionalContainer(asked, Condition(self._is_asking)),
            layout.FloatContainer(answer, [layout.Float(menu, xcursor=True, ycursor=True)]),
            search,
            layout.Window(layout.FormattedTextControl(self._status_bar), height=2),
        ]
        return layout.Layout(layout.HSplit(windows), focused_element=answer)

    def _key_bindings(self) -> KeyBindings:
        keys = KeyBindings()
        keys.add("enter", filter=~is_searching)(self._send)

        @keys.add("tab", filter=~has_completions)
        def complete(event: KeyPressEvent) -> None:
            event.current_buffer.start_completion(select_first=True)

        @keys.add("/", filter=Condition(self._is_prefilled) & ~is_searching)
        def begin_command(event: KeyPressEvent) -> None:
            """Starts a command in place of the line that Regnal put at the prompt."""
            event.current_buffer.reset(append_to_history=True)
            event.current_buffer.insert_text("/")

        # Alt with a key arrives as Esc with that key right behind it.
        is_alone = Condition(lambda: not get_app().key_processor.input_queue)

        @keys.add("escape", filter=has_completions, eager=is_alone)
        def close_menu(event: KeyPressEvent) -> None:
            event.current_buffer.cancel_completion()

        @keys.add("c-n", filter=~is_searching)  # Windows' terminal keeps Alt-Enter for itself
        @keys.add("escape", "enter")
        def new_line(event: KeyPressEvent) -> None:
            event.current_buffer.insert_text("\n")

        @keys.add("c-d", filter=Condition(lambda: not self._buffer.text) & ~is_searching)
        def leave(event: KeyPressEvent) -> None:
            event.app.exit(exception=EOFError)

        @keys.add("c-z")
        def suspend(event: KeyPressEvent) -> None:
            event.app.suspend_to_background()

        @keys.add("c-c", filter=~is_searching)
        def clear(event: KeyPressEvent) -> None:
            event.current_buffer.reset(append_to_history=True)

        @keys.add(Keys.BracketedPaste)
        def paste(event: KeyPressEvent) -> None:
            buffer = event.current_buffer
            if len(buffer.text) + len(event.data) > LONGEST_LINE:
                run_in_terminal(lambda: _complain(TOO_LONG))
                return
            text = clean(event.data)
            is_prose = not buffer.text and "\n" in text.strip() and text.lstrip()[:1] in "/?\\"
            buffer.insert_text("\\" + text.lstrip() if is_prose else text)

        @keys.add("c-o")
        @keys.add("c-x", "c-e")
        def edit(event: KeyPressEvent) -> None:
            run_in_terminal(lambda: _edit_answer(event.current_buffer))

        return keys

    def run(self) -> None:
        for name in ("SIGHUP", "SIGTERM"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), self._hang_up)
        display.show(self._screen.opening())
        with suppress(EOFError):
            self._application.run()
        self._buffer.append_to_history()
        page = self._history.folder.page(self._history.session.number)
        display.show([row(quiet(f"Everything is saved. Your journal is {page}"))])

    def _send(self, _event: KeyPressEvent) -> None:
        """Sends the answer without leaving the application, which is slow to start again."""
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
        elif reply.edit:
            run_in_terminal(lambda: _edit_page(self._history.folder.page(reply.edit)))
        elif not application.key_processor.input_queue:
            application.renderer.request_absolute_cursor_position()

    def _echo(self, line: str) -> list[Row]:
        question = self._dialogue.question
        if line.startswith(("/", "?")):
            return [row(quiet(f"› {line}"), hang=2)]
        if question.kind == "story":
            story = line.removeprefix("\\").strip()
            return [BLANK, row(Span(story, "story"), indent=4), BLANK] if story else []
        return [row(quiet(f"{question.text} "), line or quiet("⏎"), hang=2)]

    def _hang_up(self, _signal: int, _frame: object) -> None:
        """Exits when the window closes, keeping a half-written answer in the history."""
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
