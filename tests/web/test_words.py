"""Typed text belongs to the question that it was typed for, and is played once or kept in sight."""

import os
import re
from collections import Counter
from random import Random

import pytest

from tests.helpers import ARGUING, WAR, seeds
from tests.web.driving import LAPTOP, PHONE

AIMING = (*WAR, "/turn", "/next")
SEEDS = int(os.environ.get("REGNAL_TAP_SEEDS", "3"))
_UNPLAYED_LINES = """() => [...document.querySelectorAll("#unplayed > :not([data-for=edit]) p")]
  .map(it => it.textContent)"""


def played(game):
    game.reopen()
    return [entry.line for entry in game.history.session.live.values()]


def test_a_draft_sent_from_a_second_tab_is_gone_from_the_first(sit, game):
    first = sit(*AIMING)
    first.fill("Burn the mill; 1")
    second = first.another()
    assert second.box == "Burn the mill; 1"
    second.tap("Send")
    first.until(lambda: not first.box)
    first.reload()
    assert (first.box, first.unplayed) == ("", [])
    assert played(game).count("Burn the mill; 1") == 1


@pytest.mark.parametrize("then", ["retry", "wait", "reload", "restart"])
def test_a_line_whose_reply_is_lost_is_played_once(sit, game, serve, then):
    tab = sit()
    tab.lose("a reply")
    tab.type("A rider comes.")
    tab.until(lambda: "cannot be reached" in tab.text("#connection"))
    assert tab.box == "A rider comes."
    if then == "retry":
        tab.run("() => { window.fetch = realFetch; answer.form.requestSubmit() }")
    elif then == "wait":
        tab.lose("")
    elif then == "reload":
        tab.reload()
    else:
        tab.server.stop()
        tab.window.visit(serve("test", "--port", tab.server.port).address)
    tab.until(lambda: "A rider comes." in tab.text("#passages"))
    assert (tab.box, tab.unplayed, tab.text("#refusal")) == ("", [], "")
    assert game.journal.count("A rider comes.") == 1


def test_words_added_after_a_lost_reply_are_all_that_is_left(sit, game):
    tab = sit()
    tab.lose("a reply")
    tab.type("A rider comes.")
    tab.fill("A rider comes. He is wet.")
    tab.run("() => { window.fetch = realFetch; answer.form.requestSubmit() }")
    tab.settle()
    assert tab.box == "He is wet." and "played after all" in tab.text("#refusal")
    tab.tap("Send")
    assert played(game)[1:] == ["A rider comes.", "He is wet."]


def test_a_line_that_never_arrived_can_be_sent_again(sit, game):
    tab = sit()
    tab.lose("a request")
    tab.type("Half a thought")
    tab.lose("")
    tab.until(lambda: not tab.text("#connection p"))
    tab.tap("Send")
    assert game.journal.count("Half a thought") == 1 and tab.box == ""


def test_an_undo_whose_reply_is_lost_still_gives_the_line_back(sit):
    tab = sit("A rider comes.")
    tab.lose("a reply")
    tab.tap("Undo")
    tab.reload()
    assert tab.box == "A rider comes."


def test_a_paragraph_survives_a_reload_and_a_stopped_server(sit, game, serve):
    tab = sit()
    tab.fill("Half a thought")
    tab.reload()
    assert tab.box == "Half a thought"
    tab.server.stop()
    tab.type("Half a thought, and more")
    tab.server = serve("test", "--port", tab.server.port)
    tab.until(lambda: "was restarted" in tab.text("#connection"))
    assert tab.another().box == "Half a thought, and more"
    tab.until(lambda: not tab.text("#connection p"))
    tab.tap("Send")
    assert game.journal.count("Half a thought, and more") == 1


def test_on_a_touch_screen_return_starts_a_line_and_the_button_sends(sit, game):
    tab = sit(device=PHONE)
    tab.tap("#answer")
    tab.keys("One.\n\nTwo.")
    assert played(game) == [""]
    tab.tap("Send")
    assert played(game) == ["", "One.\n\nTwo."]


def test_the_enter_that_confirms_a_composed_word_sends_nothing(tab, game):
    tab.fill("かな")
    press = "keyCode => answer.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', keyCode}))"
    for code, lines in ((229, [""]), (13, ["", "かな"])):
        tab.run(press, code)
        tab.settle()
        assert played(game) == lines


def test_a_scene_is_written_before_the_scenes_end(sit, game):
    tab = sit(*WAR, "/turn", device=PHONE)
    tab.fill("They parley.")
    tab.tap("End the scenes")
    assert played(game)[-2:] == ["They parley.", "/next"]
    assert (tab.box, tab.unplayed) == ("", [])


def test_text_for_a_question_that_has_passed_is_set_aside_until_it_returns(sit, game):
    tab = sit(*AIMING)
    tab.fill("Burn the mill")
    tab.tap("Oracle", "Likely")
    assert tab.box == "Burn the mill"
    tab.tap("Pass")
    assert (tab.box, tab.unplayed) == ("", ["Burn the mill"])
    tab.tap("Undo")
    assert (tab.box, tab.unplayed) == ("Burn the mill", [])


@pytest.mark.parametrize(
    ("button", "box", "written"),
    [("Put it in the box", "Fog.", 0), ("Add it as story", "", 1), ("Discard it", "", 0)],
)
def test_what_becomes_of_text_that_was_set_aside(sit, game, button, box, written):
    tab = sit(*AIMING, device=PHONE)
    tab.fill("Fog.")
    tab.tap("Pass", "Not played")
    assert "What will House Varn attempt?" in tab.text("#unplayed")
    tab.tap(button)
    assert (tab.box, tab.unplayed, game.journal.count("Fog.")) == (box, [], written)


def test_a_stale_tab_gets_the_current_question_and_keeps_its_text(sit):
    first = sit(*AIMING)
    second = first.another()
    second.fill("Burn the mill")
    first.until(lambda: first.unplayed)  # its arrival moves the buttons
    first.tap("Pass")
    second.tap("Send")
    assert second.question == first.question == "What will Reedfolk attempt?"
    assert (second.box, second.unplayed) == ("", ["Burn the mill"])
    assert "moved on" in second.text("#refusal")


def test_an_undo_in_a_stale_tab_does_not_give_back_what_another_tab_took_back(sit):
    first = sit("A rider comes.")
    second = first.another()
    second.fill("/note So that this tab does not follow.")
    first.until(lambda: first.unplayed)
    first.tap("Undo", "Send")
    second.tap("Undo")
    assert "moved on" in second.text("#refusal")
    assert "rider" not in str([second.box, second.unplayed])


def test_a_refused_line_keeps_its_text(tab):
    tab.type("/trun")
    assert "did you mean /turn" in tab.text("#refusal") and tab.box == "/trun"


def test_undo_gives_back_what_was_written_and_not_what_was_tapped(tab, game):
    tab.type("/roll d6", "One.", "Two.")
    tab.tap("Oracle", "Likely", "Undo")
    assert tab.box == ""
    tab.tap("Undo", "Undo", "Undo")
    assert (tab.box, tab.unplayed) == ("One.\n\nTwo.", ["/roll d6"])
    assert "One." not in game.journal + tab.text("#passages")


def test_undo_drops_no_short_line(sit):
    tab = sit(*ARGUING)
    tab.type("the fog", "a guide")
    tab.tap("Undo", "Undo", "Undo")
    assert (tab.box, tab.unplayed) == ("Seize Greyford; 3", ["a guide", "the fog"])


def test_the_oracles_question_outlasts_its_sheet_and_keeps_its_first_word(tab, game):
    tab.tap("Oracle")
    tab.keys("Likely story, is he lying?")
    tab.window.tap(5, 5)
    tab.until(lambda: tab.unplayed == ["Likely story, is he lying?"])
    tab.tap("Not played", "Ask the oracle")
    tab.press("Enter")
    tab.until(lambda: "Likely story, is he lying? (even" in tab.text("#passages"))
    assert tab.unplayed == []


def test_typing_over_a_draft_in_a_second_tab_leaves_it_in_the_first(sit):
    first = sit()
    first.fill("A rider comes.")
    second = first.another()
    second.fill("")
    second.fill("Rain.")
    first.until(lambda: first.unplayed == ["Rain."])
    assert (first.box, second.box, second.unplayed) == (
        "A rider comes.",
        "Rain.",
        ["A rider comes."],
    )


def test_a_second_tab_does_not_erase_a_question_for_the_oracle(tab):
    tab.tap("Oracle")
    tab.fill("Is he lying?", "#wondering")
    second = tab.another()
    second.tap("Oracle")
    second.fill("Rain?", "#wondering")
    second.tap("Even")
    assert second.unplayed == ["Is he lying?"]


def test_shortening_a_draft_after_a_reload_leaves_no_copy(tab):
    tab.fill("A rider comes.")
    tab.reload()
    tab.fill("A rider.")
    assert (tab.box, tab.unplayed) == ("A rider.", [])


@pytest.mark.parametrize("seed", seeds(1, SEEDS))
def test_random_play_neither_loses_nor_doubles_a_word(sit, game, seed):
    rng, written, sent = Random(seed), [], set()
    edits, saved = [], set()
    opening = "Fog.", "Rain.", "Fog.", "/session", *WAR, "Sun.", "/turn"
    tabs = [sit(*opening, device=PHONE if seed % 2 else LAPTOP)]

    def marks(*texts):
        """A line that strikes an argument only quotes it."""
        return re.findall(r"w\d+x", " ".join(it for it in texts if "~" not in it))

    def write(tab):
        # Words are added at the end. Only a /turn that an undo has put back is deleted.
        written.append(f"w{len(written)}x")
        script = """word => {
          answer.value = `${answer.value.replace(/^.turn$/, "")} ${word}`.trim();
          answer.dispatchEvent(new Event("input"));
        }"""
        tab.run(script, written[-1])

    def click(tab, selector):
        """At once, since the page may follow another tab between an aim and a tap."""
        script = """([selector, share]) => {
          const all = document.querySelectorAll(selector);
          all[Math.floor(share * all.length)]?.click();
        }"""
        tab.run(script, [selector, rng.random()])

    def send(tab):
        write(tab)
        click(tab, "#enter")

    def lose(tab, what):
        tab.lose(what)
        rng.choice([send, answer, undo, edit])(tab)
        tab.settle()
        tab.lose("")

    def answer(tab):
        click(tab, "#question :is([data-send], [data-after-story]), #enter")

    def undo(tab):
        click(tab, "[data-undo]")

    def edit(tab):
        """Adds a word to a paragraph, or a paragraph below it, and does not always save."""
        if not tab.texts("#editor"):
            rng.choice([open_a_paragraph, go_on_editing])(tab)
            tab.settle()
        script = """words => {
          const field = document.querySelector("#editor textarea");
          if (field) field.value += words;
          return field?.dispatchEvent(new Event("input"));
        }"""
        if tab.run(script, rng.choice([" ", "\n\n"]) + f"e{len(edits)}x"):
            edits.append(f"e{len(edits)}x")
        if rng.random() < 0.8:
            click(tab, "#editor :is([value=save], [value=private]:not([hidden]))")

    def open_a_paragraph(tab):
        if rng.random() < 0.3:
            click(tab, "#earlier")
            tab.settle()
        click(tab, "#passages > div > p")

    def go_on_editing(tab):
        click(tab, "[data-for=edit] [data-to-editor]")

    def play_a_draft(tab):
        click(tab, "#unplayed > :not([data-for=edit]) :is([data-to-box], [data-to-journal])")

    def unsaved(tab):
        """The words that edits not yet saved would add."""
        script = """() => Object.entries(localStorage).filter(([name]) => name.includes(" draft "))
          .map(([, it]) => JSON.parse(it)).filter(it => it.edit)
          .map(it => [it.text, it.edit.original])"""
        drafts = [(text, edited(original)) for text, original in tab.run(script)]
        assert all(text in tab.unplayed for text, _ in drafts)
        return {word for text, old in drafts for word in edited(text) if word not in old}

    def edited(text):
        return re.findall(r"e\d+x", text)

    def on_the_pages():
        return edited("".join(game.folder.page(n).read_text("utf-8") for n in game.folder.pages()))

    deeds = {
        edit: 6,
        write: 3,
        send: 5,
        answer: 5,
        undo: 2,
        play_a_draft: 2,
        lambda tab: lose(tab, "a reply"): 3,
        lambda tab: lose(tab, "a request"): 1,
        lambda tab: tab.reload(): 1,
        lambda tab: len(tabs) < 3 and tabs.append(tab.another()): 1,
    }
    for deed in rng.choices(list(deeds), list(deeds.values()), k=90):
        tab = rng.choice(tabs) if rng.random() < 0.3 else tabs[-1]
        deed(tab)
        tab.settle()
        sent.update(marks(*played(game)))
        saved.update(on_the_pages())

    for tab in tabs:
        tab.reload()
        lines = tab.run(_UNPLAYED_LINES)
        assert Counter(marks(*played(game), tab.box, *lines)) == Counter(written)
        assert Counter(on_the_pages()) == Counter(saved)
        assert saved | unsaved(tab) == set(edits)
    assert len(sent) > 5 and len(saved) > 2
