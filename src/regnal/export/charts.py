"""The geometry of the site's two charts: the chronicle and the war map."""

import cmath
import math
import textwrap
from collections.abc import Iterator
from itertools import groupby, product

from msgspec import Struct

from regnal.export.record.record import Arrangement, ChronicleTurn, Front
from regnal.export.record.subjects import HistoryLine, Subject
from regnal.text.hexmap import initials
from regnal.text.words import shorten

TURNS_A_BAND = 10
TOP, ROW = 30, 34
LONGEST_NAME = 30
NARROWEST_CELL, WIDEST_CELL = 52, 110
NODE = 23  # radius
CLEARANCE = NODE + 8  # of an arrow, from the middle of a faction that it does not concern
LABEL_LINE = 17


class Mark(Struct, frozen=True):
    x: float
    y: float
    radius: float
    action: HistoryLine


class Band(Struct, frozen=True):
    """A grid of factions by turns, with a mark for each action. It has up to ten turns."""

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
    starts = range(0, len(turns), TURNS_A_BAND)
    return [_band(turns[start : start + TURNS_A_BAND], cell, columns) for start in starts]


def _band(turns: list[ChronicleTurn], cell: int, count: int) -> Band:
    actors = {action.actor for turn in turns for action in turn.actions if action.actor}
    factions = sorted(actors.union(*(turn.factions for turn in turns)), key=lambda each: each.id)
    rows = [(faction, TOP + ROW * place + ROW // 2) for place, faction in enumerate(factions)]
    labels = 20 + 7 * min(LONGEST_NAME, max([4, *(len(each.name) for each in factions)]))
    columns = [(turn, labels + cell * (place + 0.5)) for place, turn in enumerate(turns)]
    marks = []
    for (turn, middle), (faction, y) in product(columns, rows):
        marks += _marks([each for each in turn.actions if each.actor is faction], middle, y, cell)
    return Band(labels, labels + count * cell, TOP + ROW * len(rows), cell, rows, columns, marks)


def _marks(actions: list[HistoryLine], middle: float, y: int, cell: int) -> list[Mark]:
    """Returns one cell's marks, shrunk to fit it. A mark's area shows its action's cost."""
    radii = [7 * math.sqrt(min(action.cost, 5)) for action in actions]
    needed = sum(2 * radius + 3 for radius in radii)
    scale = min(1, (cell - 4) / needed) if actions else 1
    x, marks = middle - needed * scale / 2, []
    for action, radius in zip(actions, radii, strict=True):
        half = (radius + 1.5) * scale
        marks.append(Mark(x + half, y, radius * scale, action))
        x += 2 * half
    return marks


class Node(Struct, frozen=True):
    faction: Subject
    at: complex
    initials: str
    stands_aside: bool
    label: list[str]
    label_at: complex
    anchor: str


class Arrow(Struct, frozen=True):
    number: int  # of its conflict, in the key
    start: complex
    bend: complex
    neck: complex
    head: tuple[complex, complex, complex]
    badge: complex


class WarMap(Struct, frozen=True):
    """A ring of factions around the origin. Names lie outside `size`, and a phone omits them."""

    title: str
    turns: list[int]  # those that began with it
    size: complex
    nodes: list[Node]
    arrows: list[Arrow]
    fronts: list[Front]


def war_maps(sides: list[tuple[int, Arrangement]], now: Arrangement | None) -> list[WarMap]:
    """Returns a map for each run of turns, or part of a turn, with the same sides."""
    groups = groupby(sides, key=lambda each: each[1])
    runs = [([turn for turn, _ in run], arrangement) for arrangement, run in groups]
    maps = []
    for place, (turns, arrangement) in enumerate(runs):
        title = f"Turn {turns[0]}" if turns[0] == turns[-1] else f"Turns {turns[0]}–{turns[-1]}"
        begun = runs[place - 1][0][-1] if place else 0
        if begun == turns[0]:
            title += ", once the sides had changed"
        elif place + 1 < len(runs) and runs[place + 1][0][0] == turns[-1]:
            title += ", until the sides changed"
        maps.append(draw(title, sorted({*turns} - {begun}), arrangement))
    if now and not (runs and runs[-1][1] == now):
        maps.append(draw("As things stand", [], now))
    return [each for each in maps if each.nodes]


def draw(title: str, turns: list[int], arrangement: Arrangement) -> WarMap:
    count, fronts = len(arrangement.factions), arrangement.fronts
    radius = max(min(150, 85 + 9 * count), 11 * count) if count > 1 else 0
    first = math.pi if count <= 2 else -math.pi / 2 - (count % 2 == 0) * math.pi / count
    outward = {
        faction: cmath.rect(1, first + 2 * math.pi * place / count)
        for place, faction in enumerate(arrangement.factions)
    }
    heights = [direction.imag for direction in outward.values()] or [0]
    middle = 1j * (max(heights) + min(heights)) / 2
    at = {faction: radius * (direction - middle) for faction, direction in outward.items()}
    fighting = {faction for front in fronts for faction in (*front.attackers, *front.defenders)}
    letters = initials(each.name for each in at)
    nodes = [_node(it, letters[it.name], at[it], outward[it], it not in fighting) for it in at]
    arrows: list[Arrow] = []
    for number, front in enumerate(fronts, 1):
        for source, target in product(front.attackers, front.defenders):
            arrows.append(_arrow(number, at[source], at[target], list(at.values()), arrows))
    height = radius * (max(heights) - min(heights)) + 2 * NODE + 30
    return WarMap(title, turns, complex(2 * (radius + NODE + 2), height), nodes, arrows, fronts)


def _node(faction: Subject, letters: str, at: complex, outward: complex, aside: bool) -> Node:
    label = textwrap.wrap(faction.name, 12, max_lines=3, placeholder="…", break_long_words=False)
    label = [shorten(line, 15) for line in label]
    extra = LABEL_LINE * (len(label) - 1)
    if abs(outward.real) < 0.3:
        # Two that share the top or the bottom of the ring run away from each other.
        side = round(math.copysign(1, outward.real)) if abs(outward.real) > 0.01 else 0
        anchor = ("end", "middle", "start")[side + 1]
        offset = complex(-side * NODE, NODE + 18 if outward.imag > 0 else -NODE - 9 - extra)
    else:
        anchor = "start" if outward.real > 0 else "end"
        offset = complex(math.copysign(NODE + 7, outward.real), 5 - extra / 2 + 8 * outward.imag)
    return Node(faction, at, letters, aside, label, at + offset, anchor)


def _arrow(
    number: int, source: complex, target: complex, nodes: list[complex], others: list[Arrow]
) -> Arrow:
    """Returns the straightest arrow that clears every other faction and arrow."""

    def faults(arrow: Arrow) -> tuple[bool, bool, bool]:
        path = [_along(arrow.start, arrow.bend, arrow.neck, step / 20) for step in range(21)]
        passed = (node for node in nodes if node not in (source, target))
        return (
            any(abs(point - node) < CLEARANCE for node in passed for point in path),
            any(abs(other.bend - arrow.bend) < 1 for other in others),
            any(abs(other.badge - arrow.badge) < 22 for other in others),
        )

    faultless = (each for each in _arrows(number, source, target) if not any(faults(each)))
    return next(faultless, None) or min(_arrows(number, source, target), key=faults)


def _arrows(number: int, source: complex, target: complex) -> Iterator[Arrow]:
    left = -1j * (target - source) / abs(target - source)
    for bow, side in product((20, 56, 92, 128, 164), (1, -1)):
        bend = (source + target) / 2 + left * side * bow
        start, tip, neck = (
            end + (bend - end) / abs(bend - end) * (NODE + gap)
            for end, gap in ((source, 3), (target, 3), (target, 15))
        )
        wing = 0.5j * (tip - neck)
        for part in (0.4, 0.22, 0.62):
            badge = _along(start, bend, neck, part)
            yield Arrow(number, start, bend, neck, (tip, neck + wing, neck - wing), badge)


def _along(start: complex, bend: complex, end: complex, part: float) -> complex:
    return (1 - part) ** 2 * start + 2 * part * (1 - part) * bend + part**2 * end
