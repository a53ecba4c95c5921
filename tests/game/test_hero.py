import pytest

from tests.helpers import HERO, WAR


def numbers(game, name="Teshel"):
    everyone = (each for key in ("characters", "factions", "places") for each in game.json[key])
    own = next(each for each in everyone if each["name"] == name)["numbers"]
    return {it["name"]: (it["value"], it["min"], it["max"]) for it in own}


def flat(text):
    return " ".join(text.split())


def test_a_hero_takes_three_lines_and_a_roll_or_its_cost_one(game):
    game.type("/hero Teshel; a grave robber", "/system ironsworn")
    game.type(
        "/sheet Edge 1, Heart 2, Iron 1, Shadow 2, Wits 3, Health 5/5, Supply 5/5, "
        "Momentum 2 (-6 to 10)"
    )
    assert game.question == ""
    game.type("/try shadow+1; Slip past the watch", "/mark Supply -1; a bribe", "/go Ul Crossing")
    report = game.json
    [tried], [teshel] = report["tries"], report["characters"]
    action, *challenge = tried["dice"]
    hits = sum(action + 3 > each for each in challenge)
    assert tried == {
        "turn": 0,
        "who": "Teshel",
        "what": "Slip past the watch",
        "dice": [action, *challenge],
        "outcome": ["miss", "weak hit", "strong hit"][hits],
        "grade": ["failure", "partial", "success"][hits],
        "ruled": False,
    }
    assert (report["system"], teshel["hero"], teshel["at"]) == ("ironsworn", True, "Ul Crossing")
    assert numbers(game)["Supply"] == (4, 0, 5)
    assert numbers(game)["Wits"] == (3, None, None)
    assert numbers(game)["Momentum"] == (2, -6, 10)


@pytest.mark.parametrize(
    "typed",
    [
        "/sheet Teshel; Edge 1, Luck 3/4, Nerve -1 (-2 to 2)",
        "/sheet ; Edge: +1; Luck = 3 / 4 | Nerve −1(−2 to +2).",
        "/sheet Edge+1 · Luck 3/4,, Nerve -1 (-2..2),",
        "/sheet Edge 1; Luck 3/4; Nerve -1 (-2 to 2)",
        "/sheet tesh;\n- Edge 1\n- Luck 3/4\n\n* Nerve -1 (-2 to 2)",
    ],
)
def test_a_sheet_as_people_type_it(game, typed):
    game.type("/hero Teshel", typed)
    assert numbers(game) == {"Edge": (1, None, None), "Luck": (3, 0, 4), "Nerve": (-1, -2, 2)}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/sheet Edge 1 Heart 2", "put a comma between numbers"),
        ("/sheet Teshel Edge 1", "/sheet Teshel; Edge 1"),
        ("/sheet Agility d8", '"Agility d8" is not understood'),
        ("/sheet Gold 1,200", '"200" is not understood'),
        ("/sheet Health 7", "Health runs from 0 to 5"),
        ("/sheet Luck 1, luck 2", "twice"),
        ("/sheet Gold 99999999999", "999,999,999"),
        ("/sheet Luck 1, %% Doom 3 %%", "no %% note"),
        ("/sheet ; " + ", ".join(f"N{n} 1" for n in range(100)), "up to 100 numbers"),
        ("/sheet Nobody", "No faction, character or place matches"),
        ("/mark Helth -1", '"Helth" is not on the sheet of Teshel; try Shadow'),
        ("/mark Health 3", "must end in a change"),
        ("/mark Health -1 the grate", "put ; before why"),
        ("/mark Nin Health -1", "not on the sheet of Nin"),
        ("/try wits Slip past", "put ; before"),
        ("/sheet Cool - 1", "The - in"),
        ("/sheet Nin: Nerve 4", "/sheet Nin; Nerve 4"),
        ("/mark Health -1; Wits +1", "second change"),
        ("/mark Health -d6", "must end in a change"),
        ("/try d6+wits", "leave out d6"),
        ("/try wyts", '"wyts" is neither'),
        ("/try Nin wits", '"wits" is neither'),
        ("/try wits vs 12", "ironsworn rolls against no number"),
        ("/system chess", "No system matches"),
        ("/hero Nin; off", "not a hero"),
        ("/tie Nin; Teshel; none", "no tie to remove"),
    ],
    ids=lambda value: value[:25],
)
def test_what_is_refused(game, line, cause):
    game.type(*HERO, "/character Nin; a brother")
    assert cause in game.refused(line)


def test_what_needs_a_hero_or_a_system_says_so(game):
    for line in ("/sheet", "/mark Health -1", "/go Ul"):
        assert "/hero NAME" in game.refused(line)
    assert "/system chooses one" in game.refused("/try 2")


def test_a_number_stops_at_its_ends_and_says_so(game):
    game.type(*HERO)
    assert "Health 0/5 (−7, with 2 left over), at its lowest" in game.type("/mark health -7")
    assert "Teshel, rest: Health 5/5 (+5), at its highest" in game.type("/mark hea + 5; rest")
    assert "Wits 103 (+100)" in game.type("/mark Wits+100")
    game.type("/mark", "Momentum")
    assert game.question == "Momentum 2 changes by?"
    game.type("-3", "/sheet Health 2, -Wits")
    assert numbers(game) == {
        "Shadow": (2, None, None),
        "Health": (2, 0, 5),
        "Momentum": (-1, -6, 10),
    }


def test_a_label_may_be_given_at_the_question_or_be_all_private(game):
    game.type(*HERO, "/try", "wits+d4; Listen", "/mark", "Health -1; a fall")
    assert "**Teshel**, Listen: " in game.journal and "**Teshel**, a fall: " in game.journal
    game.type("/roll d1 %% why %%", "/mark Health -1; %% why %%")
    post = game.export("markdown").document
    assert "◆ d1: **1**" in post and "◆ **Teshel**: **Health 3/5**" in post


def test_anyone_can_have_numbers(game):
    game.type(
        *HERO, *WAR, "/go Heron Gate", "/sheet Varn; Treasury 4, Health 1", "/sheet Gate; Wall 3/3"
    )
    game.type("/mark House Varn Treasury +2, Health -1", "/mark Gate Wall -1", "/mark Health -2")
    assert numbers(game, "House Varn") == {"Treasury": (6, None, None), "Health": (0, None, None)}
    assert numbers(game, "Heron Gate") == {"Wall": (2, 0, 3)}
    assert numbers(game)["Health"][0] == 3
    assert "6 treasury" in game.type("/try Varn treasury")


def test_the_hero_named_last_is_meant(game):
    game.type(*HERO, "/hero Nin of Ul", "/sheet Wits 1")
    assert "1 wits" in game.type("/try wits")
    assert "3 wits" in game.type("/try Teshel wits")
    assert "1 wits" in game.type("/roll d6+wits")
    assert "3 wits" in game.type("/hero Teshel", "/try wits")
    assert "1 wits" in game.type("/hero Nin", "/try wits")
    assert "3 wits" in game.type("/hero Nin; off", "/try wits")
    assert [each["hero"] for each in game.json["characters"]] == [True, False]


@pytest.mark.parametrize(
    ("system", "stat", "faces", "told"),
    [
        ("ironsworn", "shadow+1", "4 3 9", "4 + 2 shadow + 1 = 7 against 3 and 9: weak hit"),
        ("ironsworn", "wits+3", "6 0 0", "12 (counts as 10) against 10 and 10: miss, with a match"),
        ("ironsworn", "progress Health", "4, 2", "5 health against 4 and 2: strong hit"),
        ("pbta", "-1", "5 3", "5 + 3 − 1 = 7: partial"),
        ("blades", "wits", "6 2 6", "with 3 wits, rolled 6 (dropped 6, 2): critical"),
        ("blades", "shadow-2", "6 6", "with 2 shadow − 2 = 0, rolled 6 (dropped 6): success"),
        ("d20", "wits adv vs 24", "20 3", "against 24: failure, with a natural 20"),
        ("under", "wits+9 dis", "4 13", "needing 3 wits + 9 = 12 or less: failure"),
        ("percentile", "45", "00", "100, needing 45 or less: failure"),
        ("fate", "wits vs 3", "+ - 0 0", "(+ − 0 0) + 3 wits = 3 against 3: tie"),
        ("year zero", "shadow", "6 1", "rolled 6, 1, each needing 6 or more: success"),
    ],
)
def test_own_dice_are_asked_for_once(game, system, stat, faces, told):
    game.type(*HERO, f"/system {system}", "/set own-dice on", f"/try {stat}; Go")
    assert "More dice" in game.refused(faces.rpartition(" ")[0] or ",")
    assert "no die left" in game.refused(f"{faces} 1")
    assert "not on that die" in game.refused(f"777 {faces}")
    game.reopen()
    assert told in flat(game.type(faces))


def test_own_dice_give_a_total_for_a_sum_and_faces_for_the_rest(game):
    game.type("/set own-dice on", "/roll 2d6+1 Persuade")
    assert "Persuade, 2d6+1: 9" in game.type("9")
    game.type("/roll 3d6>=5, d8")
    assert "2 successes\n  d8: 7" in game.type("5 6 1 7")


def test_a_missing_target_is_asked_for_and_kept_for_a_reroll(game):
    game.type(*HERO, "/system d20", "/try wits dis; Climb", "12")
    assert "Reroll: Teshel, Climb: " in game.type("/reroll")
    assert game.journal.count("against 12") == game.journal.count("worse of two") == 2
    assert len(game.json["tries"]) == 1


def test_an_undo_keeps_the_dice_even_for_another_bonus_or_label(game):
    game.type(*HERO, "/try wits; Look")
    dice = game.json["tries"][0]["dice"]
    game.type("/undo", "/try shadow+1; Sneak")
    assert game.json["tries"][0]["dice"] == dice
    first = game.type("/roll 9d20 Lok").partition(":")[2]
    assert game.type("/undo", "/roll 9d20; Look").partition(":")[2] == first


def test_rolls_in_the_story_and_in_a_row(game):
    game.home.tables.mkdir()
    (game.home.tables / "d100 loot.txt").write_text("{(d1+wits)*10} coins, {3d1>=1} gems\n" * 2)
    game.type(*HERO, "/set story-rolls on")
    shown = game.type("{2d1*3 riders} come, and it is a {d1+wits vs 4}.")
    assert "6 riders come, and it is a success." in game.journal
    assert "(1 + 3 wits = 4 against 4)" in shown
    assert "40 coins, 3 gems" in game.type("/roll loot")


def test_a_table_whose_name_opens_with_dice_is_still_a_table(game):
    game.home.tables.mkdir()
    (game.home.tables / "d100 trinkets.txt").write_text("1-50 a bell\n51-100 a bell rope\n")
    assert "a bell" in game.type("/roll d100 trinkets")
    assert "trinkets, d100: " in game.type("/roll d100; trinkets")


def test_a_table_whose_name_opens_with_a_long_number_is_a_table(game):
    game.home.tables.mkdir()
    (game.home.tables / "20260302 omens.txt").write_text("1-3 a crow\n4-6 a crow again\n")
    assert "a crow" in game.type("/roll 20260302 omens")
    assert "number of dice must be from 1" in game.refused("/roll (1-1)d6")


def test_cards_are_dealt_once_each_until_a_shuffle(game):
    dealt = {game.type("/draw cards").rpartition(": ")[2] for _ in range(52)}
    assert len(dealt) == 52
    assert "Queen of hearts" in dealt
    assert "50 left" in game.type("/draw cards", "/draw cards")
    assert "51 left" in game.type("/draw cards; shuffle")


def test_fix_and_rename_reach_labels_and_numbers(game):
    game.type("/hero Teshl", "/sheet Helth 5/5, Wits 1", "/system pbta", "/try wits; Rn away")
    game.type("/mark Helth -1; teh grate", "/session", "/fix Helth; Health", "/fix Rn; Run")
    game.type("/rename Teshl; Teshel", "/rename wits; Cunning", "/mark Health -1")
    game.reopen()
    assert numbers(game) == {"Health": (3, 0, 5), "Cunning": (1, None, None)}
    assert [(it["who"], it["what"]) for it in game.json["tries"]] == [("Teshel", "Run away")]
    assert "already something called Health" in game.refused("/rename Cunning; Health")


def test_a_merge_keeps_the_hero_the_place_and_both_sheets(game):
    game.type(
        *HERO, "/go the ford", "/try wits", "/character Tesh Ur;", "/sheet Ur; Wits 1, Luck 2"
    )
    game.type("/place Greyford", "/merge Teshel; Tesh Ur", "/merge Greyford; the ford")
    [hero] = game.json["characters"]
    assert (hero["name"], hero["hero"], hero["at"]) == ("Tesh Ur", True, "the ford")
    assert list(numbers(game, "Tesh Ur")) == ["Wits", "Luck", "Shadow", "Health", "Momentum"]
    assert "1 wits" in game.type("/try wits")
    assert game.json["tries"][0]["who"] == "Tesh Ur"
    assert "ford" in game.type("/map")


def test_a_place_that_a_hero_visits_stays_off_the_map(game):
    game.type(*HERO, *WAR, "/go The Eel Inn")
    assert "no map" in game.refused("/map")
    assert "not on the map" in game.refused("/take Varn; Inn")
    game.type("/goal Varn; Hold the Eel Inn", "/saga", "/rival Varn", "/meanwhile 3")
    assert "not held by" in game.refused("/offer Varn; Reed; give Inn")
    assert "/merge Eel Inn; The Eel Inn" in flat(game.type("/place Eel Inn"))
    game.type("/undo", "/go Inn", "/place Cellar; ; The Eel Inn")
    [inn] = [each for each in game.json["places"] if "Inn" in each["name"]]
    assert (inn["holder"], inn["neighbours"]) == (None, ["Cellar"])


def test_a_person_takes_one_line_and_a_note_keeps_its_semicolons(game):
    game.type(*WAR, "/character Korr; a lieutenant; Varn; heir", "/character Ode; old; deaf; sly")
    people = [(it["note"], it["faction"], it["office"]) for it in game.json["characters"]]
    assert people == [("a lieutenant", "House Varn", "heir"), ("old; deaf; sly", None, None)]


def test_a_tie_is_removed_from_either_end(game):
    game.type(*HERO, "/character Nin;", "/tie Nin; Teshel; brother")
    assert "Nin, brother of Teshel" in game.type("/sheet")
    game.type("/tie Teshel; Nin; none")
    assert game.json["ties"] == []
