"""A blog does not keep the post of a session that was undone."""

import os
from datetime import UTC, datetime, timedelta

import pytest

from tests.helpers import Game


@pytest.fixture(params=["hugo", "jekyll"])
def blog(request, game, tmp_path):
    """Exports, and gives the posts' texts by session, and the warnings."""

    def exported(**order):
        warnings = game.export(request.param, tmp_path / "blog", **order).warnings
        posts = (tmp_path / "blog").rglob("test-*.md" if request.param == "hugo" else "*-test-*.md")
        return {int(path.stem[-3:]): path for path in posts}, " ".join(warnings)

    game.type("/place Tor; nobody", "/session", "A spoiler.")
    return exported


@pytest.mark.parametrize("undos", [1, 2])
def test_an_unchanged_post_is_removed_with_its_map(game, blog, tmp_path, undos):
    assert set(blog(sessions="all", detail="report")[0]) == {1, 2}
    assert list(tmp_path.rglob("map-session-002.png"))
    game.type(*["/undo"] * undos)
    posts, warnings = blog()
    assert (set(posts), warnings) == ({1}, "")
    assert not list(tmp_path.rglob("map-session-002.png"))


@pytest.mark.parametrize("force", [False, True])
def test_a_changed_post_is_named_and_stays(game, blog, force):
    post = blog()[0][2]
    post.write_text("Mine now.")
    game.type("/undo", "/undo")
    assert f"{post.name} is the post of a session that was undone" in blog(force=force)[1]
    assert post.read_text() == "Mine now."


def test_another_campaigns_posts_stay(game, blog, tmp_path):
    other = Game(tmp_path, "Last Test")
    other.type("One.", "/session", "Two.", "/session", "Three.")
    theirs = [
        path for to in ("hugo", "jekyll") for path in other.export(to, tmp_path / "blog").files
    ]
    assert blog()[1] == "" and all(path.exists() for path in theirs)


def test_a_post_that_holds_an_undone_line_is_named_until_it_is_exported_again(game, blog):
    game.now = datetime.now(UTC) - timedelta(minutes=1)
    game.type("Rain.", "Snow.")
    number = game.history.session.number
    blog()
    game.now = datetime.now(UTC)
    game.type("/undo", "Snow.", "/session", "Later.")
    assert f"--session {number}" in blog()[1]
    blog(sessions=str(number))
    assert blog()[1] == ""


def test_a_post_whose_page_was_edited_is_named_until_it_is_exported_again(game, blog):
    game.type("/session", "Later.")
    post, page = blog(sessions="all")[0][2], game.folder.page(2)
    page.write_text(page.read_text("utf-8").replace("A spoiler.", "A %% spoiler %%."), "utf-8")
    os.utime(post, (0, post.stat().st_mtime - 5))
    assert "--session 2" in blog()[1]
    blog(sessions="2")
    assert blog()[1] == "" and "spoiler" not in post.read_text("utf-8")


def test_an_undone_chapters_map_is_removed(game, blog, tmp_path):
    game.type("/faction Varn; 1; Hold", "/place Mire; Varn; Tor")
    blog(detail="chapter")
    assert list(tmp_path.rglob("map-chapter-002.png"))
    game.type(*["/undo"] * 4)
    blog(detail="chapter")
    assert not list(tmp_path.rglob("map-chapter-002.png"))


@pytest.mark.parametrize("format", ["hugo", "jekyll", "markdown", "lonelog", "site"])
def test_a_picture_goes_with_its_passage_unless_it_was_changed(game, tmp_path, format):
    names = ("kept", "cut", "changed", "undone")
    for name in names:
        (game.folder.path / f"{name}.png").write_bytes(name.encode())
        game.type(f"![[{name}.png]]")
    out = tmp_path / "out" / format
    game.export(format, out)
    (changed,) = out.parent.rglob("changed.png")
    changed.write_bytes(b"retouched")
    changed.with_name("mine.png").write_bytes(b"mine")
    game.type("/undo")
    game.edit("![[cut.png]]", "")
    game.edit("![[changed.png]]", "")
    game.export(format, out)
    assert {path.stem for path in out.parent.rglob("*.png")} == {"kept", "changed", "mine"}


def test_a_picture_stays_while_another_post_shows_it(game, blog, tmp_path):
    (game.folder.path / "the gate.png").write_bytes(b"gate")
    game.type("![[the gate.png]]", "/session", "Again: ![[the gate.png]]")
    blog(sessions="all")
    game.edit("![[the gate.png]]", "")
    blog()
    assert list((tmp_path / "blog").rglob("the-gate.png"))


def test_the_next_export_clears_what_a_killed_one_left(game, tmp_path):
    game.type("Rain.")
    game.export("site", site := tmp_path / "site")
    ours = [site / ".index.html.41.tmp", site / "sessions" / ".002.html.41.tmp"]
    for path in (*ours, theirs := site / ".notes.txt.41.tmp"):
        path.write_text("half")
    game.export("site", site)
    assert list(site.rglob("*.tmp")) == [theirs]


def test_an_undone_heading_that_is_saved_back_longer_and_with_no_id_is_withheld(game):
    game.type("Rain.", "/scene At Morne")
    stripped = game.journal
    game.type("/undo")
    game.save(stripped.replace("At Morne", "At Morne after dark"))
    assert "Morne" not in game.export("markdown").document
