import pytest

from tests.game.helpers import begun, finish, holder, person, to_aim


def test_a_fair_offer_is_taken_and_kept(game):
    begun(game, "/fate Esen; captive; Birch").type(
        "/offer Ash; Birch; give Ford, release Esen, truce 2"
    )
    offer = game.json["offers"][0]
    assert offer["terms"] == ["give Ford", "release Esen Ash", "truce 2"] and offer["accepted"]
    assert offer["reason"] == "It wants Ford."
    assert (holder(game, "Ford"), person(game, "Esen")["fate"]) == ("Birch", "free")
    assert "Truce between Ash and Birch, to the end of turn 2" in game.type("/recap")
    game.type("/meanwhile 2")
    assert "Truce" not in game.type("/status")


@pytest.mark.parametrize(
    "terms", ["get Tor", "get Tor, alliance", "truce 12, get Barn", "demand 1", "truce 3, demand 2"]
)
def test_a_rival_gives_nothing_for_promises(game, terms):
    begun(game).type(f"/offer Ash; Birch; {terms}")
    assert not game.json["offers"][0]["accepted"] and game.json["offers"][0]["reason"]


def test_it_hears_one_offer_a_turn_or_its_price_and_an_undo_does_not_change_its_mind(game):
    shown = begun(game, "/fate Esen; captive; Birch").type("/offer Ash; Birch; release Esen")
    game.type("/undo")
    game.seed += 1
    game.reopen()
    assert game.type("/offer Ash; Birch; release Esen") == shown
    price = ", ".join(game.json["offers"][0]["price"])
    assert "only the price" in game.refused("/offer Ash; Birch; alliance")
    game.type(f"/offer Ash; Birch; {price}")
    assert person(game, "Esen")["fate"] == "free"
    assert "one offer a turn" in game.refused("/offer Ash; Birch; truce 1")


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ("peace", "not at war"),
        ("give Tor", "not held by Ash"),
        ("aliance", "did you mean alliance?"),
        ("truce 99", "from 1 to 12"),
        ("release Korr", "neither holds"),
        ("war on Ash", "one of the two"),
        ("truce 1, truce 2", "twice"),
    ],
)
def test_a_term_that_cannot_be_kept_is_refused(game, terms, words):
    assert words in begun(game).refused(f"/offer Ash; Birch; {terms}")


def test_breaking_a_pact_is_said_before_the_tokens_are_spent_and_is_remembered(game):
    to_aim(begun(game))
    game.type("/offer Birch; Ash; truce 3")
    assert "it betrays Birch" in game.type("Seize Tor")
    assert game.question == "Go on with it?" and game.json["factions"][0]["tokens"] == 2
    game.type("no")
    assert game.question == "What will Ash attempt?"
    game.type("Seize Tor", "", "", "", "1")
    assert game.json["offers"][0]["broken"] == 1
    assert "It has betrayed Birch" in game.type("/dossier Ash")
    finish(game)
    game.type("/offer Ash; Birch; peace")
    assert game.json["offers"][1]["reason"] == "It has been betrayed by Ash before."


def test_a_blow_is_called_off_by_a_pact_made_since_it_was_paid_for(game):
    to_aim(begun(game))
    game.type("Seize Tor", "/offer Birch; Ash; peace", "", "", "6")
    assert holder(game, "Tor") == "Birch" and "called off" in game.journal


def test_what_a_spy_finds_is_the_spys_to_hold_argue_and_sell(game):
    to_aim(begun(game, "/secret Birch; a forged will"))
    game.type("Spy on Birch", "", "", "", "6", "")
    assert "forged" not in str(game.json) + game.export("markdown").document
    finish(game)
    game.type("/offer Ash; Birch; silence, demand 1")
    assert game.json["offers"][0]["reason"] == "It would give much to keep its secret."
    game.type("/reveal Birch; will")
    assert [it["sign"] for it in game.json["facts"] if it["text"] == "a forged will"] == ["-"]


def test_talk_draws_on_what_the_two_want_and_hold(game):
    shown = begun(game, "/fate Hana; captive; Ash").type("/talk Ulla; Quill")
    assert "Offer: Hana Birch, set free" in shown and "Demand: Tor, handed over" in shown


def test_a_word_that_has_been_given_to_many_is_worth_less(game):
    begun(game, "/faction Damson; 2;", "/faction Elm; 2;").type("/offer Ash; Birch; truce 2, pay 1")
    assert game.json["offers"][0]["accepted"]
    game.type("/undo", *(f"/relation Ash; {name}; allied" for name in ("Cedar", "Damson", "Elm")))
    game.type("/offer Ash; Birch; truce 2, pay 1")
    assert game.json["offers"][0]["reason"] == "Too many others have the word of Ash already."
