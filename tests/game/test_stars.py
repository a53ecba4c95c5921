"""The stars genre is as full as kingdoms, and has none of its words."""

import re

import pytest

from regnal.journal.markdown import passage
from regnal.tables.content import ContentFiles
from tools.simulation import Simulation

MEDIEVAL = re.compile(
    r"\b(king|kingdom|queen|throne|crown|horse|cavalry|harvest|wagon|castle|banner|knight|rider"
    r"|bread|sword|cart|village|peasant|archer|pike|palisade|gatehouse|granary|granaries|abbey"
    r"|tavern|road|coffer|levy|levies|dungeon|siege train)s?\b",
    re.IGNORECASE,
)


def page(genre, seed):
    game = Simulation(seed, f"/genre {genre}")
    return "\n".join(
        passage(each)
        for line in ("/realm", "/meanwhile 15")
        for each in game.type(line).play.passages
    )


def dice(genre):
    tables = ContentFiles([]).in_genre(genre).tables()
    return {table.name: (table.dice, len(table.rows)) for table in tables}


@pytest.mark.parametrize("seed", range(5))
def test_fifteen_turns_hold_no_medieval_word(seed):
    text = page("stars", seed)
    assert "Turn 15" in text
    assert [line for line in text.splitlines() if MEDIEVAL.search(line)] == []


def test_the_same_search_finds_them_in_kingdoms():
    assert MEDIEVAL.search(page("kingdoms", 0))


def test_no_table_holds_a_medieval_word():
    tables = ContentFiles([]).in_genre("stars").tables()
    assert [row.text for table in tables for row in table.rows if MEDIEVAL.search(row.text)] == []


def test_every_table_of_kingdoms_is_there_on_the_same_die():
    assert dice("stars") == dice("kingdoms")
