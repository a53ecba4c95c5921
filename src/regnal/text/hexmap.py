"""The map as plain data, from which the terminal, the site and the browser each draw it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import count

from msgspec import Struct

from regnal.text.words import columns, listed, mid_sentence

Hex = tuple[int, int]  # axial and flat-topped: a column, and a row that slants down to the east

HUES = (212, 28, 142, 282, 48, 182, 336, 96, 248, 8, 164, 308)  # what a `colour` is an index to


def around(hex: Hex) -> list[Hex]:
    """Returns the six hexes that touch this one, clockwise from the south-east."""
    q, r = hex
    return [(q + 1, r), (q, r + 1), (q - 1, r + 1), (q - 1, r), (q, r - 1), (q + 1, r - 1)]


def distance(a: Hex, b: Hex) -> int:
    q, r = a[0] - b[0], a[1] - b[1]
    return (abs(q) + abs(r) + abs(q + r)) // 2


def vertical_position(hex: Hex) -> int:
    """Returns how far down the picture the hex lies, in half hexes."""
    return 2 * hex[1] + hex[0]


class Region(Struct, frozen=True):
    name: str
    at: Hex
    holder: str = ""
    colour: int | None = None
    fortified: bool = False
    changed: bool = False  # it changed hands this turn


class Holding(Struct, frozen=True):
    """A line of the legend."""

    initials: str  # at most two columns, and no other holder's
    colour: int | None
    places: int


class HexMap(Struct, frozen=True):
    regions: list[Region]
    links: list[tuple[int, int]]  # indexes into regions
    factions: tuple[str, ...] = ()  # any others whose initials must differ from the holders'

    def roads(self) -> list[tuple[Region, Region]]:
        """Returns the pairs of neighbours that do not touch, the nearest first."""
        pairs = [(self.regions[a], self.regions[b]) for a, b in sorted(self._pairs())]
        apart = [(a, b) for a, b in pairs if distance(a.at, b.at) > 1]
        return sorted(apart, key=lambda pair: distance(pair[0].at, pair[1].at))

    def borders(self) -> list[tuple[Hex, int]]:
        """Returns the hex and side (0 to 2) where two places touch but are not neighbours."""
        if not self.links:  # nothing is known of its borders, so none is closed
            return []
        index, pairs = {region.at: i for i, region in enumerate(self.regions)}, self._pairs()
        return [
            (at, side)
            for at, i in index.items()
            for side, other in enumerate(around(at)[:3])
            if other in index and (min(i, index[other]), max(i, index[other])) not in pairs
        ]

    def beside(self, holder: str) -> list[Region]:
        """Returns the places next to this holder's that it does not hold."""
        pairs = ((self.regions[a], self.regions[b]) for x in self.links for a, b in (x, x[::-1]))
        return [other for own, other in pairs if own.holder == holder != other.holder]

    def holdings(self) -> dict[str, Holding]:
        """Returns the legend by holder, the largest first."""
        colours = {region.holder: region.colour for region in self.regions if region.holder}
        letters = initials([*self.factions, *colours])
        sizes = Counter(region.holder for region in self.regions if region.holder)
        return {name: Holding(letters[name], colours[name], n) for name, n in sizes.most_common()}

    def part(self, names: Collection[str]) -> "HexMap":
        """Returns the map of these places alone."""
        kept = [i for i, region in enumerate(self.regions) if region.name in names]
        index = {old: new for new, old in enumerate(kept)}
        links = [(index[a], index[b]) for a, b in self.links if a in index and b in index]
        return HexMap([self.regions[i] for i in kept], links, self.factions)

    def holders_in_words(self) -> list[str]:
        """Returns a sentence for each holder, the largest first."""
        held: dict[str, list[str]] = {holder: [] for holder in (*self.holdings(), "")}
        for region in self.regions:
            held[region.holder].append(mid_sentence(region.name))
        return [
            f"Held by {mid_sentence(holder) or 'nobody'}: {listed(places)}."
            for holder, places in held.items()
            if places
        ]

    def _pairs(self) -> set[tuple[int, int]]:
        return {(min(link), max(link)) for link in self.links}


def initials(names: Iterable[str]) -> dict[str, str]:
    """Returns initials for each name: at most two columns wide, and unique whatever the case."""
    chosen: dict[str, str] = {}
    for name in sorted(set(names)):  # not by size, so that they outlast a conquest
        taken = {each.casefold() for each in chosen.values()}
        options = _possible_initials(name)
        fitting = (each for each in options if 0 < columns(each) <= 2 + each.isdigit())
        chosen[name] = next(each for each in fitting if each.casefold() not in taken)
    return chosen


def _possible_initials(name: str) -> Iterator[str]:
    words = [word for word in re.findall(r"\w+", name) if word.lower() not in ("the", "of", "s")]
    if words:
        first = words[0][0].upper()
        yield from (first + word[0].upper() for word in words[1:])
        yield from (first + letter.lower() for letter in "".join(words)[1:])
        yield first
    yield from map(str, count(1))
