"""The map as plain data, from which the terminal, the site and the browser each draw it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from regnal.text.words import columns, listed, mid_sentence

Hex = tuple[int, int]  # axial and flat-topped: a column, and a row that slants down to the east
Pin = tuple[float, float]  # across and down a picture, in percent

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
    pin: Pin | None = None
    hero: str = ""  # who is here


class Arrow(Struct, frozen=True):
    """A move on a place."""

    faction: str
    colour: int | None
    place: str
    has_failed: bool


class Picture(Struct, frozen=True):
    jpeg: bytes
    width: int
    height: int


class Holding(Struct, frozen=True):
    """A line of the legend."""

    initials: str  # at most two columns, and no other holder's
    colour: int | None
    places: int


class HexMap(Struct, frozen=True):
    regions: list[Region]
    links: list[tuple[int, int]]  # indexes into regions
    factions: tuple[str, ...] = ()  # any others whose initials must differ from the holders'
    picture: Picture | None = None  # the player's own, on which pins take the place of hexes
    moves: tuple[Arrow, ...] = ()  # of the latest turn, on a picture

    def roads(self) -> list[tuple[Region, Region]]:
        """Returns the pairs of neighbours that do not touch, the nearest first."""
        pairs = [(self.regions[a], self.regions[b]) for a, b in sorted(self.pairs())]
        apart = [(a, b) for a, b in pairs if distance(a.at, b.at) > 1]
        return sorted(apart, key=lambda pair: distance(pair[0].at, pair[1].at))

    def borders(self) -> list[tuple[Hex, int]]:
        """Returns the hex and side (0 to 2) where two places touch but are not neighbours."""
        if not self.links:  # nothing is known of its borders, so none is closed
            return []
        index, pairs = {region.at: i for i, region in enumerate(self.regions)}, self.pairs()
        return [
            (at, side)
            for at, i in index.items()
            for side, other in enumerate(around(at)[:3])
            if other in index and (min(i, index[other]), max(i, index[other])) not in pairs
        ]

    def neighbours(self) -> dict[str, set[str]]:
        """Returns the names of each place's neighbours."""
        found: dict[str, set[str]] = {each.name: set() for each in self.regions}
        for a, b in (pair for link in self.links for pair in (link, link[::-1])):
            found[self.regions[a].name].add(self.regions[b].name)
        return found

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
        return replace(self, regions=[self.regions[i] for i in kept], links=links)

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

    def pairs(self) -> set[tuple[int, int]]:
        """Returns each link once."""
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
