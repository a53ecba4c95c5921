"""The chronicle's geometry: factions by turns, with a mark for every action."""

import math
from collections import defaultdict

from msgspec import Struct

from regnal.campaign.annals import Deed, TurnStory
from regnal.export.site_index import Party, SiteIndex
from regnal.text.words import counted

TURNS_A_BAND = 10
LABELS, TOP, ROW = 150, 30, 34
NARROWEST_CELL, WIDEST_CELL = 56, 110


class Mark(Struct, frozen=True):
    x: float
    y: float
    radius: float
    success: bool
    colour: int
    link: str
    title: str


class Column(Struct, frozen=True):
    x: float
    number: int
    link: str


class Band(Struct, frozen=True):
    """A few turns. A long campaign is several bands, one under another, like lines of music."""

    width: int
    height: int
    cell: int
    rows: list[tuple[Party, int]]  # with its height on the page
    columns: list[Column]
    marks: list[Mark]


def bands(index: SiteIndex) -> list[Band]:
    cells: dict[tuple[int, int], list[Deed]] = defaultdict(list)
    for deed in index.deeds:
        cells[deed.turn, deed.action.faction].append(deed)
    columns = max(1, min(TURNS_A_BAND, len(index.turns)))
    cell = min(WIDEST_CELL, NARROWEST_CELL * TURNS_A_BAND // columns)
    return [
        _band(
            index, index.turns[start : start + TURNS_A_BAND], cells, cell, LABELS + columns * cell
        )
        for start in range(0, len(index.turns), TURNS_A_BAND)
    ]


def _band(
    index: SiteIndex,
    turns: list[TurnStory],
    cells: dict[tuple[int, int], list[Deed]],
    cell: int,
    width: int,
) -> Band:
    factions = sorted({id for turn in turns for id in turn.factions})
    heights = {id: TOP + ROW * place + ROW // 2 for place, id in enumerate(factions)}
    columns, marks = [], []
    for place, turn in enumerate(turns):
        middle = LABELS + cell * (place + 0.5)
        columns.append(Column(middle, turn.number, index.turn_links.get(turn.number, "")))
        for faction, y in heights.items():
            marks += _marks(index, cells.get((turn.number, faction), []), middle, y, cell)
    rows = [(index.parties[id], y) for id, y in heights.items()]
    return Band(width, TOP + ROW * len(rows), cell, rows, columns, marks)


def _marks(index: SiteIndex, deeds: list[Deed], middle: float, y: int, cell: int) -> list[Mark]:
    """A mark's area is its cost. Many in one cell shrink together to fit it."""
    radii = [7 * math.sqrt(min(deed.action.cost, 5)) for deed in deeds]
    needed = sum(2 * radius + 3 for radius in radii)
    scale = min(1, (cell - 4) / needed) if deeds else 1
    x, marks = middle - needed * scale / 2, []
    for deed, radius in zip(deeds, radii, strict=True):
        action, telling = deed.action, index.telling(deed)
        party, half = index.parties[action.faction], (radius + 1.5) * scale
        result = f"{counted(action.cost, 'token')}, {'success' if action.success else 'failure'}"
        title = f"Turn {deed.turn}, {party.name}: {telling.aim or 'an action'} ({result})"
        marks.append(
            Mark(x + half, y, radius * scale, action.success, party.colour, telling.link, title)
        )
        x += 2 * half
    return marks
