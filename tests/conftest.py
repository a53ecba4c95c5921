import pytest

from tests.helpers import Game


@pytest.fixture
def game(tmp_path):
    return Game(tmp_path)
