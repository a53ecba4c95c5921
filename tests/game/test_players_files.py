"""A player's own moves, genres and words, and the mistakes in them."""

import shutil

import pytest

from regnal.events.turn import PhaseBegan
from regnal.state.news import news
from regnal.tables.content import shipped
from regnal.text.passage import mechanics
from tests.game.helpers import WORLD, manuals_example, write
from tests.helpers import ARGUING, WAR
from tools.simulation import CONTENT


def test_the_manuals_move_works_for_the_player_and_in_every_export(game, tmp_path):
    write(game, "moves.toml", manuals_example("## A move"))
    game.type(*WORLD, "/conflict The War; Ash; Birch", "/set own-dice on", "/turn", "/next")
    assert "Bribe Tor" in [it.line for it in game.dialogue.question.choices]
    assert "a weakness for Tor: a bought garrison" in game.type("Buy off Tor; 2")
    game.type("", "", "6", "Gold talks.")
    assert game.json["actions"][0]["move"] == "bribe"
    assert "a bought garrison" in game.json["places"][3]["facts"] + game.json["places"][4]["facts"]
    for format in ("markdown", "html", "lonelog"):
        assert "Buy off Tor" in game.export(format).document
    game.export("site", tmp_path / "site")
    (game.home.tables / "moves.toml").unlink()
    game.reopen()
    assert game.json["actions"][0]["target"] == "Tor"  # the record outlives the rule


def test_rivals_and_suggest_use_it(game):
    write(game, "moves.toml", manuals_example("## A move").replace("weight = 0.5", "weight = 9"))
    game.type("/realm", "/meanwhile 2")
    bribes = [it for it in game.json["actions"] if it["move"] == "bribe"]
    assert bribes and all(it["reason"] and it["narration"] for it in bribes)
    game.type(f"/mine {bribes[-1]['faction']}", "/turn", "/next")
    while game.dialogue.question.kind != "aim":
        game.type("")
    assert "Bribe " in game.type("/suggest")


def test_a_fourth_genre_needs_only_what_differs(game):
    write(game, "genres/Reef/README.md", "# Crabs and eels\n")
    write(game, "genres/Reef/wording.toml", '[names]\nstrengths = ["a great claw"]')
    write(game, "genres/Reef/names.md", "# Given name\n\n- Pinch\n")
    game.reopen()
    assert ("/genre reef", "Crabs and eels") in [
        (it.line, it.why) for it in game.dialogue.question.choices
    ]
    game.type("/genre reef", "/realm 3")
    assert game.json["genre"] == "reef" and "a great claw" in game.json["factions"][0]["facts"]
    assert game.json["characters"][0]["name"].startswith("Pinch ")
    game.type("/undo", "/undo")
    assert "Pinch" not in game.type("/roll Given name") and game.json["genre"] == "plain"


@pytest.mark.parametrize("genre", [*CONTENT.genres(), "shared"])
def test_our_own_files_have_no_mistake(game, genre):
    shutil.copytree(shipped("tables") / "genres" / genre, game.home.tables / "genres" / "copy")
    assert "The genre is copy" in game.type("/genre copy")


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("wording", '[raesons]\ngrudge = ["No."]', ["at raesons", "did you mean reasons?"]),
        ("moves", '[seize]\nsuccess = ["{taget} fell."]', ["seize.success", "{target}?"]),
        ("moves", '[seize]\naims = ["Nibble {target}"]', ["would not read as seize"]),
        ("moves", '[harm]\naims = ["Attack {target}"]', ["would read as seize"]),
        ("wording", '[reasons]\ngrudg = ["No."]', ["reasons.grudg", "did you mean grudge?"]),
        ("wording", '[names]\nopenings = ["{faction} rose."]', ["names.openings", "{count}"]),
        ("tempers", "[motives]\ngrudg = 4", ["motives.grudg", "did you mean grudge?"]),
        ("tempers", "[tempers.x]\nweights = { grudg = 4 }", ["tempers.x.weights.grudg", "grudge?"]),
        ("tempers", "[motives]\ngrudge = -4", ["motives.grudge", "0 or more"]),
        ("tempers", '[motives]\ngrudge = "4"', ["motives.grudge", "a number"]),
        ("tempers", "[motives]\ngrudge = nan", ["motives.grudge", "a number"]),
        ("tempers", "[tempers.x]\nnoize = 1", ["did you mean noise?"]),
        ("verbs", 'sieze = ["prendre"]', ["did you mean seize?"]),
        ("moves", '[seize]\ntarget = "plase"', ["seize.target", "did you mean place?"]),
        ("moves", '[seize]\neffects = ["kill us target"]', ["seize.effects", "kill"]),
        (
            "moves",
            '[court]\neffects = ["take us target"]',
            ["needs a place, and target is a faction"],
        ),
        ("moves", '[bribe]\ntarget = "place"', ["at bribe", "the key effects is missing"]),
        ("saga", '[nouns]\ntroups = "men"', ["nouns.troups", "did you mean troops?"]),
        ("saga", "[calendar\n", ["line 1"]),
    ],
)
def test_a_mistake_is_refused_with_its_file_key_and_the_nearest_right_word(game, file, text, words):
    write(game, f"{file}.toml", text)
    refusal = game.refused("/genre kingdoms")
    assert all(word in refusal for word in (f"{file}.toml", *words)), refusal


def test_a_file_saved_on_windows_reads_the_same(game):
    text = "\ufeff\r\n[Tempers.Mole]\r\nAbout = 'digs'\r\n\r\n"
    (game.home.tables).mkdir()
    (game.home.tables / "tempers.toml").write_bytes(text.encode())
    assert "(mole)" in game.type(*WAR, "/rival Varn; mole")


def test_a_fact_that_is_a_clause_stands_in_a_rivals_sentence_as_a_quotation(game):
    write(game, "moves.toml", "[recover]\nweight = 99")
    game.type(*WAR, "/weakness Varn; the signal is their own recording", "/protect Varn; off")
    game.type("/rival Varn", "/meanwhile")
    action = game.json["actions"][0]
    assert "“the signal is their own recording”" in action["aim"]
    assert action["narration"].endswith(": “the signal is their own recording”.")


def test_draw_repeats_nothing_until_the_table_is_used_up_and_is_saved_and_undone(game):
    write(game, "omens.md", "# Omens\n\n- crow\n- crow\n- comet {1d1}\n")

    def draw():
        game.reopen()
        return game.type("/draw omens").split(": ")[-1]

    first = [draw(), draw(), draw()]
    assert sorted(first) == ["comet 1", "crow", "crow"] and "starts again" in game.journal
    game.type("/undo")
    assert draw() == first[-1]
    assert sorted([draw(), draw(), draw()]) == sorted(first)
    assert "/roll rolls dice" in game.refused("/draw 2d6")


def test_numbers_among_words_are_so_many_arguments(game):
    game.type(
        *WAR, "/strength Varn; cavalry", "/strength Varn; gold", "/set moves on", *ARGUING[4:]
    )
    game.type("1 2; surprise", "")
    assert game.json["actions"][0]["for"] == ["gold", "cavalry", "surprise"]


def test_striking_an_argument_strikes_it_on_the_side_that_is_named(game):
    game.type(*WAR, "/set moves on", *ARGUING[4:], "fog; - fog", "+ ~fog", "", "")
    assert (game.json["actions"][0]["for"], game.json["actions"][0]["against"]) == ([], ["fog"])


def test_one_argument_more_than_is_shown_is_not_a_range(game):
    game.type(*WAR, *(f"/fact Varn; fact {n}" for n in range(11)), "/set moves on")
    assert "#11 bears less" in game.type(*ARGUING[4:])


def test_a_faction_founded_beside_one_that_its_name_means_is_warned_of_with_the_mending_line(game):
    shown = game.type("/faction Haulers' Union; 1; Haul", "/faction Haulers; 2; Rest")
    assert "! Haulers is a NEW faction" in shown
    game.type(*(line.strip() for line in shown.splitlines()[-2:]))
    assert [(it["name"], it["income"]) for it in game.json["factions"]] == [("Haulers' Union", 2)]


def test_a_place_handed_to_an_ally_is_no_conquest(game):
    game.type(
        *WORLD,
        "/conflict War; Ash; Birch",
        "/relation Ash; Cedar; allied",
        "/turn",
        "/take Cedar; Mill",
    )
    assert "Ash handed Mill to Cedar" in game.type("/recap")


def test_a_star_puts_the_last_thing_first_in_the_recap_and_a_second_takes_it_off(game):
    game.type("/realm", "/meanwhile 2", "The heron does not come back.")
    assert "Starred: The heron" in game.type("/star")
    game.type("/meanwhile 3")
    assert "Changed    ★ The heron does not come back" in game.type("/recap")
    game.type("/undo")
    assert "No longer starred" in game.type("/star") and "★ The heron" not in game.type("/recap")


@pytest.mark.parametrize("seed", range(3))
def test_the_news_tells_each_place_from_its_first_holder_to_its_last(game, seed):
    game.seed = seed
    game.reopen()
    game.type("/realm 8")
    before = {it["name"]: it["holder"] for it in game.json["places"]}
    news = [" ".join(it.split()).lower() for it in game.type("/meanwhile 12").split("•")]
    for place in (it for it in game.json["places"] if it["holder"] != before[it["name"]]):
        (line,) = (it for it in news if it.startswith(f"{place['holder']} took ".lower()))
        clause = next(it for it in line.split(";") if place["name"].lower() in it)
        assert f"from {before[place['name']]}".lower() in clause


def test_an_events_passage_and_news_put_it_in_the_recap_the_news_a_dossier_and_the_site(
    game, tmp_path, monkeypatch
):
    omen = "A comet was seen over the hills"
    monkeypatch.setattr(PhaseBegan, "passage", lambda _self, _state: [mechanics(omen)])
    monkeypatch.setattr(PhaseBegan, "news", lambda _self, _state: news("omen", 90, omen, 1))
    game.type("/realm")
    assert omen in game.type("/meanwhile")
    assert omen in game.type("/recap")
    assert omen in game.type(f"/dossier {game.history.state.roster[1]}")
    game.export("site", tmp_path / "site")
    pages = [it for it in (tmp_path / "site").rglob("*.html") if omen in it.read_text("utf-8")]
    assert {"chronicle.html", "factions"} <= {part for it in pages for part in it.parts}
