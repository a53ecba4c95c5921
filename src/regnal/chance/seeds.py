"""Random numbers by name, so that a roll that is undone and made again falls as it did."""

from collections.abc import Mapping
from random import Random, SystemRandom

_BITS = 48  # survives any JSON reader


class SeededRandom:
    def __init__(self, fallen: Mapping[str, int], seed: int | None) -> None:
        self._fallen = fallen
        self._seed = seed
        self.fresh: dict[str, int] = {}

    def __call__(self, name: str) -> Random:
        if name in self._fallen:
            return Random(self._fallen[name])
        if name not in self.fresh:
            # Seeding by name makes the dice independent of where play was stopped and resumed.
            source = SystemRandom() if self._seed is None else Random(f"{self._seed}/{name}")
            self.fresh[name] = source.getrandbits(_BITS)
        return Random(self.fresh[name])
