"""The web server, and its first page, which lists campaigns and begins new ones."""

import logging
import mimetypes
import secrets
import socket
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address
from itertools import count

import ifaddr
from flask import Flask, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from waitress.server import create_server

from regnal.campaign import lookup
from regnal.campaign.history import History
from regnal.dialogue.commands import COMMANDS
from regnal.dialogue.game import local_time
from regnal.dialogue.recap import ago
from regnal.engine.question import Choice
from regnal.export.job import templates
from regnal.game.status import headline
from regnal.state.model import State
from regnal.storage.folder import Folder, Home
from regnal.tables.content import ContentFiles
from regnal.text.hexmap import HUES
from regnal.text.refusal import Refusal, explained
from regnal.web import view
from regnal.web.games import OpenGames
from regnal.web.guards import guard
from regnal.web.routes import routes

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
    app.jinja_env.filters.update(view.FILTERS)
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
                name, genre = form.get("name", "").strip(), form.get("genre", "")
                begun[asked] = _begun(games, form["start"], name, genre)
        except (Refusal, OSError) as error:
            return campaigns(explained(error)), 422
        return to_page(begun[asked])

    @app.get("/post.css")
    def styles_of_a_post() -> Response:
        hues = "".join(f".colour-{i} {{ --hue: {hue}; }}\n" for i, hue in enumerate(HUES))
        return Response(templates().get_template("post.css").render() + hues, mimetype="text/css")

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


def _genres(home: Home) -> list[Choice]:
    about = "Plain words on a blank page, and kingdoms in a rolled world"
    unchosen = Choice("", about, "No preference")
    return [unchosen, *COMMANDS["genre"].offers["name"](State(), ContentFiles([home.tables]))]


def _begun(games: OpenGames, start: str, name: str, genre: str) -> Folder:
    if start == "demo":
        return lookup.demo(games.home, saga=True)
    if name and games.home.folder_for(name).last_session():
        raise Refusal(f"There is already a campaign called {name}; open it, or pick another name.")
    names = (f"Campaign {number}" for number in count(1))
    game = games.begin(name or next(n for n in names if not games.home.folder_for(n).path.exists()))
    if genre and genre in [each.line for each in _genres(games.home)]:
        game.dialogue.send(f"/genre {genre}")
    if start in ("saga", "realm"):
        game.dialogue.send(f"/{start}")
    game.is_new = True
    game.tapped.update(each.line for each in game.history.session.entries)
    return game.history.folder


def network_addresses() -> list[str]:
    """Returns this machine's addresses, with those typical of a home network first."""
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
        """Serves until Ctrl-C."""
        logging.getLogger("waitress").setLevel(logging.ERROR)
        create_server(
            lambda *request: self._worker.submit(self._app, *request).result(),
            sockets=[self._socket],
            max_request_body_size=LARGEST_REQUEST,
            inbuf_overflow=LARGEST_REQUEST,  # or a long page would pass through a temporary file
        ).run()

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
