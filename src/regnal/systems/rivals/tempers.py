"""What `tables/tempers.toml` holds."""

from msgspec import Struct

from regnal.chance.table import Shelf

DEFAULT_TEMPER = "shrewd"


class Temper(Struct):
    about: str = ""
    weights: dict[str, float] = {}  # multipliers, by the name of a move, a motive or a restraint
    noise: float = 0.2  # how far its judgement of a move may stray, either way
    hides_projects: bool = False
    picks_evenly: bool = False


class Tempers(Struct):
    moves: dict[str, float]
    motives: dict[str, float]
    restraints: dict[str, float]
    tempers: dict[str, Temper]

    def as_seen_by(self, temper: Temper) -> dict[str, float]:
        """The weight of each move, motive and restraint."""
        common = self.moves | self.motives | self.restraints
        return {name: weight * temper.weights.get(name, 1) for name, weight in common.items()}

    def named(self, name: str | None) -> Temper:
        """The default also advises the player, and stands in for a temper whose file has gone."""
        return self.tempers.get(name or "") or self.tempers[DEFAULT_TEMPER]


def tempers(shelf: Shelf) -> Tempers:
    return shelf.data("tempers", Tempers)
