"""Why a faction might make a move, and what holds it back.

Each name is a key in `tempers.toml`, for its weight, and in `wording.toml`, for its sentence.
A motive is given only when its sentence is true.
"""

from collections.abc import Iterator

from regnal.game.rules.view import FactionView, Motive
from regnal.state.model import EXPOSE, FORTIFY, ON_PEOPLE, TAKE, WEAKEN, Move

NEW_PROJECT = 0  # as the target of a build
LONG_WAR = 3  # turns
_AGAIN = {
    WEAKEN: ("harm_again", "-"),
    FORTIFY: ("fortify_again", "+"),
    "advance": ("build_again", "+"),
}


def _towards(view: FactionView, other: int | None) -> list[Motive]:
    """Returns the reasons to wish another faction ill."""
    if other not in view.ill_will:
        view.ill_will[other] = list(_ill_will(view, other)) if other else []
    return view.ill_will[other]


def _ill_will(view: FactionView, other: int) -> Iterator[Motive]:
    if other in view.goals and not view.means_well:
        yield Motive("foe")
    if other == view.leader:
        yield Motive("leader")
    if other == view.front_runner:
        yield Motive("last_chance" if view.state.in_last_third else "front_runner")
    if other in view.captors:
        yield Motive("captor", view.captors[other])
    if other in view.struck_by:
        turn = view.struck_by[other][0]
        yield Motive("answer" if turn == view.state.turn else "grudge", detail=turn)
    elif view.board.relation(view.me, other) == "hostile":
        yield Motive("feud")
    if other in view.enemies and view.realm.opened[view.enemies[other]] < view.state.turn:
        yield Motive("war")  # a war that it has only just opened explains nothing
    if theirs := [id for id in view.enemies_of[other] if id != view.me]:
        ally = next((id for id in theirs if view.board.are_allies(view.me, id)), None)
        yield Motive("for_ally", ally) if ally else Motive("distracted", theirs[0])


def _wanted(view: FactionView, place: int) -> Iterator[Motive]:
    if place in view.goals:
        yield Motive("goal")
    elif place in view.ways:
        goal, distance = view.ways[place]
        yield Motive("last_step" if distance == 1 else "way", goal)


def _seize(view: FactionView, id: int) -> Iterator[Motive]:
    place = view.places[id]
    if id in view.border:
        yield Motive("border")
    elif not view.own:
        yield Motive("landless")
    elif not view.border:
        yield Motive("cut_off")
    else:
        return
    yield from _wanted(view, id)
    if place.former == view.me:
        yield Motive("lost")
    if place.holder is None:
        yield Motive("unheld")
    elif len(view.land[place.holder]) == 1:
        yield Motive("last_place")
    if view.holders_around(id).count(view.me) > 1:
        yield Motive("flanked")
    if weakness := next((fact for fact in view.facts[id] if fact.sign == "-"), None):
        yield Motive("soft", detail=weakness.text)
    yield from _towards(view, place.holder)


def _harm(view: FactionView, id: int) -> Iterator[Motive]:
    if id not in view.places:
        yield Motive("rivalry")
        if id in view.enemies and not view.has_weakness(id):
            yield Motive("unscathed")
        yield from _towards(view, id)
    elif id in view.border:
        yield Motive("soften")
        if any(fact.fortifies for fact in view.facts[id]):
            yield Motive("walled")
        yield from _wanted(view, id)
        yield from _towards(view, view.places[id].holder)
    elif not view.own and not view.has_weakness(id):
        yield Motive("foothold")
        if view.places[id].former == view.me:
            yield Motive("lost")
        yield from _towards(view, view.places[id].holder)


def _fortify(view: FactionView, id: int) -> Iterator[Motive]:
    around = [other for other in view.holders_around(id) if other and other != view.me]
    strangers = [other for other in around if view.board.relation(view.me, other) != "allied"]
    if not strangers:
        return
    yield Motive("frontier", strangers[0])
    if enemy := next((other for other in strangers if other in view.enemies), None):
        yield Motive("front", enemy)
    if attacker := next((who for who, (_, at) in view.struck_by.items() if at == id), None):
        yield Motive("attacked", attacker)
    if view.state.turn and view.places[id].changed in (view.state.turn, view.state.turn - 1):
        yield Motive("newly_won")
    if id in view.goals:
        yield Motive("goal")
    if len(view.own) == 1:
        yield Motive("only_place")


def _recover(view: FactionView, id: int) -> Iterator[Motive]:
    about = view.world.facts[id].about
    yield Motive("burden")
    if about in view.places and set(view.holders_around(about)) & view.enemies.keys():
        yield Motive("exposed", about)
    elif about not in view.places and view.enemies:
        yield Motive("wartime", next(iter(view.enemies)))
    if (count := len(view.weaknesses(view.me))) > 2:
        yield Motive("troubles", detail=count)


def _court(view: FactionView, other: int) -> Iterator[Motive]:
    relation = view.board.relation(view.me, other)
    if relation == "allied":
        return
    yield Motive("goodwill")
    if other in view.goals and view.means_well:
        yield Motive("friend")
    if other in view.enemies:
        if len(view.own) < len(view.land[other]):
            yield Motive("losing")
        if not view.places and len(view.weaknesses(view.me)) > len(view.weaknesses(other)):
            yield Motive("battered")
        if len(view.enemies) > 1:
            yield Motive("two_fronts", next(id for id in view.enemies if id != other))
        if view.own and other not in view.neighbours:
            yield Motive("far_war")
        if (since := view.realm.opened[view.enemies[other]]) <= view.state.turn - LONG_WAR:
            yield Motive("weary", detail=max(since, 1))
        return
    if relation == "friendly":
        yield Motive("nearly_allied")
    if view.is_weak:
        yield Motive("weak")
    if shared := next((id for id in view.enemies_of[other] if id in view.enemies), None):
        yield Motive("common_enemy", shared)
    elif view.leader not in (None, view.me, other):
        yield Motive("against_leader", view.leader)
    if other in view.neighbours and view.enemies:
        yield Motive("quiet_border", next(iter(view.enemies)))


def _build(view: FactionView, id: int) -> Iterator[Motive]:
    project = view.world.projects.get(id)
    yield Motive("unfinished" if project else "ambition")
    if id == view.goal.target:
        yield Motive("goal")
    if project and project.size - project.filled <= 2 and project.filled:
        yield Motive("nearly_built")
    if not view.enemies:
        yield Motive("peace")


def _spy(view: FactionView, other: int) -> Iterator[Motive]:
    yield Motive("curiosity")
    if other in view.suspects:
        yield Motive("suspicion")
    yield from _towards(view, other)


def _seek(view: FactionView, move: Move) -> Iterator[Motive]:
    if move.on == "captive":
        yield Motive("own_captive")
        yield from [Motive("goal")] if move.target == view.goal.target else []
    elif move.on == "person":
        yield Motive("exchange", view.captors[view.opponent(move)])
    else:
        yield Motive("wanted" if move.hostile else "trusted")
        if (place := view.state.sheets.at.get(move.target)) in view.own:
            yield Motive("within_reach", place)


def motives(view: FactionView, move: Move) -> Iterator[Motive]:
    """Yields the reasons for a move. A modded move uses those of the nearest built-in one."""
    if move.on in ON_PEOPLE:
        return _seek(view, move)
    if move.on == "own place":
        return _fortify(view, move.target)
    if move.on in ("weakness", "project"):
        return (_recover if move.on == "weakness" else _build)(view, move.target)
    if move.effect == TAKE:
        return _seize(view, move.target)
    if move.hostile or move.on != "faction":
        return _harm(view, move.target)
    return (_spy if move.effect == EXPOSE else _court)(view, move.target)


def is_courting(move: Move) -> bool:
    return move.on == "faction" and not move.hostile and move.effect != EXPOSE


def restraints(view: FactionView, move: Move, other: int | None) -> Iterator[str]:
    """Yields the reasons against a move. Each multiplies its worth, and may come twice."""
    if other and is_courting(move):
        yield from _against_courting(view, other)
    elif other:
        yield from _against_a_blow(view, move, other)
    if move.on == "hero":
        yield from ("sought_lately" for _ in view.tries.get(move, ()))
    elif move.effect in _AGAIN:
        name, sign = _AGAIN[move.effect]
        facts = view.facts[view.me if move.on == "project" else move.target]
        yield from (name for fact in facts if fact.sign == sign)
    for action in view.tries.get(move, ()):
        yield "found_nothing" if action.is_void else "tried_lately"


def _against_a_blow(view: FactionView, move: Move, other: int) -> Iterator[str]:
    relation = view.board.relation(view.me, other)
    has_choice = len(view.factions) > 2  # else all that it can ever win is theirs
    if relation in ("allied", "friendly"):
        yield f"{relation}_to_them" if has_choice else "only_friend"
    if other in view.goals and view.means_well:
        yield "allied_to_them"
    if other in view.truces and has_choice:
        yield "truce"
    if move.hostile and other not in view.enemies:
        yield from ("new_war", *["another_war"] * len(view.enemies))
    has_pact = view.board.pacts_between(view.me, other)
    if move.hostile and has_pact and view.board.are_bound(view.me, other):
        yield "sworn"
    if move.effect == WEAKEN and view.places and not view.land[other]:
        yield "already_beaten"
    if move.effect == TAKE:
        if view.places[move.target].changed == view.state.turn:
            yield "just_taken"
        if move.target in view.contested:
            yield "contested"


def _against_courting(view: FactionView, other: int) -> Iterator[str]:
    if other in view.goals and not view.means_well:
        yield "their_foe"
    if view.is_newly_at_war(other):
        yield "fresh_war"
    if view.places and len(view.factions) == 2:
        yield "only_rival"
