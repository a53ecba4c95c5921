"""The web server, and its first page, which lists campaigns and begins new ones."""

import logging
import mimetypes
import secrets
import socket
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from ipaddress import ip_address
from typing import cast

import ifaddr
from flask import Flask, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server

from regnal.campaign import lookup
from regnal.campaign.history import History
from regnal.dialogue.commands import COMMANDS, GROUPS
from regnal.dialogue.game import local_time
from regnal.dialogue.recap import ago
from regnal.export.formats import DETAILS
from regnal.export.maps.own_picture import LARGEST_FILE, TOO_LARGE
from regnal.export.rendering import render
from regnal.game.saga.setup import saga_line
from regnal.game.status import headline
from regnal.storage.folder import Folder, Home
from regnal.tables.content import ContentFiles
from regnal.text.hexmap import HUES
from regnal.text.refusal import Refusal, explained
from regnal.web import view
from regnal.web.games import OpenGames
from regnal.web.guards import guard
from regnal.web.routes import UPLOAD, routes

LARGEST_REQUEST = 4_000_000  # bytes
_GONE = "There is no campaign at that address. It may have been moved or renamed."
LOOPBACK = "127.0.0.1"
USUAL_PORT = 7346  # a browser keeps half-typed text by address, so it should seldom change


def application(games: OpenGames, first: Folder | None) -> Flask:
    # Windows' registry may call these plain text, and a browser would then not use them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    mimetypes.add_type("image/svg+xml", ".svg")
    app = Flask(__package__)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.add_extension("jinja2.ext.do")
    app.jinja_env.filters.update(view.FILTERS)
    app.jinja_env.globals.update(COMMANDS=COMMANDS, GROUPS=GROUPS, DETAILS=DETAILS)
    app.jinja_env.globals.update(LARGEST_FILE=LARGEST_FILE, TOO_LARGE=TOO_LARGE)
    app.extensions["games"] = games
    app.register_blueprint(routes, url_prefix="/play/<folder>")

    begun: dict[str, Folder] = {}  # by the form that asked, so that a double click makes one

    def to_page(folder: Folder) -> ResponseReturnValue:
        return redirect(url_for("play.page", folder=folder.path.name), 303)

    @app.get("/")
    def front() -> ResponseReturnValue:
        return to_page(first) if first else campaigns()

    @app.get("/campaigns")
    def campaigns(refusal: str = "") -> str:
        return render_template(
            "campaigns.html",
            campaigns=_listed(games.home),
            genres=_genres(games.home),
            refusal=refusal or (_GONE if "gone" in request.args else ""),
            visit=secrets.token_hex(8),
        )

    @app.post("/campaigns")
    def begin() -> ResponseReturnValue:
        form = request.form
        asked = repr(form) if form.get("visit") else secrets.token_hex(8)
        try:
            if asked not in begun:
                begun[asked] = _begun(games, form)
        except (Refusal, OSError) as error:
            return campaigns(explained(error)), 422
        return to_page(begun[asked])

    @app.get("/post.css")
    def styles_of_a_post() -> Response:
        hues = "".join(f".colour-{i} {{ --hue: {hue}; }}\n" for i, hue in enumerate(HUES))
        return Response(render("post.css") + hues, mimetype="text/css")

    return app


def _listed(home: Home) -> list[tuple[str, str, str]]:
    """Returns each campaign's folder, name and headline, the last played first."""
    dated = []
    for folder in (each for each in home.folders() if not each.is_example):
        try:
            history = History.read(folder)
        except (Refusal, OSError) as error:
            dated.append((0.0, folder.path.name, folder.path.name, explained(error)))
            continue
        where, played = headline(history.state)[0], history.last_played
        about = f"Session {history.session.number} · {where} · {ago(played, local_time())}"
        dated.append((played.timestamp(), folder.path.name, history.name, about))
    return [each[1:] for each in sorted(dated, reverse=True)]


def _genres(home: Home) -> dict[str, str]:
    return ContentFiles([home.tables]).genres()


def _begun(games: OpenGames, form: Mapping[str, str]) -> Folder:
    start, name, genre = form["start"], form.get("name", "").strip(), form.get("genre", "")
    if start == "demo":
        return lookup.demo(games.home, saga=True)
    if name and games.home.folder_for(name).last_session():
        raise Refusal(f"There is already a campaign called {name}; open it, or pick another name.")
    lines = [f"/genre {genre}"] if genre in _genres(games.home) else []
    lines.append(saga_line(form.get("turns", "")) if start == "saga" else "/setup")
    return games.begin(name or games.home.unused_name(), *lines).history.folder


def network_addresses() -> list[str]:
    """Returns this machine's addresses, with those typical of a home network first."""
    found = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
    addresses = [ip_address(ip) for ip in found if isinstance(ip, str)]  # IPv4
    usable = [str(ip) for ip in addresses if not (ip.is_loopback or ip.is_link_local)]
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), ip.startswith("172.")))


class _Parser(HTTPRequestParser):
    """Lets the request that brings a map be larger than any other."""

    path: str

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.path.endswith(UPLOAD):
            self.adj = copy(self.adj)
            self.adj.max_request_body_size = LARGEST_FILE


class _Channel(HTTPChannel):
    parser_class = _Parser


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
        """Serves until Ctrl-C."""
        logging.getLogger("waitress").setLevel(logging.ERROR)
        server = create_server(
            lambda *request: self._worker.submit(self._app, *request).result(),
            sockets=[self._socket],
            max_request_body_size=LARGEST_REQUEST,
            inbuf_overflow=LARGEST_FILE,  # or a request would pass through a temporary file
        )
        cast(BaseWSGIServer, server).channel_class = _Channel
        server.run()

    def close(self) -> None:
        """Closes the games, after any line that is being played, and then the socket."""
        self._worker.submit(self._games.close_all).result()
        self._socket.close()


def _listen(host: str, port: int | None) -> socket.socket:
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise Refusal(f"Port {port} is taken or not allowed; --port 0 takes a free one.") from error
