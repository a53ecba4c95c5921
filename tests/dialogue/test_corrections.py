import pytest

from regnal.campaign import check, pages
from tests.helpers import ARGUING, WAR


def assert_whole(game):
    """The page is what a rebuild would write, `check` has no remark, and it all reopens."""
    assert game.source == pages.written_afresh(game.history.session.live)
    assert list(check.findings(game.folder)) == []
    before = game.everything(), game.json
    game.reopen()
    assert (game.everything(), game.json) == before


@pytest.mark.parametrize(
    "lines",
    [
        ["The hevy rain fell."],
        ["/fact Varn; hevy cavalry"],
        ["/faction Varn; 2; Field hevy cavalry"],
        ["/character Korr; a hevy drinker"],
        ["/thread Who sent the hevy box?"],
        ["/showdown A hevy price; Korr red, Sable red"],
        ["/turn", "/next", "Send the hevy horse; 3"],
        ["/turn", "/next", "Send the hevy horse; 3", "", ""],
        ["/turn", "/next", "Send the hevy horse"],
        ["/turn", "/next", "Charge; 3", "hevy horse"],
        ["/turn", "/next", "Charge; 3", "hevy horse", "", "", "It works."],
    ],
)
def test_a_fix_is_as_if_it_had_been_typed_rightly_and_is_one_undo(tmp_path, game, lines):
    right = type(game)(tmp_path / "right")
    right.type(*WAR, *(line.replace("hevy", "heavy") for line in lines))
    game.type(*WAR, *lines)
    wrong = game.everything(), game.journal, game.json
    assert "heavy" in game.type("/fix hevy; heavy")
    assert (game.everything(), game.journal, game.json) == (
        right.everything(),
        right.journal,
        right.json,
    )
    assert_whole(game)
    game.type("/undo")
    assert (game.everything(), game.journal, game.json) == wrong


def test_only_the_last_place_changes(game):
    game.type(*WAR, "/fact Varn; tired", "/fact Reed; tired", "Retired men.", "/fix tired; rested")
    assert [fact["text"] for fact in game.json["facts"]] == ["tired", "rested"]
    assert [each["facts"] for each in game.json["factions"]] == [["tired"], ["rested"], []]
    assert game.journal.count("rested") == 1 and "Retired" in game.journal


def test_an_argued_fact_is_mended_behind_its_argument(game):
    game.type(*ARGUING, "/fact Varn; hevy horse", "#1", "", "", "/fix hevy; heavy")
    assert game.json["actions"][0]["for"] == game.json["factions"][0]["facts"] == ["heavy horse"]
    assert game.json["facts"][0]["text"] == "heavy horse"


def test_a_text_from_an_earlier_session_is_mended_there_and_from_now_on(game):
    game.type(*WAR, "/fact Varn; hevy cavalry", "/session")
    first = game.folder.page(1).read_bytes()
    assert "in session 1" in game.type("/fix hevy; heavy")
    game.type("/fix cavalry; horse")
    assert game.json["facts"][0]["text"] == game.json["factions"][0]["facts"][0] == "heavy horse"
    assert game.folder.page(1).read_bytes() == first.replace(b"hevy cavalry", b"heavy horse")
    assert_whole(game)


def test_a_fix_keeps_the_players_edits_and_text_stays_text(game):
    game.type(*WAR, "/fact Varn; a *bold* plan")
    game.page.write_bytes((game.journal + "\nMy own wrod.\n").replace("\n", "\r\n").encode())
    game.type("/fix wrod; <b>word %%", "/fix *bold*; [bad]")
    assert game.page.read_bytes().endswith(b"a \\[bad\\] plan\r\n\r\nMy own \\<b>word \\%\\%.\r\n")
    assert game.json["facts"][0]["text"] == "a [bad] plan"


@pytest.mark.parametrize("words", ["nowhere; x", "Hold", "; x", "%% a; b", "Session; Day"])
def test_a_fix_that_cannot_be_made_changes_nothing(game, words):
    game.type(*WAR, "Seen %% a note %%.")
    assert game.refused(f"/fix {words}")


def test_a_merge_in_mid_showdown_makes_one_person_with_both_histories(game):
    game.type("/character Ysolde Marr; a spy", "/fact Marr; owes a debt", "/bennie Marr")
    shown = game.type("/showdown Who pays?; Ysolde green, Korr red")
    assert "/merge Ysolde; Ysolde Marr" in " ".join(shown.split())
    game.type("/fact Ysolde; has a key")
    apart = game.everything(), game.journal
    game.type("/merge Ysolde; Ysolde Marr", "/undo")
    assert (game.everything(), game.journal) == apart
    game.type("/merge Ysolde; Ysolde Marr", *[""] * 5)
    ysolde, _ = game.json["characters"]
    assert ysolde["facts"] == ["owes a debt", "has a key"]
    assert (ysolde["tokens"], ysolde["bennies"]) == (["yellow", "red"], 1)
    assert game.json["showdowns"][0]["draws"][0]["who"] == "Ysolde Marr"
    assert "Showdown: Who pays?" in game.type("/dossier Ysolde")
    game.type("/rename Ysolde Marr; The Widow", "/showdown Again; Ysolde red, Korr green")
    assert [each["name"] for each in game.json["characters"]] == ["The Widow", "Korr"]
    assert "Both are in this showdown" in game.refused("/merge Korr; Widow")
    assert_whole(game)


@pytest.mark.parametrize(
    ("line", "advice"),
    [("help", "/help"), ("Undo", "/undo twice"), ("quit", "/quit"), ("so " * 60 + "on", "/say")],
)
def test_an_unlikely_argument_is_kept_with_a_word_of_advice(game, line, advice):
    assert advice in " ".join(game.type(*ARGUING, line).split())
    game.type("", "")
    assert game.json["actions"][0]["for"] == [line]


def test_a_new_session_can_be_undone_and_its_dice_stay(game):
    game.type(*WAR)
    before = game.everything(), game.files()
    game.type("/session Two", "/undo")
    assert (game.everything(), game.files()) == before
    assert game.reply.prefill == "/session Two"
    answer = game.type("/session", "/roll d1000000")
    game.seed += 1
    game.type("/undo", "/undo")
    game.reopen()
    assert game.type("/session", "/roll d1000000") == answer


def test_a_session_that_the_player_has_written_in_stays(game):
    game.type("/session")
    game.page.write_text(game.journal + "\nMine.\n", encoding="utf-8")
    assert "stays" in game.refused("/undo")


def test_fix_never_breaks_into_a_word_of_regnals_own(game):
    game.type("/faction Varn; 2; Rule")
    assert "is on no page" in game.refused("/fix ken; x")
    game.type("/fact Varn; a brokken bridge", "/fix kk; k")
    assert game.journal.endswith("a broken bridge\n")
