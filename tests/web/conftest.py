"""The real server in a process of its own, and Chromium to look at it."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from regnal.dialogue.game import local_time
from regnal.dialogue.opening import begun
from regnal.storage.home import Home
from tests.helpers import Game, needs
from tests.web.driving import LAPTOP, Served, Tab


@pytest.fixture
def game(tmp_path):
    """Last played just now, so that the server goes on with the same session."""
    with begun(Home(tmp_path), "Test", None):
        game = Game(tmp_path)
    game.now = local_time()
    return game


@pytest.fixture
def serve(tmp_path):
    started = []

    def start(*arguments):
        started.append(Served(tmp_path, *arguments))
        return started[-1]

    yield start
    for server in started:
        server.stop()


@pytest.fixture(scope="module")
def browser():
    needs("chromium")
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path, args=["--no-sandbox"])


@pytest.fixture
def visit(browser):
    """Fails the test if a script throws, the policy blocks anything, or the page calls out."""
    tabs = []

    def open_tab(server, device=LAPTOP, **options):
        tabs.append(Tab(browser.new_context(**device, **options).new_page(), server))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.context.close()
    assert [fault for tab in tabs for fault in tab.faults] == []
