import re

import pytest

from tests.export.test_private_words import exported, holding
from tests.export.test_site import site_of, words
from tests.helpers import ARGUING, HERO

EVENING = (
    *HERO,
    *(
        "/go The Inn",
        "/go Ul Crossing",
        "/scene Under the wall",
        "The drain is dry.",
        "/set own-dice on",
    ),
    *("/try shadow+1; Slip past the watch", "4 3 9", "/mark Health -1; the grate"),
    *("/roll d20+3 vs 15 Lift it, d8", "12 5"),
)


def test_the_site_and_the_vault_have_the_sheet(game, tmp_path):
    game.type(*EVENING)
    site = site_of(game)
    page = words(site["characters/teshel"])
    assert "Hero a grave robber Last seen at: Ul Crossing" in page
    assert "Sheet Shadow 2 Wits 3 Health 4/5 Momentum 2 History Session 1" in page
    assert "Slip past the watch" in page
    assert "Here: Teshel" in words(site["places/ul-crossing"])
    assert "places/the-inn" in site
    game.export("obsidian", tmp_path / "vault")
    note = (tmp_path / "vault" / "Characters" / "Teshel.md").read_text("utf-8")
    assert "**Sheet:** Shadow 2 · Wits 3 · Health 4/5 · Momentum 2" in note


def test_each_detail_and_lonelog_tell_a_roll(game):
    game.type(*EVENING, "/sheet -Wits")

    def post(detail):
        return game.export("markdown", detail=detail).document

    assert "4 + 2 shadow + 1 = 7 against 3 and 9: **weak hit**" in post("full")
    assert "\nTeshel: Slip past the watch (weak hit).\n" in post("report")
    assert "- Teshel: Slip past the watch (**weak hit**)" in post("summary")
    assert "weak hit" not in post("story")
    log = game.export("lonelog").document
    assert "[PC:Teshel|Shadow 2|Wits 3|Health 5/5|Momentum 2]" in log
    assert "@(Teshel) Slip past the watch\nd: 4 + 2 shadow + 1 = 7 vs 3 and 9 -> Weak hit" in log
    assert "[PC:Teshel|Health 4/5]" in log
    assert "d: Lift it d20+3 vs 15 [12 + 3 = 15 against 15] -> Success\nd: d8=5" in log


@pytest.mark.parametrize(
    "line",
    [
        "/hero Zqx",
        "/hero Nin; heir of Zqx",
        "/sheet Zqx 3/9",
        "/go Zqx",
        "/try wits; Stab Zqx",
        "/mark Health -1; bitten by Zqx",
        "/roll d6, d8 Zqx",
    ],
)
@pytest.mark.parametrize("way", ["cut", "word cut", "hidden"])
def test_what_is_taken_off_the_page_is_in_no_export(game, tmp_path, line, way):
    game.type(*HERO, "Rain.")
    before = game.source
    game.type(line)
    added = game.source.removeprefix(before)
    game.type("Sun.")
    changed = {
        "cut": "",
        "word cut": added.replace("Zqx", "it"),
        "hidden": re.sub(r"(?m)^(>.*)$", r"%% \1 %%", added),
    }
    game.edit(added, changed[way])
    assert holding("zqx", exported(game, tmp_path / "out")[0]) == []


def test_a_cut_change_or_roll_is_left_out(game):
    game.type(*HERO, "/try wits; First", "/try wits; Second", "/reroll", "/mark Health -4")
    game.save(re.sub(r"> ◆ \*\*Teshel\*\*(, Second|: \*\*Health).*", "", game.source))
    report = game.json
    assert [each["what"] for each in report["tries"]] == ["First", "Second"]
    assert report["characters"][0]["numbers"][2]["value"] == 5
    assert "Health 5/5" in words(site_of(game)["characters/teshel"])


@pytest.mark.parametrize("cut", [r"> - Teshel, Warn.*\n", r"(?s)> ◆ \*\*House Varn: Seize.*"])
def test_a_roll_cut_from_an_actions_passage_is_left_out(game, cut):
    game.type(*HERO, *ARGUING, "/try wits; Warn them", "", "", "Done.")
    assert len(game.json["tries"]) == 1
    game.save(re.sub(cut, "", game.source))
    assert game.json["tries"] == []
    assert "Warn them" in game.export("json", private=True).document
