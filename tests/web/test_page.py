"""The page, played by typing and by tapping."""

import json
import time

import pytest

from tests.helpers import ARGUING, FIXTURES, WAR, play_lines, regnal, within
from tests.web.driving import PHONE, exported

PEOPLE = ("/character Sable; a captain", "/character Korr; her lieutenant")


@pytest.mark.parametrize("play", ["the-will", pytest.param("salt-march", marks=pytest.mark.slow)])
def test_a_reference_play_typed_into_the_page(play, serve, visit, tmp_path):
    expected = json.loads((FIXTURES / "plays" / f"{play}.json").read_text(encoding="utf-8"))
    tab = visit(serve())
    tab.begin_empty(expected["name"])
    tab.type(*play_lines(play))
    assert within(expected, exported(tmp_path, expected["name"])) == expected
    assert play_lines(play)[-1] in tab.text("#passages")


def test_a_campaign_moves_between_terminal_and_browser_in_an_argument(serve, visit, tmp_path):
    regnal(tmp_path, "new", "Test", typed=[*ARGUING, "heavy cavalry"])
    tab = visit(serve("test"))
    assert "heavy cavalry" in tab.text("#question")
    tab.type("surprise; - mud")
    tab.tap("More", "Close the campaign")
    tab.until(lambda: "Your campaigns" in tab.text("main"))
    regnal(tmp_path, "play", "test", typed=["", "They cross."])
    tab.tap("Test")
    tab.until(lambda: "They cross." in tab.text("#passages"))
    action = exported(tmp_path, "test")["actions"][0]
    assert (action["for"], action["against"]) == (["heavy cavalry", "surprise"], ["mud"])


def test_shift_enter_completion_and_the_oracle_by_keyboard_alone(sit, game):
    tab = sit(*WAR)
    tab.keys("One")
    tab.press("Shift+Enter")
    tab.keys("two\n")
    tab.settle()
    assert "One\ntwo" in game.journal
    tab.keys("/fact ree")
    tab.until(lambda: len(tab.texts("[role=option]")) == 1)
    assert "/fact NAME; TEXT" in tab.text("#advice")
    tab.press("Tab")
    tab.keys("; flat boats\n")
    tab.settle()
    assert "**Reedfolk**: flat boats" in game.journal
    for key in ("Tab", "Tab", "Tab", "Enter"):
        tab.press(key)
    tab.until(lambda: tab.run("() => document.activeElement.id") == "wondering")
    tab.keys("Rain?")
    tab.press("Tab")
    tab.press("Enter")
    tab.until(lambda: "Rain? (certain" in tab.text("#passages"))
    tab.until(lambda: tab.run("() => document.activeElement.id") == "answer")


def test_up_recalls_earlier_lines_and_never_replaces_writing(sit):
    tab = sit("/roll d6", "A rider comes.")
    for key, line in (("Up", "A rider comes."), ("Up", "/roll d6"), ("Down", "A rider comes.")):
        tab.press(f"Arrow{key}")
        tab.until(lambda line=line: tab.box == line)
    tab.fill("Mine.")
    tab.press("ArrowUp")
    tab.settle()
    assert tab.box == "Mine."


def test_the_players_text_stays_text(tab):
    words = '<img src=x onerror="alert(1)"><u>x</u>'
    tab.type(words, f"/faction {words}; 1; {words}", f"/place {words}!; {words}", f"/note {words}")
    tab.type(f"/dossier {words}!")
    tab.fill("/fact <")
    tab.until(lambda: words in tab.text("[role=option]"))
    assert all(words in tab.text(part) for part in ("#passages", "#status", "#remarks"))
    tab.fill(words)
    tab.tap("#status a")
    assert words in tab.text("#sheet-title")
    tab.tap("Close")
    tab.type(f"/search {words}")
    assert words in tab.text(".hit")
    assert tab.run("() => document.querySelectorAll('u, [onerror]').length") == 0


@pytest.mark.parametrize("by_touch", [False, True])
def test_a_double_tap_answers_one_question(sit, by_touch):
    tab = sit(*WAR, "/turn", "/next", device=PHONE)
    mouse, (x, y) = tab.page.mouse, tab.aim("Pass")
    if by_touch:  # the times are given, so that a slow machine cannot part the two taps
        touch, now = tab.page.context.new_cdp_session(tab.page), time.time()
        # As on iOS, where the count of clicks never rises.
        tab.run("() => { Object.defineProperty(UIEvent.prototype, 'detail', {value: 1}) }")
    for count in (1, 2):
        if by_touch:
            for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
                event = {"type": kind, "touchPoints": points, "timestamp": now + count / 10}
                touch.send("Input.dispatchTouchEvent", event)
        else:
            mouse.move(x, y)
            mouse.down(click_count=count)
            mouse.up(click_count=count)
        tab.until(lambda: "Varn" not in tab.question)
        tab.settle()
    assert tab.question == "What will Reedfolk attempt?"


def test_two_quick_undos_undo_two(sit, game):
    tab = sit("One.", "Two.", "Three.")
    point = tab.aim("Undo")
    tab.page.mouse.dblclick(*point)
    tab.settle()
    assert tab.box == "Two.\n\nThree." and "One." in game.journal


def test_undo_at_a_look_ups_question_only_goes_back(sit, game):
    tab = sit(*WAR, "A rider comes.")
    tab.type("/dossier")
    assert tab.question == "Whose dossier?"
    tab.tap("Undo")
    assert tab.question == "" and "A rider comes." in game.journal


def test_enter_after_picking_a_cast_sends_it(sit):
    tab = sit(*PEOPLE, "/showdown Who keeps the key?")
    tab.tap("Sable", "Korr")
    tab.press("Enter")
    tab.until(lambda: tab.question == "Which token does Sable spend?")


def test_a_showdown_shows_only_live_odds_and_says_what_its_buttons_do(sit):
    lines = ("/showdown The key", "Sable red, Korr red", "", "", "", "/bennie Sable")
    tab = sit(*PEOPLE, *lines, "/showdown The door", "Sable, Korr")
    assert ["bennie" in each for each in tab.texts(".token")] == [False, False, True]
    tab.tap("Green", "Yellow")
    assert "%" in tab.text(".baize") and "%" not in tab.text("#remarks")
    assert "Draw again" not in tab.text("#question")


def test_striking_an_argument_leaves_its_twin_on_the_other_side(sit):
    tab = sit("/set moves on", *ARGUING, "the fog; - the fog")
    assert tab.texts(".sides h3") == ["For", "Against"]
    tab.tap(".sides .for button")
    assert (tab.texts(".for button span"), tab.texts(".against button span")) == ([], ["the fog"])
    assert "d6 − 1: 33%" in tab.text(".asked")


def test_a_declared_move_waits_and_a_roll_shows_its_sum(sit):
    tab = sit(*WAR, "/set own-dice on", "/turn", "/next", "Seize Greyford; 1")
    assert "Seize Greyford" in tab.text(".waiting")
    tab.type("", "surprise; fog; - mud", "", "4")
    tab.reload()
    assert "+ 2 − 1 = 5" in tab.text("#question")


def test_an_idle_tab_follows_the_page_in_an_editor(tab, game):
    tab.type("A rider comes.")
    game.edit("rider", "herald")
    tab.until(lambda: "A herald comes." in tab.text("#passages"))


def test_the_player_picks_how_many_turns_pass(sit):
    tab = sit("/realm")
    tab.tap("Let turns pass", "2 turns")
    assert tab.text("#headline").strip() == "After turn 2"


@pytest.mark.parametrize("opening", [("More", "The journal", "Write a post"), "/export html"])
def test_a_post_is_downloaded_whatever_is_in_the_exports_folder(sit, game, opening):
    tab = sit("A rider comes. %% He lies. %%", "/session", "He leaves.", "/export html; all")
    for path in game.folder.exports.iterdir():
        path.write_text("The player's own changes.")
    tab.type(opening) if isinstance(opening, str) else tab.tap(*opening)
    assert tab.page.get_by_label("How it is told").input_value() == "chapter"
    tab.page.get_by_label("How it is told").select_option("full")
    tab.page.get_by_label("Sessions").fill("All")
    with tab.page.expect_download() as started:
        tab.tap("Download")
    post = started.value.path().read_text(encoding="utf-8")
    assert started.value.suggested_filename == "test-sessions-1-2.html"
    assert "A rider comes." in post and "He lies" not in post
    assert [path.read_text() for path in game.folder.exports.iterdir()] == [
        "The player's own changes."
    ]


@pytest.mark.parametrize("is_slow", [False, True])
def test_a_post_is_copied_for_a_blog_with_its_map_as_a_file(sit, is_slow):
    tab = sit(*WAR, "/place Mill; Varn", "A rider comes. %% He lies. %%")
    tab.tap("More", "Download a post")
    if is_slow:  # a browser refuses to copy long after a tap
        tab.run("() => { document.execCommand = () => !(delete document.execCommand) }")
    tab.tap("Copy for my blog")
    tab.until(lambda: "Cop" in tab.text(".download [role=status]"))
    if is_slow or "Copy now" in tab.text(".download"):  # WebKit always refuses after a request
        tab.tap("Copy now")
    tab.until(lambda: "Copied" in tab.text(".download"))
    with tab.page.expect_download() as started:
        tab.tap("map-chapter-001.png")
    assert started.value.path().read_bytes().startswith(b"\x89PNG")
    tab.run("""() => document.addEventListener("paste", (event) => {
      window.pasted = event.clipboardData.getData("text/html") })""")
    tab.page.get_by_label("Sessions").press("ControlOrMeta+v")
    pasted = tab.run("() => window.pasted")
    assert "<p>A rider comes.</p>" in pasted and "He lies" not in pasted and "data:" not in pasted
