"""People in the status, a dossier and the JSON."""

from collections.abc import Iterator

from regnal.engine.rulebook import Report, Section
from regnal.engine.state import State
from regnal.engine.timeline import Timeline
from regnal.systems.board.report import colours
from regnal.systems.factions.model import own_factions
from regnal.systems.people.events import described
from regnal.systems.people.model import People, Tie
from regnal.systems.world.model import CHARACTER, HEIR, LEADER, World
from regnal.text.rows import Row, Span, quiet, row
from regnal.text.words import capital, mid_sentence, sentence


def fate_of(state: State, person: int) -> str:
    """Returns a few words, such as `held by House Varn since turn 3`, unless they are free."""
    who = state[World].character(person)
    since = f" since turn {who.since}" if who.since else ""
    if who.fate == "captive" and who.by:
        return f"held by {mid_sentence(state.roster[who.by])}{since}"
    return "" if who.fate == "free" else f"{who.fate}{since}"


def tie_of(state: State, tie: Tie) -> str:
    return f"{state.roster[tie.a]}, {tie.text} of {described(state, tie.b)}"


def status(state: State) -> list[Section]:
    world, own = state[World], own_factions(state)
    people = {id: world.character(id) for id in reversed(state.roster.current(CHARACTER))}
    captives = [id for id, who in people.items() if who.fate == "captive"]
    captives.sort(key=lambda id: people[id].faction not in own and people[id].by not in own)
    held = [row(f"{described(state, id)}: {fate_of(state, id)}") for id in captives]
    order = list(people)
    if any(who.office for who in people.values()):
        ranks = {LEADER: 0, HEIR: 1}
        order.sort(
            key=lambda id: (
                people[id].faction not in own,
                people[id].faction or state.roster.next_id,
                people[id].fate == "dead",
                ranks.get(people[id].office or "", 2),
            )
        )
    colour = colours(state)
    rows = [each for id in order for each in _person(state, id, colour)]
    return [
        Section("Held", held, weight=5, role="captives"),
        Section("People", rows, role="people"),
    ]


def _person(state: State, id: int, colour: dict[int, int]) -> Iterator[Row]:
    world = state[World]
    who, facts = world.character(id), (fact.text for fact in world.facts_about([id]))
    standing = described(state, id).removeprefix(state.roster[id]) if who.office else ""
    about = [text for text in (fate_of(state, id), who.note, *facts) if text]
    if about or standing:
        name = Span(
            state.roster[id], "strong", colour.get(who.faction or 0) if who.office else None
        )
        yield row(
            name,
            standing,
            *(f" · {it}" for it in about[:1]),
            *(quiet(f" · {it}") for it in about[1:]),
        )
    for tie in state[People].ties:
        if tie.a == id and (about or standing):
            yield row(quiet(f"{tie.text} of {state.roster[tie.b]}"), indent=2)


def dossier(timeline: Timeline, id: int) -> list[Section]:
    state = timeline.state
    who, roster = state[World].character(id), state.roster
    lines = [f"Office: {who.office}" if who.office else "", capital(fate_of(state, id))]
    lines += (tie_of(state, tie) for tie in state[People].ties_of(id))
    if line := state[People].reigns.get(id):
        leaders = (
            roster[it.leader] + (f" (from turn {it.turn})" if it.turn else "") for it in line
        )
        lines.append(f"Led by {', then '.join(leaders)}")
    lines += (
        f"Holds a captive: {described(state, person)}"
        for person, held in state[World].characters.items()
        if (held.fate, held.by) == ("captive", id)
    )
    return [Section("", [row(sentence(line), hang=2) for line in lines if line])]


def report(timeline: Timeline) -> Report:
    roster, world = timeline.state.roster, timeline.state[World]
    people = {id: world.character(id) for id in roster.ever(CHARACTER)}
    return {
        "characters": {
            id: {
                "office": who.office,
                "fate": who.fate,
                "captor": roster[who.by] if who.by and who.fate == "captive" else None,
            }
            for id, who in people.items()
        },
        "ties": [
            {"from": roster[tie.a], "to": roster[tie.b], "text": tie.text}
            for tie in timeline.state[People].ties
        ],
    }
