"""The campaign as it stands, from the database. Its keys are a contract: add, never remove."""

import json

from regnal.campaign.annals import Annals, Deed, FactStory, ShowdownStory
from regnal.campaign.history import History
from regnal.engine.roster import Roster
from regnal.systems.factions.model import Realm
from regnal.systems.showdown.model import Showdowns
from regnal.systems.world.model import CHARACTER, THREAD, World
from regnal.text.private import public


def to_json(history: History) -> str:
    annals, state = Annals(history), history.state
    roster, realm, world = state.roster, state[Realm], state[World]

    def facts(id: int) -> list[str]:
        return [fact.text for fact in world.facts_about([id])]

    document = {
        "name": history.name,
        "turn": realm.turn_number,
        "phase": realm.turn.phase if realm.in_turn else None,
        "session": history.session.number,
        "settings": sorted(state.settings),
        "factions": [
            {
                "name": roster[id],
                "goal": faction.goal,
                "income": faction.income,
                "tokens": faction.tokens,
                "facts": facts(id),
                "retired": not roster.is_current(id),
            }
            for id, faction in realm.factions.items()
        ],
        "conflicts": [
            {
                "name": roster[id],
                "attackers": [roster[faction] for faction in conflict.sides.attackers],
                "defenders": [roster[faction] for faction in conflict.sides.defenders],
                "open": roster.is_current(id),
                "outcome": conflict.outcome,
            }
            for id, conflict in annals.conflicts.items()
        ],
        "actions": [_action(roster, deed) for deed in annals.deeds],
        "showdowns": [_showdown(roster, showdown) for showdown in annals.showdowns],
        "characters": [
            {
                "name": roster[id],
                "tokens": list(state[Showdowns].hand(id).tokens),
                "bennies": state[Showdowns].hand(id).bennies,
                "note": world.notes.get(id, ""),
                "facts": facts(id),
            }
            for id in roster.ever(CHARACTER)
        ],
        "facts": [_fact(roster, fact) for fact in annals.facts.values()],
        "threads": [
            {"text": roster[id], "open": roster.is_current(id)} for id in roster.ever(THREAD)
        ],
        "clocks": [
            {"name": roster[id], "size": clock.size, "filled": clock.filled}
            for id, clock in world.clocks.items()
        ],
    }
    return json.dumps(_without_notes(document), ensure_ascii=False, indent=1) + "\n"


def _action(roster: Roster, deed: Deed) -> dict[str, object]:
    action = deed.action
    return {
        "turn": deed.turn,
        "phase": action.phase,
        "conflict": action.conflict and roster[action.conflict],
        "faction": roster[action.faction],
        "aim": action.aim,
        "cost": action.cost,
        "for": [argument.text for argument in deed.pros],
        "against": [argument.text for argument in deed.cons],
        "die": action.die,
        "success": action.success,
        "narration": deed.narration,
    }


def _showdown(roster: Roster, showdown: ShowdownStory) -> dict[str, object]:
    return {
        "stakes": showdown.stakes,
        "draws": [
            {"who": roster[each.who], "card": each.card, "narration": each.narration}
            for each in showdown.cards
        ],
        "winner": showdown.winner and roster[showdown.winner],
        "final_word": showdown.final_word,
    }


def _fact(roster: Roster, fact: FactStory) -> dict[str, object]:
    return {
        "about": roster[fact.about],
        "text": fact.text,
        "turn": fact.turn,
        "after": fact.source and fact.source.action.aim,
        "struck": fact.struck,
        "argued": [{"turn": d.turn, "aim": d.action.aim, "side": side} for d, side in fact.argued],
    }


def _without_notes(value: object) -> object:
    """One pass over the whole document, so that no key added later can leak a note."""
    if isinstance(value, dict):
        return {key: _without_notes(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_without_notes(each) for each in value]
    return public(value) if isinstance(value, str) else value
