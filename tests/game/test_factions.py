from itertools import product

import pytest

from tests.helpers import ARGUING, WAR

NEEDS = {-3: 6, -2: 6, -1: 5, 0: 4, 1: 3, 2: 2, 3: 2}
CHANCE = {-3: 17, -2: 17, -1: 33, 0: 50, 1: 67, 2: 83, 3: 83}


def tokens(game):
    return [faction["tokens"] for faction in game.json["factions"]]


@pytest.mark.parametrize(("pros", "cons", "die"), list(product(range(4), range(4), range(1, 7))))
def test_every_mix_of_arguments_and_die(game, pros, cons, die):
    game.type("/set own-dice on", *ARGUING, *"abc"[:pros], *[""] * (pros < 3), *"xyz"[:cons])
    assert game.question == "Why might it fail?"
    assert f"needs {NEEDS[pros - cons]}" in game.dialogue.question.aside
    assert f"{CHANCE[pros - cons]}%" in game.dialogue.question.aside
    shown = game.type("", str(die))
    (action,) = game.json["actions"]
    assert (len(action["for"]), len(action["against"]), action["die"]) == (pros, cons, die)
    assert action["success"] == (die >= NEEDS[pros - cons])
    assert ("natural" in shown) == (die in (1, 6))


def test_a_newcomer_is_led_through_set_up(game):
    game.type("/turn Thaw", "Varn", "", "Hold", "Reedfolk", "1", "", "", "Fen War", "varn", "reed")
    assert game.question == "Scenes"
    assert "## Turn 1: Thaw" in game.journal
    assert tokens(game) == [2, 1]


@pytest.mark.parametrize(
    ("before", "line", "cause"),
    [
        ((), "/next", "no turn"),
        ((), "/reroll", "no fresh die"),
        ((), "/cancel", "nothing to cancel"),
        ((), "/faction X; 4; goal", "1 to 3"),
        ((), "/conflict X; Varn; Varn", "both sides"),
        ((), "/conflict X; Nobody; Varn", "House Varn"),
        ((), "/conflict X; n; Reedfolk", "could be House Varn or Lantern Abbey"),
        ((), "/retire Varn", "alone on its side"),
        ((), "/rename Varn; reedfolk", "already"),
        (("/turn",), "/turn", "still under way"),
        (("/turn",), "/give Abbey; Varn; 2", "holds 1"),
        (("/turn",), "/give Abbey; Abbey; 1", "itself"),
        (("/turn", "/next"), "/next", "scenes are over"),
        (("/turn", "/next"), "Raid; 4", "3 tokens left"),
        (("/turn", "/next"), "Raid; 0", "1 to 3"),
        (("/turn", "/next", "Raid; 3"), "a; b; c; d", "fourth argument for"),
        (("/turn", "/next", "Raid; 3", "-a; b; c"), "d", "fourth argument against"),
        (("/turn", "/next", "Raid; 3"), "#9", "no fact"),
        (("/set own-dice on", "/turn", "/next", "Raid; 3", "", ""), "7", "1 to 6"),
        (("/turn", "/next", "Raid; 3", "", "", "Told."), "/reroll", "no fresh die"),
    ],
)
def test_wrong_answers_change_nothing(game, before, line, cause):
    game.type(*WAR, *before)
    assert cause in game.refused(line)


def test_the_question_follows_the_last_side_used(game):
    game.type(*ARGUING, "- mud; + horses")
    assert game.question == "Why might it work?"
    game.type("- rain", "+ luck; numbers", "")
    action = game.json["actions"][0]
    assert (action["for"], action["against"]) == (["horses", "luck", "numbers"], ["mud", "rain"])


@pytest.mark.parametrize(("setting", "expected"), [("off", [3, 2, 1]), ("on", [6, 4, 2])])
def test_unspent_tokens(game, setting, expected):
    game.type(*WAR, f"/set carry-over {setting}", "/turn", "/next", "", "", "", "", "/turn")
    assert tokens(game) == expected
    assert ("3 tokens lapsed" in game.journal) == (setting == "off")


def test_mid_turn_a_new_faction_is_paid_and_a_new_income_waits(game):
    game.type(*WAR, "/turn", "/faction Varn Guard; 2; x", "/faction house varn; 1;")
    assert tokens(game) == [3, 2, 1, 2]
    assert (
        game.json["factions"][0] | {"income": 1, "goal": "Hold Greyford"}
        == game.json["factions"][0]
    )


def test_a_finished_phase_never_reopens(game):
    game.type(*WAR, "/turn", "/next", "", "/conflict Feud; Abbey; Varn")
    assert game.question == "What will Reedfolk attempt?"
    assert "defending against Lantern Abbey" in game.type("")


def test_a_conflict_opened_while_resolving_joins_the_phase(game):
    game.type(*ARGUING, "/conflict Feud; Abbey; Varn", "/tokens Varn; 2", "", "", "")
    assert game.question == "What will Lantern Abbey attempt?"


def test_a_gift_does_not_take_the_question_away(game):
    game.type(*WAR, "/conflict The Fen War; Varn, Abbey; Reedfolk", "/turn", "/next", "Raid; 3")
    game.type("/give Reedfolk; Varn; 1")
    assert game.question == "What will Lantern Abbey attempt?"
    game.type("")
    assert game.question == "What will House Varn attempt?"


def test_a_paid_action_resolves_after_its_conflict_is_settled(game):
    game.type(*ARGUING, "/end fen; Peace.", "", "", "Too late.")
    assert game.json["actions"][0]["narration"] == "Too late."
    assert game.question == ""


def test_a_neutral_that_fights_elsewhere_is_reminded(game):
    game.type(*WAR, "/conflict Feud; Abbey; Reedfolk", "/conflict Tolls; Reedfolk; Abbey")
    assert "bystander" in game.type("/turn", "/next", *[""] * 6)
    game.type("Meddle; 3")
    assert "fights in The Fen War" in game.refused("fen")
    game.type("", "", "", "")
    assert game.json["actions"][0]["conflict"] is None


def test_an_answer_made_wrong_by_a_command_is_asked_again(game):
    game.type(*WAR, "/turn", "/give Abbey; Varn", "/retire Abbey")
    assert game.question == "Who gives?"


def test_cancel_drops_only_this_actions_arguments(game):
    game.type(*ARGUING, "a; - b", "/cancel", "c", "", "")
    assert (game.json["actions"][0]["for"], game.json["actions"][0]["against"]) == (["c"], [])


def test_a_reroll_is_visible(game):
    game.type("/set own-dice on", *ARGUING, "", "", "1", "/reroll", "6", "Done.")
    assert game.json["actions"][0]["die"] == 6
    assert "the 1 is set aside" in game.journal
    assert game.export("markdown", detail="summary").document.count("Seize Greyford") == 1


def test_a_suggestion_names_a_rival_and_can_be_paid_for(game):
    game.type(*WAR, "/turn", "/next")
    suggestions = set()
    for _ in range(20):
        game.type("/suggest")
        suggestions.add(game.reply.prefill)
    assert len(suggestions) > 10
    for line in suggestions:
        assert "Reedfolk" in line and "to hold Greyford" in line
        game.type(line, "/undo")


def test_a_half_declared_action_and_a_change_of_tokens(game):
    game.type(*WAR, "/turn", "/next", "Raid", "/give Varn; Abbey; 2")
    assert game.question == "How many tokens does it cost?"
    assert '"Raid" is dropped' in game.type("/tokens Varn; 0")
