from collections.abc import Iterator
from contextlib import suppress

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from regnal.dialogue.completion import completions
from regnal.dialogue.dialogue import Dialogue
from regnal.text.refusal import Refusal
from regnal.text.words import clean, one_line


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
