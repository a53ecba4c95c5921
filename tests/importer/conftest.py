from datetime import UTC, datetime

import pytest

from regnal.importer.run import import_notes
from regnal.storage.folder import Home
from tests.helpers import FIXTURES, Game, screen

NOW = datetime(2026, 3, 2, 19, tzinfo=UTC)


@pytest.fixture
def bring(tmp_path):
    """Imports a fixture's vault, or notes given as {path: text}, and opens the campaign."""

    def run(notes="../vault/notes", **options):
        source = FIXTURES / "imports" / notes if isinstance(notes, str) else tmp_path / "notes"
        for name, text in ({} if isinstance(notes, str) else notes).items():
            path = source / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        done = import_notes(Home(tmp_path), "Test", source, now=lambda: NOW, **options)
        game = Game(tmp_path)
        game.report, game.warnings = screen(done.rows, 2000), "\n".join(done.warnings)
        return game

    return run
