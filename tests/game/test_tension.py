import re
from collections import Counter
from itertools import combinations

import pytest

from regnal.game.rules.oracle import scene_outcome, shifted
from tests.helpers import WAR

LISTS = {
    "House Varn": "/faction House Varn; 1; Rule",
    "Sable": "/character Sable; a marshal",
    "Greyford": "/place Greyford",
    "Who rang?": "/thread Who rang?",
}


def tension(game):
    return game.history.state.oracle.tension


def test_the_shift():
    assert [shifted(50, level) for level in (None, 1, 5, 9)] == [50, 30, 50, 70]
    assert [shifted(10, 1), shifted(90, 9), shifted(99, 9), shifted(0, 1)] == [5, 95, 99, 0]


def test_tension_shifts_words_and_not_percentages(game):
    game.type("/set own-dice on", "/tension 7")
    assert "(even → 60% at tension 7, 60) Yes" in game.type("? Rain?", "60")
    assert "(50%, 60) No" in game.type("? 50% Rain?", "60")
    assert "(even, 60) No" in game.type("/tension off", "? Rain?", "60")
    assert "1 to 9" in game.refused("/tension 10")


def test_the_chances_of_a_scene():
    outcomes = Counter(scene_outcome(5, roll) for roll in range(1, 101))
    assert outcomes == {"interrupted": 20, "altered": 20, "as expected": 60}


def test_scenes_are_tested_only_with_tension(game):
    game.type(*WAR, "/scene Calm")
    assert game.journal.endswith("### Calm\n") and not game.history.session.seeds
    game.type("/tension 9", *["/scene Storm"] * 30)
    tests = re.findall(r"tension 9, (\d+)\) is \*\*(.*?)\*\*(:?)", game.journal)
    assert len(tests) == 30 and len({outcome for _, outcome, _ in tests}) == 3
    for roll, outcome, told in tests:
        assert (outcome, bool(told)) == (scene_outcome(9, int(roll)), outcome != "as expected")


@pytest.mark.parametrize(
    ("start", "die", "after"), [(5, 1, 6), (5, 6, 4), (9, 1, 9), (1, 6, 1), ("off", 1, None)]
)
def test_tension_follows_the_turn(game, start, die, after):
    game.type(*WAR, "/set own-dice on", f"/tension {start}", "/turn", "/next", "Raid; 3", "", "")
    game.type(str(die))
    while game.history.state.stack:
        game.type("")
    assert tension(game) == after
    game.type("/undo")
    assert tension(game) == (after and start)


def test_a_rivals_blows_raise_it(game):
    game.type(
        "/faction Varn; 3; Ruin Reedfolk", "/faction Reedfolk; 1; Live", "/rival Varn; warlike"
    )
    game.type("/place Keep; Varn", "/place Fen; Reedfolk; Keep", "/tension 1", "/meanwhile 3")
    assert tension(game) > 1 and "tension rises" in game.journal


@pytest.mark.parametrize("names", [(), *combinations(LISTS, 1), tuple(LISTS)])
def test_an_event_names_what_the_campaign_has(game, names):
    game.type("/title Events", *(LISTS[name] for name in names))
    for _ in range(40):
        game.type("/event")
        line = game.journal.splitlines()[-1]
        assert "{" not in line and max(map(line.count, LISTS)) == bool(names)


def test_an_event_names_two_different_factions_and_nothing_hidden(game):
    game.type("/realm 2", "/meanwhile 5")
    first, second = (each["name"] for each in game.json["factions"])
    game.type(f"/rival {first}; scheming", "/meanwhile 5", f"/secret {first}; SECRET7")
    game.folder.tables.mkdir()
    (game.folder.tables / "Incident.txt").write_text("{factions} against {factions}\n{threads}")
    told = {game.type("/event", "/reroll").split("): ")[1].replace("\n  ", " ") for _ in range(20)}
    assert told == {f"{first} against {second}", f"{second} against {first}"}
