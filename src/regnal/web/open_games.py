"""The campaigns that the server has open. Each holds its lock until `/quit` or Ctrl-C."""

from contextlib import AbstractContextManager, ExitStack

from regnal.dialogue import opening
from regnal.dialogue.dialogue import Dialogue
from regnal.storage.folder import Folder
from regnal.storage.home import Home
from regnal.web.book import Book


class OpenGame:
    def __init__(self, playing: AbstractContextManager[Dialogue]) -> None:
        self.held = ExitStack()
        self.dialogue = self.held.enter_context(playing)
        self.history = self.dialogue.game.history
        self.is_new = False  # just begun from the first page, so there is nothing to recall
        self.book = Book(self.history)
        self.opened_in = self.history.session.number  # earlier ones are read only if asked for
        self.answered_by: dict[str, str] = {}  # the id of the last line played at each version
        self.tapped: set[str] = set()  # lines that only a button has typed

    @property
    def is_looking(self) -> bool:
        """Whether the question is a look-up's, such as "Whose dossier?", and no part of play."""
        return self.dialogue.question is not self.dialogue.game.question


class OpenGames:
    def __init__(self, home: Home, seed: int | None) -> None:
        self.home = home
        self.by_folder: dict[str, OpenGame] = {}
        self._seed = seed

    def begin(self, name: str) -> OpenGame:
        return self._add(OpenGame(opening.begun(self.home, name, self._seed)))

    def open(self, folder: Folder) -> OpenGame:
        game = self.by_folder.get(folder.path.name)
        return game or self._add(OpenGame(opening.resumed(self.home, folder, self._seed)))

    def _add(self, game: OpenGame) -> OpenGame:
        self.by_folder[game.history.folder.path.name] = game
        return game

    def close(self, folder: str) -> None:
        self.by_folder.pop(folder).held.close()

    def close_all(self) -> None:
        for folder in list(self.by_folder):
            self.close(folder)
