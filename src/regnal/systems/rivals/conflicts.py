"""How rivals open conflicts, and when one has run its course."""

from collections.abc import Collection

from regnal.engine.play import Play
from regnal.engine.state import State
from regnal.systems.board.model import Board
from regnal.systems.factions.events import ConflictSet
from regnal.systems.factions.model import Realm, Sides, is_rival
from regnal.systems.moves.model import STRIKES
from regnal.systems.moves.wording import filled, wording
from regnal.systems.rivals.choosing import Option, plan, rank
from regnal.systems.rivals.outlook import Outlook
from regnal.systems.rivals.tempers import tempers
from regnal.systems.world.model import CONFLICT, FACTION
from regnal.text.private import public
from regnal.text.words import mid_sentence

BEATEN = "had no land left."


def ranked(play: Play, faction: int, may_strike: Collection[int]) -> tuple[Outlook, list[Option]]:
    """Seeded once a turn, so that it does what it opened a conflict for."""
    seen, weights = Outlook(play.state, faction, wording(play.shelf)), tempers(play.shelf)
    seed = play.luck(f"turn {play.state.turn}, rival {faction}").getrandbits(32)
    return seen, rank(
        seen, weights, weights.named(seen.realm.factions[faction].temper), seed, may_strike
    )


def open_conflicts(play: Play) -> None:
    """As a turn begins. Every turn has a conflict, so with none the likeliest strike makes one."""
    realm, factions = play.state[Realm], play.state.roster.current(FACTION)
    rivals = [id for id in factions if is_rival(play.state, id)]
    likeliest = 0.0, rivals[0], next(id for id in factions if id != rivals[0]), 0
    for rival in rivals:
        seen, options = ranked(play, rival, factions)
        planned = plan(seen, options)
        for option in options:
            other = seen.opponent(option.move)
            if other and option.move.kind in STRIKES and other not in seen.enemies:
                likeliest = max(likeliest, (option.score, rival, other, option.move.target))
                if option in planned:
                    open_conflict(play, rival, other, option.move.target)
                    break
    if not realm.conflicts:
        open_conflict(play, *likeliest[1:])


def open_conflict(play: Play, attacker: int, defender: int, over: int) -> None:
    roster, names = play.state.roster, wording(play.shelf).names
    is_place = over in play.state[Board].places
    place = public(roster[over]) if is_place else ""
    ideas = [
        filled(each, place=place, bare=place.removeprefix("The "))
        for each in names["wars_for_places" if is_place else "wars"]
    ]
    play.luck(f"conflict {roster.next_id}").shuffle(ideas)
    unused = (name for name in ideas if not roster.whole(name, CONFLICT))
    name = next(unused, f"{ideas[0]} of {roster[attacker]}, turn {play.state.turn}")
    play.record(ConflictSet(roster.next_id, name, Sides((attacker,), (defender,))))


def endings(state: State) -> dict[int, str]:
    """The conflicts that this turn has brought to an end, each with how."""
    realm, board, roster, ended = state[Realm], state[Board], state.roster, {}
    beaten = {place.former for place in board.places.values() if place.changed == state.turn}
    for id, sides in realm.conflicts.items():
        for side, other in ((sides.attackers, sides.defenders), (sides.defenders, sides.attackers)):
            if beaten & set(side) and not any(map(board.held_by, side)):
                ended[id] = f"{roster.listed(side)} {BEATEN}"
            dealings = [
                (action.move.kind, action.faction, action.opponent)
                for action in realm.turn.actions
                if action.move and action.opponent
                if action.move.kind in STRIKES or (action.move.kind == "court" and action.success)
                if {action.faction, action.opponent} & set(side)
                if {action.faction, action.opponent} & set(other)
            ]
            for kind, envoy, host in dealings[-1:]:
                if kind == "court" and board.relation(envoy, host) != "hostile":
                    ended[id] = f"{roster[envoy]} made peace with {mid_sentence(roster[host])}."
    return ended
