from collections import Counter
from itertools import groupby

import pytest

from regnal.game.rules.oracle import ODDS, answer, brings_twist, known_odds, read_question
from regnal.tables.content import ContentFiles
from tests.helpers import ARGUING, WAR, regnal, screen

ROLLS = range(1, 101)


def test_the_bands_at_likely():
    ends = [(word, list(rolls)[-1]) for word, rolls in groupby(ROLLS, lambda r: answer(75, r))]
    assert ends == [
        ("Yes, and", 15), ("Yes", 60), ("Yes, but", 75),
        ("No, but", 80), ("No", 95), ("No, and", 100),
    ]  # fmt: skip


@pytest.mark.parametrize("chance", [*ODDS.values(), 30, 0, 100])
def test_exact_distribution(chance):
    counts = Counter(answer(chance, roll) for roll in ROLLS)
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
        ("very unlikely Is it guarded?", ("very unlikely", "Is it guarded?")),
        ("Almost  Certain they flee?", ("almost certain", "they flee?")),
        ("50/50", ("50/50", "")),
        ("no way, they flee?", ("no way", "they flee?")),
        ("no way out?", ("even", "no way out?")),
        ("impossible to climb?", ("even", "impossible to climb?")),
    ],
)
def test_odds_and_question(typed, read):
    assert read_question(typed, known_odds(ContentFiles([]))) == read


def test_wrong_odds(game):
    assert "did you mean likely" in game.refused("? likly Is it so?")
    assert "did you mean very likely" in game.refused("? very likly Is it so?")
    assert "0 to 100" in game.refused("? 130% Is it so?")


def test_what_is_asked_in_mid_argument_is_written_with_its_action(game):
    game.type(*ARGUING, "dark", "? 100% Is it foggy?", "/reroll", "/roll d1+6", "", "")
    action = game.journal.split("\n\n")[-1].splitlines()
    assert action[0].startswith("> ◆ **House Varn: Seize Greyford**")
    starts = ["Is it foggy? (100%", "Reroll: Is it foggy?", "d1+6: ", "For: dark", "Rolled "]
    assert all(map(str.startswith, action[2:], (f"> - {start}" for start in starts)))
    assert len(action) == 7
    assert game.journal.count("foggy") == 2


def add_tables(game, **files):
    game.folder.tables.mkdir(exist_ok=True)
    for name, text in files.items():
        (game.folder.tables / name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    ("odds", "yes", "no"), [("very likely", 85, 86), ("very unlikely", 15, 16)]
)
def test_a_phrase_shows_its_chance_and_keeps_it_at_a_reroll(game, odds, yes, no):
    asked = game.type("/set own-dice on", f"? {odds} Rain?", str(yes))
    assert f"Rain? ({odds} → {yes}%, {yes}) Yes, but" in asked
    assert f"Rain? ({odds} → {yes}%, {no}) No, but" in game.type("/reroll", str(no))


def test_a_reroll_does_not_read_the_question_again(game):
    assert "Odds are good? (even, " in game.type("? Odds are good?", "/reroll")


def test_a_players_phrases_leave_the_five_words_alone(game):
    add_tables(game, **{"odds.toml": '"Très probable" = 80\nlikely = 1'})
    assert "→ 80%" in game.type("? très probable Pluie?")
    assert "(likely, 75) Yes" in game.type("/set own-dice on", "? likely Rain?", "75")


def test_the_command_line_shows_a_phrases_chance(tmp_path):
    lines = regnal(tmp_path, "ask", "nearly", "impossible", "--times", 3).stdout.splitlines()
    assert ["(nearly impossible → 10%)" in line for line in lines] == [True] * 3


@pytest.mark.parametrize(
    "files",
    [
        {"a.md": "# Fate\n|d4|Likely|Unlikely|\n|-|-|-|\n|1|Aye|Aye|\n|2-3|Aye|Nay|\n|4|Nay|Nay|"},
        {"fate.csv": "Answer,Likely,Unlikely\nAye,1-3,1\nNay,4,2-4"},
        {"a.md": "# Fate\n## Likely\n- Aye ^3\n- Nay\n## Unlikely\n- Aye\n- Nay ^3"},
        {"Fate likely.txt": "Aye ^3\nNay", "Fate unlikely.txt": "Aye\nNay ^3"},
    ],
)
def test_a_players_own_oracle(game, files):
    add_tables(game, **files)
    game.type("/set own-dice on", "/oracle fate", "? likely Rain?")
    assert game.question == "What does your d4 show?"
    assert "d4, 2) Aye" in game.type("2")
    assert "d4, 2) Nay" in game.type("? 20% Rain?", "2")
    assert "likely or unlikely" in game.refused("? Rain?")
    assert "(even, 2) Yes, and" in game.type("/oracle off", "? Rain?", "2")


def test_an_oracle_with_odds_of_its_own_or_none(game):
    add_tables(
        game, **{"a.md": "# Runen\n|d2|Gut|Böse|\n|-|-|-|\n|1-2|Ja|Nein|", "coin.txt": "Aye"}
    )
    assert "Runen: Böse" in game.type("/oracle runen", "? böse Regnet es?")
    assert game.journal.endswith("**Nein**\n")
    assert "Aye" in game.type("/oracle coin", "? likely Rain?")
    (game.folder.tables / "coin.txt").unlink()
    assert "/oracle off" in game.refused("? Rain?")
    assert "begin the line with ?" in game.refused("/oracle Is it raining?")
