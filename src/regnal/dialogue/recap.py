"""What the recap and the status hold."""

from datetime import datetime
from heapq import nlargest

from msgspec.structs import replace

from regnal.campaign.history import History
from regnal.dialogue.game import Recap
from regnal.engine.question import Question
from regnal.events import TRY
from regnal.game.status import ESSENTIAL, LEADING, Section, headline, status
from regnal.journal.search import last_words
from regnal.state.model import State
from regnal.state.news import NOTABLE
from regnal.text.refusal import Refusal, explained
from regnal.text.rows import BLANK, Span, for_terminal, quiet, row, strong
from regnal.text.words import counted, last_sentences

_LONGEST_QUOTATION = 130
_MOST_NEWS, _MOST_STARS = 8, 3
_FACTION_LINES = 3  # beside a hero
_FADING = 25  # the weight that news loses in a turn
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
    number, name = history.state.bookmark.session, history.state.bookmark.title
    session = name if name == f"Session {number}" else f"Session {number}: {name}"
    return f"{history.name} · {session} · {headline(history.state)[0]}"


def full_status(history: History) -> list[Section]:
    return [
        _changed(history.state),
        *status(history.state),
        Section("Settings", [row(f"{name} is on") for name in sorted(history.state.settings)]),
        Section("Journal", [for_terminal(row(str(history.folder.page(history.session.number))))]),
    ]


def recap(history: History, question: Question, now: datetime) -> Recap:
    state, played = history.state, history.last_played
    bookmark = state.bookmark
    note = bookmark.reminder if bookmark.reminder_line == state.lines else ""
    stopped = [each for each in (*question.about, *question.so_far) if each != BLANK]
    asked = row(strong(question.text), " " if question.text else "", question.how)
    sections = [
        Section("Your note", [row(strong(note))] if note else [], ESSENTIAL),
        *(_of_the_hero(history) if state.sheets.hero else _of_the_factions(history)),
        Section("Stopped at", stopped, ESSENTIAL - 1, "question"),
        Section("Next", [asked], ESSENTIAL, "question"),
    ]
    return Recap(
        title(history),
        f"Last played {ago(played, now)}, on {played.day} {played:%B %Y}.",
        [section for section in sections if section.rows and section.weight],
    )


def _of_the_factions(history: History) -> list[Section]:
    state = history.state
    return [_changed(state), *status(state), _quotation(history, _LONGEST_QUOTATION)]


def _of_the_hero(history: History) -> list[Section]:
    """Returns the hero, the end of the last scene and what is open, and then the factions."""
    state = history.state
    by_role = {section.role: section for section in status(state)}
    wrote = _quotation(history, 2 * _LONGEST_QUOTATION)
    title = [row(strong(state.bookmark.scene))] if state.section == "scene" else []
    rolled = [row(each.news.text) for each in state.news[-1:] if each.news.kind == TRY]
    told = [*wrote.rows, *title] if state.bookmark.scene_is_empty else [*title, *wrote.rows]
    scene = Section("Last scene", [*told, *rolled], max(wrote.weight, LEADING))
    own = ("threads", "hooks", "clocks", *([] if state.realm.factions else ["people"]))
    sides = (
        it for role in ("conflicts", "factions") if role in by_role for it in by_role[role].rows
    )
    lines = [replace(each, most_lines=1) for each in (*_changed(state).rows, *sides)]
    return [
        by_role["hero"],
        scene,
        *(replace(by_role[role], weight=6) for role in own if role in by_role),
        Section("Factions" if state.realm.factions else "Changed", lines[:_FACTION_LINES], LEADING),
    ]


def _changed(state: State) -> Section:
    """Returns the news that still weighs most: the starred first, and then the latest."""
    told = [each for each in reversed(state.news) if each.weight >= NOTABLE]
    starred = [each for each in told if each.starred][:_MOST_STARS]
    rest = [each for each in told if not each.starred]
    weightiest = nlargest(_MOST_NEWS, rest, lambda each: each.weight + _FADING * each.turn)
    told = [*starred, *(each for each in rest if each in weightiest)][:_MOST_NEWS]
    rows = []
    for each in told:
        text = f"★ {each.news.text}" if each.starred else each.news.text
        rows.append(row(text, quiet(f" (turn {each.turn})" if each.turn else "")))
    return Section("Changed", rows, weight=7, role="news")


def _quotation(history: History, length: int) -> Section:
    def is_regnals(words: str) -> bool:
        entries = history.session.live.values()
        return any(words in each.passage and words not in each.line for each in entries)

    try:
        words = last_words(history.folder, history.session.number, is_regnals)
    except (Refusal, OSError) as error:
        return Section("You wrote", [row(Span(explained(error), "warn"))], ESSENTIAL)
    quoted = Span(last_sentences(words, length), "story")
    return Section("You wrote", [row(quoted)] if words else [], weight=3)
