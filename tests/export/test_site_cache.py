"""A site exported again is the same as one exported afresh, whatever has happened between."""

import pickle
from contextlib import suppress
from io import BytesIO
from random import Random

import pytest

from regnal.export import job
from regnal.export.site import cache
from regnal.text.refusal import Refusal
from tests.export.helpers import ACTION, hide
from tests.helpers import Game

LINES = [
    *("/say Korr comes.", "/session", "/meanwhile 1", "/undo", "/star", "/character Korr;"),
    *("/character Osk Dray;", "/merge Korr; Osk", "/rename Ash; Elm", "/fix lmps; limps"),
    *("/secret Ash; it lmps", "/place Mill; Ash", "/fact Ash; lmps"),
]


@pytest.fixture(autouse=True)
def kept_however_short(monkeypatch):
    monkeypatch.setattr(cache, "FEWEST_SESSIONS", 1)


def assert_same_as_afresh(game, out, **order):
    again = game.export("site", out, **order)
    files = {path: path.read_bytes() for path in out.rglob("*.*")}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cache, "FEWEST_SESSIONS", 1000)
        assert game.export("site", out, **order) == again
    assert [path for path in out.rglob("*.*") if files.get(path) != path.read_bytes()] == []
    assert len(files) == len(again.files)


@pytest.mark.parametrize(("seed", "detail"), [(1, "full"), (2, "chapter"), (3, "full")])
def test_after_random_play_and_edits(tmp_path, seed, detail):
    game, luck = Game(tmp_path, seed=seed), Random(seed)
    game.type("/faction Ash; 2; Last", "/realm 3", "/fact Ash; lmps", "/meanwhile 1", "/session")
    for _ in range(10):
        with suppress(Refusal):
            game.type(luck.choice(LINES), "/say On.")
        if luck.random() < 0.2:
            page = game.folder.page(luck.choice(game.folder.pages()))
            paragraphs = page.read_text(encoding="utf-8").split("\n\n")
            del paragraphs[luck.randrange(1, len(paragraphs))]
            page.write_text("\n\n".join(paragraphs), encoding="utf-8")
        order = {"detail": detail, "previously": True, "base_url": "https://a.example/"}
        assert_same_as_afresh(game, tmp_path / "site", **order)


@pytest.mark.parametrize("lines", [("/reroll", "1"), ("/star",), ("/rename Greyford; Ford",)])
def test_after_a_line_that_changes_the_session_before(game, tmp_path, lines):
    game.type("/place Greyford", *ACTION[:-2], "6", "/session", "/say Later.")
    game.type("/undo", "/fact Varn; rich")
    assert_same_as_afresh(game, tmp_path / "site")
    game.type(*lines)
    assert_same_as_afresh(game, tmp_path / "site")


def test_after_a_cut_a_new_picture_or_damage(game, tmp_path):
    out, picture = tmp_path / "site", game.folder.path / "map.png"
    picture.write_bytes(b"old")
    game.type(*ACTION, "/fact Varn; rich", "/say ![](map.png)")
    first = game.page
    game.type("/session", "/fact Varn; proud")
    for change in (
        lambda: picture.write_bytes(b"newer"),
        lambda: first.write_text(first.read_text("utf-8").replace("rich", "poor"), "utf-8"),
        lambda: hide(game, "Fact about"),
        (out / "sessions" / "001.html").unlink,
        (out / "pictures" / "map.png").unlink,
        lambda: (game.folder.data / "site-cache").write_bytes(b"damaged" * 9),
    ):
        game.export("site", out)
        change()
        assert_same_as_afresh(game, out)


def test_only_the_last_session_is_read_again(game, monkeypatch):
    game.type(*ACTION, "/session", "/say Two.", "/session", "/say Three.")
    game.export("site")
    read, read_post = set(), job.read_post
    monkeypatch.setattr(job, "read_post", lambda *given: read.add(given[1]) or read_post(*given))
    game.type("/say More.")
    assert "More." in (game.export("site").place.parent / "sessions/003.html").read_text("utf-8")
    assert read == {3}


def test_a_cache_can_name_nothing_but_the_records_classes():
    with pytest.raises(pickle.UnpicklingError):
        cache._DataOnly(BytesIO(pickle.dumps(Random))).load()
