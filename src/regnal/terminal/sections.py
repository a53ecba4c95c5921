"""The status and the recap on a terminal: labels in a column, and a recap cut to one screen."""

from collections.abc import Sequence
from itertools import accumulate, takewhile

from msgspec.structs import replace

from regnal.dialogue.reply import Recap
from regnal.engine.rulebook import ESSENTIAL, Section
from regnal.text.rows import Row, Span, heading, lay_out, plain, quiet, row
from regnal.text.words import columns, counted

LABEL_WIDTH = 11
PROMPT_LINES = 4  # the question, the typed line and the status bar
FEWEST_LINES = 20
_MOST_LINES = 4  # for one row
_FURTHER = "In full: /status, /dossier NAME, /search WORDS."


def labelled(title: str, rows: Sequence[Row]) -> list[Row]:
    return [
        Row(
            (quiet(f"{'' if index else title:<{LABEL_WIDTH + each.indent}}"), *each.parts),
            hang=LABEL_WIDTH + 2,
        )
        for index, each in enumerate(rows)
    ]


def fitted(recap: Recap, width: int, height: int) -> list[Row]:
    """Whole rows are left out, the lightest sections' last ones first, and none is cut short."""
    sections = recap.sections
    shown = [_shortened(each, width) for each in sections]
    room = max(FEWEST_LINES, height - PROMPT_LINES) - 3
    while sum(lines for rows in shown for _, lines in rows) > room:
        crowding = [
            (sum(lines for _, lines in rows) - 0.9) / section.weight
            for section, rows in zip(sections, shown, strict=True)
        ]
        shown[crowding.index(max(crowding))].pop()
    left_out = sum(
        len(section.rows) - len(rows) for section, rows in zip(sections, shown, strict=True)
    )
    return [
        replace(heading(recap.title), most_lines=1),
        row(quiet(recap.played)),
        *(each for rows in shown for each, _ in rows),
        row(
            quiet(
                f"{counted(left_out, 'more line')} left out. {_FURTHER}" if left_out else _FURTHER
            )
        ),
    ]


def _shortened(section: Section, width: int) -> list[tuple[Row, int]]:
    """Each row with its height. Its trailing quiet parts stay only while they fit one line."""
    measured = []
    for each in labelled(section.title, section.rows[: 2 * FEWEST_LINES]):
        parts = each.parts
        if section.weight < ESSENTIAL:
            details = sum(1 for _ in takewhile(_is_quiet, reversed(parts)))
            widths = accumulate(columns(plain([part])) for part in parts)
            fitting = sum(1 for _ in takewhile(width.__ge__, widths))
            is_all_quiet = details == len(parts)  # then it is no detail, but the row itself
            parts = parts if is_all_quiet else parts[: max(len(parts) - details, fitting)]
        short = replace(each, parts=parts, most_lines=_MOST_LINES)
        measured.append((short, len([*lay_out([short], width)])))
    return measured


def _is_quiet(part: str | Span) -> bool:
    return isinstance(part, Span) and part.style == "quiet"
