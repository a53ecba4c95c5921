"""The saga in the status and the JSON."""

from regnal.chance.table import USUAL_GENRE
from regnal.engine.event import Event
from regnal.engine.rulebook import ESSENTIAL, Report, Section
from regnal.engine.state import State
from regnal.engine.timeline import Timeline
from regnal.systems.board.events import PactEnded
from regnal.systems.factions.model import Realm
from regnal.systems.saga import events
from regnal.systems.saga.model import Decisions
from regnal.systems.story.saga import Sagas, in_saga
from regnal.text.rows import row
from regnal.text.words import counted


def status(state: State) -> list[Section]:
    saga = state[Sagas].latest
    if saga is None:
        return []
    if not in_saga(state):
        return [
            Section("Epilogue", [row(each) for each in saga.epilogue], weight=2, role="epilogue")
        ]
    begun, length = state.turn - saga.first_turn + 1, "It has no set end."
    if saga.turns:
        length = f"{'Turn' if state[Realm].in_turn else 'After turn'} {begun} of {saga.turns}."
        length = length if begun else f"{counted(saga.turns, 'turn')} to play."
    rows = [row(length)]
    rows += (
        row(f"Waiting for an answer: {it.title}")
        for it in state[Decisions].waiting[bool(state[Decisions].chosen) :]
    )
    return [Section("Saga", rows, weight=ESSENTIAL - 2, role="saga")]


def report(timeline: Timeline) -> Report:
    state, roster = timeline.state, timeline.state.roster
    saga, last_word = state[Sagas].latest, ""
    decisions: list[Report] = []
    offers: list[Report] = []
    waiting: list[Report] = []
    for moment, event in timeline.of(Event):
        match event:
            case events.DecisionPut(decision=decision):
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
            case events.SagaBegan() | events.LastWordTold():
                last_word = event.text if isinstance(event, events.LastWordTold) else ""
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
