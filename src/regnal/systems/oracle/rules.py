"""The yes-or-no oracle."""

from regnal.chance.dice import die

D100 = die(100)
ODDS = {"certain": 90, "likely": 75, "even": 50, "unlikely": 25, "remote": 10}
TWIST_TABLE = "Twist"
LOWEST_TENSION, USUAL_TENSION, HIGHEST_TENSION = 1, 5, 9
SHIFT = 5  # points of chance for each step of tension
SCENE_RISK = 4  # in a hundred, for each point of tension: of an interruption, and of a change

RULES = (
    "Ask with: ? likely Is the gate open? A d100 at or under the chance is yes: certain 90, "
    "likely 75, even 50 (the default), unlikely 25, remote 10, or any percentage, such as 30%.",
    'On each side, the fifth nearest the boundary adds "but" and the farthest fifth adds "and". '
    "Doubles (11, 22 … 99, 100) also bring a twist.",
    "Ruling: other oracles' phrases work too, such as very likely (85), very unlikely (15) and "
    "50/50; the chance used is shown. /oracle NAME answers from your own tables instead, on the "
    "column nearest to the odds, and adds no twist.",
    "Ruling: tension, from 1 to 9, is off until /tension sets it. Each step from 5 moves the "
    "chance of yes by 5, but never past 5 or 95. A percentage is never moved.",
    "Ruling: with tension, each /scene rolls a d100. Up to 4 times the tension it is interrupted "
    "by an /event, and up to 8 times it is altered.",
    "Ruling: at a turn's end, weigh your factions' successes against their failures and the blows "
    "that rivals landed on them. Tension falls by 1 if it went well, and rises by 1 if badly. "
    "A /meanwhile counts once, by its last three turns.",
)


def shifted(chance: int, tension: int | None) -> int:
    shift = SHIFT * ((tension or USUAL_TENSION) - USUAL_TENSION)
    return max(min(chance, SHIFT), min(max(chance, 100 - SHIFT), chance + shift))


def scene_outcome(tension: int, roll: int) -> str:
    if roll <= SCENE_RISK * tension:
        return "interrupted"
    return "altered" if roll <= 2 * SCENE_RISK * tension else "as expected"


def answer(chance: int, roll: int) -> str:
    word, first, last = ("Yes", 1, chance) if roll <= chance else ("No", chance + 1, 100)
    fifth = (last - first + 1) // 5
    from_boundary = chance - roll if word == "Yes" else roll - first
    if from_boundary < fifth:
        return f"{word}, but"
    return f"{word}, and" if from_boundary > last - first - fifth else word


def brings_twist(roll: int) -> bool:
    return roll % 11 == 0 or roll == 100
