"""Measures sagas: their people, decisions, pacts, goals, suspense, land and showdowns."""

import argparse
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise
from statistics import mean, median

from regnal.events.board import PactEnded, PlaceTaken
from regnal.events.factions import GoalReached
from regnal.events.people import Appointed, FateSet
from regnal.events.saga import DecisionPut, FinaleCalled, OfferMade
from regnal.events.showdown import ShowdownCalled, ShowdownWon
from regnal.events.turn import ActionDeclared, ActionRolled, LeaderLost
from regnal.game.saga.situations import situations
from tools import saga_play
from tools.saga_play import ME
from tools.simulation import CONTENT, duel

played, watched = cache(saga_play.played), cache(saga_play.watched)


def _events(game, kind):
    return [event for _, event in game.of(kind)]


def people(count):
    games = [played(seed) for seed in range(count)]
    rivals = [it for game in games for it in _events(game, ActionDeclared) if it.reason]
    lost = sum(len(_events(game, LeaderLost)) for game in games)

    def has_a_fate(game):
        fates = [it for it in _events(game, FateSet) if it.fate in ("captive", "dead")]
        return bool(
            fates or [turn for turn, it in game.of(Appointed) if turn and it.office == "leader"]
        )

    def share_lost(game):
        return mean(not who.is_present for who in game.state.world.characters.values())

    def led_by_the_busiest(game):
        led = Counter(it.led_by for it in _events(game, ActionDeclared) if it.led_by)
        return sum(n for _, n in led.most_common(8)) / led.total()

    return {
        "rivals' actions that name who led them": (sum(bool(it.led_by) for it in rivals) - lost)
        / len(rivals),
        "sagas with a capture, a death or a succession": mean(map(has_a_fate, games)),
        "sagas that lose over half their people": mean(share_lost(game) > 0.5 for game in games),
        "actions led by the eight busiest people": mean(map(led_by_the_busiest, games)),
    }


def _own(game):
    return [it.decision for it in _events(game, DecisionPut) if not it.by_rival]


def decisions(count):
    games, by_lot = (
        [played(seed, policy) for seed in range(count)] for policy in ("score", "random")
    )
    last = [played(seed, "last") for seed in range(count)]
    met = [{it.situation for it in _own(game)} for game in games]
    reached = {it.situation for game in by_lot for it in _own(game)}
    preferred = defaultdict(set)
    for name, best in (it for game in (*games, *by_lot, *last) for it in game.preferred):
        preferred[name].add(best)
    pairs = [(a.standing(ME), b.standing(ME)) for a, b in zip(games, last, strict=True)]
    return {
        "decisions a turn": (mean(len(_own(game)) for game in games) / 12,),
        "situations shipped": (len(situations(CONTENT)),),
        "not put to a player who chooses at random": (
            sorted(situations(CONTENT).keys() - reached),
        ),
        "situations that two sagas share": mean(
            len(a & b) / min(len(a), len(b)) for a, b in pairwise(met)
        ),
        "decisions that follow from a choice": mean(
            it.follows is not None for game in games for it in _own(game)
        ),
        "choosing by score ends ahead of the last option": mean(a > b for a, b in pairs),
        "and behind it": mean(a < b for a, b in pairs),
        "situations with one option always preferred": (
            sorted(name for name, own in preferred.items() if len(own) == 1),
        ),
    }


def pacts(count):
    games = [played(seed) for seed in range(count)]
    hagglers = [played(seed, bargains=True) for seed in range(count // 2)]

    def among_rivals(game):
        return [
            it
            for it in _events(game, OfferMade)
            if it.accepted and ME not in (it.giver, it.receiver)
        ]

    bought = [
        it.terms
        for game in hagglers
        for it in _events(game, OfferMade)
        if it.accepted and it.giver == ME and any(term.startswith("get ") for term in it.terms)
    ]
    paid = ("give ", "pay ", "release ", "silence")
    gains = [
        [a - b for a, b in zip(it.standing(ME), other.standing(ME), strict=True)]
        for it, other in zip(hagglers, games, strict=False)
    ]
    return {
        "sagas with a pact between rivals": mean(bool(among_rivals(game)) for game in games),
        "sagas with one broken": mean(
            any(it.broken_by for it in _events(game, PactEnded)) for game in games
        ),
        "places that a haggler got by an offer": (len(bought),),
        "of them for promises alone, out of fear": (
            sum(not any(it.startswith(paid) for it in terms) for terms in bought),
        ),
        "a haggler's gain in goals, and in places": (
            round(mean(it[0] for it in gains), 2),
            round(mean(it[1] for it in gains), 2),
        ),
        "a haggler wins": mean(it.state.saga.winner == ME for it in hagglers),
        "one who makes no offers wins": mean(it.state.saga.winner == ME for it in games),
    }


def lightness(count):
    stops = [game.other_stops[turn] for game in map(played, range(count)) for turn in range(1, 13)]
    return {
        "turns with over two stops that are not the player's business": mean(
            it > 2 for it in stops
        ),
        "such stops in a turn": (mean(stops),),
    }


def suspense(count):
    games = [watched(seed) for seed in range(count)]
    tempers = Counter(game.state.realm.factions[game.state.saga.winner].temper for game in games)
    duels = [
        duel(seed, 2, "shrewd", "erratic").type("/saga", "/meanwhile 12") for seed in range(count)
    ]
    return {
        "sagas with two goals reached or more": mean(
            len(_events(it, GoalReached)) >= 2 for it in games
        ),
        "goals reached in a saga, at the median": (
            median(len(_events(it, GoalReached)) for it in games),
        ),
        "the faction ahead at half-time wins": mean(
            it.leaders[6] == it.state.saga.winner for it in games
        ),
        **{f"won by a {temper} rival": wins / count for temper, wins in sorted(tempers.items())},
        "shrewd beats erratic in a saga for two": mean(it.state.saga.winner == 1 for it in duels),
    }


def land(count):
    games = [*map(watched, range(count)), *map(played, range(count))]
    seizures = again = 0
    for game in games:
        taken = [
            (turn, it.place)
            for turn, roll in game.of(ActionRolled)
            for it in roll.changes
            if isinstance(it, PlaceTaken)
        ]
        seizures, again = seizures + len(taken), again + len(taken) - len(set(taken))
    return {
        "seizures of a place already taken that turn": again / seizures,
        "sagas where land changes hands in the last third": mean(
            any(turn > 8 for turn, _ in it.of(PlaceTaken)) for it in games
        ),
    }


def showdowns(count):
    games = [*map(watched, range(count)), *map(played, range(count))]
    changing = [sum(bool(it.changes) for it in _events(game, ShowdownWon)) for game in games]
    casts = [len(it.cast) for game in games for it in _events(game, ShowdownCalled)]
    return {
        "sagas with two to five showdowns that change something": mean(
            2 <= it <= 5 for it in changing
        ),
        "such showdowns in a saga": (mean(changing),),
        "showdowns with three sides or more": mean(it > 2 for it in casts),
    }


def finales(count):
    games = [*map(watched, range(count)), *map(played, range(count))]
    called = [it.summons for game in games for it in _events(game, FinaleCalled) if it.summons]
    return {
        "finales that could go to either of two factions": mean(
            sum(prize.prevails for prize in it.prizes) > 1 for it in called
        ),
    }


MEASURES = {
    it.__name__: it
    for it in (people, decisions, pacts, lightness, suspense, land, showdowns, finales)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sagas", type=int, default=200)
    parser.add_argument("measures", nargs="*", default=list(MEASURES))
    arguments = parser.parse_args()
    for measure in arguments.measures:
        for name, figure in MEASURES[measure](arguments.sagas).items():
            shown = (
                ", ".join(f"{it:.2f}" if isinstance(it, float) else str(it) for it in figure)
                if isinstance(figure, tuple)
                else f"{figure:.1%}"
            )
            print(f"{name}: {shown}", flush=True)
