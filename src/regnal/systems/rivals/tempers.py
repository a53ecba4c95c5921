"""What `tempers.toml` holds."""

from typing import Annotated

from msgspec import Struct

from regnal.chance.table import Shelf
from regnal.systems.moves.wording import wording
from regnal.text.slips import CLOSED, must_be_among

DEFAULT_TEMPER = "shrewd"
Weights = dict[str, float]


class Temper(Struct):
    about: str = ""
    weights: Weights = {}  # multipliers, by the name of a move, a motive, a restraint or a change
    noise: float = 0.2  # how far its judgement of a move may stray, either way
    hides_projects: bool = False
    picks_evenly: bool = False


class Tempers(Struct):
    motives: Annotated[Weights, CLOSED]
    restraints: Annotated[Weights, CLOSED]
    changes: Annotated[Weights, CLOSED]
    goals: Annotated[Weights, CLOSED]
    chances: Annotated[Weights, CLOSED]
    tempers: dict[str, Temper]
    moves: Weights = {}  # in place of those in moves.toml

    @property
    def moods(self) -> list[str]:
        """The tempers that a rolled faction may have."""
        return [name for name, temper in self.tempers.items() if not temper.picks_evenly]

    def named(self, name: str | None) -> Temper:
        """The default also advises the player, and stands in for a temper whose file has gone."""
        return self.tempers.get(name or "") or self.tempers[DEFAULT_TEMPER]


def tempers(shelf: Shelf) -> Tempers:
    return shelf.data("tempers", Tempers, check=_check)


def weights_of(shelf: Shelf, temper: str | None) -> Weights:
    """Returns the weight of each move, motive, restraint and change, as the temper sees it."""
    by_temper = shelf.remembered(_by_temper)
    return by_temper.get(temper or "") or by_temper[DEFAULT_TEMPER]


def _by_temper(shelf: Shelf) -> dict[str, Weights]:
    common = _common(tempers(shelf), shelf)
    return {
        name: {key: weight * temper.weights.get(key, 1) for key, weight in common.items()}
        for name, temper in tempers(shelf).tempers.items()
    }


def _common(file: Tempers, shelf: Shelf) -> Weights:
    moves = {kind: file.moves.get(kind, rule.weight) for kind, rule in wording(shelf).moves.items()}
    return moves | file.motives | file.restraints | file.changes | file.goals


def _check(file: Tempers, shelf: Shelf) -> None:
    for kind in file.moves:
        must_be_among(f"moves.{kind}", kind, wording(shelf).moves, "a move")
    for name, temper in file.tempers.items():
        for key in temper.weights:
            must_be_among(f"tempers.{name}.weights.{key}", key, _common(file, shelf), "a weight")
