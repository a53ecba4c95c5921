"""Which campaign the player means, and their copy of the example."""

import shutil
from itertools import count
from pathlib import Path

from regnal.storage.disk import rename, writing
from regnal.storage.folder import Folder
from regnal.storage.home import Home, slug
from regnal.storage.session_file import Damage, SessionFile
from regnal.tables.shipped import shipped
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
    if not folder.is_example and (folder.data_files() or folder.pages() or folder.staged_files()):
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


def demo(home: Home, *, fresh: bool = False) -> Folder:
    """The player's own copy of the example. A fresh one never replaces an earlier one."""
    latest = None
    for number in count(1):
        folder = Folder(home.journals / (DEMO if number == 1 else f"{DEMO}-{number}"))
        if not folder.path.exists():
            break
        session = _last_session(folder)
        if session and slug(session.header.campaign) == EXAMPLE:
            latest = folder
    if latest and not fresh:
        return latest
    _copy(Folder(shipped("journals") / EXAMPLE), folder.path)
    return folder


def _copy(example: Folder, destination: Path) -> None:
    draft = Folder(destination.with_name(f".{destination.name}"))
    with writing(destination.parent):
        draft.data.mkdir(parents=True, exist_ok=True)
        for number in example.data_files():
            shutil.copyfile(example.page(number), draft.page(number))
            shutil.copyfile(example.data_file(number), draft.data_file(number))
        shutil.copyfile(example.path / draft.welcome.name, draft.welcome)
        rename(draft.path, destination)
