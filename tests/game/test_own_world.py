"""A world that the player made stays theirs: /saga, /invent, /protect and lost leaders."""

import re
import shutil

import pytest

from regnal import events
from tests.game.helpers import WORLD, begun, finish, person, to_aim, write
from tests.helpers import FIXTURES, WAR, Game, seeds
from tools import own_worlds
from tools.saga_truth import Checker

BARE = (*WAR, "/character Korr; a spy; Varn", "/place Tor; Varn", "/place Mire", "/place Far")
RECOVERS = "[recover]\nweight = 99"


def names(game, key="characters"):
    return [each["name"] for each in game.json[key]]


def offered(game):
    return {it.label: it.line for it in game.dialogue.question.choices if it.line}


@pytest.mark.parametrize("seed", seeds(10, 200))
def test_a_saga_on_a_hand_made_world_ends_and_loses_and_invents_nothing(seed):
    game = own_worlds.OwnSaga(seed, own_worlds.genre_of(seed))
    assert Checker().check(game) and own_worlds.decisions(game) >= 2
    assert [*own_worlds.faults(game)] == []


def test_the_check_for_losses_can_fail():
    game = own_worlds.OwnSaga(0, "plain")
    game.recorded.append(events.FateSet(1, "dead", 12))
    assert len([*own_worlds.faults(game)]) == 1


def test_saga_invents_nothing_and_says_what_is_lacking(game):
    game.type(*BARE)
    before, everything = game.json, game.everything()
    shown = " ".join(game.type("/saga open").split())
    assert "lacks a leader for 3 factions and a border for 3 places" in shown
    assert "/invent all" in shown
    for key in ("factions", "characters", "places"):
        assert game.json[key] == before[key]
    assert "under way" in game.refused("/saga")
    game.type("/undo")
    assert game.everything() == everything


def test_saga_rolls_a_world_around_a_hero_but_not_around_a_cast(game):
    game.type("/hero Teshel", "/character Nin;")
    assert "/invent all" in game.refused("/saga")
    game.type("/undo", "/saga")
    assert len(game.json["factions"]) == 5 and game.json["genre"] == "kingdoms"
    assert [it["name"] for it in game.json["characters"] if it["protected"]] == ["Teshel"]


def test_a_rolled_faction_is_filled_out_and_the_players_is_not(game):
    game.type("/faction Varn; 2; Endure", "/character Korr;; Varn", "/realm 3", "/saga")
    people = game.json["characters"]
    assert [it["name"] for it in people if it["faction"] == "Varn"] == ["Korr"]
    assert len(people) >= 7 and not person(game, "Korr")["facts"]
    assert not game.history.state.people.ties_of(2) and game.json["genre"] == "plain"


def test_invent_shows_first_uses_the_players_people_and_is_one_undo(tmp_path):
    game = Game(tmp_path, seed=None)
    game.type(*BARE)
    before, journal = game.everything(), game.journal
    game.type("/invent all")
    assert "Korr becomes leader" in offered(game) and game.journal == journal
    shown = offered(game)
    game.reopen(days=1 / 24)
    assert offered(game) == shown
    proposed = [label.partition(",")[0] for label in shown if re.match(r"[^:]+, ", label)]
    game.type("")
    assert names(game) == ["Korr", *proposed] and person(game, "Korr")["office"] == "leader"
    assert [it["name"] for it in game.json["characters"] if it["protected"]] == ["Korr"]
    assert all(it["neighbours"] and it["holder"] and it["facts"] for it in game.json["places"])
    assert "lacks" not in game.type("/saga") and "nothing" in game.type("/invent all")
    game.type("/undo", "/undo", "/undo")
    assert game.everything() == before


@pytest.mark.parametrize("typed", ["1 3 4", "1, 3-4", "4 - 3,1"])
def test_numbers_strike_items(game, typed):
    game.type(*BARE, "/invent people")
    listed = [label.partition(",")[0] for label in offered(game)]
    for wrong in ("99", "two", "no", "3-"):
        game.refused(wrong)
    game.type(typed)
    assert names(game) == ["Korr", listed[1], *listed[4:]]
    assert person(game, "Korr")["office"] is None


@pytest.mark.parametrize("kind", ["people", "goals", "borders", "traits"])
def test_each_kind_supplies_only_its_own(game, kind):
    def supplied():
        data = game.json
        return {
            "people": names(game),
            "goals": [it["goal"] for it in data["factions"]],
            "borders": [it["neighbours"] for it in data["places"]],
            "traits": [it["facts"] for it in (data["characters"][0], *data["places"])],
        }

    game.type(*BARE, "/faction Moths; 1;")
    before = supplied()
    game.type(f"/invent {kind}", "/cancel")
    assert supplied() == before
    game.type(f"/invent {kind}", "")
    assert [key for key, now in supplied().items() if now != before[key]] == [kind]


def test_a_lone_faction_is_offered_a_rival(game):
    assert "a second faction" in " ".join(game.type(WAR[0], "/saga 2").split())
    game.type("/invent all", "", "/turn")
    finish(game)
    assert len(game.json["factions"]) == 2 and game.json["factions"][1]["goal"]


def test_a_lone_faction_still_has_an_ending(game):
    game.type(WAR[0], "/character Korr;; Varn", "/saga", "/epilogue", "")
    assert "House Varn came through the saga." in game.json["saga"]["epilogue"]


@pytest.mark.parametrize(
    ("typed", "leader"), [("Korr", "Korr Dray"), ("Mother Sel", "Mother Sel"), ("", None)]
)
def test_a_faction_with_no_heir_left_asks_who_leads(game, typed, leader):
    begun(game).type("/fate Ulla; dead", "/fate Esen; exiled")
    game.reopen(days=30)
    assert game.question == "Who leads Ash now?" and "is dead" in game.refused("Ulla")
    game.type(typed, "/meanwhile 3")
    own = (it for it in game.json["characters"] if it["faction"] == "Ash")
    assert next((it["name"] for it in own if it["office"] == "leader"), None) == leader
    assert game.question == "" and len(names(game)) == 6 + (typed == "Mother Sel")


@pytest.mark.parametrize(
    ("lines", "is_kept"),
    [
        ((), True),
        (("/protect Varn; off",), False),
        (("/protect all; off",), False),
        (("/protect all; off", "/protect Varn"), True),
        (("/protect all; off", "/protect all"), True),
        (("/protect Reed; off",), True),
    ],
)
def test_a_rival_puts_an_end_to_no_fact_that_is_protected(game, lines, is_kept):
    write(game, "moves.toml", RECOVERS)
    game.type(*WAR, *lines, "/weakness Varn; the king is a child", "/rival Varn", "/meanwhile 8")
    assert ("the king is a child" in game.json["factions"][0]["facts"]) == is_kept


def test_the_players_own_move_ends_it_and_a_reroll_restores_its_protection(game):
    to_aim(begun(game, "/weakness Ash; old debts"))
    game.type("Recover from old debts", "", "", "", "6")
    assert "old debts" not in game.json["factions"][0]["facts"]
    game.type("/reroll", "1")
    state = game.history.state
    assert [it.text for it in state.world.facts_about([1]) if state.is_protected(it)] == [
        "old debts"
    ]


def test_a_staked_fact_is_the_players(game):
    to_aim(begun(game))
    game.type("Poison the wells; 2", "/stake /weakness Birch; bad water", "", "", "6")
    state = game.history.state
    assert [it.text for it in state.world.facts_about([2]) if state.is_protected(it)] == [
        "bad water"
    ]


def test_a_fact_that_is_protected_after_the_move_is_declared_stays(game):
    write(game, "moves.toml", RECOVERS)
    game.type(*WAR, "/weakness Varn; debts", "/protect all; off", "/rival Varn", "/turn", "/next")
    assert any(it.move.kind == "recover" for it in game.history.state.realm.actions_now)
    game.type("/protect Varn")
    finish(game)
    assert "debts" in game.json["factions"][0]["facts"]


def test_without_protection_people_are_lost_offstage():
    def lost(*lines):
        games = (
            own_worlds.SagaGame(seed, *WORLD, "/rival Ash", *lines, "/saga", "/meanwhile 12")
            for seed in range(6)
        )
        return sum(
            not it.may_hold_office for g in games for it in g.state.world.characters.values()
        )

    assert lost() == 0 < lost("/protect all; off")


def test_a_hero_who_leads_an_attack_comes_to_no_harm_by_chance(game):
    to_aim(begun(game, "/hero Korr"))
    game.type("Seize Tor under Korr", "", "", "", "1")
    assert person(game, "Korr")["fate"] == "free"


@pytest.mark.parametrize("fixture", ["format-2-board", "format-3-board"])
def test_an_older_campaign_keeps_its_genre_and_its_own_people_are_protected(tmp_path, fixture):
    shutil.copytree(FIXTURES / fixture, tmp_path / "journals" / "test")
    game = Game(tmp_path)
    state = game.history.state
    lists = (e for *_, e in game.history.events() if isinstance(e, events.ChangesListed))
    rolled = {it.name for e in lists for it in e.changes if isinstance(it, events.CharacterNoted)}
    assert {it["name"] for it in game.json["characters"] if not it["protected"]} == rolled
    assert game.json["genre"] == (state.genre or "kingdoms") != "plain"


@pytest.mark.parametrize("lines", [(), ("/hero Teshel",), ("/place Tor",)])
def test_a_name_without_its_title_means_that_person_in_any_cast(game, lines):
    game.type("/character Mother Ashte;", "/character Korr;", *lines)
    assert "Mother Ashte (red)" in game.type("/showdown Who pays?; Ashte red, Korr red")
    assert "Ashte" not in names(game)


def test_no_name_of_the_players_is_cut_down_to_a_title(game):
    begun(game, "/rename Esen; Abbot Ferro", "/fate Ferro; captive; Birch")
    game.type("/situation ransom")
    assert game.dialogue.question.choices[-1].label == "Let Abbot Ferro wait"
    assert "to free Abbot Ferro" in game.type("/goal Ash; Free Ferro")
