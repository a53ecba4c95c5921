from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from regnal.engine.roster import Roster
from regnal.engine.state import Part, State, Text
from regnal.systems.board.model import Board
from regnal.systems.factions.rules import HIGHEST_INCOME, LOWEST_INCOME
from regnal.systems.moves.model import TAKE, Move
from regnal.systems.story.saga import in_last_third, in_saga
from regnal.systems.world.model import FACTION, Fact, World

Phase = Literal["scenes", "attackers", "defenders", "neutrals", "aftermath"]
PHASES: tuple[Phase, ...] = ("scenes", "attackers", "defenders", "neutrals", "aftermath")
TURN = "faction-turn"  # the procedure's name


class Faction(Struct):
    income: int
    goal: str
    tokens: int = 0
    temper: str | None = None  # if Regnal plays it


class Sides(Struct, frozen=True):
    attackers: tuple[int, ...]
    defenders: tuple[int, ...]

    @property
    def everyone(self) -> tuple[int, ...]:
        return self.attackers + self.defenders

    def without(self, faction: int) -> "Sides":
        return Sides(
            tuple(other for other in self.attackers if other != faction),
            tuple(other for other in self.defenders if other != faction),
        )

    def __contains__(self, faction: int) -> bool:
        return faction in self.attackers or faction in self.defenders


class Seat(Struct, frozen=True, omit_defaults=True):
    """A faction's chance to spend. A neutral has one seat for all its conflicts."""

    faction: int
    conflict: int | None = None


class Argument(Struct, frozen=True, omit_defaults=True):
    text: str
    fact: int | None = None
    theirs: bool = False  # it is about the other faction, which the journal then says


class Action(Struct):
    id: int
    phase: Phase
    faction: int
    conflict: int | None
    aim: str
    cost: int
    pros: int = 0
    cons: int = 0
    die: int | None = None
    success: bool = False
    rerolls: int = 0
    narrated: bool = False
    move: Move | None = None
    opponent: int | None = None  # the other faction that the move touched when it was declared
    target_name: str = ""  # as it was then, since a weakness may since have been struck
    reason: str = ""  # a rival's
    unseen: Move | None = None  # in place of `move`, for work on a hidden project
    argued: list[int] = []  # the facts on its side
    led_by: int | None = None
    betrays: bool = False  # as was known when it was declared
    is_void: bool = False  # its roll could change nothing
    consulted: list[str] = []  # what the oracle said while it was argued

    @property
    def hostile(self) -> bool:
        return self.move is not None and self.move.hostile

    @property
    def seizes(self) -> bool:
        return self.move is not None and self.move.effect == TAKE


class Turn(Struct):
    number: int
    date: str
    phase: Phase = "scenes"
    spending: Seat | None = None
    resolving: bool = False
    done: list[Seat] = []  # seats that have had their chance in this phase
    actions: list[Action] = []

    @property
    def title(self) -> str:
        return turn_title(self.number, self.date)

    @property
    def unfinished(self) -> Action | None:
        return next((action for action in self.actions if not action.narrated), None)

    def action(self, id: int) -> Action:
        return self.actions[id - self.actions[0].id]


class Realm(Part):
    factions: dict[int, Faction] = {}
    conflicts: dict[int, Sides] = {}  # the open ones, in the order opened
    turns: list[Turn] = []  # the latest few, for the recap
    in_turn: bool = False
    actions_ever: int = 0
    moves_made: dict[str, int] = {}
    opened: dict[int, int] = {}  # the turn in which each conflict began

    @property
    def turn(self) -> Turn:
        return self.turns[-1]

    def texts(self, roster: Roster) -> Iterator[Text]:
        yield from ((id, faction, "goal") for id, faction in self.factions.items())
        for turn in self.turns:
            yield 0, turn, "date"
            yield from ((action.faction, action, "aim") for action in turn.actions)

    def merge(self, old: int, new: int) -> None:
        for action in self.turn.actions if self.turns else ():
            if action.move and action.move.on != "weakness" and action.move.target == old:
                action.move = replace(action.move, target=new)
            action.led_by = new if action.led_by == old else action.led_by

    def wars_between(self, a: int, b: int) -> list[int]:
        return [
            id
            for id, sides in self.conflicts.items()
            if (a in sides.attackers and b in sides.defenders)
            or (b in sides.attackers and a in sides.defenders)
        ]

    def stands_outside(self, faction: int) -> list[int]:
        return [id for id, sides in self.conflicts.items() if faction not in sides]

    def opponents(self, faction: int, conflict: int | None) -> tuple[int, ...]:
        """For a neutral, both sides of the conflict that it meddles in."""
        sides = self.conflicts.get(conflict or 0, Sides((), ()))
        if faction in sides.attackers:
            return sides.defenders
        return sides.attackers if faction in sides else sides.everyone


def turn_title(number: int, date: str) -> str:
    return f"Turn {number}: {date}" if date else f"Turn {number}"


def seats(state: State) -> list[Seat]:
    """Who may spend in this phase, in order."""
    realm = state[Realm]
    if realm.turn.phase == "neutrals":
        return [Seat(id) for id in state.roster.current(FACTION) if realm.stands_outside(id)]
    return [
        Seat(faction, conflict)
        for conflict, sides in realm.conflicts.items()
        for faction in (sides.attackers if realm.turn.phase == "attackers" else sides.defenders)
    ]


def is_rival(state: State, faction: int) -> bool:
    return state[Realm].factions[faction].temper is not None


def income_now(state: State, faction: int) -> int:
    """In a saga the landless are poorer, and in its last third the rest give all that they have."""
    income, board = state[Realm].factions[faction].income, state[Board]
    if not in_saga(state):
        return income
    if board.places and not board.held_by(faction):
        return max(LOWEST_INCOME, income - 1)
    return min(HIGHEST_INCOME, income + 1) if in_last_third(state) else income


def own_factions(state: State) -> list[int]:
    """Returns those that the player plays."""
    return [id for id in state.roster.current(FACTION) if not is_rival(state, id)]


def has_rivalry(state: State) -> bool:
    """Whether there is a rival, and someone for it to act against."""
    factions = state.roster.current(FACTION)
    return len(factions) > 1 and any(is_rival(state, id) for id in factions)


def action_at_hand(state: State) -> Action | None:
    """The one being argued, rolled or narrated."""
    realm = state[Realm]
    return realm.turn.unfinished if realm.in_turn and realm.turn.resolving else None


def facts_at_hand(state: State, faction: int, conflict: int | None) -> list[Fact]:
    """A faction's facts and its opponents', oldest first, so a new one renumbers none."""
    parties = faction, *state[Realm].opponents(faction, conflict)
    return state[World].facts_about({id for it in parties for id in state[World].with_members(it)})
