import json
from collections import Counter
from random import Random

import pytest

from regnal.chance.rolls import columns_of, read_request, roll, roll_named
from regnal.tables.content import ContentFiles
from regnal.text.refusal import Refusal
from tests.helpers import FIXTURES

WEATHER = "# Weather\n|2d6|Sky|Wind|\n|-|-|-|\n|2-6|rain|calm|\n|7-12|sun|gale|"


@pytest.fixture
def results(tmp_path):
    def results(what, files, times=200):
        for name, text in files.items():
            (tmp_path / name).write_text(text if isinstance(text, str) else json.dumps(text))
        content, rng = ContentFiles([tmp_path]), Random(1)
        request = read_request(what, content)
        return Counter(roll(request, content, rng).text for _ in range(times))

    return results


def test_columns_and_other_dice(results):
    files = {"w.md": WEATHER}
    assert set(results("weather", files)) == {"rain · calm", "sun · gale"}
    assert set(results("WEATH:wind", files)) == {"calm", "gale"}
    assert set(results("odds:50/50", {"odds.csv": "d2,Likely,50/50\n1,a,b\n2,a,b"})) == {"b"}
    assert set(results("weather:sky 2d6 + 20", files)) == {"sun"}
    assert results("weather", files, 3600)["rain · calm"] == pytest.approx(1500, abs=100)


def test_a_gap_is_rolled_again(results):
    counts = results("t", {"t.md": "|d6|x|\n|-|-|\n|1|a|\n|4-5|b|"}, 3000)
    assert (
        counts["a"] == pytest.approx(1000, abs=100) and counts.total() == counts["a"] + counts["b"]
    )


def test_nested_tables_and_dice(results):
    assert set(results("pack", {"pack.txt": "{d2} {beast}", "beast.txt": "wolves"})) == {
        "1 wolves", "2 wolves",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"t0.txt": "{t1}", "t1.txt": "{t0}"}, "loop.*t0 → t1 → t0"),
        ({"t0.txt": "{nowhere}"}, r't0.txt, line 1\) calls for "nowhere"'),
        ({f"t{n}.txt": f"{{t{n + 1}}}" if n < 20 else "end" for n in range(21)}, "20 levels"),
        ({"t0.txt": "{t1}" * 40, "t1.txt": "{d6}" * 40}, "1,000 rolls"),
        ({"t0.json": "{"}, "t0.json, line 1"),
    ],
)
def test_refusals_name_the_cause(results, files, cause):
    with pytest.raises(Refusal, match=cause):
        results("t0", files)


def test_the_players_table_replaces_ours_and_a_broken_file_stops_nothing(results):
    assert set(results("twist", {"twist.txt": "mine", "broken.json": "{"})) == {"mine"}


def test_the_same_name_in_two_files_is_doubtful(results):
    with pytest.raises(Refusal, match=r"a\.md/Weather or b\.md/Weather"):
        results("weather", {"a.md": WEATHER, "b.md": WEATHER})


@pytest.mark.parametrize("version", ["0.0.10", "0.1.0", "0.2.0"])
def test_datasworn(results, version):
    old = version == "0.0.10"

    def table(name, *rows):
        def bounds(n):
            return {"min": n, "max": n} if old else {"roll": n and {"min": n, "max": n}}

        rows = [bounds(n) | row for n, row in enumerate(rows, 1)]
        dice, never = f"1d{len(rows)}", bounds(None) | {"text": "never"}
        return {"_id": f"p/{name}", "name": name, "dice": dice, "rows": [*rows, never]}

    def calling(text, **how):
        return {"text": text, "oracle_rolls": [{"auto": True, "number_of_rolls": 1} | how]}

    link = "[Beast](id:p/beast)" if old else "[Beast](datasworn:p/beast)"
    template = "Big {{text:p/beast}}" if old else "Big {{text>p/beast}}"
    tables = [
        table("beast", {"text": "wolf", "text2": "grey"}),
        table("made", {"text": link, "template": {"text": template}}),
        table("auto", calling(link, oracle="p/beast")),
        table("offered", calling("Maybe", oracle="p/beast", auto=False)),
        table(
            "twice", {"text": "a"}, {"text": "b"}, calling("Twice", oracle=None, number_of_rolls=2)
        ),
    ]
    oracles = {"c": {"name": "C", "contents": {each["name"]: each for each in tables}}}
    files = {"p.json": {"datasworn_version": version, "oracles": oracles}}
    assert set(results("made", files)) == {"Big wolf · grey"}
    assert set(results("auto", files)) == {"Beast: wolf · grey"}
    assert set(results("offered", files)) == {"Maybe: you may roll beast"}
    assert set(results("twice", files)) == {"a", "b", "Twice: a; b", "Twice: b; a"}


def test_foundry_draws_every_match_and_ignores_weights(results):
    rows = [
        {"text": "<b>coins</b>", "range": [1, 2], "weight": 9},
        {"text": "@UUID[Item.x]{a ring}", "range": [2, 2]},
    ]
    files = {"f.json": {"name": "Loot", "formula": "1d2", "results": rows}}
    assert set(results("loot", files)) == {"coins", "coins; a ring"}


def test_a_datasworn_id_that_skips_a_collection(results):
    def table(id, **row):
        return {"_id": id, "name": id[-1], "dice": "1d1", "rows": [{"min": 1, "max": 1} | row]}

    oracles = [table("p/names/a", text="Ash"), table("p/z", template={"text": "Old {{text:p/a}}"})]
    files = {"p.json": {"datasworn_version": "0.0.10", "oracles": oracles}}
    assert set(results("z", files)) == {"Old Ash"}


def test_foundry_d66_runs_evenly(results):
    rows = [{"text": "low", "range": [1, 10]}, {"text": "high", "range": [11, 66]}]
    counts = results("t", {"t.json": {"formula": "1d66", "results": rows}}, 6600)
    assert counts["low"] == pytest.approx(1000, abs=100)


@pytest.mark.parametrize(
    "pointer",
    [
        {"type": 1, "documentCollection": "RollTable", "documentId": "lost", "text": "Gems"},
        {"type": "pack", "documentCollection": "my.tables", "documentId": "g1", "text": "Old"},
        {"type": "document", "documentUuid": "Compendium.a.b.RollTable.g1", "name": "Old"},
    ],
)
def test_foundry_draws_on_another_table(results, pointer):
    def table(name, result):
        return {"name": name, "formula": "1d1", "results": [{"range": [1, 1]} | result]}

    files = {"a.json": table("Loot", pointer), "c.json": table("Old Gems", {"text": "wrong"})}
    with pytest.raises(Refusal, match="not among your tables"):
        results("loot", files)
    files["b.json"] = table("Gems", {"text": "opal"}) | {"_id": "g1"}
    assert set(results("loot", files)) == {"opal"}


def test_dice_roller_calls(results):
    note = (FIXTURES / "tables/more/dice-roller-calls.md").read_text(encoding="utf-8")
    assert set(results("hoard", {"dice-roller-calls.md": note})) == {
        "2 crowns", "1 garnet in a leather bag", "1 opal in a leather bag",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("`dice: [[lore/My Inns#^inn]]`", "Crown · dear"),
        ("dice: [[My Inns^inn]]", "Crown · dear"),
        ("`dice: [](My%20Inns.md#^inn)|Price|noform`", "dear"),
        ("`dice: 2[[My Inns#^inn]]|Sign`", "Crown, Crown"),
        ("`dice: 3d1*10` gp", "30 gp"),
        ("{{inns:sign}}", "Crown"),
    ],
)
def test_ways_to_call_for_a_roll(results, entry, expected):
    inns = "# Inns\nOn the road.\n\n|Sign|Price|\n|-|-|\n|Crown|dear|\n\n^inn"
    decoy = "- wrong\n\n^inn"
    files = {"t.md": f"- {entry}", "My Inns.md": inns, "a.md": decoy}
    assert set(results("t", files)) == {expected}


def test_choices_nest_and_may_be_empty(results):
    assert set(results("t", {"t.txt": "{a {big|} dog|{d1} cat}"})) == {
        "a big dog",
        "a dog",
        "1 cat",
    }


def test_choices_move_no_die(tmp_path):
    (tmp_path / "plain.txt").write_text("a\nb {d6}\nc")
    (tmp_path / "varied.txt").write_text("a{1|2}\nb{1|2|3} {d6}\nc{1|2}")
    content, one, other = ContentFiles([tmp_path]), Random(1), Random(1)
    for _ in range(50):
        varied = roll_named("varied", content, other)
        assert roll_named("plain", content, one) == varied[0] + varied[2:]


@pytest.mark.parametrize(
    "note",
    [
        "# Fate\n|d2|Likely|Unlikely|\n|-|-|-|\n|1|yes|no|\n|2|yes||",
        "# Fate\n|Likely|Unlikely|x|\n|-|-|-|\n|1-6|--|yes|\n|--|1-6|no|",
        "# Fate\n## Likely\n- yes\n## Unlikely\n- no",
        "# Likely\n- yes\n# Unlikely\n- no",
        "|Likely|Unlikely|\n|-|-|\n|yes|no|\n|yes||",
    ],
)
def test_each_odds_rolls_by_name(results, tmp_path, note):
    assert set(results("fate:likely", {"fate.md": note})) == {"yes"}
    assert set(results("fate:unlikely", {})) == {"no"}
    assert list(columns_of("fate", ContentFiles([tmp_path]))) == ["Likely", "Unlikely"]


@pytest.mark.parametrize(
    "name",
    [
        *("Twist", "Event between turns", "Price of a success", "Fallout of a failure"),
        *("Attacker move", "Defender move", "Neutral move", "Faction name", "Faction goal"),
        *(f"Conversation {part}" for part in ("stance", "topic", "offer", "demand")),
        *("Spark", "Person"),
    ],
)
def test_thirty_rolls_seldom_repeat(name):
    content = ContentFiles([])
    counts = sorted(
        len({roll_named(name, content, rng) for _ in range(30)}) for rng in map(Random, range(50))
    )
    assert counts[5] >= 27  # in nine sittings of ten


@pytest.mark.parametrize("side", ["Attacker", "Defender", "Neutral"])
def test_every_move_has_a_place_for_the_rivals_name(side):
    content, rng = ContentFiles([]), Random(1)
    moves = {roll_named(f"{side} move", content, rng) for _ in range(500)}
    assert all(move.count("one side" if side == "Neutral" else "the enemy") == 1 for move in moves)


def test_the_built_in_tables_are_whole():
    names = {kind: ["Ash", "Yew"] for kind in ("characters", "factions", "places", "threads")}
    content, rng = ContentFiles([], lambda: names), Random(1)
    sizes = {table.name: len({row.text for row in table.rows}) for table in content.tables()}
    assert (sizes.pop("Action"), sizes.pop("Theme"), sizes.pop("Spark"), sizes.pop("Person")) == (
        100,
        100,
        1,
        1,
    )
    assert min(sizes.values()) >= 20 and not content.problems()
    for table in content.tables():
        assert not table.warnings
        assert not any(
            "{" in roll(read_request(table.name, content), content, rng).text for _ in range(60)
        )
