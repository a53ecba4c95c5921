import json
import shutil
from random import Random

import pytest

from regnal.importer import entries, vault
from regnal.importer.run import import_notes
from regnal.storage.folder import Home
from regnal.text.passage import without_ids
from regnal.text.refusal import Refusal
from tests.helpers import FIXTURES, WAR, Game, regnal
from tests.importer.helpers import by_name, contents, published
from tests.links import link

NOTES = FIXTURES / "vault" / "notes"
EXPECTED = json.loads((FIXTURES / "vault" / "expected.json").read_text(encoding="utf-8"))


def test_the_sample_vault(bring, tmp_path):
    before = contents(NOTES)
    game = bring()
    for key in ("factions", "characters", "places"):
        found = by_name(game, key)
        assert found.keys() == EXPECTED[key].keys()
        for name, fields in EXPECTED[key].items():
            for field, value in fields.items():
                read = found[name][field]
                assert (sorted(read) if isinstance(read, list) else read) == value
    relations = [[*sorted(each["between"]), each["relation"]] for each in game.json["relations"]]
    assert sorted(relations) == EXPECTED["relations"]
    for number, words in enumerate(EXPECTED["sessions_in_order"], 1):
        assert words in game.folder.page(number).read_text(encoding="utf-8")
    assert [name in game.warnings for name in EXPECTED["warns_of"]] == [True]
    assert {each["income"] for each in game.json["factions"]} == {1}
    assert "Templates: z_Templates/Faction.md" in game.report
    assert "owe more than they own" in game.type("/dossier the Varns")
    assert contents(NOTES) == before


def test_prose_and_comments_reach_no_export(bring, tmp_path):
    shutil.copytree(NOTES, tmp_path / "notes")
    game = bring(
        {
            "Sessions/11.md": "Told. <!-- betray\n\n%% betray -->\nAlso told. %% betray\n\nbetray",
            "NPCs/O.md": "---\nname: Odd %%betray%%\n---\nbetray\n\n<!-- faction:: Reedfolk -->",
            "Factions/Ash.md": "> [!secret]\n> **Goal:** betray\n\ngoal:: Rise %% betray %%",
        },
        turn=3,
    )
    exported = published(game, tmp_path / "out")
    assert "Also told" in exported
    assert [words for words in EXPECTED["unpublished"] if words in exported] == []
    assert by_name(game, "characters")["Odd"]["faction"] is None
    assert by_name(game, "factions")["Ash"]["goal"] == "Rise"
    assert "never closed" in game.warnings


def test_one_undo_even_in_mid_turn(bring, game):
    game.type(*WAR, "/turn", "/next", "Seize the ford")
    before = game.everything(), game.journal, game.question
    game = bring(turn=9)
    assert game.question == before[2] and game.history.state.turn == 1
    assert "only into a new campaign" in game.report and "--turn 9" in game.report
    factions = by_name(game, "factions")
    assert (factions["House Varn"]["goal"], factions["Lantern Guild"]["tokens"]) == (
        "Hold Greyford",
        1,
    )
    game.type("/undo")
    assert (game.everything(), game.journal, game.question) == before


def test_running_again_leaves_what_play_has_changed(bring):
    game = bring(turn=2)
    game.type(
        "/rename House Varn; The Empire",
        "/take nobody; Greyford",
        "/place Greyford; ; -Varnhold",
        "/relation Empire; Reedfolk; indifferent",
        "/join Sable; nobody",
        "/merge Corvin; Issa",
        "/retire Lantern Guild",
    )
    before = game.files()
    assert bring(turn=2).files() == before


def test_running_again_brings_what_is_new(bring, game):
    game.type("/faction The Varns; 3; ", "")
    notes = {"Factions/House Varn.md": "---\nalias: the Varns\n---\n", "NPCs/Sable.md": ""}
    bring(notes)
    game = bring({"NPCs/Sable.md": "faction:: House Varn", "NPCs/Korr.md": ""})
    assert list(by_name(game, "factions")) == ["The Varns"]
    found = by_name(game, "characters")
    assert {name: each["faction"] for name, each in found.items()} == {
        "Sable": "The Varns",
        "Korr": None,
    }


def test_the_next_turn_follows_those_already_played(bring):
    assert "Turn 8" in bring(turn=7).type("/conflict War; Varn; Reedfolk", "/turn")


def test_a_dry_run_writes_nothing_and_tells_the_same(tmp_path):
    dry = regnal(tmp_path / "home", "import", "Salt March", NOTES, "--dry-run")
    assert dry.returncode == 0 and list(tmp_path.iterdir()) == []
    real = regnal(tmp_path / "home", "import", "Salt March", NOTES)
    assert dry.stdout.splitlines()[1:6] == real.stdout.splitlines()[1:6]
    assert "Corvin" in dry.stderr and "3 factions" in dry.stdout
    assert "Nothing" in regnal(tmp_path / "home", "import", "salt", NOTES).stdout
    assert regnal(tmp_path / "home", "check", "salt").returncode == 0


@pytest.mark.parametrize(
    "text",
    [
        "---\nallies: [[Ash]], [[Birch, the Old]]\n---",
        "---\r\nAllies:\r\n\t- [[Ash]]\r\n\t- '[[Factions/Birch, the Old.md#Past|B]]'\r\n---",
        "---\nally: [[[Ash]], [[Birch, the Old]]]\n---",
        '---\nallies:\n  - - Ash\n  - "Birch, the Old"\n---',
        "allies:: [[ash]] and [[Birch, the Old]]".encode("utf-16"),
        "Friends with [allies:: [[Ash]]] and (ally:: [[Birch, the Old]]).",
        "> [!infobox]\n> **Allies**: Ash (against [[Cedar]]), [[Birch, the Old]]",
        "**Allies:**\n- [[Ash]]\n- [B](Birch,%20the%20Old.md)\n\nText.\n\n- [[Cedar]]",
        "- __Allies:__ Ash; [[Birch, the Old]]\n\n```\nallies:: [[Cedar]]\n```",
    ],
)
def test_the_ways_to_write_a_link(bring, text):
    others = {f"Factions/{name}.md": "" for name in ("Ash", "Birch, the Old", "Cedar")}
    game = bring({"Factions/Yew.md": text, **others})
    allies = {name for each in game.json["relations"] for name in each["between"]}
    assert (allies, game.warnings) == ({"Yew", "Ash", "Birch, the Old"}, "")


@pytest.mark.parametrize(
    ("path", "text", "kind"),
    [
        ("NPCs/Yew.md", "---\nType: Cities\ntags: npc\n---", "places"),
        ("Lore/Yew.md", "---\ntags:\n  - #Faction\n---", "factions"),
        ("NPCs/Yew.md", "---\ntype: elf\ntags: [faction/varn]\n---", "characters"),
        ("Lore/Yew.md", "A tall #npc, seen once.", "characters"),
        ("2. Minor Factions/North/Yew.md", "", "factions"),
        ("Factions/Yew/Yew.md", "Archers.", "factions"),
        ("NPCs/The Thieves Guild/Yew.md", "", "characters"),
        ("Factions/Yew/Yew.md", "```dataview\nLIST\n```", None),
        ("Factions/Items/Yew.md", "", None),
        ("NPCs/Yew.md", "---\ntype: item\n---", None),
        ("NPCs/Yew Template.md", "", None),
        ("Sessions/Yew.md", "They met a #faction there.", None),
        ("Lore/Yew.md", "`#npc` and [[Ash#npc]] %% #npc %%", None),
    ],
)
def test_kinds(bring, path, text, kind):
    game = bring({path: text, "Places/Ash.md": ""})
    kinds = [key for key in ("factions", "characters", "places") if "Yew" in by_name(game, key)]
    assert kinds == ([kind] if kind else [])
    assert sum(len(game.json[key]) for key in ("factions", "characters", "places")) == 1 + len(
        kinds
    )


def test_a_players_own_words(bring, tmp_path):
    (tmp_path / "tables").mkdir()
    words = '[kinds]\nfaction = ["Фракции"]\n[fields]\ngoal = ["Цель"]'
    (tmp_path / "tables" / "notes.toml").write_text(words, encoding="utf-8")
    game = bring({"фракции/Вязы.md": "цель:: Мир", "Factions/Ash.md": ""})
    assert {name: each["goal"] for name, each in by_name(game, "factions").items()} == {
        "Ash": "",
        "Вязы": "Мир",
    }


def test_two_notes_of_one_name(bring):
    notes = {
        "NPCs/East/Guard.md": "",
        "NPCs/West/Guard.md": "",
        "Places/Ash.md": "ruler:: [[Ash]]\nborders:: [[Guard]]",
        "Factions/Ash.md": "leader:: [[West/Guard]]",
        "Factions/Yew.md": "members:: [[Guard]]",
    }
    game = bring(notes)
    found = {name: each["faction"] for name, each in by_name(game, "characters").items()}
    assert found == {"Guard": None, "Guard (2)": "Ash"}
    assert game.json["places"][0]["holder"] == "Ash"
    assert 'several notes: "Guard" in Factions/Yew.md' in game.report
    assert 'no place: "Guard" in Places/Ash.md' in game.report
    assert bring(notes).files() == game.files()


@pytest.mark.parametrize(
    "in_order",
    [
        {
            "Ford.md": "---\ndate: 2025-1-9\n---\n",
            "2025-01-10.md": "",
            "1.md": "date:: 2025-02-01\n",
        },
        {"Z 2.md": "", "A 10.md": "date:: 2020-01-01\n", "B.md": "session:: 11\n"},
        {"Arc 2/1.md": "", "Arc 2/2.md": "", "Arc 10/1.md": ""},
    ],
)
def test_the_order_of_sessions(bring, in_order):
    notes = enumerate(in_order.items(), 1)
    game = bring({f"Journal/{name}": f"{text}Told {n}." for n, (name, text) in notes})
    assert [f"Told {n}." in game.folder.page(n).read_text(encoding="utf-8") for n in (1, 2, 3)] == [
        True
    ] * 3
    assert game.history.session.number == 4


def test_a_session_keeps_its_date_and_is_copied_once(bring):
    bring({"Journal/2025-01-10.md": "First."})
    game = bring({"Journal/2025-01-17.md": "Second."})
    assert "date: 2025-01-10" in game.folder.page(1).read_text(encoding="utf-8")
    pages = [game.folder.page(n).read_text(encoding="utf-8") for n in game.folder.pages()]
    assert [without_ids(page).split("---")[-1].strip() for page in pages] == [
        "First.",
        "Second.",
        "",
    ]


def test_broken_notes_cost_a_warning_each(bring, tmp_path):
    (tmp_path / "notes" / "NPCs").mkdir(parents=True)
    link(tmp_path / "notes" / "NPCs" / "Gone.md", tmp_path / "nowhere")
    game = bring(
        {
            "NPCs/Huge.md": "x" * (vault.LARGEST_NOTE + 1),
            "NPCs/Open.md": "---\nfaction: Ash\n",
            "NPCs/Deep.md": "---\nname: " + "[" * 5000 + "\n---\n",
            "NPCs/Odd.md": '---\nname: "O\\ud800\\e[2Jdd"\n---\n',
        }
    )
    assert [line.split(":")[0][5:-3] for line in game.warnings.splitlines()] == [
        *("Deep", "Gone", "Huge", "Open"),
    ]
    assert list(by_name(game, "characters")) == ["Deep", "O\ufffddd", "Open"]


def test_the_map_takes_linked_places_first(bring, monkeypatch):
    monkeypatch.setattr(entries, "MOST_PLACES", 3)
    monkeypatch.setattr(entries, "MOST_NEIGHBOURS", 1)
    game = bring({f"Places/{name}.md": "" for name in "ABC"} | {"Places/D.md": "borders:: B, C"})
    found = {name: each["neighbours"] for name, each in by_name(game, "places").items()}
    assert found == {"B": ["D"], "C": [], "D": ["B"]}
    assert "places: A" in game.report and "neighbours: D to C" in game.report


def test_refusals_leave_no_campaign(bring, tmp_path, monkeypatch):
    with pytest.raises(Refusal, match="No note in"):
        bring({"Lore/Flood.md": ""})
    with pytest.raises(Refusal, match="--turn must be"):
        bring(turn=-1)
    with pytest.raises(Refusal, match="not a folder"):
        import_notes(Home(tmp_path), "Test", tmp_path / "nowhere")
    with pytest.raises(Refusal, match="written inside"):
        import_notes(Home(tmp_path), "Test", tmp_path)
    monkeypatch.setattr(vault, "MOST_NOTES", 5)
    with pytest.raises(Refusal, match="up to 5 notes"):
        bring()
    assert not (tmp_path / "journals").exists()


def test_mangled_notes_never_stop_an_import(bring):
    rng = Random(1)
    samples = [path.read_bytes() for path in sorted((FIXTURES / "imports").rglob("*.md"))]
    pieces = [
        b"",
        b"\n",
        b"\t",
        b"%%",
        b"```",
        b"> ",
        b"|",
        b"::",
        b"[[",
        b"(",
        b"{%",
        b"9",
        b"\xff",
    ]
    pieces += [b"<div class=gm>", b"![](", b"- ", b"\x01", b"#", b"\n```ad-a\n", b":::gm\n", b"\\"]
    notes = {}
    for number in range(80):
        data = bytearray(b"\n".join(rng.sample(samples, 3)))
        for _ in range(rng.randint(1, 8)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.randrange(3)] = rng.choice(pieces)
        notes[f"{rng.choice(['Sessions', 'Factions'])}/{number}.md"] = bytes(data)
    game = bring(notes, private=True)
    document = game.export("markdown", sessions="all").document
    assert document.count("\n## ") > 20 and not set(document) & set("\0\1\2")


def test_a_place_that_the_hero_has_visited_is_put_on_the_map(tmp_path):
    notes = tmp_path / "notes" / "Places"
    notes.mkdir(parents=True)
    (notes / "Abbey.md").write_text("---\nborders: Inn\n---\n")
    (notes / "Inn.md").write_text("A low house.\n")
    Game(tmp_path).type("/hero Ilsa", "/go Inn")
    assert regnal(tmp_path, "import", "Test", notes.parent).returncode == 0
    places = Game(tmp_path).json["places"]
    assert {it["name"]: it["neighbours"] for it in places} == {"Abbey": ["Inn"], "Inn": ["Abbey"]}
