"""The named queries that cast the roles of situations and hooks. All give only the truth."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from msgspec import Struct

from regnal.game.rules.view import FactionView
from regnal.state.model import (
    BEFRIEND,
    EXPOSE,
    FATES,
    FORTIFY,
    HEIR,
    LEADER,
    TAKE,
    WEAKEN,
    Action,
    Character,
    Fate,
    GoalKind,
    Place,
    Relation,
    Sign,
    Target,
)
from regnal.state.roster import CHARACTER, THREAD
from regnal.text.private import public

LATELY = 2  # turns
THREADS_READ = 12
_LONGEST_QUOTED = 120  # characters
Find = Callable[[FactionView, int], Iterable[int | None]]


class Query(Struct, frozen=True):
    """`NAME of ROLE` finds things of one kind, starting from a role that is `us` unless given."""

    kind: str
    of: str  # the kinds that it can start from; none if it needs no start
    find: Find


def _factions(test: Callable[[FactionView, int, int], object]) -> Query:
    def find(view: FactionView, of: int) -> list[int]:
        return [id for id in view.factions if id != of and test(view, of, id)]

    return Query("faction", "faction", find)


def _itself(test: Callable[[FactionView, int], object]) -> Query:
    return Query("faction", "", lambda view, _: [id for id in view.factions if test(view, id)])


def _people(test: Callable[[FactionView, int, Character], object]) -> Query:
    def find(view: FactionView, of: int) -> list[int]:
        return [id for id in view.world.members(of) if test(view, id, view.world.characters[id])]

    return Query("person", "faction", find)


def _places(test: Callable[[FactionView, int, int], object]) -> Query:
    return Query(
        "place", "faction", lambda view, of: [id for id in view.places if test(view, of, id)]
    )


def _is_recent(view: FactionView, turn: int | None) -> bool:
    return turn is not None and turn >= max(1, view.state.turn - LATELY)


def _went_for(view: FactionView, place: int) -> list[int]:
    """Returns those who struck at the place last turn."""
    last = (it for turn, it in view.recent if turn == view.state.turn - 1)
    return [it.faction for it in last if it.hostile and it.move and it.move.target == place]


def _led(view: FactionView, person: int, *, won: bool) -> bool:
    last = (it for turn, it in view.recent if turn == view.state.turn - 1)
    return any(
        it.led_by == person and it.seizes and it.success == won and not it.is_void for it in last
    )


def _has_pact(view: FactionView, kind: str, a: int, b: int) -> bool:
    return any((it.kind, it.a, it.b) == (kind, a, b) for it in view.board.pacts)


def _has_just_succeeded(view: FactionView, person: int, who: Character) -> bool:
    reigns = view.state.people.reigns.get(who.faction or 0, [])
    if len(reigns) < 2 or not who.is_present:
        return False
    return reigns[-1].leader == person and reigns[-1].turn >= view.state.turn - LATELY


def _is_early(view: FactionView) -> bool:
    saga = view.state.saga
    return saga is not None and view.state.turn < saga.first_turn + (saga.turns or 12) // 2


def _aimed_at(kind: str, *goals: GoalKind) -> Query:
    """Finds the thing of that kind that a goal names, if the goal is one of those."""

    def find(view: FactionView, of: int) -> list[int]:
        goal = view.state.goals.current.get(of)
        named = (goal.target, goal.other) if goal and goal.kind in goals else ()
        return [id for id in named if id and view.state.roster.kind_of(id) == kind]

    return Query(kind, "faction", find)


def _facts(view: FactionView, of: int, sign: Sign) -> list[int]:
    return [it.id for it in view.facts[of] if it.sign == sign and public(it.text)]


def _tied(view: FactionView, person: int) -> list[int]:
    ties = (tie for tie in view.state.people.ties_of(person) if public(tie.text))
    return [tie.b if tie.a == person else tie.a for tie in ties]


def _standing(*relations: Relation) -> Query:
    def find(view: FactionView, of: int) -> list[int]:
        return [id for id in view.factions if view.board.relation(of, id) in relations]

    return Query("faction", "faction/person", find)


def _fated(*fates: Fate) -> Query:
    def find(view: FactionView, _: int) -> list[int]:
        return [
            id for id in view.roster.current(CHARACTER) if view.world.character(id).fate in fates
        ]

    return Query("person", "", find)


def _changed(test: Callable[[Place, bool], object]) -> Query:
    """Finds places by a test of each, and of whether it has just changed hands."""

    def find(view: FactionView, _: int) -> list[int]:
        places = view.places.items()
        return [id for id, it in places if test(it, (it.changed or 0) >= max(1, view.since))]

    return Query("place", "", find)


def _in_news(view: FactionView, kind: str) -> list[tuple[int, ...]]:
    """Returns all that each fresh piece of news of that kind concerns."""
    fresh = (it.news for it in view.state.news if it.turn >= max(1, view.since))
    return [it.concerns for it in fresh if it.kind == kind]


def _newly_fated(view: FactionView, _: int) -> Iterator[int]:
    for fate in FATES:
        people = (concerns[0] for concerns in _in_news(view, fate))
        yield from (id for id in people if view.world.character(id).fate == fate)


def _actions(test: Callable[[Action], object]) -> Query:
    return Query("action", "", lambda view, _: [id for id, it in view.actions.items() if test(it)])


def _moves(effect: str, *targets: Target) -> Query:
    return _actions(lambda it: it.move and it.move.effect == effect and it.move.on in targets)


def _attempts(view: FactionView, of: int) -> Iterator[int]:
    """Yields the actions that were aimed at a thing. A free aim is aimed at all that it names."""
    for id, action in view.actions.items():
        move = action.move
        aimed_at = (
            view.named_in(action.aim) if not move else [move.target] * (move.on != "weakness")
        )
        if of in aimed_at and of not in (action.faction, action.led_by):
            yield id


def _threads(view: FactionView, of: int) -> Iterator[int]:
    """Yields the newest open threads that name a thing, and are short enough to quote."""
    hooks = {each.thread for each in view.state.hooks.recent}
    for id in view.roster.current(THREAD)[-THREADS_READ:]:
        text = public(view.roster[id])
        is_quotable = id not in hooks and 0 < len(text) <= _LONGEST_QUOTED
        if is_quotable and (of == view.me or of in view.named_in(text)):
            yield id


def _clocks(view: FactionView, _: int) -> list[int]:
    return [id for id, it in view.world.clocks.items() if it.size <= 2 * it.filled < 2 * it.size]


QUERIES: Mapping[str, Query] = {
    "other": _factions(lambda view, of, id: True),
    "enemy": _factions(lambda view, of, id: id in view.enemies_of[of]),
    "old enemy": _factions(
        lambda view, of, id: any(
            view.realm.opened[it] <= view.state.turn - 2 for it in view.realm.wars_between(of, id)
        )
    ),
    "ally": _factions(lambda view, of, id: view.board.are_allies(of, id)),
    "at peace": _factions(lambda view, of, id: id not in view.enemies_of[of]),
    "unbound": _factions(lambda view, of, id: not view.board.are_bound(of, id)),
    "bound": _factions(lambda view, of, id: view.board.are_bound(of, id)),
    "neighbour": _factions(
        lambda view, of, id: (
            not view.places or any(id in view.holders_around(it) for it in view.land[of])
        )
    ),
    "stronger": _factions(lambda view, of, id: len(view.land[id]) > len(view.land[of])),
    "weaker": _factions(lambda view, of, id: len(view.land[id]) < len(view.land[of])),
    "ahead": _factions(
        lambda view, of, id: view.state.goals.count(id) > view.state.goals.count(of)
    ),
    "creditor": _factions(lambda view, of, id: _has_pact(view, "tribute", of, id)),
    "debtor": _factions(lambda view, of, id: _has_pact(view, "tribute", id, of)),
    "betrayer": _factions(lambda view, of, id: (id, of) in view.board.betrayals),
    "hated": _aimed_at("faction", "humble", "avenge"),
    "courted": _aimed_at("faction", "ally"),
    "kept out": _aimed_at("faction", "deny"),
    "at war": _itself(lambda view, id: view.enemies_of[id]),
    "landless": _itself(lambda view, id: view.places and not view.land[id]),
    "landed": _itself(lambda view, id: not view.places or view.land[id]),
    "early": _itself(lambda view, id: _is_early(view)),
    "late": _itself(lambda view, id: view.state.in_last_third),
    "faction": Query("faction", "person", lambda view, of: [view.world.character(of).faction]),
    "culprit": Query("faction", "person", lambda view, of: [view.world.character(of).by]),
    "holder": Query("faction", "place", lambda view, of: [view.owner(of)]),
    "former holder": Query("faction", "place", lambda view, of: [view.places[of].former]),
    "attacker": Query("faction", "place", _went_for),
    "bordering": Query("faction", "place", lambda view, of: view.holders_around(of)),
    "person": _people(lambda view, id, who: who.is_present),
    "leader": _people(lambda view, id, who: who.is_present and who.office == LEADER),
    "heir": _people(lambda view, id, who: who.is_present and who.office == HEIR),
    "follower": _people(lambda view, id, who: who.is_present and who.office != LEADER),
    "officer": _people(lambda view, id, who: who.is_present and who.office not in (LEADER, HEIR)),
    "new leader": _people(_has_just_succeeded),
    "victor": _people(lambda view, id, who: who.is_present and _led(view, id, won=True)),
    "loser": _people(lambda view, id, who: who.is_present and _led(view, id, won=False)),
    "wounded": _people(lambda view, id, who: who.fate == "wounded"),
    "captive": _people(lambda view, id, who: who.fate == "captive"),
    "exile": _people(lambda view, id, who: who.fate == "exiled"),
    "dead": _people(lambda view, id, who: who.fate == "dead"),
    "lately dead": _people(
        lambda view, id, who: who.fate == "dead" and _is_recent(view, who.since)
    ),
    "prisoner": Query(
        "person",
        "faction",
        lambda view, of: [
            id for id, it in view.world.characters.items() if (it.fate, it.by) == ("captive", of)
        ],
    ),
    "tied": Query("person", "person", _tied),
    "place": Query("place", "faction", lambda view, of: view.land[of]),
    "seat": _places(lambda view, of, id: view.board.seats.get(of) == id and view.owner(id) == of),
    "outpost": _places(
        lambda view, of, id: (
            view.owner(id) == of and view.board.seats.get(of) != id and len(view.land[of]) > 1
        )
    ),
    "border": _places(lambda view, of, id: view.owner(id) != of and of in view.holders_around(id)),
    "won": _places(
        lambda view, of, id: view.owner(id) == of and _is_recent(view, view.places[id].changed)
    ),
    "lost": _places(lambda view, of, id: view.places[id].former == of),
    "unheld": Query("place", "", lambda view, _: view.land[None]),
    "damaged": _places(lambda view, of, id: view.has_weakness(id)),
    "fought over": _places(lambda view, of, id: _went_for(view, id)),
    "wanted": _aimed_at("place", "hold"),
    "guarded": _aimed_at("place", "deny"),
    "weakness": Query(
        "fact",
        "faction/place/person",
        lambda view, of: _facts(view, of, "-"),
    ),
    "strength": Query(
        "fact",
        "faction/place/person",
        lambda view, of: _facts(view, of, "+"),
    ),
    "found": Query(
        "secret", "faction", lambda view, of: [it.id for it in view.state.secrets_held(view.me, of)]
    ),
    "leaked": Query(
        "secret", "faction", lambda view, of: [it.id for it in view.state.secrets_held(of, view.me)]
    ),
    "own secret": Query(
        "secret",
        "faction",
        lambda view, _: [
            id
            for id, it in view.world.secrets.items()
            if it.about == view.me and (it.told or view.sees_hidden)
        ],
    ),
    "great work": _aimed_at("project", "build"),
    "project": Query(
        "project",
        "faction",
        lambda view, of: [
            id for id, it in view.world.projects.items() if it.faction == of and not it.hidden
        ],
    ),
    # The rest suit hooks. In them, news is what has happened since the last hooks.
    "foe": _standing("hostile"),
    "wary": _standing("wary"),
    "friend": _standing("friendly", "allied"),
    "new enemy": _factions(
        lambda view, of, id: any(
            view.realm.opened[it] >= max(1, view.since) for it in view.realm.wars_between(of, id)
        )
    ),
    "new ally": _factions(
        lambda view, of, id: (
            view.board.are_allies(of, id) and {of, id} in map(set, _in_news(view, "alliance"))
        )
    ),
    "coveter": Query(
        "faction",
        "place",
        lambda view, of: [
            id
            for id, goal in view.state.goals.current.items()
            if (goal.kind, goal.target) == ("hold", of) and view.owner(of) != id
        ],
    ),
    "actor": Query("faction", "action", lambda view, of: [view.actions[of].faction]),
    "opponent": Query("faction", "action", lambda view, of: [view.actions[of].opponent]),
    "commander": Query("person", "action", lambda view, of: [view.actions[of].led_by]),
    "at large": _fated("free", "wounded"),
    "held": _fated("captive"),
    "hurt": _fated("wounded"),
    "banished": _fated("exiled"),
    "killed": _fated("dead"),
    "in the news": Query("person", "", _newly_fated),
    "long held": Query(
        "person",
        "",
        lambda view, _: [
            id
            for id, it in view.world.characters.items()
            if it.fate == "captive" and it.since < view.since
        ],
    ),
    "unharmed": _fated("free"),
    "whereabouts": Query("place", "person", lambda view, of: [view.state.sheets.at.get(of)]),
    "next door": Query("place", "place", lambda view, of: view.places[of].neighbours),
    "taken": _changed(lambda it, is_news: is_news and it.holder and not it.ceded),
    "ceded": _changed(lambda it, is_news: is_news and it.holder and it.ceded),
    "unchanged": _changed(lambda it, is_news: not is_news),
    "action": Query(
        "action",
        "faction/person",
        lambda view, of: [id for id, it in view.actions.items() if of in (it.faction, it.led_by)],
    ),
    "attempt": Query("action", "faction/place/person", _attempts),
    "success": _actions(lambda it: it.success),
    "failure": _actions(lambda it: not it.success),
    "free aim": _actions(lambda it: not it.move and 0 < len(public(it.aim)) <= _LONGEST_QUOTED),
    "seizure": _moves(TAKE, "place"),
    "raid": _moves(WEAKEN, "place", "enemy", "faction"),
    "fortifying": _moves(FORTIFY, "own place"),
    "embassy": _moves(BEFRIEND, "faction"),
    "spying": _moves(EXPOSE, "faction"),
    "rescue": _moves("free", "captive"),
    "hunt": _actions(lambda it: it.move and it.move.on == "hero" and it.hostile),
    "job": _actions(lambda it: it.move and it.move.on == "hero" and not it.hostile),
    "thread": Query("thread", "faction/place/person", _threads),
    "clock": Query("clock", "", _clocks),
}
