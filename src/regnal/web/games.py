"""The games that the server has open, and whether a line whose reply was lost was played."""

from contextlib import AbstractContextManager, ExitStack, suppress

from msgspec import Struct

from regnal.dialogue import dialogue
from regnal.dialogue.dialogue import Dialogue, checked
from regnal.dialogue.game import Reply
from regnal.events import Entry, Event
from regnal.storage.folder import Folder, Home
from regnal.storage.session_file import SessionFile
from regnal.text.refusal import Refusal
from regnal.web.journal import RenderedJournal


class OpenGame:
    def __init__(self, playing: AbstractContextManager[Dialogue]) -> None:
        self.held = ExitStack()
        self.dialogue = self.held.enter_context(playing)
        self.history = self.dialogue.game.history
        self.journal = RenderedJournal(self.history)
        self.opened_in = self.history.session.number  # earlier ones are read only if asked for
        self.answered_by: dict[str, str] = {}  # the id of the last line played at each version
        self.tapped: set[str] = set()  # lines that only a button has typed

    @property
    def is_looking_up(self) -> bool:
        """Whether the question is a look-up's, such as "Whose dossier?", and no part of play."""
        return self.dialogue.question is not self.dialogue.game.question


class OpenGames:
    def __init__(self, home: Home, seed: int | None) -> None:
        self.home = home
        self.by_folder: dict[str, OpenGame] = {}
        self._seed = seed

    def begin(self, name: str, *lines: str) -> OpenGame:
        game = OpenGame(dialogue.begun(self.home, name, self._seed, *lines))
        game.dialogue.greeting = Reply()  # the journal shows what the lines have brought
        game.tapped.update(lines)
        self.by_folder[game.history.folder.path.name] = game
        return game

    def open(self, folder: Folder) -> OpenGame:
        name = folder.path.name
        if name not in self.by_folder:
            self.by_folder[name] = OpenGame(dialogue.resumed(self.home, folder, self._seed))
        return self.by_folder[name]

    def close(self, folder: str) -> None:
        self.by_folder.pop(folder).held.close()

    def close_all(self) -> None:
        for folder in list(self.by_folder):
            self.close(folder)


class Position(Struct, frozen=True):
    """Where the game stood when a question was shown."""

    version: str
    session: int
    entries: int


class Sent(Struct, frozen=True):
    line: str
    position: Position
    id: str = ""  # the same for a retry, and not for the same line from another tab


class Fate(Struct, frozen=True):
    played: bool
    text: str = ""  # for the box: what an undo took back, or a suggestion
    offered: bool = False  # the text is not the player's own writing, and so may be dropped


def position(game: OpenGame) -> Position:
    session = game.history.session
    return Position(game.dialogue.version, session.number, len(session.entries))


def fate(game: OpenGame, sent: Sent) -> Fate | None:
    """Returns whether the line was played, or None if it still could be. It survives a restart."""
    if sent.position.version == game.dialogue.version:
        return None
    if game.answered_by.get(sent.position.version, sent.id) != sent.id:
        return Fate(played=False)
    with suppress(Refusal, IndexError):
        entries = _entries(game, sent.position.session)
        following = entries[sent.position.entries :]
        if not following:
            later = _entries(game, sent.position.session + 1)
            # A session that began by itself opens with no line.
            following = later if later[0].line else later[1:]
        if following[0].line == checked(sent.line):
            undone = following[0].undoes
            return taken_back(game, entries[undone - 1].line) if undone else Fate(played=True)
    return Fate(played=False)


def taken_back(game: OpenGame, line: str) -> Fate:
    """Returns the result of an undo. The line goes back in the box, unless a button typed it."""
    if line in game.tapped:
        return Fate(played=True)
    is_choice = line.isdigit() or any(each.line == line for each in game.dialogue.question.choices)
    return Fate(played=True, text=line, offered=is_choice)


def _entries(game: OpenGame, session: int) -> list[Entry[Event]]:
    history = game.history
    if session == history.session.number:
        return history.session.entries
    return SessionFile.open(history.folder, session).entries
