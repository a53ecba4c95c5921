"""Reads tables from plain text: one entry a line, or pages pasted from a book."""

import re
from collections.abc import Iterator
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from regnal.chance.dice import Dice
from regnal.chance.table import Table
from regnal.tables import ranges
from regnal.tables.build import FIRST_ROLLS, Line, TableError, list_table, warned
from regnal.tables.ranges import Range, dice_in, leading_range, stated_dice, without_dice
from regnal.text.matching import name_key
from regnal.text.refusal import Refusal
from regnal.text.words import clean, one_line, quoted

# One line more than these is more likely a title and a table than an odd die.
_COMMON_SIZES = (12, 20, 36, 50, 100)
_DIE_AND_NAME = re.compile(r"[dD]\d+ [A-Z]")
_LONGEST_HEADER = 80
_LABELS = 3  # lines between a die and its first row: column names, or a sentence
_WRAPS = 12  # lines that one row may take
_TWICE = re.compile(r"^(.+?)(?: \1)+$")  # a header over each column
_ROLL = r"\d{1,3}(?:[-–—]\d{1,3})?"
_MARKED_ROLL = re.compile(rf" (?={_ROLL}(?:[.):] \S| [A-Z]))")
_ANY_ROLL = re.compile(rf" (?={_ROLL}[.):]? \D)")


def read(text: str, stem: str) -> Iterator[Table | Refusal]:
    _refuse_perchance(text)
    lines = [
        Line(number, re.sub(r"^[-*•] ", "", one_line(clean(line))).strip("| "))
        for number, line in enumerate(text.split("\n"), 1)
    ]
    return line_tables([line for line in lines if line.text.strip("-=_*|:+ ")], stem)


def line_tables(lines: list[Line], stem: str) -> Iterator[Table | Refusal]:
    """Yields each table in the lines. With no die above them, they may be one plain list."""
    starts = list(_starts(lines))
    if len(starts) <= 1 and not any(start.dice for start in starts):
        if lines:
            yield _titled_list(unfolded(lines, None), stem)
        return
    for start, end in zip(starts, [*(each.top for each in starts[1:]), len(lines)], strict=True):
        headers = {line.text for line in lines[start.top : start.body]}  # repeated on a new page
        body = [lines[start.body]]
        body += (line for line in lines[start.body + 1 : end] if line.text not in headers)
        body = unfolded(_without_prose(body, start.dice), start.dice)
        try:
            stated_dice(" ".join(sorted(headers)))  # refuses dice that Regnal cannot roll
            yield replace(list_table(body, start.dice, "from the header"), headings=(start.name,))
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
    table = list_table(lines)
    if table.rows[0].line == first.number and _may_be_title(first, rest):
        warning = "is read as an entry; if it is a title, end it with a colon."
        return warned(table, f"line {first.number}: {quoted(first.text)} {warning}")
    return table


def _is_title(text: str, below: str, stem: str) -> bool:
    name = without_dice(text)
    is_the_die = not name and bool(without_dice(below))  # unless the entries are dice too
    return is_the_die or is_name_of(name, stem) or text[0] == "#" or text[-1] == ":"


def _may_be_title(first: Line, rest: list[Line]) -> bool:
    numbers = [line.number for line in rest]
    unbroken = len(rest) > 1 and numbers[-1] - numbers[0] == len(rest) - 1
    set_apart = unbroken and numbers[0] > first.number + 1
    return set_apart or len(rest) in _COMMON_SIZES or bool(_DIE_AND_NAME.match(first.text))


class _Start(Struct, frozen=True):
    top: int  # its title or header
    name: str
    body: int
    dice: Dice | None = None


def _starts(lines: list[Line]) -> Iterator[_Start]:
    """Yields where each table starts: under a die, or where the numbers begin again."""
    start, reached = _Start(-1, "", -1), None
    for index, line in enumerate(lines):
        if index > start.body:
            found = _under_a_die(lines, index) or _renumbered(lines, index, reached)
            if found:
                start, reached = found, None
                yield start
        lead = leading_range(line.text, start.dice)
        if lead and (index == start.body or (reached is not None and _follows(lead[0], reached))):
            reached = lead[0].last


def _follows(span: Range, roll: int) -> bool:
    return span.first in ranges.next_rolls(roll)


def _renumbered(lines: list[Line], body: int, reached: int | None) -> _Start | None:
    lead = leading_range(lines[body].text)
    if not lead or lead[0].first not in FIRST_ROLLS:
        return None
    span, (top, title) = lead[0], _title(lines, body)
    if reached is not None and (reached < 4 or _follows(span, reached)):
        return None
    if reached is not None and span.first != 1 and not title:
        return None
    for following in _rolls(lines[body + 1 : body + _WRAPS], None):
        if reached is not None and _follows(following, reached):
            return None
        if _follows(following, span.last):
            return _Start(top, title, body)
    return None


def _under_a_die(lines: list[Line], top: int) -> _Start | None:
    """Returns the start of a table under a line such as `d8 Device`, if its rows follow."""
    header = lines[top].text
    dice = dice_in(header) if len(header) < _LONGEST_HEADER else None
    if dice is None or leading_range(header):
        return None
    body = _first_row(lines, top, dice) or _first_entry(lines, top, dice)
    if body is None:
        return None
    if name := without_dice(_TWICE.sub(r"\1", header).lstrip("# ")):
        return _Start(top, name, body, dice)
    above, title = _title(lines, top)
    return _Start(above, title or (lines[top + 1].text if top + 1 < body else ""), body, dice)


def _first_row(lines: list[Line], top: int, dice: Dice) -> int | None:
    for body, line in enumerate(lines[top + 1 : top + 2 + _LABELS], top + 1):
        if lead := leading_range(line.text, dice):
            span, following = lead[0], _rolls(lines[body + 1 : body + _WRAPS], dice)
            opens = span.first in (0, dice.lowest) or span.low is None
            goes_on = following and (body == top + 1 or _reaches_top_roll(lines, body, dice))
            return body if opens and (goes_on or span.last == dice.highest) else None
        if dice_in(line.text):
            break
    return None


def _reaches_top_roll(lines: list[Line], body: int, dice: Dice) -> bool:
    """Whether the die's top roll stands below, before the rolls begin again."""
    for index in range(body + 1, len(lines)):
        if lead := leading_range(lines[index].text, dice):
            span = lead[0]
            if span.last in (0, dice.highest) or span.high is None:
                return True
            if span.first <= dice.lowest:
                return False
    return False


def _first_entry(lines: list[Line], top: int, dice: Dice) -> int | None:
    """Returns where unnumbered entries start, if there is one for each total of the die."""
    end = top + 1 + len(dice.totals())
    fits = end == len(lines) or (
        end < len(lines) and _is_set_apart(lines, end) and dice_in(lines[end].text)
    )
    return top + 1 if fits and _is_set_apart(lines, top) else None


def _is_set_apart(lines: list[Line], index: int) -> bool:
    return index == 0 or lines[index].number > lines[index - 1].number + 1


def _rolls(lines: list[Line], dice: Dice | None) -> list[Range]:
    return [lead[0] for line in lines if (lead := leading_range(line.text, dice))]


def _title(lines: list[Line], below: int) -> tuple[int, str]:
    """Returns the index and text of the line above, unless it is the wrapped end of a row."""
    index = below - 1
    text = lines[index].text if below else ""
    if not 0 < len(text) < _LONGEST_HEADER or leading_range(text):
        return below, ""
    wraps = text[0].islower() or lines[index - 1].text.isdigit()
    return (below, "") if wraps and not _is_set_apart(lines, index) else (index, text.strip("#: "))


def _without_prose(lines: list[Line], dice: Dice | None) -> list[Line]:
    """Drops the book's text that follows the last row after an empty line."""
    leads = [leading_range(line.text, dice) for line in lines]
    for index, lead in enumerate(leads):
        if index and not lead and _is_set_apart(lines, index):
            is_whole = sum(map(bool, leads)) > 1 and not any(leads[index:])
            return lines[:index] if is_whole else lines
    return lines


def unfolded(lines: list[Line], dice: Dice | None) -> list[Line]:
    """Puts rows printed in columns (`1 Baker 4 Cooper`) one to a line, if they then fill a die."""
    titles = list(takewhile(lambda line: not leading_range(line.text), lines))
    body = lines[len(titles) :]
    for gap in (_MARKED_ROLL, _ANY_ROLL) if dice else (_MARKED_ROLL,):
        if not all(gap.search(line.text) for line in body[:-1]):
            continue
        pieces = [replace(line, text=text) for line in body for text in gap.split(line.text)]
        rows = [(lead[0], piece) for piece in pieces if (lead := leading_range(piece.text))]
        rows.sort(key=lambda row: row[0].first)
        spans = [span for span, _ in rows]
        if len(rows) == len(pieces) >= len(body) + 2 and _cover_every_roll(spans, dice):
            return titles + [piece for _, piece in rows]
    return lines


def _cover_every_roll(spans: list[Range], dice: Dice | None) -> bool:
    dice = dice or ranges.infer_dice(spans)
    if dice is None or sum(span.last - span.first + 1 for span in spans) != len(dice.totals()):
        return False
    return [roll for span in spans for roll in range(span.first, span.last + 1)] == [*dice.totals()]


def _refuse_perchance(text: str) -> None:
    """Refuses lists whose entries are indented under their names, as in Perchance."""
    names = list(re.finditer(r"(?m)^([^\W\d][\w-]*|\$output) *(?=\n+(?:\t|  ) *\S)", text))
    called = set(re.findall(r"\[(\w+)", text)) | {"output", "$output"}
    margin = len(re.findall(r"(?m)^[^\s/]", text))
    if any(name[1] in called for name in names) or len(names) == margin > 1:
        raise TableError(
            text.count("\n", 0, names[0].start()) + 1,
            "this is several lists, indented as for Perchance; save it as .md with a heading such "
            f"as ## {names[0][1]} over each, and write {{name}} for [name].",
        )
