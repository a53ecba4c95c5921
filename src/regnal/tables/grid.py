"""Reads rows of cells, from a note or a spreadsheet, by rearranging them as `roll | results`."""

import re
from collections.abc import Sequence
from itertools import pairwise, product, takewhile, zip_longest

from msgspec.structs import replace

from regnal.chance.table import Table
from regnal.tables import build, ranges
from regnal.tables.build import Line, RawRow, TableError, warned
from regnal.tables.ranges import Range, names_dice, read_ranges, stated_dice, without_dice
from regnal.text.refusal import Refusal
from regnal.text.words import quoted

# `02-Jan`, `Jan-02`, `1/2/2026`, `2026-01-02 00:00`, and a date shown as its serial number.
_DATE = re.compile(
    r"\d{1,2}[-/. ]+[^\W\d]{3,9}\.?(?:[-/ ]\d{2,4})?|[^\W\d]{3,4}\.?[-/ ]\d{1,4}"
    r"|\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}(?:[ T].*)?|\d{1,2}/\d{1,2}|4\d{4}"
)
_WRAPPED_AT = 25  # characters; a shorter cell had no need of a second row
_MOST_FACES = 100  # of a die along one side of a grid
_NO_ROLL = "-–—−. "
_FROM_AND_TO = re.compile(r"(min|from|low|start)\w*\|(max|to|high|end)\w*", re.IGNORECASE)
_ROLL_LABELS = ("", "roll", "die", "dice", "#", "no", "no.", "number")
_TOTAL = re.compile(r"(?:grand )?(?:total|sum)s?:?|", re.IGNORECASE)
_WEIGHT = re.compile(r"weights?|frequency", re.IGNORECASE)
Grid = tuple[str, list[Line]]  # the name of its roll column, if there are several, and its rows


def is_roll(cell: str) -> bool:
    return bool(read_ranges(cell) or _DATE.fullmatch(cell))


def grid_tables(lines: Sequence[Line], heading: str = "") -> list[Table]:
    """Returns the tables in these rows, or none if no column holds rolls."""
    tables = []
    for name, grid in _rearranged(lines):
        if grid and (table := _table(grid, heading)):
            tables.append(replace(table, headings=(name,) if name else ()))
    return tables


def even_table(lines: Sequence[Line], heading: str) -> list[Table]:
    """Reads a note's table that has no column of rolls, so that its rows are equally likely."""
    rows = _without_empty_columns(lines)
    # Under an empty header, the real one is in bold or missing.
    has_header = rows and (any(lines[0].cells) or rows[0].text.lstrip("| ").startswith("**"))
    header, body = (rows[0].cells, rows[1:]) if has_header else (("",), rows)
    if not body:
        return []
    own_dice = stated_dice(header[0])
    dice = own_dice or stated_dice(heading)
    source = "from the header" if own_dice else "from the heading"
    if all(len(line.cells) == 1 for line in body):
        table = build.list_table([Line(line.number, line.cells[0]) for line in body], dice, source)
    elif own_dice and not without_dice(header[0]):
        raise _not_a_roll(body[0])
    else:
        table = build.plain_table(body, dice, source)
        if all(line.cells[0][:1].isdigit() for line in body):
            warning = "is not a roll like 3 or 4-6, so every row is equally likely."
            table = warned(table, f"line {body[0].number}: {quoted(body[0].cells[0])} {warning}")
    return [replace(table, columns=header, aliases=tuple(filter(None, header)))]


def _table(lines: list[Line], heading: str) -> Table | None:
    start = next((index for index, line in enumerate(lines) if is_roll(line.cells[0])), None)
    if start is None:
        return _unnumbered(lines)
    above, body = lines[:start], lines[start:]
    named = next((line for line in reversed(above) if names_dice(line.cells[0])), None)
    rolls = sum(is_roll(line.cells[0]) for line in body)
    filled = sum(bool(line.cells[0]) for line in lines) - 1
    if all(not any(line.cells[1:]) for line in body) or (not named and rolls * 2 < filled):
        return None
    labels = [line for line in above if any(line.cells[1:])]
    whole_labels = [line for line in labels if line is named] or [x for x in labels if x.cells[0]]
    top = next(reversed(whole_labels or labels), None)
    header = top.cells if top else ()
    rows, left_out = _rows(lines[lines.index(top) + 1 :] if top else body)
    own_dice = stated_dice(named.cells[0]) if named else None
    source = "from the header" if own_dice else "from the heading"
    try:
        table = warned(
            build.numbered_table(rows, own_dice or stated_dice(heading), source), *left_out
        )
    except TableError as error:  # perhaps caused by a row that was left out
        raise Refusal(" Then, ".join([*left_out[:1], str(error)])) from None
    titles = [without_dice(line.cells[0]) for line in above if not any(line.cells[1:])]
    return replace(table, columns=header[1:], aliases=tuple(filter(None, (*titles, *header[1:]))))


def _unnumbered(lines: Sequence[Line]) -> Table | None:
    """Reads a table that has a die in its header and an empty first column."""
    header, *body = lines
    if not body or not names_dice(header.cells[0]) or any(line.cells[0] for line in body):
        return None
    entries = [replace(line, cells=line.cells[1:]) for line in body]
    table = build.plain_table(entries, stated_dice(header.cells[0]), "from the header")
    return replace(table, columns=header.cells[1:])


def _rows(body: Sequence[Line]) -> tuple[list[RawRow], list[str]]:
    rows: list[RawRow] = []
    left_out = []
    for line in body:
        roll, *cells = line.cells
        spans = read_ranges(roll)
        long_table = bool(rows) and rows[-1].span.last > 10_000
        if _DATE.fullmatch(roll) and not (spans and long_table):
            problem = f"a spreadsheet has turned the roll into a date, {quoted(roll)}"
            advice = "format that column as text and type the range again"
            raise TableError(line.number, f"{problem}; {advice}.")
        if spans:
            rows += [RawRow(span, tuple(cells), line.number) for span in spans]
        elif not roll and rows and _wraps(rows[-1].cells, cells):
            pairs = zip_longest(rows[-1].cells, cells, fillvalue="")
            rows[-1] = replace(rows[-1], cells=tuple(" ".join(pair).strip() for pair in pairs))
        elif not any(cells) and (line is body[-1] or not rows):
            continue  # a footnote, or a subtitle
        elif re.search(r"\d", roll):
            raise _not_a_roll(line)
        else:
            words = quoted(" ".join(line.cells).strip(_NO_ROLL))
            left_out.append(f"line {line.number}: {words} has no roll, so it is left out.")
    return rows, left_out


def _wraps(above: Sequence[str], cells: Sequence[str]) -> bool:
    return any(
        len(before) > _WRAPPED_AT and before[-1] not in ".!?" and after[:1].islower()
        for before, after in zip(above, cells, strict=False)
    )


def _not_a_roll(line: Line) -> TableError:
    roll = quoted(line.cells[0])
    return TableError(line.number, f"{roll} is not a roll; write it like 3 or 4-6.")


def _cell(line: Line, column: int) -> str:
    return line.cells[column] if column < len(line.cells) else ""


def _rearranged(lines: Sequence[Line]) -> list[Grid]:
    """Returns one grid for each table in these rows, with its rolls in the first column."""
    lines = _without_empty_columns(lines)
    top = next((n for n, line in enumerate(lines) if sum(map(bool, line.cells)) > 1), None)
    if top is None or top == len(lines) - 1:
        return [("", lines)]
    if len(lines) > top + 2 and _is_header(lines[top + 1]) and not _is_header(lines[top]):
        top += not read_ranges(lines[top].cells[0])  # a row that groups the columns
    titles, rows = lines[:top], lines[top:]
    if cells := _by_two_dice(rows):
        return [("", titles + cells)]
    if _runs_across(rows):
        rows = _transposed(rows)
    header, body = _header_and_body(rows)
    grids = _by_region(header, body) or [("", each) for each in _by_columns(header, body)]
    return [(name, titles + grid) for name, grid in grids]


def _by_two_dice(rows: list[Line]) -> list[Line]:
    """Returns a row for each cell, if one die gives the row and another the column."""
    header, *body = rows
    labels = list(takewhile(bool, header.cells[1:]))  # a remark may stand beside a row
    across, down = _faces(labels), _faces([line.cells[0] for line in body])
    if not (across and down) or all(is_roll(text) for line in body for text in line.cells):
        return []
    is_d66 = len(across) == len(down) == 6
    lines = [_with(header, "d66" if is_d66 else f"d{len(down) * len(across)}", "")]
    for (first, row), (second, column) in product(enumerate(down), enumerate(across)):
        roll = (first + 1) * 10 + second + 1 if is_d66 else len(lines)
        lines.append(_with(body[row], str(roll), _cell(body[row], column + 1)))
    return lines


def _faces(labels: Sequence[str]) -> list[int]:
    """Returns the index of the label for each face of a die, or none unless they fill one."""
    spans = [ranges.read_range(label) for label in labels]
    faces = [
        (n, at)
        for at, it in enumerate(spans)
        if it and it.last <= _MOST_FACES
        for n in range(it.first, it.last + 1)
    ]
    fills = [n for n, _ in faces] == list(range(1, len(faces) + 1)) and all(spans)
    is_die = fills and len(spans) > 1 and len(faces) in build.REAL_SIDES
    return [at for _, at in faces] if is_die else []


def _is_header(line: Line) -> bool:
    is_a_die = names_dice(line.cells[0]) and not without_dice(line.cells[0])
    return is_a_die or any(_WEIGHT.fullmatch(text) or text.lower() == "roll" for text in line.cells)


def _header_and_body(rows: list[Line]) -> tuple[Line, list[Line]]:
    if read_ranges(rows[0].cells[0]):
        return _with(rows[0], *[""] * len(rows[0].cells)), rows
    return rows[0], rows[1:]


def _by_columns(header: Line, body: list[Line]) -> list[list[Line]]:
    if _FROM_AND_TO.fullmatch("|".join(header.cells[:2])):
        body = [_with(line, "-".join(line.cells[:2]), *line.cells[2:]) for line in body]
        return [[_with(header, *header.cells[1:]), *body]]
    rolls, weights = [], []
    for column, name in enumerate(header.cells):
        if (names_dice(name) or name.lower() == "roll") and _holds_rolls(body, column):
            rolls.append(column)
        if _WEIGHT.fullmatch(name) or (name and _holds_chances(body, column)):
            weights.append(column)
    if weights and not rolls and (weights[0] == 0 or not _holds_rolls(body, 0)):
        return [_weighted(header, body, weights[0])]
    if not _holds_rolls(body, 0):
        rolls = rolls or [n for n in _die_columns(body) if _has_ranges(body, n)]
        if len(rolls) > 1 and rolls[-1] == len(header.cells) - 1:  # `Name | d20 | Name | d20`
            starts = [0, *(column + 1 for column in rolls[:-1])]
            order = [n for a, b in zip(starts, rolls, strict=True) for n in (b, *range(a, b))]
            header, *body = (_with(x, *(x.cells[n] for n in order)) for x in (header, *body))
            return _side_by_side(header, body, starts)
        column = rolls[0] if len(rolls) == 1 else 0
        return [[_column_first(line, column) for line in (header, *body)]]
    if rolls[:2] == [0, 1]:
        problem = "two dice share these rows; write them as one, such as d66."
        raise TableError(header.number, problem)
    return _side_by_side(header, body, sorted({0, *rolls, *_unlabelled_blocks(header, body)}))


def _runs_across(rows: list[Line]) -> bool:
    """Whether the rolls run along a row instead of down a column."""
    if _holds_rolls(rows[1:], 0) or _die_columns(rows[1:]):
        return False
    header, body = _header_and_body(_transposed(rows))
    along_the_top = all(read_ranges(text) for text in rows[0].cells[1:] if text)
    if along_the_top and len(body) > 1:
        return names_dice(header.cells[0]) or _fills_a_die(_spans(body, 0)) or bool(_folds(body))
    return bool(_by_region(header, body))


def _transposed(rows: list[Line]) -> list[Line]:
    columns = zip_longest(*(line.cells for line in rows), fillvalue="")
    return [_with(rows[0], *cells) for cells in columns]


def _by_region(header: Line, body: list[Line]) -> list[Grid]:
    """Returns a grid for each roll column of a table such as `Coast | Islands | Result`."""
    rolls = _die_columns(body)
    labels = [_cell(header, column) for column in rolls]
    if len(rolls) < 2 or len(set(labels) - {""}) < len(rolls):
        return []
    results = [column for column in range(len(header.cells)) if column not in rolls]
    is_plain_table = without_dice(labels[0]).lower() in _ROLL_LABELS
    if (
        not results
        or rolls[-1] - rolls[0] >= len(rolls)
        or (is_plain_table and not all(map(names_dice, labels)))
        or not any(_has_ranges(body, column) for column in rolls)
    ):
        return []
    grids = []
    for column, label in zip(rolls, labels, strict=True):
        lines = [header, *(line for line in body if _cell(line, column).strip(_NO_ROLL))]
        lines = [_with_columns(line, [column, *results]) for line in lines]
        if not names_dice(label):  # `50/50` would pass for a date
            corner = header.cells[results[0]]
            lines[0] = _with(header, "" if without_dice(corner) else corner, *lines[0].cells[1:])
        grids.append((without_dice(label) or label, lines))
    return grids


def _unlabelled_blocks(header: Line, body: list[Line]) -> list[int]:
    """Returns the columns where further rolls start, when the header names no die for them."""
    alike = [n for n in _die_columns(body) if _cell(header, n) == header.cells[0]]
    if len(alike) > 1 and all(b - a > 1 for a, b in pairwise([*alike, len(header.cells)])):
        return alike
    starts, dice = _folds(body), ranges.dice_in(header.cells[0])
    is_whole = dice and max(span.last for span in _spans(body, 0)) >= dice.highest
    return [] if is_whole else starts


def _folds(body: list[Line]) -> list[int]:
    """Returns evenly spaced roll columns that together fill one die."""
    width = max(len(line.cells) for line in body)
    for step in range(2, width - 1):
        starts = list(range(0, width - 1, step))
        if all(_holds_rolls(body, column) for column in starts) and _fills_a_die(
            [span for column in starts for span in _spans(body, column)]
        ):
            return starts
    return []


def _side_by_side(header: Line, body: list[Line], starts: list[int]) -> list[list[Line]]:
    """Splits `d20 | Name | d20 | Name` into tables, joining blocks that continue one another."""
    grids: list[list[Line]] = []
    for start, end in pairwise([*starts, None]):
        top, *block = (_with(line, *line.cells[start:end]) for line in (header, *body))
        block = [line for line in block if any(line.cells)]
        if grids and _continues(_spans(grids[-1][1:], 0), _spans(block, 0)):
            grids[-1] += block
        else:
            grids.append([top, *block])
    return grids


def _continues(before: list[Range], after: list[Range]) -> bool:
    spans = sorted(before + after, key=lambda span: span.first)
    apart = all(one.last < other.first for one, other in pairwise(spans))
    return apart or after[0].first >= before[-1].last > before[0].first


def _spans(body: Sequence[Line], column: int) -> list[Range]:
    return [span for line in body for span in read_ranges(_cell(line, column))]


def _has_ranges(body: Sequence[Line], column: int) -> bool:
    """Whether the column has a range such as `1-3`, and so does not merely count its rows."""
    return any(span.low != span.high for span in _spans(body, column))


def _die_columns(body: Sequence[Line]) -> list[int]:
    """Returns the columns that fill a die. One that spans the first's rolls may have a mistake."""
    found: dict[int, tuple[int, int]] = {}
    for column in range(max(len(line.cells) for line in body)):
        spans = [span for span in _spans(body, column) if span != Range(0, 0)]
        firsts = [span.first for span in spans]
        if _holds_rolls(body, column) and spans and sorted(firsts) in (firsts, firsts[::-1]):
            ends = min(firsts), max(span.last for span in spans)
            like_the_first = ends == next(iter(found.values()), ends)
            if _fills_a_die(spans, mistakes=int(like_the_first and len(spans) > 2)):
                found[column] = ends
    return list(found)


def _fills_a_die(spans: list[Range], mistakes: int = 0) -> bool:
    spans = sorted((span for span in spans if span != Range(0, 0)), key=lambda span: span.first)
    if not spans or spans[-1].last < 2 or ranges.infer_dice(spans) is None:
        return False
    breaks = sum(b.first not in ranges.next_rolls(a.last) for a, b in pairwise(spans))
    return breaks <= mistakes + len(spans) // 10


def _with(line: Line, *cells: str) -> Line:
    return replace(line, cells=cells)


def _with_columns(line: Line, columns: list[int]) -> Line:
    return _with(line, *(_cell(line, column) for column in columns))


def _column_first(line: Line, column: int) -> Line:
    return _with(line, _cell(line, column), *line.cells[:column], *line.cells[column + 1 :])


def _without_empty_columns(lines: Sequence[Line]) -> list[Line]:
    used = sorted({column for line in lines for column, text in enumerate(line.cells) if text})
    return [_with_columns(line, used) for line in lines if any(line.cells)]


def _holds_rolls(body: Sequence[Line], column: int) -> bool:
    filled = [text for line in body if (text := _cell(line, column)).strip(_NO_ROLL)]
    return sum(bool(read_ranges(text)) for text in filled) * 2 > len(filled)


def _holds_chances(body: Sequence[Line], column: int) -> bool:
    shares = [re.fullmatch(r"(\d{1,3}) ?%", _cell(line, column)) for line in body]
    return all(shares) and sum(int(share[1]) for share in shares if share) == 100


def _weighted(header: Line, body: Sequence[Line], column: int) -> list[Line]:
    lines, total = [_column_first(header, column)], 0
    for line in body:
        weight, *cells = _column_first(line, column).cells
        span = ranges.read_range(weight.removesuffix("%") or "1")
        if span is None or span.low != span.high or span.first < 0:
            raise TableError(line.number, "a weight must be a whole number.")
        if line is body[-1] and span.first == total and _TOTAL.fullmatch("".join(cells)):
            break
        if span.first:
            lines.append(_with(line, f"{total + 1}-{total + span.first}", *cells))
        total += span.first
    return lines
