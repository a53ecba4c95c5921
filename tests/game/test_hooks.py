"""Hooks, hunts, and what the hero's deeds do to the next turn."""

import re

import pytest
from msgspec.structs import replace

from regnal.events import HooksGiven
from regnal.game.saga import hook_rules
from tests.game.helpers import manuals_example
from tests.helpers import HERO, WAR, seeds
from tools import hero_simulation
from tools.simulation import CONTENT
from tools.truth.hooks import HookChecker

WORLD = (
    *WAR,
    *HERO,
    "/place Heron Gate; Reed; Ul Crossing",
    "/take Varn; Ul Crossing",
    "/character Nin; a boy",
    "/tie Nin; Teshel; brother",
    "/go Heron Gate",
)
RIVALS = "/rival Varn; warlike", "/rival Reed; cautious", "/rival Abbey"


def finish_turn(game):
    while game.history.state.stack:
        shown = game.type("")
    return shown


def seize_the_gate(game):
    game.type("/turn", "/next", "Seize Heron Gate; 3", "/settle success", "")
    return finish_turn(game)


def test_a_turn_run_by_hand_ends_on_hooks_and_one_becomes_a_thread(game):
    game.type(*WORLD, "/fate Nin; captive; Varn")
    assert "What reaches Teshel" in seize_the_gate(game)
    first, second, *_ = game.json["hooks"]
    assert (first["turn"], first["hero"], first["about"]) == (
        1,
        "Teshel",
        ["Heron Gate", "House Varn"],
    )
    assert "Nin, Teshel's brother" in second["text"]
    assert second["text"][:40] in " ".join(game.reopen(days=90).split())
    game.type("/hook 2")
    assert game.json["threads"] == [{"text": second["text"], "open": True}]
    assert [each["taken"] for each in game.json["hooks"]][:2] == [False, True]
    assert "open thread already" in game.refused("/hook 2")
    assert "from 1 to" in game.refused("/hook 9")


def test_with_no_map_a_free_aim_reaches_the_hero_and_a_cut_one_is_not_quoted(game):
    game.type(
        *WAR, *HERO, "/go The Well House", "/turn", "/next", "Poison the Well House by stealth; 3"
    )
    game.type("/settle success", "")
    finish_turn(game)
    assert "“Poison the Well House by stealth”" in game.json["hooks"][0]["text"]
    game.type("/hook 1")
    game.save(re.sub(r"> ◆ \*\*House Varn: Poison.*\n(>.*\n)*", "", game.source))
    for format in ("json", "markdown", "lonelog"):
        assert "stealth" not in game.export(format).document


def test_a_hook_that_is_cut_from_the_page_leaves_the_json(game):
    game.type(*WORLD, "/fate Nin; captive; Varn")
    seize_the_gate(game)
    game.save(re.sub(r"> - Nin, Teshel's brother.*\n", "", game.source))
    assert game.json["hooks"] and not any("Nin" in each["about"] for each in game.json["hooks"])


@pytest.mark.parametrize("taken", [False, True])
def test_only_a_hook_that_was_left_alone_comes_back_worse(game, taken):
    game.type(*WAR, *HERO, "/character Nin; a boy", "/tie Nin; Teshel; brother")
    game.type("/fate Nin; captive; Varn", "/hook job", *["/hook 1"] * taken)
    for _ in range(3):
        game.type("/turn", "/next")
        finish_turn(game)
    rules = [each.rule for each in game.history.state.hooks.recent]
    assert rules[0] == "kin-held" and ("kin-held-long" in rules) != taken


def test_a_hook_is_drawn_with_no_faction_and_never_runs_out(game):
    assert "no hero" in game.refused("/hook")
    game.type(*HERO)
    assert "/go" in game.refused("/hook")
    game.type("/go The Steeples", "/thread Who rang the bell?", *["/hook"] * 12)
    texts = [each["text"] for each in game.json["hooks"]]
    assert len(texts) == 12 and len(set(texts[:10])) == 10
    game.type("/rename Steeples; The Spires", "/hook 1", "/hook 12")
    assert "Steeples" not in str(game.json["threads"])


def test_meanwhile_gives_hooks_and_makes_no_hunt(game):
    game.type("/realm", *HERO)
    names = game.json
    game.type(*(f"/relation Teshel; {each['name']}; hostile" for each in names["factions"]))
    shown = game.type(f"/go {names['places'][0]['name']}", "/meanwhile 8")
    assert "What reaches Teshel" in shown and {each["turn"] for each in game.json["hooks"]} == {8}
    assert "hunt" not in {each["move"] for each in game.json["actions"]}


def test_a_hero_needs_no_side_and_no_next(game):
    game.type(*WORLD, *RIVALS)
    assert not any(each.group == "side" for each in game.dialogue.question.choices)
    assert "What reaches Teshel" in game.type("/turn")
    assert "needs no /next" in game.type("/next")


def test_a_hero_stands_with_a_faction_and_a_friend_offers_work(game):
    game.type(*WORLD, *RIVALS, "/relation Teshel; Abbey; friendly", "/meanwhile 6")
    assert "Lantern Abbey: friendly" in game.type("/sheet")
    assert {
        (it["faction"], it["target"]) for it in game.json["actions"] if it["move"] == "hire"
    } == {("Lantern Abbey", "Teshel")}
    assert "No faction matches" in game.refused("/relation Nin; Varn; wary")
    game.type("/merge Teshel; Nin")
    assert {"between": ["Lantern Abbey", "Nin"], "relation": "friendly"} in game.json["relations"]


DEED = "/fact Teshel; knows the drain under Heron Gate"


@pytest.mark.parametrize("world", [WORLD, (*WAR, *HERO, "/go Heron Gate")], ids=["map", "no map"])
def test_a_deed_is_the_first_argument_for_one_turn(game, world):
    def first_argument():
        game.type("/turn", "/next", "Seize Heron Gate; 3")
        label = game.dialogue.question.choices[0].label
        game.type("/settle failure")
        finish_turn(game)
        return label

    game.type(*world, *(f"/strength Varn; asset {n}" for n in range(12)), DEED)
    assert first_argument() == "knows the drain under Heron Gate"
    assert "drain" not in first_argument()
    game.type("/try 2; Bar the doors")
    assert first_argument().startswith("Teshel, Bar the doors (")
    game.type("/set own-dice on", "/showdown Who keeps the keys of Heron Gate?; Teshel, Korr")
    game.type("red", "red", "AS", "She does.")
    assert first_argument().startswith("Teshel had the final word in a showdown: “Who keeps")


def test_a_rivals_attack_stops_for_a_deed_and_enter_lets_it_pass(game):
    game.type(*WORLD, *RIVALS, "/goal Varn; Take Heron Gate", DEED, "/turn")
    assert game.dialogue.question.choices[0].label == "knows the drain under Heron Gate"
    game.type("")
    assert game.question != "What happens?"
    game.type("/undo", "+1", "", "")
    assert "knows the drain under Heron Gate" in game.json["actions"][-1]["for"]


def test_a_deed_with_a_side_is_argued_with_no_stop(game):
    game.type(*WORLD, *RIVALS, "/goal Varn; Take Heron Gate", "/weakness Heron Gate; an open drain")
    assert "For it, by your hero's doing: an open drain" in game.type("/turn")
    assert not game.history.state.stack


def test_the_shipped_hooks_pass_their_own_checks_and_differ():
    rules = hook_rules.hook_rules(CONTENT)
    hook_rules._check(rules, CONTENT)
    texts = [text for rule in rules.values() for text in rule.texts]
    questions = [text.rpartition(". ")[2] for text in texts]
    assert len(set(questions)) == len(texts) and all(text.endswith("?") for text in texts)


@pytest.mark.parametrize(
    ("cast", "problem"),
    [
        ('cast.it = "leaked of side"', "cannot be about a secret"),
        ('cast.it = "seat"', "“of” a faction"),
    ],
)
def test_a_players_hook_is_checked(game, cast, problem):
    game.home.tables.mkdir()
    rule = f'[mine]\nsubject = "side"\ncast.side = "faction"\n{cast}\ntexts = ["{{hero}}?"]\n'
    (game.home.tables / "hooks.toml").write_text(rule, encoding="utf-8")
    assert problem in game.refused("/genre city")


def test_the_manuals_hook_comes(game):
    game.home.tables.mkdir()
    rule = manuals_example("## A hook").replace("weight = 7", "weight = 70")
    (game.home.tables / "hooks.toml").write_text(rule, encoding="utf-8")
    game.type(*WORLD, "/go Ul Crossing")
    seize_the_gate(game)
    opening = "Heron Gate fell to House Varn, and Teshel is at Ul Crossing. Who still runs"
    assert game.json["hooks"][0]["text"].startswith(opening)


def test_the_figures_hold_in_a_short_run():
    games = [hero_simulation.on_a_rolled_map(n, has_ties=True, has_enemy=True) for n in range(5)]
    hooks, hunts = hero_simulation.hook_figures(games), hero_simulation.hunt_figures(games)
    assert hooks["turns with a hook"] >= 0.9 and hooks["wordings that came twice"] == 0
    assert hooks["hooks that name their place, its neighbours or their people"] >= 0.7
    assert hooks["most lines in a turn"] <= 4
    assert hunts["games with a hunt"] > 0.5 and hunts["hunts with no stop"] == 0


@pytest.mark.parametrize("seed", seeds(9, 60))
def test_every_hook_of_a_random_game_is_true(seed):
    game = hero_simulation.random_game(seed)
    hero = game.state.world.character(game.state.sheets.hero)
    assert HookChecker().check(game) or hero.fate == "dead"  # before any could come


def test_the_check_finds_a_hook_that_comes_a_turn_late():
    game = hero_simulation.on_a_rolled_map(1)
    places = [n for n, each in enumerate(game.recorded) if isinstance(each, HooksGiven)]
    news = next(n for n in places if any("taken" in it.rule for it in game.recorded[n].hooks))
    later = places[places.index(news) + 1]
    game.recorded[later] = replace(game.recorded[news])
    with pytest.raises((AssertionError, IndexError)):
        HookChecker().check(game)


def test_a_tie_that_is_all_private_is_in_no_hook_and_no_export(game):
    game.type(*WAR, *HERO, "/character Nin; a boy", "/tie Nin; Teshel; %% lover %%", "/go The Well")
    game.type("/fate Nin; captive; Varn", *["/hook"] * 6)
    assert "lover" in game.source and game.json["ties"] == []
    assert not any("Nin" in each["text"] for each in game.json["hooks"])
    game.type("/tie Nin; Teshel; none")
    assert not game.history.state.people.ties
    lines = game.export("markdown", detail="full").document.splitlines()
    assert not any("Nin" in each and "Teshel" in each for each in lines)
