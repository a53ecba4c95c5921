"""The map, places and secrets, as they are published."""

from xml.etree import ElementTree

import pytest

from regnal.campaign.history import read_timeline
from regnal.events.board import PlaceTaken
from regnal.events.turn import SeenResult
from regnal.state.roster import HIDDEN_PROJECT
from tests.export.helpers import everything_exported, hide, site_of, words
from tests.helpers import WAR

MAP = (
    "/place Varnhold; Varn; Greyford",
    "/place Greyford; Reed; Salt Pans",
    "/set own-dice on",
)
SEIZING = ("/turn Thaw", "/next", "Seize Greyford; 3", "", "")
TO_THE_END = ("", "", "")


@pytest.fixture
def war(game):
    game.type(*WAR, *MAP)
    return game


def regions(page):
    return [place.title.text.partition(".")[0] for place in page.select(".wide a")]


def test_a_report_has_the_land_that_changed_hands_and_the_map(war, tmp_path):
    war.type(*SEIZING, "6", "They cross.")
    post = war.export("markdown", tmp_path / "post.md", detail="report").place
    assert post.read_text(encoding="utf-8").partition("### Attackers\n\n")[2].split("\n\n") == [
        "House Varn took Greyford from Reedfolk.",
        "They cross.",
        "## The map",
        "![The map. Held by House Varn: Greyford and Varnhold. Held by nobody: Salt Pans.]"
        "(post-pictures/map-session-001.png)",
        "House Varn: Greyford and Varnhold.",
        "Unheld: Salt Pans.\n",
    ]
    assert (tmp_path / "post-pictures/map-session-001.png").read_bytes().startswith(b"\x89PNG")
    war.export("site", tmp_path / "site", detail="report")
    picture = ElementTree.parse(tmp_path / "site/pictures/map-session-001.svg")
    assert picture.findtext(".//{*}title").startswith("Greyford, held by House Varn, just taken")
    assert "- House Varn took Greyford" in war.export("markdown", detail="summary").document
    for detail in ("full", "story"):
        assert "The map" not in war.export("markdown", detail=detail).document


def test_the_map_of_an_old_session_is_as_it_was_then(war):
    war.type("/session", *SEIZING, "6", "")
    report = war.export("markdown", sessions="1", detail="report").document
    assert "Reedfolk: Greyford." in report


def test_the_site_has_the_map_for_each_turn_that_changed_it(war):
    war.type(
        "/goal Varn; Be feared", *SEIZING, "6", "", *TO_THE_END, "/turn", "/next", "", *TO_THE_END
    )
    war.type("/turn", "/take Reed; Salt Pans")
    site = site_of(war)
    assert {name: regions(page) for name, page in site.items() if name.startswith("maps/")} == {
        f"maps/turn-{turn}": [
            f"Greyford, held by {greyford}",
            "Varnhold, held by House Varn",
            f"Salt Pans, held by {pans}",
        ]
        for turn, greyford, pans in [
            (0, "Reedfolk", "nobody"),
            (1, "House Varn, just taken", "nobody"),
            (3, "House Varn", "Reedfolk, just taken"),
        ]
    }
    assert regions(site["index"]) == regions(site["map"]) == regions(site["maps/turn-3"])
    assert site["maps/turn-1"].select_one(".hexmap a")["href"] == "../places/greyford.html"


def test_a_page_for_each_place(war, tmp_path):
    war.type("/weakness Greyford; a rotten gate", "/character Korr;", "/join Korr; Varn")
    war.type(*SEIZING, "6", "They cross.")
    site = site_of(war)
    assert words(site["places/greyford"]).startswith(
        "Place Greyford Held by: House Varn Next to: Varnhold, Salt Pans "
        "Facts a rotten gate (a weakness, from the start) History"
    )
    for told in ("Seize Greyford success", "House Varn took Greyford from Reedfolk"):
        assert told in words(site["places/greyford"]) and told in words(site["factions/reedfolk"])
    for tie in ("Holds: Greyford, Varnhold", "Members: Korr", "Wary of: Reedfolk"):
        assert tie in words(site["factions/house-varn"])
    vault = war.export("obsidian", tmp_path / "vault").place
    assert 'held-by: ["[[House Varn]]"]' in (vault / "Places/Greyford.md").read_text("utf-8")
    assert "![[Test map.svg]]" in (vault / "Test.md").read_text("utf-8")
    assert "Greyford, held by House Varn" in (vault / "Test map.svg").read_text("utf-8")
    assert "[L:Greyford|holder:House Varn]" in war.export("lonelog").document


def test_a_place_or_a_conquest_that_is_cut_is_not_on_the_map(war, tmp_path):
    war.type("/place LAIR; Abbey; Greyford", "/take Abbey; Salt Pans")
    hide(war, "New place: **LAIR")
    hide(war, "**Salt Pans** passes")
    exported = everything_exported(war, tmp_path / "out")
    leaks = [name for name, text in exported.items() if "LAIR" in text]
    assert [name for name in leaks if not name.startswith("json")] == []
    assert regions(site_of(war)["map"])[-1] == "Salt Pans, held by nobody"


def test_merged_places_are_one_on_every_map(war):
    war.type("/place Grey Ford;; Varnhold", "/turn", "/merge Grey Ford; Greyford")
    site = site_of(war)
    assert [len(regions(site[page])) for page in ("maps/turn-0", "map")] == [3, 3]


@pytest.mark.parametrize(
    ("aim", "taken_back"),
    [
        ("Seize Greyford", ("passes from", "took Greyford")),
        ("Spy on Reedfolk", ("PIRATES", "secret")),
    ],
)
@pytest.mark.parametrize("between", [(), ("/session",)])
def test_what_a_reroll_took_back_is_not_published(war, tmp_path, aim, taken_back, between):
    war.type("/secret Reed; pays the PIRATES", *SEIZING[:2], f"{aim}; 3", "", "", "6")
    assert taken_back[0] in war.journal.rpartition("Rolled")[2]
    war.type(*between, "/reroll", "1", "")
    everything = "".join(everything_exported(war, tmp_path / "out").values())
    assert [word for word in taken_back if word in everything] == []
    assert regions(site_of(war)["map"])[0] == "Greyford, held by Reedfolk"


def test_a_conquest_made_twice_by_rerolls_is_published_once(war):
    war.type(*SEIZING, "6", "/reroll", "1", "/reroll", "6", "")
    assert war.export("markdown").document.count("passes from") == 1
    stale = "> ◆ **Greyford** passes from Reedfolk to **House Varn**.\n\n"
    war.page.write_text(war.journal.replace(stale, "", 1), encoding="utf-8")
    assert war.export("markdown").document.count("passes from") == 1


def test_a_secret_leaves_no_trace_until_it_is_revealed(war, tmp_path):
    def published(name):
        exported = everything_exported(war, tmp_path / name)
        return {name: text for name, text in exported.items() if not name.endswith("feed.xml")}

    war.type("/turn")
    before = published("before")
    war.type("/secret Reed; pays the PIRATES", "/secret Greyford; a tunnel")
    assert published("after") == before
    war.type("/reveal Reed; pirates")
    assert "pays the PIRATES (a weakness, from turn 1)" in words(site_of(war)["factions/reedfolk"])


def test_a_rivals_plain_outcome_is_told_once(game):
    game.type("/realm", "/meanwhile 2")
    actions = [each for each in game.json["actions"] if each["move"] != "seize"]
    outcomes = [action["narration"] for action in actions]
    report = game.export("markdown", detail="report").document
    assert outcomes and all(each in report for each in outcomes)
    assert ", and succeeded." not in report and ", and failed." not in report
    game.edit(f"\n{outcomes[0]}\n", "\nIn my own words.\n")
    before = game.export("markdown", detail="report").document.partition("In my own")[0]
    assert before.split("\n\n")[-2].startswith(f"{actions[0]['faction']} tried to ")


def test_a_story_has_a_stock_sentence_only_for_what_touched_the_player(game):
    game.type("/realm")
    game.type(f"/mine {(own := game.json['factions'][0]['name'])}", "/meanwhile 4")
    story = game.export("markdown", detail="story").document.partition("## Turn")[2]
    realm = read_timeline(game.history).of(SeenResult)
    touched = [1 in moment.concerns for moment, _ in realm]
    told = [action["narration"] in story for action in game.json["actions"] if action["move"]]
    assert told == touched and {*touched} == {True, False} and "Attackers" not in story, own


def test_a_hidden_project_is_in_no_export(game, tmp_path):
    game.type(*WAR, *(f"/rival {name}; scheming" for name in ("Varn", "Reed", "Abbey")))
    roster, hidden = game.history.state.roster, []
    for _ in range(20):
        game.type("/meanwhile 1")
        if hidden := [roster[id] for id in roster.current(HIDDEN_PROJECT)]:
            break
    exported = everything_exported(game, tmp_path / "out")
    assert "Something unseen" in exported["markdown-full"]
    assert [name for name, text in exported.items() if hidden[0].lower() in text.lower()] == []
    unseen = [b for b in site_of(game)["sessions/001"]("blockquote") if "unseen" in b.p.text]
    assert {tuple(block["class"]) for block in unseen} == {("mechanics",)}


def test_a_report_tells_a_rivals_conquest_once_and_says_who_lost(game):
    game.type("/realm", "/meanwhile 3")
    report = game.export("markdown", detail="report").document
    taken = [moment.news.text for moment, _ in read_timeline(game.history).of(PlaceTaken)]
    assert taken and [
        line
        for line in report.split("\n")
        if " took " in line and " from " in line and line.rstrip(".") in taken
    ] == [f"{each}." for each in taken]
    won = [each for each in game.json["actions"] if each["move"] == "seize" and each["success"]]
    assert sum(each["narration"] in report for each in won) == len(won) - len(taken)
    assert "New conflict" not in report and " began: " in report


@pytest.mark.parametrize("detail", ["report", "story", "summary"])
def test_a_rename_is_told(war, detail):
    war.type("/turn", "Before.", "/rename Reedfolk; Fenfolk", "After.")
    assert "Reedfolk came to be called Fenfolk." in war.export("markdown", detail=detail).document


def test_a_conquest_cut_from_the_page_leaves_the_place_with_its_former_holder(war):
    def holder():
        return regions(site_of(war)["map"])[0].removesuffix(", just taken")

    war.type("/turn", "/take Varn; Greyford")
    hide(war, "**Greyford** passes from")
    assert holder() == "Greyford, held by Reedfolk"
    war.type("/take Abbey; Greyford")
    assert holder() == "Greyford, held by Lantern Abbey"
    war.type("/take Varn; Greyford")
    assert holder() == "Greyford, held by House Varn"


def test_the_war_map_has_a_fight_for_a_place_that_had_just_changed_hands(war):
    war.type(*SEIZING[:3], "", "/take Abbey; Greyford", "", "6", "")
    assert [words(each) for each in site_of(war)["war-map"].select("figcaption li")][:2] == [
        "1. The Fen War House Varn attacking Reedfolk",
        "2. A blow at Greyford House Varn attacking Lantern Abbey",
    ]


def test_the_list_of_places_has_their_holders(war):
    assert [words(each) for each in site_of(war)["places"].select(".listing li")] == [
        "Greyford Held by Reedfolk",
        "Varnhold Held by House Varn",
        "Salt Pans Held by nobody",
    ]
