"""The stars genre is as full as kingdoms, and has none of its words."""

import re

import pytest

from regnal.tables.content import ContentFiles
from tests.game.helpers import fifteen_turns

MEDIEVAL = re.compile(
    r"\b(king|kingdom|queen|throne|crown|horse|cavalry|harvest|wagon|castle|banner|knight|rider"
    r"|bread|sword|cart|village|peasant|archer|pike|palisade|gatehouse|granary|granaries|abbey"
    r"|tavern|road|coffer|levy|levies|dungeon|siege train)s?\b",
    re.IGNORECASE,
)


def dice(genre):
    tables = ContentFiles([]).in_genre(genre).tables()
    return {table.name: (table.dice, len(table.rows)) for table in tables}


@pytest.mark.parametrize("seed", range(5))
def test_fifteen_turns_hold_no_medieval_word(seed):
    text = fifteen_turns("stars", seed)
    assert "Turn 15" in text
    assert [line for line in text.splitlines() if MEDIEVAL.search(line)] == []


def test_the_same_search_finds_them_in_kingdoms():
    assert MEDIEVAL.search(fifteen_turns("kingdoms", 0))


def test_no_table_holds_a_medieval_word():
    tables = [it for it in ContentFiles([]).in_genre("stars").tables() if it.name != "Cards"]
    assert [row.text for table in tables for row in table.rows if MEDIEVAL.search(row.text)] == []


def test_every_table_of_kingdoms_is_there_on_the_same_die():
    assert dice("stars") == dice("kingdoms")
