"""Finds the scenes in which a name appears, on the pages as the player has left them."""

import re
from collections.abc import Collection, Iterator

from msgspec import Struct

from regnal.journal.page import read_page
from regnal.journal.search import bare
from regnal.state.model import PHASES
from regnal.storage.folder import Folder
from regnal.text.obsidian import FRONT_MATTER
from regnal.text.passage import MECHANICS_MARK, without_ids
from regnal.text.refusal import Refusal

_HEADING = re.compile(r"(?m)^#{1,4} +(.*)$")
_NO_SCENE = re.compile(rf"(?i)turn \d.*|{'|'.join(PHASES)}")
_MECHANICS = re.compile(rf">(?: {MECHANICS_MARK}| -|$)")


class Scene(Struct, frozen=True):
    session: int
    title: str  # none for story that is under no scene's heading
    line: str  # the first of its story that has the name, if any does


def scenes_with(folder: Folder, names: Collection[str]) -> Iterator[Scene]:
    """Yields the scenes that have any of these names, newest first."""
    named = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")
    for session in reversed(folder.pages()):
        try:
            page = bare(without_ids(FRONT_MATTER.sub("", read_page(folder.page(session)))))
        except (Refusal, OSError):
            continue  # `regnal check` says why
        pieces = ["", *_HEADING.split(page)] if named.search(page) else []
        found: dict[str, Scene] = {}
        for heading, text in zip(pieces[::2], pieces[1::2], strict=True):
            title = "" if _NO_SCENE.fullmatch(heading) else heading
            lines = [line for line in text.split("\n") if named.search(line)]
            story = next((line for line in lines if not _MECHANICS.match(line)), "")
            if story or (title and (lines or named.search(title))):
                found.setdefault(title, Scene(session, title, story))
        yield from reversed(found.values())
