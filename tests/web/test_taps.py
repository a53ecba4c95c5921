"""Taps and keys that must not change the odds, lose the player's place or leave them stuck."""

import pytest

from regnal.web.view import without_keys
from tests.helpers import ARGUING, WAR
from tests.web.driving import LAPTOP, PHONE
from tools.saga_play import SagaGame

RIVALS = (*WAR, "/place Mill; Varn; Weir", "/take Reed; Weir", "/rival Reedfolk")


def test_two_arguments_on_two_lines_are_two_and_each_can_be_struck_with_no_map(sit):
    tab = sit(*ARGUING, device=PHONE)
    tab.tap("#answer")
    tab.keys("heavy cavalry\nsurprise")
    tab.tap("Send")
    assert "d6 + 2" in tab.text(".asked")
    tab.tap("Strike heavy cavalry")
    assert "d6 + 1" in tab.text(".asked") and tab.texts(".sides span") == ["surprise"]


@pytest.mark.parametrize("key", ["Enter", "Control+Enter"])
@pytest.mark.parametrize("at", ["aim", "decision"])
def test_enter_does_nothing_while_send_is_disabled(serve, visit, sit, key, at):
    tab = sit(*WAR, "/turn", "/next") if at == "aim" else visit(serve())
    if at == "decision":
        tab.tap("The example")
    asked = tab.until(lambda: tab.question)
    tab.fill("")
    tab.press(key)
    tab.settle()
    assert tab.texts(f".{at}") and tab.question == asked


def test_back_goes_to_the_sheet_before_then_closes_it_and_only_then_leaves(serve, visit, game):
    tab = visit(serve(), PHONE)
    tab.tap("Test", "Oracle", "Close", "More", "Download a post")

    def back():
        tab.run("() => history.back()")

    back()
    tab.until(lambda: tab.text("#sheet-title") == "Test")
    back()
    tab.until(lambda: not tab.text("#sheet"))
    tab.tap("Oracle", "Close")
    back()
    tab.until(lambda: "Your campaigns" in tab.text("main"))


@pytest.mark.parametrize("device", [PHONE, LAPTOP])
def test_the_example_opens_with_an_option_in_sight(serve, visit, device):
    tab = visit(serve(), device)
    tab.tap("The example")
    tab.until(lambda: tab.question)
    tab.settle()
    is_in_sight = """selector => {
      const [it, frame] = [selector, "#book"]
        .map(s => document.querySelector(s).getBoundingClientRect());
      return it.top >= frame.top && it.bottom <= frame.bottom;
    }"""
    assert tab.run(is_in_sight, ".option") and tab.run(is_in_sight, ".decision .about")


def test_a_showdowns_prizes_are_shown_before_a_token_is_spent(sit):
    people = "/character Sable; x; Varn", "/character Korr; y; Reed"
    tab = sit(*RIVALS, *people, "/showdown Seize Weir; Sable, Korr", device=PHONE)
    assert tab.question == "Which token does Sable spend?"
    assert "If Sable wins: Weir passes" in tab.text("#question")


def test_one_length_of_truce_is_picked_and_a_price_is_met_with_a_tap(sit, game):
    tab = sit(*RIVALS, "/offer Varn; Reed", device=PHONE)
    tab.tap("Truce for 1", "Pay tribute for 1", "Truce for 3")
    assert tab.box == "pay 1, truce 3"
    tab.fill("demand 1, peace")
    tab.tap("Send", "Meet the price of Reedfolk")
    game.reopen()
    refused, met = game.json["offers"]
    assert met["accepted"] and met["terms"] == refused["price"] and not tab.texts(".price")


def test_the_end_offers_the_next_age(sit, game):
    tab = sit("/saga", "/epilogue", "", device=PHONE)
    tab.tap("Begin the next age")
    tab.write(turns="Short")
    tab.tap("Go on")
    game.reopen()
    assert (game.json["saga"]["ended"], game.json["saga"]["turns"]) == (False, 6)


def test_a_faction_with_a_comma_in_its_name_is_picked_and_unpicked(sit, game):
    tab = sit(*WAR, "/faction Pike, Reed and Sons; 1; x", "/conflict Feud", device=PHONE)
    tab.tap("Reedfolk", "Pike, Reed", "Pike, Reed")
    assert tab.box == "Reedfolk"
    tab.tap("Pike, Reed")
    assert tab.texts("[data-add][aria-pressed=true]") == ["Reedfolk", "Pike, Reed and Sons"]
    tab.tap("Send", "House Varn", "Send")
    game.reopen()
    assert game.json["conflicts"][1]["attackers"] == ["Reedfolk", "Pike, Reed and Sons"]


def test_a_hint_is_shown_whole_on_a_phone(sit):
    tab = sit(*WAR, "/turn", device=PHONE)
    assert tab.text(".how") == "Write what passes between the factions."


def test_no_hint_of_a_saga_is_cut_within_a_sentence():
    game, hints = SagaGame(1, "/saga").take_side(), set()
    for _ in range(150):
        question = game.play.question
        hints.add(question.how)
        game.type("/next" if question.text == "Scenes" else "" if game.state.stack else "/turn")
    shown = {without_keys(each) for each in hints} - {""}
    assert len(shown) > 3
    for each in shown:
        assert each.endswith(".") and any(each in hint for hint in hints) and each[:3] != "Or "


def test_a_search_hit_shows_its_words_and_a_phrase_is_found(sit):
    tab = sit(f"{'The rain goes on. ' * 40}A grey rider comes.", "A rider, grey.", device=PHONE)
    tab.type('/search "grey rider"')
    [hit] = tab.texts(".hit")
    assert hit.endswith("A grey rider comes.") and len(hit) < 200
    tab.tap(".hit")
    assert "grey rider" in tab.text(".found")
