"""An import from start to finish, and its report."""

from collections.abc import Sequence
from contextlib import closing, nullcontext
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from regnal.campaign import finding
from regnal.campaign.history import History
from regnal.campaign.recovery import finish_interrupted
from regnal.campaign.saving import Campaign
from regnal.dialogue.dialogue import checked
from regnal.dialogue.game import Clock, Game, local_time
from regnal.engine.event import Event
from regnal.engine.luck import Luck
from regnal.engine.play import Play
from regnal.engine.roster import read_name
from regnal.importing.entering import Entering
from regnal.importing.note import Note
from regnal.importing.vault import Progress, Vault, date_of
from regnal.importing.vocabulary import Vocabulary
from regnal.storage.folder import Folder
from regnal.storage.home import Home, slug
from regnal.systems import RULEBOOK
from regnal.systems.story.events import SessionBegan, SessionTitled
from regnal.systems.story.imported import SessionImported
from regnal.tables.shelf import TableShelf
from regnal.text import obsidian
from regnal.text.refusal import Refusal
from regnal.text.rows import Row, heading, quiet, row, strong
from regnal.text.words import clean, counted, listed, number_between

MOST_TURNS = 100_000
MOST_LISTED = 8  # in each line of the report; a dry run lists all
EARLIEST_YEAR = 1974  # an older date is one in the story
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
    shelf = TableShelf([folder.tables, home.tables])
    vault = Vault(source, Vocabulary(shelf), progress)
    if not vault.things and not vault.sessions:
        raise Refusal(
            f"No note in {source} is marked as a faction, character, place or session; give them "
            "a type field, a tag or a folder such as Factions, or add your words to notes.toml."
        )
    with nullcontext() if dry_run else folder.locked():
        if not dry_run:
            finish_interrupted(folder)
        history = History.read(folder) if folder.last_session() else None
        past = [event for *_, event in history.events()] if history else []
        sessions = _sessions_due(vault, past)
        state = history.state if history else RULEBOOK.new_state()
        # Worked out on a state of its own, so that a dry run and a real one cannot differ.
        trial = Play(RULEBOOK, state, shelf, Luck({}, None))
        entering = Entering(trial, vault, past)
        entering.enter(turn)
        if not dry_run and (sessions or trial.events):
            start = _played_at(sessions[0], now()) if sessions else now()
            campaign = Campaign.open(folder) if history else Campaign.create(folder, name, start)
            with closing(campaign):
                _save(Game(campaign, shelf, None, now), sessions, trial.events, progress)
    title = history.name if history else f"{name}, a new campaign"
    rows = _report(title, vault, entering, sessions, dry_run=dry_run)
    if not dry_run and trial.events:
        kept = ", all but the sessions" if sessions else ""
        advice = f"`regnal play {folder.path.name}` goes on; there, /undo takes this back{kept}."
        rows.append(row(quiet(advice)))
    return Imported(folder, rows, vault.warnings)


def _campaign(home: Home, name: str) -> Folder:
    """Whole words of a campaign's name mean that one; anything else is a new name."""
    folder = home.folder_for(name)
    try:
        known = finding.find(home, name)
    except Refusal:
        known = folder
    if not known.is_example and f"-{slug(name)}-" in f"-{known.path.name}-":
        return known
    if folder.is_example:
        raise Refusal(f"{name} is the example campaign; choose another name.")
    return folder


def _path(note: Note) -> str:
    return clean(note.path.as_posix())


def _sessions_due(vault: Vault, past: Sequence[Event]) -> list[Note]:
    """Those not yet copied, so that an import which was cut short can be run again."""
    copied = {event.path for event in past if isinstance(event, SessionImported)}
    due = [note for note in vault.sessions if _path(note) not in copied]
    if all(isinstance(event, SessionBegan | SessionTitled | SessionImported) for event in past):
        return due
    vault.left["Sessions go only into a new campaign"] += map(_path, due)
    return []


def _played_at(note: Note, now: datetime) -> datetime:
    day = date_of(note)
    if day and day.year >= EARLIEST_YEAR and day < now.date():
        return datetime.combine(day, now.timetz())
    return now


def _save(game: Game, sessions: list[Note], events: list[Event], progress: Progress) -> None:
    def save(at: datetime, *events: Event) -> None:
        def record(play: Play) -> None:
            for event in events:
                play.record(event)
            play.resume()

        game.now = lambda: at
        last = next(reversed(game.history.session.live.values()))
        if any(isinstance(event, SessionImported) for event in last.events):
            game.begin_session("", "")
        game.play(LINE, record)

    now = game.now()
    for note in progress(sessions, "Sessions"):
        text = obsidian.comments_as_notes(note.text).strip()
        save(
            _played_at(note, now), SessionTitled(note.name), SessionImported(text, path=_path(note))
        )
    save(now, *events)


def _report(
    title: str, vault: Vault, entering: Entering, sessions: list[Note], *, dry_run: bool
) -> list[Row]:
    def line(label: str, items: list[str]) -> Row:
        more = 0 if dry_run else max(0, len(items) - MOST_LISTED)
        shown = clean(", ".join(items[: len(items) - more])) + f" and {more:,} more" * bool(more)
        return row(strong(f"{label}: "), shown, indent=2, hang=2)

    names = {**entering.names, "session": [note.name for note in sessions]}
    taken = [line(counted(len(each), kind), each) for kind, each in names.items() if each]
    if links := [counted(number, what) for what, number in entering.added.items() if number]:
        taken.append(row(listed(links), indent=2, hang=2))
    rows = [heading(f"{'Would be taken' if dry_run else 'Taken'} into {title}")]
    rows += taken or [row("Nothing: it has all this already.", indent=2)]
    if left := [line(reason, items) for reason, items in vault.left.items() if items]:
        rows += [heading("Left out"), *left]
    return rows + [row(quiet("Nothing was written."))] * dry_run
