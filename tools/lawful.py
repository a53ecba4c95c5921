"""Plays random worlds, and checks each action against the rules and each reason against the board.

The checks are written apart from the code that chooses, so that they can disagree with it.
"""

import argparse
import re
from functools import cache
from random import Random

from regnal.events.turn import ActionDeclared, ActionRolled, PhaseBegan, TurnBegan, UnseenRolled
from regnal.game.rules.content import wording
from regnal.state.model import PHASES, State
from regnal.state.roster import FACTION
from tools.simulation import CONTENT, Simulation

TEMPERS = ["shrewd", "warlike", "cautious", "scheming", "diplomatic", "erratic"]


def random_world(seed):
    """Half are realms. The rest have any map or none, and some factions are the player's."""
    rng = Random(seed)
    if seed % 2:
        return Simulation(seed, f"/realm {rng.randint(2, 8)}", "/meanwhile 6")
    names = ["Ash", "Birch", "Cedar", "Damson", "Elm"][: rng.randint(2, 5)]
    places = [f"Town {number}" for number in range(rng.choice([0, 1, 4, 12]))]
    game = Simulation(seed, f"/set carry-over {rng.choice(['on', 'off'])}")
    for name in names:
        goal = f"{rng.choice(['Take', 'Ruin', 'Protect'])} {rng.choice(names + places)}"
        game.type(f"/faction {name}; {rng.randint(1, 3)}; {goal}")
    for number, place in enumerate(places):
        neighbours = rng.sample(places[:number], min(number, rng.randint(0, 2)))
        game.type(f"/place {place}; {rng.choice([*names, 'nobody'])}; {', '.join(neighbours)}")
    game.type(f"/relation Ash; Birch; {rng.choice(['allied', 'friendly', 'hostile'])}")
    if names[2:]:
        game.type("/conflict The War; Ash, Cedar; Birch")
    for name in rng.sample(names, rng.randint(1, len(names))):
        game.type(f"/rival {name}; {rng.choice(TEMPERS)}")
    game.type("/meanwhile 4")
    for _ in range(2):
        game.play_turn()
    return game


def check_world(game):
    """Returns how many actions it checked."""
    state, checked, strikes = State(), 0, []
    for event in game.events:
        realm = state.realm
        match event:
            case TurnBegan():
                assert not realm.in_turn
            case PhaseBegan():
                assert PHASES.index(event.phase) == PHASES.index(realm.turn.phase) + 1
                assert realm.conflicts and all(each.narrated for each in realm.turn.actions)
            case ActionDeclared():
                _check_strike(state, event)
                if event.reason or event.hidden:
                    _check_declaration(state, event, strikes)
                    checked += 1
            case ActionRolled() | UnseenRolled():
                assert len(event.pros) <= 3 and len(event.cons) <= 3
                total = event.die + len(event.pros) - len(event.cons)
                assert event.success == (event.die == 6 or (event.die > 1 and total >= 4))
                action = realm.turn.action(event.action)
                if action.move and action.move.kind in ("seize", "harm", "capture"):
                    for victim in (action.opponent, state.opponent(action.move)):
                        strikes.append((state.turn, action.faction, victim, action.move.target))
        event.apply(state)
    return checked


def _check_strike(state, action):
    """Whoever plays it, a faction strikes only in a war, and never as a neutral."""
    if action.move and action.move.hostile and (other := state.opponent(action.move)):
        assert state.realm.turn.phase != "neutrals"
        assert state.realm.wars_between(action.faction, other)


def _check_declaration(state, action, strikes):
    realm, me = state.realm, action.faction
    move, reason = (
        (action.move, action.reason) if action.move else (action.hidden.move, action.hidden.why)
    )
    assert 1 <= action.cost <= realm.factions[me].tokens
    assert not any(each.die for each in realm.turn.actions if each.phase == realm.turn.phase)
    sides, other = realm.conflicts.get(action.conflict), state.opponent(move)
    if realm.turn.phase == "neutrals":
        assert realm.stands_outside(me) and (sides is None or me not in sides)
    else:
        assert me in getattr(sides, realm.turn.phase)
    if other and move.kind in ("seize", "harm", "capture"):
        assert me in sides and other in realm.opponents(me, action.conflict)
    readings = [
        (name, found) for name, pattern in _patterns() if (found := pattern.fullmatch(reason))
    ]
    assert any(
        _is_true(name, found.groupdict(), state, me, move, strikes) for name, found in readings
    ), reason


@cache
def _patterns():
    return [
        (name, re.compile(re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+)", re.escape(sentence))))
        for name, sentences in wording(CONTENT).reasons.items()
        for sentence in sentences
    ]


def _is_true(motive, named, state, me, move, strikes):
    realm, board, world, roster = state.realm, state.board, state.world, state.roster
    factions, places = roster.current(FACTION), board.places
    ids = {roster[id].lower(): id for id in (*factions, *places)}
    other, target = state.opponent(move), move.target
    third, detail = ids.get(named.get("third", "").lower()), named.get("detail", "").strip('"')
    if "other" in named and ids.get(named["other"].lower()) != other:
        return False
    goal, own = realm.factions[me].goal.lower(), board.held_by(me)

    def land(faction):
        return len(board.held_by(faction))

    def around(place):
        return [places[each].holder for each in places[place].neighbours]

    def wars(a, b):
        return [id for id, it in realm.conflicts.items() if a in it and b in realm.opponents(a, id)]

    def leads(faction):
        return all(land(faction) > land(each) for each in factions if each != faction)

    def steps(starts, ends):
        reached, count = set(starts), 0
        while not reached & set(ends) and count <= len(places):
            reached |= {each for place in reached for each in places[place].neighbours}
            count += 1
        return count

    def on_the_way():
        ends = [third] if third in places else board.held_by(third)
        return me in around(target) and steps([target], ends) < steps(own, ends)

    def in_goal(id):
        return roster[id].lower().split()[-1] in goal

    def weaknesses(*about):
        return [fact.text.rstrip(".") for fact in world.facts_about(about) if fact.sign == "-"]

    def struck(who, turn=None, at=None):
        return any(
            s[1:3] == (who, me) and turn in (None, s[0]) and at in (None, s[3]) for s in strikes
        )

    project, sought = world.projects.get(target), world.character(target)
    checks = {
        "whim": lambda: realm.factions[me].temper == "erratic",
        "foe": lambda: in_goal(other),
        "friend": lambda: in_goal(other),
        "goal": lambda: in_goal(target) or roster[target] in realm.factions[me].goal,
        "leader": lambda: leads(other),
        "front_runner": lambda: all(
            state.goals.count(other) > state.goals.count(id) for id in factions if id != other
        ),
        "captor": lambda: any(
            (who.faction, who.fate, who.by) == (me, "captive", other)
            for id, who in world.characters.items()
            if roster[id] == named["third"]
        ),
        "own_captive": lambda: (sought.faction, sought.fate) == (me, "captive"),
        "exchange": lambda: sought.faction == other and checks["captor"](),
        "foothold": lambda: not own and not weaknesses(target),
        "against_leader": lambda: leads(third),
        "answer": lambda: struck(other, state.turn),
        "grudge": lambda: struck(other, int(detail)),
        "attacked": lambda: struck(third, at=target),
        "feud": lambda: board.relation(me, other) == "hostile",
        "war": lambda: wars(me, other),
        "for_ally": lambda: board.relation(me, third) == "allied" and wars(third, other),
        "distracted": lambda: wars(other, third),
        "last_step": lambda: (
            on_the_way()
            and steps([target], [third] if third in places else board.held_by(third)) == 1
        ),
        "way": on_the_way,
        "border": lambda: me in around(target),
        "soften": lambda: me in around(target),
        "landless": lambda: not own,
        "cut_off": lambda: all(set(around(place)) <= {me} for place in own),
        "lost": lambda: places[target].former == me,
        "unheld": lambda: places[target].holder is None,
        "last_place": lambda: board.held_by(other) == [target],
        "flanked": lambda: around(target).count(me) > 1,
        "soft": lambda: detail in weaknesses(target),
        "unscathed": lambda: not weaknesses(other),
        "walled": lambda: any(fact.fortifies for fact in world.facts_about([target])),
        "frontier": lambda: third in around(target),
        "front": lambda: third in around(target) and wars(me, third),
        "newly_won": lambda: target in own and state.turn - places[target].changed <= 1,
        "only_place": lambda: own == [target],
        "exposed": lambda: (
            world.facts[target].about == third and any(wars(me, it) for it in around(third))
        ),
        "wartime": lambda: wars(me, third),
        "troubles": lambda: len(weaknesses(me, *own)) == int(detail),
        "goodwill": lambda: board.relation(me, other) != "allied",
        "losing": lambda: land(me) < land(other) and wars(me, other),
        "battered": lambda: len(weaknesses(me)) > len(weaknesses(other)) and wars(me, other),
        "two_fronts": lambda: wars(me, other) and wars(me, third) and other != third,
        "far_war": lambda: not any(other in around(place) for place in own),
        "weary": lambda: any(max(1, realm.opened[id]) == int(detail) for id in wars(me, other)),
        "nearly_allied": lambda: board.relation(me, other) == "friendly",
        "weak": lambda: land(me) < sum(map(land, factions)) / len(factions),
        "common_enemy": lambda: wars(me, third) and wars(other, third),
        "quiet_border": lambda: wars(me, third) and any(other in around(place) for place in own),
        "ambition": lambda: (
            [id for id, it in world.projects.items() if it.faction == me] == [target]
            and not project.filled
        ),
        "unfinished": lambda: project.filled < project.size,
        "nearly_built": lambda: project.size - project.filled <= 2,
        "peace": lambda: not any(me in sides for sides in realm.conflicts.values()),
        "suspicion": lambda: any(
            a.unseen and a.faction == other for turn in realm.turns for a in turn.actions
        ),
        # These claim nothing but a wish.
        "rivalry": lambda: move.kind == "harm",
        "burden": lambda: world.facts[target].sign == "-",
        "curiosity": lambda: move.kind == "spy",
    }
    return checks[motive]()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=1000)
    worlds = parser.parse_args().worlds
    actions = sum(check_world(random_world(seed)) for seed in range(worlds))
    print(f"{worlds:,} worlds, {actions:,} rivals' actions: all lawful, and every reason true")
