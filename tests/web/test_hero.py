from tests.helpers import HERO, WAR
from tests.web.driving import PHONE


def test_a_hero_is_made_rolled_and_marked_by_touch(sit, game):
    tab = sit(device=PHONE)
    tab.tap("Sheet", "Name your hero")
    tab.write(name="Teshel")
    tab.tap("Go on", "Sheet")
    tab.fill("Wits 3 Health 5/5", "[name=numbers]")
    tab.tap("Set")
    assert "put a comma" in tab.text("#sheet .refusal")
    assert tab.text("[name=numbers]") == "Wits 3 Health 5/5"
    tab.fill("Wits 3, Health 5/5", "[name=numbers]")
    tab.tap("Set", "pbta")
    tab.fill("the grate", "#purpose")
    tab.tap("Lower Health", "Lower Health", "Raise Wits")
    assert "Health 3/5" in tab.text("#headline")
    tab.fill("Listen", "#purpose")
    tab.fill("+1", "#bonus")
    tab.tap("Roll Wits")
    assert not tab.text("#sheet")
    assert "**Teshel**, the grate: **Health 4/5** (−1)" in game.journal
    assert "**Teshel**, Listen: " in game.journal
    assert "+ 4 wits + 1 =" in tab.text("#passages")


def test_any_dice_are_rolled_from_the_tables_sheet(sit, game):
    tab = sit(*HERO, device=PHONE)
    tab.tap("Tables")
    tab.fill("d1+wits vs 4 Leap", "[name=dice]")
    tab.tap(".dice button")
    assert "Leap, d1+wits vs 4: 1 + 3 wits = 4 against 4: **success**" in game.journal


def test_a_stake_a_scene_a_ruling_and_a_hook_by_touch(sit, game):
    tab = sit(*WAR, *HERO, "/go The Wells", "/turn", "/next", "Poison the Wells; 3", device=PHONE)
    tab.tap("Add a stake", "On success: a weakness for Reedfolk…")
    tab.type("thirst")
    tab.tap("Play it as a scene")
    tab.fill("She lifts the lid.")
    tab.tap("Settle it", "Success")
    assert game.journal.index("She lifts the lid.") < game.journal.index("**Reedfolk**: thirst")
    tab.tap("Skip", "Pass", "Pass", "None is settled", ".hook")
    assert "Open thread: " in game.journal
