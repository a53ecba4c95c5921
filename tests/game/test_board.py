import shutil

from regnal.game.rules import places as steps
from tests.helpers import ARGUING, FIXTURES, WAR, Game


def places(game):
    return {each["name"]: (each["holder"], each["neighbours"]) for each in game.json["places"]}


def test_places_are_made_linked_cut_and_handed_over(game):
    game.type(*WAR)
    assert "moves is on" in game.type("/place Greyford; Varn; Saltgate, Mire")
    game.type("/place Saltgate; Reed", "/place greyford; ; -mire, Tor", "/take nobody; Greyford")
    assert places(game) == {
        "Saltgate": ("Reedfolk", ["Greyford"]),
        "Mire": (None, []),
        "Greyford": (None, ["Saltgate", "Tor"]),
        "Tor": (None, ["Greyford"]),
    }
    assert "own neighbour" in game.refused("/place New; ; new")
    assert "Saltgate" in game.type("/map") and "Reedfolk" in game.type("/dossier Saltgate")
    assert any(name in game.type("/roll places") for name in places(game))


def test_the_map_does_not_move_when_land_changes_hands(game):
    game.type(*WAR, "/place Greyford; Varn; Saltgate, Mire, Tor")
    before = [region.at for region in game.dialogue.view().map.regions]
    game.type("/take Reed; Greyford", "/session")
    game.reopen()
    assert [region.at for region in game.dialogue.view().map.regions] == before


def test_a_near_name_says_so_and_can_be_merged(game):
    game.type(*WAR, "/place Greyford; Varn; Tor")
    assert "/merge Greyfrod; Greyford" in " ".join(game.type("/place Mire; ; Greyfrod").split())
    game.type("/fact Greyfrod; muddy", "/merge Greyfrod; Greyford", "/place Greyfrod; Reed")
    assert places(game)["Greyford"] == ("Reedfolk", ["Tor", "Mire"])
    assert game.json["places"][1]["facts"] == ["muddy"] and len(places(game)) == 3


def test_a_project_becomes_a_strength_once_full(game):
    game.type(
        *WAR,
        "/project Reed; The dyke; 2",
        "/project Varn; The dyke; 4",
        "/rename The dyke; The wall",
    )
    game.type("/tick wall; 5")
    assert [(each["name"], each["filled"]) for each in game.json["projects"]] == [
        ("The wall", 2),
        ("The dyke", 0),
    ]
    assert [(f["about"], f["text"], f["sign"]) for f in game.json["facts"]] == [
        ("Reedfolk", "The wall", "+")
    ]


def test_the_text_of_a_known_fact_signs_it(game):
    game.type(*WAR, "/fact Varn; heavy cavalry", "/strength Varn; Heavy cavalry")
    assert [(fact["text"], fact["sign"]) for fact in game.json["facts"]] == [("heavy cavalry", "+")]


def test_a_retired_factions_land_is_nobodys(game):
    game.type(*WAR, "/place Tor; Abbey", "/retire Abbey")
    assert places(game) == {"Tor": (None, [])}


def test_an_aim_is_only_words_until_moves_is_on(game):
    game.type(*WAR, "/turn", "/next", "Raid Reedfolk; 3", "~tilde", "", "", "")
    assert game.json["actions"][0]["move"] is None and game.json["relations"] == []
    assert game.json["actions"][0]["for"] == ["~tilde"]


def test_places_may_be_added_in_mid_argument(game):
    game.type(*ARGUING, "dark", "/place Greyford; Reed", "", "", "", "Raid Varn; 2", "", "")
    assert [action["move"] for action in game.json["actions"]] == [None, "harm"]


def test_limits_are_refused(game, monkeypatch):
    assert "24 neighbours" in game.refused(f"/place Hub; ; {', '.join(map(str, range(25)))}")
    monkeypatch.setattr(steps, "MOST_PLACES", 2)
    assert "up to 2 places" in game.refused("/place Hub; ; East, West")


def test_a_format_1_campaign_takes_a_map(tmp_path):
    shutil.copytree(
        FIXTURES / "format-1" / "journals" / "format-one", tmp_path / "journals" / "test"
    )
    game = Game(tmp_path)
    question = game.question
    game.type(f"/place Tor; {game.json['factions'][0]['name']}; Mire")
    assert game.question == question and len(places(game)) == 2
