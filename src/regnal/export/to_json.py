"""The campaign as JSON. Other programs rely on its keys, so never remove or rename one."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from regnal import events
from regnal.campaign.history import read_timeline
from regnal.chance.table import USUAL_GENRE
from regnal.export.job import Job
from regnal.game import history
from regnal.state.fields import Id, marked
from regnal.state.model import RULED, Place, State
from regnal.state.roster import CHARACTER, PLACE, THREAD, Roster
from regnal.text.private import public
from regnal.text.refusal import Refusal

Report = dict[str, Any]
# An event with an Id is left out if its passage is cut, since its links alone would be a spoiler.
# These three stay, because later events cannot be applied without them.
_NEEDED = (events.FactionSet, events.PlaceSet, events.TokensGiven)
_REVEALING = [kind for kind in events.EVENTS if marked(kind, Id) and kind not in _NEEDED]


class _Term(str):
    """One of Regnal's own words, on which a program may rely whatever the pages say."""


class _About(str):
    """A fact, goal or description, which is withheld even if another has the same in public."""

    about: int


def _about(id: int, text: str) -> _About:
    words = _About(text)
    words.about = id
    return words


def document(job: Job) -> str:
    """Returns the JSON of the published view or, with `--private`, of the database."""
    if job.order.private:
        report: object = _campaign(job, read_timeline(job.history, with_blocks=True))
    else:
        for number in job.sessions:
            try:
                job.warnings += job.view.page(number).remarks
            except Refusal as refusal:
                job.warnings.append(f"{refusal} Until then, that session's words are left out.")
        report = _with_texts(_campaign(job, job.view.timeline(*_REVEALING)), cache(job.view.text))
    return json.dumps(report, ensure_ascii=False, indent=1) + "\n"


def _campaign(job: Job, timeline: events.Timeline) -> Report:
    state, roster = timeline.state, timeline.state.roster
    past, facts = history.FactionHistory(timeline), history.fact_histories(timeline)
    return {
        "name": job.history.name,
        "session": job.history.session.number,
        "settings": sorted(map(_Term, job.history.state.settings)),
        "system": _Term(state.sheets.system) or None,
        "turn": state.turn,
        "phase": _Term(state.realm.turn.phase) if state.realm.in_turn else None,
        "factions": [_faction(state, id) for id in state.realm.factions],
        "conflicts": [_conflict(roster, id, each) for id, each in past.conflicts.items()],
        "actions": [_action(roster, facts, action) for action in past.actions.values()],
        "facts": [_fact(roster, past, id, fact) for id, fact in facts.items()],
        "places": [
            _place(job, state, id)
            for id in dict.fromkeys([*state.board.places, *roster.ever(PLACE)])
        ],
        "relations": [
            {"between": [roster[a], roster[b]], "relation": _Term(how)}
            for a, b, how in state.board.pairs()
        ],
        "showdowns": [_showdown(roster, each) for each in history.showdown_histories(timeline)],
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
            if public(tie.text)
        ],
        "tries": [
            _try(roster, moment.turn, tried)
            for moment, tried in timeline.of(events.Tried)
            if not _is_cut_from_its_action(job, tried)
        ],
        "hooks": _hooks(job, timeline),
        "goals": _goals(timeline),
        **_saga_keys(timeline),
    }


def _with_texts(value: object, published: Callable[..., str]) -> object:
    """Passes every text but a _Term through `published`, so that no new key can leak one."""
    if isinstance(value, dict):
        return {key: _with_texts(each, published) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_texts(each, published) for each in value]
    if isinstance(value, _About):
        return published(value, value.about)
    return published(value) if type(value) is str else value


def _facts_about(state: State, id: int) -> list[str]:
    return [_about(id, fact.text) for fact in state.world.facts_about([id])]


def _numbers(state: State, id: int) -> list[Report]:
    numbers = ((each, *(each.limits or (None, None))) for each in state.sheets.of(id))
    return [{"name": it.name, "value": it.value, "min": a, "max": b} for it, a, b in numbers]


def _is_cut_from_its_action(job: Job, tried: events.Tried) -> bool:
    """Whether the page has lost a roll made during an argument, which has no passage of its own."""
    if not tried.action or job.order.private:
        return False
    return not job.view.text(f"{tried.working}: {tried.result}")


def _try(roster: Roster, turn: int, tried: events.Tried) -> Report:
    return {
        "turn": turn,
        "who": tried.who and roster[tried.who],
        "what": tried.what,
        "dice": list(tried.dice),
        "outcome": tried.result,
        "grade": _Term(tried.grade),
        "ruled": tried.is_ruled,
    }


def _hooks(job: Job, timeline: events.Timeline) -> list[Report]:
    """Returns the hooks, but for any whose words are cut, since its names would give it away."""
    roster = timeline.state.roster
    taken = {event.hook for _, event in timeline.of(events.HookTaken)}
    return [
        {
            "turn": hook.turn,
            "hero": roster[hook.hero],
            "text": hook.text,
            "about": [roster[id] for id in hook.cast.values()],
            "taken": hook.id in taken,
        }
        for _, event in timeline.of(events.HooksGiven)
        for hook in event.hooks
        if job.order.private or job.view.text(hook.text)
    ]


def _faction(state: State, id: int) -> Report:
    faction = state.realm.factions[id]
    return {
        "name": state.roster[id],
        "goal": _about(id, faction.goal),
        "income": faction.income,
        "tokens": faction.tokens,
        "facts": _facts_about(state, id),
        "numbers": _numbers(state, id),
        "retired": not state.roster.is_current(id),
        "temper": faction.temper and _Term(faction.temper),
    }


def _conflict(roster: Roster, id: int, conflict: history.ConflictHistory) -> Report:
    return {
        "name": roster[id],
        "attackers": [roster[faction] for faction in conflict.sides.attackers],
        "defenders": [roster[faction] for faction in conflict.sides.defenders],
        "open": conflict.is_open,
        "outcome": conflict.outcome,
    }


def _fact(
    roster: Roster, past: history.FactionHistory, id: int, fact: history.FactHistory
) -> Report:
    source = past.sources.get(id)
    return {
        "about": roster[fact.about],
        "text": _about(fact.about, fact.text),
        "sign": fact.sign and _Term(fact.sign),
        "turn": fact.turn,
        "struck": fact.struck,
        "after": source.declared.aim if source else None,
        "argued": [
            {"turn": action.turn, "aim": action.declared.aim, "side": _Term(side)}
            for action, side in past.argued.get(id, ())
        ],
    }


def _place(job: Job, state: State, id: int) -> Report:
    roster, place = state.roster, state.board.places.get(id, Place())
    return {
        "name": roster[id],
        "holder": place.holder and roster[place.holder],
        "neighbours": [roster[other] for other in place.neighbours],
        "pin": state.board.pins.get(id) if job.order.private or job.view.text(roster[id]) else None,
        "facts": _facts_about(state, id),
        "numbers": _numbers(state, id),
    }


def _character(state: State, id: int) -> Report:
    roster, who, hand = state.roster, state.world.character(id), state.showdowns.hand(id)
    return {
        "name": roster[id],
        "faction": who.faction and roster[who.faction],
        "note": _about(id, who.note),
        "facts": _facts_about(state, id),
        "numbers": _numbers(state, id),
        "office": who.office,
        "fate": _Term(who.fate),
        "captor": roster[who.by] if who.by and who.fate == "captive" else None,
        "tokens": list(map(_Term, hand.tokens)),
        "bennies": hand.bennies,
        "hero": id in state.sheets.heroes,
        "protected": state.protection.covers(id),
        "at": roster[state.sheets.at[id]] if id in state.sheets.at else None,
    }


def _projects(timeline: events.Timeline) -> list[Report]:
    roster, under_way = timeline.state.roster, timeline.state.world.projects
    latest = {event.project: event.now for _, event in timeline.of(events.ProjectSet)}
    return [
        {"faction": roster[it.faction], "name": roster[id], "size": it.size, "filled": it.filled}
        for id, it in latest.items()
        if not it.hidden and (id in under_way or it.filled == it.size)
    ]


def _action(
    roster: Roster, facts: dict[int, history.FactHistory], action: history.RolledAction
) -> Report:
    declared, move, target = action.declared, action.declared.move, None
    if move and move.on != "weakness":
        target = roster[move.target]
    elif move and move.target in facts:
        target = _about(facts[move.target].about, facts[move.target].text)
    return {
        "turn": action.turn,
        "phase": _Term(action.phase),
        "conflict": declared.conflict and roster[declared.conflict],
        "faction": roster[declared.faction],
        "aim": declared.aim,
        "move": _Term(move.kind) if move else None,
        "target": target,
        "reason": declared.reason,
        "led_by": declared.led_by and roster[declared.led_by],
        "cost": declared.cost,
        "for": [argument.text for argument in action.pros],
        "against": [argument.text for argument in action.cons],
        "die": action.die or None,
        "ruled": action.die == RULED,
        "changes": action.changes,
        "success": action.success,
        "narration": action.narration or "",
    }


def _showdown(roster: Roster, showdown: history.ShowdownHistory) -> Report:
    return {
        "stakes": showdown.stakes,
        "draws": [
            {"who": roster[each.who], "card": _Term(each.card), "narration": each.narration}
            for each in showdown.cards
        ],
        "winner": showdown.winner and roster[showdown.winner],
        "final_word": showdown.final_word,
        "turn": showdown.turn,
        "changes": list(showdown.changes),
    }


def _goals(timeline: events.Timeline) -> list[Report]:
    roster, goals = timeline.state.roster, []
    latest: dict[int, Report] = {}
    for moment in timeline.moments:
        match event := moment.event:
            case events.GoalRead(faction=id, goal=goal):
                old = latest.get(id)
                if old and isinstance(event, events.GoalReworded):
                    old["text"] = _about(id, goal.text)
                if old is None or old["text"] != goal.text or isinstance(event, events.GoalSet):
                    if old:
                        old["dropped"] = moment.turn
                    latest[id] = {"faction": roster[id], "text": _about(id, goal.text)}
                    latest[id] |= {"set": moment.turn, "achieved": None, "dropped": None}
                    goals.append(latest[id])
                latest[id]["kind"] = goal.kind and _Term(goal.kind)
                latest[id]["target"] = goal.target and roster[goal.target]
            case events.GoalEnded() if event.faction in latest:
                how = "achieved" if isinstance(event, events.GoalReached) else "dropped"
                latest.pop(event.faction)[how] = moment.turn
    return goals


def _saga_keys(timeline: events.Timeline) -> Report:
    state, roster = timeline.state, timeline.state.roster
    last_word = ""
    decisions: list[Report] = []
    offers: list[Report] = []
    waiting: list[Report] = []
    for moment, event in timeline.of(events.Event):
        match event:
            case events.DecisionPut(decision=decision):
                report = {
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
                decisions.append(report)
                waiting.insert(0 if event.by_rival else len(waiting), report)
                told = [option.told for option in decision.options]
            case events.DecisionDropped():
                decisions[event.number]["dropped"] = True
                waiting = [each for each in waiting if each is not decisions[event.number]]
            case events.DecisionMade():
                waiting[0]["chosen"] = event.chosen
                if event.by_rival:
                    waiting.pop(0)["narration"] = told[event.chosen - 1]
            case events.DecisionTold():
                waiting.pop(0)["narration"] = event.text
            case events.OfferMade():
                report = {
                    "turn": moment.turn,
                    "from": roster[event.giver],
                    "to": roster[event.receiver],
                    "terms": list(event.terms),
                    "accepted": event.accepted,
                    "reason": event.reason,
                    "price": list(event.price),
                    "broken": None,
                }
                offers.append(report)
            case events.PactEnded() if event.broken_by and event.pact.offer is not None:
                offers[event.pact.offer]["broken"] = moment.turn
            case events.SagaBegan() | events.LastWordTold():
                last_word = event.text if isinstance(event, events.LastWordTold) else ""
    progress = state.saga and {
        "first_turn": state.saga.first_turn,
        "turns": state.saga.turns,
        "ended": state.saga.ended,
        "winner": state.saga.winner and roster[state.saga.winner],
        "epilogue": "\n\n".join(state.saga.epilogue),
        "last_word": last_word,
    }
    genre = _Term(state.genre or USUAL_GENRE)
    return {"genre": genre, "saga": progress, "decisions": decisions, "offers": offers}
