"""A chapter that has a hero, and `--detail play`."""

import re
import shutil

import pytest
from bs4 import BeautifulSoup

from tests.export.helpers import ACTION, hide, site_of, words
from tests.helpers import HERO, ROOT, WAR, Game

WORLD = (
    *(*WAR, "/faction Far Folk; 1; Keep the hills", *HERO),
    *("/character Nin; fourteen; Reedfolk", "/tie Nin; Teshel; brother"),
    *("/character Korr; a hard man; Varn; leader", "/character Yeva; a shepherd; Far"),
    *("/place Greyford; Reed; Mill", "/place Mill; Varn; Moor", "/place Moor; Abbey; Crag"),
    *("/place Crag; Far", "/go Greyford", "/thread Vow: find the barley"),
)


def post(game, detail="chapter", **order):
    return game.export("markdown", detail=detail, **order).document


def paragraphs(game, detail="chapter"):
    return [each for each in post(game, detail).strip().split("\n\n") if each[:2] != "!["]


def end_turn(game):
    game.type("/next")
    while game.question:
        game.type("")


def test_it_opens_on_the_hero_tells_the_news_last_and_closes_on_what_is_open(game):
    game.type(*WORLD, "/scene The ford", "Nin is waiting.", "/turn", "/take Varn; Greyford")
    end_turn(game)
    game.type("/scene Away", "They run, and run.", "/go Mill", "/thread Who told?")
    assert paragraphs(game) == [
        "# Test, Session 1: Away",
        "This is the story of **Teshel**, a grave robber. "
        "Teshel is at Greyford, and wants to find the barley.",
        "## The ford",
        "Nin is waiting.",
        "*Nin: Teshel's brother; fourteen; of Reedfolk.*",
        "## Away",
        "They run, and run.",
        "## Meanwhile",
        "House Varn (led by Korr) took Greyford from Reedfolk (out to keep the fens free). "
        "That left Reedfolk with nothing on the map. "
        "House Varn had set out to hold Greyford, and now it was done.",
        "*The country around Mill, as the chapter ends*",
        "## What hangs in the balance",
        "Teshel is now at Mill. Still ahead:",
        "- Vow: find the barley\n- Who told?",
    ]
    assert "Far Folk" not in post(game) and "Yeva" not in post(game)


@pytest.mark.parametrize(
    ("line", "wish"),
    [
        ("/clock Vow: find the barley; 6", "Teshel wants to find the barley."),
        ("/sheet Deliver the letter 2/10", "Teshel wants to deliver the letter."),
        ("/thread Find my sister", "Teshel has one thing to do: “Find my sister”."),
        ("/thread Who told?", "One matter is on Teshel's mind: Who told?"),
        ("/clock End of the siege; 4", "robber.\n\nRain."),
    ],
)
def test_what_the_hero_wants(game, line, wish):
    game.type(*HERO, line, "Rain.")
    assert wish in post(game)


def test_near_news_is_told_before_far_news(game):
    far = [f"Far {letter}" for letter in "ABCDEFG"]
    game.type(*WORLD, *(f"/place {name}; Far; Crag" for name in far), "Rain.", "/turn")
    game.type("/take Abbey; Mill", *(f"/take Varn; {name}" for name in far), "/take Far; Greyford")
    news = post(game).partition("## Meanwhile")[2].partition("![")[0]
    assert "Mill" in news and "Greyford" in news
    assert sum(name in news for name in far) == 3


def test_what_became_of_the_hero_and_their_people_is_told_at_the_close(game):
    game.type(*WORLD, "Rain.", "/fate Nin; dead", "/fate Teshel; captive; Varn", "/close barley")
    told = post(game)
    assert "Meanwhile" not in told and "Elsewhere" not in told
    assert told.partition("balance\n\n")[2] == (
        "Nin of Reedfolk (Teshel's brother) died. Teshel was taken captive by House Varn "
        "(led by Korr). One matter was settled: Vow: find the barley.\n"
    )


def test_a_hunt_is_told_in_its_place(game):
    game.type(*WORLD, "/set own-dice on", "/turn", "/next", "Hunt Teshel; 1")
    while game.question != "What does your d6 show?":
        game.type("")
    game.type("1", "", "/say Later.")
    assert "hunt Teshel" in post(game).partition("Later.")[0]


def test_it_closes_on_the_last_hooks_if_nothing_is_open_and_marks_an_old_one(game):
    game.type(*WORLD, "/close barley", "Rain.", "/hook")
    hook = game.json["hooks"][-1]["text"]
    assert re.sub(r" \(.*?\)", "", post(game)).endswith(f"- {hook}\n")
    game.type("/hook 1", "/session", "Sun.")
    assert f"- From earlier: {hook}\n" in re.sub(r" \(.*?\)", "", post(game))


def test_a_hidden_note_tie_or_thread_introduces_nobody(game):
    game.type(*WORLD, "/thread %% Zqx %%", "/session", "Nin and Korr talk.")
    page = game.folder.page(1)
    page.write_text(page.read_text("utf-8").replace(", a hard man", ""), encoding="utf-8")
    game.type("/tie Korr; Teshel; father", "/character Nin; a spy")
    hide(game, "**Korr**, father")
    hide(game, "Character: **Nin**")
    told = post(game)
    assert "Korr: leader of House Varn." in told
    assert [each for each in ("hard man", "father", "spy", "Zqx") if each in told] == []
    assert "Open thread: \n" not in post(game, "full", sessions="1")
    assert post(game, "full", sessions="1").count("Open thread") == 1


def test_play_has_the_players_own_rolls_and_no_others(game):
    game.type(*WORLD, "/set own-dice on", "Rain.", "/try wits; Listen", "1 9 9", "/reroll", "6 2 3")
    game.type("? likely Is it barred?", "99", "/reroll", "12", "/mark Health -1; the grate")
    game.type("/sheet Wits 4", "/roll d8 Damage", "5", "/fact Teshel; wet", "Sun.")
    assert paragraphs(game, "play")[2:-3] == [
        "Rain.",
        "*◆ Teshel, Listen: 6 + 3 wits = 9 against 2 and 3: strong hit*",
        "*◆ Is it barred? (likely, 12) Yes, and*",
        "*◆ Teshel, the grate: Health 4/5 (−1)*",
        "*◆ Sheet of Teshel: Wits 4*",
        "*◆ Damage, d8: 5*",
        "Sun.",
        "*The country around Greyford, as the chapter ends*",
    ]


def test_play_has_an_action_in_one_line_and_rivals_as_a_chapter_has_them(game):
    game.type(
        *ACTION[:-3], "? Rain?", "99", "/reroll", "12", "", "1", "/reroll", "4", "They cross."
    )
    lines = [each for each in paragraphs(game, "play") if "◆" in each]
    assert lines == [
        "*◆ Rain? (even, 12) Yes.*",
        "*◆ House Varn: Seize Greyford. Rolled 4 + 2 − 1 = 5: success*",
    ]


@pytest.mark.parametrize("seed", range(3))
def test_play_is_the_chapter_with_rolls_added(tmp_path, seed):
    game = Game(tmp_path, seed=seed)
    game.type("/realm 4", *HERO)
    game.type(f"/go {game.json['places'][0]['name']}", "Rain.", "/try wits", "/meanwhile 3")
    assert [each for each in paragraphs(game, "play") if "◆" not in each] == paragraphs(game)
    assert post(game, "play").count("◆") == 1


def test_the_site_and_the_book_begin_with_the_hero_and_the_sheet(game):
    game.type(*WORLD, "Rain.", "/session", "/mark Health -1", "Sun.")
    site = site_of(game)
    assert site["index"].h2.a["href"] == "characters/teshel.html"
    assert "Teshel A grave robber Shadow 2 Wits 3 Health 4/5" in words(site["index"])
    assert site["characters"].select_one(".listing b").text == "Teshel"
    html = game.export("html", detail="chapter", sessions="all").document
    first = BeautifulSoup(html, "html.parser").section
    assert first.h2.text == "Teshel" and "Health 4/5" in words(first)


def test_the_examples_middle_post_stands_alone_and_the_readme_quotes_it(tmp_path):
    shutil.copytree(ROOT / "journals/the-last-hive", tmp_path / "journals/the-last-hive")
    told = post(Game(tmp_path, "The Last Hive"), "play", sessions="2")
    assert "Tamsin is at Pressgate, and wants to carry the hive to Highgarth" in told
    assert "Pip was taken captive" in told and "- Get Pip back from Corvane Hall" in told
    readme = (ROOT / "README.md").read_text("utf-8").partition("--detail play")[2]
    quoted = [line[2:] for line in readme.splitlines() if line.startswith("> ")]
    assert quoted and [line for line in quoted if line not in told] == []
