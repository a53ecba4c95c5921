"""Why a faction might make a move, and what holds it back.

Each name is a key in `tempers.toml`, for its weight, and in `wording.toml`, for its sentence.
A motive is given only when its sentence is true.
"""

from collections.abc import Callable, Iterator

from msgspec import Struct

from regnal.systems.moves.model import STRIKES, Kind, Move
from regnal.systems.rivals.outlook import Outlook

NEW_PROJECT = 0  # as the target of a build
LONG_WAR = 3  # turns


class Motive(Struct, frozen=True):
    name: str
    third: int | None = None  # another place or faction that its sentence names
    detail: str | int = ""


def _towards(seen: Outlook, other: int | None) -> Iterator[Motive]:
    """Reasons to wish another faction ill."""
    if other is None:
        return
    if other in seen.goals and not seen.means_well:
        yield Motive("foe")
    if other == seen.leader:
        yield Motive("leader")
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
        if id in seen.enemies and not any(fact.sign == "-" for fact in seen.facts[id]):
            yield Motive("unscathed")
        yield from _towards(seen, id)
    elif id in seen.border:
        yield Motive("soften")
        if any(fact.fortifies for fact in seen.facts[id]):
            yield Motive("walled")
        yield from _wanted(seen, id)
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
    if project and project.size - project.filled <= 2 and project.filled:
        yield Motive("nearly_built")
    if not seen.enemies:
        yield Motive("peace")


def _spy(seen: Outlook, other: int) -> Iterator[Motive]:
    yield Motive("curiosity")
    if other in seen.suspects:
        yield Motive("suspicion")
    yield from _towards(seen, other)


MOTIVES: dict[Kind, Callable[[Outlook, int], Iterator[Motive]]] = {
    "seize": _seize,
    "fortify": _fortify,
    "harm": _harm,
    "recover": _recover,
    "court": _court,
    "build": _build,
    "spy": _spy,
}


def restraints(seen: Outlook, move: Move) -> Iterator[str]:
    """Each that is given multiplies the move's worth, as often as it is given."""
    other = seen.opponent(move)
    relation = seen.board.relation(seen.me, other) if other else None
    if other and move.kind in (*STRIKES, "spy"):
        has_choice = len(seen.factions) > 2  # else all that it can ever win is theirs
        if relation in ("allied", "friendly"):
            yield f"{relation}_to_them" if has_choice else "only_friend"
        if other in seen.goals and seen.means_well:
            yield "allied_to_them"
        if other in seen.truces and has_choice:
            yield "truce"
    if other and move.kind in STRIKES and other not in seen.enemies:
        yield from ("new_war", *["another_war"] * len(seen.enemies))
    facts = seen.facts[move.target if move.kind in ("harm", "fortify") else seen.me]
    if move.kind in ("harm", "fortify", "build"):
        sign = "-" if move.kind == "harm" else "+"
        yield from (f"{move.kind}_again" for fact in facts if fact.sign == sign)
    if move.kind == "court" and move.target in seen.goals and not seen.means_well:
        yield "their_foe"
    if move.kind == "court" and move.target in seen.enemies:
        is_young = seen.realm.opened[seen.enemies[move.target]] >= seen.state.turn - 1
        yield from ["fresh_war"] * is_young
    if move.kind == "court" and seen.places and len(seen.factions) == 2:
        yield "only_rival"
    if move.kind == "harm" and seen.places and other and not seen.land[other]:
        yield "already_beaten"
    for action in seen.tries.get(move, ()):
        yield "found_nothing" if action.is_void else "tried_lately"
