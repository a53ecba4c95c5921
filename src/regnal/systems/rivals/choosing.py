"""A board in, and ranked moves with their reasons out. Nothing here changes anything."""

from collections.abc import Collection
from zlib import crc32

from msgspec import Struct

from regnal.systems.factions.arguments import Case, as_argument
from regnal.systems.factions.model import Argument, Realm
from regnal.systems.factions.rules import MOST_ARGUMENTS, chance
from regnal.systems.moves.model import STRIKES, Move, Position
from regnal.systems.moves.offers import offers, suits
from regnal.systems.moves.wording import Wording
from regnal.systems.rivals.motives import MOTIVES, NEW_PROJECT, Motive, restraints
from regnal.systems.rivals.outlook import Outlook
from regnal.systems.rivals.tempers import Temper, Tempers

MOST_WEIGHED = 9  # the odds are worked out only for the moves most worth having
CHANCE_MOTIVE = Motive("whim")
_GENERAL = ("leader", "feud", "war", "distracted")  # these fit any move against the same faction


class Option(Struct, frozen=True):
    move: Move
    cost: int
    chance: float
    score: float  # chance × worth ÷ cost
    motive: Motive


def case_for(position: Position, faction: int, move: Move, words: Wording) -> Case:
    """Both sides, as Regnal argues them.

    All that is true of the land and the place counts. Of each faction's own facts only the
    newest that suits the move does. No strength of the actor's counts twice in a turn, so it
    saves its strength from a raid for the seizure that follows.
    """
    realm = position.state[Realm]
    own = [each for each in realm.turn.actions if each.faction == faction] if realm.in_turn else []
    used = {id for action in own for id in action.argued}
    to_seize = any(it.move and it.move.kind == "seize" and it.die is None for it in own)
    sides: dict[str, list[Argument]] = {"for": [], "against": []}
    heard = set()
    for offer in offers(position, faction, move, words):
        if offer.bears and (fact := offer.fact) and fact.about not in position.places:
            is_spared = fact.id in used or (to_seize and move.kind == "harm")
            if (offer.side, fact.sign) in heard or (
                is_spared and (offer.side, fact.sign) == ("for", "+")
            ):
                continue
            heard.add((offer.side, fact.sign))
        if offer.bears and len(sides[offer.side]) < MOST_ARGUMENTS:
            sides[offer.side].append(as_argument(offer))
    return Case(tuple(sides["for"]), tuple(sides["against"]), against=True)


def rank(
    seen: Outlook, weights: Tempers, temper: Temper, seed: int, may_strike: Collection[int]
) -> list[Option]:
    """The best first. A move's share of `seed` never changes, so neither does a mind."""
    tokens = seen.realm.factions[seen.me].tokens
    waiting = {move for move, tries in seen.tries.items() if tries[-1].die is None}
    moves = seen.legal_moves(seen.me)
    if seen.border and not temper.picks_evenly:  # no motive reaches past its border
        far = seen.places.keys() - seen.border.keys()
        moves = [move for move in moves if move.kind not in STRIKES or move.target not in far]
    if not seen.targets(seen.me, "build") and unused_project_names(seen):
        moves.append(Move("build", NEW_PROJECT))
    worth_of = weights.as_seen_by(temper)
    worths = []
    for move in moves:
        other, cost = seen.opponent(move), _cost(seen, move, tokens)
        is_barred = other and move.kind in STRIKES and other not in may_strike
        if is_barred or cost > tokens or move in waiting:
            continue
        luck = crc32(f"{seed} {move.kind} {move.target}".encode()) * 0.618_033_988_75 % 1
        motives = list(MOTIVES[move.kind](seen, move.target))
        worth = sum(worth_of.get(motive.name, 0) for motive in motives) * worth_of[move.kind]
        for name in restraints(seen, move):
            worth *= worth_of.get(name, 1)
        worth = luck if temper.picks_evenly else worth * (1 + temper.noise * (2 * luck - 1))
        worths += [(worth, move, cost, motives)] if worth else []
    worths.sort(key=lambda each: -each[0])
    options: list[Option] = []
    for worth, move, cost, motives in worths[:MOST_WEIGHED]:
        odds = chance(case_for(seen, seen.me, move, seen.words).modifier)
        price = 1 if move.kind == "build" else cost  # a project gains as much as is paid
        # Picking evenly, each move outweighs all after it, whatever they cost.
        score = 0.1 ** len(options) if temper.picks_evenly else odds * worth / price
        options.append(Option(move, cost, odds, score, _reason(motives, worth_of)))
    return sorted(options, key=lambda option: -option.score)


def _reason(motives: list[Motive], worth_of: dict[str, float]) -> Motive:
    """The weightiest of those that say most. The first holds for any such move, so comes last."""
    first, *others = motives or [CHANCE_MOTIVE]
    return max(
        others, key=lambda it: (it.name not in _GENERAL, worth_of.get(it.name, 0)), default=first
    )


def _cost(seen: Outlook, move: Move, tokens: int) -> int:
    if move.kind == "seize" and seen.opponent(move):
        return seen.price_of_land
    project = seen.world.projects.get(move.target) if move.kind == "build" else None
    return max(1, min(tokens, project.size - project.filled, 2)) if project else 1


def plan(seen: Outlook, options: list[Option]) -> list[Option]:
    """The best that its tokens will buy, in the order in which to do it."""
    # A cheap move and a poor one to fill up may together be worth less than one dear move.
    dearest_first = sorted(options, key=lambda option: -option.score * option.cost)
    plans = _bought(seen, options), _bought(seen, dearest_first)
    best = max(plans, key=lambda each: sum(option.score * option.cost for option in each))
    return sorted(best, key=lambda option: option.move.kind == "seize")  # a raid may help it


def _bought(seen: Outlook, options: list[Option]) -> list[Option]:
    tokens = seen.realm.factions[seen.me].tokens
    chosen: list[Option] = []
    for option in options:
        clashes = any(_clash(seen, option.move, each.move) for each in chosen)
        if option.cost <= tokens and not clashes:
            chosen.append(option)
            tokens -= option.cost
    return chosen


def _clash(seen: Outlook, a: Move, b: Move) -> bool:
    """It varies its lesser moves, and does not court a faction while acting against it."""
    if a.kind == b.kind:
        return a.kind != "seize"
    return "court" in (a.kind, b.kind) and seen.opponent(a) == seen.opponent(b)


def unused_project_names(seen: Outlook) -> list[str]:
    """With no strength for a fight, it builds one."""
    taken = {named.name for named in seen.roster.entries.values()}
    names = [name for name in seen.words.names["projects"] if name not in taken]
    martial = [
        name for name in names if not seen.is_armed and suits(name, "+", "seize", seen.words)
    ]
    return martial or names
