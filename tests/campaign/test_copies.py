"""Sync tools, backups and editors that hold an older copy."""

import json
import re
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from tinydb import TinyDB

from regnal.storage import disk
from regnal.text.refusal import Refusal
from tests.helpers import FIXTURES, WAR, Game, regnal


@pytest.mark.parametrize("conflict_copy", [False, True])
def test_two_copies_merged_file_by_file_stop_play(tmp_path, conflict_copy):
    desktop = Game(tmp_path / "desktop")
    desktop.type(*WAR, "/session")
    shutil.copytree(tmp_path / "desktop", tmp_path / "laptop")
    laptop = Game(tmp_path / "laptop")
    desktop.type("/faction Crows; 1; Feast")
    laptop.type("/faction Doves; 1; Coo", "/session", "/fact Doves; meek")
    shutil.copy(laptop.folder.page(3), desktop.folder.path)
    shutil.copy(laptop.folder.data_file(3), desktop.folder.data)
    if conflict_copy:
        shutil.copy(laptop.folder.data_file(2), desktop.folder.data / "session-002 (laptop).json")
    with pytest.raises(Refusal, match="another copy of session 2"):
        desktop.reopen()
    checked = regnal(tmp_path / "desktop", "check", "test")
    partner = "session-002 (laptop).json" if conflict_copy else "the session-002.json of the copy"
    assert checked.returncode == 1
    assert f"session-003.json belongs with {partner}" in checked.stdout
    shutil.copy(laptop.folder.data_file(2), desktop.folder.data)
    desktop.reopen()
    assert desktop.json["facts"][0]["about"] == "Doves"


@pytest.mark.parametrize(("later", "closed"), [("/fact Varn; proud", False), ("Story.", True)])
def test_an_older_data_file_beside_a_newer_page_is_reported(game, tmp_path, later, closed):
    game.type(*WAR)
    older = game.folder.data_file(1).read_bytes()
    game.type(later)
    if closed:
        game.dialogue.game.campaign.close()
    assert "older" not in game.reopen()
    game.folder.data_file(1).write_bytes(older)
    assert "is older than" in " ".join(game.reopen().split())
    checked = regnal(tmp_path, "check", "test")
    assert checked.returncode == 1 and "is older than session-001.md" in checked.stdout


def test_the_players_own_additions_and_edits_are_no_rollback(game):
    game.type(*WAR, "/fact Varn; proud", "/fact Varn; rich in horses")
    game.edit("rich in horses", "rich in fine horses")
    game.type("/undo")
    game.edit("proud", "very proud")
    game.page.write_text(game.source + "\nAn afterthought.\n", encoding="utf-8")
    assert "!" not in game.reopen()


@pytest.mark.parametrize("last", ["/roll d1", "/roll d1+1"])
def test_a_stale_save_is_noticed_though_its_last_passage_is_like_an_earlier_one(game, last):
    game.type("/roll d1", "Rain.")
    stale = game.source
    game.type("The long paragraph.", last)
    whole = game.source
    game.page.write_text(stale, encoding="utf-8")
    assert "lost 2 passages" in game.reopen()
    game.type("/restore")
    assert game.source == whole
    assert "Nothing is missing" in game.refused("/restore")


def test_an_emptied_page_is_restored_whole(game):
    game.type(*WAR, "/title Ashes", "Rain.")
    whole = game.source
    game.page.write_text("")
    assert "/restore" in game.reopen()
    game.type("/restore")
    assert game.source == whole


def test_a_note_named_like_a_session_is_never_touched(game, tmp_path):
    note = game.folder.path / "session-002.md"
    note.write_text("---\ncampaign: Test\n---\nPlans for next time.\n")
    before = note.read_bytes()
    game.reopen()
    game.type("/session", "Rain.")
    game.page.unlink()
    game.type("Snow.", "/undo", "/undo", "/undo", "/session", "Hail.")
    assert note.read_bytes() == before
    assert game.page.name == "session-002.regnal.md" and "Hail." in game.journal
    assert regnal(tmp_path, "check", "test").stdout == "No damage in 2 sessions.\n"
    game.folder.data_file(2).unlink()
    with pytest.raises(Refusal, match="is missing"):
        game.reopen()


def test_a_format_1_session_is_raised_when_it_is_written_to(tmp_path):
    shutil.copytree(
        next((FIXTURES / "format-1" / "journals").iterdir()), tmp_path / "journals" / "test"
    )
    game = Game(tmp_path)
    game.now, path = game.history.last_played, game.history.session.path
    before = json.loads(path.read_bytes())
    game.type("/note One.", "/note Two.")
    with TinyDB(path, access_mode="r") as stock:
        assert (
            before["session"]["1"]["format"],
            stock.table("session").get(doc_id=1)["format"],
        ) == (1, 4)
        assert stock.table("entries").all()[:-2] == list(before["entries"].values())


def test_a_reader_sees_a_file_in_mid_addition_as_it_was(game, tmp_path, monkeypatch):
    game.type("Rain.")
    monkeypatch.setattr("regnal.storage.session_file.discard", lambda _staged: None)
    game.type("/character Korr; late")
    path = game.folder.data_file(1)
    path.write_bytes(path.read_bytes()[:-30])
    assert json.loads(regnal(tmp_path, "export", "test", "--to", "json").stdout)["characters"] == []


def test_a_rename_is_tried_again_while_the_file_is_held(game, monkeypatch):
    replace, refusals = Path.replace, [PermissionError()] * 3

    def held(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(disk.time, "sleep", lambda _seconds: None)
    game.type("/session Two")
    assert not refusals and game.folder.data_files() == [1, 2]


def advice(tmp_path):
    checked = regnal(tmp_path, "check", "test")
    assert checked.returncode == 1 and not re.search(r"\bmove\b|\baway\b", checked.stdout)
    return checked.stdout


@pytest.mark.parametrize("unsynced", [[3], [1, 2, 3]])
def test_data_files_that_obsidian_sync_skipped(game, tmp_path, unsynced):
    game.type("One.", "/session", "Two.", "/session", "Three.")
    for number in unsynced:
        game.folder.data_file(number).unlink()
    assert "Sync all other types" in advice(tmp_path)
    assert "Sync all other types" in regnal(tmp_path, "play", "test").stderr


@pytest.mark.parametrize("files", [["page"], ["data_file"], ["page", "data_file"]])
def test_icloud_placeholders(game, tmp_path, files):
    game.type("One.", "/session", "Two.")
    for path in [getattr(game.folder, each)(2) for each in files]:
        path.rename(path.with_name(f".{path.name}.icloud"))
    before = game.files()
    assert "iCloud has not downloaded it" in advice(tmp_path)
    with pytest.raises(Refusal, match="iCloud has not downloaded it"):
        game.reopen()
        game.type("More.")
    assert game.files() == before


def test_a_last_session_that_has_not_synced_is_not_begun_again(game, tmp_path):
    regnal(tmp_path, "play", "test", typed=["/session", "Two.", "/session", "Three."])
    last = game.folder.last_session()
    game.folder.page(last).unlink()
    game.folder.data_file(last).unlink()
    assert f"although session {last} has been played" in advice(tmp_path)
    assert regnal(tmp_path, "play", "test", typed=["/session"]).returncode == 1
    (game.folder.data / "reached").unlink()
    assert regnal(tmp_path, "play", "test", typed=["/session"]).returncode == 0


def test_an_undone_session_is_not_missed_even_after_a_kill(game):
    game.type("/session", "Two.")
    game.dialogue.game.campaign.close()
    game.type("/undo", "/undo")
    assert "!" not in game.reopen() and game.history.session.number == 1


def test_macos_is_asked_to_empty_the_drives_cache(game, monkeypatch):
    calls = []
    fcntl = SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda _, command: calls.append(command))
    monkeypatch.setitem(sys.modules, "fcntl", fcntl)
    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(disk.os, "fsync", lambda _: calls.append("fsync"))
    game.type("Rain.")
    assert calls == [51] * 3  # the staged file, the page and the data


def test_an_older_copy_with_no_ids_is_noticed_after_an_undo(game):
    game.type("Rain.", "Isolde rode to the ford.")
    older = game.journal
    game.type("/undo", "Heron fished.")
    game.save(older)
    assert "lost 1 passage" in game.reopen()
    game.type("/restore")
    assert game.export("markdown").document.endswith("Rain.\n\nHeron fished.\n")
