"""The war map's geometry: factions on a ring, with an arrow for every attack."""

import cmath
import math
import textwrap
from collections import Counter
from itertools import groupby, product

from msgspec import Struct

from regnal.campaign.annals import TurnStory
from regnal.export.site_index import Party, SiteIndex
from regnal.text.words import listed, shorten

WIDTH = 560
NODE = 21  # radius
LABEL_LINE = 17


class Node(Struct, frozen=True):
    party: Party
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


class Front(Struct, frozen=True):
    party: Party
    sides: str


class WarMap(Struct, frozen=True):
    """One arrangement, and the run of turns for which it held."""

    turns: list[int]
    height: int
    nodes: list[Node]
    arrows: list[Arrow]
    fronts: list[Front]
    aside: str

    @property
    def title(self) -> str:
        first, last = self.turns[0], self.turns[-1]
        return f"Turn {first}" if first == last else f"Turns {first}–{last}"


def war_maps(index: SiteIndex) -> list[WarMap]:
    runs = groupby(index.turns, key=lambda turn: (turn.factions, turn.conflicts))
    return [_draw(index, list(turns)) for _, turns in runs]


def _draw(index: SiteIndex, turns: list[TurnStory]) -> WarMap:
    turn, parties = turns[0], index.parties
    count = len(turn.factions)
    radius = min(165, 85 + 9 * count)
    first = math.pi if count == 2 else -math.pi / 2 - (count % 2 == 0) * math.pi / count
    centre = complex(WIDTH / 2, (radius if count > 2 else 0) + 68)
    outward = {
        id: cmath.rect(1, first + 2 * math.pi * place / count)
        for place, id in enumerate(turn.factions)
    }
    at = {id: centre + radius * direction for id, direction in outward.items()}
    fighting = {id for id in turn.factions if any(id in sides for sides in turn.conflicts.values())}
    nodes = [_node(parties[id], at[id], outward[id], id not in fighting) for id in turn.factions]

    arrows: list[Arrow] = []
    drawn: Counter[tuple[int, int]] = Counter()
    fronts = []
    for number, (id, sides) in enumerate(turn.conflicts.items(), 1):
        for pair in product(sides.attackers, sides.defenders):
            drawn[pair] += 1
            arrows.append(_arrow(number, at[pair[0]], at[pair[1]], drawn[pair], arrows))
        fronts.append(Front(parties[id], index.sides(sides)))
    height = round(max(point.imag for point in at.values()) + 72)
    aside = listed(node.party.name for node in nodes if node.stands_aside)
    return WarMap([each.number for each in turns], height, nodes, arrows, fronts, aside)


def _node(party: Party, at: complex, outward: complex, stands_aside: bool) -> Node:
    words = [word for word in party.name.split() if word.lower() not in ("the", "of")] or [
        party.name
    ]
    label = textwrap.wrap(party.name, 11, max_lines=3, placeholder="…", break_long_words=False)
    label = [shorten(line, 13) for line in label]
    extra = LABEL_LINE * (len(label) - 1)
    if abs(outward.real) < 0.3:
        label = textwrap.wrap(" ".join(label), 11, max_lines=2, placeholder="…") or label
        extra = LABEL_LINE * (len(label) - 1)
        anchor, offset = "middle", 1j * (NODE + 18 if outward.imag > 0 else -NODE - 9 - extra)
    else:
        anchor = "start" if outward.real > 0 else "end"
        offset = complex(math.copysign(NODE + 7, outward.real), 5 - extra / 2 + 8 * outward.imag)
    initials = "".join(word[:1] for word in words[:2]).upper()
    return Node(party, at, initials, stands_aside, label, at + offset, anchor)


def _arrow(number: int, source: complex, target: complex, nth: int, others: list[Arrow]) -> Arrow:
    """Every arrow bows to its own left, so that a counter-attack does not lie on top of it."""
    along = (target - source) / abs(target - source)
    bend = (source + target) / 2 - 1j * along * min(0.16 * abs(target - source), 26) * (2 * nth - 1)

    def towards_bend(point: complex, distance: float) -> complex:
        return point + (bend - point) / abs(bend - point) * distance

    start, tip = towards_bend(source, NODE + 3), towards_bend(target, NODE + 3)
    neck = towards_bend(target, NODE + 15)
    wing = 0.5j * (tip - neck)

    def point(t: float) -> complex:
        return (1 - t) ** 2 * start + 2 * t * (1 - t) * bend + t**2 * neck

    places = [point(t) for t in (0.4, 0.25, 0.6, 0.15, 0.75)]
    badge = next(
        (p for p in places if all(abs(p - other.badge) > 24 for other in others)), places[0]
    )
    return Arrow(number, start, bend, neck, (tip, neck + wing, neck - wing), badge)
