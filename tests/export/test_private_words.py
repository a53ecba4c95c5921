"""What is undone, or secret now, is in no export."""

import re

import pytest

from regnal.export.formats import FORMATS
from regnal.text.refusal import Refusal
from tests.campaign.test_mixed_pages import APART, played_apart
from tests.campaign.test_undoing import LINE, REVEALED, REWORDINGS
from tests.helpers import WAR


def exported(game, out, **order):
    """Every format's files, written over the last export's, and the warnings."""
    warnings = []
    for format in FORMATS:
        result = game.export(format, out / format, sessions="all", base_url="https://a.b/", **order)
        warnings += result.warnings
    files = (path for path in out.rglob("*") if path.is_file())
    return {path: text_of(path) for path in files}, " ".join(warnings)


def text_of(path):
    """A map's PNG has no words to read, but its post describes it."""
    return "" if path.suffix == ".png" else path.read_text(encoding="utf-8")


def holding(word, files):
    """A note in which only the player's words are left keeps its name."""
    names = {p: "" if "obsidian" in p.parts and "%%" not in t else p.name for p, t in files.items()}
    return [path for path, text in files.items() if word in f"{names[path]} {text}".lower()]


@pytest.mark.parametrize("reworded", [LINE, *REWORDINGS])
def test_a_secret_whose_revealing_was_reworded_and_undone(game, tmp_path, reworded):
    game.type(*REVEALED)
    game.edit(LINE, reworded)
    assert holding("changeling", exported(game, tmp_path / "out")[0])
    game.type("/undo")
    assert holding("changeling", exported(game, tmp_path / "out")[0]) == []


@pytest.mark.parametrize("reworded", [LINE, *REWORDINGS[:3]])
@pytest.mark.parametrize("then", [(), ("/fact Varn; proud",)])
@pytest.mark.parametrize("saved", ["source", "journal"])
def test_an_editors_older_copy_brings_back_an_undone_secret(game, tmp_path, reworded, then, saved):
    game.type(*REVEALED)
    older = getattr(game, saved).replace(LINE, f"My own sentence.\n\n{reworded}")
    game.type("/undo", *then)
    game.save(older)
    files, warnings = exported(game, tmp_path / "out")
    assert holding("changeling", files) == [] and "that /undo took back" in warnings
    is_published = "My own sentence." in game.export("markdown").document
    assert is_published == (
        reworded in (LINE, REWORDINGS[1]) or saved == "journal"
    )  # or it is under that id


@pytest.mark.parametrize("saved", ["source", "journal"])
def test_an_editors_older_copy_brings_back_nothing_of_an_undone_meanwhile(game, saved):
    game.type("/realm 3", "/meanwhile 2")
    before = game.export("markdown").document
    game.type("/meanwhile 6")
    older = re.sub(r"(?s)(.*Rolled)", r"\1 indeed", getattr(game, saved))
    game.type("/undo")
    game.page.write_text(older, encoding="utf-8")
    game.reopen()
    assert game.export("markdown").document == before


def test_story_written_afresh_in_the_page_after_an_undo_is_published(game):
    game.type("The riders cross at dawn.", "/undo")
    game.page.write_text(game.source + "\nThe riders cross at dusk.\n", encoding="utf-8")
    result = game.export("markdown")
    assert "cross at dusk" in result.document and result.warnings == []


def test_a_secret_that_older_data_has_not_revealed(game, tmp_path):
    game.type(*REVEALED[:-1])
    older = game.folder.data_file(1).read_bytes()
    game.type(REVEALED[-1])
    game.folder.data_file(1).write_bytes(older)
    game.reopen()
    files, warnings = exported(game, tmp_path / "out")
    assert holding("changeling", files) == [] and "secret of House Varn" in warnings


def test_a_secret_in_the_players_own_story_is_pointed_out(game):
    game.type(*REVEALED[:-1])
    game.page.write_text(game.source + "\nAlas, the heir is a changeling.\n", encoding="utf-8")
    result = game.export("markdown")
    assert "Alas" in result.document and "tells a secret of House Varn" in result.warnings[0]


@pytest.mark.parametrize(
    "reworded", ["> ◆ The ford falls: **Greyford** is theirs", "Greyford is theirs at last."]
)
def test_a_reworded_conquest_that_a_reroll_took_back(game, tmp_path, reworded):
    game.type(*WAR, "/set own-dice on", "/place Greyford; Reed", "/place Varnhold; Varn; Greyford")
    game.type("/turn", "/next", "Seize Greyford; 3", "", "", "6")
    game.edit("> ◆ **Greyford** passes from Reedfolk to **House Varn**.", reworded)
    assert holding("is theirs", exported(game, tmp_path / "out")[0])
    game.type("/reroll", "1")
    assert holding("is theirs", exported(game, tmp_path / "out")[0]) == []


def test_a_secret_that_a_spy_finds_is_in_no_export(game, tmp_path):
    game.type("/set own-dice on", "/set moves on", *REVEALED[:-1], "/tokens Varn; 0")
    game.type("/turn", "/tokens Varn; 0", "/next", "Spy on Varn; 2", "", "", "6")
    assert "is now known to" in game.journal
    assert holding("changeling", exported(game, tmp_path / "out")[0]) == []


@pytest.mark.parametrize("format", [each for each in FORMATS if each != "json"])
def test_no_export_is_made_of_another_copys_page(tmp_path, format):
    _, mixed = played_apart(tmp_path, *APART["another aim and die"])
    with pytest.raises(Refusal, match="two games are mixed"):
        mixed.export(format)
