"""The real server in a process of its own, and a browser to look at it."""

import os

import pytest

from regnal.dialogue.dialogue import begun
from regnal.dialogue.game import local_time
from regnal.storage.folder import Home
from tests.helpers import Game
from tests.web.browsers import launched
from tests.web.driving import LAPTOP, Served, Tab


@pytest.fixture
def game(tmp_path):
    """Last played just now, so that the server goes on with the same session."""
    with begun(Home(tmp_path), "Test", None):
        game = Game(tmp_path)
    game.now = local_time()
    return game


@pytest.fixture
def serve(tmp_path, tmp_path_factory):
    started = []

    def start(*arguments):
        output = tmp_path_factory.mktemp("server") / "output.txt"
        started.append(Served(tmp_path, output, *arguments))
        return started[-1]

    yield start
    for server in started:
        server.stop()


@pytest.fixture(scope="package")
def browser():
    """Set REGNAL_BROWSER to webkit or firefox for one of those."""
    with launched(os.environ.get("REGNAL_BROWSER", "chromium")) as browser:
        yield browser


@pytest.fixture
def visit(browser):
    """Fails the test if a script throws, the policy blocks anything, or the page calls out."""
    yield lambda server, device=LAPTOP, **options: Tab(browser.open(device | options), server)
    assert browser.close_windows() == []


@pytest.fixture
def sit(game, serve, visit):
    """Plays the lines, and then opens the campaign in a tab."""

    def sit_down(*lines, device=LAPTOP):
        for line in lines:
            game.type(line)
        return visit(serve("test"), device)

    return sit_down


@pytest.fixture
def tab(sit):
    return sit()
