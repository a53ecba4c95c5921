"""A rules system from `systems.toml`: its roll, its outcomes, and the checks on a player's own."""

import re
from itertools import product
from random import Random
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from regnal.chance.comparisons import Outcome, Roll
from regnal.chance.dice import Constant, Dice
from regnal.chance.notation import Numbers, read_rolls
from regnal.chance.table import Content
from regnal.text.refusal import Refusal
from regnal.text.validation import DataError
from regnal.text.words import quoted

Grade = Literal["success", "partial", "failure"]
_SAMPLES = (1, 2, 3, 5, 10, 50), (2, 10), range(10)  # stats, targets and throws


class Remark(Struct, frozen=True):
    name: Annotated[str, Meta(min_length=1)]
    when: str = ""

    def holds(self, measures: Numbers) -> bool:
        either = (re.split("(?i) and ", each) for each in re.split("(?i) or ", self.when))
        groups = [[_one_roll(each, measures) for each in group if each] for group in either]
        if any(each.terms or not each.target for group in groups for each in group):
            raise Refusal(f"{quoted(self.when)} must compare numbers, as in: total >= 7.")
        return any(all(each.throw(Random(0)).successes for each in group) for group in groups)


class Result(Remark, frozen=True, kw_only=True):
    grade: Grade


class System(Struct, frozen=True):
    roll: str
    outcomes: Annotated[list[Result], Meta(min_length=1)]
    about: str = ""
    rolls: dict[str, str] = {}  # others, by the word that calls for each
    with_none: str = ""  # the roll for a stat of 0 or less
    most: int | None = None
    remarks: list[Remark] = []

    def notation(self, kind: str, stat: Dice) -> str:
        usual = self.with_none if self.with_none and stat.highest <= 0 else self.roll
        return self.rolls[kind] if kind else usual

    def roll_for(self, notation: str, stat: Dice, target: Dice | None) -> Roll:
        numbers = {"stat": stat} | ({"target": target} if target else {})
        return replace(_one_roll(notation, numbers), most=self.most)

    def needs_target(self, notation: str) -> bool:
        conditions = (each.when for each in (*self.outcomes, *self.remarks))
        return bool(re.search(r"(?i)\b(?:target|margin)\b", " ".join([notation, *conditions])))

    def judge(self, measures: Numbers) -> tuple[Result, list[str]]:
        """Returns the first of its outcomes that holds, and every remark that does."""
        result = next(each for each in self.outcomes if each.holds(measures))
        return result, [each.name for each in self.remarks if each.holds(measures)]


def systems(content: Content) -> dict[str, System]:
    return content.data("systems", dict[str, System], check=_check)


def _one_roll(text: str, numbers: Numbers) -> Roll:
    roll, *others = read_rolls(text, numbers)
    if others or roll.label:
        raise Refusal(
            f"{quoted(roll.label or str(others[0]))} in {quoted(text)} is not understood."
        )
    return roll


def measures_of(roll: Roll, outcome: Outcome, stat: Dice, target: Dice | None) -> Numbers:
    """Returns the numbers that a `when` may name."""
    throw, terms = outcome.throw, roll.dice.terms
    kept = throw.kept or (0,)
    measures = {"total": throw.total, "stat": stat.lowest}
    measures |= {} if outcome.successes is None else {"successes": outcome.successes}
    if target:
        number = outcome.against[0] if outcome.their_dice and target.terms else target.lowest
        score = outcome.value if roll.counts else throw.total
        measures |= {"target": number, "margin": score - number}
    measures |= {"natural": kept[0], "highest": max(kept), "lowest": min(kept)}
    maxed = throw.dice.count(terms[0].faces[-1]) if terms else 0
    return measures | {"maxed": maxed, "ones": throw.dice.count(1), "match": int(outcome.is_match)}


def _check(every: dict[str, System], _content: Content) -> None:
    for name, system in every.items():
        *earlier, last = system.outcomes
        if last.when:
            problem = f"the last, {quoted(last.name)}, takes all that is left; take out its when."
            raise DataError(f"{name}.outcomes", problem)
        for each in (*earlier, *system.remarks):
            if not each.when.strip():
                problem = f"{quoted(each.name)} needs a when; only the last outcome has none."
                raise DataError(name, problem)
        for word in system.rolls:
            if not word.isalpha():
                raise DataError(f"{name}.rolls", f"{quoted(word)} must be one word, of letters.")
        others = {f"rolls.{word}": each for word, each in system.rolls.items()}
        for key, notation in {"roll": system.roll, "with_none": system.with_none, **others}.items():
            if notation or key == "roll":
                _check_roll(name, key, system, notation)


def _check_roll(name: str, key: str, system: System, notation: str) -> None:
    """Tries the roll with many stats. An outcome that holds but never comes is out of order."""
    held, chosen, rng = set[Remark](), set[Remark](), Random(0)
    for number, against, _ in product(*_SAMPLES):
        stat, target = (Dice((("+", Constant(each, "stat")),)) for each in (number, against))
        at = f"{name}.{key}"
        try:
            roll = system.roll_for(notation, stat, target)
            if not roll.terms or (key == "roll" and "stat" not in notation.lower()):
                raise Refusal(f"{quoted(notation)} needs dice and the word stat, as in: 2d6+stat.")
            if re.search(r"(?i)\)d\d+[!r\d]* ?[<>]=? ?[a-z]", notation):
                raise Refusal("Write cs before the sign to count dice, or use vs for their total.")
            measures, at = measures_of(roll, roll.throw(rng), stat, target), f"{name}.outcomes"
            holding = [each for each in system.outcomes if each.holds(measures)]
            at = f"{name}.remarks"
            for each in system.remarks:
                each.holds(measures)
        except Refusal as refusal:
            raise DataError(at, str(refusal)) from None
        held.update(holding)
        chosen.add(holding[0])
    for each in system.outcomes[:-1]:
        if key == "roll" and each in held - chosen:
            problem = f"{quoted(each.name)} never comes, as an outcome above it does; move it up."
            raise DataError(f"{name}.outcomes", problem)
