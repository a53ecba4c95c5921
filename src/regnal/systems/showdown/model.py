from collections.abc import Iterator

from msgspec import Struct

from regnal.chance.cards import ACE_OF_SPADES, strength
from regnal.engine.roster import Roster
from regnal.engine.state import Part, Text
from regnal.systems.changes.effect import Effect
from regnal.systems.showdown.rules import CARDS, Colour, drawing_order
from regnal.text.refusal import Refusal

DEALING = "showdown-cards"  # the procedure's name


class Hand(Struct, frozen=True):
    tokens: tuple[Colour, ...] = tuple(CARDS)
    bennies: int = 0

    def after_spending(self, colour: Colour) -> "Hand":
        if colour not in self.tokens:
            return Hand(self.tokens, self.bennies - 1)
        left = tuple(token for token in self.tokens if token != colour)
        return Hand(left or tuple(CARDS), self.bennies)

    def joined(self, other: "Hand") -> "Hand":
        """Of one who has played under two names: what neither spent, and all the bennies."""
        left = tuple(token for token in self.tokens if token in other.tokens)
        return Hand(left or tuple(CARDS), self.bennies + other.bennies)


class Stake(Struct, frozen=True):
    """One participant's token, and their hand once it is spent."""

    who: int
    colour: Colour
    hand: Hand


class Prize(Struct, frozen=True):
    """What one participant's win would change."""

    who: int
    effects: tuple[Effect, ...]


class Draw(Struct):
    who: int
    card: str
    told: bool = False
    rerolls: int = 0


class Showdown(Struct):
    stakes: str
    cast: list[Stake]
    refunds: dict[int, Hand]  # the hands before it, in case it is abandoned
    draws: list[Draw] = []
    prizes: list[Prize] = []

    @property
    def order(self) -> list[tuple[int, int]]:
        return drawing_order([(stake.who, stake.colour) for stake in self.cast])

    @property
    def leader(self) -> Draw:
        return max(self.draws, key=lambda draw: strength(draw.card))

    @property
    def ended_by_ace(self) -> bool:
        return bool(self.draws) and self.draws[-1].card == ACE_OF_SPADES


class Showdowns(Part):
    hands: dict[int, Hand] = {}
    called: int = 0
    under_way: Showdown | None = None

    @property
    def current(self) -> Showdown:
        if self.under_way is None:
            raise LookupError("no showdown is under way")
        return self.under_way

    def hand(self, who: int) -> Hand:
        return self.hands.get(who, Hand())

    def texts(self, roster: Roster) -> Iterator[Text]:
        if self.under_way:
            yield 0, self.under_way, "stakes"

    def merge(self, old: int, new: int) -> None:
        own = self.hand(new)
        if (showdown := self.under_way) and old in showdown.refunds:
            if new in showdown.refunds:
                raise Refusal("Both are in this showdown; finish it, or /cancel it, first.")
            showdown.refunds[new] = showdown.refunds.pop(old).joined(own)
            showdown.cast = [
                Stake(new, each.colour, each.hand.joined(own)) if each.who == old else each
                for each in showdown.cast
            ]
            showdown.prizes = [
                Prize(new, it.effects) if it.who == old else it for it in showdown.prizes
            ]
            for draw in showdown.draws:
                draw.who = new if draw.who == old else draw.who
        if old in self.hands:
            self.hands[new] = self.hands.pop(old).joined(own)
