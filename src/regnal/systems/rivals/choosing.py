"""A board in, and ranked moves with their reasons out. Nothing here changes anything."""

from collections.abc import Collection, Iterator
from operator import itemgetter
from zlib import crc32

from msgspec import Struct

from regnal.systems.factions.aims import price
from regnal.systems.factions.arguments import Case, as_argument
from regnal.systems.factions.model import Argument, Realm, is_rival
from regnal.systems.factions.rules import MOST_ARGUMENTS, chance
from regnal.systems.moves.model import TAKE, WEAKEN, Move, Position
from regnal.systems.moves.offers import is_martial, offers
from regnal.systems.moves.wording import Words
from regnal.systems.rivals.motives import NEW_PROJECT, is_courting, motives, restraints
from regnal.systems.rivals.outlook import Motive, Outlook
from regnal.systems.rivals.tempers import Temper, Weights
from regnal.systems.world.model import Secret

MOST_WEIGHED = 9  # the odds are worked out only for the moves most worth having
CHANCE_MOTIVE = Motive("whim")
_GENERAL = ("leader", "feud", "war", "distracted")  # these fit any move against the same faction


class Candidate(Struct, frozen=True):
    move: Move
    cost: int
    chance: float
    score: float  # chance × worth ÷ cost
    motives: list[Motive]
    weights: Weights

    @property
    def motive(self) -> Motive:
        """The weightiest of those that say most. The first fits any such move, so it is last."""
        first, *others = self.motives or [CHANCE_MOTIVE]
        return max(
            others, key=lambda it: (it.name not in _GENERAL, self.weights[it.name]), default=first
        )


def case_for(
    position: Position, faction: int, move: Move, words: Words, leader: int | None = None
) -> Case:
    """Both sides, as Regnal argues them.

    All that is true of the land and the place counts. Of each faction's own facts only the
    newest that suits the move does, or in a saga the newest two. No strength of the actor's
    counts twice in a turn, so it saves its strength from a raid for the seizure that follows.
    """
    realm = position.state[Realm]
    own = [each for each in realm.turn.actions if each.faction == faction] if realm.in_turn else []
    used = {id for action in own for id in action.argued}
    to_seize = any(it.seizes and it.die is None for it in own)
    sides: dict[str, list[Argument]] = {"for": [], "against": []}
    heard: list[tuple[str, str | None]] = []
    most = 2 if position.in_saga else 1
    for offer in offers(position, faction, move, words, leader, bearing=True):
        fact = offer.fact
        if offer.bears and fact and (fact.about not in position.places or fact.role == "asset"):
            kind = offer.side, "-" if isinstance(fact, Secret) else fact.sign
            is_spared = fact.id in used or (to_seize and move.effect == WEAKEN)
            if heard.count(kind) == most or (is_spared and kind == ("for", "+")):
                continue
            heard.append(kind)
        if offer.bears and len(sides[offer.side]) < MOST_ARGUMENTS:
            sides[offer.side].append(as_argument(offer))
    return Case(tuple(sides["for"]), tuple(sides["against"]), against=True)


def rank(
    seen: Outlook, worth_of: Weights, temper: Temper, seed: int, may_strike: Collection[int]
) -> list[Candidate]:
    """Returns the moves worth making, the best first. The same seed always gives the same order."""
    tokens = seen.realm.factions[seen.me].tokens
    waiting = {move for move, tries in seen.tries.items() if tries[-1].die is None}
    worths, seeds = [], {kind: crc32(f"{seed} {kind} ".encode()) for kind in seen.words.moves}
    for move in _candidates(seen, may_strike, near_only=not temper.picks_evenly):
        other = seen.opponent(move)
        cost = seen.price_of_land if other and move.effect == TAKE else 1
        cost = price(seen.state, seen.me, move) if move.on == "project" else cost
        if cost > tokens or move in waiting:
            continue
        reasons, worth = list(motives(seen, move)), 0.0
        for motive in reasons:
            worth += worth_of[motive.name]
        worth *= worth_of[move.kind]
        for name in restraints(seen, move, other) if worth else ():
            worth *= worth_of[name]
        luck = crc32(b"%d" % move.target, seeds[move.kind]) * 0.618_033_988_75 % 1
        if worth := luck if temper.picks_evenly else worth * (1 + temper.noise * (2 * luck - 1)):
            worths.append((worth, move, cost, reasons))
    worths.sort(key=itemgetter(0), reverse=True)
    options: list[Candidate] = []
    for worth, move, cost, reasons in worths[:MOST_WEIGHED]:
        odds = chance(case_for(seen, seen.me, move, seen.words, seen.sent_on(move)).modifier)
        paid = 1 if move.on == "project" else cost  # a project gains as much as is paid
        # Picking evenly, each move outweighs all after it, whatever they cost.
        score = 0.1 ** len(options) if temper.picks_evenly else odds * worth / paid
        options.append(Candidate(move, cost, odds, score, reasons, worth_of))
    return sorted(options, key=lambda option: -option.score)


def _candidates(seen: Outlook, may_strike: Collection[int], *, near_only: bool) -> Iterator[Move]:
    """Yields the legal moves that it would consider. No motive reaches past its border."""
    begun: list[Move] = []
    near = seen.border if near_only and seen.border else seen.places
    in_reach = {None, *may_strike}
    in_reach.update([id for id in near if seen.places[id].holder in in_reach])
    for kind, rule in seen.words.moves.items():
        targets = seen.targets(seen.me, rule.target)
        if rule.hostile:
            targets = [id for id in targets if id in in_reach]
        if rule.target == "project":
            targets = [id for id in targets if seen.world.projects[id].faction == seen.me]
            if not targets and rule.effect == "advance" and unused_project_names(seen):
                begun += rule.moves(kind, [NEW_PROJECT])
        moves = rule.moves(kind, targets)
        yield from (it for it in moves if _is_open(seen, it)) if seen.in_saga else moves
    yield from begun


def _is_open(seen: Outlook, move: Move) -> bool:
    """In a saga a rival does not court the player, but makes an offer that they can refuse."""
    woos_player = is_courting(move) and seen.sees_hidden and not is_rival(seen.state, move.target)
    return not woos_player and not seen.lacks_foothold(seen.me, move)


def plan(seen: Outlook, options: list[Candidate]) -> list[Candidate]:
    """The best that its tokens will buy, in the order in which to do it."""
    # A cheap move and a poor one to fill up may together be worth less than one dear move.
    dearest_first = sorted(options, key=lambda option: -option.score * option.cost)
    plans = _bought(seen, options), _bought(seen, dearest_first)
    best = max(plans, key=lambda each: sum(option.score * option.cost for option in each))
    return sorted(best, key=lambda option: option.move.effect == TAKE)  # a raid may help it


def _bought(seen: Outlook, options: list[Candidate]) -> list[Candidate]:
    tokens = seen.realm.factions[seen.me].tokens
    chosen: list[Candidate] = []
    for option in options:
        clashes = any(_clash(seen, option.move, each.move) for each in chosen)
        if option.cost <= tokens and not clashes:
            chosen.append(option)
            tokens -= option.cost
    return chosen


def _clash(seen: Outlook, a: Move, b: Move) -> bool:
    """It varies its lesser moves, and does not court a faction while acting against it."""
    if a.kind == b.kind:
        return a.effect != TAKE
    return (is_courting(a) or is_courting(b)) and seen.opponent(a) == seen.opponent(b)


def unused_project_names(seen: Outlook) -> list[str]:
    """With no strength for a fight, it builds one."""
    taken = {named.name for named in seen.roster.entries.values()}
    names = [name for name in seen.words.names.projects if name not in taken]
    martial = [name for name in names if not seen.is_armed and is_martial(name, seen.words)]
    return martial or names
