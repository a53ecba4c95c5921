from random import Random

import pytest
from msgspec import Struct

from regnal.chance.rolls import roll_named
from regnal.tables.content import ContentFiles
from regnal.text.refusal import Refusal
from tests.helpers import FIXTURES, ROOT
from tests.links import link

BUILT_IN = {table.name for table in ContentFiles([]).tables()}
STORY = "The horse came down to the ford at dusk, and nobody was there to meet them. " * 2
PROSE_NOTES = {
    "founding.md": (FIXTURES / "tables/more/prose-not-a-table.md").read_text(encoding="utf-8"),
    "empty.md": "",
    "stub.md": "# Sable\nMarshal of the horse",
    "fields.md": "**Goal:** Free the marsh\n**Enemies:** [[Varn]]\nleader:: Issa",
    "index.md": "```dataview\nTABLE goal\n```",
    "infobox.md": "> [!infobox]\n> |Age|40|\n> |-|-|\n> |Home|Greyford|",
    "person.md": "Tall.\n\n|Age|40|\n|-|-|\n|Home|Greyford|\n\n# Knows\n- [[Issa]]\n- [[Corvin]]",
    "session.md": f"{STORY}\n\n# Loot\n- a bell\n- a boat\n\n# Twist\nShe lied.",
    "steps.md": "How to cross.\n\n1. wait\n2. pay\n3. wade",
    "timeline.md": "It went so.\n\n|Year|Event|\n|-|-|\n|1201|flood|\n|1240|war|",
    "scores.md": "An ogre.\n\n|STR|DEX|\n|-|-|\n|18|8|",
    "todo.md": "- [ ] draw the map\n- [x] name the abbot",
    "template.md": "# {{title}}\n{{date}}",
    "board.canvas": "{}",
    "rules.pdf": "%PDF",
    "words.toml": "a = 1",
}


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def own_tables(content):
    return [table.name for table in content.tables() if table.name not in BUILT_IN]


@pytest.mark.parametrize("name", PROSE_NOTES)
def test_a_vaults_other_notes_are_neither_listed_nor_warned_of(tmp_path, name):
    content = ContentFiles([write(tmp_path, {name: PROSE_NOTES[name]})])
    assert (own_tables(content), content.problems()) == ([], [])
    assert content.find("twist").file == "twists.md"


def test_prose_still_rolls_by_name(tmp_path):
    content = ContentFiles([write(tmp_path, PROSE_NOTES)])
    assert roll_named("customs", content, Random(1)) == "Strangers eat first."
    with pytest.raises(Refusal, match=r"steps\.md: no table was found"):
        content.find("steps")


def test_a_whole_note_of_sentences_replaces_a_built_in_table(tmp_path):
    content = ContentFiles([write(tmp_path, {"Twist.md": "The sky falls."})])
    assert roll_named("Twist", content, Random(1)) == "The sky falls."


def test_linked_folders_are_read_once(tmp_path):
    vault, tables = write(tmp_path / "vault", {"inns.txt": "a"}), write(tmp_path / "tables", {})
    for name, target in {"vault": vault, "again": vault, "vault/back": tables}.items():
        link(tables / name, target)
    link(tables / "broken", tmp_path / "nowhere")
    link(tables / "itself", tables / "itself")
    assert own_tables(ContentFiles([tables])) == ["inns"]


def test_a_genres_tables_are_read_only_from_its_own_folder(tmp_path):
    genre = write(write(tmp_path / "genres", {}) / "sea", {"ships.txt": "a"})
    write(write(tmp_path / "books", {}) / "genres", {"moods.txt": "a"})
    assert own_tables(ContentFiles([tmp_path])) == ["moods"]
    assert own_tables(ContentFiles([genre, tmp_path])) == ["ships", "moods"]


def test_a_campaigns_own_lists(tmp_path):
    files = {"plot.txt": "{factions} want {Places}", "Factions.md": "They all want something."}
    lists = {"factions": ["The {Varn|s}"], "places": ["Greyford"]}
    content = ContentFiles([write(tmp_path, files)], lambda: lists)
    assert roll_named("plot", content, Random(1)) == "The {Varn|s} want Greyford"
    lists["places"] = []
    with pytest.raises(Refusal, match=r"plot\.txt, line 1.*no places to pick from; /place adds"):
        roll_named("plot", content, Random(1))
    write(tmp_path, {"places.md": "# Sites\n- a ruin"})
    content.clear_cache()
    assert roll_named("plot", content, Random(1)).endswith("want a ruin")


def test_a_campaigns_list_outside_a_campaign():
    with pytest.raises(Refusal, match="roll it in play"):
        ContentFiles([]).find("threads")


class Words(Struct):
    colours: list[str]
    size: int


def test_data_files_are_laid_over_one_another(tmp_path):
    home = write(tmp_path / "home", {"words.toml": 'colours = ["red"]\nsize = 1'})
    campaign = write(tmp_path / "campaign", {"words.toml": 'Colours = ["blue"]'})
    content = ContentFiles([campaign, home])
    assert content.data("words", Words) == Words(["blue"], 1)
    assert content.data("words", Words, adding=True) == Words(["red", "blue"], 1)


@pytest.mark.parametrize("text", ["size = ", 'colours = []\nsize = "big"'])
def test_a_broken_data_file_is_named(tmp_path, text):
    with pytest.raises(Refusal, match=r"words\.toml (cannot be used|has a mistake at size)"):
        ContentFiles([write(tmp_path, {"words.toml": text})]).data("words", Words)


def test_colour_codes_pasted_from_a_terminal_shift_no_column(tmp_path):
    rows = "| d6 | 1-2 | 3-6 |\n| --- | --- | --- |\n\x1b[32m| Wind | still | gale |\x1b[0m\n"
    table = ContentFiles([write(tmp_path, {"wind.md": f"# Wind\n\n{rows}"})]).find("wind")
    assert [table.rows_at(face)[0].cells for face in (1, 6)] == [("still",), ("gale",)]


def test_the_built_in_tables_are_ascii_so_that_reading_them_needs_no_guess_at_an_encoding():
    files = [path for path in (ROOT / "tables" / "genres").rglob("*.md") if path.stem != "README"]
    assert files and [path for path in files if not path.read_bytes().isascii()] == []
    rows = (row.text for table in ContentFiles([]).tables() for row in table.rows)
    assert any("“{threads}”" in str(each) for each in rows)


@pytest.mark.parametrize("genre", ContentFiles([]).genres())
def test_a_built_in_table_is_the_same_whether_or_not_the_others_were_read_first(genre):
    for table in ContentFiles([]).in_genre(genre).tables():
        typed = table.name.upper().replace(" ", "-")
        assert ContentFiles([]).in_genre(genre).find(typed) == table
