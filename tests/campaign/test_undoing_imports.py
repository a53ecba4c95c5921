import pytest

from regnal.importer.run import import_notes
from regnal.storage.folder import Home
from regnal.text.passage import without_ids
from tests.helpers import Game


@pytest.fixture(params=[True, False], ids=["with a faction", "sessions alone"])
def imported(request, tmp_path):
    notes = {f"Sessions/Session {n}.md": f"Story number {n}." for n in (1, 2, 3)}
    notes |= {"Factions/Reed.md": "Fen people."} if request.param else {}
    for name, text in notes.items():
        (tmp_path / "notes" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "notes" / name).write_text(text)

    def run():
        import_notes(Home(tmp_path / "home"), "Test", tmp_path / "notes")
        return Game(tmp_path / "home")

    return run


def stories(game):
    pages = (game.folder.page(n).read_text(encoding="utf-8") for n in game.folder.pages())
    return [without_ids(page).rpartition("---")[2].strip() for page in pages]


def test_an_import_is_undone_with_its_sessions(imported):
    game = imported()
    whole = stories(game)
    game.type("/undo")
    game.reopen()
    assert stories(game) == [""] and game.folder.data_files() == [1]
    assert game.json["factions"] == [] and "nothing to undo" in game.refused("/undo")
    assert stories(imported()) == whole


def test_a_session_that_the_player_has_written_in_stays(imported):
    game = imported()
    page = game.folder.page(2)
    page.write_text(page.read_text(encoding="utf-8") + "Mine.", encoding="utf-8")
    assert "You have written in session-002.md" in game.type("/undo")
    game.reopen()
    game.type("On we go.")
    assert stories(game) == ["Story number 1.", "Story number 2.\nMine.", "On we go."]
    assert game.json["factions"] == []
