"""The chronicle's geometry: factions by turns, with a mark for every action."""

import math

from msgspec import Struct

from regnal.export.record.model import ChronicleTurn, HistoryLine, Subject

TURNS_A_BAND = 10
TOP, ROW = 30, 34
LONGEST_NAME = 30
NARROWEST_CELL, WIDEST_CELL = 52, 110


class Mark(Struct, frozen=True):
    x: float
    y: float
    radius: float
    action: HistoryLine


class Band(Struct, frozen=True):
    """A few turns. A long campaign is several bands, one under another, like lines of music."""

    labels: int  # the width of the names
    width: int
    height: int
    cell: int
    rows: list[tuple[Subject, int]]  # with its height on the page
    columns: list[tuple[ChronicleTurn, float]]  # with its middle
    marks: list[Mark]


def bands(turns: list[ChronicleTurn]) -> list[Band]:
    columns = max(1, min(TURNS_A_BAND, len(turns)))
    cell = min(WIDEST_CELL, NARROWEST_CELL * TURNS_A_BAND // columns)
    return [
        _band(turns[start : start + TURNS_A_BAND], cell, columns)
        for start in range(0, len(turns), TURNS_A_BAND)
    ]


def _band(turns: list[ChronicleTurn], cell: int, count: int) -> Band:
    actors = {action.actor for turn in turns for action in turn.actions if action.actor}
    factions = sorted(actors.union(*(turn.factions for turn in turns)), key=lambda each: each.id)
    rows = [(faction, TOP + ROW * place + ROW // 2) for place, faction in enumerate(factions)]
    labels = 20 + 7 * min(LONGEST_NAME, max([4, *(len(each.name) for each in factions)]))
    columns = [(turn, labels + cell * (place + 0.5)) for place, turn in enumerate(turns)]
    marks = [
        mark
        for turn, middle in columns
        for faction, y in rows
        for mark in _marks([a for a in turn.actions if a.actor is faction], middle, y, cell)
    ]
    return Band(labels, labels + count * cell, TOP + ROW * len(rows), cell, rows, columns, marks)


def _marks(actions: list[HistoryLine], middle: float, y: int, cell: int) -> list[Mark]:
    """A mark's area is its cost. Many in one cell shrink together to fit it."""
    radii = [7 * math.sqrt(min(action.cost, 5)) for action in actions]
    needed = sum(2 * radius + 3 for radius in radii)
    scale = min(1, (cell - 4) / needed) if actions else 1
    x, marks = middle - needed * scale / 2, []
    for action, radius in zip(actions, radii, strict=True):
        half = (radius + 1.5) * scale
        marks.append(Mark(x + half, y, radius * scale, action))
        x += 2 * half
    return marks
