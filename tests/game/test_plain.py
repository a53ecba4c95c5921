"""The plain genre: no era, and the same game as every other."""

import re
import tomllib

import pytest

from regnal.game.saga.situations import situations
from regnal.tables.content import ContentFiles
from tests.helpers import ROOT, WAR
from tools.own_worlds import OwnSaga
from tools.saga_play import SagaGame

OF_AN_ERA = """
abbey archer armour arrow bandit banner baron bell bombard bow castellan castle cavalry chancellor
church crown duke dungeon feast fortress garrison granary harvest horse inn king kingdom knight
lord marshal monk moat musket palisade peasant pike plague priest prince queen saint siege spear
steward sword tavern throne wagon
bank bomb budget bullet cannon car cash cheque clerk code coin computer dinner
doctor dollar engine engineer factory film foundry gold gun hospital ink iron lawyer letter machine
money newspaper office officer paper phone police powder radio school ship silver steel telegram
ticket train treasury truck wage
android colony cyber data drone fleet fuel galaxy hull laser moon orbit planet reactor robot station
january monday thursday week month spring summer autumn
"""
ERA = re.compile(rf"\b(?:{'|'.join(OF_AN_ERA.split())})s?\b", re.IGNORECASE)
GENRES = ROOT / "tables" / "genres"


def whole_saga(genre, seed):
    """All that is shown and written in a saga on a hand-made world."""
    return " ".join(OwnSaga(seed, genre).shown)


@pytest.mark.parametrize("seed", range(4))
def test_no_word_of_any_era_is_in_a_whole_saga(seed):
    text = whole_saga("plain", seed)
    assert "Epilogue" in text and ERA.findall(text) == []


def test_nor_in_a_rolled_one():
    game = SagaGame(1, "/genre plain", "/saga")
    pages = str(game.play.passages) + str(game.type("/meanwhile 12").play.passages)
    assert "Epilogue" in pages and ERA.findall(pages) == []


def test_the_words_of_an_era_are_found_where_there_are_some():
    assert len(set(ERA.findall(whole_saga("kingdoms", 0)))) > 5


def test_nor_in_any_situation_move_or_hook_that_might_come():
    def texts(value, key=""):
        if isinstance(value, dict):
            return [it for name, each in value.items() for it in texts(each, name)]
        if isinstance(value, list):
            return [it for each in value for it in texts(each, key)]
        is_read_only = key in ("verbs", "suits", "then")
        return (
            [re.sub(r"\{.*?\}", "", value)] if isinstance(value, str) and not is_read_only else []
        )

    files = ["plain/situations", "plain/saga", "shared/moves", "shared/hooks"]
    data = [tomllib.loads((GENRES / f"{name}.toml").read_text("utf-8")) for name in files]
    assert ERA.findall(" ".join(texts(data))) == []


def test_every_situation_has_a_plain_telling_with_the_same_effects():
    def rules(situation):
        def bare(lines):
            return [it if it.startswith("appoint") else it.partition(":")[0] for it in lines]

        return [
            (bare(it.changes), {who: bare(won) for who, won in it.wins.items()}, it.then)
            for it in situation.options
        ]

    usual, plain = (situations(ContentFiles([]).in_genre(it)) for it in ("kingdoms", "plain"))
    assert {name: rules(it) for name, it in plain.items()} == {
        name: rules(it) for name, it in usual.items()
    }
    assert [name for name, it in plain.items() if it.text == usual[name].text] == []


def test_the_plain_tellings_pass_the_checks_that_a_players_own_would(game):
    shipped = (GENRES / "plain" / "situations.toml").read_bytes()
    game.home.tables.mkdir()
    (game.home.tables / "situations.toml").write_bytes(shipped)
    assert "plain" in game.type("/genre plain")


@pytest.mark.parametrize(
    ("lines", "genre"),
    [
        ((), "plain"),
        ((*WAR, "/saga", "/session"), "plain"),
        (("/realm",), "kingdoms"),
        (("/saga",), "kingdoms"),
        (("/saga", "/undo"), "plain"),
        (("/genre plain", "/saga"), "plain"),
        (("/genre stars", "/session", "/realm"), "stars"),
    ],
)
def test_a_new_campaign_is_plain_unless_it_is_rolled_or_a_genre_is_chosen(game, lines, genre):
    game.type("Once.", *lines)
    game.reopen()
    assert game.json["genre"] == genre
