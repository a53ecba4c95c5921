"""The page, played in Chromium."""

import json
import time

import pytest
from playwright.sync_api import expect

from tests.helpers import ARGUING, FIXTURES, WAR, Game, play_lines, regnal, within
from tests.web.driving import PHONE, Tab


def exported(home, name):
    return json.loads(regnal(home, "export", name, "--to", "json").stdout)


@pytest.fixture
def tab(game, serve, visit):
    return visit(serve("test"))


@pytest.mark.parametrize("play", ["salt-march", "the-will"])
def test_a_reference_play_typed_into_the_page(play, serve, visit, tmp_path):
    expected = json.loads((FIXTURES / "plays" / f"{play}.json").read_text(encoding="utf-8"))
    tab = visit(serve())
    tab.page.get_by_label("Name of a new campaign").fill(expected["name"])
    tab.tap("A blank page")
    tab.type(*play_lines(play))
    assert within(expected, exported(tmp_path, expected["name"])) == expected
    assert play_lines(play)[-1] in tab.text("#passages")


def test_a_campaign_moves_between_terminal_and_browser_in_an_argument(serve, visit, tmp_path):
    regnal(tmp_path, "new", "Test", typed=[*ARGUING, "heavy cavalry"])
    tab = visit(serve("test"))
    assert "heavy cavalry" in tab.text("#question")
    tab.type("surprise; - mud")
    tab.tap("More", "Close the campaign")
    tab.page.get_by_role("heading", name="Your campaigns").wait_for()
    regnal(tmp_path, "play", "test", typed=["", "They cross."])
    tab.page.get_by_role("link", name="Test").click()
    expect(tab.page.get_by_role("log")).to_contain_text("They cross.")
    action = exported(tmp_path, "test")["actions"][0]
    assert (action["for"], action["against"]) == (["heavy cavalry", "surprise"], ["mud"])


def test_shift_enter_completion_and_advice_by_keyboard_alone(game, serve, visit):
    game.type(*WAR)
    tab = visit(serve("test"))
    keys = tab.page.keyboard
    keys.type("One")
    keys.press("Shift+Enter")
    keys.type("two\n")
    tab.settle()
    assert "One\ntwo" in game.journal
    keys.type("/fact ree")
    expect(tab.page.get_by_role("option")).to_have_count(1)
    assert "/fact NAME; TEXT" in tab.text("#advice")
    keys.press("Tab")
    keys.type("; flat boats\n")
    tab.settle()
    assert "**Reedfolk**: flat boats" in game.journal
    for key in ("Tab", "Tab", "Enter"):
        keys.press(key)
    tab.page.get_by_role("dialog", name="Ask the oracle").wait_for()
    for key in (*"Rain?", "Tab", "Enter"):
        keys.press(key)
    expect(tab.page.get_by_role("log")).to_contain_text("Rain? (certain")
    expect(tab.box).to_be_focused()


def test_a_refused_line_keeps_its_text(tab):
    tab.type("/trun")
    assert "did you mean /turn" in tab.text("#refusal")
    assert tab.box.input_value() == "/trun"


def test_undo_gives_a_paragraph_back(tab, game):
    tab.type("A rider comes.")
    tab.tap("Undo")
    assert tab.box.input_value() == "A rider comes."
    assert "A rider" not in game.journal + tab.text("#passages")
    tab.tap("Oracle", "Likely", "Undo")
    assert "oracle" not in game.journal
    assert tab.box.input_value() == "A rider comes."


def test_a_second_undo_keeps_the_paragraph_that_the_first_gave_back(tab):
    tab.type("/roll d6", "One.", "Two.")
    tab.tap("Undo", "Undo", "Undo")
    assert tab.box.input_value() == "One.\n\nTwo."


def test_the_oracle_is_asked_by_keyboard_alone(tab, game):
    tab.tap("Oracle")
    tab.page.keyboard.type("Is it dark?\n")
    expect(tab.page.get_by_role("log")).to_contain_text("Is it dark? (even")


def test_an_edit_left_by_escape_is_pointed_out(tab):
    tab.type("/edit")
    tab.page.get_by_role("textbox", name="This session's page").fill("Mine.")
    tab.page.keyboard.press("Escape")
    assert "not saved" in tab.text("#refusal")
    tab.type("A rider comes.", "/edit")
    assert "has changed since" in tab.text("#editor")


def test_the_players_text_stays_text(tab):
    words = '<img src=x onerror="alert(1)"><u>x</u>'
    tab.type(words, f"/faction {words}; 1; {words}", f"/place {words}; {words}", f"/note {words}")
    tab.type(f"/dossier {words}")
    tab.box.fill("/fact <")
    expect(tab.page.get_by_role("option").first).to_contain_text(words)
    assert all(words in tab.text(part) for part in ("#passages", "#status", "#remarks"))
    assert tab.page.locator("u, [onerror]").count() == 0


@pytest.mark.parametrize("by_touch", [False, True])
def test_a_double_tap_answers_one_question(game, serve, visit, by_touch):
    game.type(*WAR, "/turn", "/next")
    tab = visit(serve("test"), PHONE)
    place = tab.page.get_by_role("button", name="Pass").bounding_box()
    x, y = place["x"] + 20, place["y"] + 20
    if by_touch:  # the times are given, so that a slow machine cannot part the two taps
        touch, now = tab.page.context.new_cdp_session(tab.page), time.time()
    for count in (1, 2):
        if by_touch:
            for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
                event = {"type": kind, "touchPoints": points, "timestamp": now + count / 10}
                touch.send("Input.dispatchTouchEvent", event)
        else:
            tab.page.mouse.move(x, y)
            tab.page.mouse.down(click_count=count)
            tab.page.mouse.up(click_count=count)
        expect(tab.page.locator(".asked h2")).not_to_contain_text("Varn")
        tab.settle()
    assert tab.question == "What will Reedfolk attempt?"


def test_a_stale_tab_gets_the_current_question_and_keeps_its_text(game, serve, visit):
    game.type(*WAR, "/turn", "/next")
    server = serve("test")
    first = visit(server)
    second = Tab(first.page.context.new_page(), server)
    first.box.fill("Seize Greyford; 3")
    second.box.fill("Burn the mill")
    first.type("")
    second.box.press("Enter")
    second.settle()
    assert second.question == first.question == "What will Reedfolk attempt?"
    assert second.box.input_value() == "Burn the mill"
    assert "moved on" in second.text("#refusal")
    second.page.reload()
    expect(second.box).to_have_value("Burn the mill")


def test_an_idle_tab_follows_the_page_in_an_editor(tab, game):
    tab.type("A rider comes.")
    game.edit("rider", "herald")
    expect(tab.page.get_by_role("log")).to_contain_text("A herald comes.", timeout=15_000)


def test_a_lost_connection_is_shown_and_mends_itself(tab, game):
    tab.page.context.set_offline(True)
    tab.type("Half a thought")
    expect(tab.page.get_by_text("cannot be reached")).to_be_visible()
    tab.page.context.set_offline(False)
    expect(tab.page.get_by_text("cannot be reached")).to_be_hidden(timeout=15_000)
    tab.box.press("Enter")
    tab.settle()
    assert game.journal.count("Half a thought") == 1


def test_a_paragraph_survives_a_reload_and_a_stopped_server(game, serve, visit):
    server = serve("test")
    tab = visit(server)
    tab.box.fill("Half a thought")
    tab.page.reload()
    expect(tab.box).to_have_value("Half a thought")
    server.stop()
    tab.type("Half a thought, and more")
    again = serve("test", "--port", server.port)
    expect(tab.page.get_by_text("was restarted")).to_be_visible(timeout=15_000)
    assert Tab(tab.page.context.new_page(), again).box.input_value() == "Half a thought, and more"
    expect(tab.page.get_by_text("was restarted")).to_be_hidden(timeout=15_000)
    tab.box.press("Enter")
    tab.settle()
    assert "Half a thought, and more" in game.journal


def test_edit_saves_the_page_but_never_over_a_newer_file(tab, game):
    editor = tab.page.get_by_role("textbox", name="This session's page")
    tab.type("A rider comes.", "/edit")
    editor.fill(editor.input_value().replace("rider", "herald"))
    tab.tap("Save")
    expect(tab.page.get_by_role("log")).to_contain_text("A herald comes.")
    tab.type("/edit")
    editor.fill("Mine.")
    game.edit("herald", "bishop")
    tab.page.reload()
    expect(editor).to_have_value("Mine.")
    tab.tap("Save")
    expect(tab.page.get_by_text("is not overwritten")).to_be_visible()
    assert "A bishop comes." in game.journal


def test_a_post_is_downloaded(tab):
    tab.type("A rider comes. %% He lies. %%")
    tab.tap("More", "Download a post")
    tab.page.get_by_label("Format").select_option("html")
    with tab.page.expect_download() as started:
        tab.tap("Download")
    post = started.value.path().read_text(encoding="utf-8")
    assert started.value.suggested_filename == "test-session-1.html"
    assert "A rider comes." in post and "He lies" not in post


def test_earlier_pages_are_loaded_only_when_asked_for(serve, visit, tmp_path):
    Game(tmp_path).type("The first.", "/session", *(f"Day {n}." for n in range(60)))
    tab = visit(serve("test"))
    assert "The first." not in tab.text("#passages")
    tab.tap("Earlier pages")
    expect(tab.page.get_by_role("log")).to_contain_text("The first.")
    expect(tab.page.get_by_text("Earlier pages")).to_be_hidden()
