"""The campaign as it stands. Its keys are a contract: add, never remove."""

import json
from collections.abc import Callable
from functools import cache

from regnal.campaign.history import History
from regnal.campaign.timeline import read_timeline
from regnal.engine.rulebook import Report
from regnal.systems import RULEBOOK

# Their values are Regnal's own terms, which a program may rely on whatever the pages say.
_TERMS = {
    *("settings", "genre", "phase", "temper", "move", "side", "sign", "kind"),
    *("relation", "fate", "situation", "card", "tokens"),
}


def to_json(history: History, published: Callable[[str], str] = str) -> str:
    """Returns the JSON, with each of its texts as `published` gives it."""
    timeline = read_timeline(history)
    document: Report = {
        "name": history.name,
        "session": history.session.number,
        "settings": sorted(history.state.settings),
    }
    for system in RULEBOOK.systems:
        for key, value in system.report(timeline).items() if system.report else ():
            if _is_by_id(value):
                known = document.get(key, {})
                value = known | {id: known.get(id, {}) | record for id, record in value.items()}
            document[key] = value
    lists = {key: [*each.values()] for key, each in document.items() if _is_by_id(each)}
    return (
        json.dumps(_with_texts(document | lists, cache(published)), ensure_ascii=False, indent=1)
        + "\n"
    )


def _is_by_id(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(key, int) for key in value)


def _with_texts(value: object, published: Callable[[str], str]) -> object:
    """Goes over the whole document, so that no key added later can leak anything."""
    if isinstance(value, dict):
        return {
            key: each if key in _TERMS else _with_texts(each, published)
            for key, each in value.items()
        }
    if isinstance(value, list):
        return [_with_texts(each, published) for each in value]
    return published(value) if isinstance(value, str) else value
