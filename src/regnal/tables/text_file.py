"""Plain text: one entry a line, or pages pasted from a book."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from regnal.chance.table import Table
from regnal.tables import paste
from regnal.tables.building import warned
from regnal.tables.lists import Line, list_table
from regnal.tables.other_tools import refuse_perchance
from regnal.tables.ranges import stated_dice, without_dice
from regnal.text.matching import name_key
from regnal.text.refusal import Refusal
from regnal.text.words import clean, one_line, quoted

# One line more than these is more likely a title and a table than an odd die.
_TELLTALE_SIZES = (12, 20, 36, 50, 100)
_DIE_AND_NAME = re.compile(r"[dD]\d+ [A-Z]")


def read(text: str, stem: str) -> Iterator[Table | Refusal]:
    refuse_perchance(text)
    lines = [
        Line(number, re.sub(r"^[-*•] ", "", one_line(clean(line))).strip("| "))
        for number, line in enumerate(text.split("\n"), 1)
    ]
    return line_tables([line for line in lines if line.text.strip("-=_*|:+ ")], stem)


def line_tables(lines: list[Line], stem: str) -> Iterator[Table | Refusal]:
    pasted = paste.tables_in(lines)
    if lines and not pasted:
        yield _titled_list(paste.unfolded(lines, None), stem)
    for each in pasted:
        try:
            stated_dice(each.header)
            table = list_table(each.lines, each.dice, "from the header")
            yield replace(table, headings=(each.name,))
        except Refusal as refusal:
            yield refusal


def is_name_of(text: str, stem: str) -> bool:
    """Whether a line just repeats the file's name."""
    return name_key(text).rstrip("s") == name_key(re.sub("[-_]", " ", stem)).rstrip("s") != ""


def _titled_list(lines: list[Line], stem: str) -> Table:
    first, *rest = lines
    if rest and _is_title(first.text, rest[0].text, stem):
        table = list_table(rest, stated_dice(first.text), "from the header")
        return replace(table, aliases=(first.text.strip("#: "),))
    table = list_table(lines, None, "")
    if table.rows[0].line == first.number and _may_be_title(first, rest):
        doubt = f"{quoted(first.text)} is read as an entry; if it is a title, end it with a colon."
        return warned(table, f"line {first.number}: {doubt}")
    return table


def _is_title(text: str, below: str, stem: str) -> bool:
    name = without_dice(text)
    is_the_die = not name and bool(without_dice(below))  # unless the entries are dice too
    return is_the_die or is_name_of(name, stem) or text[0] == "#" or text[-1] == ":"


def _may_be_title(first: Line, rest: list[Line]) -> bool:
    numbers = [line.number for line in rest]
    unbroken = len(rest) > 1 and numbers[-1] - numbers[0] == len(rest) - 1
    set_apart = unbroken and numbers[0] > first.number + 1
    return set_apart or len(rest) in _TELLTALE_SIZES or bool(_DIE_AND_NAME.match(first.text))
