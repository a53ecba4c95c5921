"""Showdowns in the status, a dossier and the JSON."""

from msgspec import Struct

from regnal.engine.rulebook import Report, Section
from regnal.engine.state import State
from regnal.engine.timeline import Timeline
from regnal.systems.showdown import events
from regnal.systems.showdown.calling import describe
from regnal.systems.showdown.dealing import shares
from regnal.systems.showdown.model import Showdowns
from regnal.systems.world.model import CHARACTER
from regnal.text.passage import Block, Heading
from regnal.text.rows import quiet, row
from regnal.text.words import counted


class Card(Struct):
    who: int
    card: str
    narration: str = ""


class ShowdownHistory(Struct):
    stakes: str
    cast: list[int]
    cards: list[Card] = []
    winner: int | None = None
    final_word: str = ""
    turn: int = 0
    changes: tuple[str, ...] = ()


def showdown_histories(timeline: Timeline) -> list[ShowdownHistory]:
    final, showdowns = timeline.state.roster.final, []
    for moment in timeline.moments:
        match event := moment.event:
            case events.ShowdownCalled():
                showdowns.append(
                    ShowdownHistory(
                        event.stakes, [final(s.who) for s in event.cast], turn=moment.turn
                    )
                )
            case events.CardDrawn():
                showdowns[-1].cards.append(Card(final(event.who), event.card))
            case events.CardRedrawn():
                showdowns[-1].cards[-1].card = event.card
            case events.CardNarrated():
                showdowns[-1].cards[-1].narration = event.text
            case events.ShowdownWon():
                showdowns[-1].winner = final(event.winner)
                showdowns[-1].final_word, showdowns[-1].changes = event.final_word, event.said
            case events.ShowdownAbandoned():
                showdowns.pop()
    return showdowns


def headline(state: State) -> list[str]:
    return ["showdown"] if state[Showdowns].under_way else []


def continuing(state: State) -> list[Block]:
    showdown = state[Showdowns].under_way
    return [Heading(3, f"Showdown: {showdown.stakes} (continued)")] if showdown else []


def status(state: State) -> list[Section]:
    showdowns = state[Showdowns]
    hands = [
        row(state.roster[who], quiet(f": {describe(hand)}"))
        for who, hand in showdowns.hands.items()
    ]
    table = []
    if showdown := showdowns.under_way:
        chances = shares(showdown)
        for stake in showdown.cast:
            cards = [events.shown(draw.card) for draw in showdown.draws if draw.who == stake.who]
            spaced = (part for card in cards for part in (" ", card))
            chance = quiet(f" {chances[stake.who]}")
            table.append(row(state.roster[stake.who], chance, *spaced))
    return [
        Section("Cards", table, weight=0, role="cards"),
        Section("Hands", hands, weight=0, role="hands"),
    ]


def dossier(timeline: Timeline, id: int) -> list[Section]:
    if timeline.state.roster.kind_of(id) != CHARACTER:
        return []
    winners = [s.winner for s in showdown_histories(timeline) if id in s.cast and s.winner]
    record = f"the final word in {winners.count(id)} of {counted(len(winners), 'showdown')}"
    hand = describe(timeline.state[Showdowns].hand(id))
    return [Section("", [row(f"Record: {record}. " if winners else "", quiet(f"Tokens: {hand}."))])]


def report(timeline: Timeline) -> Report:
    roster, hand = timeline.state.roster, timeline.state[Showdowns].hand
    return {
        "showdowns": [
            {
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
            for showdown in showdown_histories(timeline)
        ],
        "characters": {
            id: {"tokens": list(hand(id).tokens), "bennies": hand(id).bennies}
            for id in roster.ever(CHARACTER)
        },
    }
