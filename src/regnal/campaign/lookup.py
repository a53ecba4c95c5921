"""Finds the campaign that the player means, and makes their copy of an example."""

import shutil
from itertools import count
from pathlib import Path

from regnal.storage.disk import rename, writing
from regnal.storage.folder import Folder, Home, slug
from regnal.storage.session_file import Damage, SessionFile
from regnal.tables.content import shipped
from regnal.text.matching import pick
from regnal.text.refusal import Refusal
from regnal.text.words import clean

EXAMPLE = "the-lamp-tax"
DEMO = "demo"


def _last_session(folder: Folder) -> SessionFile | None:
    try:
        return SessionFile.open(folder, folder.last_session())
    except Damage:
        return None  # named as soon as the campaign is opened


def find(home: Home, name: str) -> Folder:
    name = clean(name)
    folder = home.folder_for(name)
    if not folder.is_example and (folder.last_session() or folder.staged_files()):
        return folder
    named = []
    for each in sorted(home.folders(), key=lambda folder: folder.is_example):
        if each.path.name == name and not each.is_example:
            return each
        session = _last_session(each)
        named.append((session.header.campaign if session else each.path.name, each))
    if not named:
        raise Refusal(f"There is no campaign in {home.path}; `regnal new NAME` starts one.")
    return pick(name, named, "campaign")


def last_played(home: Home) -> Folder | None:
    def when(folder: Folder) -> float:
        session = _last_session(folder)
        return session.entries[-1].at.timestamp() if session else folder.path.stat().st_mtime

    return max((each for each in home.folders() if not each.is_example), key=when, default=None)


def playable(home: Home, folder: Folder) -> Folder:
    """Returns the campaign itself or, if it is an example, the player's own copy of it."""
    if not folder.is_example:
        return folder
    if folder.path.name == EXAMPLE:
        return demo(home)
    return _own_copy(home, f"{DEMO}-{folder.path.name}", [folder.path], fresh=False)


def demo(home: Home, *, fresh: bool = False, saga: bool = False) -> Folder:
    """Returns the player's own copy of the first example."""
    example = shipped("journals") / EXAMPLE
    if saga:
        return _own_copy(home, f"{DEMO}-saga", [example, example / "saga"], fresh=fresh)
    return _own_copy(home, DEMO, [example], fresh=fresh)


def _own_copy(home: Home, name: str, examples: list[Path], *, fresh: bool) -> Folder:
    """Returns the latest copy, or a new one, which never replaces an earlier one."""
    latest = None
    for number in count(1):
        folder = Folder(home.journals / (name if number == 1 else f"{name}-{number}"))
        if not folder.path.exists():
            break
        session = _last_session(folder)
        if session and slug(session.header.campaign) == examples[0].name:
            latest = folder
    if latest and not fresh:
        return latest
    _copy(examples, folder.path)
    return folder


def _copy(examples: list[Path], destination: Path) -> None:
    """Copies the sessions and the welcome of each, a later one's over an earlier one's."""
    draft = Folder(destination.with_name(f".{destination.name}"))
    with writing(destination.parent):
        draft.data.mkdir(parents=True, exist_ok=True)
        for example in map(Folder, examples):
            for number in example.data_files():
                shutil.copyfile(example.page(number), draft.page(number))
                shutil.copyfile(example.data_file(number), draft.data_file(number))
            if (welcome := example.path / draft.welcome.name).is_file():
                shutil.copyfile(welcome, draft.welcome)
        rename(draft.path, destination)
