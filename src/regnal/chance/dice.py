"""Dice expressions: `d20`, `2d6+1`, `d%`, `d66`, `4dF`, `4d6kh3`, `4d6dl1`, `d6!`."""

import re
from random import Random

from msgspec import Struct

from regnal.text.refusal import Refusal
from regnal.text.words import quoted, signed, whole_number

MOST_DICE = 1_000
MOST_SIDES = 1_000_000
MOST_EXPLOSIONS = 100

DIGIT_DICE = ("66", "666")
FATE = "F"

_DIE = r"(\d*)d(\d+|%|f)(!?)(?:(kh|kl|k|dh|dl)(\d*))?"
_TERM = rf"([-+]?)(?:{_DIE}|(\d+))"
_EXPRESSION = rf"[-+]?(?:{_DIE}|\d+)(?:[-+](?:{_DIE}|\d+))*"


class Term(Struct, frozen=True):
    """Dice of one kind, such as the `-4d6kh3` of a longer expression."""

    sign: int
    count: int
    sides: str  # text, because d66 is two digits while d066 runs evenly from 1 to 66
    explodes: bool
    kept: int
    keeps_lowest: bool

    @property
    def face_range(self) -> tuple[int, int]:
        if self.sides == FATE:
            return -1, 1
        return int("1" * len(self.sides)) if self.sides in DIGIT_DICE else 1, int(self.sides)

    def face(self, rng: Random) -> int:
        if self.sides in DIGIT_DICE:
            return int("".join(str(rng.randint(1, 6)) for _ in self.sides))
        return rng.randint(*self.face_range)

    def __str__(self) -> str:
        keep = f"k{'l' if self.keeps_lowest else 'h'}{self.kept}" if self.kept < self.count else ""
        count = self.count if self.count > 1 else ""
        return f"{count}d{self.sides}{'!' * self.explodes}{keep}"


class Throw(Struct, frozen=True):
    total: int
    faces: str = ""  # every face, as a sum; empty when the total says it all


class Dice(Struct, frozen=True):
    terms: tuple[Term, ...]
    modifier: int = 0

    @property
    def lowest(self) -> int:
        return self.modifier + sum(min(_extremes(term)) for term in self.terms)

    @property
    def highest(self) -> int:
        """The highest total, not counting explosions."""
        return self.modifier + sum(max(_extremes(term)) for term in self.terms)

    def totals(self) -> range | list[int]:
        """Returns every total that the dice can show, not counting explosions."""
        span = range(self.lowest, self.highest + 1)
        if str(self) in ("d66", "d666"):
            return [total for total in span if set(str(total)) <= set("123456")]
        return span

    def throw(self, rng: Random) -> Throw:
        total, shown, explosions = self.modifier, "", 0
        for term in self.terms:
            chains = [[term.face(rng)] for _ in range(term.count)]
            for chain in chains:
                while term.explodes and chain[-1] == int(term.sides):
                    explosions += 1
                    if explosions > MOST_EXPLOSIONS:
                        raise _too_explosive(str(self))
                    chain.append(term.face(rng))
            best_first = sorted(chains, key=sum, reverse=not term.keeps_lowest)
            kept = chains if term.kept == term.count else best_first[: term.kept]
            total += term.sign * sum(map(sum, kept))
            shown += " − " if term.sign < 0 else " + "
            shown += _show(term, kept, best_first[term.kept :])
        if self.modifier:
            shown += f" {'−' if self.modifier < 0 else '+'} {abs(self.modifier)}"
        shown = shown.removeprefix(" + ").strip()
        return Throw(total, "" if shown == str(total) else shown)

    def read_total(self, typed: str) -> Throw:
        """Reads the total that the player rolled with their own dice."""
        percentile_zero = str(self) == "d100" and typed.strip() == "00"
        total = 100 if percentile_zero else whole_number(typed)
        explodes = any(term.explodes for term in self.terms)
        if total is None or not (total in self.totals() or (explodes and total > self.highest)):
            digits = ", in digits from 1 to 6" if isinstance(self.totals(), list) else ""
            raise Refusal(
                f"{quoted(typed)} is not a roll of {self}; type {signed(self.lowest)} to "
                f"{signed(self.highest)}{digits}, or press Enter to let Regnal roll."
            )
        return Throw(total)

    def __str__(self) -> str:
        text = "".join(f"{'-' if term.sign < 0 else '+'}{term}" for term in self.terms)
        return text.removeprefix("+") + (f"{self.modifier:+}" if self.modifier else "")


def _extremes(term: Term) -> list[int]:
    return [term.sign * term.kept * face for face in term.face_range]


def _show(term: Term, kept: list[list[int]], dropped: list[list[int]]) -> str:
    def faces(chains: list[list[int]]) -> str:
        if term.sides == FATE:
            return "(" + " ".join("−0+"[chain[0] + 1] for chain in chains) + ")"
        return " + ".join("! + ".join(map(str, chain)) for chain in chains)

    text = faces(kept)
    if term.sign < 0 and " + " in text:
        text = f"({text})"
    return f"{text} (dropped {faces(dropped).replace(' + ', ', ')})" if dropped else text


def die(sides: int) -> Dice:
    """Returns one die that runs evenly from 1 to `sides`."""
    return parse_dice(f"d0{sides}" if str(sides) in DIGIT_DICE else f"d{sides}")


def _normalised(text: str) -> str:
    text = text.lower().replace("−", "-").replace("–", "-")
    return re.sub(r" ?([-+]) ?", r"\1", " ".join(text.split()))


def is_dice(text: str) -> bool:
    normalised = _normalised(text)
    return "d" in normalised and re.fullmatch(_EXPRESSION, normalised) is not None


def parse_dice(text: str) -> Dice:
    if not is_dice(text):
        raise Refusal(f"{quoted(text)} is not a dice roll; try d20, 2d6+1, d66, 4dF or 4d6kh3.")
    terms, modifier = [], 0
    for minus, count, sides, bang, keep, kept, constant in re.findall(_TERM, _normalised(text)):
        sign = -1 if minus == "-" else 1
        if constant:
            modifier += sign * _in_range(constant, MOST_SIDES, "A modifier", lowest=0)
            continue
        number = _in_range(count or "1", MOST_DICE, "The number of dice")
        if keep.startswith("d"):
            keeping = number - _in_range(kept or "1", number - 1, "The number of dice dropped")
        else:
            keeping = _in_range(kept or "1", number, "The number of dice kept") if keep else number
        faces = _sides(sides)
        if bang and faces == "1":
            raise _too_explosive(text)
        if bang and faces == FATE:
            raise Refusal("Fate dice cannot explode; leave out the !.")
        terms.append(Term(sign, number, faces, bool(bang), keeping, keep in ("kl", "dh")))
    _in_range(str(sum(term.count for term in terms)), MOST_DICE, "The number of dice")
    return Dice(tuple(terms), modifier)


def _sides(text: str) -> str:
    named = {"f": FATE, "%": "100", "00": "100", "066": "066", "0666": "0666"}
    return named.get(text) or str(_in_range(text, MOST_SIDES, "The number of sides"))


def _in_range(digits: str, most: int, what: str, lowest: int = 1) -> int:
    number = whole_number(digits)
    if number is None or not lowest <= number <= most:
        raise Refusal(f"{what} must be from {lowest} to {most:,}, not {quoted(digits)}.")
    return number


def _too_explosive(dice: str) -> Refusal:
    return Refusal(
        f"{quoted(dice)} passes the limit of {MOST_EXPLOSIONS} explosions; "
        "roll fewer dice, or dice with more sides."
    )
