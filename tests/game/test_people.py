import pytest

from tests.game.helpers import begun, finish, person, to_aim
from tests.helpers import WAR, Game


def test_offices_ties_and_fates_are_the_players_ruling_in_any_campaign(game):
    game.type(*WAR, "/character Esen;", "/character Korr;", "/join Esen; Varn", "/join Korr; Varn")
    game.type("/appoint Esen; HEIR", "/appoint Korr; heir", "/tie Esen; Korr; debtor")
    game.type("/fate Esen; cap; Reed")
    assert [(it["office"], it["fate"], it["captor"]) for it in game.json["characters"]] == [
        (None, "captive", "Reedfolk"),
        ("heir", "free", None),
    ]
    assert game.json["ties"] == [{"from": "Esen", "to": "Korr", "text": "debtor"}]
    assert game.json["saga"] is None
    assert "Esen of House Varn: held by Reedfolk" in game.type("/recap")
    assert "belongs to House Varn" in game.refused("/fate Korr; captive; Varn")


def test_whoever_is_named_leads_and_their_facts_come_first(game):
    to_aim(begun(game))
    shown = game.type("Storm Tor under Korr")
    assert "#1 Korr Dray: a gift for sieges" in shown
    game.type("1", "", "", "4", "")
    assert (game.json["actions"][0]["led_by"], game.json["actions"][0]["cost"]) == ("Korr Dray", 2)


@pytest.mark.parametrize("fate", ["dead", "captive", "exiled"])
def test_the_lost_lead_nothing_and_are_argued_for_nobody(game, fate):
    to_aim(begun(game))
    game.type(f"/fate Korr; {fate}")
    assert f"Korr Dray is {fate}" in game.refused("Storm Tor under Korr")
    assert "sieges" not in game.type("Storm Tor") + game.type("/facts")


def test_someone_lost_before_the_roll_does_not_lead_it(game):
    to_aim(begun(game))
    game.type("Storm Tor under Korr", "/fate Korr; captive; Birch", "", "", "4", "")
    assert game.json["actions"][0]["led_by"] is None


def test_a_natural_one_hurts_the_players_people_but_never_kills_and_a_reroll_mends_it(tmp_path):
    fates = set()
    for seed in range(10):
        game = Game(tmp_path / str(seed), seed=seed)
        to_aim(begun(game))
        game.type("Storm Tor under Korr", "", "", "1")
        fates.add(person(game, "Korr")["fate"])
        game.type("/reroll", "2")
        assert person(game, "Korr")["fate"] == "free"
    assert {"wounded", "captive"} <= fates <= {"wounded", "captive", "free"}


def test_in_a_rolled_world_the_heir_follows_and_then_a_newcomer(game):
    def leader():
        return next(it["name"] for it in game.json["characters"] if it["office"] == "leader")

    game.type("/saga")
    first, heir, *others = (each["name"] for each in game.json["characters"])
    game.type(f"/fate {first}; dead")
    assert leader() == heir
    game.type(f"/fate {heir}; exiled")
    newcomer = game.json["characters"][-1]
    assert newcomer["office"] == "leader" and newcomer["name"] not in others
    line = f"Led by {first}, then {heir}, then {newcomer['name']}"
    assert line in " ".join(game.type(f"/dossier {newcomer['faction']}").split())
    game.type("/undo")
    assert leader() == heir


def test_a_turn_is_dated_by_the_calendar_and_the_reign_unless_the_player_dates_it(game):
    begun(game).type("/meanwhile 4", "/turn")
    assert "## Turn 5: Spring, in the second year of Ulla Ash" in game.journal
    finish(game)
    game.type("/turn Thaw")
    assert "## Turn 6: Thaw" in game.journal


def test_a_first_name_in_a_cast_is_the_person_who_has_it(game):
    people = len(begun(game).json["characters"])
    game.type("/fate Osk; dead")
    assert "Osk Fenn is dead" in game.refused("/showdown Who?; Korr, Osk")
    game.type("/showdown Who?; Korr red, Quill")
    assert len(game.json["characters"]) == people and game.question == "What does Korr Dray do?"


def test_merging_and_renaming_keep_offices_and_ties(game):
    begun(game).type("/character The Marshal;", "/tie The Marshal; Osk; twin")
    game.type("/merge Korr; The Marshal", "/rename Osk; Oskar", "/fix twin; double")
    assert person(game, "The Marshal")["office"] == "marshal"
    assert {"from": "The Marshal", "to": "Oskar", "text": "double"} in game.json["ties"]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("lines", [["/saga"], ["/genre kingdoms", "/realm 9"]])
def test_nobody_bears_the_name_of_another_factions_house(tmp_path, seed, lines):
    game = Game(tmp_path, seed=seed)
    game.type(*lines)
    world = game.json
    for who in world["characters"]:
        others = " ".join(it["name"] for it in world["factions"] if it["name"] != who["faction"])
        assert who["name"].split()[-1] not in others


def test_a_star_after_the_players_story_marks_what_it_told_though_rivals_have_acted_since(game):
    to_aim(begun(game))
    game.type("/tokens Cedar; 2", "Storm Tor", "", "", "2", "They are thrown back.")
    assert game.json["actions"][-1]["faction"] == "Cedar"
    assert "Starred: Ash failed in an aim: Storm Tor" in game.type("/star")
    assert "No longer starred: Ash failed in an aim: Storm Tor" in game.type("/star")


def test_two_leaders_who_are_one_person_have_one_reign(game):
    begun(game).type("/appoint Esen; leader", "/merge Ulla; Esen")
    assert "Led by Esen Ash." in game.type("/dossier Ash")
    assert "Only people and places" in game.refused("/merge Cedar; Birch")


def test_the_epilogue_says_when_a_leader_ended_as_a_captive(game):
    begun(game, "/fate Ulla; captive; Birch").type("/epilogue", "")
    assert "But Ulla Ash was a captive" in game.json["saga"]["epilogue"]
    assert "But Quill" not in game.json["saga"]["epilogue"]


def test_a_fate_is_told_once_in_the_epilogue_and_in_a_chapters_close(game):
    begun(game, "/relation Ash; Birch; hostile").type("/fate Korr; captive; Birch")
    close = game.export("markdown", detail="chapter").document.partition("in the balance")[2]
    assert close.count("Korr Dray") == 1
    game.type("/meanwhile", "/fate Esen; dead", "/epilogue", "")
    assert game.json["saga"]["epilogue"].count("Esen Ash, heir of Ash,") == 1
