"""Commands that open a campaign for play."""

import sys
from contextlib import AbstractContextManager
from typing import Annotated

import typer

from regnal.campaign import finding
from regnal.cli.garbage import collect_little_and_often
from regnal.cli.options import HomeOption, Name, Seed
from regnal.dialogue.dialogue import Dialogue
from regnal.dialogue.opening import begun, resumed
from regnal.storage.home import Home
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
    _converse(begun(Home(home), name, seed))


def play(name: Name, seed: Seed = None, home: HomeOption = None) -> None:
    """Resume a campaign."""
    place = Home(home)
    _converse(resumed(place, finding.playable(place, finding.find(place, name)), seed))


def demo(
    fresh: Annotated[bool, typer.Option("--fresh", help="Start on another copy.")] = False,
    seed: Seed = None,
    home: HomeOption = None,
    saga: Annotated[bool, typer.Option("--saga", help="With a saga begun. Start here.")] = False,
) -> None:
    """Play your own copy of the example campaign: one faction against three rivals."""
    place = Home(home)
    _converse(resumed(place, finding.demo(place, fresh=fresh, saga=saga), seed))


def resume_last(place: Home, seed: int | None) -> None:
    show([row(quiet(f"Home: {place.path}"))])
    if folder := finding.last_played(place):
        _converse(resumed(place, folder, seed))
        return
    show([heading("Welcome to Regnal."), row("Name a new campaign, or press Enter for the demo.")])
    name = _first_answer()
    if name is None:
        return
    if name.strip().lower() in ("", "demo"):
        # A script that presses Enter here must get the demo that it always has.
        demo(seed=seed, home=place.path, saga=_on_a_terminal() and not name.strip())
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


def _converse(playing: AbstractContextManager[Dialogue]) -> None:
    with playing as dialogue:
        if _on_a_terminal():
            from regnal.terminal.prompt import Prompt

            prompt = Prompt(dialogue)
            collect_little_and_often()
            prompt.converse()
        else:
            pipe.converse(dialogue)
