import re

import icepool
import pytest
from icepool import d6, d8, d10, d20, d100

from regnal.chance.notation import read_rolls
from regnal.chance.systems import measures_of, systems
from regnal.tables.content import ContentFiles
from tests.chance.odds import exact_odds, odds_of
from tests.helpers import ROOT

MANUAL = (ROOT / "docs" / "hero.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"(?s)```toml\n(.*?)```", MANUAL)[1]
FATE_DIE = icepool.Die([-1, 0, 1])


def challenge(score, first, second):
    name = ["miss", "weak hit", "strong hit"][(min(score, 10) > first) + (min(score, 10) > second)]
    return f"{name}, a match" if first == second else name


def best_of(*faces):
    if faces.count(6) > 1:
        return "critical"
    return {6: "success", 5: "partial", 4: "partial"}.get(max(faces), "failure")


def passed(die):
    return die.if_else("success", "failure")


def with_naturals(face, stat, target):
    name = "success" if face + stat >= target else "failure"
    return f"{name}, a natural {face}" if face in (1, 20) else name


def bands(die, *steps):
    """`steps` are each a least total and its name, from the highest down."""
    return die.map(lambda total: next(name for least, name in steps if total >= least))


def ladder(die):
    return bands(die, (3, "success with style"), (1, "success"), (0, "tie"), (-99, "failure"))


EXPECTED = {
    "ironsworn": {n: icepool.map(challenge, d6 + n, d10, d10) for n in (-1, 2, 6)},
    "ironsworn progress": {n: icepool.map(challenge, n, d10, d10) for n in (0, 7, 10, 12)},
    "pbta": {
        n: bands(2 @ d6 + n, (10, "success"), (7, "partial"), (-99, "miss")) for n in (-2, 0, 3)
    },
    "blades": {n: icepool.map(best_of, *[d6] * n) for n in (1, 2, 3)}
    | {n: d6.lowest(2).map(best_of) for n in (0, -1)},
    "d20": {n: d20.map(lambda face, n=n: with_naturals(face, n, 2)) for n in (-20, -9, 0, 1)},
    "under": {n: passed(d20 <= n) for n in (0, 1, 13, 20)},
    "percentile": {n: passed(d100 <= n) for n in (1, 45, 100)},
    "fate": {n: ladder(4 @ FATE_DIE + n - 2) for n in (-1, 2, 4)},
    "year-zero": {n: passed(n @ (d6 == 6) > 0) for n in (1, 2, 4)},
}


def odds_in(system, stat, kind=""):
    stat, target = (read_rolls(str(number), {})[0].dice for number in (stat, 2))
    roll = system.roll_for(system.notation(kind, stat), stat, target)

    def named(dice):
        result, remarks = system.judge(measures_of(roll, roll.throw(dice), stat, target))
        return ", ".join([result.name, *remarks])

    return exact_odds(named)


@pytest.mark.parametrize("name", EXPECTED)
def test_exact_odds(name):
    system, _, kind = name.partition(" ")
    for stat, expected in EXPECTED[name].items():
        assert odds_in(systems(ContentFiles([]))[system], stat, kind) == odds_of(expected), stat


def test_every_shipped_roll_has_its_odds_checked_and_passes_a_players_checks(tmp_path):
    (tmp_path / "systems.toml").write_bytes((ROOT / "tables" / "systems.toml").read_bytes())
    every = systems(ContentFiles([tmp_path]))
    rolls = [f"{name} {kind}".strip() for name, it in every.items() for kind in ("", *it.rolls)]
    assert rolls == list(EXPECTED)


def save(game, text):
    game.home.tables.mkdir(exist_ok=True)
    (game.home.tables / "systems.toml").write_text(text, encoding="utf-8")


def test_the_manuals_example(game):
    save(game, EXAMPLE)
    game.type("/hero Ilsa", "/sheet Wits 2", "/system Lantern", "/set own-dice on")
    shown = game.type("/try wits vs 12; Look", "4 4")
    assert "Ilsa, Look: 4 + 4 + 2 wits = 10 against 12: close call, with an omen" in shown
    assert game.json["tries"][0]["grade"] == "partial"

    def expected(a, b):
        names = (5, "triumph"), (0, "success"), (-2, "close call"), (-99, "failure")
        return next(name for least, name in names if a + b - 8 >= least) + ", an omen" * (a == b)

    lantern = systems(game.dialogue.game.content)["lantern"]
    assert odds_in(lantern, -6) == odds_of(icepool.map(expected, d8, d8))


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("roll =", "rol =", 'lantern.rol: "rol" is not a key; did you mean roll?'),
        ('roll = "2d8+stat vs target"', "", "the key roll is missing"),
        ("2d8+stat vs", "2d8+stats vs", 'lantern.roll: "stats" is neither'),
        ("2d8+stat vs", "2d8 vs", "needs dice and the word stat"),
        ("2d8+stat vs", "2d8+stat over", '"over target" in "2d8+stat over target"'),
        ("2d8+stat vs target", "(stat)d10>=target", "Write cs before the sign"),
        ("2d8+stat", "2d8q+stat", '"q+stat vs target" in'),
        ('grade = "partial"', 'grade = "parital"', "did you mean partial?"),
        ('grade = "partial", ', "", "the key grade is missing"),
        ("margin >= 5", "margn >= 5", '"margn" is neither'),
        ("margin >= 5", "5", "must compare numbers"),
        ("margin >= 5", "margin => 5", '"> 5" in "margin => 5"'),
        ("margin >= 5", "margin >= 5 but no match", '"but no match" in'),
        ("margin >= 5", "margin >= -1", '"success" never comes'),
        (', when = "margin >= 0"', "", '"success" needs a when'),
        ('grade = "failure"', 'grade = "failure", when = "margin < 0"', "take out its when"),
        ("match = 1", "doubles = 1", 'lantern.remarks: "doubles" is neither'),
        ('"margin >= 5"', "“margin >= 5”", "curly quote"),
        ("[lantern]", "```toml\n[lantern]", "line 1 has ```"),
        ("roll = ", "roll\xa0= ", "line 3 has a no-break space"),
        ("[lantern]", "", "systems.toml"),
    ],
)
def test_a_slip_is_named(game, old, new, named):
    assert old in EXAMPLE
    save(game, EXAMPLE.replace(old, new))
    refusal = game.refused("/system lantern")
    assert named in refusal
    assert "systems.toml" in refusal


@pytest.mark.parametrize(
    ("roll", "when", "stat", "faces", "outcome"),
    [
        ("(stat)d10cs>=target", "successes >= 2", "3 vs 6", "6 7 1", "yes"),
        ("(stat)d10>=6", "successes >= target", "3 vs 3", "6 7 1", "no"),
        ("(stat)d10>=6", "margin >= 0", "3 vs 2", "6 7 1", "yes"),
        ("(stat)d10>=6", "margin >= 0", "1 vs 2", "9", "no"),
        ("3d6<=stat", "total <= stat-2 or total <= 4", "5", "1 1 2", "yes"),
        ("3d6<=stat", "successes = 1", "6", "3 3 3", "no"),
        ("d100<=stat", "total <= stat/2", "45", "23", "no"),
    ],
)
def test_pools_and_rolling_under(game, roll, when, stat, faces, outcome):
    yes, no = f'name = "yes", grade = "success", when = "{when}"', 'name = "no", grade = "failure"'
    save(game, f'[own]\nroll = "{roll}"\noutcomes = [{{ {yes} }}, {{ {no} }}]')
    game.type("/system own", "/set own-dice on", f"/try {stat}", faces)
    assert game.json["tries"][0]["outcome"] == outcome


def test_a_system_whose_file_has_gone_leaves_the_campaign_whole(game):
    save(game, EXAMPLE)
    game.type("/system lantern", "/try 2 vs 9; Look")
    (game.home.tables / "systems.toml").unlink()
    game.reopen()
    assert "No systems.toml has lantern any more" in game.refused("/try 2 vs 9")
    assert game.json["tries"][0]["who"] is None
