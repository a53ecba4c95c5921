"""A deck of 52. A card is its code: `QH`, `10S`."""

import re
from collections.abc import Collection
from random import Random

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


def strength(card: str) -> int:
    return DECK.index(card)


def rank_of(card: str) -> str:
    return card[:-1]


def is_red(card: str) -> bool:
    return card[-1] in "DH"


def pictured(card: str) -> str:
    return rank_of(card) + SUITS[card[-1]]


def draw(luck: Random, dealt: Collection[str]) -> str:
    """Shuffles all 52, so the same luck gives the same card whatever else has been dealt."""
    return next(card for card in luck.sample(DECK, len(DECK)) if card not in dealt)


def read_card(typed: str, dealt: Collection[str]) -> str:
    found = re.fullmatch(_TYPED, " ".join(typed.lower().split()))
    if not found:
        raise Refusal(f"{quoted(typed)} is not a card; type it like QH, 10s or queen of hearts.")
    card = _RANK_WORDS[found[1]] + _SUIT_WORDS[found[2]]
    if card in dealt:
        raise Refusal(f"{pictured(card)} has already been dealt in this showdown; draw another.")
    return card
