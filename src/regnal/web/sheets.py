"""The contents of each pop-up sheet. `about` is the name, group or words it was opened for."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from msgspec import Struct

from regnal.chance.systems import systems
from regnal.dialogue.commands import COMMANDS, GROUPS
from regnal.dialogue.completion import offered
from regnal.dialogue.dossier import dossier
from regnal.dialogue.game import View
from regnal.engine.question import Choice
from regnal.export.formats import DETAILS
from regnal.game.rules.sheets import description_rows
from regnal.journal.search import search
from regnal.state.roster import SUBJECTS
from regnal.text.private import public
from regnal.text.words import counted, listed, mid_sentence
from regnal.web.games import OpenGame
from regnal.web.journal import session_label
from regnal.web.view import part, rows_by_role

MOST_HITS = 100
Details = dict[str, Any]


class OfferedMove(Struct, frozen=True):
    choice: Choice
    whereabouts: str
    stake: str
    bearing: list[tuple[str, str]]  # each argument's side and words


def sheet(game: OpenGame, name: str, about: str, found: str) -> str:
    details = {"about": about, "found": found, **SHEETS[name](game, about)}
    return part(name, details, template="sheets.html")


def _choices_of(game: OpenGame, command: str) -> list[Choice]:
    return list(offered(game.dialogue.game, COMMANDS[command]))


def _oracle(game: OpenGame, _: str) -> Details:
    return {"odds": _choices_of(game, "ask")}


def _tables(game: OpenGame, _: str) -> Details:
    choices, tables = _choices_of(game, "roll"), game.dialogue.game.content.tables()
    names = {table.name for table in tables}
    return {"lists": [each for each in choices if each.line not in names], "tables": tables}


def _more(game: OpenGame, _: str) -> Details:
    now = game.dialogue.view()
    return {"now": now, "groups": GROUPS, "in_saga": "saga" in rows_by_role(now)}


def _export(game: OpenGame, _: str) -> Details:
    return {"formats": _choices_of(game, "export"), "details": DETAILS}


def _moves(game: OpenGame, group: str) -> Details:
    """Returns the question's choices in one group, with neighbouring places first."""
    now = game.dialogue.view()
    near = _next_door(now)
    choices = [each for each in now.question.choices if each.group == group]
    choices.sort(key=lambda each: public(each.target) not in near)
    moves = [_offered(game, now, each) for each in choices]
    return {"moves": moves, "endings": now.question.endings}


def _name(game: OpenGame, name: str) -> Details:
    now, state = game.dialogue.view(), game.history.state
    choices = [each for each in now.question.choices if name and public(each.target) == name]
    is_other_side = name in map(public, state.roster.lists()["factions"])
    is_other_side &= bool(now.sides) and name not in map(public, now.sides)
    return {
        "whereabouts": _whereabouts(now, name),
        "moves": [_offered(game, now, each) for each in choices],
        "endings": now.question.endings,
        "numbers": state.sheets.of(state.roster.whole(name, *SUBJECTS)),
        "offerers": now.sides if is_other_side and "saga" in rows_by_role(now) else [],
    }


def _hero(game: OpenGame, name: str) -> Details:
    """Returns the sheet of that name or else the hero's, and what is needed to roll from it."""
    state, every = game.history.state, systems(game.dialogue.game.content)
    who = state.roster.whole(name, *SUBJECTS) or state.sheets.hero
    return {
        "name": public(state.roster[who]) if who else "",
        "rows": list(description_rows(state, who)) if who else [],
        "numbers": state.sheets.of(who),
        "others": [public(state.roster[id]) for id in state.sheets.heroes if id != who],
        "systems": every,
        "system": every.get(state.sheets.system),
    }


def _history(game: OpenGame, name: str) -> Details:
    return {"rows": dossier(game.history, name)[1:]}  # the sheet has its own heading


def _offered(game: OpenGame, now: View, choice: Choice) -> OfferedMove:
    hints, is_aim = game.dialogue.hints, now.question.kind == "aim"
    return OfferedMove(
        choice,
        _whereabouts(now, public(choice.target)),
        hints.preview(choice.line) if is_aim and hints.preview else choice.why,
        list(hints.bearing(choice.line)) if hints.bearing else [],
    )


def _next_door(now: View) -> set[str]:
    return {each.name for each in now.map.beside(public(now.actor))} if now.map else set()


def _whereabouts(now: View, name: str) -> str:
    """Returns who holds a place and whether it is next door or fortified. "" if no place."""
    regions = now.map.regions if now.map else []
    place = next((each for each in regions if each.name == name), None)
    if place is None:
        return ""
    words = [f"Held by {mid_sentence(place.holder) or 'nobody'}."]
    if place.fortified:
        words.append("Already fortified.")
    return " ".join(["Next door.", *words] if name in _next_door(now) else words)


def _sessions(game: OpenGame, _: str) -> Details:
    sessions = []
    for number in range(game.history.session.number, 0, -1):
        title, date = game.journal.title_and_date(number)
        caption = " · ".join(filter(None, (session_label(number, title), date)))
        sessions.append((number, title, caption))
    return {"sessions": sessions}


def _session(game: OpenGame, number: str) -> Details:
    last = game.history.session.number
    session = min(max(int(number), 1), last) if number.isdecimal() and len(number) < 9 else last
    title, _ = game.journal.title_and_date(session)
    return {"number": session, "last": last, "title": title, "page": game.journal.page(session)}


def _search(game: OpenGame, words: str) -> Details:
    history, complaints = game.history, list[str]()
    found = search(history.folder, words, history.turn_at_start, complaints.append)
    hits = list(islice(found, MOST_HITS + 1))
    is_cut = len(hits) > MOST_HITS
    count = f"The newest {MOST_HITS} lines" if is_cut else counted(len(hits), "line")
    return {"hits": hits[:MOST_HITS], "count": count, "complaints": listed(complaints)}


SHEETS: dict[str, Callable[[OpenGame, str], Details]] = {
    "oracle": _oracle,
    "tables": _tables,
    "hero": _hero,
    "more": _more,
    "export": _export,
    "moves": _moves,
    "name": _name,
    "history": _history,
    "sessions": _sessions,
    "session": _session,
    "search": _search,
}
