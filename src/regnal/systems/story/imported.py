"""What only an import of notes records."""

from msgspec import Struct

from regnal.engine.event import Event
from regnal.engine.state import State
from regnal.systems.story.events import StoryTold
from regnal.text.passage import Block, Note, mechanics, story
from regnal.text.private import MARK
from regnal.text.rows import Parts
from regnal.text.words import counted


class NoteImported(Event, frozen=True, tag="note-imported"):
    about: int
    name: str  # as the note had it
    description: str = ""  # private
    aliases: tuple[str, ...] = ()

    def passage(self, state: State) -> list[Block]:
        return [Note(f"{self.name}: {self.description}")] if self.description else []

    def apply(self, state: State) -> None:
        if self.aliases:
            state.roster.aliases.setdefault(self.about, []).extend(self.aliases)

    def concerns(self, state: State) -> tuple[int, ...]:
        return (self.about,)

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
