"""One campaign's page, and what its scripts ask for."""

import io
import json
from typing import Any, TypeVar
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from flask import Blueprint, Response, abort, current_app, render_template, request, send_file
from flask.typing import ResponseReturnValue
from msgspec import Struct
from werkzeug.exceptions import HTTPException

from regnal.dialogue import status_bar
from regnal.dialogue.completion import completions
from regnal.dialogue.dialogue import checked
from regnal.dialogue.view import Stale
from regnal.export.exporting import export_to_folder
from regnal.export.formats import Order
from regnal.export.map_svg import map_svg
from regnal.storage.folder import Folder
from regnal.text.refusal import Refusal, explained
from regnal.text.words import LONGEST_LINE
from regnal.web import drawing, editing
from regnal.web.open_games import OpenGame, OpenGames

MOST_COMPLETIONS = 60

routes = Blueprint("play", __name__)
Body = TypeVar("Body")


class Line(Struct):
    line: str
    version: str


class Edit(Struct):
    session: int
    text: str
    digest: str


def _games() -> OpenGames:
    games: OpenGames = current_app.extensions["games"]
    return games


def _folder(name: str) -> Folder:
    """Picked from those that are there, so that no path is ever made from a request."""
    found = (each for each in _games().home.folders() if each.path.name == name)
    return next((each for each in found if not each.is_example), None) or abort(404)


def _game(folder: str) -> OpenGame:
    """Only /open takes the lock, so that a forgotten tab cannot take it back from a terminal."""
    return _games().by_folder.get(folder) or abort(410)


def _body(kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError):
        abort(400)


@routes.errorhandler(Exception)
def refuse(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        return {"refusal": error.description}, error.code or 500
    if isinstance(error, Refusal | OSError):
        return {"refusal": explained(error)}, 422
    folder = (request.view_args or {})["folder"]
    if folder in _games().by_folder:  # its state cannot be trusted, so it must be read again
        _games().close(folder)
    return {"refusal": explained(error)}, 500


@routes.get("/")
def page(folder: str) -> str:
    _folder(folder)
    return render_template("play.html")


@routes.post("/open")
def open_game(folder: str) -> dict[str, Any]:
    game = _games().open(_folder(folder))
    reply, game.unshown = game.unshown, None
    remarks = drawing.remarks(game, reply or game.dialogue.opening(), in_full=bool(reply))
    return {"view": drawing.view(game), "remarks": remarks}


@routes.get("/view")
def view(folder: str) -> dict[str, Any]:
    length = max(request.args.get("length", 0, int), drawing.PASSAGES)
    return {"view": drawing.view(_game(folder), passages=length)}


@routes.get("/map")
def land(folder: str) -> dict[str, str]:
    hexmap, room = _game(folder).dialogue.view().map, request.args.get("room", 0, int)
    return {"svg": map_svg(hexmap, room=room and min(max(room, 200), 9999)) if hexmap else ""}


@routes.get("/stamp")
def stamp(folder: str) -> dict[str, str]:
    return drawing.stamp(_game(folder))


@routes.post("/line")
def play_line(folder: str) -> ResponseReturnValue:
    game, sent = _game(folder), _body(Line)
    last = game.history.session.entries[-1]
    try:
        reply = game.dialogue.send(sent.line, sent.version)
    except Stale as stale:
        return {"refusal": str(stale), "view": drawing.view(game)}, 409
    if reply.quit:
        _games().close(folder)
        return {"quit": True}
    session = game.history.session
    written = session.entries[-1].passage if session.entries[-1] is not last else ""
    return {
        "view": drawing.view(game),
        "remarks": drawing.remarks(game, reply, written),
        "prefill": reply.prefill,
        "edit": reply.edit and {"session": session.number, **editing.opened(reply.edit)},
    }


@routes.post("/hints")
def hints(folder: str) -> dict[str, str]:
    dialogue, typed = _game(folder).dialogue, _body(dict[str, str]).get("typed", "")
    if len(typed) > LONGEST_LINE:
        checked(typed)
    replaced, choices = completions(dialogue, typed)
    start = typed[: len(typed) - replaced]
    return {
        "advice": drawing.without_tab(status_bar.advice(dialogue, typed)),
        "options": drawing.part("options", start, choices[:MOST_COMPLETIONS]),
    }


@routes.get("/sheet/<any(oracle, tables, more, export, place, moves):name>")
def sheet(folder: str, name: str) -> dict[str, str]:
    return {"html": drawing.sheet(_game(folder), name, request.args)}


@routes.post("/page")
def save_page(folder: str) -> dict[str, str]:
    history, edit = _game(folder).history, _body(Edit)
    if not 1 <= edit.session <= history.session.number:
        abort(404)
    editing.save(history.folder.page(edit.session), edit.text, edit.digest)
    return {}


@routes.get("/picture/<name>")
def picture(folder: str, name: str) -> Response:
    data = _game(folder).book.pictures.carried.get(name) or abort(404)
    return send_file(io.BytesIO(data), download_name=name)


@routes.post("/download")
def download(folder: str) -> Response:
    """The export is written as `/export` writes it. One of several files comes as a zip."""
    history, order = _game(folder).history, _body(Order)
    exported = export_to_folder(history, order)
    files = exported.files
    name, data = files[0].name, io.BytesIO()
    if len(files) == 1:
        data.write(files[0].read_bytes())
    else:
        name = f"{folder}-{order.format}.zip"
        with ZipFile(data, "w", ZIP_DEFLATED) as archive:
            for path in files:
                archive.write(path, path.relative_to(history.folder.exports))
    about = json.dumps({"name": name, "warnings": exported.warnings[:5]})
    return Response(data.getvalue(), 200, {"Regnal-Export": about}, "application/octet-stream")
