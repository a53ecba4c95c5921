import json
from collections import Counter
from random import Random

import pytest

from regnal.game.rivals.play import as_noun
from regnal.game.rules.content import tempers, wording
from regnal.game.rules.moves import Position, read_move
from regnal.text.words import filled
from tests.helpers import ARGUING, WAR, Game
from tools import simulation
from tools.lawful import check_world, random_world
from tools.simulation import CONTENT, Simulation, all_moves

FRONT = (
    *WAR,
    "/faction House Varn; 2; Take the Salt Pans",
    "/place Varnhold; Varn; Greyford",
    "/place Greyford; Reed; Salt Pans",
    "/place Salt Pans; Reed",
    "/strength Varn; heavy cavalry",
    "/weakness Reed; a hungry winter",
    "/strength Greyford; a deep ditch",
    "/retire Abbey",
    "/rival Varn; warlike",
)


def test_a_move_against_the_player_stops_once_with_both_sides_filled_in(game):
    shown = game.type(*FRONT, "/turn", "/next")
    assert game.question == "Why might it fail?"
    assert "Greyford is all that lies between it and Salt Pans." in shown
    assert "✓ House Varn: heavy cavalry" in shown and "✓ Greyford: a deep ditch" in shown
    assert "Seize Greyford" in game.type("/why")
    game.type("~cavalry; floods", "")
    assert game.question == "What happens?"
    game.type("")
    action = game.json["actions"][0]
    assert (action["for"], action["against"]) == (["a hungry winter"], ["a deep ditch", "floods"])
    assert (action["move"], action["target"], action["cost"]) == ("seize", "Greyford", 2)
    assert "Greyford" in action["narration"] and action["narration"] in game.journal


def test_the_players_move_meets_the_rivals_arguments_and_none_of_its_own_unasked(game):
    game.type(*FRONT, "/strength Reed; veteran archers", "/turn", "/next", "", "")
    game.type("Seize Varnhold; 2", "", "")
    action = game.json["actions"][-1]
    assert action["for"] == [] and "heavy cavalry" in action["against"] and not action["reason"]


def test_actions_that_do_not_touch_the_player_need_no_line(game):
    shown = " ".join(game.type(*FRONT, "/rival Reed", "/turn", "/next").split())
    assert not game.history.state.stack and len(game.json["actions"]) > 1
    assert all(each["narration"] in shown for each in game.json["actions"])


def test_an_undo_takes_a_rivals_moves_back_and_does_not_change_its_mind(game):
    game.type("/realm")
    before = game.everything(), game.journal
    news = game.type("/meanwhile 3")
    after = game.everything(), game.journal
    game.type("/undo")
    assert (game.everything(), game.journal) == before
    game.seed += 1
    game.reopen()
    assert game.type("/meanwhile 3") == news and (game.everything(), game.journal) == after


@pytest.mark.parametrize(("factions", "turns"), [(2, 5), (5, 5), (12, 12)])
def test_the_news_fits_one_screen_and_leads_with_land(game, factions, turns):
    lines = game.type(f"/realm {factions}", f"/meanwhile {turns}").strip().splitlines()
    assert len(lines) <= 20 and "Rolled" not in "".join(lines)
    assert any(word in lines[1] for word in (" took ", " lost ", " betrayed "))


def test_the_players_factions_pass_meanwhile(game):
    game.type(*FRONT, "/meanwhile 4")
    assert {action["faction"] for action in game.json["actions"]} == {"House Varn"}
    assert "1 to 50" in game.refused("/meanwhile 51")
    game.type("/turn")
    assert "under way" in game.refused("/meanwhile")


def test_a_faction_may_change_hands_in_mid_turn_with_no_map(game):
    game.type(*ARGUING, "dark", "/rival Varn", "/rival Reed; scheming")
    assert game.question == "Why might it work?"
    while game.history.state.stack:
        game.type("")
    game.type("/meanwhile 12", "/mine Varn", "/turn", "/next")
    actions = game.json["actions"]
    assert (actions[0]["for"], actions[0]["reason"]) == (["dark"], "")
    assert len({action["move"] for action in actions[1:]}) >= 4
    assert [each["temper"] for each in game.json["factions"]] == [None, "scheming", None]


def test_a_hidden_project_is_nowhere_until_it_is_found_or_finished(game, tmp_path):
    game.home.tables.mkdir()
    (game.home.tables / "tempers.toml").write_text(
        "[tempers.Mole]\nhides_projects = true\nweights = { build = 99 }"
    )
    (game.home.tables / "wording.toml").write_text('[names]\nprojects = ["the zeppelin"]')
    game.type(
        *WAR,
        "/retire Abbey",
        "/faction House Varn; 1;",
        "/rival Varn; mole",
        "/set own-dice on",
        "/turn",
    )
    shown = "".join(game.type(line) for line in ("/next", "/why", "/status", "/dossier Varn"))
    game.export("site", tmp_path / "site")
    site = "".join(path.read_text(encoding="utf-8") for path in (tmp_path / "site").rglob("*.html"))
    assert "Something unseen" in shown and game.json["actions"] == []
    assert "zeppelin" not in shown + game.journal + site + json.dumps(game.json)
    assert "/project House Varn; the zeppelin" in " ".join(game.type("/mine Varn").split())
    assert "zeppelin" not in game.journal + json.dumps(game.json)
    game.type("/undo", "Spy on Varn; 2", "", "", "6")
    assert game.json["projects"][0]["name"] == "the zeppelin"
    assert "the zeppelin" in game.json["actions"][0]["aim"]


def test_a_rival_does_not_know_another_factions_secrets():
    def plans(secret_of):
        game = Simulation(4, *FRONT, "/rival Varn; scheming", f"/secret {secret_of}; a tunnel")
        game.type("/turn", "/next")
        return game.state.last_choice

    assert plans("Reed") == plans("Varnhold")


def test_suggest_reasons_from_the_board(game):
    game.type(*FRONT, "/mine Varn", "/turn", "/next")
    shown = game.type("/suggest")
    assert game.reply.prefill == "Seize Greyford; 2" and shown.count("Or: ") == 2
    assert "all that lies between" in shown


@pytest.mark.parametrize("genre", CONTENT.genres())
def test_every_wording_of_an_aim_reads_as_its_move(genre):
    lines = "/project Varn; The Dyke; 4", "/weakness Varn; Its king is old."
    lines += "/hero Teshel", "/character Nin; a boy", "/fate Nin; captive"
    game = Simulation(1, f"/genre {genre}", *FRONT, *lines)
    position, words = Position(game.play), wording(game.play.content)
    moves = all_moves(position, 1, words)
    assert {move.kind for move in moves} == set(words.moves)
    for move in moves:
        name = position.state.target_name(move)
        for aim in words.moves[move.kind].aims:
            typed = filled(aim, target=as_noun(name, words) if move.on == "weakness" else name)
            assert read_move(typed, 1, position)[0] == move, typed


def test_every_motive_has_a_weight_and_a_sentence():
    assert {*tempers(CONTENT).motives, "whim"} == set(wording(CONTENT).reasons)


def test_no_wording_of_an_aim_stands_more_than_five_times_in_100_actions(game):
    game.type("/realm", "/meanwhile 20")
    aims = [
        each["aim"].lower().replace(each["target"].lower(), "") for each in game.json["actions"]
    ]
    assert len(aims) >= 100 and max(Counter(aims[:100]).values()) <= 5


def test_twenty_seeds_give_twenty_whole_and_fair_worlds(tmp_path):
    worlds = []
    for seed in range(20):
        game, count = Game(tmp_path / str(seed), seed=seed), Random(seed).randint(2, 12)
        game.type(f"/realm {count}")
        world = game.json
        places = {place["name"]: place for place in world["places"]}
        reached = [next(iter(places))]
        for name in reached:
            reached += (other for other in places[name]["neighbours"] if other not in reached)
        assert len(reached) == len(places) == 3 * count
        assert set(Counter(place["holder"] for place in places.values()).values()) == {3}
        names = [name.lower() for name in (*places, *(each["name"] for each in world["factions"]))]
        assert all(any(name in f["goal"].lower() for name in names) for f in world["factions"])
        assert all(each["temper"] and len(each["facts"]) == 2 for each in world["factions"])
        assert len(world["characters"]) == count and len(world["conflicts"]) == 1
        worlds.append(frozenset(names))
    assert len(set(worlds)) == 20


def test_a_realm_gives_land_to_factions_that_exist(game):
    game.type(*WAR, "/realm 4")
    assert [each["temper"] is None for each in game.json["factions"]] == [True, True, True, False]
    assert "no places" in game.refused("/realm")


@pytest.mark.parametrize("seed", range(30))
def test_rivals_keep_the_rules_and_tell_the_truth(seed):
    assert check_world(random_world(seed)) > 0


@pytest.mark.slow
def test_shrewd_is_strong():
    erratic, wins, losses, *_ = simulation.strength(20).values()
    assert erratic >= 0.85 and wins >= max(0.5, 3 * losses)


@pytest.mark.slow
def test_realms_are_alive_and_their_tempers_can_be_told_apart():
    figures = simulation.life(30)
    assert figures["land changes hands in the last ten turns"] >= 0.9
    assert figures["no move is over half of all"] >= 0.9
    assert figures["all seven moves on land, factions and projects occur"] >= 0.9
    assert figures["an alliance"] > 0.5 > figures["down to one landholder"]
    assert figures["a conflict opens and one ends"] == 1
    assert 0 < figures["betrayals among all actions"] < 0.02
    best = {"seize": "warlike", "fortify": "cautious", "court": "diplomatic"}
    for kind, temper in (best | {"harm": "scheming", "spy": "scheming"}).items():
        shares = {name: share for name, share in figures.items() if name.endswith(f": {kind}")}
        assert max(shares, key=shares.get) == f"{temper}: {kind}"


@pytest.mark.slow
def test_a_goal_draws_a_rival_across_the_map():
    named, unnamed = simulation.purpose(60).values()
    assert named > 2 * unnamed


def test_a_turn_among_rivals_takes_few_lines():
    assert simulation.lightness(3)["lines typed in a turn"] < 14


def test_a_name_stays_text_in_a_rivals_own_sentences(game):
    game.type("/faction <b>*Ash*</b>; 2; Win", "/faction [Elm](x) %% hush %%; 2; Win")
    game.type("/rival Ash", "/rival Elm; warlike", "/meanwhile 3")
    post = game.export("html").document.partition("<body")[2]
    assert "&lt;b&gt;*Ash*&lt;/b&gt;" in post and "[Elm](x)" in post
    assert not any(markup in post for markup in ("<em>Ash", "<b>*", 'href="x"', "hush"))


@pytest.mark.parametrize("seed", range(9, 13))
def test_a_realms_leaders_share_no_name_or_trait(tmp_path, seed):
    game = Game(tmp_path, seed=seed)
    game.type("/realm")
    leaders = [
        (*it["name"].split(), it["note"].partition(". ")[2]) for it in game.json["characters"]
    ]
    assert [len(set(column)) for column in zip(*leaders, strict=True)] == [5, 5, 5]


def test_a_rivals_plain_outcome_stays_on_the_screen(game):
    game.type(*FRONT, "/turn", "/next", "")
    plain = game.dialogue.question.choices[0].why
    assert plain and plain in " ".join(game.type("").split())


def test_a_rivals_move_is_filed_under_the_war_with_the_faction_that_it_touches(tmp_path):
    game = Game(tmp_path)
    game.type(*WAR, "/conflict The Tithe War; Abbey; Reed", "/rival Reed; diplomatic")
    game.type("/relation Reed; Varn; allied", "/tokens Reed; 0", "/meanwhile 6")
    courted = [
        it
        for it in game.json["actions"]
        if (it["move"], it["target"]) == ("court", "Lantern Abbey")
    ]
    assert courted[0]["conflict"] == "The Tithe War"
