"""Gives every place a hex, so that neighbours touch where they can.

Places are set down one at a time, the most hemmed-in first, each on its cheapest hex. Then patches
around the links that need a road are lifted and set down again, and kept if that is cheaper.
"""

import random
from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from regnal.text.hexmap import Hex, around, distance, vertical_position

# What a layout costs.
ROAD = 10.0
ROAD_LENGTH = 1.0  # for each hex
BORDER = 1.0
MOVE = 0.8  # of a place from where the player last saw it
SPRAWL = 0.025  # times the square of the distance from the middle

# How many places may be set down again, in all and for each new place. A count, not a time, so
# that a seed gives the same map on every machine.
EFFORT = 150
EFFORT_FOR_EACH = 25
PATCHES = (1, 2, 3, 5, 8, 12, 18, 30)


def lay_out(
    links: Mapping[int, Collection[int]], placed: Mapping[int, Hex], rng: random.Random
) -> dict[int, Hex]:
    """Returns a hex for each place in `links`. Those in `placed` move only to save a road."""
    board = _Board(links, placed, rng)
    new = [place for place in board.links if place not in board.at]
    is_first = not board.at
    board.set_down(new)
    board.mend(new, EFFORT + EFFORT_FOR_EACH * len(new))
    return _widest_way_up(board.at) if is_first and new else board.at


class _Board:
    def __init__(
        self, links: Mapping[int, Collection[int]], placed: Mapping[int, Hex], rng: random.Random
    ) -> None:
        self.links: dict[int, set[int]] = {place: set() for place in sorted(links)}
        for place in self.links:
            for other in sorted(links[place]):
                if other != place and other in links:
                    self.links[place].add(other)
                    self.links[other].add(place)
        self.on = {placed[place]: place for place in self.links if place in placed}
        self.at = {place: hex for hex, place in self.on.items()}
        self.was = dict(self.at)
        self.rng = rng

    def set_down(self, places: list[int]) -> None:
        waiting = {
            place: len(self.links[place] & self.at.keys())
            + (len(self.links[place]) + 2 * self.rng.random()) / 100
            for place in places
        }
        while waiting:
            place = max(waiting, key=waiting.__getitem__)
            del waiting[place]
            self._put(place, self._best_hex(place))
            for other in self.links[place] & waiting.keys():
                waiting[other] += 1

    def mend(self, new: list[int], effort: int) -> None:
        ends = self._road_ends(self.links)
        while ends and effort > 0:
            near = [end for end in ends if not self.links[end].isdisjoint(new)]
            patch = self._patch(self.rng.choice(near if near and effort % 3 else ends))
            effort -= len(patch) + 1
            before = {place: self.at[place] for place in patch}
            roads, cost = self._lift(patch)
            self.set_down(patch)
            after = {place: self.at[place] for place in patch}
            new_roads, new_cost = self._lift(patch)
            is_unseen = all(after[p] == before[p] for p in patch if before[p] == self.was.get(p))
            is_better = new_cost < cost and new_roads < roads + is_unseen
            for place, hex in (after if is_better else before).items():
                self._put(place, hex)
            if is_better:
                ends = self._road_ends({*ends, *patch}.union(*map(self.links.__getitem__, patch)))

    def _road_ends(self, places: Iterable[int]) -> list[int]:
        touching = {place: map(self.on.get, around(self.at[place])) for place in places}
        return sorted(it for it in touching if not self.links[it].issubset(touching[it]))

    def _patch(self, start: int) -> list[int]:
        """Returns the places nearest to one. Half the time it keeps to that place's own island."""
        size, by_road = self.rng.choice(PATCHES), self.rng.random() < 0.5
        patch = [start]
        for place in patch:
            for other in sorted(self.links[place].difference(patch)):
                if len(patch) < size and (by_road or distance(self.at[place], self.at[other]) == 1):
                    patch.append(other)
        return patch

    def _put(self, place: int, hex: Hex) -> None:
        self.at[place], self.on[hex] = hex, place

    def _lift(self, places: list[int]) -> tuple[int, float]:
        """Takes them off the board, and gives the roads and the cost that went with them."""
        roads, cost = 0, 0.0
        for place in places:
            hex = self.at.pop(place)
            del self.on[hex]
            neighbours = self._neighbours(place)
            roads += len(neighbours.difference(around(hex)))
            cost += self._cost(place, hex, neighbours)
        return roads, cost

    def _neighbours(self, place: int) -> set[Hex]:
        return {self.at[other] for other in self.links[place] if other in self.at}

    def _best_hex(self, place: int) -> Hex:
        neighbours = self._neighbours(place)
        reached = neighbours or {self.was.get(place, (0, 0))}
        touching = Counter(hex for each in neighbours for hex in around(each) if hex not in self.on)
        most = max(touching.values(), default=0)
        free = [hex for hex in touching if touching[hex] == most]
        while not free:
            free = [hex for hex in reached if hex not in self.on]
            reached = {hex for each in reached for hex in (each, *around(each))}
        return min(sorted(free), key=lambda h: self._cost(place, h, neighbours) + self.rng.random())

    def _cost(self, place: int, hex: Hex, neighbours: set[Hex]) -> float:
        ring = around(hex)
        cost = BORDER * len((self.on.keys() & ring) - neighbours)
        for other in neighbours.difference(ring):
            cost += ROAD + ROAD_LENGTH * distance(hex, other)
        sprawl = SPRAWL * (
            hex[0] ** 2 + 2 * vertical_position(hex) ** 2
        )  # a screen is wider than tall
        return cost + sprawl + MOVE * (self.was.get(place, hex) != hex)


def _widest_way_up(at: dict[int, Hex]) -> dict[int, Hex]:
    """Returns the layout turned to suit a screen, and centred."""

    def height(layout: dict[int, Hex]) -> int:
        return max(map(vertical_position, layout.values())) - min(
            map(vertical_position, layout.values())
        )

    turns = [at]
    for _ in range(2):
        turns.append({place: (-r, q + r) for place, (q, r) in turns[-1].items()})
    best = min(turns, key=height)
    across, down = (round(sum(axis) / len(best)) for axis in zip(*best.values(), strict=True))
    return {place: (q - across, r - down) for place, (q, r) in best.items()}
