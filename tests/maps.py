"""Made-up countries, for the tests of the map."""

import random
from io import BytesIO

from PIL import Image, ImageDraw

from regnal.game.rules.map_layout import lay_out
from regnal.text.hexmap import HexMap, Region, around, distance

HOLDERS = ["House Varn", "Reedfolk", "The Salt Guild", "Order of the Lamp", "Korr's Host"]
NAMES = [
    *("Greyford", "Saltgate", "The Salt Pans", "Thornhaven", "Eel Marsh", "High Tor", "Ashby"),
    *("Wolf's Gap", "Candlewick", "Mire End", "Old Quay", "Varn Keep", "Redwater", "Hollow"),
    "Crow Bridge",
]


def country(size, seed, cut=0.0):
    """The links of places that really lie side by side, less the share that is cut."""
    rng, land = random.Random(seed), [(0, 0)]
    while len(land) < size:
        land.append(rng.choice([hex for each in land for hex in around(each) if hex not in land]))
    rng.shuffle(land)
    links = {place: set() for place in range(size)}
    for a in links:
        for b in range(a):
            if distance(land[a], land[b]) == 1 and rng.random() >= cut:
                links[a].add(b)
                links[b].add(a)
    return links


def tangle(size, seed):
    """Links made with no thought for geography."""
    rng, links = random.Random(seed), {place: set() for place in range(size)}
    pairs = [(place, rng.randrange(place)) for place in range(1, size)]
    for a, b in pairs + [rng.sample(range(size), 2) for _ in range(size // 2)]:
        links[a].add(b)
        links[b].add(a)
    return links


def typed_in(links, seed):
    """The layout after a `/place` line for each place, in any order."""
    rng, known, at = random.Random(seed), {}, {}
    for place in rng.sample(list(links), len(links)):
        known.setdefault(place, set()).update(links[place])
        for other in links[place]:
            known.setdefault(other, set()).add(place)
        at = lay_out(known, at, rng)
    return at


def share_of_roads(links, at):
    pairs = [(a, b) for a in links for b in links[a]]
    return sum(distance(at[a], at[b]) > 1 for a, b in pairs) / len(pairs)


def mapped(links, seed=0, names=NAMES):
    at = lay_out(links, {}, random.Random(seed))
    regions = []
    for place in links:
        holder = min(range(len(HOLDERS) + 1), key=lambda i: distance(at[place], at[i % len(at)]))
        name = names[place % len(names)] + (f" {place}" if place >= len(names) else "")
        held = (HOLDERS[holder], holder) if holder < len(HOLDERS) else ("", None)
        regions.append(Region(name, at[place], *held, place % 7 == 1, place % 9 == 1))
    return HexMap(regions, [(a, b) for a in links for b in links[a] if a < b])


SEA, ISLAND = (120, 170, 200), (215, 200, 150)


def painted(kind="PNG", size=(900, 700), **options):
    """Returns the file of a picture that a player might give as their map: an island in a sea."""
    picture, file = Image.new("RGB", size, SEA), BytesIO()
    box = [share * side for share in (0.08, 0.92) for side in size]
    ImageDraw.Draw(picture).ellipse(box, ISLAND)
    picture.save(file, kind, **options)
    return file.getvalue()


def colour_at(drawn, across, down):
    """Returns the colour at those percentages of the picture, in a map that is drawn on it."""
    return drawn.convert("RGB").getpixel(
        (drawn.width * across // 100, drawn.width * down * 7 // 900)
    )
