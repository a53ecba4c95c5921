import gc
import os

import pytest

from tests.helpers import Game


@pytest.fixture
def game(tmp_path):
    return Game(tmp_path)


def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait on a browser or a disk."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_finish():
    """Keeps the garbage collector from going through all the tests' own objects again and again."""
    gc.freeze()
    gc.set_threshold(20_000)
