"""The campaign as it stands. Its keys are a contract: add, never remove."""

import json
from collections.abc import Callable
from functools import cache

from regnal.campaign.timeline import read_timeline
from regnal.engine.rulebook import Report
from regnal.export.published import PublishedView
from regnal.systems import RULEBOOK
from regnal.systems.board.events import PlaceTaken, RelationSet
from regnal.systems.people.events import Appointed, FateSet, Tied
from regnal.systems.world.events import Joined, Merged, Renamed

# Their values are Regnal's own terms, which a program may rely on whatever the pages say.
_TERMS = {"settings", "genre", "phase", "temper", "move", "side", "sign", "kind", "relation"}
_TERMS |= {"fate", "card", "tokens"}
# With no words at all, these would still tell what the player has cut.
_REVEALING = (PlaceTaken, RelationSet, Appointed, FateSet, Tied, Joined, Merged, Renamed)


def to_json(view: PublishedView, *, private: bool) -> str:
    """Returns the JSON of the published view or, if `private`, of the database."""
    history = view.history
    timeline = read_timeline(history) if private else view.timeline(*_REVEALING)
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
    shown = _with_texts(document | lists, str if private else cache(view.text))
    return json.dumps(shown, ensure_ascii=False, indent=1) + "\n"


def _is_by_id(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(key, int) for key in value)


def _with_texts(value: object, published: Callable[[str], str]) -> object:
    """Goes over the whole document, so that no key added later can leak anything."""
    if isinstance(value, dict):
        return {k: v if k in _TERMS else _with_texts(v, published) for k, v in value.items()}
    if isinstance(value, list):
        return [_with_texts(each, published) for each in value]
    return published(value) if isinstance(value, str) else value
