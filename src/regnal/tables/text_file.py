"""Plain text: one entry a line, or pages pasted from a book."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from regnal.chance.dice import Dice
from regnal.chance.table import Table
from regnal.tables.lists import FIRST_ROLLS, Line, list_table, plain_table
from regnal.tables.rows import (
    Fault,
    Range,
    dice_in,
    infer_dice,
    leading_range,
    next_rolls,
    stated_dice,
    warned,
    without_dice,
)
from regnal.text.matching import name_key
from regnal.text.obsidian import FRONT_MATTER
from regnal.text.refusal import Refusal
from regnal.text.words import clean, one_line, quoted

# One line more than these is more likely a title and a table than an odd die.
_TELLTALE_SIZES = (12, 20, 36, 50, 100)
_DIE_AND_NAME = re.compile(r"[dD]\d+ [A-Z]")
_LONGEST_HEADER = 80
_LABELS = 3  # lines between a die and its first row: column names, or a sentence
_WRAPS = 12  # lines that one row may take
_TWICE = re.compile(r"^(.+?)(?: \1)+$")  # a header over each column
_ROLL = r"\d{1,3}(?:[-–—]\d{1,3})?"
_MARKED_ROLL = re.compile(rf" (?={_ROLL}(?:[.):] \S| [A-Z]))")
_ANY_ROLL = re.compile(rf" (?={_ROLL}[.):]? \D)")
_PLACEHOLDER = r"(?<![{$])\{([\w /'-]+)\}"
_ORACLE_LINK = r"\[([^\[\]]+)\]\((?:datasworn:)?(?:[\w.]*oracle_rollable:|id:)[^()]*\)"


def read(text: str, stem: str) -> Iterator[Table | Refusal]:
    refuse_perchance(text)
    lines = [
        Line(number, re.sub(r"^[-*•] ", "", one_line(clean(line))).strip("| "))
        for number, line in enumerate(text.split("\n"), 1)
    ]
    return line_tables([line for line in lines if line.text.strip("-=_*|:+ ")], stem)


def line_tables(lines: list[Line], stem: str) -> Iterator[Table | Refusal]:
    pasted = tables_in(lines)
    if lines and not pasted:
        yield _titled_list(unfolded(lines, None), stem)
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


class Pasted(Struct, frozen=True):
    name: str
    dice: Dice | None
    lines: list[Line]
    header: str


class _Start(Struct, frozen=True):
    top: int  # its title or header
    name: str
    body: int
    dice: Dice | None = None


def tables_in(lines: list[Line]) -> list[Pasted]:
    """Empty if the lines are one list with no die above it."""
    starts = list(_starts(lines))
    if not starts or (len(starts) == 1 and not starts[0].dice):
        return []
    found = []
    for start, end in zip(starts, [*(each.top for each in starts[1:]), len(lines)], strict=True):
        headers = {line.text for line in lines[start.top : start.body]}  # repeated on a new page
        body = [lines[start.body]]
        body += (line for line in lines[start.body + 1 : end] if line.text not in headers)
        body = unfolded(_without_prose(body, start.dice), start.dice)
        found.append(Pasted(start.name, start.dice, body, " ".join(sorted(headers))))
    return found


def _starts(lines: list[Line]) -> Iterator[_Start]:
    """A table starts under a die, or where the numbers begin again."""
    start, reached = _Start(-1, "", -1), None
    for index, line in enumerate(lines):
        if index > start.body and (
            found := _under_a_die(lines, index) or _numbered_afresh(lines, index, reached)
        ):
            start, reached = found, None
            yield start
        lead = leading_range(line.text, start.dice)
        if lead and (index == start.body or (reached is not None and _follows(lead[0], reached))):
            reached = lead[0].last


def _follows(span: Range, roll: int) -> bool:
    return span.first in next_rolls(roll)


def _numbered_afresh(lines: list[Line], body: int, reached: int | None) -> _Start | None:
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
    """`d8 Device` is a header only if its rows follow; `d6 wolves` may well be an entry."""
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
            goes_on = following and (body == top + 1 or _ends(lines, body, dice))
            return body if opens and (goes_on or span.last == dice.highest) else None
        if dice_in(line.text):
            break
    return None


def _ends(lines: list[Line], body: int, dice: Dice) -> bool:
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
    """Unnumbered entries belong to a die if there is one for each of its totals."""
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
    """The line above and its words, unless it is the wrapped end of a row."""
    index = below - 1
    text = lines[index].text if below else ""
    if not 0 < len(text) < _LONGEST_HEADER or leading_range(text):
        return below, ""
    wraps = text[0].islower() or lines[index - 1].text.isdigit()
    return (below, "") if wraps and not _is_set_apart(lines, index) else (index, text.strip("#: "))


def _without_prose(lines: list[Line], dice: Dice | None) -> list[Line]:
    """What follows the last row after an empty line is the book's text, if no row spans one."""
    leads = [leading_range(line.text, dice) for line in lines]
    for index, lead in enumerate(leads):
        if index and not lead and _is_set_apart(lines, index):
            is_whole = sum(map(bool, leads)) > 1 and not any(leads[index:])
            return lines[:index] if is_whole else lines
    return lines


def unfolded(lines: list[Line], dice: Dice | None) -> list[Line]:
    """Rows printed in columns (`1 Baker 4 Cooper`), one to a line, if they then fill a die."""
    titles = list(takewhile(lambda line: not leading_range(line.text), lines))
    body = lines[len(titles) :]
    for gap in (_MARKED_ROLL, _ANY_ROLL) if dice else (_MARKED_ROLL,):
        if not all(gap.search(line.text) for line in body[:-1]):
            continue
        pieces = [replace(line, text=text) for line in body for text in gap.split(line.text)]
        rows = [(lead[0], piece) for piece in pieces if (lead := leading_range(piece.text))]
        rows.sort(key=lambda row: row[0].first)
        if len(rows) == len(pieces) >= len(body) + 2 and _fill([span for span, _ in rows], dice):
            return titles + [piece for _, piece in rows]
    return lines


def _fill(spans: list[Range], dice: Dice | None) -> bool:
    dice = dice or infer_dice(spans)
    if dice is None or sum(span.last - span.first + 1 for span in spans) != len(dice.totals()):
        return False
    return [roll for span in spans for roll in range(span.first, span.last + 1)] == [*dice.totals()]


def refuse_perchance(text: str) -> None:
    """Perchance, and other outlines, put each list's entries indented under its name."""
    names = list(re.finditer(r"(?m)^([^\W\d][\w-]*|\$output) *(?=\n+(?:\t|  ) *\S)", text))
    called = set(re.findall(r"\[(\w+)", text)) | {"output", "$output"}
    margin = len(re.findall(r"(?m)^[^\s/]", text))
    if any(name[1] in called for name in names) or len(names) == margin > 1:
        raise Fault(
            text.count("\n", 0, names[0].start()) + 1,
            "this is several lists, indented as for Perchance; save it as .md with a heading such "
            f"as ## {names[0][1]} over each, and write {{name}} for [name].",
        )


def with_curve_warning(table: Table) -> Table:
    """Solo RPG Toolkit rolls a list called `Mood 2d` on a bell curve."""
    curve = re.search(r" ([2-9])d$", table.name)
    if not curve or not table.dice_source.startswith("counted"):
        return table
    sides, spare = divmod(table.dice.highest - 1, int(curve[1]))
    advice = "number the rows" if spare else f"put {curve[1]}d{sides + 1} in its heading"
    return warned(table, f"{quoted(table.name)} is rolled evenly; for a curve, {advice}.")


def oracle_name(note: str) -> str:
    """The name in the front matter of an oracle for Iron Vault, or ""."""
    front = FRONT_MATTER.match(note)
    fields = front[1] if front and "oracle_rollable" in front[1] else ""
    name = re.search(r"(?m)^name: *(.+)", fields)
    return name[1].strip("\"' ") if name else ""


def link_warnings(note: str) -> dict[int, str]:
    """By line, for each link to an oracle, which Iron Vault would roll."""
    lines = enumerate(note.split("\n") if "](" in note else (), 1)
    return {
        number: f"line {number}: the link {quoted(link[1])} is not rolled; write {{{link[1]}}}."
        for number, line in lines
        if (link := re.search(_ORACLE_LINK, line))
    }


def template_lines(note: str) -> list[Line]:
    """Solo RPG Toolkit's templates: front matter such as `rumour: "{who} was seen"`."""
    front = FRONT_MATTER.match(note)
    fields = (
        re.fullmatch(r"([\w -]+): *([\"']?)(.*)\2 *", line)
        for line in (front[0] if front else "").split("\n")
    )
    return [
        Line(number, field[3], source=field[1])
        for number, field in enumerate(fields, 1)
        if field and re.search(_PLACEHOLDER, field[3])
    ]


def template_table(templates: list[Line], headings: Iterable[str]) -> Table | None:
    """None unless they call on the note's own headings, for which `{name}` may mean Names."""
    known = {name_key(each).removesuffix("s"): each for each in headings}

    def heading(placeholder: re.Match[str]) -> str:
        return known.get(name_key(placeholder[1]).removesuffix("s"), "")

    if not any(heading(x) for line in templates for x in re.finditer(_PLACEHOLDER, line.text)):
        return None
    lines = [
        Line(line.number, re.sub(_PLACEHOLDER, lambda x: f"{{{heading(x) or x[1]}}}", line.text))
        for line in templates
    ]
    return plain_table(lines, None, "")
