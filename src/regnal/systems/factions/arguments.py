"""The case for and against an action, as it is built up line by line."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from regnal.systems.factions.model import Argument
from regnal.systems.factions.rules import MOST_ARGUMENTS, odds
from regnal.systems.moves.offers import Offer
from regnal.systems.world.model import Secret
from regnal.text.matching import bare_words, pick
from regnal.text.private import MARK, public, split_outside_notes
from regnal.text.refusal import Refusal
from regnal.text.words import one_line, quoted

STRIKE = "~"
_NUMBER = re.compile(r"([-+~]?) ?#?(\d+)\b")
_NUMBERS = re.compile(rf"(?:{_NUMBER.pattern}(?:[ ,&]|and\b)*+)++")  # such as `1 2, -4`
_SIGNS = {"+": False, "-": True, "−": True, "–": True}  # whether the sign means against


class AtHand(Struct, frozen=True):
    """What the player's words can stand for."""

    offered: Sequence[Offer]  # numbered from 1
    secrets: Sequence[Secret]
    may_strike: bool  # 1.0 took ~ for a letter, so only with `moves` on


class Case(Struct, frozen=True, omit_defaults=True):
    pros: tuple[Argument, ...] = ()
    cons: tuple[Argument, ...] = ()
    against: bool = False  # the side being asked for
    closed: bool = False

    @property
    def modifier(self) -> int:
        return len(self.pros) - len(self.cons)

    def __str__(self) -> str:
        return f"{len(self.pros)} for, {len(self.cons)} against: {odds(self.modifier)}"

    def after(self, line: str, at_hand: AtHand) -> "Case":
        if not line:
            return Case(self.pros, self.cons, against=True, closed=self.against)
        pros, cons, against = list(self.pros), list(self.cons), self.against
        for piece in _pieces(line, at_hand):
            sides = [pros, cons]
            if piece[:1] in _SIGNS:
                against, piece = _SIGNS[piece[0]], piece[1:].strip()
                sides = [cons if against else pros]
            if not piece:
                continue
            if at_hand.may_strike and piece.startswith(STRIKE):
                struck = _given(piece[1:].strip(), [*pros, *cons], at_hand)
                next(each for each in (*sides[::-1], cons, pros) if struck in each).remove(struck)
                continue
            side = cons if against else pros
            if len(side) == MOST_ARGUMENTS:
                way = f"strike one with {STRIKE}" if at_hand.may_strike else "keep the best three"
                raise Refusal(
                    f"{quoted(piece)} would be a fourth argument {'against' if against else 'for'}"
                    f"; {way}, or start it with {'+' if against else '-'} "
                    "if it belongs to the other side."
                )
            argument = _argument(piece, at_hand)
            if at_hand.may_strike and argument in side:
                raise Refusal(f"{quoted(piece)} is argued on that side already.")
            side.append(argument)
        return Case(tuple(pros), tuple(cons), against or len(pros) == MOST_ARGUMENTS)


def _pieces(line: str, at_hand: AtHand) -> Iterator[str]:
    """Yields each argument of a line. A piece that is all numbers is one for each."""
    for piece in split_outside_notes(one_line(line), ";"):
        if at_hand.may_strike and _NUMBERS.fullmatch(piece):
            yield from (f"{sign}#{number}" for sign, number in _NUMBER.findall(piece))
        else:
            yield piece


def as_argument(offer: Offer) -> Argument:
    if isinstance(offer.fact, Secret):
        return unseen(offer.text, offer.fact.id)
    return Argument(offer.text, offer.fact.id if offer.fact else None, offer.theirs)


def unseen(words: str, secret: int) -> Argument:
    """Its weight is public, and its words are a private note."""
    return Argument(
        "something unseen" + (f" {MARK} {words.replace(MARK, '')} {MARK}" if words else ""), secret
    )


def _argument(piece: str, at_hand: AtHand) -> Argument:
    numbered = at_hand.offered
    mark = "(?:# ?)?" if at_hand.may_strike else "# ?"  # in 1.0, a bare number is words
    if number := re.fullmatch(rf"{mark}(\d{{1,100}})", piece):
        if not 1 <= int(number[1]) <= len(numbered):
            known = f"they run to #{len(numbered)}" if numbered else "/fact records one"
            raise Refusal(f"There is no fact {quoted(piece)} for this action; {known}.")
        return as_argument(numbered[int(number[1]) - 1])
    for secret in at_hand.secrets:  # however it is typed, or with its owner's name before it
        if f" {bare_words(secret.text)} " in f" {bare_words(public(piece))} ":
            is_exact = bare_words(secret.text) == bare_words(piece)
            return unseen(secret.text if is_exact else piece.replace(MARK, ""), secret.id)
    same = (as_argument(each) for each in numbered if each.text in piece)  # of perhaps hundreds
    return next((each for each in same if each.text == piece), Argument(piece))


def _given(typed: str, given: Sequence[Argument], at_hand: AtHand) -> Argument:
    if re.fullmatch(r"#? ?\d+", typed):
        argument = _argument("#" + typed.lstrip("#"), at_hand)
        if argument not in given:
            raise Refusal(f"{quoted(argument.text)} is not being argued, so it cannot be struck.")
        return argument
    named = ((argument.text, argument) for argument in given)
    return pick(typed, named, "argument", "none has been given")
