"""A rival's aims, reasons and outcomes, in the words of `wording.toml`."""

import re
from collections.abc import Sequence
from zlib import crc32

from regnal.engine.state import State
from regnal.systems.factions.model import Action, Realm
from regnal.systems.moves.model import Move
from regnal.systems.moves.wording import Wording, filled
from regnal.systems.rivals.choosing import Option
from regnal.systems.rivals.motives import NEW_PROJECT
from regnal.systems.rivals.outlook import Outlook


def _in_rotation(state: State, templates: Sequence[str], count: int) -> str:
    """Taken in turn, so that none comes back sooner than it must. Each campaign has its order."""
    campaign = state.roster[1]
    return sorted(templates, key=lambda each: crc32(f"{each}{campaign}".encode()))[
        count % len(templates)
    ]


def as_noun(text: str) -> str:
    """A fact may be a whole sentence, which can stand in another only as a quotation."""
    return text if re.match(r"(an?|the) ", text) else f'"{text.rstrip(".")}"'


def _target(seen: Outlook, move: Move) -> str:
    if move == Move("build", NEW_PROJECT):
        return "a new project"
    return as_noun(seen.name(move)) if move.kind == "recover" else seen.name(move)


def aim(seen: Outlook, move: Move) -> str:
    count = seen.realm.moves_made.get(move.kind, 0)
    template = _in_rotation(seen.state, seen.words.moves[move.kind].aims, count)
    return filled(template, target=_target(seen, move))


def brief_aim(seen: Outlook, move: Move) -> str:
    return filled(seen.words.moves[move.kind].aims[0], target=_target(seen, move))


def reason(seen: Outlook, option: Option) -> str:
    motive, roster, other = option.motive, seen.roster, seen.opponent(option.move)
    templates = seen.words.reasons[motive.name]
    return filled(
        templates[seen.realm.actions_ever % len(templates)],
        target=_target(seen, option.move),
        other=roster[other] if other else "",
        third=roster[motive.third] if motive.third else "",
        detail=as_noun(motive.detail) if isinstance(motive.detail, str) else motive.detail,
    )


def outcome(state: State, action: Action, words: Wording) -> str:
    names = {"faction": state.roster[action.faction], "target": action.target_name}
    if action.move is None:
        return filled(_in_rotation(state, words.outcomes["unseen"], action.id), **names)
    kind, own = action.move.kind, words.moves[action.move.kind]
    templates = own.success if action.success else own.failure
    if kind == "recover":
        names["target"] = as_noun(action.target_name)
    if action.is_void:
        templates = words.outcomes["found_nothing" if kind == "spy" else "too_late"]
    elif kind == "build" and not state.roster.is_current(action.move.target):
        templates = words.outcomes["finished"]
    later = sum(
        each.id > action.id and each.move is not None and each.move.kind == kind
        for each in state[Realm].turn.actions
    )
    return filled(_in_rotation(state, templates, state[Realm].moves_made[kind] - later), **names)
