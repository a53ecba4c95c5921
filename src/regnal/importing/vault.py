"""Reading a folder: which notes count, in what order, and where their links lead."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import count, islice
from pathlib import Path, PurePath
from typing import Any

from regnal.engine.roster import LONGEST_NAME
from regnal.importing.note import Note, entries_of, read_note
from regnal.importing.vocabulary import Field, Kind, Vocabulary, word_key
from regnal.tables.folders import visible_files
from regnal.tables.note_syntax import words
from regnal.tables.reading import NOTES, read_text
from regnal.text import obsidian
from regnal.text.matching import name_key
from regnal.text.refusal import Refusal
from regnal.text.words import clean, quoted, shorten

MOST_NOTES = 20_000
MOST_FILES = 100_000
LARGEST_NOTE = 1_000_000
_REMARK = re.compile(r" \([^()]*\)$")
Progress = Callable[[Sequence[Any], str], Iterable[Any]]  # goes through them under a label


class Vault:
    def __init__(self, folder: Path, vocabulary: Vocabulary, progress: Progress) -> None:
        self.things: list[Note] = []  # factions, characters and places, each under its own name
        self.sessions: list[Note] = []
        self.left: dict[str, list[str]] = defaultdict(list)  # by the reason
        self.warnings: list[str] = []
        self._vocabulary = vocabulary
        self._called: dict[tuple[Kind | None, str], list[Note]] = defaultdict(list)
        paths = self._paths(folder)
        # `Factions` may be imported by itself, but a whole vault may well be called `Journal`.
        outer = [folder.name] if all(path.parent == folder for path in paths) else []
        for path in progress(paths, "Notes"):
            self._read(path, path.relative_to(folder), outer)
        self.sessions = _in_order(self.sessions)
        self._index()

    def warn(self, path: PurePath, message: str) -> None:
        self.warnings.append(clean(f"{path.as_posix()}: {message}."))

    def _paths(self, folder: Path) -> list[Path]:
        if not folder.is_dir():
            raise Refusal(f"{folder} is not a folder; name the one that holds your notes.")

        def unreadable(error: OSError) -> None:
            self.warn(Path(error.filename), f"it cannot be read ({error.strerror})")

        files = visible_files(folder, unreadable)
        notes = (path for path in islice(files, MOST_FILES) if path.suffix.lower() in NOTES)
        paths = list(islice(notes, MOST_NOTES + 1))
        if len(paths) > MOST_NOTES or next(files, None):
            raise Refusal(
                f"An import takes up to {MOST_NOTES:,} notes among {MOST_FILES:,} files, and "
                f"{folder} has more; name a folder within it."
            )
        if not paths:
            raise Refusal(f"There is no Markdown note in {folder}; name the folder that has them.")
        return sorted(paths)

    def _read(self, file: Path, path: PurePath, outer: list[str]) -> None:
        vocabulary, folders = self._vocabulary, [*outer, *path.parent.parts]
        if any(map(vocabulary.is_template, [*path.parent.parts, path.stem])):
            self.left["Templates"].append(path.as_posix())
            return
        try:
            if not file.is_file() or file.stat().st_size > LARGEST_NOTE:
                self.warn(path, f"it is no file of up to {LARGEST_NOTE // 10**6} MB, so was left")
                return
            text = read_text(file)
        except OSError as error:
            self.warn(path, f"it cannot be read ({error.strerror})")
            return
        by_folder = next(filter(None, map(vocabulary.kind, reversed(folders))), None)
        note = read_note(path, text, by_folder, vocabulary)
        for message in note.warnings:
            self.warn(path, message)
        if self._is_index(note, folders):
            self.left["Indexes of folders"].append(path.as_posix())
        elif note.kind in (None, "other") or not note.name:
            self.left["No faction, character, place or session"].append(path.as_posix())
        else:
            note.name = shorten(note.name, LONGEST_NAME - len(f" ({MOST_NOTES})"))
            (self.sessions if note.kind == "session" else self.things).append(note)

    def _is_index(self, note: Note, folders: list[str]) -> bool:
        """`Factions/Factions.md` is one, but `House Varn/House Varn.md` is about its subject."""
        stem, vocabulary = note.path.stem, self._vocabulary
        if any(map(vocabulary.kind, note.fields["type"])) or stem[-1:].isdigit():
            return False
        if word_key(stem.rpartition(" ")[2]) in vocabulary.indexes:
            return True
        is_folders_own = [word_key(stem)] == [word_key(name) for name in folders[-1:]]
        says_nothing = not note.description and not any(note.fields.values())
        return is_folders_own and (says_nothing or bool(vocabulary.kind(stem)))

    def _index(self) -> None:
        taken = {(note.kind, name_key(note.name)): note for note in reversed(self.things)}
        numbers: dict[PurePath, Iterator[int]] = defaultdict(lambda: count(2))
        for note in self.things:
            for name in {*map(name_key, (note.path.stem, note.name, *aliases(note)))}:
                self._called[note.kind, name].append(note)
            if (first := taken[note.kind, name_key(note.name)]) is not note:
                while taken.setdefault((note.kind, name_key(note.name)), note) is not note:
                    note.name = f"{first.name} ({next(numbers[first.path])})"
                self.warn(note.path, f"{first.path.as_posix()} has its name, so it is {note.name}")

    def linked(self, note: Note, field: Field, kind: Kind) -> Iterator[Note]:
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

    def _reached(self, target: str, kind: Kind, source: Note) -> list[Note]:
        """Of several, the one at that path, else of that file name, else beside the link."""
        name = name_key(obsidian.note_name(target))
        found = self._called.get((kind, name)) or self._called.get((kind, name_key(target)), [])
        if len(found) > 1:
            path = "/" + name_key(target.partition("#")[0]).lstrip("./").removesuffix(".md")
            found = [
                each
                for each in found
                if name_key(f"/{each.path.with_suffix('').as_posix()}").endswith(path)
            ] or found
            found = [each for each in found if each.path.parent == source.path.parent] or found
        return found


def aliases(note: Note) -> list[str]:
    values = note.fields["aliases"]
    names = map(words, values if len(values) > 1 else note.entries("aliases"))
    return [name for name in names if 0 < len(name) <= LONGEST_NAME]


def date_of(note: Note) -> date | None:
    """Only year-month-day, since 01/02 is two different days."""
    for text in (*note.fields["date"], note.path.stem):
        if found := re.search(r"(?<!\d)(\d{4})[-./_](\d\d?)[-./_](\d\d?)(?!\d)", text):
            with suppress(ValueError):
                return date(*map(int, found.groups()))
    return None


def _in_order(sessions: list[Note]) -> list[Note]:
    """By date if all have one, else by number; folder by folder if the numbers begin again."""

    def numbers(text: str) -> list[int]:
        return [int(each) for each in re.findall(r"\d{1,9}", text)]

    def number(note: Note) -> list[int]:
        texts = (*note.fields["number"], note.path.stem, note.name)
        return next(filter(None, map(numbers, texts)), [])

    ordered = sorted(sessions, key=number)
    firsts = {(note.path.parent, *number(note)[:1]) for note in sessions if number(note)}
    if len(firsts) > len({first[1:] for first in firsts}):
        ordered.sort(key=lambda note: (numbers(str(note.path.parent)), note.path.parent))
    if all(map(date_of, sessions)):
        ordered.sort(key=lambda note: date_of(note) or date.min)
    return ordered
