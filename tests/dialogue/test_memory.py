"""Facts, the recap, dossiers and search."""

import pytest

from tests.helpers import ARGUING, WAR

QUIET_TURN = ("/turn", "/next", "", "", "", "")


def flat(text):
    return " ".join(text.split())


def test_a_fact_from_turn_1_is_used_in_turn_3(game):
    game.type(*ARGUING, "", "", "/fact Varn; the knights are cut off", "", "", "", "", *QUIET_TURN)
    game.type("/rename Varn; House Korr")
    game.reopen(days=90)
    shown = game.type("/turn", "/next", "", "Retake Greyford; 2")
    assert "Goal: Keep the fens free\n  #1 House Korr: the knights are cut off" in shown
    game.type("#1", "", "", "/forget Korr; knights")
    assert game.json["actions"][1]["for"] == ["the knights are cut off"]
    dossier = flat(game.type("/dossier korr"))
    assert "the knights are cut off (struck in turn 3)" in dossier
    assert "From turn 1, after House Korr: Seize Greyford" in dossier
    assert "Argued in turn 3, for Reedfolk: Retake Greyford" in dossier
    assert game.json["factions"][0]["facts"] == []


def test_facts_are_numbered_oldest_first_and_bystanders_left_out(game):
    game.type(*WAR, "/fact Reedfolk; one", "/fact Abbey; aside", "/fact Varn; two")
    game.type("/turn", "/next", "Raid; 3", "#2; - #1", "")
    assert (game.json["actions"][0]["for"], game.json["actions"][0]["against"]) == (
        ["two"],
        ["one"],
    )


def test_threads_clocks_and_characters(game):
    game.type("/character Ode; an abbess", "/fact Ode; owes a debt", "/thread Who paid?")
    game.type("/clock Doom; 4", "/tick doom", "/tick doom; 2", "/thread Why?", "/close why")
    status = game.type("/status")
    assert "Doom ●●●○" in status and "Ode · an abbess · owes a debt" in status
    assert "Who paid?" in status and "Why?" not in status
    assert game.json["clocks"] == [{"name": "Doom", "size": 4, "filled": 3}]
    assert "1 to 100" in game.refused("/clock Nothing; 0")
    assert "the time has come" in game.type("/tick doom; 9")


def test_the_recap_tells_a_returning_player_all(game):
    game.type(*ARGUING, "/say The knights ride.", "horses; - mud", "/quit Ode is lying")
    game.edit("ride.", "ride at dawn.")
    recap = flat(game.reopen(days=95))
    for words in (
        "3 months ago",
        "Ode is lying",
        "The knights ride at dawn.",
        "House Varn attacking Reedfolk",
        "Reedfolk ●● goal: Keep the fens free",
        "For: horses Against: mud",
        "Why might it fail?",
    ):
        assert words in recap


@pytest.mark.parametrize("height", [24, 34, 50])
def test_a_crowded_campaign_still_fits(game, height):
    names = [f"The Grand Faction of Place {letter}" for letter in "ABCDEFGHIJKL"]
    game.type(*(f"/faction {name}; 1; Rule all the land between the two seas" for name in names))
    game.type(*(f"/conflict War {n}; {names[2 * n]}; {names[2 * n + 1]}" for n in range(6)))
    game.type(*(f"/fact {names[n % 12]}; lasting thing {n}, {'so long ' * 9}" for n in range(100)))
    prompt = game.type("/turn", "/next", *["Raid"] * 6).splitlines()
    assert len(prompt) <= 15 and max(map(len, prompt)) <= 80
    assert len(game.type("/facts").split("#")) == 19
    game.screen.size = lambda: (80, height)
    recap = game.type("/recap").splitlines()
    assert len(recap) <= height - 4 and max(map(len, recap)) <= 80
    assert "/status" in recap[-1]
    assert all(name in game.type("/status") for name in names)


def test_search_reads_the_edited_journal_newest_first(game):
    game.type(*WAR, "Françoise rides.", "/turn", "/session", "/next", "", "", "", "", "/session")
    game.type("A rider comes.")
    game.edit("A rider", "FRANCOISE")
    assert game.type("/search françoise").splitlines() == [
        "Session 3, turn 1: FRANCOISE comes.",
        "Session 1: Françoise rides.",
    ]
    assert "Nothing" in game.type("/search rider")


def test_dossiers_of_a_conflict_and_a_character(game):
    game.type("/set own-dice on", *ARGUING, "", "", "6", "", "/end fen; Peace at last.")
    game.type("/showdown Who rules?; Ode red, Korr red", "AS", "")
    assert "1 of 1 action succeeded" in game.type("/dossier fen")
    assert "Peace at last." in game.type("/dossier fen")
    assert "the final word in 1 of 1 showdown" in game.type("/dossier ode")


def test_a_fact_typed_late_is_credited_to_the_action_that_it_came_from(game):
    game.type(*ARGUING, "", "", "", "Flood the causeway; 2", "", "", "")
    game.type("/fact Varn; holds the bridge", "/fact Varn; cut off from the causeway")
    assert [fact["after"] for fact in game.json["facts"]] == [
        "Seize Greyford",
        "Flood the causeway",
    ]
    assert "after House Varn: Seize Greyford" in game.type("/dossier Varn")


def test_the_recap_leads_with_what_changed_the_world_and_cuts_no_line(game):
    game.type("/realm", "/meanwhile 6", "/showdown Who pays?; Korr red, Ode red", "", "", "")
    game.reopen(days=90)
    game.screen.size = lambda: (80, 24)
    lines = game.type("/recap").splitlines()
    assert (
        lines[2].startswith("Changed    Ode had the final word in a showdown: “Who pays?”")
        and "final word" in lines[2]
    )
    assert any(" took " in line for line in lines[3:7])
    assert len(lines) <= 20 and not any(line.endswith("…") for line in lines)
