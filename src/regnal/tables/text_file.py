"""Plain text: one entry a line, or pages pasted from a book."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from regnal.chance.table import Table
from regnal.tables.building import warned
from regnal.tables.lists import Line, list_table
from regnal.tables.ranges import dice_in, leading_range, without_dice
from regnal.text.matching import name_key
from regnal.text.refusal import Refusal
from regnal.text.words import clean, one_line, quoted

# One line more than these is more likely a title and a table than an odd die.
_TELLTALE_SIZES = (12, 20, 36, 50, 100)


def read(text: str, stem: str) -> Iterator[Table | Refusal]:
    lines = [
        Line(number, re.sub(r"^[-*•] ", "", one_line(clean(line))))
        for number, line in enumerate(text.split("\n"), 1)
    ]
    lines = [line for line in lines if line.text.strip("-=_* ")]
    headers = [index for index in range(len(lines)) if _is_header(lines, index)]
    if lines and not headers:
        yield titled_list(lines, stem)
    if headers and headers[0] > 2 and leading_range(lines[0].text):
        yield titled_list(lines[: headers[0]], stem)
    for start, end in zip(headers, [*headers[1:], len(lines)], strict=False):
        header = lines[start].text
        try:
            table = list_table(lines[start + 1 : end], dice_in(header), "from the header")
            yield replace(table, headings=(without_dice(header.lstrip("# ")),))
        except Refusal as refusal:
            yield refusal


def _is_header(lines: list[Line], index: int) -> bool:
    """`d8 Device` is a header only if its rows follow; `d6 wolves` may well be an entry."""
    line = lines[index].text
    dice = dice_in(line) if len(line) < 80 and index + 1 < len(lines) else None
    if dice is None or leading_range(line):
        return False
    if lead := leading_range(lines[index + 1].text):
        more = any(leading_range(each.text) for each in lines[index + 2 : index + 12])
        return lead[0].first in (0, dice.lowest) and (more or lead[0].last == dice.highest)
    return index == 0 and len(lines) - 1 == len(dice.totals())


def is_name_of(text: str, stem: str) -> bool:
    """Whether a line just repeats the file's name."""
    return name_key(text).rstrip("s") == name_key(re.sub("[-_]", " ", stem)).rstrip("s") != ""


def titled_list(lines: list[Line], stem: str) -> Table:
    first, *rest = lines
    if rest and (is_name_of(first.text, stem) or first.text[0] == "#" or first.text[-1] == ":"):
        table = list_table(rest, dice_in(first.text), "from the header")
        return replace(table, aliases=(first.text.strip("#: "),))
    table = list_table(lines, None, "")
    set_apart = len(rest) > 1 and rest[0].number > first.number + 1
    set_apart = set_apart and rest[-1].number - rest[0].number == len(rest) - 1
    if table.rows[0].line == first.number and (set_apart or len(rest) in _TELLTALE_SIZES):
        doubt = f"{quoted(first.text)} is read as an entry; if it is a title, end it with a colon."
        return warned(table, f"line {first.number}: {doubt}")
    return table
