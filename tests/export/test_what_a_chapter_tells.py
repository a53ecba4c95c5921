"""What no chapter may leave out or garble, and where its links and its book lead."""

import re
import shutil

import pytest
from bs4 import BeautifulSoup

from regnal.export.published.view import PublishedView
from tests.export.helpers import hide, play_turns, site_of, take_a_side, words
from tests.export.test_chapter import LAND, chapter, seize
from tests.helpers import HERO, ROOT, WAR, Game

PEOPLE = ("/character Korr; a hard man; Varn", "/character Ode; a nun; Abbey; heir")


def book(game, sessions):
    html = game.export("html", detail="chapter", sessions=sessions).document
    return BeautifulSoup(html, "html.parser")


def test_a_person_is_explained_once_where_they_are_first_met(game):
    game.type(*LAND, *PEOPLE, "/character Esen; ; Varn; leader", "/character Ulla; ; Abbey; leader")
    game.type("/turn", "Korr waits.", "Korr goes.", "/fate Ode; exiled")
    told = chapter(game)
    assert "Korr waits.\n\n*Korr: a hard man; of House Varn.*\n\nKorr goes." in told
    assert "Ode, heir of Lantern Abbey (a nun), went into exile." in told


@pytest.mark.parametrize("seed", range(1, 5))
def test_no_conquest_fate_or_new_goal_is_left_out(tmp_path, seed):
    game = Game(tmp_path, seed=seed)
    game.type("/saga")
    take_a_side(game)
    play_turns(game, 6)
    told, record = re.sub(r" \([^()]*\)", "", chapter(game)), game.json
    body = told.partition("## Turn")[2].partition("## What hangs")[0].lower()
    lost = re.findall(r"\*\*([^*]+)\*\* passes", game.journal)
    people = re.findall(r"\*\*([^*]+)\*\* is (?:dead|a captive)", game.journal)
    goals = [each["text"] for each in record["goals"] if each["set"]]
    assert lost and [it for it in (*lost, *people, *goals) if it.lower() not in body] == []


def test_what_the_player_narrated_is_still_stated(game):
    game.type(*LAND, *PEOPLE, "/turn", "/next", "Seize Greyford; 1")
    game.type("/stake success /fate Ode; dead")
    while game.question != "What does your d6 show?":
        game.type("")
    game.type("6", "It is done.")
    game.type("/take Reed; Greyford", "/faction Lantern Abbey; 1; Bury our dead")
    told = chapter(game).partition("It is done.")[2]
    assert "House Varn took Greyford from Reedfolk, who soon had it back." in told
    assert "died" in told and "Lantern Abbey took up a new goal: Bury our dead." in told


def test_an_offer_that_an_earlier_release_saved_is_told_in_words(tmp_path):
    shutil.copytree(ROOT / "journals/clean-sheets", tmp_path / "journals/clean-sheets")
    told = chapter(Game(tmp_path, "Clean Sheets"), sessions="2")
    assert "Castell Linen: the release of Carmen Castell and tribute from Castell Linen." in told
    assert "pay 4" not in told and "release Carmen" not in told


@pytest.mark.parametrize(
    ("name", "told"),
    [("Vow: find the barley", "The time had come to find the barley."), ("Flood", "“Flood” came")],
)
def test_a_full_clock_reads_as_a_sentence(game, name, told):
    game.type("Rain.", f"/clock {name}; 2", f"/tick {name}; 2")
    assert told in chapter(game) and "has come:" not in chapter(game)


def test_a_rename_is_not_news_and_the_new_name_is_used_throughout(game):
    game.type(*LAND, *PEOPLE, "/turn", "/take Varn; Greyford", "/fate Korr; wounded")
    game.type("/fate Ode; dead", "/rename Reedfolk; The Fenfolk", "/rename Greyford; Greyford Keep")
    game.type("/rename Ode; Oda")
    told = chapter(game)
    assert re.findall(r"Reedfolk|Ode\b|called|Greyford(?! Keep)|Keep Keep", told) == []
    assert "House Varn took Greyford Keep from the Fenfolk." in told and "Oda, heir" in told
    game.type("/session", "Rain.")
    assert "called" not in chapter(game, previously=True)


def test_the_set_up_gives_no_title_and_no_news(game):
    game.type(*WAR, *PEOPLE, "/fate Ode; dead", "/relation Varn; Abbey; allied", "Rain.")
    assert chapter(game).startswith("# Test, Session 1\n") and "died" not in chapter(game)


def test_a_showdown_before_any_story_or_turn_is_not_set_up(game):
    game.type("/set own-dice on", "/showdown Who rules?; Ode red, Korr red", "AS", "", "")
    assert "Who rules? Ode got the better of Korr." in chapter(game)


@pytest.mark.parametrize("hero", [(), HERO])
@pytest.mark.parametrize("detail", ["chapter", "play", "report", "story", "summary"])
def test_a_link_from_a_history_lands_on_words_about_that_person(tmp_path, detail, hero):
    game = Game(tmp_path, seed=3)
    game.type("/saga", *hero, "/meanwhile 8")
    site, followed = site_of(game, detail=detail), 0
    for person in (page for name, page in site.items() if name.startswith("characters/")):
        for link in person.select(".history a[href]"):
            name, _, anchor = link["href"].removeprefix("../").partition(".html#")
            landing = site[name].find(id=anchor).find_next_sibling(["p", "blockquote"]).text
            named = set(re.findall(r"[A-Z]\w{3,}", f"{link.text} {person.h1.text}"))
            assert any(word in landing for word in named), (link.text, landing)
            followed += 1
    assert followed or detail in ("story", "summary")


def test_a_factions_page_has_all_its_deeds_and_losses_and_marks_its_dead(game, tmp_path):
    game.type("/realm 3", "/meanwhile 14")
    name = game.json["factions"][0]["name"]
    game.type(f"/rename {name}; Ash", "/character Korr; ; Ash", "/fate Korr; dead")
    page = site_of(game)["factions/ash"]
    own = [each for each in page.select(".history li") if each.b and not each.select(".dot")]
    assert len(own) == sum(each["faction"] == "Ash" for each in game.json["actions"]) > 24
    losses = re.findall(rf"passes from {re.escape(name)} to", game.journal)
    assert len(re.findall(f"took .+? from .?{re.escape(name[1:])}", page.text)) == len(losses)
    assert "Korr (dead)" in words(page)
    game.export("obsidian", tmp_path / "vault")
    assert "[[Korr]] (dead)" in (tmp_path / "vault/Factions/Ash.md").read_text("utf-8")


def test_a_book_of_a_range_keeps_its_numbers_and_has_one_leader_a_side(game):
    game.type(*LAND, *PEOPLE, "/appoint Korr; leader", "/session", "Rain.")
    seize(game, "Greyford", "1")
    game.type("/session", "/character Esen; ; Varn; leader")
    seize(game, "Greyford", "1")
    later = book(game, "2-3")
    assert [each.text for each in later.select("section .over")] == ["Chapter 2", "Chapter 3"]
    assert words(later.find(id="cast")).count("leader") == 1
    assert len(later("img")) == 1  # the map has not changed


def test_a_large_map_is_cut_down_to_where_things_happened(game):
    game.type(*WAR, *(f"/place Town {n}; Varn; Town {n + 1}" for n in range(40)), "/turn")
    game.type("/take Reed; Town 33")
    description = re.search(r"!\[(.*)\]", chapter(game))[1]
    assert description.startswith("Part of the map") and "Town 33" in description
    assert description.count("Town") == 19


@pytest.mark.parametrize("seed", range(1, 5))
def test_a_chapter_is_the_same_whether_or_not_earlier_pages_are_read(tmp_path, monkeypatch, seed):
    game = Game(tmp_path, seed=seed)
    game.type("/saga", *(HERO if seed > 2 else ()))
    take_a_side(game)
    for _ in range(3):
        game.type("/session", "Rain.", "/meanwhile 3")
    assert PublishedView(game.history).first_to_read(4) == 4
    quick = game.export("html", detail="chapter").document
    monkeypatch.setattr(PublishedView, "first_to_read", lambda *_: 1)
    assert game.export("html", detail="chapter").document == quick


def test_only_a_changed_line_of_mechanics_makes_a_chapter_read_an_earlier_page(game):
    game.type(*LAND, "/session", "Rain fell.", "/turn", "/take Varn; Greyford")
    game.edit("Rain fell.", "Snow fell.")
    game.type("/session", "Sun.", "/take Abbey; Fen")
    hide(game, "**Fen** passes")
    game.type("/session", "Wind.")
    assert PublishedView(game.history).first_to_read(4) == 3
    assert "Held by Reedfolk: Fen." in chapter(game)
