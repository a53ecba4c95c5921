"""The three ways in, and lists of names."""

import pytest

from tests.helpers import ARGUING, WAR, Game, regnal


def test_the_first_screen_offers_three_ways_in(tmp_path):
    shown = regnal(tmp_path).stdout
    assert all(way in shown for way in ("1  My own campaign", "2  A rolled saga", "3  The example"))
    assert "The Lamp Tax" in regnal(tmp_path, typed=["3"]).stdout


def test_the_first_way_leads_through_a_hero_a_system_factions_and_places(tmp_path):
    answers = ["Ilsa; a smuggler", "Wits 3", "pbta", "House Varn", "3", "Hold the Mill"]
    answers += ["Reedfolk; 2; Be free", "", "Mill; Varn; Weir", "", "She lands."]
    assert regnal(tmp_path, typed=["1", "Fens", *answers]).returncode == 0
    game = Game(tmp_path, "Fens")
    assert (game.json["system"], game.json["characters"][0]["numbers"][0]["value"]) == ("pbta", 3)
    assert [each["name"] for each in game.json["factions"]] == ["House Varn", "Reedfolk"]
    assert game.json["places"][1]["neighbours"] == ["Weir"] and "She lands." in game.journal


def test_every_step_can_be_skipped_and_undone(game):
    asked = []
    for line in ("/setup", *[""] * 4):
        game.type(line)
        asked.append(game.question)
    assert [each.split()[1] for each in asked[:4]] == ["is", "rules", "factions", "places"]
    assert asked[4] == "" and not game.history.state.roster.entries
    game.type("/undo")
    game.reopen()
    assert game.question == "Which places are there?"


@pytest.mark.parametrize(("length", "turns"), [("", 12), ("6", 6), ("open", None)])
def test_the_second_way_rolls_a_saga_of_that_length(tmp_path, length, turns):
    assert "/mine NAME" in regnal(tmp_path, typed=["2", "", length]).stdout
    assert Game(tmp_path, "Campaign 1").json["saga"]["turns"] == turns


@pytest.mark.parametrize("typed", [["1"], ["2", "Fens", "/quit"], ["2", "Fens", "many"]])
def test_leaving_half_way_makes_no_campaign(tmp_path, typed):
    regnal(tmp_path, typed=typed)
    assert not list(tmp_path.glob("journals/*"))


@pytest.mark.parametrize("between", [", ", "\n"])
def test_every_list_takes_lines_and_names_with_commas(game, between):
    game.type(*WAR, "/faction Pike, Reed and Sons; 1; x", "/character Orne, the Elder; x")
    game.type("/place Port, Old; Varn", "/place Weir; Varn")
    game.type(f"/conflict Feud; Abbey{between}pike, reed and sons; Reedfolk")
    game.type(f"/place Mill; ; Port, Old{between}Weir")
    game.type(f"/offer Varn; Reedfolk; give Port, Old{between}war on Pike, Reed and Sons")
    game.type(f"/showdown The key; Orne, the Elder red{between}Korr red")
    assert game.json["conflicts"][1]["attackers"] == ["Lantern Abbey", "Pike, Reed and Sons"]
    assert game.json["places"][2]["neighbours"] == ["Port, Old", "Weir"]
    assert game.json["offers"][0]["terms"] == ["give Port, Old", "war on Pike, Reed and Sons"]
    assert [each["name"] for each in game.json["characters"]] == ["Orne, the Elder", "Korr"]


def test_a_name_with_a_semicolon_is_one_part_of_a_command(game):
    game.type("/faction", "Salt; Iron", "1", "x", "/fact Salt; Iron; proud")
    assert game.json["factions"][0]["facts"] == ["proud"]


def test_with_no_board_only_a_whole_argument_is_struck(game):
    game.type(*ARGUING, "fog\n~20 spears", "~fog", "", "", "")
    assert game.json["actions"][0]["for"] == ["~20 spears"]


@pytest.mark.parametrize(
    "words", ['"grey rider"', "“grey  rider”", "'grey rider' comes", '"Y RID"']
)
def test_a_phrase_in_quotation_marks_is_found_whole(game, words):
    found = game.type("A **grey** rider comes.", "A rider, grey, comes.", f"/search {words}")
    assert found == "Session 1: A grey rider comes."


def test_correct_changes_the_record_and_no_page(game):
    game.type(*WAR, "/fact Varn; proud", "They are proud.", "/correct proud; vain")
    assert "vain" in game.type("/facts") and game.journal.count("proud") == 2
    assert "whole of a fact" in game.refused("/correct vai; x")
