"""Bringing a vault's notes up to date, and keeping whatever the player has added to them.

A note has one part that is Regnal's, between two comments. The checksum of every line ever
written is remembered, so a line of the player's is known even inside that part.
"""

import re
from collections.abc import Callable
from zlib import crc32

from msgspec import Struct

from regnal.export.vault_files import BEGIN, VaultFiles
from regnal.export.writing import Files, Output
from regnal.journal.page import read_page
from regnal.text.obsidian import FRONT_MATTER

_END = "%% End of Regnal's part %%"
_NEXT_FIELD = re.compile(r"\n(?=[^\s-])")


class VaultNote(Struct, frozen=True):
    """Regnal's share of a note."""

    fields: dict[str, str]  # as YAML
    body: str


def updated(
    vault: VaultFiles,
    things: dict[int, str],
    notes_at: Callable[[dict[int, str]], dict[int, VaultNote]],
) -> Output:
    """`things` has each thing's name by id. `notes_at` makes their notes, given their paths."""
    vault.find(things)
    files: Files = {}
    deleted, written = [], vault.memory.lines
    # Of a thing that is undone, cut or merged, only the player's words stay.
    for mark in vault.found.keys() - set(map(vault.mark, things)):
        path = vault.found[mark].path
        if words := _merged(read_page(vault.root / path), None, mark, written).encode():
            files[path] = words
            vault.leave(mark, words)
        else:
            deleted.append(path)
    paths = vault.place(things, deleted)
    for id, note in notes_at(paths).items():
        written.update(_checksum(line, id) for line in note.body.split("\n"))
        written.update(_field_checksum(f"{key}: {value}", id) for key, value in note.fields.items())
        old = vault.found.get(vault.mark(id))
        text = read_page(vault.root / old.path) if old else ""
        files[paths[id]] = _merged(text, note, vault.mark(id), written).encode()
    return Output(
        files,
        replaced=deleted,
        merged={*files, *deleted},
        moves=vault.moves(),
        remember=vault.remember,
    )


def _merged(text: str, note: VaultNote | None, mark: str, written: set[int]) -> str:
    """The note, among whatever is the player's in `text`. With no note, only the latter."""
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
    """The checksum of its words alone: Obsidian lays out all fields anew when one is added."""
    return _checksum(" ".join(re.findall(r"\w+", field)), id)
