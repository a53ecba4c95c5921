"""Tokens, bands and odds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import comb
from typing import Literal

from regnal.chance.cards import DECK, RANKS, rank_of, strength

Colour = Literal["green", "yellow", "red"]
CARDS: Mapping[Colour, int] = {"green": 3, "yellow": 2, "red": 1}
ROUNDS = 3

RULES = (
    "Each participant spends a token: green for three cards, yellow for two, red for one. "
    "They draw in the same order for up to three rounds. Nobody draws for the GM.",
    "Tell a deed after each card: jack to ace is awesome, 6 to 10 gains a little ground, "
    "2 to 5 disappoints.",
    "The best single card has the final word. Aces are high; equal ranks go by suit: spades, "
    "hearts, diamonds, clubs. The ace of spades ends the showdown at once.",
    "A character holds one token of each colour, and gets all three back only when all three "
    "are spent. A bennie buys a token that is not in hand. Each showdown has a fresh deck of 52.",
    "Ruling: a bought token is spent at once and leaves the hand as it was. You award bennies; "
    "a new character has none. With free-tokens on, there is no supply to track.",
    "Ruling: the ace of spades refunds no token. An abandoned showdown refunds them all.",
    "Ruling: a showdown takes two or more participants, by any name. It may be called at any "
    "prompt, costs no faction tokens and settles no conflict by itself.",
)


def band(card: str) -> str:
    rank = RANKS.index(rank_of(card))
    if rank >= RANKS.index("J"):
        return "awesome"
    return "gains a little ground" if rank >= RANKS.index("6") else "disappoints"


def drawing_order(cast: Sequence[tuple[int, Colour]]) -> list[tuple[int, int]]:
    """Every draw, as (round, who)."""
    return [
        (round, who)
        for round in range(1, ROUNDS + 1)
        for who, colour in cast
        if CARDS[colour] >= round
    ]


def chances(drawn: Sequence[tuple[int, str]], to_come: Sequence[int]) -> dict[int, float]:
    """Everyone's chance of the final word, given (who, card) so far and who is yet to draw."""
    undealt = len(DECK) - len(drawn)
    to_come = to_come[:undealt]  # the ace of spades must have come up by then
    # Counted in whole numbers, since a sum of floats could round a tie either way.
    deals, draws = comb(undealt, len(to_come)), max(1, len(to_come))
    wins, holds = Counter[int](), 0
    if drawn:
        leader, best = max(drawn, key=lambda draw: strength(draw[1]))
        better = len(DECK) - 1 - strength(best)
        holds = comb(undealt - better, len(to_come))
        wins[leader] = holds * draws
    for who in to_come:
        wins[who] += deals - holds
    return {who: count / (deals * draws) for who, count in wins.items()}
