from regnal.engine.event import Event
from regnal.engine.news import News, news, quotation
from regnal.engine.state import Part, State
from regnal.text.passage import Block, Heading, Note, Story, mechanics
from regnal.text.rows import strong


class Bookmark(Part):
    """Where the player is in the book of the campaign."""

    title: str = ""
    reminder: str = ""
    reminder_line: int = 0


class StoryTold(Event, frozen=True, tag="story-told"):
    text: str
    plain: bool = False  # Regnal's sentence, not the player's

    def passage(self, state: State) -> list[Block]:
        return [Story(self.text, self.plain)]

    def news(self, state: State) -> News | None:
        if self.plain:
            return None
        return news("story", 0, quotation(self.text))


class SceneOpened(Event, frozen=True, tag="scene-opened"):
    title: str

    def passage(self, state: State) -> list[Block]:
        return [Heading(3, self.title)]

    def apply(self, state: State) -> None:
        state.section = "scene"


class NoteTaken(Event, frozen=True, tag="note-taken"):
    text: str

    def passage(self, state: State) -> list[Block]:
        return [Note(self.text)]


class ReminderLeft(Event, frozen=True, tag="reminder-left"):
    text: str

    def passage(self, state: State) -> list[Block]:
        return [Note(f"For next time: {self.text}")]

    def apply(self, state: State) -> None:
        state[Bookmark].reminder = self.text
        state[Bookmark].reminder_line = state.lines + 1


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

    def apply(self, state: State) -> None:
        state[Bookmark].title = self.title
        state.section = ""


class SessionTitled(Event, frozen=True, tag="session-titled"):
    title: str

    def apply(self, state: State) -> None:
        state[Bookmark].title = self.title


class GenreChosen(Event, frozen=True, tag="genre-chosen"):
    genre: str

    def passage(self, state: State) -> list[Block]:
        return [mechanics("The genre is ", strong(self.genre), ".")]

    def apply(self, state: State) -> None:
        state.genre = self.genre
