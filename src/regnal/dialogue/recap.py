"""What the recap and the status hold."""

from datetime import datetime

from regnal.campaign.history import History
from regnal.dialogue.reply import Recap
from regnal.engine.question import Question
from regnal.engine.rulebook import ESSENTIAL, Section
from regnal.engine.state import State
from regnal.journal.search import last_words
from regnal.systems import RULEBOOK
from regnal.systems.story.events import Bookmark
from regnal.text.refusal import Refusal, explained
from regnal.text.rows import BLANK, Span, quiet, row, strong
from regnal.text.words import counted, last_sentences

_LONGEST_QUOTATION = 130
_UNITS = (
    ("year", 365 * 86400),
    ("month", 30 * 86400),
    ("day", 86400),
    ("hour", 3600),
    ("minute", 60),
)


def ago(then: datetime, now: datetime) -> str:
    seconds = int((now - then).total_seconds())
    lengths = (counted(seconds // length, unit) for unit, length in _UNITS if seconds >= length)
    return next((f"{span} ago" for span in lengths), "just now")


def title(history: History) -> str:
    number, name = history.session.number, history.state[Bookmark].title
    session = name if name == f"Session {number}" else f"Session {number}: {name}"
    return f"{history.name} · {session} · {RULEBOOK.headline(history.state)[0]}"


def full_status(history: History) -> list[Section]:
    return [
        _changed(history.state),
        *RULEBOOK.status(history.state),
        Section("Settings", [row(f"{name} is on") for name in sorted(history.state.settings)]),
        Section("Journal", [row(str(history.folder.page(history.session.number)))]),
    ]


def recap(history: History, question: Question, now: datetime) -> Recap:
    state, played = history.state, history.last_played
    bookmark = state[Bookmark]
    note = bookmark.reminder if bookmark.reminder_line == state.lines else ""
    stopped = [each for each in (*question.about, *question.so_far) if each != BLANK]
    asked = row(strong(question.text), " " * bool(question.text), question.how)
    sections = [
        Section("Your note", [row(strong(note))] if note else [], ESSENTIAL),
        _changed(state),
        *RULEBOOK.status(state),
        _quotation(history),
        Section("Stopped at", stopped, ESSENTIAL - 1),
        Section("Next", [asked], ESSENTIAL),
    ]
    return Recap(
        title(history),
        f"Last played {ago(played, now)}, on {played.day} {played:%B %Y}.",
        [section for section in sections if section.rows and section.weight],
    )


def _changed(state: State) -> Section:
    dated = (row(it.text, quiet(f" (turn {it.turn})" * bool(it.turn))) for it in state.news[::-1])
    return Section("Changed", list(dated), weight=7)


def _quotation(history: History) -> Section:
    try:
        words = last_words(history.folder, history.session.number)
    except (Refusal, OSError) as error:
        return Section("You wrote", [row(Span(explained(error), "warn"))], ESSENTIAL)
    entries = history.session.live.values()
    if any(
        words in each.passage
        for each in entries
        if not each.line.strip() or each.line.startswith("/meanwhile")
    ):
        words = ""  # a rival's plain outcome, which the player did not write
    quoted = Span(last_sentences(words, _LONGEST_QUOTATION), "story")
    return Section("You wrote", [row(quoted)] if words else [], weight=3)
