"""A campaign open for play. Each entry reaches the data file and the page, or neither."""

from contextlib import suppress
from datetime import datetime, timedelta
from itertools import takewhile
from pathlib import Path

from msgspec.structs import replace

from regnal.campaign import pages
from regnal.campaign.history import History, snapshot_after
from regnal.campaign.linked_page import (
    dropped_notice,
    older_data_notice,
    refuse_if_mixed,
    to_restore,
)
from regnal.chance.table import PLAIN_GENRE
from regnal.events import Entry, Event, SessionBegan, SessionImported, apply_entry
from regnal.game.status import continuing
from regnal.journal import markdown, page
from regnal.state.model import State
from regnal.storage import snapshot
from regnal.storage.disk import Stamp, discard, drafts_in, replace_whole, stamp, writing
from regnal.storage.folder import Folder, Reached, icloud_remedy
from regnal.storage.session_file import Damage, SessionFile, read_staged
from regnal.text.refusal import Refusal

SESSION_GAP = timedelta(hours=8)
_COMMENT = "//"  # only an import saves a line that begins so


class Campaign:
    """A campaign that can be changed. The caller must hold the folder's lock while using it."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.folder = history.folder
        self.notices: list[str] = []  # for the player, once
        self._cached = history.past
        # The page as the last line left it, so that the next can be appended without reading it.
        self._known: tuple[Stamp, str, str] | None = None  # its stamp, last characters and line end
        self._has_written = False

    @classmethod
    def create(cls, folder: Folder, name: str, now: datetime, *, dated: bool = True) -> "Campaign":
        campaign = cls(History(folder, SessionFile.new(folder, 1, name), snapshot.Snapshot()))
        campaign._open_session(campaign.history.session, "", "", now, dated=dated)
        return campaign

    @classmethod
    def open(cls, folder: Folder) -> "Campaign":
        finish_interrupted(folder)
        history = History.read(folder)
        try:
            text = page.read_page(history.session.page)
        except (OSError, Refusal):  # these are reported by the recap, or by the next line
            return cls(history)
        refuse_if_mixed(text, history.session)
        return cls(history)

    def close(self) -> None:
        if self.history.past is not self._cached:
            snapshot.save(self.folder, self.history.past)
        if self._has_written:
            with suppress(OSError):  # only a warning is lost
                self._note_reached(self.history.session)

    def _note_reached(self, session: SessionFile) -> None:
        began = session.entries[0].at.timestamp()
        self.folder.set_reached(Reached(began, len(session.entries), session.number))

    def session_is_over(self, now: datetime) -> bool:
        return now - self.history.last_played >= SESSION_GAP

    def begin_session(self, title: str, line: str, now: datetime, *, dated: bool = True) -> None:
        history = self.history
        past = snapshot_after(
            history.past, history.session, stamp(history.session.path), history.state
        )
        number = history.session.number + 1
        session = SessionFile.new(self.folder, number, history.name, past.fingerprint)
        self._open_session(session, title, line, now, dated=dated)
        history.session, history.past = session, past

    def _open_session(
        self, session: SessionFile, title: str, line: str, now: datetime, *, dated: bool
    ) -> None:
        opening = replace(_opening(session, self.history.state, title, now, dated=dated), line=line)
        with writing(self.folder.path, then="enter the line again"):
            self.folder.claim_page(session.number)
        self._write(session, opening)
        apply_entry(self.history.state, opening)

    def add(self, entry: Entry[Event]) -> None:
        self._write(self.history.session, entry)

    def page_notices(self) -> list[str]:
        """Returns warnings about play that an editor or sync tool has removed or hidden."""
        session = self.history.session
        with suppress(OSError, Refusal):  # these are reported by the recap, or by the next line
            text = page.read_page(session.page)
            lost = dropped_notice(text, session) + older_data_notice(text, session)
            return lost + page.unclosed_marks(session.page, text)
        return []

    def restore(self, now: datetime) -> int:
        """Appends the passages last dropped from the page, and returns how many."""
        session, state = self.history.session, self.history.state
        path, name = session.page, session.page.name
        gone = to_restore(page.read_page(path), session) if path.exists() else []
        if not gone:
            raise Refusal(f"Nothing is missing from {name}; `regnal check` looks further back.")
        self.add(Entry(now, "/restore", stack=state.stack, aside=True, passage="\n\n".join(gone)))
        state.lines += 1
        return len(gone)

    def undo(self, now: datetime) -> str:
        """Undoes the last live line and returns it. Undoing an import removes its sessions."""
        session = self.history.session
        number, undone = next(reversed(session.live.items()))
        line = undone.line
        if number > 1:
            self.add(Entry(now, "/undo", undoes=number, aside=True))
            if line.startswith(_COMMENT):
                self._undo_imported_sessions(now)
        elif line and pages.is_edited(session):
            raise Refusal(f"You have written in {session.page.name}, so its session stays.")
        elif line:
            self._remove_sessions([session], now)
        elif not (line := self._undo_imported_sessions(now)):  # an import of sessions alone
            raise Refusal("There is nothing to undo; undo reaches back to the session's start.")
        self.history.rewind()
        return line

    def _remove_sessions(self, sessions: list[SessionFile], now: datetime) -> None:
        """Deletes the campaign's last sessions, which must be given latest first."""
        with writing(self.folder.path):
            self._note_reached(SessionFile.open(self.folder, sessions[-1].number - 1))
            for session in sessions:
                # An editor may yet save the page back, so its passages must stay known as undone.
                passages = (entry.passage for entry in session.entries if entry.passage)
                self.folder.keep_undone(session.number, "\n\n".join(passages))
                # The page first, since a page without its data stops play.
                session.page.unlink(missing_ok=True)
                session.path.unlink()
        earlier = History.read(self.folder)
        self.history.session, self.history.past = earlier.session, earlier.past
        if seeds := sessions[0].seeds:  # so that its dice stay as they fell
            self.add(Entry(now, "/undo", seeds=seeds, undoes=0, aside=True))

    def _undo_imported_sessions(self, now: datetime) -> str:
        """Takes back the sessions that an import has just brought, and returns its line.

        Sessions are numbered without gaps, so one that the player has written in keeps those
        before it.
        """
        sessions, line = [self.history.session], ""
        if len(sessions[0].live) > 1 or sessions[0].live[1].line:
            return ""
        while sessions[-1].number > 1:
            earlier = SessionFile.open(self.folder, sessions[-1].number - 1)
            if not is_imported(earlier):
                break
            sessions.append(earlier)
        untouched = list(takewhile(lambda each: not pages.is_edited(each), sessions))
        if len(untouched) > 1:
            line = next(reversed(untouched[-1].live.values())).line
        if line and len(untouched) < len(sessions):
            self._remove_sessions(untouched, now)
            self.history.rewind()
            self.begin_session("", "", now)  # so that play does not go on in an imported page
        elif line:
            self._remove_sessions(sessions[:-1], now)
            self.add(Entry(now, "/undo", undoes=max(self.history.session.live), aside=True))
        if len(sessions) > max(1, len(untouched)):
            name = sessions[len(untouched)].page.name
            self.notices.append(
                f"You have written in {name}, so it stays, with the imported sessions before it."
            )
        return line

    def _write(self, session: SessionFile, entry: Entry[Event]) -> None:
        if (number := pages.page_changed_by(entry, session)) != session.number:
            self._write_earlier(self.folder.page(number), session, entry)
            return
        path, known = session.page, self._known
        with writing(self.folder.path, then="enter the line again"):
            known = known if known and known[0] == stamp(path) else None
            if known and pages.only_appends(entry):
                (size, *_), ending, newline = known
                added = page.addition(ending, entry.passage, newline)
                data = added.encode()
                session.add(replace(entry, page_size=size), lambda: page.appending(path, data))
                text, size = ending + added, size + len(data)
            else:
                text, size = self._write_whole(path, session, entry, is_known=bool(known))
                newline = page.newline_of(text)
        # A page that was edited is looked at again until a passage has been added to it.
        is_seen, now = known or (entry.passage and entry.events), stamp(path)
        self._known = (now, text[-4:], newline) if is_seen and now[0] == size else None
        if not self._has_written:
            discard(self.folder.welcome)
        self._has_written = True

    def _write_earlier(self, path: Path, session: SessionFile, entry: Entry[Event]) -> None:
        """Saves a /fix of an earlier session's page, or its undo."""
        with writing(self.folder.path, then="enter the line again"):
            before = path.read_bytes() if path.exists() else b""
            text, notices = pages.after(page.decode(path, before), session, entry)
            session.add(entry, lambda: page.changing(path, before, text.encode()))
        self.notices += notices
        self._has_written = True

    def _write_whole(
        self, path: Path, session: SessionFile, entry: Entry[Event], *, is_known: bool
    ) -> tuple[str, int]:
        """Saves the entry after reading the whole page. Returns the page's new text and size."""
        before, notices = path.read_bytes() if path.exists() else None, []
        if before is None:
            if remedy := icloud_remedy(path):
                raise Damage(path, "is missing", remedy)
            if text := pages.written_afresh(session.live):
                notices.append(f"{path.name} was gone, so it has been written afresh.")
        else:
            text = page.decode(path, before)
            if not is_known:
                refuse_if_mixed(text, session)
                if entry.passage and entry.events:
                    notices += dropped_notice(text, session)
        if pages.new_title(entry) and not page.title_of(text):
            notices.append(f"{path.name} no longer has a title line, so it is left as it is.")
        undone = session.live[entry.undoes] if entry.undoes else None
        entry = pages.noted(text, len(before or text.encode()), entry, undone)
        text, edits = pages.after(text, session, entry)
        after = text.encode()
        session.add(entry, lambda: page.changing(path, before, after))
        self.notices += notices + edits
        return text, len(after)


def is_imported(session: SessionFile) -> bool:
    last = next(reversed(session.live.values()))
    return any(isinstance(event, SessionImported) for event in last.events)


def _opening(
    session: SessionFile, state: State, title: str, now: datetime, *, dated: bool
) -> Entry[Event]:
    title = title or f"Session {state.bookmark.session + 1}"
    front = markdown.front_matter(title, session.header.campaign, now.date() if dated else None)
    passage = f"{front}\n\n{markdown.passage(continuing(state))}".strip()
    began = SessionBegan(title, PLAIN_GENRE if session.number == 1 else "")
    return Entry(now, "", (began,), state.stack, passage=passage)


def finish_interrupted(folder: Folder) -> None:
    """Completes the line that a kill cut short, if enough of it reached the disk."""
    for draft, target in drafts_in(folder.path):
        if target.match("session-*.md"):
            discard(draft)
    for number in folder.staged_files():
        try:
            staged = SessionFile.open(folder, number, staged=True)
        except Damage:
            discard(folder.staged_file(number))  # cut short before the page was touched
            continue
        *earlier, entry = staged.entries
        has_past = bool(earlier) or folder.data_file(number).exists()
        saved = SessionFile.open(folder, number) if has_past else staged
        if has_past and saved.entries != earlier:
            discard(folder.staged_file(number))  # already saved, or a sync tool's leftover
            continue
        path = folder.page(pages.page_changed_by(entry, saved))
        if not path.exists() and path != folder.page(number):
            discard(folder.staged_file(number))  # a /fix of a page that has since gone
            continue
        with writing(folder.path):
            before = path.read_bytes() if path.exists() else None
            if before is None:
                after = pages.written_afresh(staged.live).encode()
            else:
                text = page.decode(path, page.without_torn_end(before))
                after = pages.finished(before, text, entry, saved)
            data_file = folder.data_file(number)
            with page.changing(path, before, after):
                replace_whole(data_file, read_staged(data_file, folder.staged_file(number)))
        discard(folder.staged_file(number))
