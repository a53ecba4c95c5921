import json
from contextlib import suppress
from random import Random

import icepool
import pytest
from icepool import d, d4, d6, d8, d10, d20, d100

from regnal.chance.dice import OwnFaces
from regnal.chance.notation import opens_with_dice, read_rolls
from regnal.text.refusal import Refusal
from tests.chance.odds import exact_odds, odds_of
from tests.helpers import regnal

SHEET = {"Wits": 3, "Cool": -1, "Sleight of hand": 2, "Spirit": 5}


def roll_of(text):
    [roll] = read_rolls(text, SHEET)
    return roll


def beaten(ours, *theirs):
    return icepool.map(lambda total, *dice: sum(total > each for each in dice), ours, *theirs)


def passing(count, die, test):
    return count @ die.map(lambda face: int(test(face)))


def slow(*case):
    return pytest.param(*case, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("d20", d20),
        ("d%", d100),
        ("d66", d6 * 10 + d6),
        ("4dF+1", 4 @ icepool.Die([-1, 0, 1]) + 1),
        ("d8-2d4", d8 - 2 @ d4),
        ("4d6kh3", d6.highest(4, 3)),
        ("4d6dl1", d6.highest(4, 3)),
        ("2d20kl1", d20.lowest(2)),
        ("3d6*10", (3 @ d6) * 10),
        ("3d6x10", (3 @ d6) * 10),
        ("(2d6+6)*5", (2 @ d6 + 6) * 5),
        ("2d6+6*5", 2 @ d6 + 30),
        ("d10/2", d10 // 2),
        ("(d4-3)/2", (d4 - 3) // 2),
        ("10-d4*d4", 10 - d4 * d4),
        ("3d10>=8", passing(3, d10, lambda face: face >= 8)),
        ("3d10>7", passing(3, d10, lambda face: face > 7)),
        ("4d6cs>=5", passing(4, d6, lambda face: face >= 5)),
        slow("5d10>=8", passing(5, d10, lambda face: face >= 8)),
        slow("5d10>7", passing(5, d10, lambda face: face > 7)),
        slow("6d6cs>=5", passing(6, d6, lambda face: face >= 5)),
        ("3d6<3", passing(3, d6, lambda face: face < 3)),
        ("3d6=6", passing(3, d6, lambda face: face == 6)),
        ("2d6>=6", passing(2, d6, lambda face: face == 6)),
        ("d100<=45", d100 <= 45),
        ("2d6>=7", 2 @ d6 >= 7),
        ("2d6+1>=7", 2 @ d6 + 1 >= 7),
        ("2d6+1>=5", 2 @ d6 + 1 >= 5),
        ("3d6<=10", 3 @ d6 <= 10),
        ("3d6<=spirit", 3 @ d6 <= 5),
        ("3d6cs<=spirit", passing(3, d6, lambda face: face <= 5)),
        ("d20+5 vs 15", d20 + 5 >= 15),
        ("d6+3 vs 2d10", beaten(d6 + 3, d10, d10)),
        ("d6+3 vs d20+1", d6 + 3 > d20 + 1),
        ("d6+3 vs (2d6)", d6 + 3 > 2 @ d6),
        ("d20 adv", d20.highest(2)),
        ("d20+4 dis", d20.lowest(2) + 4),
        ("2d4 adv", (2 @ d4).highest(2)),
        ("d20+5 adv vs 15", d20.highest(2) + 5 >= 15),
        ("d20+5 vs 15 dis", d20.lowest(2) + 5 >= 15),
        ("d20<=8 adv", d20.lowest(2) <= 8),
        ("2d4>=4 adv", passing(2, d4, lambda face: face == 4).highest(2)),
        ("3d6r1", 3 @ d6.reroll([1], depth=1)),
        ("3d6ro1", 3 @ d6.reroll([1], depth=1)),
        slow("4d6r1", 4 @ d6.reroll([1], depth=1)),
        slow("4d6ro1", 4 @ d6.reroll([1], depth=1)),
        ("2d6r1r2", 2 @ d6.reroll([1, 2], depth=1)),
        ("3d4r1kh2", d4.reroll([1], depth=1).highest(3, 2)),
        ("2d6-1 [tired]", 2 @ d6 - 1),
        ("d6+wits", d6 + 3),
        ("d6-cool+sleight of hand", d6 + 3),
        ("(wits-1)d6", 2 @ d6),
    ],
)
def test_exact_odds(text, expected):
    roll = roll_of(text)
    assert exact_odds(lambda dice: roll.throw(dice).value) == odds_of(expected)


@pytest.mark.parametrize("count", [2, slow(4)])
def test_exact_odds_of_rerolling_until_none_is_left(count):
    """How many rerolls it takes has no bearing on the total, so those with few stand for all."""
    roll = roll_of(f"{count}d6rr1")
    odds = exact_odds(lambda dice: roll.throw(dice).value, most_faces=count + 2)
    scaled = {total: chance / sum(odds.values()) for total, chance in odds.items()}
    assert scaled == odds_of(count @ d6.reroll([1], depth="inf"))


def test_exact_odds_of_exploding():
    odds = exact_odds(lambda dice: roll_of("2d4!").throw(dice).value, most_faces=6)
    expected = odds_of(2 @ d(4).explode(depth=6))
    assert all(odds.get(total) == expected.get(total) for total in range(22))


@pytest.mark.parametrize(
    ("text", "faces", "working", "verdict"),
    [
        ("(2d6+6)*5", "2 3", "(2 + 3 + 6) × 5 = 55", ""),
        ("d6+cool", "4", "4 − 1 cool = 3", ""),
        ("d6+sle", "4", "4 + 2 (Sleight of hand) = 6", ""),
        ("3d10>=8", "9 3 0", "9, 3, 10, each needing 8 or more", "2 successes"),
        ("3d6<=10", "3 4 2", "3 + 4 + 2 = 9, needing a total of 10 or less", "success"),
        ("d20+5 vs 15", "10", "10 + 5 = 15 against 15", "success"),
        ("d6+3 vs 2d10", "4 3 7", "4 + 3 = 7 against 3 and 7", "beats one"),
        ("d6+3 vs 2d10", "4 9 9", "4 + 3 = 7 against 9 and 9", "beats neither, with a match"),
        ("d6 vs d6+1", "4 3", "4 against 3 + 1 = 4", "does not beat it"),
        ("d20 adv", "3 15", "15 (better of two; the other was 3)", ""),
        ("2d6rr1", "1 4 1 5", "5 + 4 (rerolled 1, 1) = 9", ""),
        ("2dF", "+ -", "(+ −) = 0", ""),
    ],
)
def test_a_result_shows_its_dice_and_how_they_were_read(text, faces, working, verdict):
    outcome = roll_of(text).throw(OwnFaces(faces))
    assert (outcome.working, outcome.verdict) == (working, verdict)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2d6+1 Persuade", [("2d6+1", "Persuade")]),
        ("2D6 + 1; Persuade, then run", [("2d6+1", "Persuade, then run")]),
        ("2d6−1 [tired]", [("2d6-1", "tired")]),
        ("d20+3 [str] + 2 to hit", [("d20+3+2", "to hit, str")]),
        ("d20+3 attack, d8 damage", [("d20+3", "attack"), ("d8", "damage")]),
        ("d20+3, d8; Axe", [("d20+3", "Axe"), ("d8", "Axe")]),
        ("d6 Run, and hide", [("d6", "Run, and hide")]),
        ("d20 disarm the trap", [("d20", "disarm the trap")]),
        ("d20 with advantage vs DC 12", [("d20 adv vs 12", "")]),
        ("d6+wi Ask %% a, d4; b %%", [("d6+wits", "Ask %% a, d4; b %%")]),
        ("d20+5 DC 15 Secure an Advantage", [("d20+5 vs 15", "Secure an Advantage")]),
        ("d6; 2 guards", [("d6", "2 guards")]),
    ],
)
def test_labels(text, expected):
    assert [(str(roll), roll.label) for roll in read_rolls(text, SHEET)] == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2d6x", '"x" in "2d6x" is not understood'),
        ("4d6 kh3", '"kh3" in'),
        ("4d6 drop lowest", '"drop lowest" in'),
        ("4d6kh3kl1", '"kl1" in'),
        ("2d6 3", '"3" in'),
        ("2d6 d8", '"d8" in'),
        ("2d6^2", r'"\^2" in'),
        ("d6!5", '"!5" in'),
        ("d8+3 slashing + 2d6 sneak", '"2d6" comes after the label'),
        ("2d6 Persuade +1", r'"\+1" comes after the label'),
        ("d20+5 stealth adv", '"adv" comes after the label'),
        ("d20+5 stealth vs 12", '"vs 12" comes after the label'),
        ("2d6>=", "is not a whole roll"),
        ("(2d6+1", r"lacks a \)"),
        ("2d6+1)", r'"\)" in'),
        ("d6+wyts", '"wyts" is neither dice nor the name of a number; try Wits'),
        ("d6+s", "could be several numbers; try Sleight of hand or Spirit"),
        ("2d6+1cs>=5", "cs counts dice of one kind"),
        ("d6r7", "must name a face of d6"),
        ("d6/(d2-1)", "divide by 0"),
        ("d1rr1", "for ever"),
        ("d2rr1rr2", "for ever"),
        ("999d2!", "100 explosions"),
        ("(cool)d6", "number of dice must be from 1"),
        ("600d6 adv", "1,000"),
        ("600d6 vs 600d6", "1,000"),
        ("600d6, 600d6", "1,000"),
        (", ".join(["d6"] * 21), "20 rolls"),
        ("d1000000*" * 4 + "2", "A total may be up to"),
        ("d6+" * 30_000 + "1", "1,000 characters"),
        ("(" * 500 + "d6" + ")" * 500, "10 deep"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        roll_of(text).throw(Random(1))


def test_a_long_row_of_names_is_not_taken_for_dice():
    assert opens_with_dice("wits + edge + 2d6")
    assert not opens_with_dice("a+ " * 300)


def test_random_text_is_refused_or_reads_back_as_the_same_roll():
    rng, rolled = Random(1), 0
    pieces = [*["d6", "2d4", "3", "+", "-"] * 3, "*", "/", "(", ")", " vs ", ">=", "<", " adv", "!"]
    pieces += ["kh1", "r1", "rr2", "wits", "cool", " ", "[x]", "cs", "dF", "İ", "٣"]
    for _ in range(8_000):
        with suppress(Refusal):
            roll = roll_of("".join(rng.choices(pieces, k=rng.randint(1, 7))))
            outcome, rolled = roll.throw(Random(1)), rolled + 1
            [again] = read_rolls(str(roll), SHEET)
            assert again.throw(Random(1)).value == outcome.value, str(roll)
    assert rolled > 500


def test_the_command_line_prints_an_object_for_each_roll(tmp_path):
    what = "d6+3 vs 2d10 Face it, 4d6kh3, 5d10>=8"
    printed = regnal(tmp_path, "roll", what, "--json", "--times", 20, "--seed", 1).stdout
    rolls = [json.loads(line) for line in printed.splitlines()]
    assert len(rolls) == 60
    for versus, plain, pool in zip(rolls[::3], rolls[1::3], rolls[2::3], strict=True):
        assert (versus["total"], versus["label"]) == (versus["dice"][0] + 3, "Face it")
        assert versus["successes"] == sum(versus["total"] > it for it in versus["against"])
        assert plain["total"] == sum(plain["kept"]) == sum(plain["dice"]) - min(plain["dice"])
        assert (plain["successes"], plain["against"], plain["label"]) == (None, [], "")
        assert pool["successes"] == sum(face >= 8 for face in pool["dice"])
        assert pool["total"] == sum(pool["dice"])
    values = regnal(tmp_path, "roll", what, "--seed", 1).stdout.split()
    assert values == [
        str(it) for it in (rolls[0]["successes"], rolls[1]["total"], rolls[2]["successes"])
    ]
