"""A campaign in play: playing lines, and keeping the question that is waiting."""

from collections.abc import Callable
from datetime import datetime
from functools import cache
from random import Random
from typing import TYPE_CHECKING

from msgspec.structs import replace

from regnal.campaign.history import History
from regnal.campaign.pages import passage_of
from regnal.campaign.saving import Campaign
from regnal.engine.entry import Entry, Mend
from regnal.engine.luck import Luck
from regnal.engine.play import Play
from regnal.engine.question import NO_HINTS, Hints, Question
from regnal.engine.state import State
from regnal.export.formats import Progress
from regnal.systems import RULEBOOK
from regnal.tables.shelf import TableShelf
from regnal.text.refusal import Refusal
from regnal.text.rows import Row, for_terminal, quiet, row

if TYPE_CHECKING:
    from regnal.export.published import PublishedView

Clock = Callable[[], datetime]


def local_time() -> datetime:
    return datetime.now().astimezone()


def waiting(history: History, shelf: TableShelf) -> tuple[Question, Hints]:
    play = Play(RULEBOOK, history.state, shelf, Luck({}, None))
    try:
        play.resume()
    except Refusal as refusal:  # such as a table that has gone since it was named
        history.rewind()
        return Question(str(refusal), "/cancel goes back."), NO_HINTS
    if play.events:  # they belong to the next line, which will make them again
        history.rewind()
    return play.question, play.hints


class Game:
    def __init__(self, campaign: Campaign, shelf: TableShelf, seed: int | None, now: Clock) -> None:
        self.campaign = campaign
        self.history = campaign.history
        self._shelf = shelf
        shelf.lists = lambda: self.state.roster.lists()
        self.seed = seed
        self.now = now
        self.progress: Progress = iter
        self.idea_luck = Random(seed)  # for suggestions, which are not part of the record
        self._ask_again()

    @property
    def state(self) -> State:
        return self.history.state

    @property
    def shelf(self) -> TableShelf:
        return self._shelf.in_genre(self.state.genre)

    def play(
        self,
        line: str,
        move: Callable[[Play], None],
        *,
        aside: bool = False,
        mend: Mend | None = None,
    ) -> list[Row]:
        """Makes the move and saves it as one entry, or refuses and changes nothing."""
        now, stack, rows = self.now(), self.state.stack, []
        try:
            play = self._make(move)
            if not play.events and self.state.stack == stack:
                return play.rows
            if not aside and self.campaign.session_is_over(now):
                self.history.rewind()
                rows = self.begin_session("", "")
                play = self._make(move)
            events, words = tuple(play.events), passage_of(play.passages, self.history.session)
            entry = Entry(now, line, events, self.state.stack, play.luck.fresh, None, aside, words)
            self.campaign.add(replace(entry, mend=mend))
        except (Refusal, OSError):
            self.history.rewind()
            self._ask_again()
            raise
        self.state.lines += 1
        self.question, self.hints = play.question, play.hints
        return rows + play.rows

    def _make(self, move: Callable[[Play], None]) -> Play:
        play = Play(RULEBOOK, self.state, self.shelf, Luck(self.history.luck(), self.seed))
        view = cache(self._published_view)
        play.as_published = lambda text: view().text(text)
        move(play)
        return play

    def _published_view(self) -> "PublishedView":
        from regnal.export.published import PublishedView  # slow, and wanted only for an epilogue

        return PublishedView(self.history)

    def _ask_again(self) -> None:
        self.question, self.hints = waiting(self.history, self.shelf)

    def begin_session(self, title: str, line: str) -> list[Row]:
        self.campaign.begin_session(title, line, self.now())
        number = self.history.session.number
        page = self.history.folder.page(number).name
        return [for_terminal(row(quiet(f"Session {number} begins, in {page}.")))]

    def undo(self) -> str:
        line = self.campaign.undo(self.now())
        self._ask_again()
        return line
