"""The world in the status, a dossier and the JSON."""

from msgspec import Struct

from regnal.engine.rulebook import Report, Section
from regnal.engine.state import State
from regnal.engine.timeline import Timeline
from regnal.systems.world.events import FactRecorded, FactStruck
from regnal.systems.world.model import CHARACTER, THREAD, World
from regnal.text.rows import pips, quiet, row


class FactHistory(Struct):
    about: int
    text: str
    turn: int
    struck: int | None = None  # the turn


def fact_histories(timeline: Timeline) -> dict[int, FactHistory]:
    """Every fact that ever held, by id."""
    facts = {
        event.fact: FactHistory(timeline.state.roster.final(event.about), event.text, moment.turn)
        for moment, event in timeline.of(FactRecorded)
    }
    for moment, struck in timeline.of(FactStruck):
        facts[struck.fact].struck = moment.turn
    return facts


def status(state: State) -> list[Section]:
    roster, world = state.roster, state[World]
    clocks = [
        row(roster[id], " ", pips(clock.filled, clock.size)) for id, clock in world.clocks.items()
    ]
    threads = [row(roster[id]) for id in reversed(roster.current(THREAD))]
    characters = []
    for id in reversed(roster.current(CHARACTER)):
        about = [world.character(id).note, *(fact.text for fact in world.facts_about([id]))]
        if any(about):
            characters.append(row(roster[id], *(quiet(f" · {it}") for it in about if it)))
    return [Section("Threads", threads), Section("Clocks", clocks), Section("People", characters)]


def dossier(timeline: Timeline, id: int) -> list[Section]:
    note = timeline.state[World].character(id).note
    return [Section("", [row(note)] if note else [])]


def report(timeline: Timeline) -> Report:
    roster, world = timeline.state.roster, timeline.state[World]
    return {
        "characters": {
            id: {
                "name": roster[id],
                "note": world.character(id).note,
                "facts": [fact.text for fact in world.facts_about([id])],
            }
            for id in roster.ever(CHARACTER)
        },
        "facts": {
            id: {
                "about": roster[fact.about],
                "text": fact.text,
                "turn": fact.turn,
                "struck": fact.struck,
            }
            for id, fact in fact_histories(timeline).items()
        },
        "threads": [
            {"text": roster[id], "open": roster.is_current(id)} for id in roster.ever(THREAD)
        ],
        "clocks": [
            {"name": roster[id], "size": clock.size, "filled": clock.filled}
            for id, clock in world.clocks.items()
        ],
    }
