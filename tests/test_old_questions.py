"""A campaign that an earlier release left at any question plays on under today's rules.

Releases 1.1 and 1.2 each played the same turn with a map and rivals, and no saga. They asked for
costs, conflicts and narrations that are no longer asked for.
"""

import json

import pytest

from tests.game.helpers import finish
from tests.helpers import FIXTURES, Game

SET_UP = 13  # the entries before /turn


def stops(format):
    path = FIXTURES / f"format-{format}-board" / "data" / "session-001.json"
    data = json.loads(path.read_bytes())
    for last in range(SET_UP + 1, len(data["entries"]) + 1):
        entries = dict(list(data["entries"].items())[:last])
        yield pytest.param(data | {"entries": entries}, id=f"format-{format}-line-{last}")


@pytest.mark.parametrize("data", [*stops(2), *stops(3)])
def test_it_opens_whole_and_plays_on(tmp_path, data):
    folder = tmp_path / "journals" / "test"
    passages = [each["passage"] for each in data["entries"].values() if "passage" in each]
    page = "\n\n".join(passages) + "\n"
    (folder / "data").mkdir(parents=True)
    (folder / "data" / "session-001.json").write_text(json.dumps(data))
    (folder / "session-001.md").write_text(page, encoding="utf-8")
    game = Game(tmp_path)
    game.now = game.history.last_played
    assert game.source == page
    if game.question:  # else the turn has nothing left to ask, and a command must know that
        finish(game)
    game.type("/meanwhile")
    assert game.source.startswith(page) and game.json["turn"] == 2
    lines = [each["line"] for each in data["entries"].values()]
    if "3" in lines:  # the cost that the player gave
        assert [it["cost"] for it in game.json["actions"] if it["faction"] == "Ash"] == [3]
    if "Moor" in lines:
        assert not next(it for it in game.json["conflicts"] if it["name"] == "The Moor War")["open"]
