"""What became of a line that the page sent, so that it is played once even if its reply is lost."""

from contextlib import suppress

from msgspec import Struct

from regnal.dialogue.dialogue import checked
from regnal.engine.entry import Entry
from regnal.engine.event import Event
from regnal.storage.session_file import SessionFile
from regnal.text.refusal import Refusal
from regnal.web.open_games import OpenGame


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
    """Read from the record, so it outlasts a restart. None while the line could still arrive."""
    if sent.position.version == game.dialogue.version:
        return None
    if game.answered_by.get(sent.position.version, sent.id) != sent.id:
        return Fate(played=False)
    with suppress(Refusal, IndexError):
        entries = _entries(game, sent.position.session)
        following = entries[sent.position.entries :] or [
            each
            for number, each in enumerate(_entries(game, sent.position.session + 1))
            if number or each.line  # a session that began by itself opens with no line
        ]
        if following[0].line == checked(sent.line):
            undone = following[0].undoes
            return taken_back(game, entries[undone - 1].line) if undone else Fate(played=True)
    return Fate(played=False)


def taken_back(game: OpenGame, line: str) -> Fate:
    """The player's own words come back to be kept, and what a button typed does not come back."""
    if line in game.tapped:
        return Fate(played=True)
    is_choice = line.isdigit() or any(each.line == line for each in game.dialogue.question.choices)
    return Fate(played=True, text=line, offered=is_choice)


def _entries(game: OpenGame, session: int) -> list[Entry[Event]]:
    history = game.history
    if session == history.session.number:
        return history.session.entries
    return SessionFile.open(history.folder, session).entries
