"""The Flask application, and its list of campaigns. No route is a public interface."""

from collections.abc import Iterator
from itertools import count

from flask import Flask, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from regnal.campaign import finding
from regnal.campaign.history import History
from regnal.dialogue.game import local_time
from regnal.dialogue.recap import ago
from regnal.export.job import templates
from regnal.storage.folder import Folder
from regnal.storage.home import Home
from regnal.systems import RULEBOOK
from regnal.text.hexmap import HUES
from regnal.text.refusal import Refusal, explained
from regnal.web import drawing
from regnal.web.open_games import OpenGames
from regnal.web.playing import routes

LARGEST_REQUEST = 4_000_000  # bytes


def application(games: OpenGames, first: Folder | None) -> Flask:
    app = Flask(__package__)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(drawing.FILTERS)
    app.extensions["games"] = games
    app.register_blueprint(routes, url_prefix="/play/<folder>")

    def to_page(folder: Folder) -> ResponseReturnValue:
        return redirect(url_for("play.page", folder=folder.path.name), 303)

    @app.get("/")
    def front() -> ResponseReturnValue:
        return to_page(first) if first else campaigns()

    @app.get("/campaigns")
    def campaigns(refusal: str = "") -> str:
        return render_template("campaigns.html", campaigns=_listed(games.home), refusal=refusal)

    @app.post("/campaigns")
    def begin() -> ResponseReturnValue:
        try:
            return to_page(_begun(games, request.form["start"], request.form["name"].strip()))
        except (Refusal, OSError) as error:
            return campaigns(explained(error)), 422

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


def _begun(games: OpenGames, start: str, name: str) -> Folder:
    if start == "demo":
        return finding.demo(games.home)
    names = (f"Campaign {number}" for number in count(1))
    game = games.begin(name or next(n for n in names if not games.home.folder_for(n).path.exists()))
    if start == "realm":
        game.unshown = game.dialogue.send("/realm")
    return game.history.folder
