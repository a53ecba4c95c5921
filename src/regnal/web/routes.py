"""The routes of one campaign: its page, and the requests that its scripts make."""

import io
import json
import re
from base64 import b64encode
from itertools import islice
from pathlib import Path, PurePath
from typing import Annotated, Any, TypeVar
from zipfile import ZIP_DEFLATED, ZipFile
from zlib import crc32

import msgspec
from flask import (
    Blueprint,
    Response,
    abort,
    current_app,
    redirect,
    render_template,
    request,
    send_file,
    url_for,
)
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct
from msgspec.structs import replace
from werkzeug.exceptions import HTTPException

from regnal.dialogue import completion
from regnal.dialogue.dialogue import checked
from regnal.export.formats import Order
from regnal.export.maps.drawing import map_svg
from regnal.export.maps.own_picture import keep_picture, read_picture
from regnal.export.run import in_memory
from regnal.game.rules.places import hexmap
from regnal.journal.page import read_page
from regnal.storage.folder import Folder
from regnal.tables.vocabulary import Vocabulary
from regnal.text.hexmap import Picture
from regnal.text.passage import without_ids
from regnal.text.private import public
from regnal.text.refusal import Refusal, explained
from regnal.text.words import LONGEST_LINE
from regnal.web.corrections import corrections
from regnal.web.games import Fate, OpenGame, OpenGames, Position, Sent, fate, taken_back
from regnal.web.passages import GONE, is_saved, made_private, passages, save
from regnal.web.sheets import SHEETS, Sheet
from regnal.web.view import part, remarks, stamp_of, summary_opening, view_of

MOST_COMPLETIONS = 60
UPLOAD = "/own-map"
_HAS_SHEET = re.compile(r"/(export|search)\b\s*(.*)", re.IGNORECASE | re.DOTALL)
_STALE = "The game has moved on since that question, so this was not played."
_PLAYED_AFTER_ALL = "Your earlier line had been played after all, so this one was not."

routes = Blueprint("play", __name__)
Body = TypeVar("Body")


class ViewRequest(Struct, frozen=True, kw_only=True):
    """A request for the view."""

    length: Annotated[int, Meta(ge=0, le=10**6)] = 0  # of the journal, if longer than usual
    unsettled: list[Sent] = []  # lines whose replies the page never got


class Line(ViewRequest, frozen=True):
    line: str
    position: Position
    id: str = ""
    typed: bool = True


class Edit(Struct):
    key: str
    text: str
    private: bool = False
    earlier: list[str] = []  # what was sent for it before, with no reply

    def versions(self) -> list[str]:
        """Returns the text to be saved, and then each that an earlier try may have left."""
        text, *earlier = (checked(without_ids(each)) for each in (self.text, *self.earlier[:20]))
        return [made_private(text) if self.private else text, *earlier, *map(made_private, earlier)]


def _games() -> OpenGames:
    games: OpenGames = current_app.extensions["games"]
    return games


def _folder(name: str) -> Folder | None:
    """Returns the campaign of that name. It searches, so that no path is made from a request."""
    found = (each for each in _games().home.folders() if each.path.name == name)
    return next((each for each in found if not each.is_example), None)


def _game(folder: str) -> OpenGame:
    """Returns an open game. Only /open opens one, so that a forgotten tab never takes the lock."""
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
    return {"refusal": explained(error), "failed": True}, 500


@routes.get("/")
def page(folder: str) -> ResponseReturnValue:
    if not _folder(folder):
        return redirect(url_for("campaigns", gone=""), 303)
    return render_template("play.html")


def _with_view(game: OpenGame, asked: ViewRequest, remarks: str = "") -> dict[str, Any]:
    fates = msgspec.to_builtins([fate(game, each) for each in asked.unsettled])
    return {"view": view_of(game, asked.length), "remarks": remarks, "fates": fates}


@routes.post("/open")
def open_game(folder: str) -> dict[str, Any]:
    game = _games().open(_folder(folder) or abort(404))
    reply = game.dialogue.opening()
    return _with_view(game, _body(ViewRequest), remarks(game, reply, in_full=False))


@routes.post("/view")
def view(folder: str) -> dict[str, Any]:
    return _with_view(_game(folder), _body(ViewRequest))


def _own_map(game: OpenGame) -> Picture | None:
    file = game.history.state.board.picture
    return read_picture(game.history.folder, file) if file else None


@routes.get("/map")
def draw_map(folder: str) -> dict[str, Any]:
    game, room, problem = _game(folder), request.args.get("room", 0, int), ""
    try:
        picture = _own_map(game)
    except Refusal as refusal:
        picture, problem = None, str(refusal)
    if not (drawn := hexmap(game.history.state, picture)):
        return {"svg": "", "problem": problem}
    sides = [public(each) for each in game.dialogue.view().sides]
    address = f"map.jpg?{crc32(picture.jpeg)}" if picture else ""
    return {
        "svg": map_svg(drawn, None, room and min(max(room, 200), 9999), address),
        "problem": problem,
        "yours": [each.name for each in drawn.regions if each.holder in sides],
        "unpinned": [each.name for each in drawn.regions if picture and not each.pin],
        "neighbours": [[name, [*others]] for name, others in drawn.neighbours().items()],
    }


@routes.get("/map.jpg")
def own_map(folder: str) -> Response:
    kept = {"Cache-Control": "private, max-age=86400"}  # its address changes when it does
    return Response((_own_map(_game(folder)) or abort(404)).jpeg, 200, kept, "image/jpeg")


@routes.post(UPLOAD)
def upload(folder: str) -> dict[str, str]:
    return {"file": keep_picture(_game(folder).history.folder, request.get_data())}


@routes.get("/unused/<kind>")
def check_name(folder: str, kind: str) -> dict[str, str]:
    """Refuses a name that is in use, so that a form for something new overwrites nothing."""
    roster = _game(folder).history.state.roster
    if (id := roster.whole(request.args["name"], kind)) and roster.is_current(id):
        raise Refusal(f"There is already a {kind} called {public(roster[id])}.")
    return {}


@routes.get("/stamp")
def stamp(folder: str) -> dict[str, str]:
    return stamp_of(_game(folder))


@routes.post("/line")
def play_line(folder: str) -> ResponseReturnValue:
    game, sent = _game(folder), _body(Line)
    own = fate(game, Sent(sent.line, sent.position, sent.id))
    if own and own.played:
        return {**_with_view(game, sent), "fate": msgspec.to_builtins(own)}
    earlier = [fate(game, each) for each in sent.unsettled]
    is_overtaken = any(each and each.played for each in earlier)
    if own or is_overtaken:
        refusal = _PLAYED_AFTER_ALL if is_overtaken else _STALE
        return {**_with_view(game, sent), "refusal": refusal}, 409

    if has_sheet := _HAS_SHEET.fullmatch(checked(sent.line)):
        opened = {"sheet": [has_sheet[1].lower(), has_sheet[2]], "fate": {"played": True}}
        return {**_with_view(game, sent), **opened}
    # At a look-up's question, the last thing that the player did was to ask for it.
    is_going_back = game.is_looking_up and sent.line.strip().lower() == "/undo"
    last = game.history.session.entries[-1]
    reply = game.dialogue.send("/cancel" if is_going_back else sent.line)
    game.answered_by[sent.position.version] = sent.id
    (game.tapped.discard if sent.typed else game.tapped.add)(checked(sent.line))
    if reply.quit:
        _games().close(folder)
        return {"quit": True}
    session = game.history.session
    written = session.entries[-1].passage if session.entries[-1] is not last else ""
    back = Fate(played=True, text=reply.prefill, offered=True)
    return {
        **_with_view(game, sent, remarks(game, reply, written)),
        "fate": msgspec.to_builtins(taken_back(game, back.text) if reply.rewound else back),
        "summary": summary_opening(reply),
        "sheet": ["session", reply.edit] if reply.edit else None,
    }


@routes.get("/lines")
def earlier_lines(folder: str) -> dict[str, list[str]]:
    """Returns the lines typed in this session, the latest first."""
    game = _game(folder)
    typed = (each.line for each in reversed(game.history.session.live.values()))
    return {"lines": [line for line in dict.fromkeys(typed) if line and line not in game.tapped]}


@routes.post("/hints")
def hints(folder: str) -> dict[str, str]:
    dialogue, typed = _game(folder).dialogue, _body(dict[str, str]).get("typed", "")
    if len(typed) > LONGEST_LINE:
        checked(typed)
    replaced, choices = completion.completions(dialogue, typed)
    start, how = typed[: len(typed) - replaced], completion.advice(dialogue, typed)
    return {
        "advice": "" if how == dialogue.question.how else public(how),  # the question has its own
        "options": part("options", start, choices[:MOST_COMPLETIONS]),
    }


@routes.get(f"/sheet/<any({', '.join(SHEETS)}):name>")
def sheet(folder: str, name: str) -> dict[str, str]:
    details = Sheet(_game(folder), request.args.get("about", ""), request.args.get("found", ""))
    return {"html": part(name, details, template=SHEETS[name])}


def _page_of(game: OpenGame, session: int) -> Path:
    is_played = 1 <= session <= game.history.session.number
    return game.history.folder.page(session) if is_played else abort(404)


@routes.get("/page/<int:session>/<key>")
def open_passage(folder: str, session: int, key: str) -> dict[str, str]:
    for each in passages(read_page(_page_of(_game(folder), session))):
        if each.key == key:
            return {"text": each.text.expandtabs(4)}
    raise Refusal(GONE)


@routes.post("/page/<int:session>")
def save_passage(folder: str, session: int) -> dict[str, str]:
    game, edit = _game(folder), _body(Edit)
    vocabulary = Vocabulary(game.dialogue.game.content)
    old = save(_page_of(game, session), edit.key, edit.versions(), vocabulary)
    offers = corrections(game.history.state, old, checked(without_ids(edit.text)))
    return {"offers": part("corrections", list(islice(offers, 5)))}


@routes.post("/saved/<int:session>")
def check_passage(folder: str, session: int) -> dict[str, bool]:
    page, edit = read_page(_page_of(_game(folder), session)), _body(Edit)
    return {"saved": is_saved(page, edit.key, edit.versions()[0])}


@routes.get("/picture/<name>")
def picture(folder: str, name: str) -> Response:
    data = _game(folder).journal.pictures.carried.get(name) or abort(404)
    return send_file(io.BytesIO(data), download_name=name)


def _order() -> Order:
    order = _body(Order)
    return replace(order, sessions=order.sessions.strip().lower())


@routes.post("/copy")
def copy(folder: str) -> dict[str, Any]:
    """Returns a post to paste into a blog, and its pictures by name."""
    files, warnings = in_memory(_game(folder).history, replace(_order(), format="blogger"))
    (_, html), *others = files.items()
    pictures = {PurePath(path).name: b64encode(data).decode() for path, data in others}
    return {"html": html.decode(), "pictures": pictures, "warnings": warnings[:5]}


@routes.post("/download")
def download(folder: str) -> Response:
    """Returns an export, as a zip if it has several files."""
    order = _order()
    files, warnings = in_memory(_game(folder).history, order)
    if len(files) == 1:
        [(path, data)] = files.items()
        name = PurePath(path).name
    else:
        name, zipped = f"{folder}-{order.format}.zip", io.BytesIO()
        with ZipFile(zipped, "w", ZIP_DEFLATED) as archive:
            for path, content in files.items():
                archive.writestr(path, content)
        data = zipped.getvalue()
    about = json.dumps({"name": name, "warnings": warnings[:5]})
    return Response(data, 200, {"Regnal-Export": about}, "application/octet-stream")
