import os
from datetime import UTC, datetime
from itertools import permutations
from random import Random
from xml.etree import ElementTree

import pytest

from regnal.export import charts
from regnal.export import site as site_links
from regnal.export.record.record import Arrangement, Front
from regnal.export.record.subjects import Subject
from regnal.export.site import LONGEST_HISTORY
from tests.export.helpers import ACTION, everything_exported, hide, site_of, words
from tests.helpers import ARGUING, WAR

ATOM = "{http://www.w3.org/2005/Atom}"


def texts(page, selector):
    return [words(each) for each in page.select(selector)]


def test_the_front_page_tells_a_stranger_what_it_is_and_where_to_start(game):
    game.type("The fens are rising.", *ACTION, "/session Flood", "/say Later.")
    site = site_of(game)
    assert "solo role-playing game: 2 sessions, 1 turn. The fens are rising." in words(
        site["index"]
    )
    assert {each.text: each["href"] for each in site["index"].select(".buttons a")} == {
        "Start at the beginning": "sessions/001.html",
        "Latest: Flood": "sessions/002.html",
    }
    assert texts(site["sessions"], "b") == ["Session 1", "Session 2: Flood"]
    assert texts(site["factions"], "b") == ["House Varn", "Reedfolk", "Lantern Abbey"]


def test_a_session_with_nothing_in_it_is_not_published(game, tmp_path):
    game.type(*ACTION, "/session", "/session Next", "/note to self")
    site = site_of(game)
    assert [name for name in site if "sessions/" in name] == ["sessions/001"]
    assert "Latest" not in words(site["index"])
    assert "They cross." in game.export("markdown").document
    game.page.write_text(f"{game.journal}\nTyped in an editor.\n", encoding="utf-8")
    assert sorted(name for name in site_of(game) if "sessions/" in name)[1:] == ["sessions/003"]


def test_names_in_the_text_are_links(game):
    game.type(*WAR, "/faction The Salt & Iron; 1;", "Reedfolk", "/rename Reedfolk; Fenfolk")
    game.type("House Varn and the Salt & Iron, `Fenfolk`, House Varnish and House Varn.")
    *_, before, last = site_of(game)["sessions/001"].select("article > p:not(.report)")
    assert [(link.text, link["href"]) for link in (*before("a"), *last("a"))] == [
        ("Reedfolk", "../factions/fenfolk.html"),
        ("House Varn", "../factions/house-varn.html"),
        ("the Salt & Iron", "../factions/the-salt-iron.html"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("heavy cavlary", "heavy cavalry", "heavy cavalry (from the start)"),
        ("heavy cavlary", "no heavy cavlary at all", "no heavy cavlary at all (from the start)"),
        (
            "heavy cavlary",
            "ten thousand riders out of the east",
            "out of the east (from the start)",
        ),
        ("heavy cavlary", "heavy %% cavlary %%", "heavy (from the start)"),
        ("Hold Greyford", "Rule every ford in the fens", "Goal: Rule every ford in the fens"),
        ("House Varn", "House Vorn", "House Vorn 1 of 1"),
        (
            "They cross.",
            "Nobody is left dry",
            "Seize Greyford success, 3 tokens Nobody is left dry",
        ),
    ],
)
def test_what_is_reworded_is_published_in_its_new_words(game, old, new, shown):
    game.type(*WAR, "/fact Varn; heavy cavlary", "/fact Varn; rich", *ACTION[:1], *ACTION[5:])
    game.edit(old, new)
    (page,) = [words(page) for name, page in site_of(game).items() if "factions/house" in name]
    assert shown in page and "rich (from" in page and (old not in page or old in new)


def test_what_is_cut_stays_unpublished_and_takes_nothing_with_it(game, tmp_path):
    game.type("/faction CABAL; 1; CABAL", *ARGUING[:-1], "CABAL; 1", "Raid the mill; 1", "Burn; 1")
    game.type("", "", "", "", "", "Milled.", "", "", "Burnt.", "/fact Varn; CABAL", "/fact Varn; b")
    game.type("/rename Reedfolk; CABAL folk")
    game.edit("CABAL 1, ", "")
    for opening in ("New faction: **CAB", "**House Varn: CAB", "**Reedfolk** is"):
        hide(game, opening)
    game.edit("> ◆ Fact about **House Varn**: CABAL\n\n", "")
    game.edit("Raid the mill", "Sack the granary")
    exported = everything_exported(game, tmp_path / "out")
    leaks = [name for name, text in exported.items() if "cabal" in f"{name}{text}".lower()]
    assert [name for name in leaks if not name.startswith("json")] == []
    page = site_of(game)["factions/house-varn"]
    assert texts(page, ".history b") == ["Sack the granary", "Burn"]
    assert texts(page, ".more") == ["Milled.", "Burnt."] and "of 2 actions" in words(page)


def test_any_mix_of_cuts_moves_and_typos(game):
    facts = [f"holds the tower at {place}" for place in ("Ash", "Elm", "Oak", "Yew", "Fir", "Box")]
    game.type(*WAR, *(f"/fact Varn; {fact}" for fact in facts))
    setting = game.journal.partition("> ◆ Fact")[0]
    rng = Random(1)
    for _ in range(25):
        kept = [fact.replace("tower", rng.choice(["tower", "keep"])) for fact in facts]
        kept = [fact for fact in kept if rng.random() < 0.7]
        blocks = [f"> ◆ Fact about **House Varn**: {fact}" for fact in kept] + ["A new paragraph."]
        unchanged = [index for index, block in enumerate(blocks) if "keep" not in block]
        blocks.append(blocks.pop(rng.choice(unchanged)))
        game.page.write_text(setting + "\n\n".join(blocks), encoding="utf-8")
        shown = texts(site_of(game)["factions/house-varn"], "ul:not(.listing) li")
        assert shown == [f"{fact} (from the start)" for fact in kept], blocks


def test_some_sessions_keep_what_still_holds_from_those_before(game):
    game.type(*ACTION, "/fact Varn; rich", "/fact Varn; GONE", "/forget Varn; GONE")
    game.type("/faction GONE; 1;", "/retire GONE", "/session", "Flood it; 2", "", "", "4", "")
    game.type("/session", "/rename Varn; LATER")
    site = site_of(game, sessions="2")
    assert "Goal: Hold Greyford" in words(site["factions/house-varn"])
    assert "rich" in words(site["factions/house-varn"])
    everything = " ".join(map(words, site.values()))
    assert [old for old in ("GONE", "LATER", "Seize", "They cross") if old in everything] == []
    assert site["chronicle"].select_one(".history a")["href"] == "sessions/002.html#action-1"


def test_the_link_to_a_rerolled_action_lands_on_its_new_result(game):
    game.type(*ACTION[:-2], "1", "/reroll", "6", "They cross.")
    site = site_of(game)
    (link,) = site["chronicle"].select(".history a")
    block = site["sessions/001"].find(id=link["href"].partition("#")[2]).find_next("blockquote")
    assert "success" in link.text and texts(block, ".die, .verdict") == ["6", "✓ success"]
    assert texts(site["sessions/001"], ".set-aside .die") == ["1"]


def test_the_war_map_of_a_turn_in_which_the_sides_changed(game):
    game.type(*ACTION, "/conflict The Fen War; Varn; Reedfolk, Abbey", "Flood; 2", "")
    game.type("", "", "4", "", "/retire Abbey")
    site = site_of(game)
    assert texts(site["war-map"], "h2, figcaption li") == [
        "Turn 1, until the sides changed",
        "1. The Fen War House Varn attacking Reedfolk",
        "Turn 1, once the sides had changed",
        "1. The Fen War House Varn attacking Reedfolk, Lantern Abbey",
        "As things stand",
        "1. The Fen War House Varn attacking Reedfolk",
    ]
    conflict = words(site["conflicts/the-fen-war"])
    assert "against Reedfolk." in conflict and "Reedfolk and Lantern Abbey." in conflict
    for page in ("index", "factions", "factions/lantern-abbey"):
        assert "Lantern Abbey Retired in turn 1" in words(site[page])


@pytest.mark.parametrize("count", [3, 4, 5, 8, 12, 20])
def test_no_arrow_runs_through_another_faction(count):
    factions = [Subject(id, "faction", f"F{id}", id) for id in range(count)]
    for a, b in permutations(factions[: count // 2 + 2], 2):
        fronts = [Front(a, [a], [b]), Front(a, [b], [a]), Front(a, [a], [b])]
        drawn = charts.draw("", [1], Arrangement(factions, fronts))
        assert len({arrow.bend for arrow in drawn.arrows}) == 3
        others = [node.at for node in drawn.nodes if node.faction not in (a, b)]
        for arrow, step in ((arrow, n / 50) for arrow in drawn.arrows for n in range(51)):
            near = arrow.start + (arrow.bend - arrow.start) * step
            point = near + (arrow.bend + (arrow.neck - arrow.bend) * step - near) * step
            assert min(abs(point - other) for other in others) > charts.NODE + 2


def test_the_feed_follows_edits(game):
    game.type(*ACTION, "/session", "/say Later.")
    for number, day in ((1, 20), (2, 5)):
        moment = datetime(2026, 3, day, tzinfo=UTC).timestamp()
        os.utime(game.folder.page(number), (moment, moment))
    site = game.export("site", base_url="https://a.example/war").place.parent
    feed = ElementTree.parse(site / "feed.xml")
    days = [each.text[:10] for each in feed.iter() if each.tag.endswith(("updated", "published"))]
    assert days == ["2026-03-20", "2026-03-02", "2026-03-05", "2026-03-02", "2026-03-20"]
    first = feed.findall(f"{ATOM}entry")[-1]
    assert first.findtext(f"{ATOM}id") == "https://a.example/war/sessions/001.html"
    assert "tried to" not in first.findtext(f"{ATOM}content")
    for picture, circles in (("war-map.svg", 5), ("chronicle.svg", 1)):
        assert len(ElementTree.parse(site / picture).findall(".//{*}circle")) == circles


def test_merged_characters_have_one_page_and_mended_texts_are_mended(game):
    game.type("/character Ysolde; a spy", "/fact Ysolde; lmps", "/character Ysolde Marr;")
    game.type("/fact Ysolde Marr; tall", "/merge Ysolde; Ysolde Marr", "/fix lmps; limps")
    site = site_of(game)
    assert [name for name in site if "characters/" in name] == ["characters/ysolde-marr"]
    assert "a spy Facts limps (from session 1) tall" in words(site["characters/ysolde-marr"])


def feed_ids(game, out, address):
    feed = ElementTree.parse(game.export("site", out, base_url=address).place.parent / "feed.xml")
    assert feed.find(f"{ATOM}link").get("href") == address
    return [each.text for each in feed.iter(f"{ATOM}id")]


@pytest.mark.parametrize("folder", ["site", "moved"])
def test_the_feeds_ids_outlast_a_change_of_address(game, tmp_path, folder):
    game.type("Told.")
    given_out = feed_ids(game, tmp_path / "site", "https://a.example/war/")
    assert feed_ids(game, tmp_path / folder, "https://b.example/") == given_out
    assert given_out == ["https://a.example/war/", "https://a.example/war/sessions/001.html"]


def test_short_names_are_links_where_they_mean_one_thing(game):
    game.type(*WAR, "/character Ysolde Marr;", "/character Osk Marr;", "/character Will Dray;")
    game.type("Then Ysolde rides to Varn, not to Varn Castle. Marr waits. Will he? He will.")
    links = site_of(game)["sessions/001"].select("article > p:not(.report) a")
    assert [(link.text, link["href"]) for link in links] == [
        ("Ysolde", "../characters/ysolde-marr.html"),
        ("Varn", "../factions/house-varn.html"),
    ]


def test_a_realms_set_up_is_folded(game):
    game.type("/realm", "/meanwhile 1")
    page = site_of(game)["sessions/001"]
    assert len(page.select("details:not([open]) .mechanics")) > 30
    assert page.h2.find_previous_siblings("blockquote") == []


def test_a_long_history_keeps_what_mattered_and_quotes_only_the_player(game):
    game.type("/realm 3", "/meanwhile 1")
    game.type(f"/rename {game.json['factions'][0]['name']}; Ash", "/star", "/meanwhile 12")
    page = site_of(game)["factions/ash"]
    against = [each for each in page.select(".history li") if each.select(".dot")]
    assert 0 < len(against) < LONGEST_HISTORY and not page.select(".more")
    assert "left out" in words(page)
    assert "came to be called Ash" in words(page)


def test_each_turn_leads_from_the_chronicle_to_the_maps_and_back(game, monkeypatch):
    monkeypatch.setattr(site_links, "TURNS_A_PAGE", 2)
    game.type("/realm 3", "/meanwhile 5")
    site = site_of(game)

    assert [each["id"] for each in site["chronicle/from-turn-3"]("h2")] == ["turn-3", "turn-4"]
    assert words(site["chronicle"]) == words(site["chronicle/from-turn-5"])
    links = {each.text: each["href"] for each in site["chronicle"].select(".same-turn a")}
    assert links.pop("Map").startswith("maps/turn-") and links == {
        "Story": "sessions/001.html#turn-5",
        "War map": "war-map/from-turn-5.html#turn-5",
    }
    assert texts(site["war-map/from-turn-3"], ".jump a") == ["1–2", "3", "4", "5"]
    for name, page in site.items():
        for link in page.select(".jump a, .same-turn a"):
            path, _, anchor = link["href"].removeprefix("../").partition("#")
            target = site[path.removesuffix(".html")]
            assert not anchor or target.find(id=anchor), (name, link)


def test_no_two_factions_share_initials_and_both_maps_agree(game):
    game.type("/realm 12", "/meanwhile 1")
    site = site_of(game)
    nodes = site["war-map"].figure.select(".node")
    letters = {node.title.text: node.select_one(".initials").text for node in nodes}
    assert len({each.lower() for each in letters.values()}) == 12
    on_map = [each.text for each in site["map"].select(".narrow text")]
    assert set(letters.values()) <= set(on_map) and "…" not in "".join(on_map)


def test_people_have_offices_ties_and_fates_and_factions_a_line_of_leaders(game):
    game.type(*WAR, "/character Ulla;", "/character Esen;", "/character Quill;")
    game.type("/join Ulla; Varn", "/join Esen; Varn", "/join Quill; Reedfolk")
    game.type("/appoint Ulla; leader", "/appoint Esen; heir", "/tie Esen; Quill; debtor", "/turn")
    game.type("/fate Ulla; dead", "/appoint Esen; leader", "/fate Quill; captive; Varn")
    game.type("/appoint Quill; SPYMASTER", "/tie Quill; Ulla; POISONER")
    hide(game, "**Quill** is now SPY")
    hide(game, "**Quill**, POISONER")
    site = site_of(game)
    assert words(site["characters/quill"]).startswith(
        "Character Quill Captive Faction: Reedfolk Captive of: House Varn "
        "Ties Esen: debtor of Quill History"
    )
    leaders = texts(site["factions/house-varn"], "ol li")
    assert leaders[:2] == ["Ulla from the start · dead", "Esen from turn 1"]
    assert "Ulla, leader of House Varn, died." in texts(site["chronicle"], ".news li")[0]
    assert "POISONER" not in " ".join(map(words, site.values()))
