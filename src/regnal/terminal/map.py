"""Draws the map in characters. With little room, hexes are flattened and names shortened."""

from collections import Counter
from heapq import heappop, heappush
from itertools import chain, groupby, repeat

from wcwidth import wrap

from regnal.text.hexmap import Hex, HexMap, Holding, Region, vertical_position
from regnal.text.rows import Row, Span, lay_out, quiet, row
from regnal.text.words import clean, columns, counted, one_line

Cell = tuple[int, int]  # x, y

BORDER, FORTIFIED, CHANGED, ROAD = "▲", "♜", "*", "→"
_TAGS = "abcdefghijklmnopqrstuvwxyz"  # at both ends of a road that has no room to be drawn
WIDEST_NAME, NARROWEST_NAME = 14, 7
LONGEST_ROAD = 70  # in cells; a longer one is easier to read as words
_STEPS = {"E": (1, 0), "W": (-1, 0), "N": (0, -1), "S": (0, 1)}
_BACK = dict(zip("EWNS", "WESN", strict=True))
_BENDS = {"EN": "╯", "SW": "╯", "ES": "╮", "NW": "╮", "WN": "╰", "SE": "╰", "WS": "╭", "NE": "╭"}
_UNBROKEN = "\N{NO-BREAK SPACE}"


def draw_map(hexmap: HexMap, width: int, height: int) -> list[Row]:
    """Returns the map and its legend, within `width` and, if possible, within `height`."""
    if not hexmap.regions:
        return []
    across = [region.at[0] for region in hexmap.regions]
    room = width - 2 * bool(hexmap.roads())  # for a road to pass at the side
    longest = max(columns(region.name) for region in hexmap.regions)

    def drawn(slope: int) -> _Drawing:
        pitch = (room - slope) // (max(across) - min(across) + 1)
        inside = min(pitch + slope - 2, WIDEST_NAME, max(longest + slope, 10))
        return _Drawing(hexmap, slope, max(inside, 2 * slope), width)

    tall = drawn(slope=2)
    if tall.inside >= min(longest, NARROWEST_NAME + 2) and tall.width <= width:
        rows = tall.rows()
        if len(list(lay_out(rows, width))) <= height:
            return rows
    return drawn(slope=1).rows()


class _Drawing:
    """A hex is `inside` columns wide at its waist, and has `slope` lines above it and below."""

    def __init__(self, hexmap: HexMap, slope: int, inside: int, screen: int) -> None:
        self.hexmap, self.slope, self.inside, self.screen = hexmap, slope, inside, screen
        self.holdings = hexmap.holdings()
        self.pitch = inside + 2 - slope
        across = [region.at[0] for region in hexmap.regions]
        self.west, self.north = (
            min(across),
            min(vertical_position(each.at) for each in hexmap.regions),
        )
        self.width = (max(across) - self.west + 1) * self.pitch + slope
        self.margin = max(0, min(2, (screen - self.width) // 2))
        self.cells: dict[Cell, Span] = {}
        self.numbered: list[Region] = []
        self.fitted = Counter(self._fitted(region.name) for region in hexmap.regions)

    def rows(self) -> list[Row]:
        regions = sorted(
            self.hexmap.regions, key=lambda each: (vertical_position(each.at), each.at)
        )
        for region in regions:
            self._outline(region)
        for at, side in self.hexmap.borders():
            self.cells.update(dict.fromkeys(self._sides(at)[side], Span(BORDER, "strong")))
        unseen = [(a, b) for a, b in self.hexmap.roads() if not self._draw_road(a.at, b.at)]
        for region in regions:
            tags = [tag for tag, ends in zip(_TAGS, unseen, strict=False) if region in ends]
            self._label(region, "".join(tags))
        return [*self._lines(), *self._legend(unseen)]

    def _corner(self, at: Hex) -> Cell:
        x = self.margin + (at[0] - self.west) * self.pitch
        return x, (vertical_position(at) - self.north) * self.slope

    def _sides(self, at: Hex) -> list[list[Cell]]:
        """Returns the cells of each side of a hex, in the order of `around`."""
        (x, y), slope, steps = self._corner(at), self.slope, range(self.slope)
        east = x + self.inside + 1
        flat = range(x + slope, east - slope + 1)
        return [
            [(east - i, y + slope + 1 + i) for i in steps],
            [(each, y + 2 * slope) for each in flat],
            [(x + i, y + slope + 1 + i) for i in steps],
            [(x + i, y + slope - i) for i in steps],
            [(each, y) for each in flat],
            [(east - i, y + slope - i) for i in steps],
        ]

    def _outline(self, region: Region) -> None:
        sides = self._sides(region.at)
        for cells, stroke in zip(sides, "/_\\/_\\", strict=True):
            for cell in cells:
                self.cells.setdefault(cell, quiet(stroke))
        for (west, y), (east, _) in zip(sides[2] + sides[3], sides[0] + sides[5], strict=True):
            self.cells.update({(x, y): _on_land(" ", region) for x in range(west + 1, east)})
        self.cells.update(dict.fromkeys(sides[1], _on_land("_", region)))

    def _label(self, region: Region, roads: str) -> None:
        initials = self.holdings[region.holder].initials if region.holder else ""
        signs = initials + FORTIFIED * region.fortified + CHANGED * region.changed
        fullest = (f"{signs} {ROAD}{roads}".strip() if roads else signs, signs, initials, "")
        signs = next(each for each in fullest if columns(each) <= self.pitch - self.slope)
        if self.inside < 3:
            lines = [signs]
        else:
            name = self._name(region)
            lines = [signs, *name] if self.slope == 2 else [*name, signs]
        x, y = self._corner(region.at)
        for down, text in enumerate(lines, 1):
            start = x + 1 + (self.inside - columns(text)) // 2
            for i in range(columns(text)):
                self.cells[start + i, y + down] = _on_land("" if i else text, region)

    def _name(self, region: Region) -> list[str]:
        """Returns the lines of a place's name or, if it won't fit, its number in the legend."""
        lines = self._fitted(region.name)
        if lines and self.fitted[lines] == 1:
            return list(lines)
        self.numbered.append(region)
        return [str(len(self.numbered))]

    def _fitted(self, name: str) -> tuple[str, ...]:
        name = one_line(clean(name))
        for form in (name, name.removeprefix("The ")):
            lines = wrap(form, self.inside, break_long_words=False)
            if len(lines) <= self.slope and all(columns(line) <= self.inside for line in lines):
                return tuple(lines)
        if self.inside < 5:
            return ()
        lines = wrap(form.replace(" ", _UNBROKEN), self.inside - 1)
        *first, last = lines[: self.slope]
        return (*first, f"{last}…" if len(lines) > self.slope else last)

    def _draw_road(self, start: Hex, end: Hex) -> bool:
        """Draws the shortest road with few bends between the hexes. Returns False if none fits."""
        goals = self._gates(end)
        queue = [(0, cell, _BACK[way], [(cell, "")]) for cell, way in sorted(self._gates(start))]
        seen = set()
        while queue and goals:
            cost, cell, heading, path = heappop(queue)
            if (cell, heading) in seen or cost > LONGEST_ROAD:
                continue
            seen.add((cell, heading))
            for way, (dx, dy) in _STEPS.items():
                stroke = _BENDS.get(heading + way, "─" if dx else "│")
                drawn, onward = [*path[:-1], (cell, stroke)], (cell[0] + dx, cell[1] + dy)
                if (cell, way) in goals:
                    self.cells.update({each: Span(text, "strong") for each, text in drawn})
                    return True
                if way != _BACK[heading] and self._is_open(onward):
                    step = 1 + abs(dy) + 2 * (way != heading)
                    heappush(queue, (cost + step, onward, way, [*drawn, (onward, "")]))
        return False

    def _gates(self, at: Hex) -> set[tuple[Cell, str]]:
        """Returns the free cells beside a hex, each with the direction that leads into the hex."""
        sides = self._sides(at)
        gates = {((x + 1, y), "W") for x, y in sides[0] + sides[5]}
        gates |= {((x - 1, y), "E") for x, y in sides[2] + sides[3]}
        gates |= {((x, y + 1), "N") for x, y in sides[1][2:-2]}
        gates |= {((x, y - 1), "S") for x, y in sides[4][2:-2]}
        return {(cell, way) for cell, way in gates if self._is_open(cell)}

    def _is_open(self, cell: Cell) -> bool:
        return cell not in self.cells and 0 <= cell[0] < self.screen and cell[1] >= -1

    def _lines(self) -> list[Row]:
        """Returns the drawing as rows. If it is too wide, it is cut into strips, west to east."""
        sheet = self.screen if self.width <= self.screen else self.screen // 3 * 3
        lines: dict[tuple[int, int], dict[int, Span]] = {}
        for (x, y), span in self.cells.items():
            lines.setdefault((x // sheet, y), {})[x % sheet] = span
        rows = []
        for _, line in sorted(lines.items()):
            cells = [line.get(x, Span(" ")) for x in range(max(line) + 1)]
            runs = groupby(cells, key=lambda span: (span.style, span.colour))
            rows.append(row(*(Span("".join(s.text for s in run), *look) for look, run in runs)))
        return rows

    def _legend(self, unseen: list[tuple[Region, Region]]) -> list[Row]:
        regions, roads = self.hexmap.regions, self.hexmap.roads()
        signs = {
            f"{FORTIFIED} fortified": any(region.fortified for region in regions),
            f"{CHANGED} just taken": any(region.changed for region in regions),
            f"{BORDER} no way across": self.hexmap.borders(),
            "─ road": len(roads) > len(unseen),
        }
        keys = [part for name, each in self.holdings.items() for part in _key(name, each)]
        keys += [quiet(f"{sign.replace(' ', _UNBROKEN)}  ") for sign in signs if signs[sign]]
        rows = [row(*keys)] if keys else []
        if self.inside < 3:
            return [*rows, row(quiet(f"No room to name {counted(len(regions), 'place')}."))]
        if self.numbered:
            names = (f"{n}{_UNBROKEN}{each.name}" for n, each in enumerate(self.numbered, 1))
            rows.append(row(quiet(", ".join(names))))
        if unseen:
            tags = chain((f"{ROAD}{tag}{_UNBROKEN}" for tag in _TAGS), repeat(""))
            pairs = [f"{next(tags)}{start.name} to {end.name}" for start, end in unseen]
            rows.append(row(quiet(f"Roads: {'; '.join(pairs)}")))
        return rows


def _on_land(text: str, region: Region) -> Span:
    if region.colour is None:
        return Span(text, "quiet" if text == "_" else "")
    return Span(text, "mark", region.colour)


def _key(name: str, holding: Holding) -> list[Span]:
    words = f" {name} {holding.places}".replace(" ", _UNBROKEN)
    return [Span(holding.initials, "mark", holding.colour), Span(f"{words}  ")]
