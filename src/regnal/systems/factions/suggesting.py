"""A move for a faction, so that playing both sides still brings surprises."""

import re
from random import Random

from regnal.chance.rolling import roll_named
from regnal.chance.table import Shelf
from regnal.engine.question import Suggestion
from regnal.engine.state import State
from regnal.systems.factions.model import Realm, Seat, facts_at_hand
from regnal.systems.factions.rules import HIGHEST_INCOME

_MOVES = {"attackers": "Attacker move", "defenders": "Defender move", "neutrals": "Neutral move"}
# The move tables say these words, so that they read well when rolled by themselves too.
_RIVAL = re.compile(r"\b(?:the enemy|one side)\b", re.IGNORECASE)


def suggest_move(state: State, seat: Seat, shelf: Shelf, luck: Random) -> Suggestion:
    realm = state[Realm]
    faction = realm.factions[seat.faction]
    conflict = seat.conflict or luck.choice(realm.stands_outside(seat.faction))
    rival = state.roster[luck.choice(realm.opponents(seat.faction, conflict))]
    move = roll_named(_MOVES[realm.turn.phase], shelf, luck).rstrip(".")
    move, named = _RIVAL.subn(lambda _: rival, move)
    if not named:
        move += f" (against {rival})"
    if faction.goal:
        move += f", to {faction.goal[0].lower()}{faction.goal[1:]}"
    cost = luck.randint(1, min(faction.tokens, HIGHEST_INCOME))
    remark = ""
    if facts := facts_at_hand(state, seat.faction, conflict):
        fact = luck.choice(facts)
        remark = f"It might turn on a fact about {state.roster[fact.about]}: {fact.text}"
    return Suggestion(f"{move}; {cost}", remark)
