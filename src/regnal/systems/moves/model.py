from collections import defaultdict
from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import force_setattr

from regnal.engine.state import State
from regnal.systems.board.model import Board
from regnal.systems.story.saga import in_saga
from regnal.systems.world.model import FACTION, Fact, Secret, World

# What a move is made on. An `enemy` is another faction, or a place of one.
Target = Literal["place", "own place", "enemy", "faction", "weakness", "project"]
_OWN = ("own place", "weakness", "project")
TAKE, FORTIFY, WEAKEN, BEFRIEND, EXPOSE = "take", "fortify", "weakness", "closer", "expose"
# Format 2 saved only a move's name, since there were only these.
_FORMAT_2: dict[str, tuple[Target, str, bool]] = {
    "seize": ("place", TAKE, True),
    "fortify": ("own place", FORTIFY, False),
    "harm": ("enemy", WEAKEN, True),
    "recover": ("weakness", "strike", False),
    "court": ("faction", BEFRIEND, False),
    "build": ("project", "advance", False),
    "spy": ("faction", EXPOSE, False),
}


class Move(Struct, frozen=True, omit_defaults=True):
    """It holds enough of its rule for the record to outlive that rule."""

    kind: str
    target: int  # a place, faction or project; on a weakness, the fact
    on: Target | Literal[""] = ""
    effect: str = ""  # the verb of its rule's first
    hostile: bool = False
    ally: int | None = None  # for whom a place is taken

    def __post_init__(self) -> None:
        if not self.on:
            for field, value in zip(("on", "effect", "hostile"), _FORMAT_2[self.kind], strict=True):
                force_setattr(self, field, value)


def opponent_in(state: State, move: Move) -> int | None:
    """Returns the other faction that it touches."""
    return Position(state).opponent(move)


def target_name(state: State, move: Move) -> str:
    is_fact = move.on == "weakness"
    return state[World].facts[move.target].text if is_fact else state.roster[move.target]


class Position:
    """The state, indexed for weighing many moves. It is stale once the state changes."""

    sees_hidden = False  # a faction's hidden projects are for its rival alone to work on

    def __init__(self, state: State) -> None:
        self.state, self.roster = state, state.roster
        self.world, self.board, self.places = state[World], state[Board], state[Board].places
        self.in_saga = in_saga(state)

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
        """By whom they are about, but for places' assets.

        A member's are their faction's, except in a saga, where they count only for what they lead.
        """
        facts: dict[int | None, list[Fact]] = defaultdict(list)
        characters = self.world.characters
        for fact in self.world.facts.values():
            member = characters.get(fact.about)
            if member and member.is_present:
                facts[fact.about if self.in_saga else member.faction or fact.about].append(fact)
            elif not member and fact.role != "asset":
                facts[fact.about].append(fact)
        return facts

    @cached_property
    def assets(self) -> dict[int | None, list[Fact]]:
        """By holder."""
        assets: dict[int | None, list[Fact]] = defaultdict(list)
        for fact in self.world.facts.values():
            if fact.role == "asset" and fact.about in self.places:
                assets[self.places[fact.about].holder].append(fact)
        return assets

    def secrets_held(self, holder: int, of: int) -> list[Secret]:
        found = (each for each in self.world.secrets.values() if holder in each.known_to)
        return [each for each in found if self.owner(each.about) == of]

    def owner(self, id: int) -> int | None:
        """Returns the faction that a place or a person belongs to, or else the faction itself."""
        if id in self.places:
            return self.places[id].holder
        return self.world.characters[id].faction if id in self.world.characters else id

    def holders_around(self, place: int) -> list[int | None]:
        return [self.places[other].holder for other in self.places[place].neighbours]

    def weaknesses(self, faction: int) -> list[Fact]:
        own = (fact for id in (faction, *self.land[faction]) for fact in self.facts[id])
        return [fact for fact in own if fact.sign == "-"]

    def targets(self, faction: int, on: str) -> list[int]:
        """Returns all that a move with this kind of target may be made on."""
        match on:
            case "place":
                return [id for id, place in self.places.items() if place.holder != faction]
            case "own place":
                return self.land[faction]
            case "enemy":
                others = self.targets(faction, "faction")
                return [*others, *(place for other in others for place in self.land[other])]
            case "weakness":
                return [fact.id for fact in self.weaknesses(faction)]
            case "project":
                return [
                    id
                    for id, project in self.world.projects.items()
                    if (project.faction == faction and (self.sees_hidden or not project.hidden))
                    or (not project.hidden and self.may_act_for(faction, project.faction))
                ]
        return [id for id in self.factions if id != faction]

    def may_act_for(self, faction: int, ally: int) -> bool:
        return self.in_saga and self.board.relation(faction, ally) == "allied"

    def has_weakness(self, id: int) -> bool:
        return any(fact.sign == "-" for fact in self.facts[id])

    def lacks_foothold(self, faction: int, move: Move) -> bool:
        """In a saga, a faction with no land can take only what is unheld or weakened."""
        if not self.in_saga or move.effect != TAKE or self.land[faction]:
            return False
        return bool(self.opponent(move)) and not self.has_weakness(move.target)

    def opponent(self, move: Move) -> int | None:
        if move.on in _OWN:
            return None
        return self.places[move.target].holder if move.target in self.places else move.target

    def name(self, move: Move) -> str:
        return target_name(self.state, move)
