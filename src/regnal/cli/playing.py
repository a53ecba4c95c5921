"""Commands that open a campaign for play."""

import sys
from typing import Annotated

import typer

from regnal.campaign import finding
from regnal.campaign.recovery import finish_interrupted
from regnal.campaign.saving import Campaign
from regnal.cli.options import HomeOption, Name, Seed
from regnal.dialogue.dialogue import Dialogue, checked
from regnal.dialogue.game import Game, local_time
from regnal.engine.roster import read_name
from regnal.storage.folder import Folder
from regnal.storage.home import Home
from regnal.tables.shelf import TableShelf
from regnal.terminal import pipe
from regnal.terminal.display import show
from regnal.text.refusal import Refusal
from regnal.text.rows import heading, quiet, row


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="In any script.")],
    seed: Seed = None,
    home: HomeOption = None,
) -> None:
    """Start a campaign."""
    if not checked(name):
        raise Refusal('A campaign needs a name, as in: regnal new "The Salt March".')
    place, name = Home(home), read_name(checked(name))
    folder = place.folder_for(name)
    if folder.is_example:
        raise Refusal(f"{name} is the example campaign; choose another name, or `regnal demo`.")
    with folder.locked():
        finish_interrupted(folder)
        if folder.last_session():
            raise Refusal(
                f"There is already a campaign in {folder.path}; "
                f"`regnal play {folder.path.name}` resumes it."
            )
        _converse(place, Campaign.create(folder, name, local_time()), seed)


def play(name: Name, seed: Seed = None, home: HomeOption = None) -> None:
    """Resume a campaign."""
    place = Home(home)
    folder = finding.find(place, name)
    _resume(place, finding.demo(place) if folder.is_example else folder, seed)


def demo(
    fresh: Annotated[bool, typer.Option("--fresh", help="Start on another copy.")] = False,
    seed: Seed = None,
    home: HomeOption = None,
) -> None:
    """Play your own copy of the example campaign, from mid-turn."""
    place = Home(home)
    _resume(place, finding.demo(place, fresh=fresh), seed)


def resume_last(place: Home, seed: int | None) -> None:
    show([row(quiet(f"Home: {place.path}"))])
    if folder := finding.last_played(place):
        _resume(place, folder, seed)
        return
    show([heading("Welcome to Regnal."), row("Name a new campaign, or press Enter for the demo.")])
    name = _first_answer()
    if name is None:
        return
    if name.strip().lower() in ("", "demo"):
        demo(seed=seed, home=place.path)
    elif not name.strip().startswith("/"):
        new(name, seed, place.path)
    elif name.strip() != "/quit":
        raise Refusal("There is no campaign yet; `regnal new NAME` starts one.")


def _first_answer() -> str | None:
    if not _on_a_terminal():
        return next(pipe.piped_lines(), None)
    from prompt_toolkit import prompt

    try:
        return prompt("› ")
    except (EOFError, KeyboardInterrupt):
        return None


def _on_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _resume(home: Home, folder: Folder, seed: int | None) -> None:
    with folder.locked():
        _converse(home, Campaign.open(folder), seed)


def _converse(home: Home, campaign: Campaign, seed: int | None) -> None:
    shelf = TableShelf([campaign.folder.tables, home.tables])
    dialogue = Dialogue(Game(campaign, shelf, seed, local_time))
    try:
        if _on_a_terminal():
            from regnal.terminal.prompt import Prompt

            Prompt(dialogue).converse()
        else:
            pipe.converse(dialogue)
    finally:
        campaign.close()
