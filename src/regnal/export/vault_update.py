"""Bringing a vault's notes up to date, and keeping whatever the player has added to them.

A note has one part that is Regnal's, between two comments. The checksum of every line ever
written is remembered, so a line of the player's is known even inside that part.
"""

import re
from contextlib import suppress
from pathlib import Path
from zlib import crc32

import msgspec
from msgspec import Struct

from regnal.export.writing import Files, Output
from regnal.journal.page import read_page
from regnal.storage.disk import replace_whole, writing
from regnal.storage.folder import Folder
from regnal.text.obsidian import FRONT_MATTER

_BEGIN = "%% Regnal rewrites this part at each export ({} {}) %%"
_END = "%% End of Regnal's part %%"
_NEXT_FIELD = re.compile(r"\n(?=[^\s-])")


class Note(Struct, frozen=True):
    path: str  # without .md
    fields: dict[str, str]  # as YAML
    body: str


def updated(folder: Folder, campaign: str, root: Path, notes: dict[int, Note]) -> Output:
    """Notes are by the id of what they describe, so one follows a change of name."""
    memory, written = folder.data / "vault.json", set[int]()
    with suppress(OSError, msgspec.DecodeError):
        written = msgspec.json.decode(memory.read_bytes(), type=set[int])
    for id, new in notes.items():
        written.update(_checksum(line, id) for line in new.body.split("\n"))
        written.update(_field_checksum(f"{key}: {value}", id) for key, value in new.fields.items())
    found = _earlier_notes(campaign, root)
    files: Files = {}
    for id in [*notes, *(id for id in found if id not in notes)]:
        note, old = notes.get(id), found.get(id, "")
        path = old
        if note and (not old or Path(old).stem != Path(f"{note.path}.md").stem):
            path = f"{note.path}.md"
        # A note of the player's own may already have the name.
        sources = [each for each in dict.fromkeys((old, path)) if each and (root / each).is_file()]
        if path != old and path in found.values():
            sources.remove(path)  # which is another thing's, and goes to its new name
        texts = [read_page(root / each) for each in sources]
        if text := _merged(texts, note, _BEGIN.format(campaign, id), id, written):
            files[path] = files.get(path, b"") + text.encode()
    with writing(folder.data):
        replace_whole(memory, msgspec.json.encode(sorted(written)))
    moved = set(found.values())
    return Output(files, replaced=moved, merged={*files, *moved})


def _earlier_notes(campaign: str, root: Path) -> dict[int, str]:
    """Wherever in the vault the player has moved them, except to its hidden trash."""
    before, after = map(re.escape, _BEGIN.format(campaign, "\0").split("\0"))
    mark, found = re.compile(f"{before}([0-9]+){after}".encode()), dict[int, str]()
    for path in sorted(root.rglob("*.md")):
        name = path.relative_to(root).as_posix()
        if path.is_file() and "/." not in f"/{name}" and (id := mark.search(path.read_bytes())):
            found.setdefault(int(id[1]), name)
    return found


def _merged(texts: list[str], note: Note | None, begin: str, id: int, written: set[int]) -> str:
    """With no note, only what is the player's, if anything."""
    fields: dict[str, str] = {}
    above, below = [], []
    for text in texts:
        if front := FRONT_MATTER.match(text):
            for field in filter(str.strip, _NEXT_FIELD.split(front[1].rstrip())):
                if _field_checksum(field, id) not in written:
                    fields.setdefault(field.partition(":")[0], field)
            text = text[front.end() :]
        before, _, rest = text.partition(begin)
        part, _, after = rest.partition(_END)
        added = (
            line for line in part.split("\n") if not line or _checksum(line, id) not in written
        )
        above.append(before)
        below += [re.sub(r"\n{3,}", "\n\n", "\n".join(added)), after]
    own = {key: f"{key}: {value}" for key, value in note.fields.items()} if note else {}
    yaml = "\n".join((own | fields).values())
    middle = [begin, note.body, _END] if note else []
    pieces = (each.strip("\n") for each in (yaml and f"---\n{yaml}\n---", *above, *middle, *below))
    whole = "\n\n".join(piece for piece in pieces if piece.strip())
    return whole and f"{whole}\n"


def _checksum(line: str, id: int) -> int:
    return crc32(line.strip().encode(), id)


def _field_checksum(field: str, id: int) -> int:
    """Of its words alone, since Obsidian quotes and lays out all fields anew when one is added."""
    return _checksum(" ".join(re.findall(r"\w+", field)), id)
