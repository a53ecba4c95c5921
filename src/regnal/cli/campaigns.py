"""The commands that list, recap, export, check, rebuild and import campaigns."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from regnal.campaign.check import findings, rebuild_pages
from regnal.campaign.history import History
from regnal.campaign.lookup import find
from regnal.cli.options import HomeOption, Name
from regnal.cli.search import read_campaign
from regnal.dialogue.game import local_time, waiting
from regnal.dialogue.recap import ago
from regnal.dialogue.recap import recap as recap_of
from regnal.export.formats import DETAILS, FORMATS, Order
from regnal.game.status import headline
from regnal.storage.folder import Home
from regnal.tables.content import ContentFiles
from regnal.terminal.display import complain, progress_bar, show, show_unwrapped, width
from regnal.terminal.screen import PIPE_SIZE, fitted
from regnal.text.refusal import Refusal
from regnal.text.rows import quiet, row, strong, warning
from regnal.text.words import counted


def list_campaigns(home: HomeOption = None) -> None:
    """List the campaigns: where each stands, and when last played."""
    place = Home(home)
    rows = []
    for folder in place.folders():
        try:
            history = History.read(folder)
        except Refusal as refusal:
            rows += [row(strong(folder.path.name)), warning(str(refusal))]
            continue
        played = f"last played {ago(history.last_played, local_time())}"
        note = "an example: you would play a copy" if folder.is_example else played
        rows.append(row(strong(history.name), quiet(f" ({folder.path.name})")))
        where = headline(history.state)[0]
        rows.append(row(f"Session {history.session.number} · {where} · {note}", indent=2))
        rows += map(warning, folder.stray_notices())
    nothing = row("No campaigns yet: `regnal new NAME` starts one, and `regnal demo` shows one.")
    show_unwrapped([row(quiet(f"Home: {place.path}")), *(rows or [nothing])])


def recap(name: Name, home: HomeOption = None) -> None:
    """Show the story so far, on one screen."""
    history = read_campaign(home, name)
    question, _ = waiting(history, ContentFiles([history.folder.tables, Home(home).tables]))
    show(fitted(recap_of(history, question, local_time()), width(), PIPE_SIZE[1]))


def export(
    name: Name,
    to: Annotated[str, typer.Option(metavar="FORMAT", help=", ".join(FORMATS) + ".")] = "markdown",
    session: Annotated[
        str, typer.Option(metavar="WHICH", help="3, 2-5, last (the default) or all (for a site).")
    ] = "",
    detail: Annotated[str, typer.Option(metavar="LEVEL", help=", ".join(DETAILS) + ".")] = "full",
    out: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="A file; for a blog, site or vault, a folder."),
    ] = None,
    previously: Annotated[
        bool, typer.Option("--previously", help="Open with a few lines on the session before.")
    ] = False,
    base_url: Annotated[
        str, typer.Option(metavar="URL", help="Where it will be hosted; gives a site its feed.")
    ] = "",
    force: Annotated[
        bool, typer.Option("--force", help="Replace files that are not Regnal's, or were changed.")
    ] = False,
    private: Annotated[
        bool,
        typer.Option("--private", help="For JSON: keep what you hid or cut. Do not publish it."),
    ] = False,
    home: HomeOption = None,
) -> None:
    """Write a blog post, a whole site, notes for Obsidian, or JSON."""
    from regnal.export.run import export as run_export

    order = Order(to.lower(), session.lower(), detail.lower(), previously, base_url, force, private)
    result = run_export(read_campaign(home, name), order, out, progress_bar)
    for message in result.warnings:
        complain(message)
    if result.place:
        show_unwrapped([row(f"Wrote {result.place}")])
    else:
        sys.stdout.write(result.document)


def check(name: Name, home: HomeOption = None) -> None:
    """Look for damage, and say how to mend it. Exits with 1 if there is any."""
    folder = find(Home(home), name)
    found = list(findings(folder))
    show_unwrapped(warning(each.text) if each.is_damage else row(each.text) for each in found)
    if damage := sum(each.is_damage for each in found):
        raise Refusal(f"{counted(damage, 'problem')} found; nothing was changed.")
    show_unwrapped([row(f"No damage in {counted(folder.last_session(), 'session')}.")])


def rebuild(
    name: Name,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the pages go.")],
    home: HomeOption = None,
) -> None:
    """Write the journal afresh from the database, never over a file."""
    written, damages = rebuild_pages(find(Home(home), name), out)
    show_unwrapped([row(f"Wrote {counted(written, 'page')} in {out}")])
    if damages:
        raise Refusal("\n".join(map(str, damages)))


def import_folder(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A campaign, or a new one's name.")],
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="It is only read.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List all that would be taken and left.")
    ] = False,
    turn: Annotated[
        int | None, typer.Option(metavar="N", help="How many turns were already played.")
    ] = None,
    private: Annotated[
        bool,
        typer.Option("--private", help="Take notes marked private too; they can be published."),
    ] = False,
    home: HomeOption = None,
) -> None:
    """Bring in an Obsidian vault, or any folder of Markdown notes."""
    from regnal.importer.run import import_notes

    done = import_notes(
        Home(home), name, folder, dry_run=dry_run, turn=turn, private=private, progress=progress_bar
    )
    for message in done.warnings:
        complain(message)
    show(done.rows)
