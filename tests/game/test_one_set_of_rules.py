"""The board has the same rules with a saga or without, for the player and for rivals."""

import pytest

from tests.game.helpers import WORLD, begun, finish, holder, person, write


@pytest.fixture
def board(game):
    game.type(*WORLD)
    return game


def to_phase(game, phase):
    """Opens a turn in which no rival has a token, and passes until Ash is asked in that phase."""
    game.type("/conflict Their War; Birch; Cedar", "/turn", "/tokens Birch; 0", "/tokens Cedar; 0")
    for id in list(game.history.state.realm.conflicts)[1:]:
        game.type(f"/end {game.history.state.roster[id]}; Peace.")
    game.type("/set own-dice on", "/next")
    while game.history.state.realm.turn.phase != phase:
        game.type("")
    assert game.question == "What will Ash attempt?"


def test_a_move_is_not_asked_for_its_cost_or_conflict_and_is_led_by_whoever_it_names(board):
    to_phase(board, "attackers")
    board.type("Seize Tor under Korr")
    assert board.question == "Why might it work?"
    board.type("", "", "6", "")
    action = board.json["actions"][0]
    assert (action["cost"], action["led_by"]) == (2, "Korr Dray")


def test_a_goal_is_noticed_and_another_is_offered(board):
    to_phase(board, "attackers")
    board.type("Seize Tor", "", "", "6", "")
    assert not board.history.state.stack and board.json["goals"][0]["achieved"] == 1
    board.type("/turn")
    assert board.question == "What is the next goal of Ash?"


def test_a_goal_that_the_set_up_made_true_must_still_be_kept(game):
    game.type("/faction Ash; 2; Hold Tor", "/faction Birch; 2;", "/place Home; Ash; Tor")
    game.type("/place Tor; Ash", "/conflict The War; Ash; Birch", "/turn")
    finish(game)
    assert game.json["goals"][0]["achieved"] is None
    assert "must hold to the end of turn 4" in " ".join(game.type("/status").split())


def test_a_faction_that_never_had_a_goal_is_not_asked_for_one(board):
    board.type("/faction Dale; 1;", "/turn")
    assert board.question == "Scenes"


def test_a_showdown_over_a_place_has_a_prize(board):
    shown = board.type("/set own-dice on", "/showdown Seize Tor; Korr red, Osk red")
    assert "If Korr Dray wins: Tor passes to Ash" in shown
    board.type("AS", "")
    assert holder(board, "Tor") == "Ash"


def test_any_word_of_a_name_in_a_cast_means_that_person(board):
    board.type("/character Mother Ashte;", "/showdown Who prevails?; Ashte red, Dray red")
    assert "Cast: Mother Ashte (red), Korr Dray (red)" in board.journal
    board.type("/cancel")
    assert "Ulla Ash or Esen Ash" in board.refused("/showdown Who prevails?; Ash, Korr")


def test_an_heir_succeeds_but_nobody_is_invented_without_a_saga(board):
    board.type("/fate Ulla; dead")
    assert person(board, "Esen")["office"] == "leader"
    board.type("/fate Esen; dead", "/meanwhile")
    assert len(board.json["characters"]) == 6


def test_the_players_first_strike_opens_a_war_that_the_other_can_answer(board):
    to_phase(board, "attackers")
    board.type(
        "/tokens Birch; 2", "/conflict Their War; Cedar; Birch", "Seize Tor", "", "", "1", ""
    )
    war = board.json["conflicts"][-1]
    assert (war["attackers"], war["defenders"]) == (["Ash"], ["Birch"])
    finish(board)
    assert "defenders" in [it["phase"] for it in board.json["actions"] if it["faction"] == "Birch"]


def test_a_neutral_strikes_nobody_but_may_take_unheld_land(board):
    board.type("/place Heath; nobody; Home")
    to_phase(board, "neutrals")
    offered = [it.line for it in board.dialogue.question.choices if it.group in ("seize", "harm")]
    assert offered == ["Seize Heath"]
    assert "Tor" not in board.type("/suggest").replace("and Tor", "")
    assert "A neutral strikes nobody" in " ".join(board.type("Seize Tor").split())
    board.type("no", "Seize Heath; 2", "", "", "6", "")
    assert (holder(board, "Tor"), holder(board, "Heath")) == ("Birch", "Ash")


def test_a_defender_strikes_only_those_it_is_at_war_with(board):
    board.type("/mine Birch", "/mine Cedar", "/conflict The War; Birch; Ash", "/turn", "/next", "")
    assert "at war with" in " ".join(board.type("Seize Moor").split())
    board.type("Seize Tor")
    assert board.question == "Why might it work?"


def test_a_number_is_argued_on_the_side_where_it_is_listed(board):
    board.type("/strength Tor; a deep ditch")
    to_phase(board, "attackers")
    board.type("Seize Tor under Korr")
    numbers = {it.label: it.target[1:] for it in board.dialogue.question.choices}
    board.type(f"{numbers['a deep ditch']} {numbers['a gift for sieges']}")
    assert board.question == "Why might it work?"
    board.type("", "", "6")
    action = board.json["actions"][0]
    assert action["for"] == ["a gift for sieges"] and "a deep ditch" in action["against"]


def test_meanwhile_warns_that_the_players_faction_stands_idle(board):
    assert "! Ash spent no tokens" in board.type("/meanwhile")
    assert "spent no tokens" not in board.type("/rival Ash", "/meanwhile")


def test_meanwhile_says_when_a_goal_that_was_reached_no_longer_holds(game):
    game.type("/faction Ash; 1; Keep Birch out of Mound", "/faction Birch; 3; Take Mound")
    game.type("/place Mound; Ash", "/place Keep; Birch", "/rival Birch; warlike")
    write(game, "tempers.toml", "[tempers.warlike]\nweights = { seize = 0, harm = 0 }")
    game.type("/meanwhile 3", "/place Mound; ; Keep")
    (game.home.tables / "tempers.toml").unlink()
    game.type("/strength Mound; high walls", "/strength Mound; a deep moat")
    news = " ".join(game.type("/meanwhile 12").split())
    assert holder(game, "Mound") == "Birch"
    assert "Keep Birch out of Mound. That was in turn 4, and no longer holds." in news


def test_turns_are_counted_from_the_campaigns_start(board):
    board.type("/meanwhile 3", "/saga 9")
    assert "After turn 3 of 12." in board.type("/status")


def test_a_situation_that_cannot_be_paid_for_is_refused(game):
    begun(game, "/secret Ash; the heir is a changeling")
    assert "costs 1 token more than you have" in game.refused("/situation the-confidant")


def test_a_verb_that_another_move_has_is_named_as_the_cause(board):
    rule = 'target = "enemy"\neffects = ["weakness target"]\nverbs = ["raid"]\n'
    words = 'aims = ["Raid {target}"]\nsuccess = ["Done."]\nfailure = ["Not done."]\n'
    write(board, "moves.toml", f"[pillage]\n{rule}{words}")
    assert "use another verb for pillage, or take this one out of harm" in board.refused("/turn")


def test_a_date_never_names_a_leader_by_a_title_alone(game):
    begun(game, "/rename Ulla Ash; Abbess Tench").type("/turn")
    assert game.history.state.turn_title.endswith("of Abbess Tench")
