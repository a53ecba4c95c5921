"""Chooses the rows that a reply prints, and plays lines that come from a pipe."""

import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, chain, takewhile

from msgspec.structs import replace

from regnal.dialogue.dialogue import Dialogue
from regnal.dialogue.game import Recap, Reply
from regnal.game.status import ESSENTIAL, Section
from regnal.terminal.display import asking, open_editor, show
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, Row, Span, heading, lay_out, plain, quiet, row
from regnal.text.words import LONGEST_LINE, columns, counted

PIPE_SIZE = 80, 34
_TALL_SCREEN = 32
_SMALLEST_MAP = 11  # lines
KEYS = {
    "Tab": "Completes commands, names, tables and facts",
    "Up, Down, Ctrl-R": "Earlier lines, from any day",
    "Alt-Enter or Ctrl-N": "Starts a new line in the same answer",
    "Ctrl-O": "Writes this answer in your editor",
    "Ctrl-C": "Clears the line, and keeps it in history",
    "Ctrl-D": "Quits; everything is already saved",
}
LABEL_WIDTH = 11
PROMPT_LINES = 4  # the question, the typed line and the status bar
FEWEST_LINES = 20
_MOST_LINES = 4  # for one row
_FURTHER = "In full: /status, /dossier NAME, /search WORDS."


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
        """Returns the rows with each map drawn, in the height that the other rows leave."""
        if not any(each.map for each in rows):
            return list(rows)
        from regnal.terminal.map import draw_map

        width, height = self.size()
        text = len([*lay_out((each for each in rows if not each.map), width)])
        room = max(_SMALLEST_MAP, height - PROMPT_LINES - text)
        drawn = (draw_map(each.map, width, room) if each.map else [each] for each in rows)
        return list(chain(*drawn))

    def _context(self) -> list[Row]:
        question = self._dialogue.game.question
        return [*question.about, *question.details]


def labelled(title: str, rows: Sequence[Row]) -> list[Row]:
    """Returns the rows indented, with the title in the margin of the first."""
    result: list[Row] = []
    for each in rows:
        label = "" if result else title
        margin = quiet(label.ljust(LABEL_WIDTH + each.indent))
        result.append(Row((margin, *each.parts), hang=LABEL_WIDTH + 2, most_lines=each.most_lines))
    return result


def fitted(recap: Recap, width: int, height: int) -> list[Row]:
    """Returns the recap cut to one screen, by dropping the last rows of less important sections."""
    sections = recap.sections
    shown = [_shortened(each, width) for each in sections]
    room = max(FEWEST_LINES, height - PROMPT_LINES) - 3
    while sum(lines for rows in shown for _, lines in rows) > room:
        crowding = [
            (sum(lines for _, lines in rows) - 0.9) / section.weight
            for section, rows in zip(sections, shown, strict=True)
        ]
        shown[crowding.index(max(crowding))].pop()
    kept = [each for rows in shown for each, _ in rows]
    left_out = sum(len(section.rows) for section in sections) - len(kept)
    ending = f"{counted(left_out, 'more line')} left out. {_FURTHER}" if left_out else _FURTHER
    title = replace(heading(recap.title), most_lines=1)
    return [title, row(quiet(recap.played)), *kept, row(quiet(ending))]


def _shortened(section: Section, width: int) -> list[tuple[Row, int]]:
    """Returns each row with its height, dropping trailing quiet parts that overflow one line."""
    measured = []
    for each in labelled(section.title, section.rows[: 2 * FEWEST_LINES]):
        parts = each.parts
        if section.weight < ESSENTIAL:
            details = sum(1 for _ in takewhile(_is_quiet, reversed(parts)))
            widths = accumulate(columns(plain([part])) for part in parts)
            fitting = sum(1 for _ in takewhile(width.__ge__, widths))
            is_all_quiet = details == len(parts)  # then it is no detail, but the row itself
            parts = parts if is_all_quiet else parts[: max(len(parts) - details, fitting)]
        short = replace(each, parts=parts, most_lines=each.most_lines or _MOST_LINES)
        measured.append((short, len([*lay_out([short], width)])))
    return measured


def _is_quiet(part: str | Span) -> bool:
    return isinstance(part, Span) and part.style == "quiet"


def piped_lines() -> Iterator[str]:
    """Yields the lines of stdin. An overlong one is cut, so it is refused without being stored."""
    while line := sys.stdin.readline(LONGEST_LINE + 1):
        yield line.removesuffix("\n")


def play_piped(dialogue: Dialogue) -> None:
    screen = Screen(dialogue)
    show([*screen.opening(), *asking(dialogue.question)])
    for number, line in enumerate(piped_lines(), 1):
        try:
            reply = dialogue.send(line)
            if reply.edit:
                open_editor(dialogue.game.history.folder.page(reply.edit))
        except Refusal as refusal:
            raise Refusal(f"Line {number}: {refusal}") from None
        if reply.quit:
            return
        if not line.lstrip().startswith("//"):
            show([row(f"› {line}", hang=2), *screen.after(reply), *asking(dialogue.question)])
