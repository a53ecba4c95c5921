"""Reading a campaign. It takes no lock, so it works while the campaign is being played."""

from collections.abc import Iterator
from datetime import datetime

import msgspec

from regnal.engine.entry import apply_entry
from regnal.engine.event import Event
from regnal.engine.state import State
from regnal.storage import snapshot
from regnal.storage.folder import Folder
from regnal.storage.session_file import Damage, SessionFile
from regnal.storage.snapshot import Snapshot
from regnal.systems import RULEBOOK

# Enough that a die undone at the end of one session is still the same die in a later one.
LUCK_KEPT = 500
# What applying an event raises when it names something that never happened.
MISFIT = (LookupError, TypeError, ValueError)


class History:
    """The last session, and the state in which it began."""

    def __init__(self, folder: Folder, session: SessionFile, past: Snapshot) -> None:
        self.folder = folder
        self.session = session
        self.past = past
        self.name = session.header.campaign
        self.state = self._replayed()

    @classmethod
    def read(cls, folder: Folder) -> "History":
        last = max(1, folder.last_session())
        past = cached = snapshot.load(folder, last)
        state = RULEBOOK.decode_state(past.state)
        for number in range(len(past.stamps) + 1, last):
            stamp = snapshot.stamp(folder.data_file(number))
            session = SessionFile.open(folder, number)
            apply_session(state, session)
            past = extended(past, session, stamp, state)
        if past is not cached:
            snapshot.save(folder, past)
        return cls(folder, SessionFile.open(folder, last), past)

    def rewind(self) -> None:
        """Back to what is saved, whatever has been done to `state` since."""
        self.state = self._replayed()

    def move_on(self, session: SessionFile, past: Snapshot) -> None:
        self.session, self.past = session, past

    def _replayed(self) -> State:
        state = RULEBOOK.decode_state(self.past.state)
        apply_session(state, self.session)
        return state

    @property
    def last_played(self) -> datetime:
        return next(entry.at for entry in reversed(self.session.entries) if not entry.aside)

    def luck(self) -> dict[str, int]:
        return _luck_after(self.past, self.session)

    def turn_at_start(self, session: int) -> int:
        if session > self.session.number:  # begun in another window since this was read
            return self.state.turn
        return self.past.turns[session - 2] if session > 1 else 0

    def events(self) -> Iterator[tuple[int, int, Event]]:
        """Every live event since the beginning, after the numbers of its session and entry."""
        for number in range(1, self.session.number + 1):
            last = number == self.session.number
            session = self.session if last else SessionFile.open(self.folder, number)
            for entry_number, entry in session.live.items():
                yield from ((number, entry_number, event) for event in entry.events)


def apply_session(state: State, session: SessionFile) -> None:
    for number, entry in session.live.items():
        try:
            apply_entry(state, entry)
            for frame in entry.stack:
                RULEBOOK.procedures[frame.procedure]
        except MISFIT:
            fault = f"is damaged (entry {number} does not follow from what came before)"
            raise Damage(session.path, fault) from None


def extended(past: Snapshot, session: SessionFile, stamp: snapshot.Stamp, state: State) -> Snapshot:
    """The snapshot one session later."""
    luck = dict(list(_luck_after(past, session).items())[-LUCK_KEPT:])
    turns = [*past.turns, state.turn]
    return Snapshot([*past.stamps, stamp], turns, msgspec.json.encode(state), luck)


def _luck_after(past: Snapshot, session: SessionFile) -> dict[str, int]:
    """Undone entries count too: that is what keeps a die as it fell."""
    return past.luck | {
        name: luck for entry in session.entries for name, luck in entry.luck.items()
    }
