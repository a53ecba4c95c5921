import pytest

from tests.helpers import ARGUING, WAR


@pytest.fixture
def game(game):
    game.folder.tables.mkdir()
    (game.folder.tables / "weather.txt").write_text("sleet")
    return game


def test_braces_are_text_until_the_setting_is_on(game):
    game.type("Through {weather}.")
    assert game.journal.endswith("Through {weather}.\n") and not game.history.session.seeds
    assert "{weather}: sleet" in game.type("/set story-rolls on", "{d1+2} days of {weather}.")
    assert game.journal.endswith("3 days of sleet.\n")


@pytest.mark.parametrize(
    "lines",
    [
        ["/say "],
        [*WAR, "/turn", ""],
        [*ARGUING, "", "", ""],
        [*WAR, "/end Fen; "],
        [*WAR, "/end Fen", ""],
        ["/showdown The duel; Ash red, Yew red", ""],
    ],
)
def test_where_story_is_rolled(game, lines):
    game.type("/set story-rolls on", *lines[:-1], lines[-1] + "In {weather}.")
    assert "\nIn sleet.\n" in game.journal


def test_what_cannot_be_rolled_is_kept(game):
    typed = r"A {wyvern}, {places}, {, {}, `{weather}`, \{weather} %% {weather} %% and "
    assert "{wyvern} is kept as typed" in game.type("/set story-rolls on", typed + "{weather}")
    assert game.journal.endswith(f"{typed}sleet\n")
    game.type("\\{weather}")
    assert game.journal.endswith("\n{weather}\n")


def test_an_undo_keeps_the_roll(game):
    game.seed = None
    game.reopen()
    first = game.type("/set story-rolls on", "Some {d1000000} come.")
    assert game.type("/undo", "At least {d1000000} came.") == first
