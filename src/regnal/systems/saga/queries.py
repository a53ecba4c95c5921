"""The named queries by which a situation casts its roles. Each gives only what is true now."""

from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct

from regnal.systems.goals.model import GoalKind, Goals
from regnal.systems.people.model import People
from regnal.systems.rivals.outlook import Outlook
from regnal.systems.story.saga import Sagas, in_last_third
from regnal.systems.world.model import HEIR, LEADER, Character

LATELY = 2  # turns
Find = Callable[[Outlook, int], Iterable[int | None]]


class Query(Struct, frozen=True):
    """`NAME of ROLE` finds things of one kind, starting from a role that is `us` unless given."""

    kind: str
    of: str
    about: str  # for the manual, where X is that role
    find: Find


def _factions(about: str, test: Callable[[Outlook, int, int], object]) -> Query:
    def find(seen: Outlook, of: int) -> list[int]:
        return [id for id in seen.factions if id != of and test(seen, of, id)]

    return Query("faction", "faction", about, find)


def _itself(about: str, test: Callable[[Outlook, int], object]) -> Query:
    return Query(
        "faction", "faction", about, lambda seen, _: [id for id in seen.factions if test(seen, id)]
    )


def _people(about: str, test: Callable[[Outlook, int, Character], object]) -> Query:
    def find(seen: Outlook, of: int) -> list[int]:
        return [id for id in seen.world.members(of) if test(seen, id, seen.world.characters[id])]

    return Query("person", "faction", about, find)


def _places(about: str, test: Callable[[Outlook, int, int], object]) -> Query:
    return Query(
        "place", "faction", about, lambda seen, of: [id for id in seen.places if test(seen, of, id)]
    )


def _is_recent(seen: Outlook, turn: int | None) -> bool:
    return bool(turn) and (turn or 0) >= seen.state.turn - LATELY


def _went_for(seen: Outlook, place: int) -> list[int]:
    """Returns those who struck at the place last turn."""
    last = (it for turn, it in seen.recent if turn == seen.state.turn - 1)
    return [it.faction for it in last if it.hostile and it.move and it.move.target == place]


def _led(seen: Outlook, person: int, *, won: bool) -> bool:
    last = (it for turn, it in seen.recent if turn == seen.state.turn - 1)
    return any(
        it.led_by == person and it.seizes and it.success == won and not it.is_void for it in last
    )


def _has_pact(seen: Outlook, kind: str, a: int, b: int) -> bool:
    return any((it.kind, it.a, it.b) == (kind, a, b) for it in seen.board.pacts)


def _has_just_succeeded(seen: Outlook, person: int, who: Character) -> bool:
    line = seen.state[People].reigns.get(who.faction or 0, [])
    is_new = line[1:] and line[-1].leader == person and line[-1].turn >= seen.state.turn - LATELY
    return bool(is_new) and who.is_present


def _is_early(seen: Outlook) -> bool:
    saga = seen.state[Sagas].latest
    return saga is not None and seen.state.turn < saga.first_turn + (saga.turns or 12) // 2


def _aimed_at(kind: str, about: str, *goals: GoalKind) -> Query:
    """Finds the thing of that kind that a goal names, if the goal is one of those."""

    def find(seen: Outlook, of: int) -> list[int]:
        goal = seen.state[Goals].current.get(of)
        named = (goal.target, goal.other) if goal and goal.kind in goals else ()
        return [id for id in named if id and seen.state.roster.kind_of(id) == kind]

    return Query(kind, "faction", about, find)


QUERIES: Mapping[str, Query] = {
    "other": _factions("any faction but X", lambda seen, of, id: True),
    "enemy": _factions("at war with X", lambda seen, of, id: id in seen.enemies_of[of]),
    "old enemy": _factions(
        "at war with X for two turns or more",
        lambda seen, of, id: any(
            seen.realm.opened[it] <= seen.state.turn - 2 for it in seen.realm.wars_between(of, id)
        ),
    ),
    "ally": _factions("allied to X", lambda seen, of, id: seen.board.relation(of, id) == "allied"),
    "at peace": _factions("not at war with X", lambda seen, of, id: id not in seen.enemies_of[of]),
    "unbound": _factions(
        "with no pact or alliance with X", lambda seen, of, id: not seen.board.are_bound(of, id)
    ),
    "bound": _factions(
        "with a pact or alliance with X", lambda seen, of, id: seen.board.are_bound(of, id)
    ),
    "neighbour": _factions(
        "bordering X; with no map, any",
        lambda seen, of, id: (
            not seen.places or any(id in seen.holders_around(it) for it in seen.land[of])
        ),
    ),
    "stronger": _factions(
        "holding more land than X", lambda seen, of, id: len(seen.land[id]) > len(seen.land[of])
    ),
    "weaker": _factions(
        "holding less land than X", lambda seen, of, id: len(seen.land[id]) < len(seen.land[of])
    ),
    "ahead": _factions(
        "with more goals reached than X",
        lambda seen, of, id: seen.state[Goals].count(id) > seen.state[Goals].count(of),
    ),
    "creditor": _factions(
        "paid tribute by X", lambda seen, of, id: _has_pact(seen, "tribute", of, id)
    ),
    "debtor": _factions(
        "paying tribute to X", lambda seen, of, id: _has_pact(seen, "tribute", id, of)
    ),
    "betrayer": _factions(
        "that has betrayed X", lambda seen, of, id: (id, of) in seen.board.betrayals
    ),
    "hated": _aimed_at("faction", "that X's goal is to humble or punish", "humble", "avenge"),
    "courted": _aimed_at("faction", "that X's goal is to ally with", "ally"),
    "kept out": _aimed_at("faction", "that X's goal is to keep out of a place", "deny"),
    "at war": _itself("at war with anyone", lambda seen, id: seen.enemies_of[id]),
    "landless": _itself(
        "with no land, on a map", lambda seen, id: seen.places and not seen.land[id]
    ),
    "landed": _itself(
        "with land, or with no map", lambda seen, id: not seen.places or seen.land[id]
    ),
    "early": _itself("any, in the saga's first half", lambda seen, id: _is_early(seen)),
    "late": _itself("any, in the saga's last third", lambda seen, id: in_last_third(seen.state)),
    "faction": Query("faction", "person", "that X belongs to", lambda seen, of: [seen.owner(of)]),
    "culprit": Query(
        "faction",
        "person",
        "that holds, wounded or killed X",
        lambda seen, of: [seen.world.character(of).by],
    ),
    "holder": Query("faction", "place", "that holds X", lambda seen, of: [seen.owner(of)]),
    "former holder": Query(
        "faction", "place", "that held X before", lambda seen, of: [seen.places[of].former]
    ),
    "attacker": Query("faction", "place", "that struck at X last turn", _went_for),
    "bordering": Query(
        "faction", "place", "with land next to X", lambda seen, of: seen.holders_around(of)
    ),
    "person": _people("of X, and able to act", lambda seen, id, who: who.is_present),
    "leader": _people(
        "who leads X, and is able to act",
        lambda seen, id, who: who.is_present and who.office == LEADER,
    ),
    "heir": _people(
        "X's heir, able to act", lambda seen, id, who: who.is_present and who.office == HEIR
    ),
    "follower": _people(
        "of X, able to act, and not its leader",
        lambda seen, id, who: who.is_present and who.office != LEADER,
    ),
    "officer": _people(
        "the same, nor its heir",
        lambda seen, id, who: who.is_present and who.office not in (LEADER, HEIR),
    ),
    "new leader": _people("who has lately come to lead X", _has_just_succeeded),
    "victor": _people(
        "who took a place for X last turn",
        lambda seen, id, who: who.is_present and _led(seen, id, won=True),
    ),
    "loser": _people(
        "who failed to, last turn",
        lambda seen, id, who: who.is_present and _led(seen, id, won=False),
    ),
    "wounded": _people("of X, and wounded", lambda seen, id, who: who.fate == "wounded"),
    "captive": _people("of X, and held", lambda seen, id, who: who.fate == "captive"),
    "exile": _people("of X, and exiled", lambda seen, id, who: who.fate == "exiled"),
    "dead": _people("of X, and dead", lambda seen, id, who: who.fate == "dead"),
    "lately dead": _people(
        "the same, within two turns",
        lambda seen, id, who: who.fate == "dead" and _is_recent(seen, who.since),
    ),
    "prisoner": Query(
        "person",
        "faction",
        "held by X",
        lambda seen, of: [
            id for id, it in seen.world.characters.items() if (it.fate, it.by) == ("captive", of)
        ],
    ),
    "tied": Query(
        "person",
        "person",
        "with a tie to X",
        lambda seen, of: [
            tie.b if tie.a == of else tie.a for tie in seen.state[People].ties_of(of)
        ],
    ),
    "place": Query("place", "faction", "held by X", lambda seen, of: seen.land[of]),
    "seat": _places(
        "X's seat", lambda seen, of, id: seen.board.seats.get(of) == id and seen.owner(id) == of
    ),
    "outpost": _places(
        "held by X, and neither its seat nor its last",
        lambda seen, of, id: (
            seen.owner(id) == of and seen.board.seats.get(of) != id and seen.land[of][1:]
        ),
    ),
    "border": _places(
        "not X's, and next to its land",
        lambda seen, of, id: seen.owner(id) != of and of in seen.holders_around(id),
    ),
    "won": _places(
        "that X has lately gained",
        lambda seen, of, id: seen.owner(id) == of and _is_recent(seen, seen.places[id].changed),
    ),
    "lost": _places("that X held last", lambda seen, of, id: seen.places[id].former == of),
    "unheld": Query("place", "faction", "held by nobody", lambda seen, _: seen.land[None]),
    "damaged": _places("with a weakness", lambda seen, of, id: seen.has_weakness(id)),
    "fought over": _places(
        "that anyone struck at last turn", lambda seen, of, id: _went_for(seen, id)
    ),
    "wanted": _aimed_at("place", "that X's goal is to hold", "hold"),
    "guarded": _aimed_at("place", "that X's goal is to keep someone out of", "deny"),
    "weakness": Query(
        "fact",
        "faction/place/person",
        "a weakness of X",
        lambda seen, of: [it.id for it in seen.facts[of] if it.sign == "-"],
    ),
    "strength": Query(
        "fact",
        "faction/place/person",
        "a strength of X",
        lambda seen, of: [it.id for it in seen.facts[of] if it.sign == "+"],
    ),
    "found": Query(
        "secret",
        "faction",
        "of X, that we hold",
        lambda seen, of: [it.id for it in seen.secrets_held(seen.me, of)],
    ),
    "leaked": Query(
        "secret",
        "faction",
        "of ours, that X holds",
        lambda seen, of: [it.id for it in seen.secrets_held(of, seen.me)],
    ),
    "own secret": Query(
        "secret",
        "faction",
        "of ours",
        lambda seen, _: [
            id
            for id, it in seen.world.secrets.items()
            if it.about == seen.me and (it.told or seen.sees_hidden)
        ],
    ),
    "great work": _aimed_at("project", "that X's goal is to finish", "build"),
    "project": Query(
        "project",
        "faction",
        "of X, unfinished and in plain sight",
        lambda seen, of: [
            id for id, it in seen.world.projects.items() if it.faction == of and not it.hidden
        ],
    ),
}
