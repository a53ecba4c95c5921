"""How rivals open conflicts, and when one has run its course."""

from collections.abc import Collection

from msgspec.structs import replace

from regnal.engine.play import Play
from regnal.systems.board.model import Board
from regnal.systems.changes.making import conflict_name
from regnal.systems.factions.events import ConflictSet, ConflictSettled
from regnal.systems.factions.model import Realm, Sides, is_rival
from regnal.systems.moves.model import BEFRIEND
from regnal.systems.moves.wording import wording
from regnal.systems.rivals.choosing import Candidate, plan, rank
from regnal.systems.rivals.outlook import Outlook
from regnal.systems.rivals.tempers import tempers, weights_of
from regnal.systems.story.saga import in_saga
from regnal.systems.world.model import FACTION
from regnal.text.words import filled


def ranked(
    play: Play, faction: int, may_strike: Collection[int]
) -> tuple[Outlook, list[Candidate]]:
    """Seeded once a turn, so that it does what it opened a conflict for."""
    seen = Outlook(play.state, faction, wording(play.shelf))
    seed = play.luck(f"turn {play.state.turn}, rival {faction}").getrandbits(32)
    temper = seen.realm.factions[faction].temper
    weights = weights_of(play.shelf, temper)
    return seen, rank(seen, weights, tempers(play.shelf).named(temper), seed, may_strike)


def open_conflicts(play: Play) -> None:
    """As a turn begins. Every turn has a conflict, so with none the likeliest strike makes one."""
    realm, factions = play.state[Realm], play.state.roster.current(FACTION)
    rivals = [id for id in factions if is_rival(play.state, id)]
    pairs = [(a, b) for a in rivals for b in factions if a != b]
    if in_saga(play.state):
        pairs.sort(key=lambda pair: play.state[Board].are_bound(*pair))
    likeliest = 0.0, *pairs[0], 0
    for rival in rivals:
        seen, options = ranked(play, rival, factions)
        planned = plan(seen, options)
        for option in options:
            other = seen.opponent(option.move)
            if other and option.move.hostile and other not in seen.enemies:
                likeliest = max(likeliest, (option.score, rival, other, option.move.target))
                if option in planned:
                    open_conflict(play, rival, other, option.move.target)
                    break
    if not realm.conflicts:
        open_conflict(play, *likeliest[1:])


def open_conflict(play: Play, attacker: int, defender: int, over: int) -> None:
    id = play.state.roster.next_id
    name = conflict_name(
        play.state, wording(play.shelf), attacker, over, play.luck(f"conflict {id}")
    )
    play.record(ConflictSet(id, name, Sides((attacker,), (defender,))))


def endings(play: Play) -> list[ConflictSettled]:
    """Returns an ending for each conflict that has run its course in this turn."""
    state, phrases = play.state, wording(play.shelf).phrases
    realm, board, roster, ended = state[Realm], state[Board], state.roster, {}
    beaten = {place.former for place in board.places.values() if place.changed == state.turn}
    dealings = [
        (action.hostile, action.faction, action.opponent)
        for action in realm.turn.actions
        if action.move and action.opponent
        if action.hostile or (action.move.effect == BEFRIEND and action.success)
    ]
    for id, sides in realm.conflicts.items():
        for side, other in ((sides.attackers, sides.defenders), (sides.defenders, sides.attackers)):
            if beaten & set(side) and not any(map(board.held_by, side)):
                how = filled(phrases["beaten"], faction=roster.listed(side))
                ended[id] = ConflictSettled(id, how, plain=True, cause="beaten")
            between = [
                it for it in dealings if set(it[1:]) & set(side) and set(it[1:]) & set(other)
            ]
            for is_blow, envoy, host in between[-1:]:
                if not is_blow and board.relation(envoy, host) != "hostile":
                    how = filled(phrases["peace"], faction=roster[envoy], other=roster[host])
                    ended[id] = ConflictSettled(id, how, plain=True, cause="peace")
    told: dict[str, int] = {}  # one defeat may end several wars, and is told once
    return [
        it if told.setdefault(it.outcome, id) == id else replace(it, quiet=True)
        for id, it in ended.items()
    ]
