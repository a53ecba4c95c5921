"""Reading the journal, and looking things up."""

import pytest

from regnal.web.view import without_keys
from tests.helpers import WAR
from tests.web.driving import PHONE

LAND = (
    *WAR,
    "/place Varnhold; Varn; Greyford",
    "/place Greyford; Reed; Salt Pans",
    "/place Salt Pans; Reed",
    "/weakness Greyford; a rotten gate",
    "/character Sable Orne; a captain",
)


def test_earlier_pages_are_loaded_when_asked_for_and_keep_the_readers_place(sit):
    tab = sit("The first.", "/session", *(f"Day {n}." for n in range(60)))
    assert "The first." not in tab.text("#passages")
    tab.aim("Earlier pages")
    place = tab.top("[data-at='2.10']")
    tab.tap("Earlier pages")
    assert "The first." in tab.text("#passages") and not tab.texts("#earlier")
    assert tab.top("[data-at='2.10']") == pytest.approx(place, abs=2)


def test_any_session_can_be_read_and_edited(sit, game):
    tab = sit("/title The Thaw", "A rider comes.", "/session", "He leaves.", device=PHONE)
    tab.tap("More", "Read or edit a session", "The Thaw")
    assert tab.texts("#sheet .page p") == ["A rider comes."]
    tab.tap(".page p")
    tab.fill("A herald comes.", "#editor textarea")
    tab.tap("Save")
    tab.until(lambda: "A herald comes." in tab.text("#sheet"))
    assert "herald" in game.folder.page(1).read_text(encoding="utf-8")
    tab.tap("The next session")
    assert tab.texts("#sheet .page p") == ["He leaves."]


def test_a_search_result_opens_its_page_at_that_place(sit):
    days = [f"Day {n}." for n in range(40)]
    tab = sit(*days, "A **rider** comes.", *days, "/session", device=PHONE)
    tab.type("/search rider")
    tab.tap(".hit")
    assert tab.text(".found p") == "A rider comes."
    assert 0 < tab.top(".found") < 600
    tab.tap("Back")
    assert len(tab.texts(".hit")) == 1


def test_the_news_and_the_recap_open_at_their_top(sit):
    tab = sit("/realm", device=PHONE)
    tab.type("/meanwhile 3")
    news = """() => [...passages.children]
      .find(it => /^\\W*News of/.test(it.textContent)).dataset.at"""
    assert 0 <= tab.top(f"[data-at='{tab.run(news)}']") < 250
    tab.tap("More", "The story so far")
    assert 0 <= tab.top("#remarks") < 20
    tab.tap("#reminder")
    assert not tab.texts("#reminder")


@pytest.mark.parametrize(
    ("name", "known"),
    [("Reedfolk", "Keep the fens free"), ("Sable", "a captain"), ("Greyford", "a rotten gate")],
)
def test_a_name_in_the_story_opens_its_sheet(sit, name, known):
    tab = sit(*LAND, f"They speak of {name}, and of {name}ish things.", device=PHONE)
    assert tab.texts("#passages > :last-child a") == [name]
    tab.tap("#passages > :last-child a")
    assert tab.text("#sheet-title").startswith(name) and known in tab.text("#sheet")
    assert tab.run("() => sheet.clientHeight") > 600


def test_a_move_shows_what_bears_on_it(sit):
    tab = sit(*LAND, "/turn", "/next")
    tab.tap("Seize…")
    near, far = tab.texts("#sheet .choice")
    assert "Next door" in near and "For: a rotten gate" in near
    assert "no road" in far


def test_the_map_marks_the_players_land(sit):
    tab = sit(*LAND, "/rival Reedfolk")
    marked = "() => [...document.querySelectorAll('#map .yours')].map(it => it.dataset.place)"
    assert tab.run(marked) == ["Varnhold"]


def test_a_private_note_is_set_apart_without_its_marks(sit):
    tab = sit(*WAR, "/fact Varn; proud %% and broke %%")
    assert tab.texts("#status .as-private") == ["and broke"] and "%%" not in tab.text("body")


@pytest.mark.parametrize(
    ("how", "shown"),
    [
        ("Tell the deed. Enter skips. Tab rolls its price.", "Tell the deed."),
        ("3 tokens left; Enter passes", "3 tokens left"),
        ('An aim: "Seize it; 2". /suggest offers a move.', 'An aim: "Seize it; 2".'),
        ("Enter: none", ""),
        ("Enter: Hold the ford; burn the mill", ""),
        ("Write a scene, or: /talk A; B, /offer FROM; TO; TERMS, /status.", ""),
        ("; separates arguments. # lists facts. - switches sides.", "- switches sides."),
        ("Part will do; commas part allies. Tab lists.", "Part will do; commas part allies."),
    ],
)
def test_advice_leaves_out_the_terminals_keys(how, shown):
    assert without_keys(how) == shown
