"""The Flask application, and its list of campaigns. No route is a public interface."""

import mimetypes
import secrets
from collections.abc import Iterator
from itertools import count

from flask import Flask, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from regnal.campaign import finding
from regnal.campaign.history import History
from regnal.dialogue.commands import COMMANDS
from regnal.dialogue.game import local_time
from regnal.dialogue.recap import ago
from regnal.engine.question import Choice
from regnal.export.job import templates
from regnal.storage.folder import Folder
from regnal.storage.home import Home
from regnal.systems import RULEBOOK
from regnal.tables.shelf import TableShelf
from regnal.text.hexmap import HUES
from regnal.text.refusal import Refusal, explained
from regnal.web import markup
from regnal.web.open_games import OpenGames
from regnal.web.playing import routes

LARGEST_REQUEST = 4_000_000  # bytes
_GONE = "There is no campaign at that address. It may have been moved or renamed."


def application(games: OpenGames, first: Folder | None) -> Flask:
    # Windows' registry may call these plain text, and a browser would then not use them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    mimetypes.add_type("image/svg+xml", ".svg")
    app = Flask(__package__)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(markup.FILTERS)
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
    """Each one's folder, name and headline, the last played first."""

    def dated() -> Iterator[tuple[float, str, str, str]]:
        for folder in (each for each in home.folders() if not each.is_example):
            try:
                history = History.read(folder)
            except (Refusal, OSError) as error:
                yield 0, folder.path.name, folder.path.name, explained(error)
                continue
            where, played = RULEBOOK.headline(history.state)[0], history.last_played
            about = f"Session {history.session.number} · {where} · {ago(played, local_time())}"
            yield played.timestamp(), folder.path.name, history.name, about

    return [each[1:] for each in sorted(dated(), reverse=True)]


def _genres(home: Home) -> list[Choice]:
    """The usual one first."""
    return list(COMMANDS["genre"].offers["name"](RULEBOOK.new_state(), TableShelf([home.tables])))


def _begun(games: OpenGames, start: str, name: str, genre: str) -> Folder:
    if start == "demo":
        return finding.demo(games.home, saga=True)
    if name and games.home.folder_for(name).last_session():
        raise Refusal(f"There is already a campaign called {name}; open it, or pick another name.")
    names = (f"Campaign {number}" for number in count(1))
    game = games.begin(name or next(n for n in names if not games.home.folder_for(n).path.exists()))
    if genre in [each.line for each in _genres(games.home)]:
        game.dialogue.send(f"/genre {genre}")
    if start in ("saga", "realm"):
        game.dialogue.send(f"/{start}")
    game.is_new = True
    game.tapped.update(each.line for each in game.history.session.entries)
    return game.history.folder
