"""The arguments that the board offers about an action, each on the side that it suits."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from regnal.systems.moves.model import STRIKES, Kind, Move, Position
from regnal.systems.moves.wording import Wording, filled
from regnal.systems.world.model import Fact, Sign
from regnal.text.matching import name_key

Side = Literal["for", "against", ""]


class Offer(Struct, frozen=True):
    text: str
    side: Side = ""
    fact: Fact | None = None
    bears: bool = True  # on this very move; only these does Regnal argue for a rival
    theirs: bool = False


def offers(position: Position, faction: int, move: Move, words: Wording) -> list[Offer]:
    """The weightiest first: the lie of the land, then the place, then the two factions."""
    other, kind = position.opponent(move), move.kind
    found = [
        Offer(filled(words.arguments[key], other=position.roster[who or faction]), side)
        for key, side, who in _lie_of_the_land(position, faction, move)
    ]
    if move.target in position.places and kind != "recover":
        ours = kind == "fortify"
        found += (
            Offer(fact.text, side_of(fact, ours=ours), fact, bears=bool(fact.sign) and not ours)
            for fact in position.facts[move.target][::-1]
        )
    for party in filter(None, (faction, other)):
        for fact in position.facts[party][::-1]:
            side = side_of(fact, ours=party == faction)
            bears = bool(side) and suits(fact.text, fact.sign, kind, words)
            bears &= party == faction or kind != "court"  # the strong are no harder to befriend
            if Move("recover", fact.id) != move:
                found.append(Offer(fact.text, side, fact, bears, theirs=party != faction))
    return found


def side_of(fact: Fact, *, ours: bool) -> Side:
    return "" if not fact.sign else "for" if (fact.sign == "+") == ours else "against"


def _lie_of_the_land(
    position: Position, faction: int, move: Move
) -> Iterator[tuple[str, Side, int | None]]:
    other, relation = position.opponent(move), position.board.relation
    if move.kind in STRIKES and (place := position.places.get(move.target)):
        around = position.holders_around(move.target)
        if around.count(faction) > 1:
            yield "two_sides", "for", None
        if faction not in around:
            yield "no_road", "against", None
        if move.kind == "seize" and not other:
            yield "unheld", "for", None
        if move.kind == "seize" and place.former == faction and not position.land[faction]:
            yield "exiles", "for", None
        for third in dict.fromkeys(filter(None, around)):
            ours = relation(faction, third) == "allied"
            theirs = other is not None and relation(other, third) == "allied"
            if third not in (faction, other) and ours != theirs:
                yield ("our_ally", "for", third) if ours else ("their_ally", "against", third)
    if move.kind == "court" and other:
        if relation(faction, other) == "hostile":
            yield "bad_blood", "against", None
        for third in position.factions:
            if relation(faction, third) == relation(other, third) == "hostile":
                yield "common_enemy", "for", third
                return


def suits(text: str, sign: Sign | None, kind: Kind, words: Wording) -> bool:
    """In a strike every weakness tells, and so does a strength that points to no other move."""
    if kind not in STRIKES:
        return _mentions(text, words.moves[kind].suits)
    suited = {each for each, own in words.moves.items() if _mentions(text, own.suits)}
    return sign == "-" or not suited or bool(suited & {kind, "seize"})


@lru_cache(maxsize=8192)
def _mentions(text: str, beginnings: tuple[str, ...]) -> bool:
    return any(word.startswith(beginnings) for word in re.findall(r"\w+", name_key(text)))
