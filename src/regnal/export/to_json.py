"""The campaign as it stands. Its keys are a contract: add, never remove."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from regnal.campaign.history import read_timeline
from regnal.chance.table import USUAL_GENRE
from regnal.events.base import Event, Timeline
from regnal.events.board import PactEnded, PlaceTaken, RelationSet
from regnal.events.factions import GoalEnded, GoalReached, GoalRead, GoalReworded, GoalSet
from regnal.events.people import Appointed, FateSet, Tied
from regnal.events.saga import (
    DecisionDropped,
    DecisionMade,
    DecisionPut,
    DecisionTold,
    LastWordTold,
    OfferMade,
    SagaBegan,
)
from regnal.events.world import Joined, Merged, ProjectSet, Renamed
from regnal.export.published.view import PublishedView
from regnal.game.history import (
    ConflictHistory,
    FactHistory,
    FactionHistory,
    RolledAction,
    ShowdownHistory,
    fact_histories,
    showdown_histories,
)
from regnal.state.model import State
from regnal.state.roster import CHARACTER, THREAD, Roster

Report = dict[str, Any]
# Their values are Regnal's own terms, which a program may rely on whatever the pages say.
_TERMS = {"settings", "genre", "phase", "temper", "move", "side", "sign", "kind", "relation"}
_TERMS |= {"fate", "card", "tokens"}
# With no words at all, these would still tell what the player has cut.
_REVEALING = (PlaceTaken, RelationSet, Appointed, FateSet, Tied, Joined, Merged, Renamed)


def to_json(view: PublishedView, *, private: bool) -> str:
    """Returns the JSON of the published view or, if `private`, of the database."""
    history = view.history
    timeline = read_timeline(history) if private else view.timeline(*_REVEALING)
    state, roster = timeline.state, timeline.state.roster
    past, facts = FactionHistory(timeline), fact_histories(timeline)
    document = {
        "name": history.name,
        "session": history.session.number,
        "settings": sorted(history.state.settings),
        "turn": state.turn,
        "phase": state.realm.turn.phase if state.realm.in_turn else None,
        "factions": [_faction(state, id) for id in state.realm.factions],
        "conflicts": [_conflict(roster, id, each) for id, each in past.conflicts.items()],
        "actions": [_action(roster, facts, action) for action in past.actions.values()],
        "facts": [_fact(roster, past, id, fact) for id, fact in facts.items()],
        "places": [_place(state, id) for id in state.board.places],
        "relations": [
            {"between": [roster[a], roster[b]], "relation": how}
            for a, b, how in state.board.pairs()
        ],
        "showdowns": [_showdown(roster, each) for each in showdown_histories(timeline)],
        "characters": [_character(state, id) for id in roster.ever(CHARACTER)],
        "projects": _projects(timeline),
        "threads": [
            {"text": roster[id], "open": roster.is_current(id)} for id in roster.ever(THREAD)
        ],
        "clocks": [
            {"name": roster[id], "size": clock.size, "filled": clock.filled}
            for id, clock in state.world.clocks.items()
        ],
        "ties": [
            {"from": roster[tie.a], "to": roster[tie.b], "text": tie.text}
            for tie in state.people.ties
        ],
        "goals": _goals(timeline),
        **_saga_keys(timeline),
    }
    shown = _with_texts(document, str if private else cache(view.text))
    return json.dumps(shown, ensure_ascii=False, indent=1) + "\n"


def _with_texts(value: object, published: Callable[[str], str]) -> object:
    """Goes over the whole document, so that no key added later can leak anything."""
    if isinstance(value, dict):
        return {k: v if k in _TERMS else _with_texts(v, published) for k, v in value.items()}
    if isinstance(value, list):
        return [_with_texts(each, published) for each in value]
    return published(value) if isinstance(value, str) else value


def _facts_about(state: State, id: int) -> list[str]:
    return [fact.text for fact in state.world.facts_about([id])]


def _faction(state: State, id: int) -> Report:
    faction = state.realm.factions[id]
    return {
        "name": state.roster[id],
        "goal": faction.goal,
        "income": faction.income,
        "tokens": faction.tokens,
        "facts": _facts_about(state, id),
        "retired": not state.roster.is_current(id),
        "temper": faction.temper,
    }


def _conflict(roster: Roster, id: int, conflict: ConflictHistory) -> Report:
    return {
        "name": roster[id],
        "attackers": [roster[faction] for faction in conflict.sides.attackers],
        "defenders": [roster[faction] for faction in conflict.sides.defenders],
        "open": conflict.is_open,
        "outcome": conflict.outcome,
    }


def _fact(roster: Roster, past: FactionHistory, id: int, fact: FactHistory) -> Report:
    source = past.sources.get(id)
    return {
        "about": roster[fact.about],
        "text": fact.text,
        "sign": fact.sign,
        "turn": fact.turn,
        "struck": fact.struck,
        "after": source.declared.aim if source else None,
        "argued": [
            {"turn": action.turn, "aim": action.declared.aim, "side": side}
            for action, side in past.argued.get(id, ())
        ],
    }


def _place(state: State, id: int) -> Report:
    roster, place = state.roster, state.board.places[id]
    return {
        "name": roster[id],
        "holder": place.holder and roster[place.holder],
        "neighbours": [roster[other] for other in place.neighbours],
        "facts": _facts_about(state, id),
    }


def _character(state: State, id: int) -> Report:
    roster, who, hand = state.roster, state.world.character(id), state.showdowns.hand(id)
    return {
        "name": roster[id],
        "faction": who.faction and roster[who.faction],
        "note": who.note,
        "facts": _facts_about(state, id),
        "office": who.office,
        "fate": who.fate,
        "captor": roster[who.by] if who.by and who.fate == "captive" else None,
        "tokens": list(hand.tokens),
        "bennies": hand.bennies,
    }


def _projects(timeline: Timeline) -> list[Report]:
    roster, under_way = timeline.state.roster, timeline.state.world.projects
    latest = {event.project: event.now for _, event in timeline.of(ProjectSet)}
    return [
        {"faction": roster[it.faction], "name": roster[id], "size": it.size, "filled": it.filled}
        for id, it in latest.items()
        if not it.hidden and (id in under_way or it.filled == it.size)
    ]


def _action(roster: Roster, facts: dict[int, FactHistory], action: RolledAction) -> Report:
    declared, move, target = action.declared, action.declared.move, None
    if move and move.on != "weakness":
        target = roster[move.target]
    elif move and move.target in facts:
        target = facts[move.target].text
    return {
        "turn": action.turn,
        "phase": action.phase,
        "conflict": declared.conflict and roster[declared.conflict],
        "faction": roster[declared.faction],
        "aim": declared.aim,
        "move": move.kind if move else None,
        "target": target,
        "reason": declared.reason,
        "led_by": declared.led_by and roster[declared.led_by],
        "cost": declared.cost,
        "for": [argument.text for argument in action.pros],
        "against": [argument.text for argument in action.cons],
        "die": action.die,
        "success": action.success,
        "narration": action.narration or "",
    }


def _showdown(roster: Roster, showdown: ShowdownHistory) -> Report:
    return {
        "stakes": showdown.stakes,
        "draws": [
            {"who": roster[each.who], "card": each.card, "narration": each.narration}
            for each in showdown.cards
        ],
        "winner": showdown.winner and roster[showdown.winner],
        "final_word": showdown.final_word,
        "turn": showdown.turn,
        "changes": list(showdown.changes),
    }


def _goals(timeline: Timeline) -> list[Report]:
    roster, goals = timeline.state.roster, []
    latest: dict[int, Report] = {}
    for moment in timeline.moments:
        match event := moment.event:
            case GoalRead():
                old, goal = latest.get(event.faction), event.goal
                if old and isinstance(event, GoalReworded):
                    old["text"] = goal.text
                if old is None or old["text"] != goal.text or isinstance(event, GoalSet):
                    if old:
                        old["dropped"] = moment.turn
                    latest[event.faction] = {"faction": roster[event.faction], "text": goal.text}
                    latest[event.faction] |= {"set": moment.turn, "achieved": None, "dropped": None}
                    goals.append(latest[event.faction])
                latest[event.faction] |= {
                    "kind": goal.kind,
                    "target": goal.target and roster[goal.target],
                }
            case GoalEnded() if event.faction in latest:
                how = "achieved" if isinstance(event, GoalReached) else "dropped"
                latest.pop(event.faction)[how] = moment.turn
    return goals


def _saga_keys(timeline: Timeline) -> Report:
    state, roster = timeline.state, timeline.state.roster
    saga, last_word = state.saga, ""
    decisions: list[Report] = []
    offers: list[Report] = []
    waiting: list[Report] = []
    for moment, event in timeline.of(Event):
        match event:
            case DecisionPut(decision=decision):
                decisions.append(
                    {
                        "turn": moment.turn,
                        "situation": decision.situation,
                        "faction": roster[decision.faction],
                        "text": decision.text,
                        "options": [option.label for option in decision.options],
                        "chosen": None,
                        "follows": decision.follows,
                        "narration": "",
                        "dropped": False,
                    }
                )
                waiting.insert(0 if event.by_rival else len(waiting), decisions[-1])
                told = [option.told for option in decision.options]
            case DecisionDropped():
                decisions[event.number]["dropped"] = True
                waiting = [each for each in waiting if each is not decisions[event.number]]
            case DecisionMade():
                waiting[0]["chosen"] = event.chosen
                if event.by_rival:
                    waiting.pop(0)["narration"] = told[event.chosen - 1]
            case DecisionTold():
                waiting.pop(0)["narration"] = event.text
            case OfferMade():
                offers.append(
                    {
                        "turn": moment.turn,
                        "from": roster[event.giver],
                        "to": roster[event.receiver],
                        "terms": list(event.terms),
                        "accepted": event.accepted,
                        "reason": event.reason,
                        "price": list(event.price),
                        "broken": None,
                    }
                )
            case PactEnded() if event.broken_by and event.pact.offer is not None:
                offers[event.pact.offer]["broken"] = moment.turn
            case SagaBegan() | LastWordTold():
                last_word = event.text if isinstance(event, LastWordTold) else ""
    return {
        "genre": state.genre or USUAL_GENRE,
        "saga": saga
        and {
            "first_turn": saga.first_turn,
            "turns": saga.turns,
            "ended": saga.ended,
            "winner": saga.winner and roster[saga.winner],
            "epilogue": "\n\n".join(saga.epilogue),
            "last_word": last_word,
        },
        "decisions": decisions,
        "offers": offers,
    }
