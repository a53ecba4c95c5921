"""The recap and the status."""

from datetime import datetime

from msgspec.structs import replace

from regnal.campaign.history import History
from regnal.dialogue.reply import Screen
from regnal.engine.question import Question
from regnal.engine.rulebook import Section
from regnal.engine.state import State
from regnal.journal.search import last_words
from regnal.systems import RULEBOOK
from regnal.systems.factions.standing import last_turns, where
from regnal.systems.story.events import Bookmark
from regnal.text.refusal import Refusal, explained
from regnal.text.rows import BLANK, Row, Span, heading, lay_out, quiet, row, spans, strong
from regnal.text.words import counted

LABEL_WIDTH = 11
PROMPT_LINES = 4  # the question, the typed line and the status bar
FEWEST_LINES = 20
_LONGEST_QUOTATION = 130
_MOST_LINES = 4  # for one row
_FURTHER = "In full: /status, /dossier NAME, /search WORDS."
# When rows must go, these sections keep more of theirs.
_WEIGHTS = {"At war": 4, "Factions": 6, "Your note": 100, "Stopped at": 100, "Next": 100}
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


def _title(history: History) -> Row:
    number, title = history.session.number, history.state[Bookmark].title
    session = title if title == f"Session {number}" else f"Session {number}: {title}"
    return heading(f"{history.name} · {session} · {where(history.state)}")


def _sections(state: State) -> list[Section]:
    return [each for system in RULEBOOK.systems if system.status for each in system.status(state)]


def _labelled(section: Section, allowances: list[int] | None = None) -> list[Row]:
    return [
        Row(
            (quiet(f"{'' if index else section.title:<{LABEL_WIDTH}}"), *each.parts),
            hang=LABEL_WIDTH + 2,
            most_lines=allowances[index] if allowances else None,
        )
        for index, each in enumerate(
            section.rows if allowances is None else section.rows[: len(allowances)]
        )
    ]


def full_status(history: History) -> list[Row]:
    settings = Section(
        "Settings", [row(f"{name} is on") for name in sorted(history.state.settings)]
    )
    page = Section("Journal", [row(str(history.folder.page(history.session.number)))])
    sections = [*_sections(history.state), settings, page]
    return [_title(history), *(each for section in sections for each in _labelled(section))]


def recap(history: History, question: Question, now: datetime, screen: Screen) -> list[Row]:
    state, played = history.state, history.last_played
    bookmark = state[Bookmark]
    note = bookmark.reminder if bookmark.reminder_line == state.lines else ""
    stopped = [each for each in (*question.about, *question.so_far) if each != BLANK]
    sections = [
        Section("Your note", [row(strong(note))] if note else []),
        Section("Lately", last_turns(state)),
        Section("You wrote", _quotation(history)),
        *(section for section in _sections(state) if section.in_recap),
        Section("Stopped at", stopped),
        Section("Next", [row(strong(question.text), " " * bool(question.text), question.how)]),
    ]
    sections = [section for section in sections if section.rows]
    room = max(FEWEST_LINES, screen.height - PROMPT_LINES) - 3
    allowances = _share_out(sections, room, screen.width)
    left_out = ", ".join(
        f"{section.title} ({len(section.rows) - len(lines)} more)"
        for section, lines in zip(sections, allowances, strict=True)
        if len(lines) < len(section.rows) and section.title != "Lately"
    )
    more = f"/status has the rest: {left_out}" if left_out else _FURTHER
    return [
        replace(_title(history), most_lines=1),
        row(quiet(f"Last played {ago(played, now)}, on {played.day} {played:%B %Y}.")),
        *(each for pair in zip(sections, allowances, strict=True) for each in _labelled(*pair)),
        row(quiet(more), most_lines=1),
    ]


def _quotation(history: History) -> list[Row]:
    try:
        words = last_words(history.folder, history.session.number)
    except (Refusal, OSError) as error:
        return [row(Span(explained(error), "warn"))]
    if len(words) > _LONGEST_QUOTATION:
        words = "…" + words[-_LONGEST_QUOTATION:].split(" ", 1)[-1]
    return [row(Span(words, "story"))] if words else []


def _warns(section: Section) -> bool:
    return any(span.style == "warn" for span in spans(section.rows[0].parts))


def _share_out(sections: list[Section], room: int, width: int) -> list[list[int]]:
    """For each section, the lines allowed to each of its rows that is shown."""
    whole = [section.title in ("Your note", "Next") or _warns(section) for section in sections]
    needs = [
        [len(list(lay_out([each], width))) for each in _labelled(s, [_MOST_LINES] * room)]
        for s in sections
    ]
    allowed = [
        [need if entire else 1 for need in section]
        for section, entire in zip(needs, whole, strict=True)
    ]
    while sum(map(sum, allowed)) > room:
        crowding = [
            (len(lines) - 0.9) / _WEIGHTS.get(section.title, 1)
            for section, lines in zip(sections, allowed, strict=True)
        ]
        allowed[crowding.index(max(crowding))].pop()
    spare = room - sum(map(sum, allowed))
    for lines in (2, 3):
        for section_needs, section_allowed in zip(reversed(needs), reversed(allowed), strict=True):
            for index, allowance in enumerate(section_allowed):
                if spare > 0 and allowance < lines <= section_needs[index]:
                    section_allowed[index] += 1
                    spare -= 1
    return allowed
