"""Commands that read campaigns. They work while one is being played."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from regnal.campaign import checking
from regnal.campaign.finding import find
from regnal.campaign.history import History
from regnal.cli.options import HomeOption, Name
from regnal.cli.searching import read_campaign
from regnal.dialogue.game import local_time, waiting
from regnal.dialogue.recap import ago
from regnal.dialogue.recap import recap as recap_of
from regnal.export.formats import DETAILS, FORMATS, Order
from regnal.storage.home import Home
from regnal.systems import RULEBOOK
from regnal.tables.shelf import TableShelf
from regnal.terminal.display import complain, show, show_unwrapped, width
from regnal.terminal.progress import progress_bar
from regnal.terminal.screen import PIPE_SIZE
from regnal.terminal.sections import fitted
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
        where = RULEBOOK.headline(history.state)[0]
        rows.append(row(f"Session {history.session.number} · {where} · {note}", indent=2))
        rows += map(warning, folder.stray_notices())
    nothing = row("No campaigns yet: `regnal new NAME` starts one, and `regnal demo` shows one.")
    show_unwrapped([row(quiet(f"Home: {place.path}")), *(rows or [nothing])])


def recap(name: Name, home: HomeOption = None) -> None:
    """Show the story so far, on one screen."""
    history = read_campaign(home, name)
    question, _ = waiting(history, TableShelf([history.folder.tables, Home(home).tables]))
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
    from regnal.export.exporting import export as run_export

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
    findings = list(checking.check(folder))
    show_unwrapped(warning(each.text) if each.is_damage else row(each.text) for each in findings)
    if damage := sum(each.is_damage for each in findings):
        raise Refusal(f"{counted(damage, 'problem')} found; nothing was changed.")
    show_unwrapped([row(f"No damage in {counted(folder.last_session(), 'session')}.")])


def rebuild(
    name: Name,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the pages go.")],
    home: HomeOption = None,
) -> None:
    """Write the journal afresh from the database, never over a file."""
    written, damages = checking.rebuild(find(Home(home), name), out)
    show_unwrapped([row(f"Wrote {counted(written, 'page')} in {out}")])
    if damages:
        raise Refusal("\n".join(map(str, damages)))
