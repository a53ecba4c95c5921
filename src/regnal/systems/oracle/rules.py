"""The yes-or-no oracle."""

import re

from regnal.chance.dice import die
from regnal.text.matching import closest
from regnal.text.refusal import Refusal
from regnal.text.words import number_between, one_line, quoted

D100 = die(100)
ODDS = {"certain": 90, "likely": 75, "even": 50, "unlikely": 25, "remote": 10}
TWIST_TABLE = "Twist"
_QUESTION_WORD = re.compile(r"(is|are|was|were|do|does|did|has|have|will|would|can|could)\b")

RULES = (
    "Ask with: ? likely Is the gate open? A d100 at or under the chance is yes: certain 90, "
    "likely 75, even 50 (the default), unlikely 25, remote 10, or any percentage, such as 30%.",
    'On each side, the fifth nearest the boundary adds "but" and the farthest fifth adds "and". '
    "Doubles (11, 22 … 99, 100) also bring a twist.",
)


def read_question(typed: str) -> tuple[str, str]:
    """The odds and the question."""
    typed = one_line(typed)
    if percent := re.match(r"([-+−]?[\d.,]+) ?%(?: |$)", typed):
        return f"{number_between(percent[1], 0, 100, 'A percentage')}%", typed[percent.end() :]
    first, _, rest = typed.partition(" ")
    odds = first.lower().rstrip(",:;")
    question_follows = not rest or rest[0].isupper() or _QUESTION_WORD.match(rest)
    # `Certain lords flee?` is all question.
    if odds in ODDS and (question_follows or first != odds.capitalize() or "likely" in odds):
        return odds, rest
    if first.islower() and rest[:1].isupper() and (meant := closest(odds, ODDS, 0.8)):
        raise Refusal(f"{quoted(first)} is not one of the odds; did you mean {meant}?")
    return "even", typed


def answer(odds: str, roll: int) -> str:
    chance = ODDS.get(odds) or int(odds.removesuffix("%"))
    word, first, last = ("Yes", 1, chance) if roll <= chance else ("No", chance + 1, 100)
    fifth = (last - first + 1) // 5
    from_boundary = chance - roll if word == "Yes" else roll - first
    if from_boundary < fifth:
        return f"{word}, but"
    return f"{word}, and" if from_boundary > last - first - fifth else word


def brings_twist(roll: int) -> bool:
    return roll % 11 == 0 or roll == 100
