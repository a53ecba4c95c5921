"""A blog does not keep the post of a session that was undone."""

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
    assert list(tmp_path.rglob("map-session-002.svg"))
    game.type(*["/undo"] * undos)
    posts, warnings = blog()
    assert (set(posts), warnings) == ({1}, "")
    assert not list(tmp_path.rglob("map-session-002.svg"))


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
