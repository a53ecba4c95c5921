"""A ruling or a deal reaches the decision, showdown, action or price that is waiting."""

import pytest

from regnal.chance.cards import chances
from regnal.events.saga import DecisionPut
from regnal.game.rivals.offers import foreseen, reaches, scorer_of
from regnal.game.saga.finale import standings
from tests.game.helpers import WORLD, begun, finish, holder, manuals_example, person, to_aim, write
from tools.saga_play import SagaGame

HELD = "/fate Esen; captive; Birch"


@pytest.mark.parametrize("fate", ["dead", "exiled", "captive; Cedar"])
def test_someone_lost_in_a_showdown_draws_no_more_and_cannot_win(game, fate):
    game.type(*WORLD, "/set own-dice on", "/showdown Kill Osk; Korr green, Osk red", "KS")
    assert "Korr Dray is out of the showdown" in game.type(f"/fate Korr; {fate}")
    assert "Osk Fenn 100.0%" in game.type("/recap")
    assert "already" in game.refused("KS")
    game.type("2C", "", "")
    showdown = game.json["showdowns"][0]
    assert (len(showdown["draws"]), showdown["winner"]) == (2, "Osk Fenn")
    assert person(game, "Osk")["fate"] == "free"


def test_a_showdown_with_nobody_left_is_abandoned(game):
    game.type(*WORLD, "/showdown Who prevails?; Korr red, Osk red", "/fate Korr; dead")
    game.type("/fate Osk; dead")
    assert not game.history.state.stack and game.json["showdowns"] == []


def test_the_odds_allow_for_a_card_that_no_longer_counts():
    assert chances([(1, "AD")], [2], ["AH"]) == {1: 49 / 50, 2: 1 / 50}


def test_a_captive_can_win_only_their_freedom(game):
    game.type(*WORLD, HELD)
    assert "If Esen Ash wins: Nothing" in game.type("/showdown Seize Tor; Esen red, Korr red")
    assert "can win only their freedom" in game.type("/undo", "/showdown Seize Tor; Esen red, Osk")
    game.type("/cancel")
    assert "If Esen Ash wins: Esen Ash is free" in game.type("/showdown Free Esen; Esen red, Osk")


@pytest.mark.parametrize(
    "lines",
    [
        ["/fate Esen; free"],
        ["/fate Esen; captive; Cedar"],
        ["/join Esen; Birch"],
        ["/mine Birch", "/offer Ash; Birch; release Esen"],
    ],
)
def test_a_ransom_is_dropped_once_it_is_untrue(game, lines):
    begun(game, HELD).type("/situation ransom")
    assert "nothing to decide" in game.type(*lines)
    assert game.json["decisions"][0]["dropped"] and not game.history.state.stack


def test_a_decision_is_dropped_when_its_place_is_lost_or_its_tokens_are_gone(game):
    begun(game, "/tokens Ash; 1")
    write(game, "situations.toml", manuals_example("## A situation"))
    game.type("/situation the-bell")
    state = game.history.state
    place = next(id for id in state.decisions.waiting[0].named if id in state.board.places)
    assert "nothing to decide" in game.type(f"/take Birch; {state.roster[place]}")
    assert "nothing to decide" in game.type("/undo", "/tokens Ash; 0")


def test_a_decision_outlasts_a_ruling_on_something_else(game):
    begun(game, HELD).type("/situation ransom", "/take Cedar; Mill", "/fact Ash; a wet spring")
    assert game.dialogue.question.kind == "decision"


def test_a_goal_that_has_become_hopeless_is_no_longer_offered(game):
    begun(game, HELD, "/fate Korr; captive; Birch").type("/achieve Ash", "/turn")
    captive = next(it for it in game.history.state.goals.offered[1] if it.kind == "free")
    game.type(f"/fate {game.history.state.roster[captive.target]}; dead")
    assert captive.text not in [it.label for it in game.dialogue.question.choices]


def test_an_action_whose_move_has_been_deleted_says_that_it_changes_nothing(game):
    rule = 'target = "place"\nhostile = true\neffects = ["weakness target"]\nverbs = ["bribe"]\n'
    words = 'aims = ["Bribe {target}"]\nsuccess = ["Done."]\nfailure = ["Not done."]\n'
    write(begun(game), "moves.toml", f"[bribe]\n{rule}{words}")
    to_aim(game)
    game.type("Bribe Tor; 2")
    (game.home.tables / "moves.toml").unlink()
    assert "no longer in moves.toml" in game.type("", "", "6")


def at_the_finale(game):
    begun(game).type("/undo", "/saga 1", "/meanwhile", "/turn")
    assert game.question == "Which token does Ulla Ash spend?"


def test_the_heir_takes_a_lost_leaders_place_in_the_finale(game):
    at_the_finale(game)
    game.type("/fate Ulla; dead")
    assert game.question == "Which token does Esen Ash spend?"


def test_a_side_with_nobody_free_is_told_that_it_is_out_of_the_finale(game):
    at_the_finale(game)
    names = [game.history.state.roster[id] for id in game.history.state.world.able(1)]
    shown = game.type(*(f"/fate {name}; captive; Birch" for name in names))
    assert "Your side is out of the finale" in shown


@pytest.mark.parametrize(("lead", "winner"), [(2, "Ash"), (3, "Birch")])
def test_the_finale_can_overturn_a_lead_of_two_goals_and_says_so(game, lead, winner):
    begun(game).type("/undo", "/saga 1", "/meanwhile", "/goal Ash; Be loved")
    goals = game.history.state.goals
    while goals.count(2) < goals.count(1) + lead:
        game.type("/goal Birch; Prosper", "/achieve Birch")
    assert standings(game.history.state)[0] == 2
    shown = " ".join(game.type("/set own-dice on", "/turn").split())
    prize = shown.partition("If Ulla Ash wins")[2].partition("If ")[0]
    assert ("wins the saga" in prize) == (winner == "Ash")
    game.type("")
    while "Ulla Ash draw" not in game.question:
        game.type(game.dialogue.question.choices[0].line)
    game.type("AS")
    finish(game)
    assert game.json["saga"]["winner"] == winner


@pytest.mark.parametrize("seed", [3, 7, 11, 42])
def test_no_early_decision_hands_over_the_opening_goal(seed):
    game = SagaGame(seed, "/saga").take_side().type("/turn")
    goal, scorer = game.state.goals.current[1], scorer_of(game.play, 1)
    decisions = [it.decision for _, it in game.of(DecisionPut) if not it.by_rival]
    effects = [it for decision in decisions for option in decision.options for it in option.effects]
    assert decisions and not any(reaches(it, 1, goal) for it in foreseen(scorer, effects))


def test_a_rival_takes_the_price_that_it_named_whatever_deal_comes_between(game):
    begun(game, HELD).type("/offer Ash; Birch; release Esen")
    price = ", ".join(game.json["offers"][0]["price"])
    game.type("/mine Cedar", "/offer Ash; Cedar; pay 12", "/offer Ash; Cedar; war on Birch")
    game.type("/faction Ash; 1;", f"/offer Ash; Birch; {price}")
    assert game.json["offers"][-1]["accepted"] and person(game, "Esen")["fate"] == "free"


@pytest.mark.parametrize("terms", ["demand 2", "demand 6, give Mill", "demand 1, truce 3"])
def test_a_price_never_has_tribute_going_both_ways(game, terms):
    begun(game).type(f"/offer Ash; Birch; {terms}")
    offer = game.json["offers"][0]
    kinds = {term.split()[0] for term in offer["price"]}
    assert not offer["accepted"] and not {"pay", "demand"} <= kinds
    assert holder(game, "Mill") == "Ash"


def test_an_offer_of_tribute_says_that_it_makes_an_attack_a_betrayal(game):
    begun(game).type("/offer Ash; Birch")
    assert "betrayal" in next(it.why for it in game.dialogue.question.choices if it.group == "pay")
    assert "an attack by either side is a betrayal" in game.type("pay 3")


@pytest.mark.parametrize("line", ["/rename Esen; Pike", "/merge Esen; Pike"])
def test_a_price_can_still_be_met_under_a_new_name(game, line):
    begun(game, HELD, "/character Pike Low; a page")
    game.type("/offer Ash; Birch; release Esen", line)
    paid = game.json["offers"][0]["price"][1:]
    game.type(f"/offer Ash; Birch; {', '.join(['release Pike', *paid])}")
    assert paid and game.json["offers"][1]["accepted"]


def test_a_decisions_showdown_is_called_off_if_someone_in_it_is_lost(game):
    begun(game, "/place Holm", "/tokens Ash; 2").type("/situation the-free-town", "1")
    who = game.history.state.decisions.chosen.summons.prizes[0].who
    assert "no showdown" in game.type(f"/fate {game.history.state.roster[who]}; dead", "")
    assert game.json["showdowns"] == []


def test_a_decision_is_dropped_when_its_faction_is_handed_to_regnal(game):
    begun(game, HELD).type("/situation ransom")
    assert "nothing to decide" in game.type("/rival Ash")


def test_a_rivals_sentence_names_nobody_who_is_out_of_the_showdown(game):
    game.type(*WORLD, "/showdown Who prevails?; Osk green, Quill green, Korr green")
    game.type("/fate Korr; dead")
    finish(game)
    assert "Korr" not in game.journal.partition("is out of the showdown")[2]


def test_factions_still_act_when_the_last_war_ends_in_mid_turn(game):
    game.type(*WORLD, "/mine Birch", "/mine Cedar", "/conflict The War; Ash; Birch")
    assert "at peace" in game.type("/turn", "/next", "/end War; peace")
    assert game.json["phase"] == "neutrals"


def test_the_finale_of_two_factions_breaks_only_a_tie(game):
    state = begun(game, "/retire Cedar").history.state
    state.goals.reached[2] = ["one"]
    assert standings(state, champion=1)[0] == 2
    state.goals.reached[1] = ["one"]
    assert standings(state, champion=1)[0] == 1
