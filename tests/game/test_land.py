from tests.game.helpers import begun, finish, holder, person, to_aim


def test_a_seat_and_a_place_just_taken_are_arguments_against(game):
    to_aim(begun(game))
    game.type("/take Cedar; Tor")
    assert "the force that just took it is still there" in game.type("Seize Tor")
    game.type("/undo")
    assert "it is the seat of Birch" in game.type("Seize Keep")


def test_an_asset_goes_with_its_place_and_damage_does_not(game):
    to_aim(begun(game, "/invent traits", ""))
    (asset,) = next(it["facts"] for it in game.json["places"] if it["name"] == "Tor")
    game.type(
        "/tokens Ash; 4", "Raid Tor", "Seize Tor", "Raid Birch", "", "", "6", "", "", "", "6", ""
    )
    assert next(it["facts"] for it in game.json["places"] if it["name"] == "Tor") == [asset]
    offered = [it.label for it in game.dialogue.question.choices if it.group == "for"]
    assert asset in offered


def test_a_faction_that_never_held_land_is_not_held_back(game):
    game.type("/faction Guild; 2; Win", "/faction Birch; 2; Win", "/conflict War; Guild; Birch")
    game.type("/place Tor; Birch", "/turn", "/next", "Seize Tor; 2")
    assert game.question == "Why might it work?"


def test_the_landless_are_poorer_and_need_a_foothold(game):
    to_aim(begun(game))
    game.type("/take Birch; Home", "/take Birch; Mill", "/take Birch; Ford")
    assert "needs a foothold" in game.type("Seize Ford")
    game.type("no", "/weakness Ford; an open gate", "Seize Ford; 2")
    assert game.question == "Why might it work?"
    game.type("", "", "1", "", "/set own-dice off")
    finish(game)
    game.type("/turn")
    assert game.json["factions"][0]["tokens"] == 1


def test_a_place_can_be_taken_for_an_ally(game):
    to_aim(begun(game))
    assert "Only an ally" in game.type("Retake Tor for Cedar")
    game.type("/relation Ash; Cedar; allied", "", "", "6")
    assert holder(game, "Tor") == "Cedar"


def test_an_aim_that_nearly_reads_as_a_move_says_so_first(game):
    to_aim(begun(game))
    assert 'Did you mean "Keep"?' in game.type("Seize Keeep")
    game.type("Seize Keep", "", "", "6")
    assert game.json["actions"][0]["aim"] == "Seize Keep" and holder(game, "Keep") == "Ash"


def test_a_place_that_falls_frees_the_takers_captives(game):
    to_aim(begun(game, "/fate Esen; captive; Birch"))
    game.type("Seize Tor", "", "", "6")
    assert person(game, "Esen")["fate"] == "free"


def test_a_showdown_over_a_move_shows_each_sides_win_and_applies_it(game):
    shown = begun(game, "/set own-dice on").type("/showdown Seize Tor; Korr red, Osk")
    assert "If Korr Dray wins: Tor passes to Ash." in shown and "If Osk Fenn wins: Nothing" in shown
    game.type("KS", "He climbs.", "2C", "", "3C", "", "4C", "", "")
    assert (
        holder(game, "Tor") == "Ash"
        and game.json["showdowns"][0]["changes"][0] == "Tor passes to Ash."
    )
    assert all(it["narration"] for it in game.json["showdowns"][0]["draws"])


def test_a_showdown_can_capture_free_or_kill(game):
    begun(game, "/set own-dice on", "/set free-tokens on")
    for stakes, fate in (
        ("Capture Hana", "captive"),
        ("Free Hana", "captive"),
        ("Kill Hana", "dead"),
    ):
        game.type(f"/showdown {stakes}; Korr red, Osk", "AS", "")
        assert person(game, "Hana")["fate"] == fate
