"""What a line means, undo, and sessions."""

import msgspec
import pytest

from regnal.dialogue.commands import COMMANDS
from regnal.dialogue.completion import advice, completions, position
from tests.helpers import ARGUING, WAR


def offered(game, typed):
    return [choice.line for choice in completions(game.dialogue, typed)[1]]


def test_kinds_of_line(game):
    game.type("// unseen", "", "\\/not a command", "\\? nor this", 'It\'s "plain"; all of it')
    assert game.journal.endswith(
        '---\n\n/not a command\n\n? nor this\n\nIt\'s "plain"; all of it\n'
    )


def test_the_last_part_takes_the_rest_and_the_missing_are_asked(game):
    game.type("/FACTION Élan", "3", "a; b", "/faction B; 1; c; d", "/tokens elan; 5")
    assert [(f["goal"], f["tokens"]) for f in game.json["factions"]] == [("a; b", 5), ("c; d", 0)]


def test_an_exact_name_wins(game):
    game.type(*WAR, "/faction Varn; 1; x", "/tokens varn; 7")
    assert [faction["tokens"] for faction in game.json["factions"]] == [0, 0, 0, 7]


def test_a_mistyped_command_suggests_the_nearest(game):
    assert "/showdown" in game.refused("/showdwon")


def test_a_look_asks_for_what_is_missing_and_saves_nothing(game):
    game.type("The eels are gone.")
    files = game.files()
    assert "The eels are gone." in game.type("/search", "eels")
    game.type(
        "/status", "/rules", "/help", "/help tick", "/recap", "/tables", "/dossier", "/cancel"
    )
    assert (game.files(), game.question) == (files, "")


def test_a_lone_mark_is_text_and_the_player_is_told(game):
    assert "will be published" in game.type("It is 50%% sure.")
    assert game.export("markdown").document.endswith("It is 50%% sure.\n")


def test_control_characters_and_invalid_bytes(game):
    game.type("red\x1b[31m\x07 and\x00 plain\x9b")
    assert game.journal.endswith("\nred and plain\n")
    assert "UTF-8" in game.refused("caf\udce9")
    assert "100,000" in game.refused("x" * 100_001)


def test_the_die_stays_as_it_fell_even_sessions_later(game):
    game.type(*ARGUING, "", "")
    die = game.json["actions"][0]["die"]
    for _ in range(8):
        game.type("/undo", "/session")
        game.seed += 1
        game.reopen()
        game.type("")
        assert game.json["actions"][0]["die"] == die


def test_a_typed_die_can_be_corrected(game):
    game.type("/set own-dice on", *ARGUING, "", "", "2", "/undo")
    assert game.reply.prefill == "2"
    game.type("5")
    assert game.json["actions"][0]["die"] == 5


def test_undo_stops_at_the_sessions_start(game):
    game.type("One.")
    game.reopen(days=1)
    game.type("Two.", "/undo")
    assert "nothing to undo" in game.refused("/undo")


def test_an_undo_in_a_later_session_keeps_the_earlier_ones(game):
    game.type(*WAR)
    game.type("/session")
    for _ in range(2):
        before = game.everything()
        game.type("/turn")
        game.type("/undo")
        assert game.everything() == before


@pytest.mark.parametrize(("hours", "sessions"), [(7.9, [1]), (8, [1, 2])])
def test_a_session_starts_after_eight_hours(game, hours, sessions):
    game.type(*ARGUING, "a")
    game.reopen(hours=hours)
    game.type("/status", "/undo", "/quit later")
    game.refused("/turn")
    assert game.folder.pages() == [1]
    game.type("/say Back.")
    assert game.folder.pages() == sessions
    assert ("## Turn 1: Thaw (continued)" in game.journal) == (hours == 8)


def test_title_changes_one_line(game):
    game.type("Story.")
    game.edit("date:", "tags: [mine]\ndate:")
    before = game.journal
    game.type('/title War: "and" more')
    assert game.journal == before.replace('"Session 1"', '"War: \\"and\\" more"')
    game.type("/undo")
    assert game.journal == before


def test_a_rule_is_explained_once(game):
    assert "»" in game.type(*WAR, "/turn")
    assert "»" not in game.type("/next", "", "", "", "", "/turn")


def test_completion(game):
    game.type(*ARGUING, "/fact Reedfolk; they are hungry")
    assert offered(game, "/sho") == ["/showdown"]
    assert offered(game, "/give Varn; abb") == ["Lantern Abbey"]
    assert offered(game, "/roll fallo") == ["Fallout of a failure"]
    assert offered(game, "? unl") == ["unlikely"]
    assert offered(game, "horses; - hung") == ["#1"]
    assert len(offered(game, "/faction New; 2; ")) > 1


def test_the_status_bar(game):
    game.type(*ARGUING)
    assert position(game.dialogue) == "Turn 1: Thaw, attackers · Reedfolk ●●  Lantern Abbey ●"
    assert advice(game.dialogue, "a; b; - c") == "2 for, 1 against: needs 3+, 67%"


def test_the_rules_say_where_a_ruling_goes_beyond_the_original(game):
    shown = game.type("/rules original")
    assert "change its sides" in shown and "This goes beyond the original" in shown


def test_tab_offers_only_what_the_parts_already_typed_allow(game):
    game.type(*WAR, "/fact Varn; heavy cavalry", "/fact Reed; flat boats", "/place Mill")
    game.type("/place Ford", "/character Sable; a captain")
    assert offered(game, "/forget Varn; ") == ["heavy cavalry"]
    assert offered(game, "/strength Reed; ") == ["flat boats"]
    assert offered(game, "/merge Mill; ") == ["Ford"]
    assert offered(game, "/conflict Feud; Varn; ") == ["Reedfolk", "Lantern Abbey"]
    assert offered(game, "/forget Nobody; ") == []


@pytest.mark.parametrize("given", ["", "Varn; ", "Varn; Reed; ", "own-dice on; ", "Mill; 4; "])
def test_tab_changes_nothing(game, given):
    game.type(*WAR, "/place Mill", "/turn", "/next")
    before = msgspec.json.encode(game.dialogue.game.state), game.files()
    for name in COMMANDS:
        offered(game, f"/{name} {given}")
    assert (msgspec.json.encode(game.dialogue.game.state), game.files()) == before
