"""Reads a campaign's state and events. It takes no lock, so it works during play."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import chain

import msgspec
from msgspec.structs import replace

from regnal.events import Event, Moment, Starred, TextFixed, Timeline, apply_entry, with_text
from regnal.game.rulebook import RULEBOOK
from regnal.state.model import State
from regnal.storage import snapshot
from regnal.storage.disk import Stamp, stamp
from regnal.storage.folder import Folder
from regnal.storage.session_file import Damage, SessionFile, maybe_newer
from regnal.storage.snapshot import Snapshot
from regnal.text.passage import on_page

# Enough that a die undone at the end of one session is still the same die in a later one.
SEEDS_KEPT = 500


class History:
    """A campaign's last session, the snapshot of those before it, and the current state."""

    def __init__(self, folder: Folder, session: SessionFile, past: Snapshot) -> None:
        self.folder = folder
        self.session = session
        self.past = past
        self.name = session.header.campaign
        self.rewind()

    @classmethod
    def read(cls, folder: Folder) -> "History":
        last = max(1, folder.last_session())
        past = cached = snapshot.load(folder, last)
        state = past.state()
        for number in range(len(past.stamps) + 1, last):
            before = stamp(folder.data_file(number))
            session = _open_after(past.fingerprint, folder, number)
            apply_session(state, session)
            past = snapshot_after(past, session, before, state)
        if past is not cached:
            snapshot.save(folder, past)
        return cls(folder, _open_after(past.fingerprint, folder, last), past)

    def rewind(self) -> None:
        """Sets `state` to what is saved, dropping any change made to it since."""
        state = self.past.state()
        apply_session(state, self.session)
        self.state = state

    @property
    def last_played(self) -> datetime:
        return next(entry.at for entry in reversed(self.session.entries) if not entry.aside)

    def seeds(self) -> Mapping[str, int]:
        return ChainMap(self.session.seeds, self.past.seeds)

    def turn_at_start(self, session: int) -> int:
        if session > self.session.number:  # begun in another window since this was read
            return self.state.turn
        return self.past.turns[session - 2] if session > 1 else 0

    def state_before(self, session: int) -> State:
        if session == self.session.number:
            return self.past.state()
        state = State()
        for number in range(1, session):
            apply_session(state, SessionFile.open(self.folder, number))
        return state

    def events(self, since: int = 1) -> Iterator[tuple[int, int, Event]]:
        """Returns each live event, with any fixes applied, as (session, entry, event)."""
        earlier = (SessionFile.open(self.folder, n) for n in range(since, self.session.number))
        entries: dict[tuple[int, int], tuple[Event, ...]] = {}
        for session in chain(earlier, [self.session]):
            for number, entry in session.live.items():
                entries[session.number, number] = entry.events
                for fix in (event for event in entry.events if isinstance(event, TextFixed)):
                    for place in entries.keys() & fix.entries:
                        entries[place] = with_text(entries[place], fix.old, fix.new)
        return ((*place, event) for place, events in entries.items() for event in events)


def _open_after(fingerprint: str, folder: Folder, number: int) -> SessionFile:
    session = SessionFile.open(folder, number)
    if not session.follows(fingerprint):
        raise Damage(
            session.path,
            f"was played after another copy of session {number - 1} than the one beside it",
            f"`regnal check {folder.path.name}` says which files belong together",
        )
    return session


def apply_session(state: State, session: SessionFile) -> None:
    for number, entry in session.live.items():
        for frame in entry.stack:
            if frame.procedure not in RULEBOOK.procedures:
                detail = f"entry {number} has the unknown procedure {frame.procedure!r}"
                raise maybe_newer(session.path, session.header, detail)
        try:
            apply_entry(state, entry)
        except (LookupError, TypeError, ValueError):  # an event names what never happened
            fault = f"is damaged (entry {number} does not follow from what came before)"
            raise Damage(session.path, fault) from None


def snapshot_after(past: Snapshot, session: SessionFile, file: Stamp, state: State) -> Snapshot:
    """Returns the snapshot with one more session added. `state` is the state at its end."""
    seeds = dict(list((past.seeds | session.seeds).items())[-SEEDS_KEPT:])
    stamps, turns = [*past.stamps, file], [*past.turns, state.turn]
    return Snapshot(stamps, turns, msgspec.json.encode(state), seeds, session.fingerprint)


def read_timeline(
    history: History, *, with_blocks: bool = False, since: int = 1, without: Sequence[Moment] = ()
) -> Timeline:
    """Returns the moments from a session on, as if those in `without` had never happened."""
    state = history.state_before(since)
    names = replace(history.state.roster, merged={}) if without else history.state.roster
    renamed = replace(state, roster=names)  # it shares the parts
    left_out = {(each.session, each.entry, repr(each.event)) for each in without}
    moments: list[Moment] = []
    rolls: dict[str, list[Moment]] = {}
    last_thing: list[Moment] = []
    titles = {0: "Before the first turn"}
    for session, number, event in history.events(since):
        roll, fresh = event.decided_by(state), []
        for each in event.with_effects():
            if left_out and (session, number, repr(each)) in left_out:
                continue
            speaks = each is event or not event.speaks_for_effects
            blocks = on_page(each.passage(state)) if with_blocks and speaks else []
            concerns = tuple(map(renamed.roster.final, each.concerns(state)))
            summary = each.summary(renamed) if concerns and speaks else ()
            news = each.news(renamed) if speaks else None
            each.apply(state)
            fresh.append(
                Moment(session, number, state.turn, each, concerns, summary, blocks, news=news)
            )
        renamed.turn = state.turn
        if isinstance(event, Starred):
            for moment in rolls.get(event.roll, last_thing):
                moment.starred = event.on
        elif any(moment.news for moment in fresh):
            last_thing = fresh
        titles.setdefault(state.turn, state.turn_title)
        if roll:
            for earlier in rolls.get(roll, ()):
                earlier.superseded = True
            rolls[roll] = fresh
        moments += fresh
    return Timeline(state if without else history.state, moments, titles)
