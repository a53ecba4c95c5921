import re

import pytest

from regnal.game.saga.situations import situations
from tests.game.helpers import begun, finish, manuals_example, person, write
from tests.helpers import Game
from tools.simulation import CONTENT

HELD = "/fate Esen; captive; Birch"


def test_a_newcomer_meets_a_decision_within_five_lines_and_one_screen(game):
    game.type("/genre stars", "/saga")
    game.type(f"/mine {game.json['factions'][2]['name']}")
    shown = game.type("/turn")
    assert game.dialogue.question.kind == "decision" and len(shown.splitlines()) <= 30


def test_each_option_shows_what_it_changes_and_a_number_makes_it_so(game):
    shown = " ".join(begun(game, HELD).type("/situation ransom").split())
    assert "A token a turn from you to Birch, for 3 turns, during which an attack" in shown
    assert "is a betrayal. Esen Ash is free." in shown
    assert game.json["decisions"][0]["chosen"] is None
    assert "type 1 to 3" in game.refused("4")
    assert "waits for an answer" in game.refused("/cancel")
    game.type("? Is it a trap?", "/say A long silence.", "/talk Ulla; Quill", "1")
    assert game.question == "What happens?" and person(game, "Esen")["fate"] == "free"
    game.type("She pays.")
    decision = game.json["decisions"][0]
    assert (decision["situation"], decision["chosen"], decision["narration"]) == (
        "ransom",
        1,
        "She pays.",
    )
    game.type("/turn")
    assert "Tribute of 1 token from **Ash** to **Birch**" in game.journal


def test_quitting_at_a_decision_resumes_at_it_and_enter_takes_the_last_option(game):
    begun(game, HELD).type("/situation ransom", "/rename Esen; Essa")
    assert "Let Essa wait" in game.reopen(days=90) and "your heir, Essa," in game.type("/recap")
    game.type("", "")
    assert game.json["decisions"][0]["chosen"] == 3


def test_a_choice_comes_back_with_the_same_people_and_says_so(game):
    begun(game, HELD).type("/situation ransom", "3", "")
    write(
        game,
        "situations.toml",
        (game.home.tables / "situations.toml")
        .read_text()
        .replace("turned-in-the-cell.weight = 0", ""),
    )
    while len(game.json["decisions"]) == 1:
        assert game.json["turn"] < 6
        shown = game.type("/turn")
        if game.dialogue.question.kind != "decision":
            finish(game)
    assert game.json["decisions"][1]["follows"] == 0
    assert "Esen Ash" in shown
    earlier = game.json["decisions"][0]["narration"]
    assert f"This comes of turn 0: {earlier}" in " ".join(shown.split())


def test_an_option_may_call_a_showdown_whose_winner_changes_the_world(game):
    begun(game, HELD, "/fate Ulla; wounded", "/set own-dice on").type("/situation ransom", "2", "")
    assert game.question.startswith("Which token does")  # the rival's person chooses their own
    game.type("red", "AS", "")
    assert game.json["showdowns"][0]["changes"][0] == "Esen Ash is free."
    assert person(game, "Esen")["fate"] == "free"


def test_what_has_become_impossible_is_passed_over(game):
    begun(game, HELD).type("/situation ransom", "/fate Esen; dead", "1", "")
    assert person(game, "Esen")["fate"] == "dead"


def test_none_is_put_to_the_player_meanwhile(game):
    game.type("/saga")
    mine = game.json["factions"][0]["name"]
    game.type(f"/mine {mine}", "/meanwhile 12")
    deciders = {it["faction"] for it in game.json["decisions"]}
    assert deciders and mine not in deciders
    assert not game.json["saga"]["ended"] and not game.history.state.stack


def test_a_situation_that_cannot_be_cast_names_the_role(game):
    assert "who (captive)" in begun(game).refused("/situation ransom")


def test_the_manuals_situation_can_be_tried_at_once(game):
    begun(game, "/tokens Ash; 1")
    write(game, "situations.toml", manuals_example("## A situation"))
    assert "bell" in game.type("/situation the-bell")
    game.type("1", "")
    assert "a bell that carries for miles" in str(game.json["places"])


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"outpost"', '"outpots"', ["the-bell.cast.place", "did you mean outpost?"]),
        ("{place} has", "{plcae} has", ["the-bell.text", "did you mean {place}?"]),
        ("fortify place", "fortfy place", ["options[1].changes", "did you mean fortify?"]),
        ("fortify place", "fortify who", ["needs a place, and who is a person"]),
        ("tokens us -1", "tokens us", ["must read: tokens FACTION NUMBER"]),
        ("label =", "lable =", ["did you mean label?"]),
        ('"the-rising"', '"the-risng"', ["options[2].then", "did you mean the-rising?"]),
        ("title =", "weight = -1\ntitle =", ["the-bell.weight", "0 or more"]),
    ],
)
def test_a_mistake_in_a_situation_is_named(game, old, new, words):
    begun(game, "/tokens Ash; 1")
    write(game, "situations.toml", manuals_example("## A situation").replace(old, new, 1))
    refusal = game.refused("/situation the-bell")
    assert all(word in refusal for word in ("situations.toml", *words))


def test_no_shipped_option_is_free():
    gifts = ("take us", "strength us", "fortify", "bennie", "closer us", "expose us", "advance")
    for name, situation in situations(CONTENT).items():
        ours = [
            role for role, line in situation.cast.items() if line in ("captive", "wounded", "exile")
        ]
        free = re.compile(
            "|".join([*gifts, r"tokens us \d", *(f"(free|heal) {role}" for role in ours)])
        )
        for number, option in enumerate(situation.options):
            is_pact = situation.terms and not number
            costs = [line for line in option.changes if not free.match(line)]
            theirs = [f"fortify {role}" for role, it in situation.cast.items() if it == "wanted"]
            costs += (line for line in option.changes if line.partition(":")[0] in theirs)
            assert costs or option.wins or is_pact, (name, option.label)


def test_a_secret_is_shown_with_its_decision_and_is_never_published(tmp_path):
    game = Game(tmp_path)
    shown = begun(game, "/secret Ash; the heir is a changeling", "/tokens Ash; 1").type(
        "/situation the-confidant"
    )
    game.type("2", "")
    assert (
        "changeling" in shown and "changeling" not in str(game.json) + game.export("html").document
    )


@pytest.mark.parametrize("ruling", ["/fate Esen; dead", "/fate Esen; exiled", "/retire Birch"])
def test_a_waiting_decision_is_dropped_when_someone_in_it_is_gone(game, ruling):
    begun(game, HELD).type("/situation ransom")
    assert "nothing to decide" in game.type(ruling)
    assert game.dialogue.question.kind != "decision"
    assert game.json["decisions"][0]["dropped"] and game.json["decisions"][0]["chosen"] is None
    game.type("/undo")
    assert game.dialogue.question.kind == "decision"


def test_a_rename_reaches_a_first_name_in_a_waiting_decision(game):
    begun(game, HELD).type("/situation ransom", "/rename Esen; Zed Orlo")
    assert game.dialogue.question.choices[-1].label == "Let Zed Orlo wait"


def test_a_faction_that_leaves_the_story_frees_its_captives(game):
    begun(game, HELD).type("/retire Birch")
    assert {each["fate"] for each in game.json["characters"]} == {"free"}


def test_a_second_saga_says_who_succeeds_whom(game):
    told = begun(game).type("/epilogue", "", "/saga")
    assert "A new age begins." in told and "Esen Ash followed" in told


def test_an_undo_names_the_option_that_it_takes_back(game):
    game.type("/saga")
    game.type(f"/mine {game.json['factions'][0]['name']}", "/turn")
    label = game.dialogue.question.choices[0].label
    game.type("1")
    assert f"Took back: {label}" in game.type("/undo")


@pytest.mark.parametrize(
    ("goal", "situation"),
    [
        ("Take Tor", "the-bad-bargain"),
        ("Humble Birch", "the-apology"),
        ("Ally with Cedar", "the-surety"),
        ("Finish the Dyke", "the-last-push"),
        ("Keep Birch out of Ford", "a-line-on-the-map"),
    ],
)
def test_each_kind_of_goal_has_a_short_way_at_a_price(game, goal, situation):
    begun(game, "/project Ash; The Dyke; 6", "/conflict The War; Ash; Birch", "/goal Ash; Be loved")
    game.type("/character Wil Cedar; ; Cedar; leader")
    assert "cannot be cast" in game.refused(f"/situation {situation}")
    game.type("/turn", f"/goal Ash; {goal}", f"/situation {situation}", "1", "")
    game.type("/tokens Birch; 0", "/tokens Cedar; 0", "/next")
    while game.question:
        game.type("")
    assert goal in [it["text"] for it in game.json["goals"] if it["achieved"] is not None]


@pytest.mark.parametrize(("price", "is_put"), [(2, True), (3, False)])
def test_a_situation_does_not_come_to_one_who_could_not_pay(game, price, is_put):
    begun(game)
    toll = f"""
[toll]
title = "The toll"
text = "There is a toll."
options = [
  {{ label = "Pay", changes = ["tokens us -{price}"], told = "They paid." }},
  {{ label = "Wade", changes = ["weakness us: wet feet"], told = "They waded." }},
]
"""
    write(game, "situations.toml", (game.home.tables / "situations.toml").read_text() + toll)
    game.type("/turn")
    assert (game.dialogue.question.kind == "decision") == is_put
