"""A campaign open for play. Each entry reaches the data file and the page, or neither."""

from contextlib import suppress
from datetime import datetime, timedelta

from msgspec.structs import replace

from regnal.campaign import pages
from regnal.campaign.differences import Differences, dropped_notice, progress_mark, rollback_notice
from regnal.campaign.history import History, extended
from regnal.campaign.recovery import finish_interrupted
from regnal.engine.entry import Entry, apply_entry
from regnal.engine.event import Event
from regnal.engine.state import State
from regnal.journal import markdown, page
from regnal.storage import snapshot
from regnal.storage.disk import Stamp, discard, stamp, writing
from regnal.storage.folder import Folder
from regnal.storage.session_file import SessionFile
from regnal.systems import RULEBOOK
from regnal.systems.story.events import SessionBegan
from regnal.text.refusal import Refusal

SESSION_GAP = timedelta(hours=8)


class Campaign:
    """Hold the folder's lock for as long as this lives."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.folder = history.folder
        self.notices: list[str] = []  # for the player, once
        self._cached = history.past
        self._page: tuple[Stamp, bytes, str] | None = None  # as the last line left it
        self._has_written = False

    @classmethod
    def create(cls, folder: Folder, name: str, now: datetime) -> "Campaign":
        campaign = cls(History(folder, SessionFile.new(folder, 1, name), snapshot.beginning()))
        campaign._open_session(campaign.history.session, "", "", now)
        return campaign

    @classmethod
    def open(cls, folder: Folder) -> "Campaign":
        finish_interrupted(folder)
        return cls(History.read(folder))

    def close(self) -> None:
        if self.history.past is not self._cached:
            snapshot.save(self.folder, self.history.past)
        if self._has_written:
            with suppress(OSError):  # only a warning is lost
                self.folder.reached.write_text(progress_mark(self.history.session))

    def session_is_over(self, now: datetime) -> bool:
        return now - self.history.last_played >= SESSION_GAP

    def begin_session(self, title: str, line: str, now: datetime) -> None:
        history = self.history
        past = extended(history.past, history.session, stamp(history.session.path), history.state)
        number = history.session.number + 1
        session = SessionFile.new(self.folder, number, history.name, past.fingerprint)
        self._open_session(session, title, line, now)
        history.move_on(session, past)

    def _open_session(self, session: SessionFile, title: str, line: str, now: datetime) -> None:
        opening = replace(_opening(session, self.history.state, title, now), line=line)
        with writing(self.folder.path, then="enter the line again"):
            self.folder.claim_page(session.number)
        self._write(session, opening)
        apply_entry(self.history.state, opening)

    def add(self, entry: Entry[Event]) -> None:
        self._write(self.history.session, entry)

    def page_notices(self) -> list[str]:
        """What an editor or a sync tool has done to the session's two files."""
        session = self.history.session
        path = self.folder.page(session.number)
        with suppress(OSError, Refusal):  # these are reported by the recap, or by the next line
            found = Differences(page.read_page(path), session)
            return dropped_notice(path, found) + rollback_notice(self.folder, session, found)
        return []

    def restore(self, now: datetime) -> int:
        """Appends the passages last dropped from the page, and returns how many."""
        session, state = self.history.session, self.history.state
        path = self.folder.page(session.number)
        gone = Differences(page.read_page(path), session).dropped() if path.exists() else []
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
        if number > 1:
            self.add(Entry(now, "/undo", undoes=number, aside=True))
        elif undone.line:
            self._undo_session(now)
        else:
            raise Refusal("There is nothing to undo; undo reaches back to the session's start.")
        self.history.rewind()
        return undone.line

    def _undo_session(self, now: datetime) -> None:
        session = self.history.session
        path = self.folder.page(session.number)
        if path.exists() and page.read_page(path) != pages.written_afresh(session.live):
            raise Refusal(f"You have written in {path.name}, so its session stays.")
        with writing(self.folder.path):
            path.unlink(missing_ok=True)  # first, since a page without its data stops play
            session.path.unlink()
        earlier = History.read(self.folder)
        self.history.move_on(earlier.session, earlier.past)
        if session.luck:  # so that its dice stay as they fell
            self.add(Entry(now, "/undo", luck=session.luck, undoes=0, aside=True))

    def _write(self, session: SessionFile, entry: Entry[Event]) -> None:
        path, notices = self.folder.page(session.number), []
        undone = session.live[entry.undoes] if entry.undoes else None
        with writing(self.folder.path, then="enter the line again"):
            before: bytes | None
            if self._page and self._page[0] == stamp(path):
                _, before, text = self._page
            elif path.exists():
                before = path.read_bytes()
                text = page.decode(path, before)
                if entry.passage and entry.events:
                    notices += dropped_notice(path, Differences(text, session))
            else:
                before, text = None, pages.written_afresh(session.live)
                if text:
                    notices.append(f"{path.name} was gone, so it has been written afresh.")
            if undone and not pages.stands_unchanged(text, undone):
                notices.append(f"You have edited that passage, so it stays in {path.name}.")
            if pages.new_title(entry) and not page.title_of(text):
                notices.append(f"{path.name} no longer has a title line, so it is left as it is.")
            entry = pages.noted(text, len(before or text.encode()), entry, undone)
            changed = pages.changed(text, entry, undone)
            appended = before is not None and changed.startswith(text)
            after = (
                (before or b"") + changed[len(text) :].encode() if appended else changed.encode()
            )
            session.add(entry, lambda: page.changing(path, before, after))
        # A page that was edited is looked at again until a passage has been added to it.
        if (entry.passage and entry.events) or (self._page and self._page[1] is before):
            self._page = (stamp(path), after, changed) if stamp(path)[0] == len(after) else None
        if not self._has_written:
            discard(self.folder.welcome)
        self._has_written = True
        self.notices += notices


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
