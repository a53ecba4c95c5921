"""The commands that start play, on a terminal or in a browser."""

import gc
import signal
import sys
import threading
from contextlib import AbstractContextManager, closing, suppress
from typing import Annotated

import typer

from regnal.campaign import lookup
from regnal.cli.options import HomeOption, Name, Seed
from regnal.dialogue.dialogue import Dialogue, begun, resumed
from regnal.engine.play import numbered
from regnal.game.saga.setup import saga_line
from regnal.storage.folder import Home
from regnal.terminal import screen
from regnal.terminal.display import show
from regnal.text.refusal import Refusal
from regnal.text.rows import heading, quiet, row

_LAN = "This is plain HTTP: use it only on a network that you trust."
_WAYS_IN = {
    "My own campaign": ["Bring your hero, your rules system, factions and places."],
    "A rolled saga": ["Lead one side in a rolled world, through hard choices to an ending."],
    "The example": ["Your own copy of The Lamp Tax, a saga under way."],
}


def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="In any script.")],
    seed: Seed = None,
    home: HomeOption = None,
) -> None:
    """Start a campaign."""
    _play(begun(Home(home), name, seed))


def play(name: Name, seed: Seed = None, home: HomeOption = None) -> None:
    """Resume a campaign."""
    place = Home(home)
    _play(resumed(place, lookup.playable(place, lookup.find(place, name)), seed))


def demo(
    fresh: Annotated[bool, typer.Option("--fresh", help="Start on another copy.")] = False,
    seed: Seed = None,
    home: HomeOption = None,
    saga: Annotated[bool, typer.Option("--saga", help="With a saga begun. Start here.")] = False,
) -> None:
    """Play your own copy of the example campaign: one faction against three rivals."""
    place = Home(home)
    _play(resumed(place, lookup.demo(place, fresh=fresh, saga=saga), seed))


def resume_last(place: Home, seed: int | None) -> None:
    show([row(quiet(f"Home: {place.path}"))])
    if folder := lookup.last_played(place):
        _play(resumed(place, folder, seed))
        return
    show([heading("Welcome to Regnal."), *numbered(_WAYS_IN.items())])
    with suppress(_NoAnswer):
        answer = _ask("Type a number, or a name for an empty campaign. Enter opens the example.")
        if answer.lower() in ("", "3", "demo"):
            demo(seed=seed, home=place.path, saga=answer.lower() != "demo")
        elif answer in ("1", "2"):
            name = _ask(f"What is it called? Enter: {place.unused_name()}") or place.unused_name()
            length = "How many turns? A number, or open for no set end. Enter: 12"
            _play(begun(place, name, seed, "/setup" if answer == "1" else saga_line(_ask(length))))
        else:
            new(answer, seed, place.path)


class _NoAnswer(Exception):
    """The player has left."""


def _ask(question: str) -> str:
    show([row(question)])
    answer = _typed()
    if answer is None or answer.strip() == "/quit":
        raise _NoAnswer
    if answer.strip().startswith("/"):
        raise Refusal("There is no campaign yet; `regnal new NAME` starts one.")
    return answer.strip()


def _typed() -> str | None:
    if not _on_a_terminal():
        return next(screen.piped_lines(), None)
    from prompt_toolkit import prompt

    try:
        return prompt("› ")
    except (EOFError, KeyboardInterrupt):
        return None


def _on_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _shorten_gc_pauses() -> None:
    """Makes garbage collections small and frequent, and has them skip all that was imported."""
    gc.freeze()
    gc.set_threshold(1_000)


def _play(playing: AbstractContextManager[Dialogue]) -> None:
    with playing as dialogue:
        if _on_a_terminal():
            from regnal.terminal.prompt import Prompt

            prompt = Prompt(dialogue)
            _shorten_gc_pauses()
            prompt.run()
        else:
            screen.play_piped(dialogue)


def serve(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Without it, the page lists them all.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free one.")
    ] = None,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the address.")] = False,
    lan: Annotated[bool, typer.Option("--lan", help=f"For a phone too. {_LAN}")] = False,
    seed: Seed = None,
    home: HomeOption = None,
) -> None:
    """Play in the browser, on this machine or a phone."""
    import webbrowser

    from regnal.web.games import OpenGames
    from regnal.web.server import Server

    place = Home(home)
    first = lookup.playable(place, lookup.find(place, name)) if name else None
    for stop in (signal.SIGINT, signal.SIGTERM):  # a shell's background job ignores the first
        signal.signal(stop, signal.default_int_handler)
    server = Server(OpenGames(place, seed), first, port, lan)
    with closing(server), suppress(KeyboardInterrupt):
        print(f"Regnal is at {server.address()}")
        if lan:
            _print_phone_addresses([server.address(host) for host in server.network])
        print("Ctrl-C stops it.", flush=True)
        if not no_open:  # in a thread, since some browsers return only once they are closed
            threading.Thread(target=webbrowser.open, args=[server.address()], daemon=True).start()
        _shorten_gc_pauses()
        server.run()
    print("Stopped. Everything is saved.")


def _print_phone_addresses(addresses: list[str]) -> None:
    import segno

    if addresses:
        segno.make_qr(addresses[0]).terminal(sys.stdout, border=2, compact=True)
        print(f"On a phone, scan that or open {' or '.join(addresses)}")
    else:
        print("This machine is on no network, so a phone cannot reach it.")
    print(_LAN)
