"""The city is as full as kingdoms, and neither it nor the shared words are medieval."""

import re
from random import Random
from shutil import copytree

import pytest

from regnal.chance.rolls import roll_named
from regnal.tables.content import ContentFiles, shipped
from tests.game.helpers import fifteen_turns
from tests.helpers import Game

MEDIEVAL = re.compile(
    r"\b(king|kingdom|queen|prince|throne|crown|regent|vassal|horse|cavalry|harvest|wagon|castle"
    r"|banner|knight|rider|sword|spear|cart|village|peasant|archer|pike|palisade|gatehouse|siege"
    r"|granary|granaries|abbey|monk|tavern|coffer|dungeon|herald|levy|levies)s?\b",
    re.IGNORECASE,
)


def medieval(text):
    return [line for line in text.splitlines() if MEDIEVAL.search(line)]


def tables(genre):
    """Those in the genre's own folder, by name."""
    every = ContentFiles([]).in_genre(genre).tables()
    folder = shipped("tables") / "genres" / genre
    return {table.name: table for table in every if table.path.startswith(str(folder))}


@pytest.fixture
def bare(tmp_path):
    """A campaign in a player's genre that is only an empty folder."""
    (tmp_path / "tables" / "genres" / "bare").mkdir(parents=True)
    game = Game(tmp_path)
    game.type("/genre bare")
    return game


@pytest.mark.parametrize("seed", range(5))
def test_fifteen_turns_hold_no_medieval_word(seed):
    page = fifteen_turns("city", seed)
    assert "Turn 15" in page
    assert medieval(page) == []


def test_the_same_search_finds_them_in_kingdoms():
    assert medieval(fifteen_turns("kingdoms", 0))


def test_every_table_of_kingdoms_is_in_the_city_on_the_same_die():
    city, kingdoms = tables("city"), tables("kingdoms")
    assert len(kingdoms) > 20
    for name, table in kingdoms.items():
        assert (city[name].dice, len(city[name].rows)) == (table.dice, len(table.rows))


@pytest.mark.parametrize("genre", ["city", "bare"])
def test_every_table_rolls_and_holds_no_medieval_word(genre):
    content = ContentFiles([]).in_genre(genre)
    for table in map(content.find, tables("kingdoms") | tables(genre)):
        assert medieval("\n".join(row.text for row in table.rows)) == []
        if table.name != "Incident":  # which needs a campaign's lists
            assert "{" not in roll_named(table.name, content, Random(1))


def test_the_city_passes_the_checks_on_a_players_own_files(tmp_path):
    copytree(shipped("tables") / "genres" / "city", tmp_path / "tables" / "genres" / "mine")
    game = Game(tmp_path)
    game.type("/genre mine", "/saga", "/meanwhile 1")
    assert "first year in charge" in game.journal


def test_an_empty_genre_rolls_twelve_factions_and_their_incidents(bare):
    bare.type("/realm 12", "/meanwhile 2", *["/roll Incident"] * 5)
    assert len(bare.json["factions"]) == 12
    assert medieval(bare.journal) == []


def test_an_empty_genre_plays_a_saga_to_its_end(bare):
    bare.type("/saga", "/meanwhile 12")
    assert bare.json["saga"]["ended"]
    assert medieval(bare.journal) == []
