"""Dice and arithmetic on them, such as `(4d6kh3+1)*5`, and how they are thrown and shown."""

import operator
import re
from collections.abc import Callable
from itertools import product
from typing import Protocol

from msgspec import Struct

from regnal.text.refusal import Refusal
from regnal.text.words import quoted, signed, whole_number

MOST_DICE = 1_000
MOST_SIDES = 1_000_000
MOST_EXPLOSIONS = 100

DIGIT_DICE = ("66", "666")
FATE = "F"

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
_SHOWN = str.maketrans("-*/", "−×÷")
_HAS_ARITHMETIC = re.compile(" [+−×÷] ")


class Faces(Protocol):
    """Where faces come from: a Random, or the player's own dice."""

    def randint(self, low: int, high: int, /) -> int: ...


class Throw(Struct, frozen=True):
    total: int
    faces: str = ""  # the working; empty when the total says it all
    kept: tuple[int, ...] = ()
    dice: tuple[int, ...] = ()  # in the order rolled, dropped ones too

    @property
    def shown(self) -> str:
        """The working and its total, as in `4 + 2 = 6`. A lone die's total is not repeated."""
        total = signed(self.total)
        if self.faces.startswith(f"{total} ") and not _HAS_ARITHMETIC.search(self.faces):
            return self.faces
        return f"{self.faces} = {total}" if self.faces else total


class Constant(Struct, frozen=True):
    value: int
    name: str = ""  # if it is from a sheet

    @property
    def bounds(self) -> tuple[int, int]:
        return self.value, self.value

    def throw(self, _source: Faces) -> Throw:
        name = f"({self.name})" if " " in self.name else self.name
        return Throw(self.value, name and f"{signed(self.value)} {name}")

    def __str__(self) -> str:
        return self.name or str(self.value)


class Term(Struct, frozen=True):
    """Dice of one kind, such as `4d6r1kh3`."""

    count: int
    sides: str  # text, because d66 is two digits while d066 runs evenly from 1 to 66
    kept: int
    keeps_lowest: bool = False
    explodes: bool = False
    rerolled: tuple[int, ...] = ()
    repeats: bool = False  # until none of those faces is left

    @property
    def faces(self) -> range | list[int]:
        if self.sides in DIGIT_DICE:
            return [int("".join(digits)) for digits in product("123456", repeat=len(self.sides))]
        return range(-1, 2) if self.sides == FATE else range(1, int(self.sides) + 1)

    @property
    def bounds(self) -> tuple[int, int]:
        faces = self.faces
        return self.kept * faces[0], self.kept * faces[-1]

    def _face(self, source: Faces) -> int:
        if self.sides in DIGIT_DICE:
            return int("".join(str(source.randint(1, 6)) for _ in self.sides))
        return source.randint(self.faces[0], self.faces[-1])

    def throw(self, source: Faces) -> Throw:
        chains = [[self._face(source)] for _ in range(self.count)]  # a die, and its explosions
        replaced, explosions = [], 0
        for chain in chains:
            while chain[0] in self.rerolled:
                replaced.append(chain[0])
                chain[0] = self._face(source)
                if not self.repeats:
                    break
            while self.explodes and chain[-1] == int(self.sides):
                explosions += 1
                _refuse_if_too_many(explosions, self)
                chain.append(self._face(source))
        best_first = sorted(chains, key=sum, reverse=not self.keeps_lowest)
        kept = chains if self.kept == self.count else best_first[: self.kept]
        text = self._shown(kept, " + ")
        text += f" (rerolled {', '.join(map(signed, replaced))})" if replaced else ""
        if dropped := best_first[self.kept :]:
            text += f" (dropped {self._shown(dropped, ', ')})"
        counted, rolled = (tuple(face for it in each for face in it) for each in (kept, chains))
        return Throw(sum(counted), text, counted, rolled)

    def _shown(self, chains: list[list[int]], separator: str) -> str:
        if self.sides == FATE:
            return "(" + " ".join("−0+"[chain[0] + 1] for chain in chains) + ")"
        return separator.join("! + ".join(map(str, chain)) for chain in chains)

    def __str__(self) -> str:
        count = self.count if self.count > 1 else ""
        rerolls = "".join(f"{'rr' if self.repeats else 'r'}{face}" for face in self.rerolled)
        keep = f"k{'l' if self.keeps_lowest else 'h'}{self.kept}" if self.kept < self.count else ""
        return f"{count}d{self.sides}{rerolls}{'!' * self.explodes}{keep}"


class Dice(Struct, frozen=True):
    """A sum or a product. Each step is an operator and its operand, applied in order to 0."""

    steps: tuple[tuple[str, "Term | Constant | Dice"], ...]

    @property
    def terms(self) -> list[Term]:
        found: list[Term] = []
        for _, part in self.steps:
            if not isinstance(part, Constant):
                found += part.terms if isinstance(part, Dice) else [part]
        return found

    @property
    def pool(self) -> Term | None:
        """Its one term, if it has no arithmetic, as with `5d10`."""
        (sign, part), *others = self.steps
        return part if isinstance(part, Term) and sign == "+" and not others else None

    @property
    def explodes(self) -> bool:
        return any(term.explodes for term in self.terms)

    @property
    def bounds(self) -> tuple[int, int]:
        """The lowest and highest totals, not counting explosions."""
        ends = [0]
        for sign, part in self.steps:
            ends = [_ARITHMETIC[sign](a, b) for a in (min(ends), max(ends)) for b in part.bounds]
        return min(ends), max(ends)

    @property
    def lowest(self) -> int:
        return self.bounds[0]

    @property
    def highest(self) -> int:
        return self.bounds[1]

    def totals(self) -> range | list[int]:
        """Returns the totals from the lowest to the highest, or a d66's own."""
        pool = self.pool
        return pool.faces if pool and pool.count == 1 else range(self.lowest, self.highest + 1)

    def plus(self, number: int) -> "Dice":
        step = "-" if number < 0 else "+", Constant(abs(number))
        return Dice((*self.steps, step)) if number else self

    def throw(self, source: Faces) -> Throw:
        throws, total = [part.throw(source) for _, part in self.steps], 0
        for (sign, _), throw in zip(self.steps, throws, strict=True):
            total = _ARITHMETIC[sign](total, throw.total)
        text = ""
        for sign, shown in self._bracketed([it.faces or signed(it.total) for it in throws]):
            if sign == "+" and shown.startswith("−"):
                sign, shown = "-", shown[1:]
            text += f" {sign.translate(_SHOWN)} {shown}" if text else "−" * (sign == "-") + shown
        kept = tuple(face for each in throws for face in each.kept)
        rolled = tuple(face for each in throws for face in each.dice)
        _refuse_if_too_many(len(rolled) - sum(term.count for term in self.terms), self)
        return Throw(total, "" if text == signed(total) else text, kept, rolled)

    def _bracketed(self, texts: list[str]) -> list[tuple[str, str]]:
        """Returns each operator with its operand's text, in brackets where it could be misread."""
        is_product, pairs = self.steps[-1][0] in "*/", []
        for (sign, part), text in zip(self.steps, texts, strict=True):
            is_compound = isinstance(part, Dice) or " + " in text
            pairs.append(
                (sign, f"({text})" if is_compound and (is_product or sign == "-") else text)
            )
        return pairs

    def read_total(self, typed: str) -> Throw:
        """Reads the total that the player rolled with their own dice."""
        percentile_zero = str(self) == "d100" and typed.strip() == "00"
        total = 100 if percentile_zero else whole_number(typed)
        if total is None or not (
            total in self.totals() or (self.explodes and total > self.highest)
        ):
            digits = ", in digits from 1 to 6" if isinstance(self.totals(), list) else ""
            raise Refusal(
                f"{quoted(typed)} is not a roll of {self}; type {signed(self.lowest)} to "
                f"{signed(self.highest)}{digits}, or press Enter to let Regnal roll."
            )
        return Throw(total)

    def __str__(self) -> str:
        pairs = self._bracketed([str(part) for _, part in self.steps])
        return "".join(sign + text for sign, text in pairs).removeprefix("+")


def _refuse_if_too_many(explosions: int, dice: Term | Dice) -> None:
    if explosions > MOST_EXPLOSIONS:
        raise Refusal(
            f"{dice} passes the limit of {MOST_EXPLOSIONS} explosions; "
            "roll fewer dice, or dice with more sides."
        )


def die(sides: int) -> Dice:
    """Returns one die that runs evenly from 1 to `sides`."""
    if not 1 <= sides <= MOST_SIDES:
        raise Refusal(f"The number of sides must be from 1 to {MOST_SIDES:,}, not {sides:,}.")
    return Dice((("+", Term(1, f"0{sides}" if str(sides) in DIGIT_DICE else str(sides), 1)),))


class OwnFaces:
    """The faces that the player typed, handed out in order."""

    def __init__(self, typed: str) -> None:
        self._left = typed.replace(",", " ").replace("−", "-").split()[::-1]

    def randint(self, low: int, high: int, /) -> int:
        if not self._left:
            raise Refusal("More dice are needed; type every face, with spaces between.")
        word = self._left.pop()
        face = whole_number(f"{word}1" if word in ("+", "-") and low < 0 else word)
        face = high if face == 0 and high in (10, 100) else face  # as those dice are printed
        if face is None or not low <= face <= high:
            faces = "+, 0 or -" if low < 0 else f"{low} to {high}"
            raise Refusal(f"{quoted(word)} is not on that die, which shows {faces}.")
        return face

    def refuse_spare(self) -> None:
        if self._left:
            spare = quoted(" ".join(reversed(self._left)))
            raise Refusal(f"There is no die left for {spare}; type only the faces, in order.")
