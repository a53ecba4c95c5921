"""Writes linked notes into an Obsidian vault, and keeps what the player has added to them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain, count, groupby
from pathlib import Path, PurePosixPath
from zlib import crc32

import msgspec
from msgspec import Struct

from regnal.campaign.history import History
from regnal.export.files import Files, Output
from regnal.export.job import Job
from regnal.export.maps.drawing import map_svg
from regnal.export.record.record import KINDS, Record
from regnal.export.record.subjects import HistoryLine, Subject, turn_name
from regnal.journal.markdown import at_line_start, yaml_text
from regnal.journal.markdown import escaped_for_obsidian as escaped
from regnal.journal.page import read_page
from regnal.state.model import State
from regnal.storage.disk import replace_whole
from regnal.storage.folder import RESERVED_ON_WINDOWS, folded, slug
from regnal.storage.session_file import SessionFile
from regnal.text.obsidian import FRONT_MATTER
from regnal.text.private import public
from regnal.text.words import one_line

BEGIN = "%% Regnal rewrites this part at each export ({}) %%"
_MARK = re.compile(rb"%% Regnal rewrites this part at each export \((\S+ \d{1,9} \w+)\) %%")
_NOT_IN_NAMES = re.compile(r'[\\/:*?"<>|#^\[\]%]')
_END = "%% End of Regnal's part %%"
_NEXT_FIELD = re.compile(r"\n(?=[^\s-])")


class Written(Struct, omit_defaults=True):
    """A path at which a note was written or found."""

    path: str
    name: str  # of the note's subject, at the time
    inode: int = 0  # the only way to tell a renamed note from a copy of it
    left: int = 0  # the checksum of the player's words, once Regnal's part has been taken out


class Memory(Struct):
    """What `vault.json` holds."""

    campaign: int  # tells it from another of the same name
    lines: set[int] = set()  # the checksum of every line ever written
    notes: dict[str, list[Written]] = {}  # by mark, the latest first
    copies: set[str] = set()


class VaultFiles:
    """Finds the campaign's notes in a vault by the mark in each, and chooses their paths."""

    def __init__(self, history: History, root: Path) -> None:
        self.root = root
        self._file = history.folder.data / "vault.json"
        self.memory = self._recalled(history)
        self._campaign = public(history.name)
        self._names = {0: ("campaign", self._campaign), **_first_names(history)}
        # Hidden folders are skipped, since Obsidian's trash is one.
        walked = (path.relative_to(root).as_posix() for path in root.rglob("*.md"))
        remembered = (each.path for places in self.memory.notes.values() for each in places)
        linked = (path for path in remembered if (root / path).exists())
        self._present = sorted({path for path in walked if "/." not in f"/{path}"}.union(linked))
        self.found: dict[str, Written] = {}  # by mark
        self._placed: dict[str, Written] = {}

    def _recalled(self, history: History) -> Memory:
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(self._file.read_bytes(), type=Memory)
        began = SessionFile.open(history.folder, 1).entries[0].at
        return Memory(crc32(ascii(f"{began} {history.folder.path}").encode()))

    def mark(self, id: int) -> str:
        """Returns a note's mark. An undo frees an id, so it includes the kind and first name."""
        identity = " ".join([str(self.memory.campaign), *self._names[id]])
        return f"{slug(self._campaign)} {id} {crc32(identity.encode()):08x}"

    def find(self, things: dict[int, str]) -> None:
        """Fills `found` with the notes of `things` (names by id), and all written earlier."""
        usual = {self.mark(id): next(self._choices(id, name)) for id, name in things.items()}
        places = {mark: [Written(path, "")] for mark, path in usual.items()} | self.memory.notes
        known = {_file_name(each.path) for each in chain.from_iterable(places.values())}
        inodes = {each.inode for each in chain.from_iterable(places.values())} - {0}
        holders: dict[str, list[str]] = defaultdict(list)
        for path in self._present:
            if _file_name(path) in known or self._inode(path) in inodes:
                holders[self._mark_in(path)].append(path)
        holders.pop("", None)
        for mark, paths in holders.items():
            if note := self._original(places.get(mark, []), paths):
                self.found[mark] = note
                self.memory.copies.update(set(paths) - {note.path})

    def _mark_in(self, path: str) -> str:
        data = (self.root / path).read_bytes() if (self.root / path).is_file() else b""
        if found := _MARK.search(data):
            return found[1].decode(errors="replace")
        left, notes = (path, crc32(data)), self.memory.notes.items() if data else ()
        return next((m for m, places in notes if left in ((x.path, x.left) for x in places)), "")

    def _original(self, earlier: list[Written], paths: list[str]) -> Written | None:
        """Returns the original among files with the same mark, or None if it cannot be told."""
        others = [path for path in paths if path not in self.memory.copies]
        for each in earlier:
            renamed = [path for path in others if each.inode and self._inode(path) == each.inode]
            moved = [path for path in others if _file_name(path) == _file_name(each.path)]
            for candidates in ([path for path in paths if path == each.path], renamed, moved):
                if len(candidates) == 1:
                    return Written(candidates[0], each.name)
        return None

    def _inode(self, path: str) -> int:
        with suppress(OSError):
            return (self.root / path).stat().st_ino
        return 0

    def place(self, things: dict[int, str], deleted: Collection[str]) -> dict[int, str]:
        """Returns a path for each thing's note, by id, that no file of the player's has."""
        ours = {self.found[mark].path for mark in map(self.mark, things) if mark in self.found}
        taken = set(map(folded, set(self._present).difference(ours, deleted)))
        paths: dict[int, str] = {}
        for id, name in things.items():
            if (old := self.found.get(self.mark(id))) and old.name == name:
                paths[id] = old.path
        stems = {folded(PurePosixPath(path).stem) for path in paths.values()}
        for id, name in things.items():
            if id not in paths:
                # A link goes by the name alone, so no two notes share one.
                free = (each for each in self._choices(id, name) if folded(each) not in taken)
                paths[id] = next(p for p in free if folded(PurePosixPath(p).stem) not in stems)
                stems.add(folded(PurePosixPath(paths[id]).stem))
            self._placed[self.mark(id)] = Written(paths[id], name)
        return {id: paths[id] for id in things}

    def _choices(self, id: int, name: str) -> Iterator[str]:
        kind, old = self._names[id][0], self.found.get(self.mark(id))
        folder = PurePosixPath(f"{kind.capitalize()}s" if id else "")
        folder = PurePosixPath(old.path).parent if old else folder
        suffixes = chain(["", f" ({kind})"], (f" ({kind}) {number}" for number in count(2)))
        return (f"{folder / note_name(name)}{suffix}.md" for suffix in suffixes)

    def moves(self) -> list[tuple[str, str]]:
        """Returns the renames that move the notes to their new paths, overwriting none."""
        first, then = [], []
        moving = {
            mark: (self.found[mark], new)
            for mark, new in self._placed.items()
            if mark in self.found and self.found[mark].path != new.path
        }
        wanted = {folded(new.path) for _, new in moving.values()}
        for mark, (old, new) in moving.items():
            if folded(old.path) in wanted - {folded(new.path)}:  # as when two swap names
                stem, present = old.path.removesuffix(".md"), set(map(folded, self._present))
                spares = (f"{stem} {number}.md" for number in count(1))
                spare = next(each for each in spares if folded(each) not in present | wanted)
                first.append((old.path, spare))
                self._note(mark, old := Written(spare, old.name))
            then.append((old.path, new.path))
        return first + then

    def remember(self) -> None:
        """Saves where the notes are and will be, so that the next export can finish this one."""
        for mark, place in (*self.found.items(), *self._placed.items()):
            place.inode = self._inode(place.path)
            self._note(mark, place)
        replace_whole(self._file, msgspec.json.encode(self.memory, order="deterministic"))

    def _note(self, mark: str, place: Written) -> None:
        others = (each for each in self.memory.notes.get(mark, ()) if each.path != place.path)
        self.memory.notes[mark] = [place, *others]


def note_name(name: str) -> str:
    """Returns a file name that every system allows, and that a link can hold."""
    name = one_line(_NOT_IN_NAMES.sub(" ", name)).encode()[:120].decode(errors="ignore").strip(". ")
    first, dot, rest = name.partition(".")  # Windows reserves `aux.anything` too
    is_reserved = RESERVED_ON_WINDOWS.fullmatch(first.rstrip().lower())
    return f"{first.rstrip()}_{dot}{rest}" if is_reserved or not name else name


def _first_names(history: History) -> dict[int, tuple[str, str]]:
    """Returns each thing's kind and its first name."""
    state, names = State(), dict[int, tuple[str, str]]()
    for *_, cause in history.events():
        for event in cause.with_effects():
            event.apply(state)
            for id in range(len(names) + 1, state.roster.next_id):
                names[id] = state.roster.kind_of(id), state.roster.entries[id].name
    return names


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]


class VaultNote(Struct, frozen=True):
    """Regnal's part of a note."""

    fields: dict[str, str]  # as YAML
    body: str


def _merged(text: str, note: VaultNote | None, mark: str, written: set[int]) -> str:
    """Returns `text` with Regnal's part replaced by `note`, or removed if that is None."""
    id = int(mark.split()[1])
    fields: dict[str, str] = {}
    if front := FRONT_MATTER.match(text):
        for field in filter(str.strip, _NEXT_FIELD.split(front[1].rstrip())):
            if _field_checksum(field, id) not in written:
                key = field.partition(":")[0]
                fields[key] = f"{fields[key]}\n{field}" if key in fields else field
        text = text[front.end() :]
    begin = BEGIN.format(mark)
    above, _, rest = text.partition(begin)
    part, _, after = rest.partition(_END)
    added = (line for line in part.split("\n") if not line or _checksum(line, id) not in written)
    below = re.sub(r"\n{3,}", "\n\n", "\n".join(added)), after
    own = {key: f"{key}: {value}" for key, value in note.fields.items()} if note else {}
    yaml = "\n".join((own | fields).values())
    middle = [begin, note.body, _END] if note else []
    pieces = (each.strip("\n") for each in (yaml and f"---\n{yaml}\n---", above, *middle, *below))
    whole = "\n\n".join(piece for piece in pieces if piece.strip())
    return whole and f"{whole}\n"


def _checksum(line: str, id: int) -> int:
    return crc32(line.strip().encode(), id)


def _field_checksum(field: str, id: int) -> int:
    """Returns the checksum of its words alone, since Obsidian reformats the front matter."""
    return _checksum(" ".join(re.findall(r"\w+", field)), id)


class NoteWriter:
    def __init__(self, record: Record, subjects: list[Subject], paths: dict[int, str]) -> None:
        self.record = record
        self.notes = {each: PurePosixPath(paths[each.id]).stem for each in subjects}

    def link(self, subject: Subject) -> str:
        """Returns a link to the subject's note, or its name alone if it has none."""
        return f"[[{self.notes[subject]}]]" if subject in self.notes else escaped(subject.name)

    def index(self) -> Iterator[str]:
        for kind, subjects in groupby(self.notes, lambda each: each.kind):
            yield f"\n## {kind.capitalize()}s\n"
            for each in subjects:
                remark = escaped(each.status or each.about)
                yield f"- {self.link(each)}{remark and ': '}{remark}"

    def fields(self, subject: Subject) -> dict[str, str]:
        texts = {subject.about_label: subject.about, "status": subject.status}
        fields = {label.lower(): yaml_text(text) for label, text in texts.items() if label and text}
        for label, others in subject.ties.items():
            fields[slug(label)] = f"[{', '.join(yaml_text(self.link(each)) for each in others)}]"
        return fields

    def body(self, subject: Subject) -> Iterator[str]:
        if subject.about:
            label = subject.about_label and f"**{subject.about_label}:** "
            yield f"\n{at_line_start(label + escaped(subject.about))}"
        for label, others in subject.ties.items():
            links = (self.link(each) + each.fate_mark for each in others)
            yield f"\n**{label}:** {', '.join(links)}"
        if subject.leaders:
            leaders = (f"{self.link(who)} (from {turn_name(at)})" for who, at in subject.leaders)
            yield f"\n**Leaders:** {', '.join(leaders)}"
        if subject.numbers:
            yield f"\n**Sheet:** {escaped(' · '.join(subject.numbers))}"
        if subject.bonds:
            yield "\n## Ties\n"
        for one, text, other in subject.bonds:
            yield f"- {self.link(one)} to {self.link(other)}: {escaped(text)}"
        if subject.facts:
            yield "\n## Facts\n"
        for fact in subject.facts:
            text = at_line_start(escaped(fact.text))
            yield f"- {text if fact.struck is None else f'~~{text}~~'} ({fact.span})"
        if subject.history:
            yield "\n## History"
        for title, lines in self.record.by_turn(subject.history):
            yield f"\n### {escaped(title)}\n"
            yield from (f"- {self._history_line(each, subject)}" for each in lines)

    def _history_line(self, each: HistoryLine, subject: Subject) -> str:
        text = escaped(each.text)
        if each.actor:
            who = "" if each.actor is subject else f"{self.link(each.actor)}: "
            text = f"{'✓' if each.success else '✗'} {who}**{text or 'An action'}**"
        return at_line_start(f"{text} {escaped(each.story)}".strip())


def files(job: Job, root: Path) -> Output:
    for _ in job.posts(with_past=True):
        pass
    subjects = [each for kind in KINDS for each in job.record.subjects.of_kind(kind)]
    things = {0: job.campaign} | {each.id: each.name for each in subjects}
    vault = VaultFiles(job.history, root)
    vault.find(things)
    texts: Files = {}
    deleted, written = [], vault.memory.lines
    # Of a thing that is undone, cut or merged, only the player's words stay.
    for mark in vault.found.keys() - set(map(vault.mark, things)):
        gone = vault.found[mark]
        if words := _merged(read_page(root / gone.path), None, mark, written).encode():
            texts[gone.path], gone.left = words, crc32(words)
        else:
            deleted.append(gone.path)
    paths = vault.place(things, deleted)

    writer, campaign = NoteWriter(job.record, subjects, paths), yaml_text(job.campaign)
    maps: Files = {}
    if job.record.land.views:
        latest = job.record.land.views[-1].hexmap
        maps[f"{PurePosixPath(paths[0]).stem} map.svg"] = map_svg(latest).encode()
    index = "\n".join([*(f"![[{picture}]]" for picture in maps), *writer.index()])
    notes = {0: VaultNote({"type": "campaign"}, index)}
    for subject in subjects:
        fields = {"type": subject.kind, "campaign": campaign, **writer.fields(subject)}
        notes[subject.id] = VaultNote(fields, "\n".join(writer.body(subject)))

    for id, note in notes.items():
        written.update(_checksum(line, id) for line in note.body.split("\n"))
        written.update(_field_checksum(f"{key}: {value}", id) for key, value in note.fields.items())
        old = vault.found.get(vault.mark(id))
        text = read_page(root / old.path) if old else ""
        texts[paths[id]] = _merged(text, note, vault.mark(id), written).encode()
    return Output(
        texts | maps,
        replaced=deleted,
        swept=["* map.svg"],
        merged={*texts, *deleted},
        moves=vault.moves(),
        remember=vault.remember,
    )
