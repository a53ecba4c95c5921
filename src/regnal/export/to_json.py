"""The campaign as it stands, from the database. Its keys are a contract: add, never remove."""

import json

from regnal.campaign.history import History
from regnal.campaign.timeline import read_timeline
from regnal.engine.rulebook import Report
from regnal.systems import RULEBOOK
from regnal.text.private import public


def to_json(history: History) -> str:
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
    return json.dumps(_without_notes(document | lists), ensure_ascii=False, indent=1) + "\n"


def _is_by_id(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(key, int) for key in value)


def _without_notes(value: object) -> object:
    """One pass over the whole document, so that no key added later can leak a note."""
    if isinstance(value, dict):
        return {key: _without_notes(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_without_notes(each) for each in value]
    return public(value) if isinstance(value, str) else value
