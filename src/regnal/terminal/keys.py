from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from prompt_toolkit.application import get_app, run_in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition, has_completions, is_searching
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys

from regnal.journal.page import read_page
from regnal.terminal.display import open_editor
from regnal.text.refusal import Refusal
from regnal.text.words import LONGEST_LINE, TOO_LONG, clean


def bindings(
    enter: Callable[[], None], complain: Callable[[str], None], is_prefilled: Callable[[], bool]
) -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter", filter=~is_searching)
    def send(_event: KeyPressEvent) -> None:
        enter()

    @keys.add("tab", filter=~has_completions)
    def complete(event: KeyPressEvent) -> None:
        event.current_buffer.start_completion(select_first=True)

    @keys.add("/", filter=Condition(is_prefilled) & ~is_searching)
    def begin_command(event: KeyPressEvent) -> None:
        """Typed after a line that Regnal put there, it is meant in place of that line."""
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

    @keys.add("c-d", filter=Condition(lambda: not get_app().current_buffer.text) & ~is_searching)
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
            run_in_terminal(lambda: complain(TOO_LONG))
            return
        text = clean(event.data)
        is_prose = not buffer.text and "\n" in text.strip() and text.lstrip()[:1] in "/?\\"
        buffer.insert_text("\\" + text.lstrip() if is_prose else text)

    @keys.add("c-o")
    @keys.add("c-x", "c-e")
    def edit(event: KeyPressEvent) -> None:
        run_in_terminal(lambda: _edit(event.current_buffer, complain))

    return keys


def _edit(buffer: Buffer, complain: Callable[[str], None]) -> None:
    """The text comes back to the prompt unsent, which prompt_toolkit's own binding does not do."""
    try:
        with TemporaryDirectory() as folder:
            draft = Path(folder, "answer.md")
            draft.write_text(buffer.text, encoding="utf-8")
            open_editor(draft)
            buffer.document = Document(clean(read_page(draft)).rstrip("\n"))
    except (Refusal, OSError) as error:
        complain(str(error))
