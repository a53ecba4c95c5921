import pytest

from tests.game.helpers import WORLD, begun, finish
from tests.helpers import FIXTURES, Game, regnal
from tools import saga_simulation
from tools.saga_play import SagaGame
from tools.saga_truth import Checker, random_saga


@pytest.mark.parametrize("seed", range(16))
def test_a_random_saga_ends_and_tells_the_truth(seed):
    assert Checker().check(random_saga(seed)) > 20


def test_the_checker_can_fail():
    game = random_saga(3)
    ending = game.recorded.pop()
    lie = ending.paragraphs[0].replace("After", "Long after")
    game.recorded.append(type(ending)(ending.winner, (lie, *ending.paragraphs[1:])))
    with pytest.raises(AssertionError, match="long after"):
        Checker().check(game)


@pytest.mark.parametrize("factions", [2, 12])
def test_a_saga_of_two_or_of_twelve_ends_well(factions):
    assert Checker().check(SagaGame(1, f"/realm {factions}", "/saga 6", "/meanwhile 50"))


def test_a_ruined_player_still_has_a_finale():
    game = SagaGame(2, "/saga 3").take_side()
    for place in game.state.board.held_by(1):
        game.type(f"/take {game.state.roster[2]}; {game.state.roster[place]}")
    assert Checker().check(game.play_out())


def test_an_imported_campaign_becomes_a_saga(tmp_path):
    assert regnal(tmp_path, "import", "Test", FIXTURES / "vault" / "notes").returncode == 0
    game = Game(tmp_path)
    game.type("/saga 2", "/mine Varn", "/turn")
    finish(game)
    game.type("/turn")
    finish(game)
    assert game.json["saga"]["ended"] and game.json["decisions"]


def test_the_last_turn_brings_the_finale_the_epilogue_and_the_last_word(game):
    game.type(*WORLD, "/saga 2")
    assert "/turn plays the finale" in game.type("/meanwhile 9") and game.json["turn"] == 2
    assert "last turn is over" in game.refused("/meanwhile")
    game.type("/turn")
    while "last word" not in game.question:
        game.type("")
    game.type("So it went.")
    saga = game.json["saga"]
    assert (
        saga["ended"] and saga["winner"] in saga["epilogue"] and saga["last_word"] == "So it went."
    )
    assert game.json["showdowns"][-1]["changes"]
    assert game.journal.index("## The finale") < game.journal.index("## Epilogue")


def test_the_next_age_has_the_heirs_and_the_old_grudges(game):
    begun(game, "/relation Ash; Birch; hostile").type("/epilogue", "", "/saga 5")
    leaders = {
        it["faction"]: it["name"] for it in game.json["characters"] if it["office"] == "leader"
    }
    assert (leaders["Ash"], leaders["Birch"]) == ("Esen Ash", "Hana Birch")
    assert game.json["relations"] == [{"between": ["Ash", "Birch"], "relation": "hostile"}]
    assert not game.json["saga"]["ended"]
    chapter = game.export("markdown", detail="chapter").document
    assert chapter.index("A new age") < chapter.index("followed Ulla Ash")


@pytest.mark.parametrize("words", ["Who will pay?", "It rained."])
def test_starred_words_are_quoted_in_the_epilogue_with_one_stop(game, words):
    begun(game).type("/meanwhile", words, "/star", "/epilogue", "")
    assert f"“{words}”" in game.json["saga"]["epilogue"]
    assert f"“{words}”." not in game.json["saga"]["epilogue"]


def test_the_saga_demo_opens_on_a_decision_and_leaves_the_plain_one_alone(tmp_path):
    assert "(a number; Enter is" in regnal(tmp_path, "demo", "--saga").stdout
    assert "Seize Oil Store; 2" in regnal(tmp_path, "demo").stdout


@pytest.mark.slow
def test_quick_figures():
    count = 12
    people, decisions = saga_simulation.people(count), saga_simulation.decisions(count)
    assert people["rivals' actions that name who led them"] >= 0.9
    assert people["sagas with a capture, a death or a succession"] >= 0.9
    assert people["sagas that lose over half their people"] <= 0.1
    assert (
        0.9 <= decisions["decisions a turn"][0] <= 1.3 and decisions["situations shipped"][0] >= 60
    )
    assert decisions["situations that two sagas share"] < 1 / 3
    assert decisions["decisions that follow from a choice"] >= 0.22
    assert (
        saga_simulation.lightness(count)[
            "turns with over two stops that are not the player's business"
        ]
        == 0
    )
    land, showdowns = saga_simulation.land(count), saga_simulation.showdowns(count)
    assert land["seizures of a place already taken that turn"] <= 0.04
    assert land["sagas where land changes hands in the last third"] >= 0.9
    assert showdowns["sagas with two to five showdowns that change something"] >= 0.9
    suspense = saga_simulation.suspense(count)
    assert suspense["sagas with two goals reached or more"] >= 0.8
    assert suspense["shrewd beats erratic in a saga for two"] >= 0.75
    pacts = saga_simulation.pacts(count)
    assert pacts["sagas with a pact between rivals"] > 0.5
