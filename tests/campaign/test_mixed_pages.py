"""A page from one copy of a campaign, beside the data of another."""

import re
import shutil

import pytest

from regnal.campaign.check import findings
from regnal.text.refusal import Refusal
from tests.helpers import WAR, Game

BEGUN = ("/set own-dice on", *WAR, "/turn", "/next")
GRANARY = ("Burn the granary; 3", "", "", "5", "")
APART = {
    "another aim and die": (GRANARY, ("Bribe the ferryman; 3", "", "", "2", "")),
    "other questions": (("? Rain?", "12"), ("? Is the ford guarded?", "80")),
    "two other dice": (("/roll d20", "3") * 2, ("/roll d20", "17") * 2),
    "only the story": (("/say Rain.",), ("/say Snow.",)),
    "a roll against story": (GRANARY, ("/say Nothing stirs.",)),
    "other commands": (
        ("/place Tor; Varn", "/clock Flood; 4"),
        ("/thread Who told?", "/secret Varn; x", "/character Ode; a nun"),
    ),
}


def played_apart(tmp_path, theirs, ours, begun=BEGUN):
    Game(tmp_path / "a").type(*begun)
    shutil.copytree(tmp_path / "a", tmp_path / "b")
    a, b = Game(tmp_path / "a", seed=2), Game(tmp_path / "b", seed=3)
    a.type(*theirs)
    b.type(*ours)
    shutil.copy(a.page, b.page)
    return a, b


def damage(game):
    return " ".join(each.text for each in findings(game.folder) if each.is_damage)


@pytest.mark.parametrize("case", APART)
def test_play_stops_until_the_files_belong_together(tmp_path, case):
    a, b = played_apart(tmp_path, *APART[case])
    assert "two games are mixed" in b.refused("/say Play goes on.")
    with pytest.raises(Refusal, match="two games are mixed"):
        b.reopen()
    assert "session-001.md belongs with the session-001.json of the copy" in damage(b)
    shutil.copy(a.history.session.path, b.history.session.path)
    b.reopen()
    assert damage(b) == "" and b.json == a.json


def test_two_meanwhiles_are_told_apart_and_the_data_may_be_kept(tmp_path):
    _, b = played_apart(tmp_path, ["/meanwhile 2"], ["/meanwhile 2"], ["/realm 3"])
    assert "two games are mixed" in b.refused("Story.")
    b.page.unlink()
    assert "written afresh" in b.type("Story.")


def test_the_conflict_copy_that_belongs_with_the_page_is_named(tmp_path):
    a, b = played_apart(tmp_path, ["/say Rain."], ["/say Snow."])
    shutil.copy(a.history.session.path, b.folder.data / "session-001 (laptop).json")
    with pytest.raises(Refusal, match=r"belongs with session-001 \(laptop\).json"):
        b.reopen()


def test_without_its_ids_the_other_copys_play_is_the_players_own_story(tmp_path):
    _, b = played_apart(tmp_path, ["/say Rain."], ["/say Snow."])
    b.edit(re.search("<!-- .*? -->", b.refused("/say On."))[0], "")
    b.type("/say On.")
    assert b.export("markdown").document.endswith("Rain.\n\nOn.\n")


def test_a_passage_moved_in_from_another_session_is_no_other_game(game):
    game.type("Rain.")
    moved = game.source.partition("\n---\n")[2]
    game.type("/session", "Snow.")
    game.save(game.source.partition("\n<!--")[0] + moved)
    assert "older" not in game.reopen()
    assert game.export("markdown").document.endswith("Rain.\n")


def test_dice_corrected_by_hand_are_pointed_out_and_the_record_stands(game):
    game.type(*BEGUN, "Raise men; 1", "Raise walls; 2", "", "", "5", "", "", "", "4", "")
    game.save(re.sub(r"Rolled \d: \*\*success", "Rolled 2: **failure", game.source))
    game.reopen()
    result = game.export("markdown", detail="report")
    assert result.document.count("and succeeded") == 2 and damage(game) == ""
    assert sum("has another roll" in each for each in result.warnings) == 2


@pytest.mark.parametrize(
    "edit",
    [
        lambda page: page.replace("Raise 300 men", "Hire 400 swords"),
        lambda page: page.replace("Rolled 5: **success", "Rolled 2: **failure"),
        lambda page: page.replace("Raise 300 men", "Levy").replace("> - Rolled 5: **success**", ""),
        lambda page: page.replace("3 guards", "4 wolves").replace("Rolled 5", "Rolled five"),
        lambda page: re.sub(
            r"\b[a-z]+|\b(Yes|No|Rain|Rolled|Are)\b", lambda w: w[0][::-1] + "o", page
        ),
        lambda page: re.sub(r"(Rolled \d)[^:]*:", r"\1 (needed 4):", page),
        lambda page: page.replace("**", "__"),
        lambda page: re.sub(r"\d", "7", page),
        lambda page: page + "\n> ◆ **Mine**: a die of my own, 4\n",
        lambda page: page.rpartition("> ◆")[0] + "The oracle was silent.\n",
    ],
)
def test_the_players_own_edits_never_stop_play(game, edit):
    game.type(*BEGUN, "Raise 300 men; 3", "", "", "5", "They come.")
    game.type("? Are there 3 guards?", "12", "? Rain?", "70")
    assert edit(game.source) != game.source
    game.save(edit(game.source))
    assert "older" not in game.reopen()
    game.type("/say Play goes on.")
    assert game.journal.endswith("Play goes on.\n")
