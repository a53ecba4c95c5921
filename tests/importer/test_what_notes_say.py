"""Small vaults that each stand for a kind of note, and other spellings of each."""

import re

import pytest

from tests.game.helpers import finish
from tests.importer.helpers import by_name, post, published

HESPER = {"NPCs/Hesper.md": "", "NPCs/Dunn.md": "", "Factions/Excise.md": ""}
IRONSWORN = "edge: 1\nwits: 3\nhealth: 4\nspirit: 5\nsupply: 2\nmomentum: -1\n"


def titles(game):
    pages = (game.folder.page(n).read_text(encoding="utf-8") for n in game.folder.pages())
    return [re.search(r'^title: "(.*)"', page, re.MULTILINE)[1] for page in pages]


def sheet(game, name):
    numbers = by_name(game, "characters")[name]["numbers"]
    return {it["name"]: (it["value"], it["min"], it["max"]) for it in numbers}


def test_prep_published(bring, tmp_path):
    game = bring("prep-published")
    assert "poisoner" not in published(game, tmp_path / "out")
    assert "They questioned the cook." in post(game)
    assert "Sessions/Session 1.md (Planning)" in game.report
    assert "poisoner" in game.folder.page(1).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Sessions/1.md", "## Session Prep\nLEAK\n### More\nLEAK\n## Play\n"),
        ("Sessions/1.md", "## PREPARATION:\nLEAK\n## Play\n"),
        ("Sessions/1.md", "> [!note] Planning notes\n> LEAK\n"),
        ("Sessions/1.md", "**Prep:** LEAK\n"),
        ("Sessions/1.md", "## Potential Scenes\nLEAK"),
        ("Sessions/1.md", "## What the players don't know\nLEAK"),
        ("Sessions/1.md", "## Ideas for next time\nLEAK"),
        ("Sessions/1.md", "> [!note] Note to GM\n> LEAK"),
        ("Sessions/1.md", 'He left (GM: LEAK (so)). <span style="display:none">LEAK</span>'),
        ("Sessions/Session 2 prep.md", "LEAK"),
        ("Sessions/Planning/2.md", "LEAK"),
        ("Sessions/2.md", "---\nstatus: planned\n---\nLEAK"),
        ("Sessions/2.md", "#prep\n\nLEAK"),
    ],
)
def test_other_preparation(bring, tmp_path, path, text):
    game = bring({path: text, "Factions/A.md": ""})
    assert "LEAK" not in published(game, tmp_path / "out") and path in game.report


def test_a_scene_of_ones_own_may_be_called_planning(game):
    game.type("/scene Planning", "Planning: we go by night.")
    assert "we go by night" in game.export("markdown").document


def test_false_private(bring):
    assert list(by_name(bring("false-private"), "places")) == ["Corvo"]


@pytest.mark.parametrize(
    ("tags", "is_taken"),
    [
        ("[Hidden Foundry]", True),
        ("Salt flats, Secret Police", True),
        ("\n  - Private Army", True),
        ("planet hidden", False),
        ('"planet hidden"', False),
        ("[planet, hidden]", False),
        ('["#planet #hidden"]', False),
        ("\n  - world/secret", False),
    ],
)
def test_a_longer_name_is_no_mark_and_a_tag_still_is(bring, tags, is_taken):
    game = bring({"Places/Corvo.md": f"---\ntags: {tags}\n---\n", "Factions/A.md": ""})
    assert bool(game.json["places"]) == is_taken


def test_faction_sections(bring):
    game = bring("faction-sections")
    people = {
        name: (it["faction"], it["office"]) for name, it in by_name(game, "characters").items()
    }
    assert people == {"Hesper": ("Tallow Men", "leader"), "Dunn": ("Tallow Men", None)}
    assert by_name(game, "places")["Wick Lane"]["holder"] == "Tallow Men"
    assert {(it["between"][0], it["relation"]) for it in game.json["relations"]} == {
        ("Excise", "hostile"),
        ("Ferrymen", "allied"),
    }
    assert by_name(game, "factions")["Tallow Men"]["goal"] == "Buy the customs clerk"
    assert bring("faction-sections").files() == game.files()


@pytest.mark.parametrize(
    "text",
    [
        "## Leader\nHesper\n## Notable NPCs:\n* **Dunn** - a lookout\n## Foes\n[[Excise]]: old",
        "> [!info] Members\n> - Hesper (boss)\n> - Dunn\n\n> [!enemies]\n> the Excise.",
        "## Members\n|Who|Role|\n|-|-|\n| [[Hesper]] | Leader |\n|Dunn|Cook|\n# Enemy\nExcise",
        "# Members\n### Hesper (chief)\n### Dunn\n# Enemies\n- Excise\n    - they fear [[Moths]]",
        "## Key members\nLeader: [[Hesper]]\n**Dunn:** young\n\n## Enemies\n1. [Tax](Excise.md)",
        '---\nmembers: ["[[Hesper]] (leader)", Dunn]\nenemies: The Excise\n---',
        "leader:: Hesper\nmembers:: Hesper and Dunn\n## Enemies\nExcise\n## History\n[[Moths]]",
        "# Leader\nHesper\n# Members\nDunn\n# Enemies\nExcise\nMoths (secretly)\nMoths (former)",
    ],
)
def test_other_ways_to_write_a_section(bring, text):
    game = bring(HESPER | {"Factions/Tallow.md": text, "Factions/Moths.md": ""})
    people = {
        name: (it["faction"], it["office"]) for name, it in by_name(game, "characters").items()
    }
    assert people == {"Hesper": ("Tallow", "leader"), "Dunn": ("Tallow", None)}
    assert game.json["relations"] == [{"between": ["Excise", "Tallow"], "relation": "hostile"}]


@pytest.mark.parametrize(
    "text",
    [
        "# Allies\n- None since [[Excise]] walked out",
        "# Enemies\n- Not the [[Excise]], yet",
        "# Members\n- [[Dunn]] (defected to the [[Excise]])\n- ~~[[Dunn]]~~",
        "# Members\n- [[Hesper]], who killed [[Dunn]]\n- [[Hesper]] hates [[Dunn]]",
        "leader:: [[Hesper]], widow of [[Dunn]]",
    ],
)
def test_a_link_within_a_sentence_says_nothing(bring, text):
    game = bring(HESPER | {"Factions/Tallow.md": text})
    assert not game.json["relations"] and not by_name(game, "characters")["Dunn"]["faction"]


def test_a_faction_that_is_no_more_is_left_out_and_named(bring):
    game = bring({"Factions/A.md": "status:: Destroyed in the war", "Factions/B.md": ""})
    assert list(by_name(game, "factions")) == ["B"] and "no more: Factions/A.md" in game.report


def test_only_the_first_line_under_a_heading_is_published_as_a_goal(bring):
    past = "- [x] Take the ford\n- ~~Keep it~~\n- (Hidden) Raise the drowned king\n"
    game = bring(
        {"Factions/A.md": f"## Goals\n{past}- [ ] Hold the mill (2/6)\n\nIn truth, the abbot."}
    )
    assert game.json["factions"][0]["goal"] == "Hold the mill"


def test_dead_leader(bring):
    game = bring("dead-leader")
    assert "died" not in game.reopen()
    game.type("/saga", "/invent all", "")
    abel, wyn = (by_name(game, "characters")[name] for name in ("Abel Roake", "Wyn Tarry"))
    assert (abel["fate"], abel["office"], wyn["office"]) == ("dead", None, "leader")
    game.type("/fate Abel; free")
    assert by_name(bring("dead-leader"), "characters")["Abel Roake"]["fate"] == "free"


@pytest.mark.parametrize(
    ("text", "fate"),
    [
        ("**Status:** Deceased (drowned)", "dead"),
        ("---\nalive: false\n---", "dead"),
        ("---\ndead: true\n---", "dead"),
        ("#npc #dead", "dead"),
        ("## Status\nKilled", "dead"),
        ("status:: killed by [[Dara]]", "dead"),
        ("status:: Imprisoned", "captive"),
        ("---\nfate: banished\n---", "exiled"),
        ("---\ndead: false\nalive: yes\n---", "free"),
        ("Status: presumed dead", "free"),
        ("Her father is dead.", "free"),
    ],
)
def test_other_fates(bring, text, fate):
    game = bring({"NPCs/Abel.md": text, "Factions/A.md": "leader:: Abel"})
    (abel,) = game.json["characters"]
    assert (abel["fate"], abel["office"]) == (
        fate,
        "leader" if fate in ("free", "captive") else None,
    )


def test_saga_on_import(bring):
    game = bring("saga-on-import")
    before = game.json
    assert [it["name"] for it in before["characters"] if it["hero"]] == ["Ansa", "Bryn", "Corr"]
    assert all(it["protected"] for it in before["characters"])
    game.type("/saga 4")
    for key in ("factions", "characters", "places"):
        assert game.json[key] == before[key]
    game.type("/mine Lantern", "/invent all", "")
    while not game.json["saga"]["ended"]:
        game.type("/turn")
        finish(game)
    assert game.json["places"] == before["places"] and not game.history.state.people.ties
    assert not re.search("Nail|Barrow|Dreams|Greywater", game.journal.partition("saga begins")[2])


def test_scenery_comes_into_play_with_a_holder_or_a_border(bring):
    game = bring("saga-on-import")
    assert "no map yet" in game.refused("/map") and "Scenery" in game.type("/dossier Greywater")
    game.type("/take Moss; Greywater", "/place Land of Dreams;; Greywater")
    drawn = game.type("/map")
    assert "Greywater" in drawn and "Dreams" in drawn and "Nail" not in drawn


@pytest.mark.parametrize(
    ("path", "text", "is_hero"),
    [
        ("Characters/Oda.md", "---\ntype: Player Character\n---", True),
        ("Characters/Oda.md", "---\npc: true\n---", True),
        ("Characters/Oda.md", "#character/pc", True),
        ("Party/Oda.md", "", True),
        ("Party/Oda.md", "---\ntype: npc\n---", False),
        ("Characters/Oda.md", "---\npc: false\nwits: 2\n---\nA friend of the #party here.", False),
    ],
)
def test_marks_of_a_player_character(bring, path, text, is_hero):
    (oda,) = bring({path: text}).json["characters"]
    assert oda["hero"] == is_hero and not oda["numbers"]


def test_numeric_fields_become_the_sheet(bring):
    note = (
        "---\nid: 7\nlevel: 3\nclass: thief\nstats: {str: 9, dex: +2}\nlocation: Tor\n---\n"
        "**HP:** 7/12\n%% luck:: 4 %%\n\n| Cool | Hard |\n|-|-|\n| 1 (+2) | -1 |"
    )
    game = bring({"PCs/Oda.md": note, "Places/Tor.md": ""})
    plain = {"Level": 3, "Str": 9, "Dex": 2, "Cool": 1, "Hard": -1}
    assert sheet(game, "Oda") == {k: (v, None, None) for k, v in plain.items()} | {"HP": (7, 0, 12)}
    assert game.json["characters"][0]["at"] == "Tor"
    game.type("/mark HP -2", "/sheet Oda; -Level")
    again = sheet(bring({}), "Oda")
    assert again["HP"] == (5, 0, 12) and "Level" not in again


def test_iron_vaults_stats_meters_and_tracks(bring):
    track = "---\niron-vault-kind: progress\nprogress: {}\ncharacter: '[[{}]]'\ntags: {}\n---"
    game = bring(
        {
            "Characters/Oda.md": f"---\niron-vault-kind: character\n{IRONSWORN}"
            "Bonds_Progress: 9\n---",
            "Characters/Pim.md": f"---\niron-vault-kind: character\n{IRONSWORN}---",
            "Progress/Find the beacon.md": track.format(26, "Pim", "incomplete"),
            "Progress/Done.md": track.format(40, "Pim", "complete"),
        }
    )
    assert sheet(game, "Oda") == {
        **{"Edge": (1, None, None), "Wits": (3, None, None), "Health": (4, 0, 5)},
        **{"Spirit": (5, 0, 5), "Supply": (2, 0, 5), "Momentum": (-1, -6, 10), "Bonds": (2, 0, 10)},
    }
    assert list(sheet(game, "Pim").items())[-1] == ("Find the beacon", (6, 0, 10))
    assert re.search("hit|miss", game.type("/try progress beacon"))


def test_scenes_folder(bring):
    game = bring("scenes-folder")
    assert titles(game)[:2] == ["Scene 1", "Scene 2"] and "his boots" in post(game, 2)


@pytest.mark.parametrize(
    "in_order",
    [
        ["chapters/Prologue", "chapters/Chapter 2", "chapters/Chapter 10", "chapters/Epilogue"],
        [
            "Episodes/The Prologue",
            "Episodes/Episode II",
            "Episodes/Episode IV",
            "Episodes/Episode IX",
        ],
        ["Story/Chapter One", "Story/Chapter Two", "Story/Chapter Three", "Story/Afterword"],
        ["Sessions/Session Zero", "Sessions/Prelude", "Sessions/Session 1"],
    ],
)
def test_other_folders_of_play(bring, in_order):
    notes = {f"{path}.md": "We met the #npc there." for path in in_order}
    game = bring(notes | {"Lore/Chapters/Rules.md": ""})
    assert titles(game)[:-1] == [path.partition("/")[2] for path in in_order]


def test_session_zero(bring):
    game = bring("session-zero")
    assert titles(game) == ["Session 0", "Session 1", "Session 2"]
    assert "Test · Session 2 · " in game.reopen()
    game.type("On we go.", "/title The Mill", "/session")
    assert titles(game)[2:] == ["The Mill", "Session 3"]


def test_a_session_0_comes_first_whatever_its_date(bring):
    notes = {"Session 0": "2024-05-01", "Session 1": "2024-03-01", "The Mill": "2024-04-01"}
    game = bring(
        {f"Sessions/{name}.md": f"---\ndate: {day}\n---\nx" for name, day in notes.items()}
    )
    assert titles(game)[:3] == list(notes)


def test_heading_name(bring):
    game = bring("heading-name")
    assert list(by_name(game, "factions")) == ["The Salt League"]
    assert titles(game)[0] == "Session 1: First Frost" and post(game) == "The river froze."


@pytest.mark.parametrize(
    ("stem", "text", "name"),
    [
        ("Salt_League", "# The Salt League", "The Salt League"),
        ("varn", "%% draft of an idea %%\n# House Varn", "House Varn"),
        ("varn", "# History\nOld.", "varn"),
        ("varn", "# Secret\nOld.", "varn"),
        ("House Varn", "# Of old", "House Varn"),
    ],
)
def test_only_a_slug_gives_way_to_a_title(bring, stem, text, name):
    assert list(by_name(bring({f"Factions/{stem}.md": text}), "factions")) == [name]


def test_twin_notes(bring):
    assert list(by_name(bring("twin-notes"), "factions")) == ["Pale Fleet"]


@pytest.mark.parametrize("twin", ["Fleet (Full Details)", "Fleet_notes", "Fleet/History"])
def test_a_twins_fields_are_kept(bring, twin):
    game = bring({"Factions/Fleet.md": "", f"Factions/{twin}.md": "goal:: Find the whale"})
    assert [(it["name"], it["goal"]) for it in game.json["factions"]] == [
        ("Fleet", "Find the whale")
    ]


def test_iron_vault_outcome(bring):
    assert "5 + 2 + 1 against 3 and 9: weak hit" in post(bring("iron-vault-outcome"))


@pytest.mark.parametrize(
    ("code", "last_words"),
    [
        ("roll action=6 stat=4 adds=3 vs1=10 vs2=2", "6 + 4 + 3 against 10 and 2: weak hit"),
        ('roll "Iron" action=2 stat=1 vs1=3 vs2=3', "against 3 and 3: miss, with a match"),
        ("progress-roll score=7 vs1=6 vs2=6", "7 against 6 and 6: strong hit, with a match"),
        ('progress-roll "Vault" 2 1 3 // a remark', "Vault: progress 2 against 1 and 3: weak hit"),
        ("roll action=1 stat=1 adds=0 vs1=7 vs2=5\nburn from=9 to=2", "9 → 2: strong hit"),
        ("roll action=1 stat=1 adds=0 vs1=7 vs2=5; reroll action=5", "against 7 and 5: weak hit"),
        ("`iv-move:Compel|Heart|2|1|0|3|6|move:a/b`", "2 + 1 + 0 against 3 and 6: miss"),
        ("`iv-move:Compel|Heart|2|1|0|3|6|move:a/b|burn=8:2`", "burning momentum: strong hit"),
        ("`iv-progress:Fulfill|Vow|8|3|9|a.md`", "progress 8 against 3 and 9: weak hit"),
    ],
)
def test_other_outcomes(bring, code, last_words):
    text = code if "`" in code else f'```iron-vault-mechanics\nmove "M" {{\n{code}\n}}\n```'
    assert post(bring({"Journals/1.md": text})).endswith(last_words)


@pytest.mark.parametrize("detail", ["story", "chapter"])
def test_iron_vault_story(bring, detail):
    told = post(bring("iron-vault-story"), detail=detail)
    assert re.search(r"north\.\n\nAt dusk I come to a mill .* off\.\n\nI wave back", told)


def test_story_within_a_move_keeps_its_paragraphs_and_its_private_notes(bring):
    code = 'move "M" { - "One \\"two\\".\\n\\nThree {x}. %% LEAK %%" }\n- "Four\nfive."'
    game = bring({"Journals/1.md": f"```mechanics\n{code}\n```"})
    assert post(game, detail="story") == 'One "two".\n\nThree {x}.\n\nFour  \nfive.'
    assert "LEAK" in game.folder.page(1).read_text(encoding="utf-8")


def test_markup_garbage(bring, tmp_path):
    game = bring("markup-garbage")
    told = post(game)
    assert not re.search(r"block-language|<|href|M1 1h9|iv-oracle", told)
    assert all(words in told for words in ("Ana", "We had left the mill.", "barred?", "Yes"))


def test_other_markup(bring):
    text = (
        '<table><tr><td>Ana</td><td><a href="x">Bo</a></td></tr></table>\n\n'
        "<style>\np {}\n\nb {}\n</style>\n\n```mermaid\ngraph TD\n```\n\n"
        '<pre class="mermaid">graph LR</pre>\n\n## Dusk {#dusk}\n\nShe said <sigh> that 2 <a 3> 1.'
    )
    words = post(bring({"Sessions/1.md": text})).replace("\\", "").split()
    assert " ".join(words).lstrip("# ") == "Ana Bo ## Dusk She said <sigh> that 2 <a 3> 1."


@pytest.mark.parametrize(
    ("notes", "last_words"),
    [
        ({"Sessions/1.md": "x"}, "lacks two factions. In play, /invent all"),
        ({"Factions/A.md": "leader:: X", "Factions/B.md": "leader:: Y"}, "a goal for 2 factions"),
        ({f"Factions/{f}.md": "goal:: Win" for f in "AB"}, "In play, /invent people"),
        (
            {"Factions/A.md": "leader:: X\ngoal:: Go", "Factions/B.md": "head:: Y\naim:: Go"},
            "/turn",
        ),
    ],
)
def test_the_report_ends_with_what_a_turn_lacks(bring, notes, last_words):
    game = bring(notes | {"NPCs/X.md": "", "NPCs/Y.md": ""})
    assert last_words in game.report.splitlines()[-1]
