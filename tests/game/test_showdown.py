from collections import Counter
from itertools import permutations
from random import Random

import pytest

from regnal.chance.cards import DECK, band, chances, strength
from tests.helpers import ARGUING, play_lines


def hand(game, who=0):
    character = game.json["characters"][who]
    return character["tokens"], character["bennies"]


def finish(game):
    while game.question:
        game.type("")


@pytest.mark.parametrize("seed", range(5))
def test_odds_against_enumeration(seed):
    rng = Random(seed)
    drawn = list(zip([1, 2, 3, 1], rng.sample(DECK[:-1], 4), strict=True))
    to_come = [2, 1, 2][: 1 + seed % 3]
    undealt = [strength(card) for card in DECK if card not in {card for _, card in drawn}]
    best = max((strength(card), who) for who, card in drawn)
    wins = Counter(
        max(best, *zip(cards, to_come, strict=True))[1]
        for cards in permutations(undealt, len(to_come))
    )
    shares = {who: share for who, share in chances(drawn, to_come).items() if share}
    assert shares == {who: count / wins.total() for who, count in wins.items()}


def test_more_draws_than_cards():
    assert sum(chances([(1, "2C")], [1, 2] * 40).values()) == pytest.approx(1)


def test_the_worked_example(game):
    lines = play_lines("the-will")
    shown = " ".join(game.type(*lines[: lines.index("KH") + 1]).split())
    assert "Merrin 40.2%" in shown and shown.count("15.0%") == 4
    shown = " ".join(game.type(*lines[lines.index("KH") + 1 : lines.index("10C") + 1]).split())
    assert "Brigid 86.2%" in shown and "Merrin 0.0%" in shown


def test_bands():
    assert Counter(map(band, DECK)) == {
        "disappoints": 16,
        "gains a little ground": 20,
        "awesome": 16,
    }
    assert [band(card)[0] for card in ("5S", "6C", "10S", "JC")] == ["d", "g", "g", "a"]


def test_the_ace_of_spades_ends_it_at_once(game):
    game.type("/set own-dice on", "/showdown Who?; A green, B green", "AH", "")
    assert "already been dealt" in game.refused("ace of hearts")
    game.type("AS", "B wins.")
    showdown = game.json["showdowns"][0]
    assert (len(showdown["draws"]), showdown["winner"], showdown["final_word"]) == (
        2,
        "B",
        "B wins.",
    )
    assert hand(game) == (["yellow", "red"], 0)


def test_the_supply_and_bennies(game):
    game.type("/showdown 1; A green, B green")
    finish(game)
    assert "no bennie" in game.refused("/showdown 2; A green, B red")
    game.type("/bennie A", "/showdown 2; A green, B red")
    finish(game)
    assert hand(game) == (["yellow", "red"], 0)
    game.type("/showdown 3; A red, B", "")
    assert hand(game, 1) == (["green", "yellow", "red"], 0)


def test_free_tokens(game):
    game.type("/set free-tokens on", "/showdown 1; A green, B green")
    assert hand(game) == (["green", "yellow", "red"], 0)


def test_a_capital_colour_is_part_of_a_name(game):
    game.type("/showdown Who?; Erik the Red, Sable red")
    assert game.question == "Which token does Erik the Red spend?"


@pytest.mark.parametrize(("cast", "cause"), [("A", "two participants"), ("A, a red", "twice")])
def test_a_wrong_cast(game, cast, cause):
    assert cause in game.refused(f"/showdown Who?; {cast}")


def test_abandoning_refunds_and_returns_to_the_question(game):
    game.type(*ARGUING, "a; - b", "/showdown Who?; A green, B red", "/bennie A")
    assert "already under way" in game.refused("/showdown Again?; A, B")
    game.type("/cancel")
    assert game.dialogue.question.aside.startswith("1 for, 1 against")
    assert (game.json["showdowns"], hand(game)) == ([], (["green", "yellow", "red"], 1))
