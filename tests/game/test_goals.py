import pytest

from regnal.game.rules.content import wording
from regnal.game.rules.goal_status import read_goal
from tests.game.helpers import WORLD, begun, finish, to_aim
from tools.simulation import CONTENT, Simulation

PHRASINGS = {
    "Take Tor": ("hold", "Tor"),
    "take tor before winter": ("hold", "Tor"),
    "Win back Tor, whatever it costs": ("hold", "Tor"),
    "Seize Tor from Birch": ("hold", "Tor"),
    "Hold Ford": ("hold", "Ford"),
    "Keep the Ford safe": ("hold", "Ford"),
    "Gain control of Moor.": ("hold", "Moor"),
    "Crown its heir at Tor": ("hold", "Tor"),
    "Feed Home from the fields of Tor": ("hold", "Tor"),
    "Keep Birch out of Ford": ("deny", "Ford"),
    "Keep House Varn out of Ford": ("deny", "Ford"),
    "Keep Ford from Birch": ("deny", "Ford"),
    "Drive Birch out of Tor": ("deny", "Tor"),
    "Stop Varn from taking Mill": ("deny", "Mill"),
    "Defend Home against Cedar": ("deny", "Home"),
    "Humble Birch": ("humble", "Birch"),
    "Ruin House Varn, for a broken betrothal": ("humble", "House Varn"),
    "Bring Cedar down": ("humble", "Cedar"),
    "Take revenge on Birch": ("humble", "Birch"),
    "Make Birch pay": ("humble", "Birch"),
    "Make an ally of House Varn": ("ally", "House Varn"),
    "Ally with Cedar": ("ally", "Cedar"),
    "Win over Birch by spring": ("ally", "Birch"),
    "Finish the Dyke": ("build", "The Dyke"),
    "Build The Dyke before the floods": ("build", "The Dyke"),
    "Free Esen": ("free", "Esen Ash"),
    "Rescue Esen Ash from Birch": ("free", "Esen Ash"),
    "Bring Esen home": ("free", "Esen Ash"),
    "Avenge Korr": ("avenge", "Korr Dray"),
    "Avenge Korr on Cedar": ("avenge", "Korr Dray"),
    # These are left to the player.
    "Prosper": None,
    "Do not take Tor": None,
    "Never let Ford fall": None,
    "Take Tor and Keep": None,
    "Take Tor or Moor": None,
    "Take Tor without a fight": None,
    "Take Tor, Keep and Barn": None,
    "Take Tor's grain": None,
    "Take Tor for Cedar": None,
    "Take Tor with the help of Cedar, then humble Birch": None,
    "Burn Tor": None,
    "Protect Cedar": None,
    "Keep Birch happy": None,
    "Keep Birch from Cedar": None,
    "Help Cedar take Tor": None,
    "Break Birch's alliance with Cedar": None,
    "Ally with Cedar against Birch": None,
    "Free Ulla": None,
    "Free Tor from its debts": None,
    "Keep Ford from flooding": None,
    "Avenge Ulla": None,
    "Humble Ash": None,
}


@pytest.fixture(scope="module")
def world():
    more = "/faction House Varn; 1;", "/project Ash; The Dyke; 4"
    return Simulation(
        1, *WORLD, *more, "/fate Esen; captive; Birch", "/fate Korr; dead; Birch"
    ).state


@pytest.mark.parametrize("text", PHRASINGS)
def test_a_goal_is_read_rightly_or_left_to_the_player(world, text):
    goal = read_goal(world, 1, text, wording(CONTENT))
    assert (goal.kind and (goal.kind, world.roster[goal.target])) == PHRASINGS[text]


def test_the_reading_is_always_shown(game):
    assert "Read as: to keep Birch out of Ford" in begun(game).type(
        "/goal Ash; Keep Birch out of Ford"
    )
    assert "yours to judge" in game.type("/faction Ash; 2; Be loved")
    game.type("/achieve Ash")
    assert [
        (it["text"], it["achieved"], it["dropped"])
        for it in game.json["goals"]
        if it["faction"] == "Ash"
    ] == [
        ("Take Tor", None, 0),
        ("Keep Birch out of Ford", None, 0),
        ("Be loved", 0, None),
    ]


def test_a_goal_keeps_its_target_through_a_new_name_and_the_player_picks_the_next(game):
    to_aim(begun(game, "/rename Tor; Highrock"))
    game.type("Seize Highrock", "", "", "6", "", "/set own-dice off")
    finish(game)
    assert game.json["goals"][0] == {
        "faction": "Ash", "text": "Take Highrock", "kind": "hold", "target": "Highrock",
        "set": 0, "achieved": 1, "dropped": None,
    }  # fmt: skip
    assert game.json["characters"][0]["bennies"] == 1
    game.type("/turn")
    assert len(game.dialogue.question.choices) == 3
    second = game.dialogue.question.choices[1].label
    game.type("2")
    assert game.json["factions"][0]["goal"] == second


def test_an_impossible_goal_is_given_up_and_a_near_one_is_warned_of(game):
    begun(game, "/fate Hana; captive; Ash", "/goal Birch; Free Hana", "/goal Cedar; Take Tor")
    assert "Cedar: Take Tor. One step away!" in game.type("/status")
    game.type("/fate Hana; dead", "/meanwhile")
    assert next(it for it in game.json["goals"] if it["text"] == "Free Hana")["dropped"] == 1


def test_a_deadline_ticks_in_any_campaign_and_is_private_until_it_falls(game):
    game.type(*WORLD, "/deadline The thaw; 2; the river takes the bridge", "/meanwhile")
    assert (
        "bridge"
        not in str(game.json["clocks"]) + game.export("markdown").document.partition("Turn")[0]
    )
    game.type("/meanwhile 5")
    assert (game.json["turn"], game.question) == (2, "What happens?")
    game.type("Nobody drowns.")
    assert "The river takes the bridge." in game.export("markdown").document
    assert not game.history.state.stack


def test_a_goal_may_call_a_faction_by_any_word_that_is_its_alone(game):
    game.type("/faction The Bell Syndicate; 2;", "/faction The Bell Guard; 2;", "/faction Ash; 2;")
    assert "humble the Bell Guard" in game.type("/goal Ash; Humble the Guard")
    assert "humble the" not in game.type("/goal Ash; Humble Bell")
    game.type("/rename The Bell Guard; The Watch")
    assert "humble the Bell Syndicate" in game.type("/goal Ash; Humble Bell")


@pytest.mark.parametrize(
    ("line", "goal"),
    [
        ("/rename Tor; Highrock", "Take Highrock from Torvald"),
        ("/merge Tor; Barn", "Take Barn from Torvald"),
        ("/rename Barn; Byre", "Take Tor from Torvald"),
    ],
)
def test_in_a_saga_a_goals_words_follow_a_new_name(game, line, goal):
    begun(game, "/goal Ash; Take Tor from Torvald").type(line)
    *_, latest = (it for it in game.json["goals"] if it["faction"] == "Ash")
    assert game.json["factions"][0]["goal"] == latest["text"] == goal
    assert sum("Torvald" in it["text"] for it in game.json["goals"]) == 1
