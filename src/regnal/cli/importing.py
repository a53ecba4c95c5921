"""The import of a folder of notes."""

from pathlib import Path
from typing import Annotated

import typer

from regnal.cli.options import HomeOption
from regnal.storage.home import Home
from regnal.terminal.display import complain, show
from regnal.terminal.progress import progress_bar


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
    from regnal.importing.running import import_notes

    done = import_notes(
        Home(home), name, folder, dry_run=dry_run, turn=turn, private=private, progress=progress_bar
    )
    for message in done.warnings:
        complain(message)
    show(done.rows)
