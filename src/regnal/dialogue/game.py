"""A campaign in play, and what it gives a front end to show."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from random import Random
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from regnal.campaign.campaign import Campaign
from regnal.campaign.history import History
from regnal.campaign.pages import passage_of
from regnal.chance.seeds import SeededRandom
from regnal.engine.play import Play
from regnal.engine.question import Hints, Question
from regnal.events import Entry, LineEdit, RuleExplained
from regnal.export.formats import Progress
from regnal.game.rulebook import RULEBOOK
from regnal.game.status import Section
from regnal.state.model import State
from regnal.tables.content import ContentFiles
from regnal.text.hexmap import HexMap
from regnal.text.refusal import Refusal
from regnal.text.rows import Row, for_terminal, quiet, row

if TYPE_CHECKING:
    from regnal.export.published.view import PublishedView

Clock = Callable[[], datetime]


class Recap(Struct, frozen=True):
    """The story so far. A front end shows as much of it as fits."""

    title: str
    played: str
    sections: Sequence[Section]


class Reply(Struct, frozen=True):
    """What a front end does before it asks the dialogue's question."""

    rows: Sequence[Row] = ()
    recap: Recap | None = None  # before the rows
    status: Sequence[Section] = ()  # after the rows, in full
    prefill: str = ""
    edit: int = 0  # the session whose page is to be opened
    quit: bool = False
    rewound: bool = False  # so the answers given so far are worth showing again
    keys: bool = False  # the front end's own keys are asked for


class View(Struct, frozen=True):
    version: str  # names this position; a line sent with any other is not played
    campaign: str
    session: int
    headline: Sequence[str]
    question: Question
    actor: str
    sections: Sequence[Section]
    map: HexMap | None
    sides: Sequence[str] = ()  # the player's factions, if there are rivals


class Stale(Refusal):
    """The line answered a question that is no longer the one waiting."""


def local_time() -> datetime:
    return datetime.now().astimezone()


def resumed_play(history: History, content: ContentFiles) -> Play:
    """Returns a play that has run as far as the waiting question. Nothing is changed."""
    play = Play(RULEBOOK, history.state, content, SeededRandom({}, None))
    try:
        play.resume()
    except Refusal as refusal:  # such as a table that has gone since it was named
        play.question, play.events = Question(str(refusal), "/cancel goes back."), []
        history.rewind()
    if play.events:  # they belong to the next line, which will make them again
        history.rewind()
    return play


def waiting(history: History, content: ContentFiles) -> tuple[Question, Hints]:
    play = resumed_play(history, content)
    return play.question, play.hints


class Game:
    def __init__(
        self, campaign: Campaign, content: ContentFiles, seed: int | None, now: Clock
    ) -> None:
        self.campaign = campaign
        self.history = campaign.history
        self._content = content
        content.lists = lambda: self.state.roster.lists()
        content.numbers = lambda: self.state.sheets.values(self.state.sheets.hero)
        self.seed = seed
        self.now = now
        self.progress: Progress = iter
        self.idea_rng = Random(seed)  # for suggestions, which are not part of the record
        self._ask_again()

    @property
    def state(self) -> State:
        return self.history.state

    @property
    def content(self) -> ContentFiles:
        return self._content.in_genre(self.state.genre)

    def play(
        self,
        line: str,
        move: Callable[[Play], None],
        *,
        aside: bool = False,
        mend: LineEdit | None = None,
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
            seeds = play.random.fresh
            entry = Entry(now, line, events, self.state.stack, seeds, aside=aside, passage=words)
            self.campaign.add(replace(entry, mend=mend))
        except (Refusal, OSError):
            self.history.rewind()
            self._ask_again()
            raise
        self.state.lines += 1
        self._take_question(play)
        return rows + play.rows

    def _make(self, move: Callable[[Play], None]) -> Play:
        random = SeededRandom(self.history.seeds(), self.seed)
        play = Play(RULEBOOK, self.state, self.content, random)
        view = cache(self._published_view)
        play.as_published = lambda text: view().text(text)
        if self._is_behind:
            play.resume()
        move(play)
        return play

    def _published_view(self) -> "PublishedView":
        from regnal.export.published.view import PublishedView  # slow to import

        return PublishedView(self.history)

    def _ask_again(self) -> None:
        self._take_question(resumed_play(self.history, self.content))

    def _take_question(self, play: Play) -> None:
        self.question, self.hints = play.question, play.hints
        # If it was left at a question that is no longer asked, steps must run before a command.
        is_unsaved = play.state is not self.state
        self._is_behind = is_unsaved and any(type(it) is not RuleExplained for it in play.events)

    def begin_session(self, title: str, line: str) -> list[Row]:
        self.campaign.begin_session(title, line, self.now())
        number, page = self.state.bookmark.session, self.history.session.page.name
        return [for_terminal(row(quiet(f"Session {number} begins, in {page}.")))]

    def undo(self) -> str:
        line = self.campaign.undo(self.now())
        self._ask_again()
        return line
