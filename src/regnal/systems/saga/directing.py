"""Which situations come up as a turn opens, and how rivals choose in theirs."""

from collections.abc import Iterable, Sequence
from random import Random

from regnal.engine.play import Play
from regnal.systems.factions.model import Realm, is_rival, own_factions
from regnal.systems.rivals.tempers import tempers
from regnal.systems.rivals.worth import Scales
from regnal.systems.saga import bargaining
from regnal.systems.saga.casting import Caster
from regnal.systems.saga.deciding import choose, stage
from regnal.systems.saga.events import DecisionPut
from regnal.systems.saga.model import Decision, Decisions, Option, Sequel
from regnal.systems.saga.situations import sequels, situations
from regnal.systems.showdown.model import Showdowns
from regnal.systems.story.saga import Sagas
from regnal.systems.world.model import FACTION

SEQUELS_LAST = 6  # turns, after which a choice is forgotten
SHOWDOWN_EVERY = 4  # turns
MOST_SHOWDOWNS = 4  # in twelve turns, besides the finale
_SEEN = 0.15  # of its weight, for one that has come to another faction
# So that a large file costs a turn no more than a small one. An offer is slow to weigh.
_MOST_TRIED, _MOST_OFFERS_TRIED = 80, 10


def meet_situations(play: Play) -> None:
    state, chances = play.state, tempers(play.shelf).chances
    luck = play.luck(f"turn {state.turn}, situations")
    rivals = [id for id in state.roster.current(FACTION) if is_rival(state, id)]
    luck.shuffle(rivals)
    crowding = 4 / max(4, len(rivals))  # so that a large world has no more news than a small
    for rival in rivals:
        is_due = _showdowns_owed(play, patience=1) > 0
        if is_due or luck.random() < chances["rival_situation"] * crowding:
            _rival_meets(play, rival, luck, offers=False, showdown=is_due)
        if luck.random() < chances["rival_offer"] * crowding:
            _rival_meets(play, rival, luck, offers=True, showdown=False)
    own = [] if play.unattended else own_factions(state)
    for number in range(2 if luck.random() < chances["second_decision"] else 1) if own else ():
        caster = Caster(play, own[(state.turn + number) % len(own)], luck)
        wants_showdown = not number and _showdowns_owed(play, patience=-1) > 0
        # The second is cast before the first is answered, so it must share nobody with it.
        decision = _next(caster, offers=None, showdown=wants_showdown)
        if decision and not any(_overlap(decision, other) for other in state[Decisions].waiting):
            play.record(DecisionPut(decision))


def _overlap(a: Decision, b: Decision) -> bool:
    shared = set(a.cast.values()) & set(b.cast.values()) - {a.faction}
    return bool(shared) or all(any(it.summons for it in each.options) for each in (a, b))


def _showdowns_owed(play: Play, patience: int) -> int:
    """Returns how far the saga is behind one in every few turns."""
    saga = play.state[Sagas].latest
    elapsed = play.state.turn - saga.first_turn + 1 if saga else 0
    return (elapsed - patience) // SHOWDOWN_EVERY - _showdowns(play)


def _showdowns(play: Play) -> int:
    return play.state[Showdowns].called - play.state[Decisions].showdowns_before


def _next(caster: Caster, *, offers: bool | None, showdown: bool) -> Decision | None:
    """Returns a sequel if one is ripe, or else any that can be cast. `offers` None allows all."""
    play, luck, me = caster.play, caster.luck, caster.seen.me
    every, own, turn = situations(play.shelf), play.state[Decisions], play.state.turn
    met, seen = own.met.get(me, {}), {name for each in own.met.values() for name in each}
    saga = play.state[Sagas].latest
    elapsed = turn - saga.first_turn if saga else 0
    is_ahead = _showdowns_owed(play, patience=-SHOWDOWN_EVERY) <= 0
    has_had_enough = is_ahead or _showdowns(play) >= MOST_SHOWDOWNS * (1 + elapsed // 12)

    def may_come(name: str) -> bool:
        situation = every[name]
        is_fresh = name not in met or (situation.terms and met[name] < turn - 2)
        is_wanted = offers is None or offers == bool(situation.terms)
        return bool(is_fresh and is_wanted and not (has_had_enough and situation.has_showdown))

    def in_order(names: Iterable[str]) -> list[str]:
        weights = {name: every[name].weight for name in names if name in every and may_come(name)}
        weights |= {it: weights[it] * _SEEN for it in seen & weights.keys() if not every[it].terms}
        order = sorted(
            (it for it in weights if weights[it]),
            key=lambda it: -(luck.random() ** (1 / weights[it])),
        )
        return sorted(order, key=lambda it: not every[it].has_showdown) if showdown else order

    if luck.random() < tempers(play.shelf).chances["sequel"] and not (
        showdown and is_rival(play.state, me)
    ):
        for sequel in (
            it for it in own.sequels if it.faction == me and turn <= it.turn + SEQUELS_LAST
        ):
            for name in in_order(sequel.situations):
                is_ripe = turn >= sequel.turn + every[name].after
                if is_ripe and (decision := _costly(caster, name, sequel)):
                    return decision
    later = play.shelf.remembered(sequels)
    names = in_order(name for name in every if name not in later)
    del names[_MOST_OFFERS_TRIED if offers else _MOST_TRIED :]
    return next(filter(None, (_costly(caster, name) for name in names)), None)


def _costly(caster: Caster, name: str, earlier: Sequel | None = None) -> Decision | None:
    """Returns the decision, unless an option would be free for want of tokens to pay with."""
    decision, me = caster.decision(name, earlier), caster.seen.me
    if decision is None:
        return None
    owed = [it for it in caster.state[Decisions].waiting if it.faction == me]
    has_enough = caster.state[Realm].factions[me].tokens >= sum(map(_price, [decision, *owed]))
    return decision if has_enough else None


def _price(decision: Decision) -> int:
    """Returns the most tokens that one of its options costs."""
    effects = (it for option in decision.options for it in option.effects if it.verb == "tokens")
    return max([0, *(-it.args[1] for it in effects if it.args[0] == decision.faction)])


def _rival_meets(play: Play, rival: int, luck: Random, *, offers: bool, showdown: bool) -> None:
    caster = Caster(play, rival, luck)
    decision = _next(caster, offers=offers, showdown=showdown)
    if decision is None:
        return
    reason, options = "", decision.options
    if decision.terms:
        answer = bargaining.answer(play, caster.scales, decision.cast["them"], options[0].effects)
        number, reason = 1 if answer.accepted else len(options), answer.reason
        if not answer.accepted and not any(
            it.verb in ("tribute", "cede") for it in options[0].effects
        ):
            return  # a friendly word that came to nothing is no news
    else:
        temper = tempers(play.shelf).named(play.state[Realm].factions[rival].temper)
        ranks = [
            luck.random() if temper.picks_evenly else it for it in scores(caster.scales, options)
        ]
        number = 1 + max(
            range(len(options)), key=lambda n: (showdown and bool(options[n].summons), ranks[n])
        )
    play.record(DecisionPut(decision, by_rival=True))
    choose(play, number, by_rival=True, reason=reason)
    if summons := options[number - 1].summons:
        stage(play, summons)


def scores(scales: Scales, options: Sequence[Option]) -> list[float]:
    """Returns what each option is worth. All in a showdown are given an equal chance."""

    def worth(option: Option) -> float:
        prizes = option.summons.prizes if option.summons else ()
        won = [scales.worth(bargaining.foreseen(scales, prize.effects)) for prize in prizes]
        return scales.worth(bargaining.foreseen(scales, option.effects)) + sum(won) / max(
            1, len(won)
        )

    return [worth(option) for option in options]
