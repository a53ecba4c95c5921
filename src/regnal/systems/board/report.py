"""The board as a map, in the status, in a dossier and in the JSON."""

from regnal.engine.rulebook import Report, Section
from regnal.engine.state import State
from regnal.engine.timeline import Timeline
from regnal.systems.board.events import pact_terms
from regnal.systems.board.model import RELATIONS, Board
from regnal.systems.world.model import FACTION, World
from regnal.text.hexmap import HUES, HexMap, Region
from regnal.text.private import public
from regnal.text.rows import Span, quiet, row
from regnal.text.words import listed


def colours(state: State) -> dict[int, int]:
    return {id: index % len(HUES) for index, id in enumerate(state.roster.ever(FACTION))}


def hexmap(state: State) -> HexMap | None:
    roster, colour = state.roster, colours(state)
    places = {id: (place, place.at) for id, place in state[Board].places.items() if place.at}
    fortified = {fact.about for fact in state[World].facts.values() if fact.fortifies}
    index = {id: number for number, id in enumerate(places)}
    regions = [
        Region(
            public(roster[id]),
            at,
            public(roster[place.holder]) if place.holder else "",
            colour.get(place.holder or 0),
            id in fortified,
            changed=bool(state.turn) and place.changed == state.turn,
        )
        for id, (place, at) in places.items()
    ]
    links = [
        (index[id], index[other])
        for id, (place, _) in places.items()
        for other in place.neighbours
        if id < other and other in index
    ]
    factions = tuple(public(roster[id]) for id in roster.current(FACTION))
    return HexMap(regions, links, factions=factions) if regions else None


def status(state: State) -> list[Section]:
    roster, board, colour = state.roster, state[Board], colours(state)
    holders = sorted(roster.current(FACTION), key=lambda id: -len(board.held_by(id)))
    land = [
        row(
            Span(roster[id], "strong", colour[id]),
            f" {len(held)}" if (held := board.held_by(id)) else " none",
            *(quiet(f" · {roster[place]}") for place in held),
        )
        for id in (holders if board.places else ())
    ]
    if unheld := board.held_by(None):
        land.append(row(f"Nobody {len(unheld)}", *(quiet(f" · {roster[id]}") for id in unheld)))
    pairs = [pair for pair in board.pairs() if all(map(roster.is_current, pair[:2]))]
    pairs.sort(key=lambda pair: -RELATIONS.index(pair[2]))
    relations = [row(f"{roster[a]} and {roster[b]}: {how}") for a, b, how in pairs]
    pacts = [row(pact_terms(state, pact)) for pact in board.pacts if pact.kind != "alliance"]
    return [
        Section("Land", land, weight=0, role="land"),
        Section("Relations", relations, weight=0, role="relations"),
        Section("Pacts", pacts, weight=5, role="pacts"),
    ]


def dossier(timeline: Timeline, id: int) -> list[Section]:
    roster, board, lines = timeline.state.roster, timeline.state[Board], []
    if place := board.places.get(id):
        lines.append(f"Held by {roster[place.holder] if place.holder else 'nobody'}.")
        lines += [f"Next to {roster.listed(place.neighbours)}."] if place.neighbours else []
    if held := board.held_by(id):
        lines.append(f"Holds {roster.listed(held)}.")
    if (seat := board.seats.get(id)) in held:
        lines.append(f"Its seat is {roster[seat or 0]}.")
    lines += (f"{pact_terms(timeline.state, it)}." for it in board.pacts if id in (it.a, it.b))
    if betrayed := board.betrayed_by(id):
        lines.append(f"It has betrayed {roster.listed(betrayed)}.")
    if relations := board.relations.get(id):
        lines.append(
            f"Relations: {listed(f'{roster[b]} ({how})' for b, how in relations.items())}."
        )
    return [Section("", [row(line, hang=2) for line in lines])]


def report(timeline: Timeline) -> Report:
    state = timeline.state
    roster, board = state.roster, state[Board]
    return {
        "places": [
            {
                "name": roster[id],
                "holder": place.holder and roster[place.holder],
                "neighbours": [roster[other] for other in place.neighbours],
                "facts": [fact.text for fact in state[World].facts_about([id])],
            }
            for id, place in board.places.items()
        ],
        "relations": [
            {"between": [roster[a], roster[b]], "relation": how} for a, b, how in board.pairs()
        ],
    }
