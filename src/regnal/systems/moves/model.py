from collections import defaultdict
from functools import cached_property
from typing import Literal, get_args

from msgspec import Struct

from regnal.engine.state import State
from regnal.systems.board.events import PlaceTaken, RelationSet
from regnal.systems.board.model import Board
from regnal.systems.world.changes import (
    FactRecorded,
    FactStruck,
    ProjectSet,
    SecretKept,
    SecretRevealed,
)
from regnal.systems.world.model import FACTION, Fact, World

Kind = Literal["seize", "fortify", "harm", "recover", "court", "build", "spy"]
KINDS: tuple[Kind, ...] = get_args(Kind)
STRIKES = ("seize", "harm")
Change = (
    FactRecorded | FactStruck | SecretKept | SecretRevealed | ProjectSet | PlaceTaken | RelationSet
)


class Move(Struct, frozen=True):
    kind: Kind
    target: int  # a place, faction or project; for `recover`, a fact


def opponent_in(state: State, move: Move) -> int | None:
    """The other faction that it touches."""
    if move.kind in ("fortify", "recover", "build"):
        return None
    place = state[Board].places.get(move.target)
    return place.holder if place else move.target


def target_name(state: State, move: Move) -> str:
    is_fact = move.kind == "recover"
    return state[World].facts[move.target].text if is_fact else state.roster[move.target]


class Position:
    """The state, indexed for weighing many moves. It is stale once the state changes."""

    sees_hidden = False  # a faction's hidden projects are for its rival alone to work on

    def __init__(self, state: State) -> None:
        self.state, self.roster = state, state.roster
        self.world, self.board, self.places = state[World], state[Board], state[Board].places

    @cached_property
    def factions(self) -> list[int]:
        return self.roster.current(FACTION)

    @cached_property
    def land(self) -> dict[int | None, list[int]]:
        """By holder."""
        land = defaultdict(list)
        for id, place in self.places.items():
            land[place.holder].append(id)
        return land

    @cached_property
    def facts(self) -> dict[int | None, list[Fact]]:
        """By whom they are about. A member's are its faction's."""
        facts: dict[int | None, list[Fact]] = defaultdict(list)
        for fact in self.world.facts.values():
            member = self.world.characters.get(fact.about)
            facts[(member and member.faction) or fact.about].append(fact)
        return facts

    def holders_around(self, place: int) -> list[int | None]:
        return [self.places[other].holder for other in self.places[place].neighbours]

    def weaknesses(self, faction: int) -> list[Fact]:
        own = (fact for id in (faction, *self.land[faction]) for fact in self.facts[id])
        return [fact for fact in own if fact.sign == "-"]

    def targets(self, faction: int, kind: Kind) -> list[int]:
        """All that the move may be made on."""
        match kind:
            case "seize":
                return [id for id, place in self.places.items() if place.holder != faction]
            case "fortify":
                return self.land[faction]
            case "harm":
                others = self.targets(faction, "spy")
                return [*others, *(place for other in others for place in self.land[other])]
            case "recover":
                return [fact.id for fact in self.weaknesses(faction)]
            case "build":
                own = (it for it in self.world.projects.items() if it[1].faction == faction)
                return [id for id, project in own if self.sees_hidden or not project.hidden]
        return [id for id in self.factions if id != faction]

    def legal_moves(self, faction: int) -> list[Move]:
        return [Move(kind, target) for kind in KINDS for target in self.targets(faction, kind)]

    def opponent(self, move: Move) -> int | None:
        return opponent_in(self.state, move)

    def name(self, move: Move) -> str:
        return target_name(self.state, move)
