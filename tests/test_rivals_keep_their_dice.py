"""Seeded scripts written against 1.1 meet the same questions, names, facts, moves and dice.

`fixtures/release-1.1/games.json` was written by 1.1.0 through `record`, and is frozen.
"""

import json

import pytest

from tests.helpers import FIXTURES, Game

FROZEN = FIXTURES / "release-1.1"
KEPT = {
    "factions": ("name", "goal", "income", "tokens", "facts", "temper"),
    "characters": ("name", "note", "faction", "tokens"),
    "places": ("name", "holder", "neighbours", "facts"),
    "conflicts": ("name", "attackers", "defenders", "open"),
    "relations": ("between", "relation"),
    "projects": ("faction", "name", "size", "filled"),
    "actions": ("turn", "phase", "conflict", "faction", "move", "target", "cost",
                "for", "against", "die"),
    "showdowns": ("stakes", "winner"),
}  # fmt: skip
SCRIPTS = {
    "five rivals": (1, ["/realm", "/meanwhile 12"]),
    "twelve rivals": (2, ["/realm 12", "/tension 5", "/meanwhile 4", "? Is it over?", "/event"]),
    "two rivals": (3, ["/realm 2", "/meanwhile 9", "/roll Person", "/roll Faction goal"]),
    "a side taken": (4, ["/realm 4", "MINE", *["/turn", "/next", "PLAY"] * 4, "/meanwhile 2"]),
    "own dice": (5, ["/realm 3", "MINE", "/set own-dice on", *["/turn", "/next", "PLAY"] * 2]),
    "by hand": (6, [*(FROZEN / "by-hand.txt").read_text("utf-8").splitlines(), "/meanwhile 10"]),
}


def record(home, seed, script):
    game, questions = Game(home, seed=seed), []

    def send(line):
        game.type(line)
        questions.append(game.question)

    for line in script:
        if line == "MINE":
            send(f"/mine {game.json['factions'][0]['name']}")
        while line == "PLAY" and game.history.state.stack:
            moves = [each.line for each in game.dialogue.question.choices if each.target]
            is_aim = game.dialogue.question.kind == "aim"
            send(moves[len(questions) * 7 % len(moves)] if is_aim else "")
        if line not in ("MINE", "PLAY"):
            send(line)
    data = game.json
    kept = {
        name: [[each[key] for key in keys] for each in data[name]] for name, keys in KEPT.items()
    }
    oracle = [line for line in game.journal.splitlines() if "(d" in line or "(even" in line]
    return {"questions": questions, "oracle": oracle, **kept}


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_frozen_game(name, tmp_path):
    frozen = json.loads((FROZEN / "games.json").read_text(encoding="utf-8"))[name]
    assert record(tmp_path, *SCRIPTS[name]) == frozen
