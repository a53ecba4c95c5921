"""The world in the status, a dossier and the JSON."""

from msgspec import Struct

from regnal.engine.rulebook import Report, Section
from regnal.engine.state import State
from regnal.engine.timeline import Timeline
from regnal.systems.world.changes import FactRecorded, FactStruck, ProjectSet
from regnal.systems.world.events import FactSigned
from regnal.systems.world.model import CHARACTER, THREAD, Project, Sign, World
from regnal.text.rows import pips, row
from regnal.text.words import mid_sentence


class FactHistory(Struct):
    about: int
    text: str
    turn: int
    sign: Sign | None
    struck: int | None = None  # the turn


def fact_histories(timeline: Timeline) -> dict[int, FactHistory]:
    """Every fact that ever held, by id."""
    facts = {
        event.fact: FactHistory(
            timeline.state.roster.final(event.about), event.text, moment.turn, event.sign
        )
        for moment, event in timeline.of(FactRecorded)
    }
    for moment in timeline.moments:
        match event := moment.event:
            case FactStruck() if event.fact in facts and not moment.superseded:
                facts[event.fact].struck = moment.turn
            case FactSigned() if event.fact in facts:
                facts[event.fact].sign = event.sign
    return facts


def _seen_projects(state: State) -> dict[int, Project]:
    return {id: each for id, each in state[World].projects.items() if not each.hidden}


def status(state: State) -> list[Section]:
    roster, world = state.roster, state[World]
    clocks = [
        row(
            roster[id],
            " ",
            pips(clock.filled, clock.size),
            " a deadline" if clock.what_happens else "",
        )
        for id, clock in world.clocks.items()
    ]
    projects = [
        row(f"{roster[each.faction]}: {roster[id]} ", pips(each.filled, each.size))
        for id, each in _seen_projects(state).items()
    ]
    secrets = [row(f"{roster[each.about]}: {each.text}") for each in world.told_secrets()]
    threads = [row(roster[id]) for id in reversed(roster.current(THREAD))]
    return [
        Section("Threads", threads),
        Section("Clocks", clocks),
        Section("Projects", projects),
        Section("Secrets", secrets, weight=0, role="secrets"),
    ]


def dossier(timeline: Timeline, id: int) -> list[Section]:
    roster, world = timeline.state.roster, timeline.state[World]
    character, members = (
        world.character(id),
        [each for each in world.members(id) if world.characters[each].fate != "dead"],
    )
    lines = [
        character.note,
        f"Belongs to {mid_sentence(roster[character.faction])}." if character.faction else "",
        f"Members: {roster.listed(members)}." if members else "",
    ]
    secrets = [row(each.text, indent=2, hang=2) for each in world.told_secrets([id])]
    return [Section("", [row(line) for line in lines if line]), Section("Secrets", secrets)]


def report(timeline: Timeline) -> Report:
    roster, world = timeline.state.roster, timeline.state[World]
    return {
        "characters": {
            id: {
                "name": roster[id],
                "faction": roster[own] if (own := world.character(id).faction) else None,
                "note": world.character(id).note,
                "facts": [fact.text for fact in world.facts_about([id])],
            }
            for id in roster.ever(CHARACTER)
        },
        "facts": {
            id: {
                "about": roster[fact.about],
                "text": fact.text,
                "sign": fact.sign,
                "turn": fact.turn,
                "struck": fact.struck,
            }
            for id, fact in fact_histories(timeline).items()
        },
        "projects": [
            {
                "faction": roster[now.faction],
                "name": roster[id],
                "size": now.size,
                "filled": now.filled,
            }
            for id, now in {
                event.project: event.now for _, event in timeline.of(ProjectSet)
            }.items()
            if not now.hidden and (id in world.projects or now.filled == now.size)
        ],
        "threads": [
            {"text": roster[id], "open": roster.is_current(id)} for id in roster.ever(THREAD)
        ],
        "clocks": [
            {"name": roster[id], "size": clock.size, "filled": clock.filled}
            for id, clock in world.clocks.items()
        ],
    }
