"""An undo publishes nothing that it took back, and deletes nothing that the player wrote."""

import re

import pytest

from regnal.text.private import public_page
from tests.campaign.test_faults import Killed, fail_nth_write
from tests.helpers import WAR, Game

REVEALED = (*WAR, "/secret Varn; the heir is a changeling", "/reveal Varn; changeling")
LINE = "> ◆ A secret of **House Varn** comes out: the heir is a changeling"
REWORDINGS = [
    LINE.replace("the heir", "the young heir"),
    f"{LINE} %% at last %%",
    f"{LINE}\n> and everyone gasps",
    "> ◆ Un secret éclate : l'héritier est un changeling",
    "At last the whole court learns that the heir is a changeling, to nobody's surprise.",
    "> ◆ A secret of **House Varn** comes out.\n\nIt seems the heir is a changeling.",
]


def shown(game):
    return public_page(game.journal)


def words(text):
    return set(re.findall(r"\w+", text))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("reworded", REWORDINGS)
@pytest.mark.parametrize("saved", ["source", "journal"])
def test_a_reworded_line_becomes_a_private_note(game, reworded, newline, saved):
    game.type(*REVEALED[:-1])
    before = shown(game)
    game.type(REVEALED[-1])
    game.page.write_bytes(
        getattr(game, saved).replace(LINE, reworded).replace("\n", newline).encode()
    )
    assert "as a private note" in game.type("/undo")
    assert shown(game).strip() == before.strip()
    assert words(reworded) <= words(game.journal)
    assert game.page.read_bytes().count(b"\n") == game.page.read_bytes().count(newline.encode())


def test_one_edited_word_keeps_nothing_else_of_a_meanwhile(game):
    game.type("/realm")
    before = game.journal
    game.type("/meanwhile 10")
    page = re.sub(r"(Rolled.*)", r"\1 indeed\nMy own line, typed under it.", game.source, count=1)
    game.page.write_text(
        page.replace("\n## Turn 5", "\nMine, later.\n\n## Turn 5"), encoding="utf-8"
    )
    assert "What you added stays" in game.type("/undo")
    added = game.journal.removeprefix(before)
    assert re.findall(".+", public_page(added)) == ["Mine, later."]
    assert "%% Undone: My own line, typed under it. %%" in added
    assert added.count("Rolled") == 1 and "indeed" in added


def test_a_page_that_an_editor_has_only_tidied_is_undone_without_a_trace(game):
    game.type("/realm 3")
    before = game.journal
    game.type("/meanwhile 2")
    game.edit("> - ", "> * ")
    assert "stays" not in game.type("/undo")
    assert game.journal == before.replace("> - ", "> * ")


@pytest.mark.parametrize("id", ["kept", "deleted"])
@pytest.mark.parametrize(
    ("edited", "left"),
    [
        ("Rain.\n\n{}The wall falls. It is loud. Slowly.", "Rain.\n\nSlowly."),
        ("Rain.\n\n{}The wall falls. “Mine!” It is loud.", "Rain.\n\n“Mine!”"),
        ("Rain.\n\n{}The wall falls.\n\nIt is loud.", "Rain."),
        ("Rain. {}The wall falls. It is loud.", "Rain."),
        ("The wall falls. It is loud.\n\nRain.\n\n{}", "Rain."),
        ("Rain.\n\n{}The tall wall falls.", "Rain.\n\n%% Undone: The tall wall falls. %%"),
        ("Rain.\n\n{}%% The wall falls. It is %%", "Rain.\n\n%% The wall falls. It is %%"),
        ("Rain.\n\n{}", "Rain."),
    ],
)
def test_the_players_sentences_stay(game, edited, left, id):
    game.type("Rain.", "The wall falls. It is loud.")
    start, _, rest = game.source.partition("Rain.")
    line = rest.split("\n")[2] + "\n"
    game.save(start + edited.format(line if id == "kept" else "").rstrip() + "\n")
    game.type("/undo")
    assert game.journal.partition("\n---\n")[2].strip() == left and line not in game.source


def test_undo_does_not_take_an_earlier_twin(game):
    game.type("Again.", "Between.", "Again.")
    game.save(game.source.removesuffix(".\n") + ", changed.\n")
    game.type("/undo")
    assert game.journal.endswith("---\n\nAgain.\n\nBetween.\n\n%% Undone: Again, changed. %%\n")


def test_undo_leaves_the_players_other_edits_alone(game):
    game.type("Esen rides to the village.", "The village burns. Esen weeps.")
    game.edit("to the village.", "to the old village. Esen is tired of the village.")
    game.edit("Esen weeps.", "Esen cries.")
    game.type("/undo")
    assert shown(game).rstrip().endswith("old village. Esen is tired of the village.")


def test_what_stood_under_an_undone_private_heading_stays_private(game):
    game.type("Rain.", "## GM notes")
    game.save(game.source + "\nKorr did it.\n\nSo did Ode.\n")
    game.type("/undo")
    assert "Korr did it." in game.journal and shown(game).rstrip().endswith("Rain.")


def test_a_note_that_begins_in_an_undone_paragraph_stays_closed(game):
    game.type("The wall falls.")
    game.edit("falls.", "fell. %% mine\n\nhidden %%")
    game.type("/undo", "After.")
    assert "hidden" not in shown(game) and "After." in shown(game)


@pytest.mark.parametrize("nth", range(2, 10))
def test_a_kill_during_the_undo_of_an_edited_passage(tmp_path, monkeypatch, nth):
    killed, whole = Game(tmp_path / "a"), Game(tmp_path / "b")
    for game in (killed, whole):
        game.type(*REVEALED)
        game.edit(LINE, REWORDINGS[0])
    whole.type("/undo")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        fail_nth_write(patch, nth, Killed())
        killed.type("/undo")
    killed.reopen()
    assert killed.files() == whole.files()
