"""Two whole games, as typed."""

import json
import re

import pytest
from tinydb import TinyDB

from tests.helpers import FIXTURES, Game, play_lines, regnal, within

PLAYS = pytest.mark.parametrize("play", ["salt-march", "the-will"])


def right_result(play):
    return json.loads((FIXTURES / "plays" / f"{play}.json").read_text(encoding="utf-8"))


@PLAYS
def test_piped_whole_and_restarted_after_every_line(play, tmp_path):
    expected, whole = right_result(play), tmp_path / "whole"
    assert regnal(whole, "new", expected["name"], typed=play_lines(play)).returncode == 0
    exported = json.loads(regnal(whole, "export", expected["name"], "--to", "json").stdout)
    assert within(expected, exported) == expected

    game = Game(tmp_path / "restarted", expected["name"])
    for line in play_lines(play):
        game.type(line)
        game.reopen()
    assert game.json == exported
    piped = next(whole.glob("journals/*/session-001.md")).read_text(encoding="utf-8")
    assert re.sub("date: .*", "", piped) == re.sub("date: .*", "", game.source)


def test_seeded_dice_do_not_depend_on_restarts(tmp_path):
    lines = ["? Rain?", "/roll 3d6", "/showdown Who?; A, B", "", "", "", "/roll twist"]
    steady, restarted = Game(tmp_path / "a", seed=7), Game(tmp_path / "b", seed=7)
    for line in lines:
        steady.type(line)
        restarted.type(line)
        restarted.reopen()
    assert steady.journal == restarted.journal


def test_stock_tinydb_opens_the_data(game):
    game.type("Françoise 渡辺 🐎")
    with TinyDB(game.folder.data_file(1), access_mode="r", encoding="ascii") as database:
        assert database.table("session").all()[0]["format"] == 4
        assert database.table("entries").all()[-1]["line"] == "Françoise 渡辺 🐎"
