"""The geometry of pins on a picture: where they, their names and the moves' arrows go."""

from collections.abc import Iterator

from regnal.export.maps.hexes import cut
from regnal.export.rendering import text_width
from regnal.text.hexmap import Arrow, HexMap, Region

Points = dict[Region, complex]
QUARTER_TURN = 1j
_PIN, _LINE = 14, 18  # a pin's radius, and a name's height


def points(hexmap: HexMap, size: complex) -> Points:
    pinned = ((each, each.pin) for each in hexmap.regions if each.pin)
    return {each: complex(x * size.real, y * size.imag) / 100 for each, (x, y) in pinned}


def names(hexmap: HexMap, pins: Points, size: complex) -> Iterator[tuple[str, complex]]:
    """Yields each name with its middle, on the side of its pin where it covers the least."""
    taken = [(at, complex(_PIN, _PIN)) for at in pins.values()]  # middles, and half sizes
    taken += ((at + 22, 10 + 12j) for region, at in pins.items() if region.hero)
    taken += ((tip - 7 * way, 8 + 8j) for *_, tip, way in arrows(hexmap, pins))

    def overlap(box: tuple[complex, complex]) -> float:
        gaps = ((box[0] - middle, box[1] + half) for middle, half in taken)
        return sum(max(0, r.real - abs(d.real)) * max(0, r.imag - abs(d.imag)) for d, r in gaps)

    for region, at in pins.items():
        name = cut(region.name, 190)
        half = complex(text_width(name), _LINE) / 2
        across, down = _PIN + 4 + half.real, 1j * (_PIN + 1 + half.imag)
        sides = (_within(at + step, half, size) for step in (down, -down, across, -across))
        taken.append(min(((middle, half) for middle in sides), key=overlap))
        yield name, taken[-1][0]


def _within(middle: complex, half: complex, size: complex) -> complex:
    x = min(max(middle.real, half.real), size.real - half.real)
    return complex(x, min(max(middle.imag, half.imag), size.imag - half.imag))


def arrows(hexmap: HexMap, pins: Points) -> Iterator[tuple[Arrow, complex, complex, complex]]:
    """Yields each move with its start, tip and direction. It comes from the nearest land."""
    for move in dict.fromkeys(hexmap.moves):
        for end in (at for region, at in pins.items() if region.name == move.place):
            steps = (end - at for region, at in pins.items() if region.holder == move.faction)
            step = min(filter(None, steps), key=abs, default=40 + 40j)
            way = step / abs(step)
            yield move, end - step + _PIN * way, end - (_PIN + 3) * way, way
