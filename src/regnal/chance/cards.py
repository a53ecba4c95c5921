"""A showdown's cards, tokens and odds. A card is its code: `QH`, `10S`."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from math import comb
from random import Random
from typing import Literal

from regnal.text.refusal import Refusal
from regnal.text.words import quoted

RANKS = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
DECK = tuple(rank + suit for rank in RANKS for suit in SUITS)  # worst to best
ACE_OF_SPADES = DECK[-1]

_RANK_NAMES = "two three four five six seven eight nine ten jack queen king ace"
_RANK_WORDS = dict(zip(_RANK_NAMES.split(), RANKS, strict=True)) | {"t": "10"}
_RANK_WORDS |= {rank.lower(): rank for rank in RANKS}
_SUIT_WORDS = {
    word: name[0].upper()
    for name, signs in (("club", "♣♧"), ("diamond", "♦♢"), ("heart", "♥♡"), ("spade", "♠♤"))
    for word in (name, name + "s", name[0], *signs)
}
_TYPED = rf"(?:the )?({'|'.join(_RANK_WORDS)}) ?(?:of )?({'|'.join(_SUIT_WORDS)})\ufe0f?"
Colour = Literal["green", "yellow", "red"]
CARDS: Mapping[Colour, int] = {"green": 3, "yellow": 2, "red": 1}
ROUNDS = 3


def strength(card: str) -> int:
    return DECK.index(card)


def rank_of(card: str) -> str:
    return card[:-1]


def is_red(card: str) -> bool:
    return card[-1] in "DH"


def pictured(card: str) -> str:
    return rank_of(card) + SUITS[card[-1]]


def draw(rng: Random, dealt: Collection[str]) -> str:
    """Shuffles all 52, so the same seed gives the same card whatever else has been dealt."""
    return next(card for card in rng.sample(DECK, len(DECK)) if card not in dealt)


def read_card(typed: str, dealt: Collection[str]) -> str:
    found = re.fullmatch(_TYPED, " ".join(typed.lower().split()))
    if not found:
        raise Refusal(f"{quoted(typed)} is not a card; type it like QH, 10s or queen of hearts.")
    card = _RANK_WORDS[found[1]] + _SUIT_WORDS[found[2]]
    if card in dealt:
        raise Refusal(f"{pictured(card)} has already been dealt in this showdown; draw another.")
    return card


def band(card: str) -> str:
    rank = RANKS.index(rank_of(card))
    if rank >= RANKS.index("J"):
        return "awesome"
    return "gains a little ground" if rank >= RANKS.index("6") else "disappoints"


def drawing_order(cast: Sequence[tuple[int, Colour]]) -> list[tuple[int, int]]:
    """Returns every draw, as (round, who)."""
    return [
        (round, who)
        for round in range(1, ROUNDS + 1)
        for who, colour in cast
        if CARDS[colour] >= round
    ]


def chances(
    drawn: Sequence[tuple[int, str]], to_come: Sequence[int], discarded: Sequence[str] = ()
) -> dict[int, float]:
    """Returns each chance of the final word, given (who, card) so far and who is yet to draw."""
    undealt = len(DECK) - len(drawn) - len(discarded)
    to_come = to_come[:undealt]  # the ace of spades must have come up by then
    # Counted in whole numbers, since a sum of floats could round a tie either way.
    deals, draws = comb(undealt, len(to_come)), max(1, len(to_come))
    wins, holds = Counter[int](), 0
    if drawn:
        leader, best = max(drawn, key=lambda draw: strength(draw[1]))
        better = len(DECK) - 1 - strength(best)
        better -= sum(strength(card) > strength(best) for card in discarded)
        holds = comb(undealt - better, len(to_come))
        wins[leader] = holds * draws
    for who in to_come:
        wins[who] += deals - holds
    return {who: count / (deals * draws) for who, count in wins.items()}
