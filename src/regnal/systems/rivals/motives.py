"""Why a faction might make a move, and what holds it back.

Each name is a key in `tempers.toml`, for its weight, and in `wording.toml`, for its sentence.
A motive is given only when its sentence is true.
"""

from collections.abc import Iterator

from regnal.systems.moves.model import EXPOSE, FORTIFY, TAKE, WEAKEN, Move
from regnal.systems.rivals.outlook import Motive, Outlook
from regnal.systems.story.saga import in_last_third

NEW_PROJECT = 0  # as the target of a build
LONG_WAR = 3  # turns
_AGAIN = {
    WEAKEN: ("harm_again", "-"),
    FORTIFY: ("fortify_again", "+"),
    "advance": ("build_again", "+"),
}


def _towards(seen: Outlook, other: int | None) -> list[Motive]:
    """Returns the reasons to wish another faction ill."""
    if other not in seen.ill_will:
        seen.ill_will[other] = list(_ill_will(seen, other)) if other else []
    return seen.ill_will[other]


def _ill_will(seen: Outlook, other: int) -> Iterator[Motive]:
    if other in seen.goals and not seen.means_well:
        yield Motive("foe")
    if other == seen.leader:
        yield Motive("leader")
    if other == seen.front_runner:
        yield Motive("last_chance" if in_last_third(seen.state) else "front_runner")
    if other in seen.captors:
        yield Motive("captor", seen.captors[other])
    if other in seen.struck_by:
        turn = seen.struck_by[other][0]
        yield Motive("answer" if turn == seen.state.turn else "grudge", detail=turn)
    elif seen.board.relation(seen.me, other) == "hostile":
        yield Motive("feud")
    if other in seen.enemies and seen.realm.opened[seen.enemies[other]] < seen.state.turn:
        yield Motive("war")  # a war that it has only just opened explains nothing
    if theirs := [id for id in seen.enemies_of[other] if id != seen.me]:
        ally = next((id for id in theirs if seen.board.relation(seen.me, id) == "allied"), None)
        yield Motive("for_ally", ally) if ally else Motive("distracted", theirs[0])


def _wanted(seen: Outlook, place: int) -> Iterator[Motive]:
    if place in seen.goals:
        yield Motive("goal")
    elif place in seen.ways:
        goal, distance = seen.ways[place]
        yield Motive("last_step" if distance == 1 else "way", goal)


def _seize(seen: Outlook, id: int) -> Iterator[Motive]:
    place = seen.places[id]
    if id in seen.border:
        yield Motive("border")
    elif not seen.own:
        yield Motive("landless")
    elif not seen.border:
        yield Motive("cut_off")
    else:
        return
    yield from _wanted(seen, id)
    if place.former == seen.me:
        yield Motive("lost")
    if place.holder is None:
        yield Motive("unheld")
    elif len(seen.land[place.holder]) == 1:
        yield Motive("last_place")
    if seen.holders_around(id).count(seen.me) > 1:
        yield Motive("flanked")
    if weakness := next((fact for fact in seen.facts[id] if fact.sign == "-"), None):
        yield Motive("soft", detail=weakness.text)
    yield from _towards(seen, place.holder)


def _harm(seen: Outlook, id: int) -> Iterator[Motive]:
    if id not in seen.places:
        yield Motive("rivalry")
        if id in seen.enemies and not seen.has_weakness(id):
            yield Motive("unscathed")
        yield from _towards(seen, id)
    elif id in seen.border:
        yield Motive("soften")
        if any(fact.fortifies for fact in seen.facts[id]):
            yield Motive("walled")
        yield from _wanted(seen, id)
        yield from _towards(seen, seen.places[id].holder)
    elif seen.in_saga and not seen.own and not seen.has_weakness(id):
        yield Motive("foothold")
        if seen.places[id].former == seen.me:
            yield Motive("lost")
        yield from _towards(seen, seen.places[id].holder)


def _fortify(seen: Outlook, id: int) -> Iterator[Motive]:
    around = [other for other in seen.holders_around(id) if other and other != seen.me]
    strangers = [other for other in around if seen.board.relation(seen.me, other) != "allied"]
    if not strangers:
        return
    yield Motive("frontier", strangers[0])
    if enemy := next((other for other in strangers if other in seen.enemies), None):
        yield Motive("front", enemy)
    if attacker := next((who for who, (_, at) in seen.struck_by.items() if at == id), None):
        yield Motive("attacked", attacker)
    if seen.state.turn and seen.places[id].changed in (seen.state.turn, seen.state.turn - 1):
        yield Motive("newly_won")
    if id in seen.goals:
        yield Motive("goal")
    if len(seen.own) == 1:
        yield Motive("only_place")


def _recover(seen: Outlook, id: int) -> Iterator[Motive]:
    about = seen.world.facts[id].about
    yield Motive("burden")
    if about in seen.places and set(seen.holders_around(about)) & seen.enemies.keys():
        yield Motive("exposed", about)
    elif about not in seen.places and seen.enemies:
        yield Motive("wartime", next(iter(seen.enemies)))
    if (count := len(seen.weaknesses(seen.me))) > 2:
        yield Motive("troubles", detail=count)


def _court(seen: Outlook, other: int) -> Iterator[Motive]:
    relation = seen.board.relation(seen.me, other)
    if relation == "allied":
        return
    yield Motive("goodwill")
    if other in seen.goals and seen.means_well:
        yield Motive("friend")
    if other in seen.enemies:
        if len(seen.own) < len(seen.land[other]):
            yield Motive("losing")
        if not seen.places and len(seen.weaknesses(seen.me)) > len(seen.weaknesses(other)):
            yield Motive("battered")
        if len(seen.enemies) > 1:
            yield Motive("two_fronts", next(id for id in seen.enemies if id != other))
        if seen.own and other not in seen.neighbours:
            yield Motive("far_war")
        if (since := seen.realm.opened[seen.enemies[other]]) <= seen.state.turn - LONG_WAR:
            yield Motive("weary", detail=max(since, 1))
        return
    if relation == "friendly":
        yield Motive("nearly_allied")
    if seen.is_weak:
        yield Motive("weak")
    if shared := next((id for id in seen.enemies_of[other] if id in seen.enemies), None):
        yield Motive("common_enemy", shared)
    elif seen.leader not in (None, seen.me, other):
        yield Motive("against_leader", seen.leader)
    if other in seen.neighbours and seen.enemies:
        yield Motive("quiet_border", next(iter(seen.enemies)))


def _build(seen: Outlook, id: int) -> Iterator[Motive]:
    project = seen.world.projects.get(id)
    yield Motive("unfinished" if project else "ambition")
    if seen.in_saga and id == seen.goal.target:
        yield Motive("goal")
    if project and project.size - project.filled <= 2 and project.filled:
        yield Motive("nearly_built")
    if not seen.enemies:
        yield Motive("peace")


def _spy(seen: Outlook, other: int) -> Iterator[Motive]:
    yield Motive("curiosity")
    if other in seen.suspects:
        yield Motive("suspicion")
    yield from _towards(seen, other)


def motives(seen: Outlook, move: Move) -> Iterator[Motive]:
    """A move of the player's own making is weighed like the built-in one that it is most like."""
    if move.on == "own place":
        return _fortify(seen, move.target)
    if move.on in ("weakness", "project"):
        return (_recover if move.on == "weakness" else _build)(seen, move.target)
    if move.effect == TAKE:
        return _seize(seen, move.target)
    if move.hostile or move.on != "faction":
        return _harm(seen, move.target)
    return (_spy if move.effect == EXPOSE else _court)(seen, move.target)


def is_courting(move: Move) -> bool:
    return move.on == "faction" and not move.hostile and move.effect != EXPOSE


def restraints(seen: Outlook, move: Move, other: int | None) -> Iterator[str]:
    """Each that is given multiplies the move's worth, as often as it is given."""
    if other and is_courting(move):
        yield from _against_courting(seen, other)
    elif other:
        yield from _against_a_blow(seen, move, other)
    if move.effect in _AGAIN:
        name, sign = _AGAIN[move.effect]
        facts = seen.facts[seen.me if move.on == "project" else move.target]
        yield from (name for fact in facts if fact.sign == sign)
    for action in seen.tries.get(move, ()):
        yield "found_nothing" if action.is_void else "tried_lately"


def _against_a_blow(seen: Outlook, move: Move, other: int) -> Iterator[str]:
    relation = seen.board.relation(seen.me, other)
    has_choice = len(seen.factions) > 2  # else all that it can ever win is theirs
    if relation in ("allied", "friendly"):
        yield f"{relation}_to_them" if has_choice else "only_friend"
    if other in seen.goals and seen.means_well:
        yield "allied_to_them"
    if other in seen.truces and has_choice:
        yield "truce"
    if move.hostile and other not in seen.enemies:
        yield from ("new_war", *["another_war"] * len(seen.enemies))
    if (
        move.hostile
        and seen.board.pacts
        and seen.board.pacts_between(seen.me, other)
        and seen.board.are_bound(seen.me, other)
    ):
        yield "sworn"
    if move.effect == WEAKEN and seen.places and not seen.land[other]:
        yield "already_beaten"
    if seen.in_saga and move.effect == TAKE:
        if seen.places[move.target].changed == seen.state.turn:
            yield "just_taken"
        if move.target in seen.contested:
            yield "contested"


def _against_courting(seen: Outlook, other: int) -> Iterator[str]:
    if other in seen.goals and not seen.means_well:
        yield "their_foe"
    if seen.is_newly_at_war(other):
        yield "fresh_war"
    if seen.places and len(seen.factions) == 2:
        yield "only_rival"
