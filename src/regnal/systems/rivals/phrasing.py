"""A rival's aims, reasons and outcomes, in the words of `wording.toml`."""

from collections.abc import Sequence
from zlib import crc32

from regnal.engine.state import State
from regnal.systems.factions.model import Action, Realm
from regnal.systems.moves.model import EXPOSE, Move
from regnal.systems.moves.wording import Words
from regnal.systems.rivals.choosing import Candidate
from regnal.systems.rivals.motives import NEW_PROJECT
from regnal.systems.rivals.outlook import Outlook
from regnal.text.words import clause, filled


def _in_rotation(state: State, templates: Sequence[str], count: int) -> str:
    """Taken in turn, so that none comes back sooner than it must. Each campaign has its order."""
    campaign = state.roster[1]
    return sorted(templates, key=lambda each: crc32(f"{each}{campaign}".encode()))[
        count % len(templates)
    ]


def as_noun(text: str, words: Words) -> str:
    """Returns a fact fit to stand in a sentence. Only Regnal's own are known to be nouns."""
    own = (words.names.weaknesses, words.names.secrets, *words.gains.values())
    return text if any(text in each for each in own) else f"“{text.rstrip('.')}”"


def _target(seen: Outlook, move: Move) -> str:
    if move.on == "project" and move.target == NEW_PROJECT:
        return seen.words.phrases["new_project"]
    return as_noun(seen.name(move), seen.words) if move.on == "weakness" else seen.name(move)


def aim(seen: Outlook, move: Move) -> str:
    count = seen.realm.moves_made.get(move.kind, 0)
    template = _in_rotation(seen.state, seen.words.moves[move.kind].aims, count)
    return filled(template, target=_target(seen, move)) + led_by(seen, move)


def led_by(seen: Outlook, move: Move) -> str:
    leader = seen.sent_on(move)
    return clause(seen.words.phrases["led_by"], leader=seen.roster[leader]) if leader else ""


def brief_aim(seen: Outlook, move: Move) -> str:
    return filled(seen.words.moves[move.kind].aims[0], target=_target(seen, move))


def reason(seen: Outlook, option: Candidate) -> str:
    motive, roster, other = option.motive, seen.roster, seen.opponent(option.move)
    templates = seen.words.reasons[motive.name]
    return filled(
        templates[seen.realm.actions_ever % len(templates)],
        target=_target(seen, option.move),
        other=roster[other] if other else "",
        third=roster[motive.third] if motive.third else "",
        detail=as_noun(motive.detail, seen.words)
        if isinstance(motive.detail, str)
        else motive.detail,
    )


def outcome(state: State, action: Action, words: Words) -> str:
    move, leader = action.move, state.roster[action.led_by] if action.led_by else ""
    names = {
        "faction": state.roster[action.faction],
        "target": action.target_name,
        "leader": leader,
    }
    if move is None or move.kind not in words.moves:
        return filled(_in_rotation(state, words.outcomes["unseen"], action.id), **names)
    rule = words.moves[move.kind]
    templates = rule.success if action.success else rule.failure
    if leader:
        templates = (rule.led_success if action.success else rule.led_failure) or templates
    if move.on == "weakness":
        names["target"] = as_noun(action.target_name, words)
    if action.is_void:
        templates = words.outcomes["found_nothing" if move.effect == EXPOSE else "too_late"]
    elif move.on == "project" and not state.roster.is_current(move.target):
        templates = words.outcomes["finished"]
    later = sum(
        each.id > action.id and each.move is not None and each.move.kind == move.kind
        for each in state[Realm].turn.actions
    )
    template = _in_rotation(state, templates, state[Realm].moves_made[move.kind] - later)
    if leader and "{leader}" not in template:
        template += f" {_in_rotation(state, words.outcomes['led'], action.id)}"
    return filled(template, **names)
