"""The day, title and order of a vault's sessions."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import count, islice, pairwise
from pathlib import Path, PurePath
from typing import Any

from msgspec import Struct

from regnal.importer.note import VaultNote, entries_of, read_note, without_id
from regnal.state.roster import LONGEST_NAME
from regnal.tables.content import visible_files
from regnal.tables.files import NOTES, read_text
from regnal.tables.note_syntax import words
from regnal.tables.vocabulary import Field, Kind, Vocabulary, word_key
from regnal.text import obsidian
from regnal.text.matching import name_key
from regnal.text.refusal import Refusal
from regnal.text.words import clean, quoted, shorten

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
MOST_NOTES = 20_000
MOST_FILES = 100_000
LARGEST_NOTE = 1_000_000
_REMARK = re.compile(r" \([^()]*\)$")
_PART = re.compile(r"(.+?)(?: [-–—] | \(|_| (?=\w+$))(.+?)\)?")
Progress = Callable[[Sequence[Any], str], Iterable[Any]]  # goes through them under a label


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
        sessions.append(VaultSession(note, _title(note), day, _number(note)))
    ordered = _ordered(sessions)
    for earlier, later in pairwise(each for each in ordered if each.day):
        if earlier.day and later.day and later.day < earlier.day:
            step = f"its date, {later.day}, is before that of {earlier.title}"
            warn(later.note.path, f"{step}; the sessions go by their numbers")
    return ordered


def _written_date(note: VaultNote, vocabulary: Vocabulary) -> tuple[str, dict[str, date]]:
    """The date as written, and the day that it is in each order of day and month that fits."""
    for text in (*note.fields["date"], note.stem, note.name, *note.fields["created"]):
        for found in (each for pattern in _DATES for each in pattern.finditer(text)):
            part = found.groupdict()
            if "first" in part:
                a, b = part["first"], part["second"]
                orders = {"day first": (b, a), "month first": (a, b)}
            else:
                orders = {
                    "plain": (part.get("month") or vocabulary.month(part["name"]), part["day"])
                }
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


def _number(note: VaultNote) -> list[int]:
    return next(filter(None, map(_numbers, (*note.fields["number"], note.stem, note.name))), [])


def _title(note: VaultNote) -> str:
    """`03 - The Mill` becomes `Session 3: The Mill`, so that no second number is put before it."""
    found = re.fullmatch(r"#?(\d{1,3})(?: ?[-–—:._] ?(\D.*))?", note.name)
    if not found:
        return note.name
    return f"Session {int(found[1])}" + (f": {found[2].strip()}" if found[2] else "")


def _ordered(sessions: list[VaultSession]) -> list[VaultSession]:
    """By number if all that have a date have a number too; else by date. The rest come last."""

    def folder(session: VaultSession) -> tuple[list[int], PurePath]:
        return _numbers(str(session.note.path.parent)), session.note.path.parent

    ordered = sorted(sessions, key=lambda each: (each.number, each.day or date.max))
    numbered = [each for each in sessions if each.number]
    firsts = {(each.note.path.parent, each.number[0]) for each in numbered}
    if len(firsts) > len({number for _, number in firsts}):  # each folder counts afresh
        ordered.sort(key=folder)
    ordered.sort(key=lambda each: not each.number)
    repeats = len({tuple(each.number) for each in numbered}) < len(numbered)
    if any(each.day and not each.number for each in sessions) or (
        repeats and all(each.day for each in numbered)
    ):
        ordered.sort(key=lambda each: each.day or date.max)
    return ordered


class Vault:
    """With `private`, notes that are marked private are taken like any other."""

    def __init__(
        self, folder: Path, vocabulary: Vocabulary, progress: Progress, *, private: bool
    ) -> None:
        self.folder, self.vocabulary = folder, vocabulary
        self.pictures: list[PurePath] = []
        self.marked_private: list[VaultNote] = []
        self.kept_private: list[str] = []  # sessions that have private passages
        self.left: dict[str, list[str]] = defaultdict(list)  # by the reason
        self.warnings: list[str] = []
        self.takes_private = private
        self._called: dict[tuple[Kind | None, str], list[VaultNote]] = defaultdict(list)
        paths = self._paths(folder)
        # `Factions` may be imported by itself, but a whole vault may well be called `Journal`.
        outer = [folder.name] if all(path.parent == folder for path in paths) else []
        read = (
            self._read(path, path.relative_to(folder), outer) for path in progress(paths, "Notes")
        )
        notes = list(filter(None, read))
        sessions = [note for note in notes if note.kind == "session"]
        self.sessions = sessions_in_order(sessions, vocabulary, self.warn)
        self.things = self._without_parts([note for note in notes if note.kind != "session"])
        self._index()

    def is_held_back(self, path: PurePath) -> bool:
        """Whether the file is in a private folder, and so not to be taken."""
        folders = map(without_id, path.parent.parts)
        return not self.takes_private and any(map(self.vocabulary.is_private_folder, folders))

    def warn(self, path: PurePath, message: str) -> None:
        self.warnings.append(clean(f"{path.as_posix()}: {message}."))

    def _paths(self, folder: Path) -> list[Path]:
        if not folder.is_dir():
            raise Refusal(f"{folder} is not a folder; name the one that holds your notes.")

        def unreadable(error: OSError) -> None:
            self.warn(Path(error.filename), f"it cannot be read ({error.strerror})")

        files = visible_files(folder, unreadable)
        paths = []
        for path in islice(files, MOST_FILES):
            if path.suffix.lower() in NOTES:
                paths.append(path)
            elif path.suffix.lower() in obsidian.PICTURE_SUFFIXES:
                self.pictures.append(path.relative_to(folder))
        if len(paths) > MOST_NOTES or next(files, None):
            raise Refusal(
                f"An import takes up to {MOST_NOTES:,} notes among {MOST_FILES:,} files, and "
                f"{folder} has more; name a folder within it."
            )
        if not paths:
            raise Refusal(f"There is no Markdown note in {folder}; name the folder that has them.")
        # A link to one of the notes would be that note again, and in another folder.
        real = {os.path.realpath(path) for path in paths if not path.is_symlink()}
        return sorted(x for x in paths if not x.is_symlink() or os.path.realpath(x) not in real)

    def _read(self, file: Path, path: PurePath, outer: list[str]) -> VaultNote | None:
        """The note, unless it is left out."""
        vocabulary, inner = self.vocabulary, [*map(without_id, path.parent.parts)]
        is_template = any(map(vocabulary.is_template, [*inner, path.stem]))
        if is_template or any(name in vocabulary.copies for name in inner):
            self.left["Templates" if is_template else "Backups"].append(path.as_posix())
            return None
        try:
            if not file.is_file() or file.stat().st_size > LARGEST_NOTE:
                self.warn(path, f"it is no file of up to {LARGEST_NOTE // 10**6} MB, so was left")
                return None
            text = read_text(file)
        except OSError as error:
            self.warn(path, f"it cannot be read ({error.strerror})")
            return None
        folders = [*map(without_id, outer), *inner]
        kinds = ("session" if x in vocabulary.blogs else vocabulary.kind(x) for x in folders[::-1])
        note = read_note(path, text, next(filter(None, kinds), None), vocabulary)
        for message in note.warnings:
            self.warn(path, message)
        if reason := self._why_left(note, folders):
            self.left[reason].append(note.key)
            return None
        if note.why_private:
            self.marked_private.append(note)
            if not self.takes_private:
                return None
        note.name = shorten(note.name, LONGEST_NAME - len(f" ({MOST_NOTES})"))
        return note

    def _why_left(self, note: VaultNote, folders: list[str]) -> str:
        stem, vocabulary = note.stem, self.vocabulary
        if note.is_drawing:
            return "Drawings and boards"
        if self._is_index(note, folders):
            return "Indexes of folders"
        if note.kind in (None, "other") or not note.name:
            return "No faction, character, place or session"
        if note.kind in ("thread", "clock"):
            is_over = any(tag in vocabulary.finished for tag in note.entries("tags"))
            return "Finished threads and clocks" if is_over else ""
        last = stem.rpartition(" ")[2]
        is_plural = last.lower().endswith("s") and vocabulary.kind(last) == note.kind != "session"
        if is_plural and word_key(last) in map(word_key, folders) and not note.fields["type"]:
            return f"Lists of {note.kind}s (give each a note of its own)"
        return ""

    def _is_index(self, note: VaultNote, folders: list[str]) -> bool:
        """`Factions/Factions.md` is one, but `House Varn/House Varn.md` is about its subject."""
        stem, vocabulary = note.stem, self.vocabulary
        types = note.fields["type"] + note.fields["category"]
        if any(map(vocabulary.type, types)) or stem[-1:].isdigit():
            return False
        if stem.rpartition(" ")[2] in vocabulary.indexes:
            return not (stem == "index" and note.fields["date"])  # which is a post, in Hugo
        is_folders_own = [word_key(stem)] == [word_key(name) for name in folders[-1:]]
        says_nothing = not note.description and not any(note.fields.values())
        return is_folders_own and (says_nothing or bool(vocabulary.kind(stem)))

    def _without_parts(self, notes: list[VaultNote]) -> list[VaultNote]:
        """Leaves out `Oda - Gear` beside `Oda`, and warns of any other name of that shape."""
        names, wholes = {(note.kind, name_key(note.stem)) for note in notes}, []
        for note in notes:
            found = _PART.fullmatch(note.stem)
            whole, part = (found[1], found[2]) if found else (note.path.parent.name, note.stem)
            is_beside = (note.kind, name_key(without_id(whole))) in names
            if is_beside and part in self.vocabulary.parts and not note.fields["type"]:
                self.left["Parts of another note"].append(note.key)
                continue
            if is_beside and found and note.kind != "place" and " - " in note.stem:
                doubt = f"it is taken as a {note.kind}, though it may be a part of {whole}"
                self.warn(note.path, f"{doubt}; if so, give it the field `type: other`")
            wholes.append(note)
        return wholes

    def _index(self) -> None:
        taken = {(note.kind, name_key(note.name)): note for note in reversed(self.things)}
        numbers: dict[PurePath, Iterator[int]] = defaultdict(lambda: count(2))
        for note in self.things:
            for name in {*map(name_key, (note.stem, note.name, *aliases(note)))}:
                self._called[note.kind, name].append(note)
            if (first := taken[note.kind, name_key(note.name)]) is not note:
                while taken.setdefault((note.kind, name_key(note.name)), note) is not note:
                    note.name = f"{first.name} ({next(numbers[first.path])})"
                self.warn(note.path, f"{first.path.as_posix()} has its name, so it is {note.name}")

    def linked(self, note: VaultNote, field: Field, kind: Kind) -> Iterator[VaultNote]:
        for value in note.fields[field]:
            # A whole name may have a comma of its own.
            for entry in [value] if (kind, name_key(value)) in self._called else entries_of(value):
                if (kind, name_key(entry)) not in self._called:
                    entry = _REMARK.sub("", entry)
                for target in obsidian.link_targets(entry) or [words(entry)]:
                    found = self._reached(target, kind, note)
                    link = f"{quoted(target)} in {note.path.as_posix()}"
                    if len(found) != 1:
                        fault = "could mean several notes" if found else f"reach no {kind}"
                        self.left[f"Links that {fault}"].append(link)
                    elif found[0] is not note:
                        yield found[0]

    def _reached(self, target: str, kind: Kind, source: VaultNote) -> list[VaultNote]:
        """Of several, the one at that path, else of that file name, else beside the link."""
        name = name_key(obsidian.note_name(target))
        found = self._called.get((kind, name)) or self._called.get((kind, name_key(target)), [])
        if len(found) > 1:
            path = "/" + name_key(target.partition("#")[0]).lstrip("./").removesuffix(".md")
            found = [
                each
                for each in found
                if name_key(without_id(f"/{each.path.with_suffix('').as_posix()}")).endswith(path)
            ] or found
            found = [each for each in found if each.path.parent == source.path.parent] or found
        return found


def aliases(note: VaultNote) -> list[str]:
    values = note.fields["aliases"]
    names = map(words, values if len(values) > 1 else note.entries("aliases"))
    return [name for name in names if 0 < len(name) <= LONGEST_NAME]
