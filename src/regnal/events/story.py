"""Events of the story, its sessions and settings, and what an import brings."""

import re

from msgspec import Struct

from regnal.events.base import Event
from regnal.state.fields import Id
from regnal.state.model import State
from regnal.state.news import News, news, quotation
from regnal.text.passage import Block, Heading, Note, Story, mechanics, story
from regnal.text.private import MARK
from regnal.text.rows import Parts, strong
from regnal.text.words import counted


class StoryTold(Event, frozen=True, tag="story-told"):
    text: str
    plain: bool = False  # Regnal's sentence, not the player's

    def passage(self, state: State) -> list[Block]:
        return [Story(self.text, self.plain)]

    def apply(self, state: State) -> None:
        state.bookmark.scene_is_empty = False

    def news(self, state: State) -> News | None:
        if self.plain:
            return None
        return news("story", 0, quotation(self.text))


class SceneOpened(Event, frozen=True, tag="scene-opened"):
    title: str

    def passage(self, state: State) -> list[Block]:
        return [Heading(3, self.title)]

    def apply(self, state: State) -> None:
        state.section, state.bookmark.scene = "scene", self.title
        state.bookmark.scene_is_empty = True


class NoteTaken(Event, frozen=True, tag="note-taken"):
    text: str

    def passage(self, state: State) -> list[Block]:
        return [Note(self.text)]


class ReminderLeft(Event, frozen=True, tag="reminder-left"):
    text: str

    def passage(self, state: State) -> list[Block]:
        return [Note(f"For next time: {self.text}")]

    def apply(self, state: State) -> None:
        state.bookmark.reminder = self.text
        state.bookmark.reminder_line = state.lines + 1


class SettingChanged(Event, frozen=True, tag="setting-changed"):
    setting: str
    on: bool

    def passage(self, state: State) -> list[Block]:
        return [mechanics("Setting ", strong(self.setting), " is on." if self.on else " is off.")]

    def apply(self, state: State) -> None:
        if self.on:
            state.settings.add(self.setting)
        else:
            state.settings.discard(self.setting)


class SessionBegan(Event, frozen=True, tag="session-began"):
    title: str
    genre: str = ""  # in the first: the one that the campaign has until another is chosen

    def apply(self, state: State) -> None:
        numbered = re.fullmatch(r"Session (\d{1,6})", self.title)
        state.bookmark.session = int(numbered[1]) if numbered else state.bookmark.session + 1
        state.bookmark.title = self.title
        state.section, state.genre = "", state.genre or self.genre


class SessionTitled(Event, frozen=True, tag="session-titled"):
    title: str

    def apply(self, state: State) -> None:
        state.bookmark.title = self.title


class GenreChosen(Event, frozen=True, tag="genre-chosen"):
    genre: str
    quiet: bool = False  # it came with a rolled world

    def passage(self, state: State) -> list[Block]:
        return [] if self.quiet else [mechanics("The genre is ", strong(self.genre), ".")]

    def apply(self, state: State) -> None:
        state.genre, state.chose_genre = self.genre, True


class NoteImported(Event, frozen=True, tag="note-imported"):
    about: Id
    name: str  # as the note had it
    description: str = ""  # private
    aliases: tuple[str, ...] = ()

    def passage(self, state: State) -> list[Block]:
        return [Note(f"{self.name}: {self.description}")] if self.description else []

    def apply(self, state: State) -> None:
        if self.about in state.board.places:
            state.board.places[self.about].imported = True
        if self.aliases:
            state.roster.aliases.setdefault(self.about, []).extend(self.aliases)

    def summary(self, state: State) -> Parts:
        return (f"{MARK} {self.description} {MARK}",) if self.description else ()


class ImportedMechanics(Struct, frozen=True):
    """Rolls that another program made."""

    after: int  # so many paragraphs of the session's text
    line: str
    items: tuple[str, ...] = ()


class SessionImported(StoryTold, frozen=True, kw_only=True, tag="session-imported"):
    path: str
    rolls: tuple[ImportedMechanics, ...] = ()

    def passage(self, state: State) -> list[Block]:
        paragraphs, told, blocks = self.text.split("\n\n"), 0, []
        for each in self.rolls:
            blocks += story("\n\n".join(paragraphs[told : each.after]).strip("\n"))
            blocks.append(mechanics(each.line, items=[(item,) for item in each.items]))
            told = each.after
        return blocks + story("\n\n".join(paragraphs[told:]).strip("\n"))


class TurnsCounted(Event, frozen=True, tag="turns-counted"):
    """They were played before the campaign came to Regnal."""

    turns: int

    def passage(self, state: State) -> list[Block]:
        return [mechanics(f"Played so far: {counted(self.turns, 'turn')}.")]

    def apply(self, state: State) -> None:
        state.turn, state.turn_title = self.turns, f"Turn {self.turns}"
