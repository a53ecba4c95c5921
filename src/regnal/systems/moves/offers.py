"""The arguments that the board offers about an action, each on the side that it suits."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from regnal.systems.moves.model import BEFRIEND, TAKE, Move, Position
from regnal.systems.moves.wording import Words
from regnal.systems.world.model import Fact, Sign
from regnal.text.words import filled

Side = Literal["for", "against", ""]


class Offer(Struct, frozen=True, gc=False):
    text: str
    side: Side = ""
    fact: Fact | None = None
    bears: bool = True  # on this very move; only these does Regnal argue for a rival
    theirs: bool = False


def offers(
    position: Position,
    faction: int,
    move: Move,
    words: Words,
    leader: int | None = None,
    *,
    bearing: bool = False,
) -> list[Offer]:
    """Returns the weightiest first: whoever leads, the land, the place, then the two factions.

    With `bearing`, the factions' facts that do not bear on the move are left out.
    """
    other, found = position.opponent(move), list[Offer]()
    if leader:
        found += _of_leader(position, leader, words)
    for key, side, who in _lie_of_the_land(position, faction, move):
        text = words.arguments[key]
        found.append(Offer(filled(text, other=position.roster[who]) if who else text, side))
    if move.target in position.places and move.on != "weakness":
        ours = move.on == "own place"
        for fact in position.facts[move.target][::-1]:
            found.append(
                Offer(fact.text, side_of(fact, ours=ours), fact, bool(fact.sign) and not ours)
            )
    for secret in position.secrets_held(faction, other) if position.in_saga and other else ():
        found.append(Offer(secret.text if secret.told else "", "for", secret, move.hostile))
    mended = move.target if move.on == "weakness" else None
    for party in (faction, other) if other else (faction,):
        ours = party == faction
        counts = ours or move.effect != BEFRIEND  # the strong are no harder to befriend
        assets = position.assets[party] if ours and position.in_saga else ()
        for fact in (*position.facts[party][::-1], *assets):
            bears = counts and bool(fact.sign) and suits(fact.text, fact.sign, move, words)
            if fact.id != mended and (bears or not bearing):
                found.append(Offer(fact.text, side_of(fact, ours=ours), fact, bears, not ours))
    return found


def _of_leader(position: Position, leader: int, words: Words) -> Iterator[Offer]:
    for fact in position.facts[leader][::-1]:
        yield Offer(fact.text, side_of(fact, ours=True), fact, bears=bool(fact.sign))
    if position.world.character(leader).fate == "wounded":
        yield Offer(filled(words.arguments["wounded"], other=position.roster[leader]), "against")


def side_of(fact: Fact, *, ours: bool) -> Side:
    return "" if not fact.sign else "for" if (fact.sign == "+") == ours else "against"


def _lie_of_the_land(
    position: Position, faction: int, move: Move
) -> Iterator[tuple[str, Side, int | None]]:
    other, relation = position.opponent(move), position.board.relation
    if move.hostile and (place := position.places.get(move.target)):
        around = position.holders_around(move.target)
        if position.in_saga and other and place.changed == position.state.turn:
            yield from (("just_taken", "against", other), ("just_roused", "against", None))
        if position.in_saga and other and position.board.seats.get(other) == move.target:
            yield "seat", "against", other
        if around.count(faction) > 1:
            yield "two_sides", "for", None
        if faction not in around:
            yield "no_road", "against", None
        if move.effect == TAKE and not other:
            yield "unheld", "for", None
        if move.effect == TAKE and place.former == faction and not position.land[faction]:
            yield "exiles", "for", None
        for third in dict.fromkeys(filter(None, around)):
            ours = relation(faction, third) == "allied"
            theirs = other is not None and relation(other, third) == "allied"
            if third not in (faction, other) and ours != theirs:
                yield ("our_ally", "for", third) if ours else ("their_ally", "against", third)
    if move.effect == BEFRIEND and other:
        if relation(faction, other) == "hostile":
            yield "bad_blood", "against", None
        for third in position.factions:
            if relation(faction, third) == relation(other, third) == "hostile":
                yield "common_enemy", "for", third
                return


def suits(text: str, sign: Sign | None, move: Move, words: Words) -> bool:
    """In a blow every weakness tells, and so does a strength that points to no other move."""
    if move.hostile and sign == "-":
        return True
    suited = words.suited(text)
    is_general = move.hostile and (not suited or not suited.isdisjoint(words.conquests))
    return is_general or move.kind in suited


def is_martial(text: str, words: Words) -> bool:
    """Whether a strength would count towards taking a place."""
    return suits(text, "+", Move("", 0, "place", TAKE, hostile=True), words)
