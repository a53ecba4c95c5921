"""Reads a folder of notes, decides which to take, and follows the links between them."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path, PurePath
from typing import Any

from regnal.importer.body import OPENS_WITH_LINK
from regnal.importer.note import VaultNote, entries_of, read_note, without_notion_id
from regnal.importer.sessions import sessions_in_order
from regnal.state.roster import LONGEST_NAME
from regnal.tables.files import NOTES, read_text, visible_files
from regnal.tables.note_syntax import words
from regnal.tables.vocabulary import Field, Kind, Vocabulary, word_key
from regnal.text import obsidian
from regnal.text.matching import name_key
from regnal.text.refusal import Refusal
from regnal.text.words import clean, quoted, shorten

MOST_NOTES = 20_000
MOST_FILES = 100_000
LARGEST_NOTE = 1_000_000
_REMARK = re.compile(r" \([^()]*\)$")
_BEFORE_A_PART = re.compile(r" [-–—] | \(|[-_ ]")
_AFTER_THE_LINKS = re.compile(r"(\]\]|\.md\)) (?!(?:and |& |/ )?(?:the )?\[).*")
_AND = re.compile(r"(?:\band|&) ")
Progress = Callable[[Sequence[Any], str], Iterable[Any]]  # iterates, showing progress under a label


class Vault:
    """The notes in a folder. With `private`, those marked private are taken too."""

    def __init__(
        self, folder: Path, vocabulary: Vocabulary, progress: Progress, *, private: bool
    ) -> None:
        self.folder, self.vocabulary = folder, vocabulary
        self.pictures: list[PurePath] = []
        self.marked_private: list[VaultNote] = []
        self.kept_private: list[str] = []  # sessions that have private passages
        self.left: dict[str, list[str]] = defaultdict(list)  # what was left out, by the reason
        self.warnings: list[str] = []
        self.takes_private = private
        self._by_name: dict[tuple[Kind | None, str], list[VaultNote]] = defaultdict(list)
        paths = self._paths(folder)
        # `Factions` may be imported by itself, but a whole vault may well be called `Journal`.
        outer = [folder.name] if all(path.parent == folder for path in paths) else []
        notes = []
        for path in progress(paths, "Notes"):
            if note := self._read(path, path.relative_to(folder), outer):
                notes.append(note)
        sessions = [note for note in notes if note.kind == "session"]
        self.sessions = sessions_in_order(sessions, vocabulary, self.warn)
        self.things = self._without_parts([note for note in notes if note.kind != "session"])
        self._index()

    def is_held_back(self, path: PurePath) -> bool:
        """Whether the file is in a private folder, and so not to be taken."""
        folders = map(without_notion_id, path.parent.parts)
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
        """Returns the note, or None if it is left out."""
        vocabulary, inner = self.vocabulary, [*map(without_notion_id, path.parent.parts)]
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
        folders = [*map(without_notion_id, outer), *inner]
        kinds = ("session" if x in vocabulary.blogs else vocabulary.kind(x) for x in folders[::-1])
        kind = next(filter(None, kinds), None)
        if not kind and any(name in vocabulary.stories for name in folders):
            kind = "session"
        note = read_note(path, text, kind, vocabulary)
        for message in note.warnings:
            self.warn(path, message)
        if reason := self._why_left_out(note, folders):
            self.left[reason].append(note.key)
            return None
        if note.why_private:
            self.marked_private.append(note)
            if not self.takes_private:
                return None
        note.name = shorten(note.name, LONGEST_NAME - len(f" ({MOST_NOTES})"))
        return note

    def _why_left_out(self, note: VaultNote, folders: list[str]) -> str:
        stem, vocabulary = note.stem, self.vocabulary
        if note.is_drawing:
            return "Drawings and boards"
        if self._is_index(note, folders):
            return "Indexes of folders"
        if note.kind in (None, "other") or not note.name:
            return "No faction, character, place or session"
        if note.kind in ("thread", "clock"):
            return "Finished threads and clocks" if note.is_marked(vocabulary.finished) else ""
        if note.kind == "faction" and note.is_marked(vocabulary.destroyed):
            return "Factions that are no more"
        last = stem.rpartition(" ")[2]
        is_plural = last.lower().endswith("s") and vocabulary.kind(last) == note.kind != "session"
        if is_plural and word_key(last) in map(word_key, folders) and not note.fields["type"]:
            return f"Lists of {note.kind}s (give each a note of its own)"
        return ""

    def _is_index(self, note: VaultNote, folders: list[str]) -> bool:
        """Whether it indexes a folder, like `Factions/Factions.md` but not `Varn/Varn.md`."""
        stem, vocabulary = note.stem, self.vocabulary
        types = note.fields["type"] + note.fields["category"]
        if any(map(vocabulary.type, types)) or stem[-1:].isdigit():
            return False
        if stem.rpartition(" ")[2] in vocabulary.indexes:
            is_page = stem == "index" and note.fields["date"]  # in Hugo, named by its folder
            return not is_page or any(map(self._holds_notes, folders[-1:]))
        is_folders_own = [word_key(stem)] == [word_key(name) for name in folders[-1:]]
        says_nothing = not note.description and not any(note.fields.values())
        return is_folders_own and (says_nothing or self._holds_notes(stem))

    def _holds_notes(self, folder: str) -> bool:
        vocabulary = self.vocabulary
        holds_sessions = folder in vocabulary.stories or folder in vocabulary.blogs
        return holds_sessions or bool(vocabulary.kind(folder))

    def _without_parts(self, notes: list[VaultNote]) -> list[VaultNote]:
        """Adds the fields of `Oda - Gear` to `Oda`, and warns of any other name of that shape."""
        by_stem, wholes = {(note.kind, name_key(note.stem)): note for note in notes}, []
        for note in notes:
            stem = note.stem
            splits = [(stem[: x.start()], stem[x.end() :]) for x in _BEFORE_A_PART.finditer(stem)]
            splits.append((without_notion_id(note.path.parent.name), stem))
            beside = [
                (x, part)
                for name, part in splits
                if (x := by_stem.get((note.kind, name_key(name))))
            ]
            whole = next((x for x, part in beside if part in self.vocabulary.parts), note)
            if whole is not note and not note.fields["type"]:
                self.left["Parts of another note"].append(note.key)
                whole.properties += note.properties
                for field in whole.fields.keys() - {"name", "aliases"}:
                    whole.fields[field] = whole.fields[field] or note.fields[field]
                continue
            for other, part in beside:
                if note.kind != "place" and stem.endswith(f" - {part}"):
                    doubt = f"it is taken as a {note.kind}, though it may be a part of {other.stem}"
                    self.warn(note.path, f"{doubt}; if so, give it the field `type: other`")
            wholes.append(note)
        return wholes

    def _index(self) -> None:
        taken = {(note.kind, name_key(note.name)): note for note in reversed(self.things)}
        numbers: dict[PurePath, Iterator[int]] = defaultdict(lambda: count(2))
        for note in self.things:
            for name in {*map(_key, (note.stem, note.name, *aliases(note)))}:
                self._by_name[note.kind, name].append(note)
            if (first := taken[note.kind, name_key(note.name)]) is not note:
                while taken.setdefault((note.kind, name_key(note.name)), note) is not note:
                    note.name = f"{first.name} ({next(numbers[first.path])})"
                self.warn(note.path, f"{first.path.as_posix()} has its name, so it is {note.name}")

    def linked(self, note: VaultNote, field: Field, kind: Kind) -> list[VaultNote]:
        return [other for other, _ in self.linked_with_remarks(note, field, kind)]

    def linked_with_remarks(
        self, note: VaultNote, field: Field, kind: Kind
    ) -> Iterator[tuple[VaultNote, list[str]]]:
        """Yields each note that the field names, with the words in brackets after its name."""

        def is_name(text: str) -> bool:
            return (kind, _key(text)) in self._by_name

        def names_in(text: str) -> list[str]:
            return [text] if is_name(text) else [*filter(None, map(str.strip, _AND.split(text)))]

        for value in note.fields[field]:
            # A whole name may have a comma, brackets or an `and` of its own.
            for number, entry in enumerate([value] if is_name(value) else entries_of(value)):
                if number and obsidian.link_targets(entry) and not OPENS_WITH_LINK.match(entry):
                    break  # it goes on as a sentence, as in `[[Dara]], widow of [[Egon]]`
                remark = None if is_name(entry) else _REMARK.search(entry)
                entry = entry[: remark.start()] if remark else entry
                remarks = re.split("[,;/]", remark[0]) if remark else []
                if any(map(self.vocabulary.rules_out, remarks)):
                    self.left["Links marked as private or past, in"].append(note.key)
                    continue
                linked = obsidian.link_targets(_AFTER_THE_LINKS.sub(r"\1", entry))
                for target in linked or names_in(words(entry)):
                    found = self._notes_at(target, kind, note)
                    link = f"{quoted(target)} in {note.path.as_posix()}"
                    if len(found) != 1:
                        fault = "could mean several notes" if found else f"reach no {kind}"
                        self.left[f"Links that {fault}"].append(link)
                    elif found[0] is not note:
                        yield found[0], remarks

    def _notes_at(self, target: str, kind: Kind, source: VaultNote) -> list[VaultNote]:
        """Returns the notes that a link may mean, preferring its path, then the source's folder."""
        name = _key(obsidian.note_name(target))
        found = self._by_name.get((kind, name)) or self._by_name.get((kind, _key(target)), [])
        if len(found) > 1:
            path = "/" + name_key(target.partition("#")[0]).lstrip("./").removesuffix(".md")
            found = [each for each in found if _link_path(each).endswith(path)] or found
            found = [each for each in found if each.path.parent == source.path.parent] or found
        return found


def _key(name: str) -> str:
    return name_key(name).removeprefix("the ").rstrip(".")


def _link_path(note: VaultNote) -> str:
    return name_key(without_notion_id(f"/{note.path.with_suffix('').as_posix()}"))


def aliases(note: VaultNote) -> list[str]:
    values = note.fields["aliases"]
    names = map(words, values if len(values) > 1 else note.entries("aliases"))
    return [name for name in names if 0 < len(name) <= LONGEST_NAME]
