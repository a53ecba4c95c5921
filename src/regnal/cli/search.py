"""The search command. It has its own file so that it loads less than the other commands."""

from pathlib import Path
from typing import Annotated

import typer

from regnal.campaign.history import History
from regnal.campaign.lookup import find
from regnal.cli.options import HomeOption, Name
from regnal.dialogue.lists import search_results
from regnal.storage.folder import Home
from regnal.terminal.display import complain, show_unwrapped
from regnal.text.refusal import Refusal


def read_campaign(home: Path | None, name: str) -> History:
    history = History.read(find(Home(home), name))
    for notice in history.folder.stray_notices():
        complain(notice)
    return history


def search(
    name: Name,
    words: Annotated[list[str], typer.Argument(metavar="WORDS", help="Blind to case and accents.")],
    home: HomeOption = None,
) -> None:
    """Find the journal's lines that hold all the words, newest first."""
    if not "".join(words).strip():
        raise Refusal("Give a word to search for.")
    show_unwrapped(search_results(read_campaign(home, name), " ".join(words)))
