"""The import of a folder of notes."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from regnal.cli.options import HomeOption
from regnal.storage.home import Home
from regnal.terminal.display import complain, show

MANY = 20


def _progress(items: Sequence[Any], label: str) -> Iterator[Any]:
    hidden = len(items) < MANY or not sys.stderr.isatty()
    with typer.progressbar(items, label=label, file=sys.stderr, hidden=hidden) as bar:
        yield from bar


def import_folder(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A campaign, or a new one's name.")],
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="It is only read.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List all that would be taken and left.")
    ] = False,
    turn: Annotated[
        int | None, typer.Option(metavar="N", help="How many turns were already played.")
    ] = None,
    home: HomeOption = None,
) -> None:
    """Bring in an Obsidian vault, or any folder of Markdown notes."""
    from regnal.importing.running import import_notes

    done = import_notes(Home(home), name, folder, dry_run=dry_run, turn=turn, progress=_progress)
    for message in done.warnings:
        complain(message)
    show(done.rows)
