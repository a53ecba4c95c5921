"""Imports a folder of notes into a campaign, and reports what was taken."""

from collections.abc import Sequence
from contextlib import closing, nullcontext
from datetime import date, datetime
from pathlib import Path

from msgspec import Struct

from regnal.campaign import lookup
from regnal.campaign.campaign import Campaign, finish_interrupted, is_imported
from regnal.campaign.history import History
from regnal.chance.seeds import SeededRandom
from regnal.dialogue.dialogue import checked
from regnal.dialogue.game import Clock, Game, local_time
from regnal.engine.play import Play
from regnal.events import Event, NoteImported, SessionBegan, SessionImported, SessionTitled
from regnal.game.rulebook import RULEBOOK
from regnal.game.saga.invent import lacking
from regnal.importer.entries import WorldImport
from regnal.importer.note import VaultNote
from regnal.importer.pages import PictureCopies, SessionText
from regnal.importer.sessions import VaultSession
from regnal.importer.vault import Progress, Vault
from regnal.state.model import State
from regnal.state.roster import read_name
from regnal.storage.folder import Folder, Home, slug
from regnal.tables.content import ContentFiles
from regnal.tables.vocabulary import Vocabulary
from regnal.text.refusal import Refusal
from regnal.text.rows import Row, heading, quiet, row, strong
from regnal.text.words import clean, counted, listed, number_between

MOST_TURNS = 100_000
MOST_LISTED = 8  # in each line of the report; a dry run lists all
EARLIEST = date(1974, 1, 1)  # an older date is one in the story
_PLURALS = {"hero": "heroes"}
LINE = "// import of notes"  # a comment, since /undo offers the line again


class Imported(Struct, frozen=True):
    folder: Folder  # the campaign's
    rows: list[Row]
    warnings: list[str]


def import_notes(
    home: Home,
    name: str,
    source: Path,
    *,
    dry_run: bool = False,
    turn: int | None = None,
    private: bool = False,
    progress: Progress = lambda items, _label: items,
    now: Clock = local_time,
) -> Imported:
    """Reads `source` into the campaign of that name, which is begun if there is none."""
    if not checked(name):
        raise Refusal('A campaign needs a name, as in: regnal import "The Salt March" notes.')
    if turn is not None:
        number_between(str(turn), 0, MOST_TURNS, "--turn")
    name, source = read_name(checked(name)), source.expanduser().resolve()
    folder = _campaign(home, name)
    if folder.path.resolve().is_relative_to(source):
        raise Refusal(
            f"The campaign would be written inside {source}, and an import leaves that untouched; "
            "name a folder within it, or another --home."
        )
    content = ContentFiles([folder.tables, home.tables])
    vault = Vault(source, Vocabulary(content, importing=True), progress, private=private)
    if not vault.things and not vault.sessions:
        if vault.marked_private and not private:
            raise Refusal(
                f"Nothing in {source} can be taken but notes marked private, such as "
                f"{_with_mark(vault.marked_private[0])}; --private takes those too."
            )
        raise Refusal(
            f"No note in {source} is marked as a faction, character, place or session; give them "
            "a type field, a tag or a folder such as Factions, or add your words to notes.toml."
        )
    with nullcontext() if dry_run else folder.locked():
        if not dry_run:
            finish_interrupted(folder)
        history = History.read(folder) if folder.last_session() else None
        past = [event for *_, event in history.events()] if history else []
        if not private:
            _warn_of_private_already_in(vault, past)
        pictures = PictureCopies(vault, folder.path)
        sessions = _sessions_due(vault, past)
        texts = {each.note: SessionText(each.note, vault, pictures).event() for each in sessions}
        state = history.state if history else State()
        # Worked out on a state of its own, so that a dry run and a real one cannot differ.
        trial = Play(RULEBOOK, state, content, SeededRandom({}, None))
        world = WorldImport(trial, vault, past)
        world.enter(turn)
        if not dry_run and (sessions or trial.events):
            times = _times(sessions, now())
            start, dated = times[0] if times else (now(), True)
            if history:
                campaign = Campaign.open(folder)
            else:
                campaign = Campaign.create(folder, name, start, dated=dated)
            with closing(campaign):
                pictures.write()
                game = Game(campaign, content, None, now)
                for session, time in zip(progress(sessions, "Sessions"), times, strict=True):
                    _save(game, *time, SessionTitled(session.title), texts[session.note])
                if sessions and len(last := sessions[-1].number) == 1:  # go on as its owner counts
                    campaign.begin_session(f"Session {last[0] + 1}", "", now())
                _save(game, now(), True, *trial.events)
    title = history.name if history else f"{name}, a new campaign"
    titles = [session.title for session in sessions]
    names = world.names | {"session": titles, "picture": [*pictures.sources]}
    rows = _report(title, vault, world, names, state, dry_run=dry_run)
    if not dry_run and (sessions or trial.events):
        advice = f"`regnal play {folder.path.name}` goes on; there, /undo takes this back."
        rows.append(row(quiet(advice)))
    return Imported(folder, [*rows, row(_what_a_turn_lacks(state))], vault.warnings)


def _what_a_turn_lacks(state: State) -> str:
    lacks, command = lacking(state)
    if lacks:
        return f"A faction turn still lacks {lacks}. In play, {command} proposes what is missing."
    if state.realm.conflicts or state.has_rivalry:
        return "A faction turn lacks nothing. In play, /turn begins one."
    return "A faction turn still lacks a conflict. In play, /turn asks for one."


def _campaign(home: Home, name: str) -> Folder:
    """Returns the campaign whose name has these whole words, or else a new campaign's folder."""
    folder = home.folder_for(name)
    try:
        known = lookup.find(home, name)
    except Refusal:
        known = folder
    if not known.is_example and f"-{slug(name)}-" in f"-{known.path.name}-":
        return known
    if folder.is_example:
        raise Refusal(f"{name} is the example campaign; choose another name.")
    return folder


def _with_mark(note: VaultNote) -> str:
    return f"{note.key} ({note.why_private})"


def _warn_of_private_already_in(vault: Vault, past: Sequence[Event]) -> None:
    names = {event.name for event in past if isinstance(event, NoteImported)}
    paths = {event.path for event in past if isinstance(event, SessionImported)}
    for note in vault.marked_private:
        if note.key in paths or note.name in names:
            vault.warn(note.path, "it is marked private, but an earlier import took it in")


def _sessions_due(vault: Vault, past: Sequence[Event]) -> list[VaultSession]:
    """Returns the sessions not yet copied, so that an interrupted import can be run again."""
    copied = {event.path for event in past if isinstance(event, SessionImported)}
    due = [each for each in vault.sessions if each.note.key not in copied]
    if all(isinstance(event, SessionBegan | SessionTitled | SessionImported) for event in past):
        return due
    vault.left["Sessions go only into a new campaign"] += (each.note.key for each in due)
    return []


def _times(sessions: list[VaultSession], now: datetime) -> list[tuple[datetime, bool]]:
    """Returns when each session was played, and whether that is known.

    One with no date is saved under its neighbour's, so that a blog or a feed keeps the order.
    """
    today = now.date()
    days = [each.day if each.day and EARLIEST <= each.day <= today else None for each in sessions]
    times, latest = [], next(filter(None, days), today)
    for day in days:
        latest = day or latest
        times.append((datetime.combine(latest, now.timetz()), day is not None))
    return times


def _save(game: Game, at: datetime, dated: bool, *events: Event) -> None:
    """Saves the events as one entry, in a new session if the current one was imported."""

    def record(play: Play) -> None:
        play.record_all(events)
        play.resume()

    game.now = lambda: at
    if is_imported(game.history.session):
        game.campaign.begin_session("", "", at, dated=dated)
    game.play(LINE, record)


def _report(
    title: str,
    vault: Vault,
    world: WorldImport,
    names: dict[str, list[str]],
    state: State,
    *,
    dry_run: bool,
) -> list[Row]:
    def line(label: str, items: list[str], *, whole: bool = False) -> Row:
        more = 0 if dry_run or whole else max(0, len(items) - MOST_LISTED)
        shown = clean(", ".join(items[: len(items) - more]))
        rest = f" and {more:,} more (--dry-run lists all)" if more else ""
        return row(strong(f"{label}: "), shown + rest, indent=2, hang=2)

    taken = [
        line(counted(len(x), kind, _PLURALS.get(kind, "")), x) for kind, x in names.items() if x
    ]
    if links := [counted(number, what) for what, number in world.added.items() if number]:
        taken.append(row(listed(links), indent=2, hang=2))
    rows = [heading(f"{'Would be taken' if dry_run else 'Taken'} into {title}")]
    rows += taken or [row("Nothing: it has all this already.", indent=2)]
    if scenery := sorted(id for id, place in state.board.places.items() if place.is_scenery):
        label = "Scenery, until /place gives it a holder or a border"
        rows.append(line(label, [state.roster[id] for id in scenery]))
    fate = "now open to publishing" if vault.takes_private else "left out (--private takes them)"
    private = {
        f"Notes marked private, {fate}": [*map(_with_mark, vault.marked_private)],
        "Passages kept as private notes, in": vault.kept_private,
    }
    for part, lines in (("Private", private), ("Left out", vault.left)):
        filled = [line(x, items, whole=lines is private) for x, items in lines.items() if items]
        if filled:
            rows += [heading(part), *filled]
    return [*rows, row(quiet("Nothing was written."))] if dry_run else rows
