"""A campaign open for play. Each entry reaches the data file and the page, or neither."""

from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from regnal.campaign import pages
from regnal.campaign.history import History, extended
from regnal.engine.entry import Entry, apply_entry
from regnal.engine.event import Event
from regnal.engine.state import State
from regnal.journal import markdown, page
from regnal.storage import snapshot
from regnal.storage.disk import discard, sync_folder, writing
from regnal.storage.folder import Folder
from regnal.storage.session_file import Damage, SessionFile
from regnal.systems import RULEBOOK
from regnal.systems.story.events import SessionBegan
from regnal.text.refusal import Refusal
from regnal.text.words import counted

SESSION_GAP = timedelta(hours=8)


class Campaign:
    """Hold the folder's lock for as long as this lives."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.folder = history.folder
        self.notices: list[str] = []  # for the player, once
        self._cached = history.past

    @classmethod
    def create(cls, folder: Folder, name: str, now: datetime) -> "Campaign":
        session, state = SessionFile.new(folder, 1, name), RULEBOOK.new_state()
        _write(folder, session, _opening(session, state, "", now))
        return cls(History(folder, session, snapshot.beginning()))

    @classmethod
    def open(cls, folder: Folder) -> "Campaign":
        finish_interrupted(folder)
        return cls(History.read(folder))

    def close(self) -> None:
        if self.history.past is not self._cached:
            snapshot.save(self.folder, self.history.past)

    def session_is_over(self, now: datetime) -> bool:
        return now - self.history.last_played >= SESSION_GAP

    def begin_session(self, title: str, now: datetime) -> None:
        history = self.history
        stamp = snapshot.stamp(history.session.path)
        past = extended(history.past, history.session, stamp, history.state)
        session = SessionFile.new(self.folder, history.session.number + 1, history.name)
        opening = _opening(session, history.state, title, now)
        _write(self.folder, session, opening)
        history.move_on(session, past)
        apply_entry(history.state, opening)

    def add(self, entry: Entry[Event]) -> None:
        self.notices += _write(self.folder, self.history.session, entry)

    def page_notices(self) -> list[str]:
        """What an editor or a sync tool has done to the page."""
        path = self.folder.page(self.history.session.number)
        with suppress(OSError, Refusal):  # these are reported by the recap, or by the next line
            return dropped_notice(path, page.read_page(path), self.history.session)
        return []

    def restore(self, now: datetime) -> int:
        """Appends the passages last dropped from the page, and returns how many."""
        session, state = self.history.session, self.history.state
        path = self.folder.page(session.number)
        text = page.read_page(path) if path.exists() else ""
        gone = pages.dropped(text, session.live.values(), at_end=False) if text else []
        if not gone:
            raise Refusal(
                f"Nothing is missing from {path.name}; `regnal check` looks further back."
            )
        self.add(Entry(now, "/restore", stack=state.stack, aside=True, passage="\n\n".join(gone)))
        state.lines += 1
        return len(gone)

    def undo(self, now: datetime) -> str:
        """Takes back the last live line, and returns it."""
        number, undone = next(reversed(self.history.session.live.items()))
        if number == 1:
            raise Refusal("There is nothing to undo; undo reaches back to the session's start.")
        self.add(Entry(now, "/undo", undoes=number, aside=True))
        self.history.rewind()
        return undone.line


def _opening(session: SessionFile, state: State, title: str, now: datetime) -> Entry[Event]:
    title = title or f"Session {session.number}"
    under_way = [
        block
        for system in RULEBOOK.systems
        if system.continuing
        for block in system.continuing(state)
    ]
    front = markdown.front_matter(title, session.header.campaign, now.date())
    passage = f"{front}\n\n{markdown.passage(under_way)}".strip()
    return Entry(now, "", (SessionBegan(title),), state.stack, passage=passage)


def _write(folder: Folder, session: SessionFile, entry: Entry[Event]) -> list[str]:
    path, notices = folder.page(session.number), []
    undone = session.live[entry.undoes] if entry.undoes else None
    with writing(folder.path, then="enter the line again"):
        before = path.read_bytes() if path.exists() else None
        if before is None:
            text = pages.written_afresh(session.live.values())
            if text:
                notices.append(f"{path.name} was gone, so it has been written afresh.")
        else:
            text = page.decode(path, before)
        if undone and not pages.stands_unchanged(text, undone):
            notices.append(f"You have edited that passage, so it stays in {path.name}.")
        if entry.passage and entry.events:
            notices += dropped_notice(path, text, session)
        if pages.new_title(entry) and not page.title_of(text):
            notices.append(f"{path.name} no longer has a title line, so it is left as it is.")
        entry = pages.noted(text, entry, undone)
        after = pages.changed(text, entry, undone).encode()
        session.add(entry, lambda: page.changing(path, before, after))
    return notices


def dropped_notice(path: Path, text: str, session: SessionFile) -> list[str]:
    gone = pages.dropped(text, session.live.values(), at_end=True)
    notice = (
        f"{path.name} has lost {counted(len(gone), 'passage')} from its end. "
        "If you did not mean to cut that, /restore puts it back."
    )
    return [notice] if gone else []


def finish_interrupted(folder: Folder) -> None:
    """Completes the line that a kill cut short, if enough of it reached the disk."""
    for number in folder.staged_files():
        try:
            staged = SessionFile.open(folder, number, staged=True)
        except Damage:
            discard(folder.staged_file(number))  # cut short before the page was touched
            continue
        *earlier, entry = staged.entries
        has_past = bool(earlier) or folder.data_file(number).exists()
        if has_past and SessionFile.open(folder, number).entries != earlier:
            discard(folder.staged_file(number))  # a sync tool's leftover, from an older line
            continue
        path = folder.page(number)
        with writing(folder.path):
            before = path.read_bytes() if path.exists() else None
            if before is None:
                after = pages.written_afresh(staged.live.values()).encode()
            else:
                text = page.decode(path, page.without_torn_end(before))
                undone = earlier[entry.undoes - 1] if entry.undoes else None
                after = pages.finished(before, text, entry, undone)
            with page.changing(path, before, after):
                folder.staged_file(number).replace(folder.data_file(number))
        sync_folder(folder.data)
