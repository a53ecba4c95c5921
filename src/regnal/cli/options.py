"""Arguments and options that several commands share."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from regnal.storage.folder import Home


def _campaign_names(incomplete: str) -> Iterator[str]:
    chosen = os.environ.get(HOME_VARIABLE)
    for folder in Home(Path(chosen) if chosen else None).folders():
        if folder.path.name.startswith(incomplete):
            yield folder.path.name


HOME_VARIABLE = "REGNAL_HOME"
MOST_TIMES = 100_000

Name = Annotated[
    str,
    typer.Argument(
        metavar="NAME", help="The campaign, or part of its name.", autocompletion=_campaign_names
    ),
]
HomeOption = Annotated[
    Path | None,
    typer.Option(
        "--home", envvar=HOME_VARIABLE, metavar="DIR", help="The folder of journals/ and tables/."
    ),
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Make the dice repeatable.")]
Times = Annotated[int, typer.Option(metavar="N", help=f"Repeat, up to {MOST_TIMES:,} times.")]
