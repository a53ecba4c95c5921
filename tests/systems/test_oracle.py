from collections import Counter
from itertools import groupby

import pytest

from regnal.systems.oracle.rules import ODDS, answer, brings_twist, read_question
from tests.helpers import ARGUING, WAR, screen

ROLLS = range(1, 101)


def test_the_bands_at_likely():
    ends = [
        (word, list(rolls)[-1]) for word, rolls in groupby(ROLLS, lambda r: answer("likely", r))
    ]
    assert ends == [
        ("Yes, and", 15), ("Yes", 60), ("Yes, but", 75),
        ("No, but", 80), ("No", 95), ("No, and", 100),
    ]  # fmt: skip


@pytest.mark.parametrize(("odds", "chance"), [*ODDS.items(), ("30%", 30), ("0%", 0), ("100%", 100)])
def test_exact_distribution(odds, chance):
    counts = Counter(answer(odds, roll) for roll in ROLLS)
    for word, share in (("Yes", chance), ("No", 100 - chance)):
        assert [counts[f"{word}, and"], counts[word], counts[f"{word}, but"]] == [
            share / 5, share * 3 / 5, share / 5,
        ]  # fmt: skip


def test_doubles_bring_twists():
    assert list(filter(brings_twist, ROLLS)) == [11, 22, 33, 44, 55, 66, 77, 88, 99, 100]


def test_asked_in_mid_argument_with_ones_own_die(game):
    game.type("/set own-dice on", *ARGUING, "a; - b", "? likely Is it dark; or not?", "00")
    assert "◆ Is it dark; or not? (likely, 100) No, and" in screen(game.reply.rows)
    assert "Is it dark" not in game.journal
    assert game.dialogue.question.aside.startswith("1 for, 1 against")


def test_only_the_same_question_keeps_its_roll(game):
    game.seed = None
    game.reopen()
    first = game.type("/roll d1000000")
    assert game.type("/undo", "/roll d1000000") == first
    assert game.type("/undo", "/roll 1d1000000") != first


def test_reroll_takes_the_latest_die(game):
    game.type(*ARGUING, "", "", "? Rain?")
    assert "Reroll: Rain?" in game.type("/reroll")
    assert "Reroll of House Varn" in game.type("/say Hm.", "/reroll")


def test_a_table_added_or_changed_during_play_is_seen(game):
    assert "neither dice" in game.refused("/roll soup")
    game.folder.tables.mkdir()
    for soup in ("eel", "barley"):
        (game.folder.tables / "soup.txt").write_text(soup)
        assert soup in game.type("/roll soup")


def test_picking_from_the_campaign(game):
    assert "no threads" in game.refused("/roll threads")
    assert "{braces}" in game.type("/thread Who left {braces}?", "/roll threads")


def test_talk(game):
    shown = game.type(*WAR, "/talk varn; abbey")
    assert "House Varn speaking to Lantern Abbey" in shown and "Demand: " in game.journal


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("Certain lords flee?", ("even", "Certain lords flee?")),
        ("Certain does it rain?", ("certain", "does it rain?")),
        ("LIKELY rain?", ("likely", "rain?")),
        ("remote: Rain?", ("remote", "Rain?")),
        ("30 % Rain?", ("30%", "Rain?")),
        ("will Ode come?", ("even", "will Ode come?")),
    ],
)
def test_odds_and_question(typed, read):
    assert read_question(typed) == read


def test_wrong_odds(game):
    assert "did you mean likely" in game.refused("? likly Is it so?")
    assert "0 to 100" in game.refused("? 130% Is it so?")


def test_what_is_asked_in_mid_argument_is_written_with_its_action(game):
    game.type(*ARGUING, "dark", "? 100% Is it foggy?", "/reroll", "/roll d1+6", "", "")
    action = game.journal.split("\n\n")[-1].splitlines()
    assert action[0].startswith("> ◆ **House Varn: Seize Greyford**")
    starts = ["Is it foggy? (100%", "Reroll: Is it foggy?", "d1+6: ", "For: dark", "Rolled "]
    assert all(map(str.startswith, action[2:], (f"> - {start}" for start in starts)))
    assert len(action) == 7
    assert game.journal.count("foggy") == 2
