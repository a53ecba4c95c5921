"""What a reply prints, given what the terminal already shows."""

from collections.abc import Callable

from regnal.dialogue.dialogue import Dialogue
from regnal.dialogue.reply import Reply
from regnal.terminal.map_drawing import draw_map
from regnal.terminal.sections import PROMPT_LINES, fitted, labelled
from regnal.text.rows import BLANK, Row, quiet, row

PIPE_SIZE = 80, 34
_TALL_SCREEN = 32
KEYS = {
    "Tab": "Completes commands, names, tables and facts",
    "Up, Down, Ctrl-R": "Earlier lines, from any day",
    "Alt-Enter": "Starts a new line in the same answer",
    "Ctrl-O": "Writes this answer in your editor",
    "Ctrl-C": "Clears the line, and keeps it in history",
    "Ctrl-D": "Quits; everything is already saved",
}


class Screen:
    def __init__(
        self, dialogue: Dialogue, size: Callable[[], tuple[int, int]] = lambda: PIPE_SIZE
    ) -> None:
        self._dialogue = dialogue
        self.size = size  # columns and lines
        self._shown = self._context()

    def opening(self) -> list[Row]:
        reply, (width, height) = self._dialogue.opening(), self.size()
        if not reply.recap:
            return list(reply.rows)
        # On a small screen the numbered facts would push the recap off it; # lists them.
        details = self._dialogue.question.details if height >= _TALL_SCREEN else ()
        return [*fitted(reply.recap, width, height - len(details)), *details, *reply.rows]

    def after(self, reply: Reply) -> list[Row]:
        width, height = self.size()
        rows = fitted(reply.recap, width, height) if reply.recap else []
        for each in reply.rows:
            rows += draw_map(each.map, width, height - PROMPT_LINES) if each.map else [each]
        rows += (each for section in reply.status for each in labelled(section.title, section.rows))
        if reply.keys:
            rows += [BLANK, *(row(f"{key:<25}", quiet(use), hang=25) for key, use in KEYS.items())]
        context = self._context()
        if context != self._shown[: len(context)] and not reply.quit:
            rows += context
        self._shown = context
        return [*rows, *self._dialogue.question.so_far] if reply.rewound else rows

    def _context(self) -> list[Row]:
        question = self._dialogue.game.question
        return [*question.about, *question.details]
