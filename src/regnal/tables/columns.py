"""Rearranging the columns that books and spreadsheets use into `roll | results`."""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from regnal.tables.building import Fault
from regnal.tables.lists import Line
from regnal.tables.ranges import Range, names_dice, read_range

_FROM_AND_TO = re.compile(r"(min|from|low|start)\w*\|(max|to|high|end)\w*", re.IGNORECASE)
_WEIGHT = re.compile(r"weights?|frequency", re.IGNORECASE)


def cell(line: Line, column: int) -> str:
    return line.cells[column] if column < len(line.cells) else ""


def rearranged(lines: Sequence[Line]) -> list[list[Line]]:
    """One grid for each table in these rows."""
    lines = _without_empty_columns(lines)
    top = next((n for n, line in enumerate(lines) if sum(map(bool, line.cells)) > 1), None)
    if top is None or read_range(lines[top].cells[0]) or top == len(lines) - 1:
        return [lines]
    titles, header, body = lines[:top], lines[top], lines[top + 1 :]
    if _FROM_AND_TO.fullmatch("|".join(header.cells[:2])):
        body = [_with(line, "-".join(line.cells[:2]), *line.cells[2:]) for line in body]
        return [[*titles, _with(header, *header.cells[1:]), *body]]
    rolls = [
        column
        for column, name in enumerate(header.cells)
        if (names_dice(name) or name.lower() == "roll") and _holds_rolls(body, column)
    ]
    weights = [
        column
        for column, name in enumerate(header.cells)
        if _WEIGHT.fullmatch(name) or _holds_chances(body, column)
    ]
    if weights and not rolls and (weights[0] == 0 or not _holds_rolls(body, 0)):
        return [[*titles, *_weighted(header, body, weights[0])]]
    if len(rolls) == 1 and not _holds_rolls(body, 0):
        return [[*titles, *(_led_by(line, rolls[0]) for line in (header, *body))]]
    if rolls[:2] == [0, 1]:
        raise Fault(header.number, "two dice share these rows; write them as one, such as d66.")
    if len(rolls) > 1 and rolls[0] == 0:
        return _side_by_side(lines[top:], rolls)
    return [lines]


def _with(line: Line, *cells: str) -> Line:
    return replace(line, cells=cells)


def _led_by(line: Line, column: int) -> Line:
    return _with(line, cell(line, column), *line.cells[:column], *line.cells[column + 1 :])


def _without_empty_columns(lines: Sequence[Line]) -> list[Line]:
    used = sorted({column for line in lines for column, text in enumerate(line.cells) if text})
    return [
        _with(line, *(cell(line, column) for column in used if column < len(line.cells)))
        for line in lines
        if any(line.cells)
    ]


def _holds_rolls(body: Sequence[Line], column: int) -> bool:
    filled = [text for line in body if (text := cell(line, column))]
    return sum(read_range(text) is not None for text in filled) * 2 > len(filled)


def _holds_chances(body: Sequence[Line], column: int) -> bool:
    shares = [re.fullmatch(r"(\d{1,3}) ?%", cell(line, column)) for line in body]
    return all(shares) and sum(int(share[1]) for share in shares if share) == 100


def _weighted(header: Line, body: Sequence[Line], column: int) -> list[Line]:
    lines, total = [_led_by(header, column)], 0
    for line in body:
        weight, *cells = _led_by(line, column).cells
        span = read_range(weight.removesuffix("%") or "1")
        if span is None or span.low != span.high or span.first < 0:
            raise Fault(line.number, "a weight must be a whole number.")
        if span.first:
            lines.append(_with(line, f"{total + 1}-{total + span.first}", *cells))
        total += span.first
    return lines


def _side_by_side(lines: Sequence[Line], starts: list[int]) -> list[list[Line]]:
    """Separate tables, or one long one folded into blocks: `d20 | Name | d20 | Name`."""
    grids: list[list[Line]] = []
    for start, end in pairwise([*starts, max(len(line.cells) for line in lines)]):
        block = [
            _with(line, *line.cells[start:end]) for line in lines if any(line.cells[start:end])
        ]
        same_die = grids and grids[-1][0].cells[0] == block[0].cells[0]
        if same_die and _roll(block[1]).first > _roll(grids[-1][-1]).last:
            grids[-1] += block[1:]
        else:
            grids.append(block)
    return grids


def _roll(line: Line) -> Range:
    return read_range(line.cells[0]) or Range(0, 0)
