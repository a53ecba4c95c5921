"""Stakes on an aim or a showdown, zooming in, and rulings."""

import pytest

from regnal.dialogue.completion import completions
from regnal.game.rules.staking import STAKEABLE
from tests.helpers import HERO, WAR

PEOPLE = (
    "/character Perpetua; a poisoner; Varn; agent",
    "/character Nin; a boy; Varn",
    "/character Ashte; a midwife; Reedfolk; leader",
    "/character Odo; her son; Reedfolk; heir",
)
MAP = "/place Varnhold; Varn; Greyford", "/take Reedfolk; Greyford"
POISON = "Send Perpetua to poison the wells of the Reedfolk; 3"
WIN, LOSE = ("", "", "6"), ("", "", "1")  # past the arguments, and then the player's own die


@pytest.fixture
def aiming(game):
    """Returns a function that plays some set-up, and brings an aim to its arguments."""

    def begin(*lines, aim=POISON):
        game.type(*WAR, *PEOPLE, *lines, "/set own-dice on", "/turn", "/next")
        shown = game.type(aim)
        while game.question != "Why might it work?":
            shown = game.type("")
        return shown

    return begin


def facts(game, name):
    things = game.json["factions"] + game.json["characters"] + game.json["places"]
    return next(each["facts"] for each in things if each["name"] == name)


def person(game, name):
    return next(each for each in game.json["characters"] if each["name"] == name)


def relations(game):
    return [each["relation"] for each in game.json["relations"]]


def test_an_aim_with_nothing_at_stake_says_so_once(game, aiming):
    assert aiming().count("Nothing is at stake") == 1
    shown = game.type("/stake /weakness Reed; poisoned wells")
    assert "On success: Weakness of Reedfolk: poisoned wells." in shown
    assert "Nothing is at stake" not in shown and "poisoned" not in game.journal


@pytest.mark.parametrize("board", [(), MAP], ids=["by hand", "on the board"])
@pytest.mark.parametrize("die", [WIN, LOSE])
def test_only_the_stake_on_the_outcome_is_met(game, aiming, board, die):
    aiming(*board)
    game.type("/stake /weakness Reed; poisoned wells", "/stake failure /fate Perp; captive; Reed")
    game.type(*die, "So it goes.")
    assert facts(game, "Reedfolk") == (["poisoned wells"] if die == WIN else [])
    assert person(game, "Perpetua")["captor"] == (None if die == WIN else "Reedfolk")
    said = (
        "Weakness of Reedfolk: poisoned wells."
        if die == WIN
        else "Perpetua is a captive of Reedfolk."
    )
    assert game.json["actions"][0]["changes"] == ["House Varn and Reedfolk are now wary.", said]
    assert not game.history.state.stakes


def test_a_reroll_takes_back_a_stake_and_meets_the_other(game, aiming):
    aiming(*MAP)
    game.type("/stake /take Varn; Greyford", "/stake /fate Ashte; dead")
    game.type("/stake failure /fate Perp; wounded", *WIN)
    assert person(game, "Ashte")["fate"] == "dead" and person(game, "Odo")["office"] == "heir"
    game.type("/reroll", "1", "")
    assert [each["holder"] for each in game.json["places"]].count("Reedfolk") == 1
    assert (person(game, "Ashte")["fate"], person(game, "Ashte")["office"]) == ("free", "leader")
    assert game.json["actions"][0]["changes"][1:] == ["Perpetua is wounded."]
    assert relations(game) == ["wary"]


def test_an_heir_succeeds_once_the_roll_stands(game, aiming):
    aiming(*MAP)
    game.type("/stake /fate Ashte; dead", *WIN, "")
    assert person(game, "Odo")["office"] == "leader"


def test_undo_takes_back_a_stake_and_what_it_changed(game, aiming):
    aiming()
    before = game.everything()
    game.type("/stake /weakness Reed; poisoned wells", *WIN)
    game.type(*["/undo"] * 4)
    assert game.everything() == before and "poisoned" not in game.journal


STAKES = {
    **{it: f"{it} Korr; a scar" for it in ("fact", "strength", "weakness", "secret")},
    "forget": "forget Reed; boats",
    "reveal": "reveal Reed; forged",
    "fate": "fate Korr; exiled",
    "take": "take Varn; Greyford",
    "relation": "relation Varn; Abbey; allied",
    "mark": "mark Health -2; the cold",
    "go": "go The Cistern",
    "thread": "thread Who drank first?",
    "close": "close Doom",
    "clock": "clock Plague; 4",
    "tick": "tick Doom; 2",
    "character": "character Wen; a witness; Abbey; scribe",
    "join": "join Korr; Abbey",
    "appoint": "appoint Nin; heir",
    "tie": "tie Korr; Nin; uncle",
    "bennie": "bennie Korr",
    "give": "give Reed; Abbey; 1",
    "tokens": "tokens Abbey; 0",
    "goal": "goal Varn; Take Greyford",
    "achieve": "achieve Varn",
    "faction": "faction The Dry Folk; 1; Find water",
    "retire": "retire Abbey",
    "conflict": "conflict The Well War; Abbey; Varn",
    "end": "end Fen War; They leave.",
}
RICH = (
    *MAP,
    *HERO,
    "/character Korr; a soldier",
    "/fact Reed; boats",
    "/secret Reed; forged deeds",
)


@pytest.mark.parametrize("command", STAKEABLE)
def test_a_stake_does_what_its_command_does_and_a_reroll_leaves_none_of_it(game, aiming, command):
    def world():
        report = game.json
        kept = (
            "factions",
            "places",
            "characters",
            "threads",
            "clocks",
            "ties",
            "conflicts",
            "goals",
        )
        return {key: report[key] for key in (*kept, "relations")}, repr(
            game.history.state.world.secrets
        )

    aiming(*RICH, "/clock Doom; 4", aim="Hold a feast; 3")
    game.type(*LOSE)
    untouched = world()
    game.type(f"/{STAKES[command]}")
    by_hand = world()
    game.type(*["/undo"] * 4, f"/stake failure /{STAKES[command]}", *LOSE, "/reroll", "6")
    assert world() == untouched != by_hand
    game.type("/reroll", "1", "")
    game.reopen()
    assert world() == by_hand


def test_what_a_reroll_could_not_undo_waits_for_the_narration(game, aiming):
    aiming("/secret Reed; forged deeds")
    game.type("/stake /reveal Reed; forged")
    assert "Once it is told: A secret of Reedfolk comes out" in game.type(*WIN)
    assert "forged" not in game.export("json").document + game.export("markdown").document
    game.type("They find the chest.")
    assert facts(game, "Reedfolk") == ["forged deeds"]


def test_staked_harm_counts_towards_a_goal_only_if_it_lands(game, aiming):
    aiming(*MAP, "/goal Varn; Humble Reedfolk")
    game.type("/stake /weakness Greyford; poisoned wells", *WIN, "/reroll", "1", "")
    goal = game.history.state.goals.current[1]
    assert (goal.blows, relations(game)) == (0, ["wary"])
    game.type("/undo", "/reroll", "6", "")
    assert game.history.state.goals.current[1].blows == 1


def test_staked_harm_beside_a_raid_is_one_blow(game, aiming):
    aiming(*MAP, aim="Raid Reedfolk; 3")
    game.type("/stake /fate Odo; wounded", *WIN, "")
    assert relations(game) == ["wary"]


def test_staked_harm_across_a_pact_is_a_betrayal(game, aiming):
    aiming(*MAP, "/relation Varn; Abbey; allied")
    assert "it betrays Lantern Abbey" in " ".join(game.type("/stake /weakness Abbey; x").split())
    game.type(*LOSE)
    assert "A betrayal" in game.journal and relations(game) == ["hostile"]


def test_a_gift_or_harm_to_oneself_is_no_blow(game, aiming):
    aiming()
    game.type("/stake /strength Reed; clean wells", "/stake /weakness Varn; debts", *WIN)
    assert relations(game) == []


def test_a_stake_keeps_its_meaning_through_new_names(game, aiming):
    aiming()
    game.type("/stake /weakness Reed; poisoned wells", "/rename Reedfolk; The Fenlanders")
    game.type("/faction Reed; 1; Grow", "/fix poisoned; fouled", *WIN)
    assert (facts(game, "The Fenlanders"), facts(game, "Reed")) == (["fouled wells"], [])


def test_a_stake_that_has_become_impossible_lapses_openly(game, aiming):
    aiming()
    game.type("/stake /weakness Abbey; ashes", "/stake /strength Varn; terror")
    assert "lapses. Lantern Abbey is no longer in play" in " ".join(
        game.type("/retire Abbey").split()
    )
    assert "lapses" in game.type(*WIN) and facts(game, "House Varn") == ["terror"]


def test_a_stake_can_be_given_while_spending_and_dropped(game):
    game.type(*WAR, "/turn", "/next", "Hold a feast")
    assert "paid for" in game.refused("/stake /strength Varn; goodwill")
    assert "On success: Strength" in game.type("1", "/stake /strength Varn; goodwill")
    game.type("/stake off", "", "/settle success")
    assert facts(game, "House Varn") == []


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("/stake the wells", "has no command"),
        ("/stake /turn", "cannot be staked"),
        ("/stake perhaps /fact Varn; x", "success, failure or nothing"),
        ("/stake /weakness Zed; x", "No faction, character or place matches"),
        ("/stake /fate Nin; free", "would change nothing"),
        ("/stake /mark Health", "Give the whole command"),
    ],
)
def test_a_bad_stake_is_refused_when_it_is_given(game, aiming, line, problem):
    aiming(*HERO)
    assert problem in game.refused(line)


def test_a_bare_stake_asks_and_takes_a_command_as_its_answer(game, aiming):
    aiming()
    game.type("/stake", "/weakness Reed")
    assert game.question == "At stake: What is now true of Reedfolk?"
    assert "Some words are needed" in game.refused("")
    game.reopen()
    assert "On success: Weakness of Reedfolk: sick" in game.type("sick")
    assert facts(game, "Reedfolk") == []


def test_tab_offers_stakes_from_the_names_in_the_aim(game, aiming):
    aiming("/fate Nin; captive; Reed", "/thread Where is Nin?", aim="Send Perpetua for Nin; 3")
    offered = [each.line for each in completions(game.dialogue, "/stake ")[1]]
    assert {"success /fate Nin; free", "failure /fate Perpetua; captive; Reedfolk"} <= {*offered}
    for line in (each for each in offered if "/fate" in each):
        game.type(f"/stake {line}", "/undo")
    assert [each.line for each in completions(game.dialogue, "/stake /fate Nin; wo")[1]] == [
        "wounded"
    ]


@pytest.mark.parametrize("board", [(), MAP], ids=["by hand", "on the board"])
def test_a_showdown_meets_its_winners_stake(game, board):
    game.type(*WAR, *PEOPLE, *board, "/goal Varn; Humble Reedfolk", "/set own-dice on")
    assert "Nothing is at stake" in game.type("/showdown Who holds the well?; Perpetua, Korr")
    assert "who must win" in game.refused("/stake /fact Varn; x")
    game.type("/stake Perpetua /fate Odo; captive; Varn", "/stake Korr /fate Perpetua; dead")
    assert "If Korr wins: Perpetua is dead." in game.reopen()
    game.type("red", "red", "AS", "It is over.")
    assert (person(game, "Odo")["fate"], person(game, "Perpetua")["fate"]) == ("captive", "free")
    assert game.json["showdowns"][0]["changes"] == ["Odo is a captive of House Varn."]
    assert relations(game) == ["wary"] and game.history.state.goals.current[1].blows == 1


def test_a_showdown_with_its_colours_given_says_so_and_takes_a_stake_later(game):
    game.type(*WAR, "/set own-dice on")
    assert game.type("/showdown The ford; Korr red, Sable red").count("Nothing is at stake") == 1
    game.type("/stake Sable /strength Sable; the ford", "2H", "", "KH", "", "")
    assert facts(game, "Sable") == ["the ford"]


@pytest.mark.parametrize("tokens", [(), ("red", "red")])
def test_a_cancelled_showdown_leaves_no_stake_for_the_next(game, tokens):
    game.type(
        "/showdown The ford; Korr, Sable", "/stake Korr /fate Sable; dead", *tokens, "/cancel"
    )
    assert game.history.state.stakes == []


def test_zooming_makes_text_story_and_keeps_the_arguments(game, aiming):
    aiming(*HERO)
    game.type("the night is dark", "/zoom", "She lifts the lid.", "/try 2; Pour it", "")
    assert "Send Perpetua" in game.reopen(days=90) and game.question == "Zoomed in"
    game.type("/zoom")
    assert game.dialogue.question.aside.startswith("1 for")
    game.type("/zoom", "/settle failure", "A dog barks.")
    action = game.json["actions"][0]
    assert (action["die"], action["ruled"], action["success"]) == (None, True, False)
    assert (action["for"], action["narration"]) == (["the night is dark"], "A dog barks.")
    for detail, words in {
        "full": "Ruled by the player",
        "report": "as ruled",
        "summary": "ruled",
    }.items():
        assert words in game.export("markdown", sessions="all", detail=detail).document
    assert "d: +[the night is dark] ruled by the player -> Fail" in game.export("lonelog").document


def test_a_ruling_makes_a_move_and_can_replace_a_die(game, aiming):
    aiming(*MAP, aim="Seize Greyford; 3")
    game.type(*LOSE, "/settle success")
    assert "no die" in game.refused("/reroll") and "already" in game.refused("/settle success")
    assert "(the 1 is set aside" in game.journal
    assert {each["holder"] for each in game.json["places"]} == {"House Varn"}
    assert game.json["actions"][0]["ruled"]


def test_a_ruling_is_kept_though_the_leader_died_in_the_scene(game, aiming):
    aiming(*MAP)
    game.type("/zoom", "/fate Perpetua; dead", "/settle success")
    assert game.question == "What happens?" and game.json["actions"][0]["success"]


@pytest.mark.parametrize(
    ("lines", "success"),
    [
        (["/try 2", "6 1 1"], True),
        (["/try 2", "3 1 9"], True),
        (["/try 2", "1 9 9"], False),
        (["/join Teshel; Reed", "/try 2", "6 1 1"], False),
        (["/showdown The well; Perpetua red, Odo red", "AS", ""], True),
        (["/showdown The well; Odo red, Perpetua red", "AS", ""], False),
    ],
)
def test_a_bare_settle_offers_the_last_result_for_the_side_that_acts(game, aiming, lines, success):
    aiming(*HERO)
    game.type("/zoom", *lines, "/settle", "")
    assert game.json["actions"][0]["success"] == success


def test_settle_changes_a_try_as_burning_momentum_does(game):
    game.type(*HERO, "/set own-dice on", "/try wits; Leap", "1 9 9", "/mark Momentum -2")
    assert "choose strong hit, weak hit or miss" in game.refused("/settle perhaps")
    game.type("/settle weak")
    [tried] = game.json["tries"]
    assert (
        tried | {"dice": [1, 9, 9], "outcome": "weak hit", "grade": "partial", "ruled": True}
        == tried
    )
    assert "Ruled by the player: **Teshel**, Leap" in game.journal and "**miss**" in game.journal
    assert "nothing to settle" in game.type("? Is it far?", "") + game.refused("/settle miss")


def test_straight_after_a_try_settle_means_the_try_and_then_the_action(game, aiming):
    aiming(*HERO)
    assert "still waits" in game.type("/zoom", "/try 2", "1 9 9", "/settle success")
    assert game.json["tries"][0]["outcome"] == "strong hit" and not game.json["actions"]
    game.type("/settle success")
    assert game.json["actions"][0]["ruled"]


@pytest.mark.parametrize("line", ["/zoom", "/settle success", "/stake /fact Varn; x"])
def test_they_are_refused_with_no_action_waiting(game, line):
    game.type(*WAR, "/turn")
    assert game.refused(line)


@pytest.mark.parametrize(
    ("aim", "move", "change"),
    [
        ("Free Nin", "rescue", "Nin is free."),
        ("Capture Odo", "capture", "Odo is a captive of House Varn."),
    ],
)
def test_rescuing_and_capturing_are_moves(game, aiming, aim, move, change):
    aiming(*MAP, "/fate Nin; captive; Reed", aim=f"{aim}; 3")
    game.type(*WIN)
    action = game.json["actions"][0]
    assert (action["move"], action["changes"][0]) == (move, change)
    game.type("/reroll", "2")
    assert (person(game, "Nin")["fate"], person(game, "Odo")["fate"]) == ("captive", "free")


def test_in_a_showdown_inside_a_scene_a_stake_must_say_which_it_is_on(game, aiming):
    aiming()
    game.type("/zoom", "/showdown The well; Perpetua red, Odo red")
    assert "who must win" in game.refused("/stake /fate Odo; wounded")
    assert "On success: Odo is wounded." in game.type("/stake success /fate Odo; wounded")


def test_a_try_from_an_earlier_action_is_neither_changed_nor_offered(game):
    game.type(*WAR, *HERO, "/turn", "/next", "Open the gate; 1", "Burn the barns; 2")
    game.type("/try 9; Pick the lock", "Click.", "/zoom", "/settle success", "", "/settle")
    before = game.json["tries"]
    assert game.dialogue.question.aside == "success or failure"
    game.type("/cancel")
    assert "success or failure" in game.refused("/settle miss")
    assert game.json["tries"] == before


def test_a_staked_secret_is_announced_without_its_words(game, aiming):
    aiming("/sheet Varn; Gold 3")
    game.type("/stake /mark Varn Gold -1")
    shown = " ".join(game.type("/stake /secret Odo; is a spy").split())
    assert "(−1). Something private changes." in shown and "spy" not in shown


def test_a_stake_given_twice_or_dropped_twice_is_refused(game, aiming):
    aiming()
    game.type("/stake /fate Odo; dead")
    assert "at stake already" in game.refused("/stake /fate Odo; dead")
    game.type("/stake off")
    assert "none to drop" in game.refused("/stake off")


@pytest.mark.parametrize(
    ("board", "aim", "stake"),
    [
        ((), "Free Nin; 3", "/stake /fate Nin; free"),
        ((), "Kidnap Odo; 3", "/stake /fate Odo; captive; House Varn"),
        (MAP, "Send Perpetua to rescue Nin; 3", "/stake /fate Nin; free"),
    ],
)
def test_a_rescue_or_a_capture_that_is_no_move_is_shown_its_stake(game, aiming, board, aim, stake):
    assert stake in " ".join(aiming(*board, "/fate Nin; captive; Reed", aim=aim).split())
    game.type(stake, *WIN)
    assert person(game, stake.split()[2].rstrip(";"))["fate"] == stake.split("; ")[1]
