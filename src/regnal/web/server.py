"""Listening, and stopping cleanly."""

import logging
import secrets
import socket
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address

import ifaddr
from waitress.server import create_server

from regnal.storage.folder import Folder
from regnal.text.refusal import Refusal
from regnal.web.application import LARGEST_REQUEST, application
from regnal.web.guards import guard
from regnal.web.open_games import OpenGames

LOOPBACK = "127.0.0.1"
USUAL_PORT = 7346  # a browser keeps half-typed text by address, so it should seldom change


def network_addresses() -> list[str]:
    """This machine's own, with the kind that home routers hand out first."""
    found = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
    addresses = [ip_address(ip) for ip in found if isinstance(ip, str)]  # IPv4
    usable = [str(ip) for ip in addresses if not (ip.is_loopback or ip.is_link_local)]
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), ip.startswith("172.")))


class Server:
    def __init__(self, games: OpenGames, first: Folder | None, port: int | None, lan: bool) -> None:
        self._games = games
        self._key = secrets.token_urlsafe(16)
        self._socket = _listen("0.0.0.0" if lan else LOOPBACK, port)
        self._port = self._socket.getsockname()[1]
        self.network = network_addresses() if lan else []
        self._app = application(games, first)
        guard(self._app, self._key, [LOOPBACK, "localhost", *self.network], self._port)
        # One thread does all the work: lines never overlap, and a lock belongs to its thread.
        self._worker = ThreadPoolExecutor(1)
        if first:
            self._worker.submit(games.open, first).result()

    def address(self, host: str = LOOPBACK) -> str:
        return f"http://{host}:{self._port}/?key={self._key}"

    def run(self) -> None:
        """Until Ctrl-C."""
        logging.getLogger("waitress").setLevel(logging.ERROR)
        create_server(
            lambda *request: self._worker.submit(self._app, *request).result(),
            sockets=[self._socket],
            max_request_body_size=LARGEST_REQUEST,
            inbuf_overflow=LARGEST_REQUEST,  # or a long page would pass through a temporary file
        ).run()

    def close(self) -> None:
        """After the line that is being played, if there is one."""
        self._worker.submit(self._games.close_all).result()
        self._socket.close()


def _listen(host: str, port: int | None) -> socket.socket:
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise Refusal(f"Port {port} is taken or not allowed; --port 0 takes a free one.") from error
