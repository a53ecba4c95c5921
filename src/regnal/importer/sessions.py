"""Works out the date, title and order of a vault's sessions."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from itertools import pairwise
from pathlib import PurePath

from msgspec import Struct

from regnal.importer.note import VaultNote
from regnal.tables.vocabulary import Vocabulary
from regnal.text.words import quoted

_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_NAMED = r"(?P<name>[^\W\d_]{3,12})\.?"
_TIME = r"(?:[T _]\d\d[:.-]?\d\d(?:[:.-]?\d\d)?)?"
_DATES = [
    re.compile(rf"(?<!\d){form}{_TIME}(?!\d)")
    for form in (
        r"(?P<year>\d{4})[-./_ ](?P<month>\d\d?)[-./_ ](?P<day>\d\d?)",
        r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
        r"(?P<first>\d\d?)[-/_](?P<second>\d\d?)[-/_](?P<year>\d{4})",
        rf"{_NAMED} {_DAY},? (?P<year>\d{{4}})",
        rf"{_DAY}[ -](?:of )?{_NAMED},?[ -](?P<year>\d{{4}})",
    )
]


class VaultSession(Struct):
    note: VaultNote
    title: str
    day: date | None
    number: list[int]  # as its owner counts, such as [2, 5] for "Arc 2, part 5"


def sessions_in_order(
    notes: list[VaultNote], vocabulary: Vocabulary, warn: Callable[[PurePath, str], None]
) -> list[VaultSession]:
    written = [_written_date(note, vocabulary) for note in notes]
    # One date such as 26/06/2024 shows how its owner writes them all.
    orders = {order for _, readings in written if len(readings) == 1 for order in readings}
    sessions = []
    for note, (text, readings) in zip(notes, written, strict=True):
        days = {readings[each] for each in orders & readings.keys()} or set(readings.values())
        if len(days) > 1:
            either = " or ".join(map(str, sorted(days)))
            warn(note.path, f"{quoted(text)} is ambiguous, so it has no date; write {either}")
        elif text and not days:
            warn(note.path, f"{quoted(text)} was not read as a date; write it like 2024-03-04")
        day = days.pop() if len(days) == 1 else None
        sessions.append(VaultSession(note, _title(note), day, _number(note, vocabulary)))
    ordered = _ordered(sessions)
    zeros = [each for each in sessions if each.number[:1] == [0]]

    def place(session: VaultSession) -> int:
        """Returns -2 for the only session 0, -1 for a prologue, 1 for an epilogue, or else 0."""
        if len(zeros) == 1 and zeros[0] is session:
            return -2
        first_words = re.findall(r"[^\W\d]+", re.sub(r"(?i)^the ", "", session.title))[:1]
        word = "" if session.number else "".join(first_words)
        return (word in vocabulary.lasts) - (word in vocabulary.firsts)

    ordered.sort(key=place)
    for earlier, later in pairwise(each for each in ordered if each.day):
        if earlier.day and later.day and later.day < earlier.day:
            step = f"its date, {later.day}, is before that of {earlier.title}"
            warn(later.note.path, f"{step}; the sessions go by their numbers")
    return ordered


def _written_date(note: VaultNote, vocabulary: Vocabulary) -> tuple[str, dict[str, date]]:
    """Returns the date as written, and its value in each order of day and month that fits."""
    for text in (*note.fields["date"], note.stem, note.name, *note.fields["created"]):
        for found in (each for pattern in _DATES for each in pattern.finditer(text)):
            part = found.groupdict()
            if "first" in part:
                a, b = part["first"], part["second"]
                orders = {"day first": (b, a), "month first": (a, b)}
            else:
                named = part.get("month") or vocabulary.month(part["name"])
                orders = {"plain": (named, part["day"])}
            readings = {}
            for order, (month, day) in orders.items():
                with suppress(ValueError):
                    readings[order] = date(int(part["year"]), int(month or 0), int(day))
            if readings:
                return found[0], readings
    return next(iter(note.fields["date"]), ""), {}


def _numbers(text: str) -> list[int]:
    for pattern in _DATES:
        text = pattern.sub("", text)
    return [int(each) for each in re.findall(r"\d{1,9}", text)]


def _number(note: VaultNote, vocabulary: Vocabulary) -> list[int]:
    noun, word, *_ = *re.findall(r"[^\W_]+", note.name.lower()), "", ""
    is_counted = noun in vocabulary.stories or vocabulary.kind(noun) == "session"
    in_words = [vocabulary.numbers[word]] if is_counted and word in vocabulary.numbers else []
    texts = (*note.fields["number"], note.stem, note.name)
    return next(filter(None, map(_numbers, texts)), in_words)


def _title(note: VaultNote) -> str:
    """Returns the title. `03 - The Mill` becomes `Session 3: The Mill`, to avoid two numbers."""
    found = re.fullmatch(r"#?(\d{1,3})(?: ?[-–—:._] ?(\D.*))?", note.name)
    if not found:
        return note.name
    return f"Session {int(found[1])}" + (f": {found[2].strip()}" if found[2] else "")


def _ordered(sessions: list[VaultSession]) -> list[VaultSession]:
    """Sorts by number if every dated session has one, else by date. The rest come last."""

    def folder(session: VaultSession) -> tuple[list[int], PurePath]:
        return _numbers(str(session.note.path.parent)), session.note.path.parent

    ordered = sorted(sessions, key=lambda each: (each.number, each.day or date.max))
    numbered = [each for each in sessions if each.number]
    firsts = {(each.note.path.parent, each.number[0]) for each in numbered}
    if len(firsts) > len({number for _, number in firsts}):  # each folder counts afresh
        ordered.sort(key=folder)
    ordered.sort(key=lambda each: not each.number)
    repeats = len({tuple(each.number) for each in numbered}) < len(numbered)
    lacks_numbers = any(each.day and not each.number for each in sessions)
    if lacks_numbers or (repeats and all(each.day for each in numbered)):
        ordered.sort(key=lambda each: each.day or date.max)
    return ordered
