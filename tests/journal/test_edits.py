"""The page is the player's."""

import pytest

from regnal.text.passage import without_ids


def test_undo_keeps_what_was_written_around_its_passage(game):
    game.type("One.", "Two.")
    game.edit("One.", "One, longer.")
    game.edit("Two.", "Two.\n\nMine.")
    game.type("/undo")
    assert game.journal.endswith("One, longer.\n\nMine.\n")


def test_a_deleted_paragraph_stays_deleted(game):
    game.type("Keep.", "Cut.")
    game.edit("Cut.\n", "")
    game.reopen()
    game.type("More.")
    assert game.journal.split("---")[-1].split() == ["Keep.", "More."]


def test_replaced_by_an_editors_save_without_a_last_line_end(game):
    draft = game.page.with_suffix(".swap")
    draft.write_text("All mine")
    draft.replace(game.page)
    game.type("Next.")
    assert game.journal == "All mine\n\nNext.\n"


def test_windows_line_ends_and_a_byte_order_mark(game):
    game.type("One.", "Two,\nin two lines.")
    game.page.write_bytes(b"\xef\xbb\xbf" + game.page.read_bytes().replace(b"\n", b"\r\n"))
    game.type("/undo", "Three.", "/title New")
    data = game.page.read_bytes()
    assert data.startswith(b'\xef\xbb\xbf---\r\ntitle: "New"\r\n')
    assert without_ids(data.decode()).endswith("One.\r\n\r\nThree.\r\n")
    assert data.count(b"\n") == data.count(b"\r\n")
    assert game.export("markdown").document == "# Test, Session 1: New\n\nOne.\n\nThree.\n"


def test_a_deleted_page_is_written_afresh(game):
    game.type("One.")
    before = game.journal
    game.page.unlink()
    assert "written afresh" in game.type("Two.")
    assert game.journal == before + "\nTwo.\n"


@pytest.mark.parametrize(("encoding", "name"), [("utf-16", "UTF-16"), ("cp1252", "Windows-1252")])
def test_another_encoding_is_named(game, encoding, name):
    game.type("Françoise est arrivée à l'abbaye.")
    text = game.journal
    game.page.write_text(text, encoding=encoding)
    assert f"session-001.md is saved in {name}" in game.refused("More.")
    game.page.write_text(text, encoding="utf-8")
    game.type("More.")
    assert game.journal.endswith("More.\n")


def test_an_editors_older_copy_is_noticed_and_its_loss_restored(game):
    game.type("Opened here.")
    older = game.source
    game.type("Played meanwhile.", "/roll d6")
    game.page.write_text(older.replace("Opened here.", "Opened here, edited."), encoding="utf-8")
    assert "lost 2 passages" in game.reopen()
    assert "/restore" in game.type("After.")
    game.type("/restore")
    assert "Opened here, edited.\n\nAfter.\n\nPlayed meanwhile.\n\n> ◆ d6: " in game.journal
    assert "Nothing is missing" in game.refused("/restore")


def test_a_reworded_passage_is_not_taken_for_a_lost_one(game):
    game.type("The knihgts cross the ford.")
    game.edit("knihgts", "knights")
    assert game.type("After.") == ""
