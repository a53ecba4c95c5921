"""The yes-or-no oracle."""

import re

from regnal.chance.dice import die
from regnal.text.words import number_between, one_line

D100 = die(100)
ODDS = {"certain": 90, "likely": 75, "even": 50, "unlikely": 25, "remote": 10}
TWIST_TABLE = "Twist"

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
    return (odds, rest) if odds in ODDS else ("even", typed)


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
