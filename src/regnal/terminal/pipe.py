"""The dialogue from a pipe or a file."""

import sys
from collections.abc import Iterator

from regnal.dialogue.dialogue import Dialogue
from regnal.terminal.display import asking, show
from regnal.terminal.editor import open_editor
from regnal.terminal.screen import Screen
from regnal.text.refusal import Refusal
from regnal.text.rows import row
from regnal.text.words import LONGEST_LINE


def piped_lines() -> Iterator[str]:
    """A line past the limit is cut just past it, so that it is refused without being held."""
    while line := sys.stdin.readline(LONGEST_LINE + 1):
        yield line.removesuffix("\n")


def converse(dialogue: Dialogue) -> None:
    screen = Screen(dialogue)
    show([*screen.opening(), *asking(dialogue.question)])
    for number, line in enumerate(piped_lines(), 1):
        try:
            reply = dialogue.send(line)
            if reply.edit:
                open_editor(reply.edit)
        except Refusal as refusal:
            raise Refusal(f"Line {number}: {refusal}") from None
        if reply.quit:
            return
        if not line.lstrip().startswith("//"):
            show([row(f"› {line}", hang=2), *screen.after(reply), *asking(dialogue.question)])
