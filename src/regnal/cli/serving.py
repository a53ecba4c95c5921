"""The command that puts the game in a browser."""

import signal
import sys
import threading
from contextlib import closing, suppress
from typing import Annotated

import typer

from regnal.campaign import finding
from regnal.cli.garbage import collect_little_and_often
from regnal.cli.options import HomeOption, Seed
from regnal.storage.home import Home

_LAN = "This is plain HTTP: use it only on a network that you trust."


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

    from regnal.web.open_games import OpenGames
    from regnal.web.server import Server

    place = Home(home)
    first = finding.playable(place, finding.find(place, name)) if name else None
    for stop in (signal.SIGINT, signal.SIGTERM):  # a shell's background job ignores the first
        signal.signal(stop, signal.default_int_handler)
    with (
        closing(Server(OpenGames(place, seed), first, port, lan)) as server,
        suppress(KeyboardInterrupt),
    ):
        print(f"Regnal is at {server.address()}")
        if lan:
            _invite([server.address(host) for host in server.network])
        print("Ctrl-C stops it.", flush=True)
        if not no_open:  # in a thread, since some browsers return only once they are closed
            threading.Thread(target=webbrowser.open, args=[server.address()], daemon=True).start()
        collect_little_and_often()
        server.run()
    print("Stopped. Everything is saved.")


def _invite(addresses: list[str]) -> None:
    import segno

    if addresses:
        segno.make_qr(addresses[0]).terminal(sys.stdout, border=2, compact=True)
        print(f"On a phone, scan that or open {' or '.join(addresses)}")
    else:
        print("This machine is on no network, so a phone cannot reach it.")
    print(_LAN)
