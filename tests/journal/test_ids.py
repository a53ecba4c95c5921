"""The id above each passage."""

import re
import shutil

from markdown_it import MarkdownIt

from regnal.text.passage import ID
from tests.helpers import Game, regnal


def test_a_renderer_shows_the_same_page_with_ids_as_without(game):
    game.type("Rain.\n\n- a\n- b", "/saga 3", "/meanwhile 2", "/note Mine.", "```\ncode\n```")
    with_ids, without = (MarkdownIt().render(each) for each in (game.source, game.journal))
    assert re.sub(f"{ID.pattern}\n", "", with_ids) == without
    assert len(set(ID.findall(game.source))) == len(ID.findall(game.source)) > 20


def test_the_same_play_gives_the_same_ids_and_other_play_others(tmp_path):
    games = [Game(tmp_path / name) for name in "abc"]
    games[0].type("Rain.", "Snow.")
    games[1].type("Rain.", "Hail.", "/undo", "Snow.")
    games[2].type("Snow.", "Rain.")
    first, second, third = (ID.findall(each.source) for each in games)
    assert first == second and not set(first) & set(third)


def test_a_typed_id_is_only_text(game):
    game.type("Rain.")
    (id,) = ID.findall(game.source)
    game.type(f"<!-- r:{id} --> Snow.", "/undo")
    assert ID.findall(game.source) == [id] and game.journal.endswith("Rain.\n")


def test_search_fix_and_import_pass_over_ids(game, tmp_path):
    game.type("Rain.")
    (id,) = ID.findall(game.source)
    assert "is on no page" in game.refused(f"/fix {id}; x")
    assert "<!--" not in game.type(f"/search {id}")
    other = Game(tmp_path, "Other")
    shutil.copytree(game.folder.path, tmp_path / "Sessions")
    assert regnal(tmp_path, "import", "other", tmp_path / "Sessions").returncode == 0
    pages = "".join(other.folder.page(n).read_text("utf-8") for n in other.folder.pages())
    assert "Rain." in pages and "%%" not in pages and len(ID.findall(pages)) == 1


def test_a_page_stripped_of_its_ids_plays_and_exports_as_before(game):
    game.type("/realm 3", "/meanwhile 2")

    def exported():
        return game.export("markdown", detail="chapter"), game.json

    before = exported()
    game.save(game.journal)
    assert "\n!" not in f"\n{game.reopen()}" and exported() == before
    game.type("Rain.", "/undo")
    assert exported() == before
    game.type("/undo")
    assert "Turn 1" not in game.journal
