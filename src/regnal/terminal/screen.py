"""What a reply prints, given what the terminal already shows."""

from collections.abc import Callable, Sequence
from itertools import chain

from regnal.dialogue.dialogue import Dialogue
from regnal.dialogue.reply import Reply
from regnal.terminal.sections import PROMPT_LINES, fitted, labelled
from regnal.text.rows import BLANK, Row, lay_out, quiet, row

PIPE_SIZE = 80, 34
_TALL_SCREEN = 32
_SMALLEST_MAP = 11  # lines
KEYS = {
    "Tab": "Completes commands, names, tables and facts",
    "Up, Down, Ctrl-R": "Earlier lines, from any day",
    "Alt-Enter or Ctrl-J": "Starts a new line in the same answer",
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
            return self._with_maps(reply.rows)
        # On a small screen the numbered facts would push the recap off it; # lists them.
        is_decision = self._dialogue.question.kind == "decision"
        details = self._dialogue.question.details if height >= _TALL_SCREEN or is_decision else ()
        return [*fitted(reply.recap, width, height - len(details)), *details, *reply.rows]

    def after(self, reply: Reply) -> list[Row]:
        rows = fitted(reply.recap, *self.size()) if reply.recap else []
        rows += self._with_maps(reply.rows)
        rows += (each for section in reply.status for each in labelled(section.title, section.rows))
        if reply.keys:
            rows += [BLANK, *(row(f"{key:<25}", quiet(use), hang=25) for key, use in KEYS.items())]
        context = self._context()
        if context != self._shown[: len(context)] and not reply.quit:
            rows += context
        self._shown = context
        return [*rows, *self._dialogue.question.so_far] if reply.rewound else rows

    def _with_maps(self, rows: Sequence[Row]) -> list[Row]:
        """A map is drawn in the lines that the other rows leave it."""
        if not any(each.map for each in rows):
            return list(rows)
        from regnal.terminal.map_drawing import draw_map

        width, height = self.size()
        text = len([*lay_out((each for each in rows if not each.map), width)])
        room = max(_SMALLEST_MAP, height - PROMPT_LINES - text)
        drawn = (draw_map(each.map, width, room) if each.map else [each] for each in rows)
        return list(chain(*drawn))

    def _context(self) -> list[Row]:
        question = self._dialogue.game.question
        return [*question.about, *question.details]
