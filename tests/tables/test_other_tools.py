"""Files made for other tools get a reading, a warning or a refusal, and never silence."""

import json
from random import Random

import pytest

from regnal.chance.rolls import roll_named
from regnal.tables.content import ContentFiles
from regnal.tables.readers import read_file
from tests.helpers import FIXTURES

FILES = FIXTURES / "tables" / "generators"


def rolled(place, name):
    content, rng = ContentFiles([place]), Random(1)
    return {roll_named(name, content, rng) for _ in range(100)}


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("perchance.txt", "line 1: this is several lists, indented as for Perchance"),
        ("toolkit-curve.md", '"Mood 2d" is rolled evenly; for a curve, put 2d3 in its heading'),
        ("ironvault-links.md", 'line 8: the link "Action" is not rolled; write {Action}'),
        ("meaning.json", "neither Datasworn nor a Foundry"),
        (
            ("a.txt", "// mine\ntitle = Beasts\nbeast\n\tboar\nsay\n\t[beast.pluralForm]"),
            "Perchance",
        ),
        (("a.txt", "Beasts\n  boar\nSpots\n  weir"), "several lists"),
        (("Moods 3d.txt", "a\nb\nc"), "for a curve, number the rows"),
        (("a.md", "- [Theme](datasworn:oracle_rollable:core/theme)\n- b"), "write {Theme}"),
        (
            ("a.md", '---\nsay: "{noun} of {x}"\n---\na\nb'),
            "line 2: this template names no heading",
        ),
        (("a.md", "- a\n- b 5%%\n- c"), "line 2: %% is never closed"),
    ],
)
def test_what_cannot_be_followed_is_said(saved, name, said):
    reading = read_file(FILES / name if isinstance(name, str) else saved(*name))
    (message,) = [*reading.problems, *(x for table in reading.tables for x in table.warnings)]
    assert said in message


def test_a_template_in_the_front_matter(saved):
    assert rolled(FILES, "toolkit-template") == {
        f"the {who} was seen at the {where}"
        for who in ("miller", "abbess")
        for where in ("weir", "gallows")
    }
    path = saved(
        "Gossip.md", "---\nloves: {name} loves\nhates: '{name} hates'\n---\n## Names\nAl\nBo"
    )
    assert rolled(path, "gossip") == {"Al loves", "Bo loves", "Al hates", "Bo hates"}


def test_sentences_that_call_on_tables_are_one_result(saved):
    assert rolled(FILES / "generator", "Stranger") == {
        f"She is {look}. She wants {want}."
        for look in ("tall", "grey")
        for want in ("bread", "a boat")
    }
    fields = "# Guest\n**Job:** `dice: [[#^job]]`\n**Age:** `dice: 1d1`\n# Jobs\n- cook\n\n^job"
    assert rolled(saved("a.md", fields), "Guest") == {"Job: cook; Age: 1"}


def test_entities_and_invisible_breaks(saved):
    assert rolled(FILES, "entity") == {"Bramley", "Ostwick"}
    assert rolled(saved("a.md", "- Ost\u200bwick\n- Ost&shy;wick\n- Ost&#x200Bwick"), "a") == {
        "Ostwick"
    }


def test_an_iron_vault_oracle_has_its_own_name():
    assert rolled(FILES, "Harbour Trouble") == {"Action", "Fog and a bell"}
    assert ContentFiles([FILES]).find("ironvault-links").name == "Harbour Trouble"


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ({"text": "[[/r 2d1]]{wolves} howl"}, "2 wolves howl"),
        ({"text": "[[/roll 2d1 + 1 # pack]]{A pack of 2d1+1}"}, "A pack of 3"),
        ({"text": "[[/gmr 1d1[fire]]] burns"}, "1 burns"),
        ({"text": "[[1d1*10]], [[10 * 2d1]], [[(1d1+1)*10]]"}, "10, 20, 20"),
        ({"text": "[[1d1+1*10]], [[/check dex]]{a check}"}, "11, a check"),
        ({"text": "[[1d6x6]]"}, "1d6x6"),
        ({"text": "{sic} {a|b} {2d6} and [[1d1]]"}, "{sic} {a|b} {2d6} and 1"),
        ({"text": "Leek", "documentCollection": "world.vegetables", "documentId": "a"}, "Leek"),
        ({"text": "Mare", "documentCollection": "world.stables", "documentId": "a"}, "Mare"),
    ],
)
def test_foundrys_inline_rolls(saved, result, expected):
    table = {"name": "Loot", "formula": "1d1", "results": [{"range": [1, 1]} | result]}
    assert rolled(saved("a.json", table), "loot") == {expected}


@pytest.mark.parametrize("bounds", [dict, lambda **ends: {"roll": ends}])
def test_delves_themes_and_domains(saved, bounds):
    def card(kind, name, *spans):
        features, dangers = ([bounds(min=a, max=b) | {"text": name}] for a, b in spans)
        return {
            "type": f"delve_site_{kind}",
            "name": name,
            "features": features,
            "dangers": dangers,
        }

    package = {
        "datasworn_version": "0.1.0",
        "site_themes": {"a": card("theme", "Damp", (1, 20), (1, 30))},
        "site_domains": {"b": card("domain", "Well", (21, 100), (31, 45))},
    }
    tables = read_file(saved("a.json", package)).tables
    assert {table.name: (str(table.dice), *table.warnings) for table in tables} == {
        "Damp/Features": ("d20",),
        "Damp/Dangers": ("d30",),
        "Well/Features": ("d80+20",),
        "Well/Dangers": ("d15+30",),
    }


def test_datasworn_rows_lose_their_stars(saved):
    text = "Choose *one*:\n\n  * Run\n  * Hide, 2 * 3 times.\n  - Fight"
    oracle = {"name": "Flee", "dice": "1d1", "rows": [{"min": 1, "max": 1, "text": text}]}
    path = saved("a.json", {"datasworn_version": "0.0.10", "oracles": [oracle]})
    assert rolled(path, "flee") == {"Choose one: Run; Hide, 2 * 3 times. Fight"}
