"""Ranks a rival's moves, and opens and ends the conflicts that they need."""

from collections.abc import Collection, Iterator
from operator import itemgetter
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from regnal.engine.play import Play
from regnal.events import ConflictSettled
from regnal.game.rivals.motives import NEW_PROJECT, is_courting, motives, restraints
from regnal.game.rules.aims import price
from regnal.game.rules.arguments import MOST_ARGUMENTS, Case, as_argument, chance, offers
from regnal.game.rules.content import MoveRule, Temper, Weights, tempers, weights_of, wording
from regnal.game.rules.factions import start_war
from regnal.game.rules.moves import Position
from regnal.game.rules.view import FactionView, Motive, unused_project_names
from regnal.state.model import BEFRIEND, LEADER, ON_PEOPLE, TAKE, WEAKEN, Argument, Move, Secret
from regnal.text.words import filled

_FACTS_OF_A_SIGN = 2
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
        specific = [it for it in others if it.name not in _GENERAL] or others
        return max(specific, key=lambda it: self.weights[it.name], default=first)


def case_for(position: Position, faction: int, move: Move, leader: int | None) -> Case:
    """Returns the arguments for and against a move, as Regnal makes them.

    All that is true of the land and the place counts. Of each faction's own facts only the
    newest two of each sign that suit the move do. No strength of the actor's
    counts twice in a turn, so it saves its strength from a raid for the seizure that follows.
    """
    own = [each for each in position.state.realm.actions_now if each.faction == faction]
    used = {id for action in own for id in action.argued}
    to_seize = any(it.seizes and it.die is None for it in own)
    sides: dict[str, list[Argument]] = {"for": [], "against": []}
    heard: list[tuple[str, str | None]] = []
    for offer in offers(position, faction, move, leader, bearing=True):
        fact = offer.fact
        if offer.bears and fact and (fact.about not in position.places or fact.role == "asset"):
            kind = offer.side, "-" if isinstance(fact, Secret) else fact.sign
            is_spared = fact.id in used or (to_seize and move.effect == WEAKEN)
            if heard.count(kind) == _FACTS_OF_A_SIGN or (is_spared and kind == ("for", "+")):
                continue
            heard.append(kind)
        if offer.bears and len(sides[offer.side]) < MOST_ARGUMENTS:
            sides[offer.side].append(as_argument(offer))
    return Case(tuple(sides["for"]), tuple(sides["against"]), against=True)


def rank(
    view: FactionView, worth_of: Weights, temper: Temper, seed: int, may_strike: Collection[int]
) -> list[Candidate]:
    """Returns the moves worth making, the best first. The same seed always gives the same order."""
    tokens = view.realm.factions[view.me].tokens
    waiting = {move for move, tries in view.tries.items() if tries[-1].die is None}
    worths, seeds = [], {kind: crc32(f"{seed} {kind} ".encode()) for kind in view.words.moves}
    for move in _candidates(view, may_strike, near_only=not temper.picks_evenly):
        other = view.opponent(move)
        cost = view.price_of_land if other and move.effect == TAKE else 1
        cost = price(view.state, view.me, move) if move.on == "project" else cost
        if cost > tokens or move in waiting:
            continue
        reasons, worth = list(motives(view, move)), 0.0
        for motive in reasons:
            worth += worth_of[motive.name]
        worth *= worth_of[move.kind]
        for name in restraints(view, move, other) if worth else ():
            worth *= worth_of[name]
        jitter = crc32(b"%d" % move.target, seeds[move.kind]) * 0.618_033_988_75 % 1
        worth = jitter if temper.picks_evenly else worth * (1 + temper.noise * (2 * jitter - 1))
        if worth:
            worths.append((worth, move, cost, reasons))
    worths.sort(key=itemgetter(0), reverse=True)
    options: list[Candidate] = []
    for worth, move, cost, reasons in worths[:MOST_WEIGHED]:
        odds = chance(case_for(view, view.me, move, view.sent_on(move)).modifier)
        paid = 1 if move.on == "project" else cost  # a project gains as much as is paid
        # Picking evenly, each move outweighs all after it, whatever they cost.
        score = 0.1 ** len(options) if temper.picks_evenly else odds * worth / paid
        options.append(Candidate(move, cost, odds, score, reasons, worth_of))
    return sorted(options, key=lambda option: -option.score)


def _candidates(
    view: FactionView, may_strike: Collection[int], *, near_only: bool
) -> Iterator[Move]:
    """Yields the legal moves that it would consider. No motive reaches past its border."""
    begun: list[Move] = []
    near = view.border if near_only and view.border else view.places
    in_reach = {None, *may_strike}
    in_reach.update([id for id in near if view.places[id].holder in in_reach])
    for kind, rule in view.words.moves.items():
        if rule.target in ON_PEOPLE:
            yield from rule.moves(kind, _people_sought(view, rule, may_strike))
            continue
        targets = view.targets(view.me, rule.target)
        if rule.hostile:
            targets = [id for id in targets if id in in_reach]
        if rule.target == "project":
            targets = [id for id in targets if view.world.projects[id].faction == view.me]
            if not targets and rule.effect == "advance" and unused_project_names(view):
                begun += rule.moves(kind, [NEW_PROJECT])
        moves = rule.moves(kind, targets)
        yield from (it for it in moves if _is_open(view, it))
    yield from begun


def _people_sought(view: FactionView, rule: MoveRule, may_strike: Collection[int]) -> list[int]:
    """Returns those whom it has a reason to rescue, capture, hunt or hire."""
    world, heroes = view.world, view.state.sheets.heroes
    if rule.target == "captive":
        return [id for id in view.captors.values() if id not in heroes]
    if rule.target == "person":  # to exchange for one of its own, if it has nobody to offer
        captors = (id for id in view.captors if id and id in may_strike)
        sides = [
            id
            for id in captors
            if not any(world.character(it).by == view.me for it in world.members(id))
        ]
        people = (it for id in sides for it in world.able(id) if it not in heroes)
        return [id for id in people if world.characters[id].office != LEADER]
    # Each hunt stops for the player, so there is one a turn at most, and none in /meanwhile.
    hunts = (it for it in view.realm.actions_now if it.move and it.move.on == "hero" and it.hostile)
    if not heroes or (rule.hostile and (view.is_unattended or any(hunts))):
        return []
    wanted = ("hostile",) if rule.hostile else ("friendly", "allied")
    return [
        id for id in view.targets(view.me, "hero") if view.board.relation(view.me, id) in wanted
    ]


def _is_open(view: FactionView, move: Move) -> bool:
    """Whether it may make the move. In a saga a rival courts the player by an offer instead."""
    if move.on == "weakness":
        return not (view.sees_hidden and view.state.is_protected(view.world.facts[move.target]))
    woos_player = is_courting(move) and view.sees_hidden and not view.state.is_rival(move.target)
    return not (woos_player and view.state.in_saga) and not view.lacks_foothold(view.me, move)


def plan(view: FactionView, options: list[Candidate]) -> list[Candidate]:
    """Returns the best moves that its tokens will buy, in the order in which to make them."""
    # A cheap move and a poor one to fill up may together be worth less than one dear move.
    dearest_first = sorted(options, key=lambda option: -option.score * option.cost)
    plans = _bought(view, options), _bought(view, dearest_first)
    best = max(plans, key=lambda each: sum(option.score * option.cost for option in each))
    return sorted(best, key=lambda option: option.move.effect == TAKE)  # a raid may help it


def _bought(view: FactionView, options: list[Candidate]) -> list[Candidate]:
    tokens = view.realm.factions[view.me].tokens
    chosen: list[Candidate] = []
    for option in options:
        clashes = any(_clash(view, option.move, each.move) for each in chosen)
        if option.cost <= tokens and not clashes:
            chosen.append(option)
            tokens -= option.cost
    return chosen


def _clash(view: FactionView, a: Move, b: Move) -> bool:
    """Whether two moves repeat each other, or one courts a faction that the other acts against."""
    if a.kind == b.kind:
        return a.effect != TAKE
    return (is_courting(a) or is_courting(b)) and view.opponent(a) == view.opponent(b)


def ranked(
    play: Play, faction: int, may_strike: Collection[int]
) -> tuple[FactionView, list[Candidate]]:
    """Returns a rival's view and moves. The seed lasts a turn, so its plans hold all turn."""
    view = FactionView(play, faction)
    seed = play.random(f"turn {play.state.turn}, rival {faction}").getrandbits(32)
    temper = view.realm.factions[faction].temper
    weights = weights_of(play.content, temper)
    return view, rank(view, weights, tempers(play.content).named(temper), seed, may_strike)


def open_conflicts(play: Play) -> None:
    """Opens the wars that rivals plan. If that leaves no conflict, it opens the likeliest."""
    if not play.state.has_rivalry:
        return
    realm, factions = play.state.realm, play.state.current_factions
    rivals = [id for id in factions if play.state.is_rival(id)]
    pairs = [(a, b) for a in rivals for b in factions if a != b]
    pairs.sort(key=lambda pair: play.state.board.are_bound(*pair))
    likeliest = 0.0, *pairs[0], 0
    for rival in rivals:
        view, options = ranked(play, rival, factions)
        planned = plan(view, options)
        for option in options:
            other = view.opponent(option.move)
            if other and option.move.hostile and other not in view.enemies:
                likeliest = max(likeliest, (option.score, rival, other, option.move.target))
                if option in planned:
                    start_war(play, rival, other, option.move.target)
                    break
    if not realm.conflicts:
        start_war(play, *likeliest[1:])


def endings(play: Play) -> list[ConflictSettled]:
    """Returns an ending for each conflict that has run its course in this turn."""
    state, phrases = play.state, wording(play.content).phrases
    realm, board, roster, ended = state.realm, state.board, state.roster, {}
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
            ours = (it for it in dealings if set(it[1:]) & set(side))
            between = [it for it in ours if set(it[1:]) & set(other)]
            for is_blow, envoy, host in between[-1:]:
                if not is_blow and board.relation(envoy, host) != "hostile":
                    how = filled(phrases["peace"], faction=roster[envoy], other=roster[host])
                    ended[id] = ConflictSettled(id, how, plain=True, cause="peace")
    told: dict[str, int] = {}  # one defeat may end several wars, and is told once
    return [
        it if told.setdefault(it.outcome, id) == id else replace(it, quiet=True)
        for id, it in ended.items()
    ]
