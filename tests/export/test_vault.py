import re

import pytest
import yaml

from regnal.text.obsidian import FRONT_MATTER
from tests.export.helpers import ACTION, hide


@pytest.fixture
def notes(game, tmp_path):
    """Exports, and gives every note's text by its name."""
    game.type(*ACTION, "/character Ode; a nun", "/fact Varn; rich")

    def exported():
        game.export("obsidian", tmp_path / "vault")
        paths = (tmp_path / "vault").rglob("*.md")
        return {path.stem: path.read_text(encoding="utf-8") for path in paths}

    return exported


def fields(note):
    return yaml.safe_load(FRONT_MATTER.match(note)[1])


def test_a_linked_note_for_each_thing(game, notes):
    game.type('/faction A/B: "c" #1?; 1; x: [y]', "/character Reedfolk;", "/character Con;")
    vault = notes()
    assert set(vault) == {
        *("Test", "House Varn", "Reedfolk", "Lantern Abbey", "The Fen War", "Ode"),
        *("A B c 1", "Reedfolk (character)", "Con_"),
    }
    links = {link for note in vault.values() for link in re.findall(r"\[\[([^\[\]]+)\]\]", note)}
    assert links == set(vault) - {"Test"}
    assert fields(vault["House Varn"]) == {
        "type": "faction",
        "campaign": "Test",
        "goal": "Hold Greyford",
        "attacking-in": ["[[The Fen War]]"],
    }
    assert fields(vault["A B c 1"])["goal"] == "x: [y]"
    assert "- ✓ [[House Varn]]: **Seize Greyford** They cross." in vault["The Fen War"]
    assert notes() == vault


def test_exporting_again_keeps_what_the_player_added(game, notes, tmp_path):
    note = notes()["House Varn"]
    note = note.replace("---\n\n", "banner:\n  - red\n---\n\nAbove.\n\n") + "\nBelow.\n"
    note = note.replace("- rich", "- Within.\n- rich").replace('"Hold Greyford"', "Hold Greyford")
    (tmp_path / "vault/Factions/House Varn.md").write_bytes(note.replace("\n", "\r\n").encode())
    hide(game, "Fact about")
    game.type("/faction House Varn; 3; Rule the fens", "/rename Varn; Korr")
    vault = notes()
    assert "House Varn" not in vault and "[[Korr]]" in vault["The Fen War"]
    note = vault["Korr"]
    assert (fields(note)["goal"], fields(note)["banner"]) == ("Rule the fens", ["red"])
    assert "---\n\nAbove.\n\n%%" in note and note.endswith("%%\n\n- Within.\n\nBelow.\n")
    assert "rich" not in note and notes() == vault


def test_a_lone_comment_mark_hides_nothing(game, notes):
    game.type("/fact Ode; 100%% sure", "/faction Crows; 1; Take 5%% more")
    for note in notes().values():
        assert note.count("%%") == 4


@pytest.mark.parametrize(
    ("name", "file"),
    [("Aux. Fleet", "Aux_. Fleet"), ("nul .x", "nul_.x"), ("COM¹", "COM¹_"), ("Auxin", "Auxin")],
)
def test_no_name_is_one_that_windows_reserves(game, notes, name, file):
    game.type(f"/character {name};")
    assert file in notes()


def test_a_moved_note_is_updated_where_it_lies(game, notes, tmp_path):
    notes()
    (tmp_path / "vault/Characters/Ode.md").rename(tmp_path / "vault/Ode.md")
    game.type("/fact Ode; tall")
    assert "tall" in notes()["Ode"] and not (tmp_path / "vault/Characters/Ode.md").exists()


def test_of_a_thing_no_longer_published_only_the_players_words_stay(game, notes, tmp_path):
    game.type("/character Sable;")
    note = notes()["Ode"]
    (tmp_path / "vault/Characters/Ode.md").write_text(f"{note}Mine.")
    hide(game, "New character: **Ode")
    hide(game, "New character: **Sable")
    vault = notes()
    assert vault["Ode"] == "Mine.\n" and "Sable" not in vault


def test_two_things_may_swap_names(game, notes, tmp_path):
    game.type("/character Sable;")
    for name in ("Ode", "Sable"):
        note = notes()[name]
        (tmp_path / f"vault/Characters/{name}.md").write_text(f"{note}Was {name}.")
    game.type("/rename Ode; Third", "/rename Sable; Ode", "/rename Third; Sable")
    vault = notes()
    assert [vault[name].split("%%")[-1] for name in ("Ode", "Sable")] == [
        "\n\nWas Sable.\n",
        "\n\nWas Ode.\n",
    ]


def test_people_have_their_offices_and_ties(game, notes):
    game.type("/character Korr;", "/join Korr; Varn", "/appoint Korr; leader")
    game.type("/tie Ode; Korr; old *flame*")
    vault = notes()
    assert fields(vault["Korr"])["status"] == "Leader"
    assert "**Leaders:** [[Korr]]" in vault["House Varn"]
    assert r"- [[Ode]] to [[Korr]]: old \*flame\*" in vault["Ode"]
