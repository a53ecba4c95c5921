import pytest

from regnal.export.formats import DETAILS, FORMATS
from tests.helpers import WAR

MAP = (
    "/place Varnhold; Varn; Greyford, Highmoor",
    "/place Highmoor; Varn; Greyford",
    "/place Greyford; Reed; Salt Pans",
    "/place Salt Pans; Reed; Abbey Hill",
    "/place Abbey Hill; Abbey",
    "/weakness Varn; an empty treasury",
    "/project Varn; The Dyke; 3",
    "/secret Reed; pays the pirates",
    "/set own-dice on",
)


@pytest.fixture
def war(game):
    game.type(*WAR, *MAP, "/turn", "/next")
    return game


def board(game):
    json = game.json
    facts = [(f["about"], f["text"], f["sign"]) for f in json["facts"] if f["struck"] is None]
    return json["places"], json["relations"], json["projects"], sorted(facts)


def holders(game):
    return {place["name"]: place["holder"] for place in game.json["places"]}


def signs(game, about):
    return [sign for subject, _, sign in board(game)[3] if subject == about]


MOVES = {
    "Seize Greyford by night": (
        "seize",
        "Greyford",
        lambda g: holders(g)["Greyford"] == "House Varn",
    ),
    "garrison highmoor": ("fortify", "Highmoor", lambda g: signs(g, "Highmoor") == ["+"]),
    "Raid the Salt Pans": ("harm", "Salt Pans", lambda g: signs(g, "Salt Pans") == ["-"]),
    "Mend the treasury": ("recover", "an empty treasury", lambda g: not signs(g, "House Varn")),
    "Court Abbey with gifts": ("court", "Lantern Abbey", lambda g: "friendly" in str(board(g)[1])),
    "Work on the dyke": ("build", "The Dyke", lambda g: "+" in signs(g, "House Varn")),
    "Spy on the Reedfolk": (
        "spy",
        "Reedfolk",
        lambda g: g.history.state.world.told_secrets()[0].known_to,
    ),
}


@pytest.mark.parametrize("aim", MOVES)
def test_a_move_changes_the_board_and_undo_and_reroll_put_it_back(war, aim):
    kind, target, has_worked = MOVES[aim]
    before = board(war)
    assert "On success" in war.type(f"{aim}; 3")
    war.type("", "", "1")
    failed = board(war)
    assert not has_worked(war)
    war.type("/undo")
    assert board(war) == before
    war.type("6")
    succeeded = board(war)
    assert has_worked(war)
    assert (war.json["actions"][0]["move"], war.json["actions"][0]["target"]) == (kind, target)
    war.type("/reroll", "1")
    assert board(war) == failed
    war.type("/reroll", "6")
    war.reopen()
    assert has_worked(war) and board(war)[:3] == succeeded[:3]


@pytest.mark.parametrize(
    ("aim", "remark"),
    [
        ("Take Greyford's grain", ""),
        ("Take the salt to market", ""),
        ("Takeover of Greyford", ""),
        ("\\Seize Greyford", ""),
        ("Seize Greyfrod", 'Did you mean "Greyford"?'),
        ("Seize Highmoor", "a place that it does not hold"),
        ("Fortify Greyford", "a place of its own"),
    ],
)
def test_a_free_aim_moves_nothing(war, aim, remark):
    before = board(war)
    shown = " ".join(war.type(aim).split())
    assert "On success" not in shown and remark in shown and ("Only words" in shown) == bool(remark)
    war.type(*[""] * bool(remark), "3", "", "", "6")
    assert board(war) == before and war.json["actions"][0]["move"] is None


def test_a_player_may_add_verbs_in_any_language(war):
    war.home.tables.mkdir()
    (war.home.tables / "verbs.toml").write_text('Seize = ["Erobere", "占领"]', encoding="utf-8")
    for aim in ("erobere Greyford", "占领Greyford", "Storm Greyford"):
        assert "Greyford passes to House Varn" in war.type(f"{aim}; 3")
        war.type("/undo")


def test_a_strike_sours_the_relation_and_betrays_an_ally(war):
    war.type("/relation Varn; Abbey; allied", "Raid Reedfolk; 1")
    assert "betrays Lantern Abbey" in " ".join(war.type("Seize Abbey Hill; 2").split())
    war.type("", *["", "", "1", ""] * 2)
    assert [each["relation"] for each in war.json["relations"]] == ["wary", "hostile"]
    assert signs(war, "House Varn") == ["-", "-"]


def test_a_fortification_is_argued_and_falls_with_its_place(war):
    war.type("", "Fortify Greyford; 2", "", "", "6", "", "", "", "/turn", "/next")
    shown = war.type("Seize Greyford; 3")
    assert "For     #1 it strikes from two sides" in shown
    assert "Against #2 Greyford: fortified" in shown
    war.type("", "", "6")
    assert signs(war, "Greyford") == []
    war.type("/reroll", "1")
    assert signs(war, "Greyford") == ["+"]


@pytest.mark.parametrize(
    ("aim", "meanwhile"),
    [
        ("Seize Greyford", "/take Varn; Greyford"),
        ("Fortify Highmoor", "/take nobody; Highmoor"),
        ("Court Abbey", "/retire Abbey"),
        ("Build the Dyke", "/close Dyke"),
        ("Mend the treasury", "/forget Varn; treasury"),
    ],
)
def test_a_move_whose_target_has_gone_says_so(war, aim, meanwhile):
    war.type(f"{aim}; 3", meanwhile)
    before = board(war)
    assert "the move does nothing" in war.type("", "", "6")
    assert board(war) == before


def test_what_bears_on_the_action_comes_first_and_fits_the_screen(war):
    war.type("/weakness Greyford; a rotten gate", "/strength Reed; veteran archers")
    war.type("/character Korr;", "/join Korr; Varn", "/strength Korr; a born commander")
    for number in range(100):
        command = ["fact", "strength", "weakness"][number % 3]
        war.type(f"/{command} {['Varn', 'Reed'][number % 2]}; odd {number}, with letters")
    lines = war.type("Seize Greyford; 3").splitlines()
    assert len(lines) <= 20
    shown = "\n".join(lines)
    order = ["For ", "two sides", "rotten gate", "Against ", "Either ", "bear less"]
    assert sorted(order, key=shown.index) == order
    war.type("#1 2, -3", "~1; ~3; mud; ~mud", "", "6")
    assert (war.json["actions"][0]["for"], war.json["actions"][0]["against"]) == (
        ["a rotten gate"],
        [],
    )


def test_a_secret_is_in_no_export_until_it_is_revealed(war, tmp_path):
    def published():
        for format in FORMATS:
            for detail in DETAILS:
                war.export(format, tmp_path / "out" / format / detail, detail=detail, force=True)
        files = (path for path in (tmp_path / "out").rglob("*") if path.is_file())
        return b"".join(path.read_bytes() for path in files).lower()

    war.type("/secret Varn; forged the %% deeds", "/secret Greyford; a smugglers tunnel")
    assert "(secret): a smugglers tunnel" in war.type("Seize Greyford; 3")
    war.type("pays the pirates; +2", "", "", "6", "Done.", "/forget Varn; forged")
    assert len(war.json["actions"][0]["for"]) == 2
    before = published()
    assert not [word for word in (b"pirates", b"deeds", b"tunnel", b"secret") if word in before]
    war.type("/reveal Reed; pirates")
    after = published()
    assert b"pays the pirates" in after and b"tunnel" not in after
    assert [fact["turn"] for fact in war.json["facts"] if "pirates" in fact["text"]] == [1]


@pytest.mark.parametrize("typed", ["Pays the pirates.", "Reedfolk (secret): pays  the pirates"])
def test_a_secret_stays_private_however_it_is_typed_as_an_argument(war, typed):
    war.type("Attack Greyford; 3", typed, "", "", "6")
    assert war.json["actions"][0]["for"] == ["something unseen"]


def test_a_fix_reaches_an_argued_secret_and_points_to_the_next_place(war):
    war.type("Seize Greyford; 3", "pays the pirates", "", "", "6")
    assert "again would mend" in war.type("/fix pirates; corsairs")
    assert "pays the corsairs" in war.type("/facts")


@pytest.mark.parametrize(("aim", "fix"), [("Greyfrod", "Greyford"), ("Greyford", "Salt Pans")])
def test_a_fix_never_changes_the_words_of_a_move_without_the_move(war, aim, fix):
    war.type(f"Seize {aim} at nihgt; 3", *[""] * (aim == "Greyfrod"), "/fix nihgt; night")
    assert "another move" in war.refused(f"/fix {aim}; {fix}")


def test_an_action_typed_among_the_scenes_is_kept_as_story_with_advice(game):
    assert "/next" in game.type(*WAR, "/turn", "Seize Greyford; 1")


def test_a_move_is_filed_under_the_war_with_the_faction_that_it_touches(game):
    game.type(*WAR, *MAP, "/conflict The Tithe War; Varn; Abbey", "/turn", "/next")
    game.type("Seize Abbey Hill; 2", "Seize Greyford; 1", "", "", "2", "", "", "", "2", "")
    assert [each["conflict"] for each in game.json["actions"]] == ["The Tithe War", "The Fen War"]


def test_a_number_among_words_is_the_argument_with_that_number(war):
    war.type("Seize Greyford; 3", "1; a low river", "", "", "6", "")
    assert war.json["actions"][0]["for"] == ["it strikes from two sides", "a low river"]
