"""An Obsidian export changes only the note that it wrote for that thing of that campaign."""

import re
from pathlib import Path

import pytest

from regnal.text.refusal import Refusal
from tests.helpers import Game


class Vault:
    def __init__(self, game, root):
        self.game, self.root = game, root

    def export(self, game=None):
        (game or self.game).export("obsidian", self.root)
        paths = self.root.rglob("*.md")
        return {p.relative_to(self.root).as_posix(): p.read_text(encoding="utf-8") for p in paths}

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")
        return text

    def add(self, name, words):
        return self.write(name, (self.root / name).read_text(encoding="utf-8") + words)


@pytest.fixture
def vault(game, tmp_path):
    game.type("/faction Reed; 2; Keep the fen", "/place Tor; Reed", "/character Korr; a spy")
    return Vault(game, tmp_path / "vault")


@pytest.mark.parametrize(
    "copy", ["Places/Tor copy.md", "Places/Tor 1.md", "Backup/Tor.md", "A.md", "Places/Peak.md"]
)
@pytest.mark.parametrize("then", [["/fact Tor; windy"], ["/rename Tor; Peak"], ["/undo"] * 2])
def test_a_copy_is_left_alone(vault, copy, then):
    draft = vault.write(copy, vault.export()["Places/Tor.md"] + "MY DRAFT\n")
    vault.game.type(*then)
    for _ in range(2):
        notes = vault.export()
        assert notes.pop(copy) == draft and "MY DRAFT" not in str(notes)
        assert sum("type: place" in note for note in notes.values()) == ("/undo" not in then)


@pytest.mark.parametrize("copy", ["Characters/Ode.md", "Backup/Korr.md"])
def test_a_copy_is_not_taken_for_a_note_that_was_deleted(vault, copy):
    draft = vault.write(copy, vault.export()["Characters/Korr.md"] + "MY DRAFT\n")
    vault.export()
    (vault.root / "Characters/Korr.md").unlink()
    vault.game.type("/character Ode; a nun")
    notes = vault.export()
    assert notes[copy] == draft and "a spy" in notes["Characters/Korr.md"]


@pytest.mark.parametrize("name", ["Korr.md", "KORR.md"])
def test_the_players_own_note_keeps_its_name(vault, name):
    mine = vault.write(f"Characters/{name}", "Mine.\n")
    notes = vault.export()
    assert notes[f"Characters/{name}"] == mine and "[[Korr (character)]]" in notes["Test.md"]
    assert vault.export() == notes


def test_a_note_that_the_player_renamed_is_followed_beside_its_backup(vault):
    backup = vault.write("Backup/Korr.md", vault.export()["Characters/Korr.md"])
    (vault.root / "Characters/Korr.md").rename(vault.root / "Old Korr.md")
    vault.game.type("/fact Korr; tall")
    notes = vault.export()
    assert "tall" in notes["Old Korr.md"] and "[[Old Korr]]" in notes["Test.md"]
    assert notes["Backup/Korr.md"] == backup and "Characters/Korr.md" not in notes


@pytest.mark.parametrize("name", ["Test", "Other"])
def test_another_campaigns_namesake_is_left_alone(vault, tmp_path, name):
    other = Game(tmp_path / "elsewhere", name)
    other.type("/faction Reed; 1; Cut peat", "/place Tor; Reed")
    first = vault.export()
    both = vault.export(other)
    assert first.items() <= both.items() and "Cut peat" in both["Factions/Reed (faction).md"]
    assert vault.export() == both == vault.export(other)


@pytest.mark.parametrize("line", ["/place Mire; Reed", "/character Ode; a nun"])
def test_an_id_that_is_used_again_inherits_nothing(vault, line):
    vault.export()
    vault.add("Characters/Korr.md", "Korr is my brother.\n")
    vault.game.type("/undo", line)
    notes = vault.export()
    assert notes.pop("Characters/Korr.md") == "Korr is my brother.\n"
    assert "Korr" not in str(notes)


def test_a_thing_that_is_undone_and_typed_again_has_its_note_back(vault):
    vault.export()
    note = vault.add("Characters/Korr.md", "\nMine.\n")
    vault.game.type("/undo")
    vault.export()
    vault.game.type("/character Korr; a spy")
    assert sorted(vault.export()["Characters/Korr.md"].split()) == sorted(note.split())


def test_the_map_of_places_that_were_undone_goes(vault):
    vault.export()
    vault.game.type("/undo", "/undo")
    assert set(vault.export()) == {"Test.md", "Factions/Reed.md"}
    assert not list(vault.root.glob("*.svg"))


@pytest.mark.parametrize("nth", range(11))
def test_after_a_failed_export_the_next_leaves_one_note_for_each_thing(vault, monkeypatch, nth):
    vault.game.type("/character Ode; a nun")
    vault.export()
    for name in ("Places/Tor", "Characters/Korr", "Characters/Ode"):
        vault.add(f"{name}.md", f"Was {name}.")
    vault.game.type("/rename Tor; Peak", "/rename Ode; X", "/rename Korr; Ode", "/rename X; Korr")
    replace, chances = Path.replace, iter(range(100))

    def failing(source, target):
        if next(chances) >= nth:
            raise OSError(28, "No space left on device")
        return replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(Refusal, match="No space"):
        patch.setattr(Path, "replace", failing)
        vault.export()
    assert {name: re.findall(r"Was .*", note) for name, note in vault.export().items()} == {
        "Test.md": [],
        "Factions/Reed.md": [],
        "Places/Peak.md": ["Was Places/Tor."],
        "Characters/Ode.md": ["Was Characters/Korr."],
        "Characters/Korr.md": ["Was Characters/Ode."],
    }
