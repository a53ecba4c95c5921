"""The heroes, where they are, and the numbers on anyone's sheet."""

from msgspec import Struct

from regnal.chance.systems import Grade
from regnal.state.fields import Id, Prose
from regnal.text.matching import name_key
from regnal.text.words import signed


class Number(Struct, omit_defaults=True):
    id: int  # so that it is still known once its name is fixed
    name: Prose
    value: int
    limits: tuple[int, int] | None = None

    @property
    def amount(self) -> str:
        if self.limits and self.limits[0] == 0:
            return f"{self.value}/{self.limits[1]}"
        return signed(self.value)

    @property
    def span(self) -> str:
        """Its limits in brackets, unless they begin at 0 and so are shown as `3/5`."""
        low, high = self.limits or (0, 0)
        return f" ({signed(low)} to {signed(high)})" if low else ""

    def __str__(self) -> str:
        return f"{self.name} {self.amount}"


class Try(Struct):
    """A /try, kept so that it can be argued, or ruled otherwise."""

    number: int
    turn: int
    who: Id | None
    what: Prose
    dice: tuple[int, ...]
    working: str
    result: str
    grade: Grade
    bears_on: list[Id]  # where it was made, and what its label names
    is_ruled: bool


class Sheets(Struct):
    heroes: list[Id] = []  # the one named last is last
    at: dict[Id, Id] = {}
    numbers: dict[Id, list[Number]] = {}
    numbers_ever: int = 0
    system: str = ""
    tries: list[Try] = []  # the latest few

    @property
    def hero(self) -> int | None:
        """The hero that is meant when a command names nobody."""
        return self.heroes[-1] if self.heroes else None

    def of(self, who: int | None) -> list[Number]:
        return self.numbers.get(who or 0, [])

    def values(self, who: int | None) -> dict[str, int]:
        return {number.name: number.value for number in self.of(who)}

    def put(self, who: int, number: Number) -> None:
        own = {each.id: each for each in self.of(who)}
        own[number.id] = Number(number.id, number.name, number.value, number.limits)
        self.numbers[who], self.numbers_ever = list(own.values()), max(self.numbers_ever, number.id)

    def tidy(self) -> None:
        """Drops what a merge has doubled. The survivor's own number comes first, and is kept."""
        self.heroes = list(dict.fromkeys(reversed(self.heroes)))[::-1]
        for own in self.numbers.values():
            firsts = {name_key(each.name): each for each in reversed(own)}
            own[:] = [each for each in own if firsts[name_key(each.name)] is each]
