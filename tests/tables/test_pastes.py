"""Text as it comes off a book's page."""

from random import Random

import pytest

from regnal.tables.readers import read_file

TRADES = "d6: 1 Baker, 2 Smith, 3 Tanner, 4 Cooper, 5 Fuller, 6 Dyer"
ROWS = "1 Baker\n2 Smith\n3 Tanner\n4 Cooper\n5 Fuller\n6 Dyer\n"
SKY = "1 Sun\n2 Rain\n3 Fog\n4 Snow\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "trade.txt").write_text(text, encoding="utf-8")
        reading = read_file(tmp_path / "trade.txt")
        assert not reading.problems and not any(table.warnings for table in reading.tables)
        return {
            table.name.lower(): f"{table.dice}: "
            + ", ".join(f"{row.low} {row.text}" for row in table.rows)
            for table in reading.tables
        }

    return read


@pytest.mark.parametrize(
    "text",
    [
        "d6 Trade\n1 Baker 4 Cooper\n2 Smith 5 Fuller\n3 Tanner 6 Dyer",
        "d6 Trade d6 Trade\n1 Baker 4 Cooper\n2 Smith 5 Fuller\n3 Tanner 6 Dyer",
        "Trades\n1. Baker\t3. Tanner\t5. Fuller\n2. Smith\t4. Cooper\t6. Dyer",
        "d6 Trade\n1 Baker 2 Smith\n3 Tanner 4 Cooper\n5 Fuller 6 Dyer",
        ROWS.replace("\n", " "),
        "Trade\nd6\nResult\n" + ROWS.replace(" ", "\n"),
        "d6\nTrade\n" + ROWS,
        "d6 Trade\nRoll once for each villager.\n" + ROWS + "\nThey all want paying.",
        "d6 Trade\n" + ROWS.replace("4 ", "47\nd6 Trade\n4 ") + "48",
        "Trades\n" + ROWS + "\n48",
        ROWS.replace(" ", ","),
        ROWS.replace(" ", "."),
        "| d6 | Trade |\n|--|:-:|\n" + "".join(f"| {r[0]} |{r[1:]} |\n" for r in ROWS.splitlines()),
    ],
)
def test_the_layout_of_the_page_makes_no_difference(read, text):
    assert read(text) == {"trade": TRADES}


@pytest.mark.parametrize(
    "text",
    [
        f"SKY\n{SKY}TRADE\n{ROWS}",
        f"Sky:\n{SKY}\nd6 Trade\n{ROWS}",
        f"d4 Sky\n{SKY}\nIn a town, roll below too.\n\nTrade\n{ROWS}",
        "d4 Sky\nSun\nRain\nFog\nSnow\n\nd6 Trade\nBaker\nSmith\nTanner\nCooper\nFuller\nDyer",
    ],
)
def test_several_tables_in_one_paste(read, text):
    assert read(text) == {"sky": "d4: 1 Sun, 2 Rain, 3 Fog, 4 Snow", "trade": TRADES}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("4dF Trade\n-4 to -1 bad\n0 flat\n+1 to +4 good", "4dF: -4 bad, 0 flat, 1 good"),
        ("2d6 Trade\n5 or less bad\n6-8 flat\n9 or more good", "2d6: 2 bad, 6 flat, 9 good"),
        ("d2 Trade\n1 a well-\nknown smith\n2 b", "d2: 1 a well-known smith, 2 b"),
        ("+1 sword\n+2 sword\n+3 sword", "d3: 1 +1 sword, 2 +2 sword, 3 +3 sword"),
        (
            "1 Lose 4 gold\n2 Lose 5 gold\n3 Lose 6 gold",
            "d3: 1 Lose 4 gold, 2 Lose 5 gold, 3 Lose 6 gold",
        ),
        ("1 a\n2 b\n3 Gain 4 Gold", "d3: 1 a, 2 b, 3 Gain 4 Gold"),
        ("d6 wolves\nbandits\n1 bear\n2 elk", "d4: 1 d6 wolves, 2 bandits, 3 1 bear, 4 2 elk"),
        ("1,000 men\n2,000 men", "d2: 1 1,000 men, 2 2,000 men"),
    ],
)
def test_rolls_are_told_from_other_numbers(read, text, expected):
    assert read(text) == {"trade": expected}


@pytest.mark.parametrize("seed", range(40))
def test_wrapped_tables_on_any_die_come_apart(read, seed):
    rng, text, expected = Random(seed), "", {}
    d66 = [tens * 10 + units for tens in range(1, 7) for units in range(1, 7)]
    dice = {"d6": range(1, 7), "d20": range(1, 21), "2d6": range(2, 13), "d66": d66}
    for name in ("Sky", "Foe", "Loot"):
        die = rng.choice(list(dice))
        rows = [
            (roll, rng.choice(["Mud", "Mud and\nrain", "A camp of\n400 men"])) for roll in dice[die]
        ]
        text += rng.choice([f"{die} {name}\n", f"\n{name}\n", f"\n{name} ({die})\n\n"])
        text += "".join(f"{roll} {words}\n" for roll, words in rows)
        listed = ", ".join(f"{roll} {words}" for roll, words in rows).replace("\n", " ")
        expected[name.lower()] = f"{die}: {listed}"
    assert read(text) == expected
