"""Factions, conflicts and tokens. The turn's own events are in `turn_events`."""

from typing import Literal

from regnal.engine.event import Event
from regnal.engine.news import News, news
from regnal.engine.state import State
from regnal.systems.factions.model import Faction, Realm, Sides
from regnal.systems.factions.turn_events import phase_heading, under_phase_heading
from regnal.systems.world.model import CONFLICT, FACTION
from regnal.text.passage import Block, mechanics, story
from regnal.text.rows import Parts, strong
from regnal.text.words import counted, listed, mid_sentence, shorten


class FactionSet(Event, frozen=True, tag="faction-set"):
    """Founded, changed or brought back."""

    faction: int
    name: str
    income: int
    goal: str
    granted: int = 0

    def passage(self, state: State) -> list[Block]:
        known = self.faction in state[Realm].factions
        terms = f"{counted(self.income, 'token')} a turn"
        if self.granted:
            terms += f", and {self.granted} at once"
        goal = f" Goal: {self.goal}" if self.goal else ""
        opening = "New faction: "
        if known:
            opening = (
                "Faction changed: " if state.roster.is_current(self.faction) else "Returning: "
            )
        return [mechanics(opening, strong(self.name), f" ({terms}).{goal}")]

    def apply(self, state: State) -> None:
        state.roster.enter(self.faction, FACTION, self.name)
        faction = state[Realm].factions.setdefault(self.faction, Faction(self.income, self.goal))
        faction.income, faction.goal = self.income, self.goal
        faction.tokens += self.granted

    def concerns(self, state: State) -> tuple[int, ...]:
        return (self.faction,)

    def summary(self, state: State) -> Parts:
        return (f"{counted(self.income, 'token')} a turn; goal: {self.goal or 'none'}",)


class FactionRetired(Event, frozen=True, tag="faction-retired"):
    faction: int

    def passage(self, state: State) -> list[Block]:
        tokens = state[Realm].factions[self.faction].tokens
        unspent = f", with {counted(tokens, 'token')} unspent" if tokens else ""
        return [mechanics("Leaving the story: ", strong(state.roster[self.faction]), f"{unspent}.")]

    def apply(self, state: State) -> None:
        realm = state[Realm]
        state.roster.close(self.faction)
        realm.factions[self.faction].tokens = 0
        for id, sides in realm.conflicts.items():
            realm.conflicts[id] = sides.without(self.faction)

    def news(self, state: State) -> News:
        text = f"{state.roster[self.faction]} played no further part"
        return news("retired", 60, text, self.faction)


def who_attacks(state: State, sides: Sides) -> Parts:
    """Worded to suit a singular name or a plural one."""
    return state.roster.listed(sides.attackers), " attacking ", state.roster.listed(sides.defenders)


class ConflictSet(Event, frozen=True, tag="conflict-set"):
    """Opened, reopened or given new sides."""

    conflict: int
    name: str
    sides: Sides

    def passage(self, state: State) -> list[Block]:
        opening = "New sides in " if self.conflict in state[Realm].conflicts else "New conflict, "
        return [mechanics(opening, strong(self.name), ": ", *who_attacks(state, self.sides), ".")]

    def apply(self, state: State) -> None:
        state.roster.enter(self.conflict, CONFLICT, self.name)
        state[Realm].conflicts[self.conflict] = self.sides
        state[Realm].opened.setdefault(self.conflict, state.turn)

    def news(self, state: State) -> News | None:
        if self.conflict in state[Realm].conflicts:
            return None
        sides = (self.sides.attackers, self.sides.defenders)
        who = " against ".join(listed(mid_sentence(state.roster[id]) for id in s) for s in sides)
        return news("war", 25, f"{self.name} began: {who}", *self.sides.everyone, self.conflict)

    def concerns(self, state: State) -> tuple[int, ...]:
        return self.conflict, *self.sides.everyone

    def summary(self, state: State) -> Parts:
        return f"{state.roster[self.conflict]}: ", *who_attacks(state, self.sides)


def _in_aftermath(state: State) -> bool:
    return state[Realm].in_turn and state[Realm].turn.phase == "aftermath"


Cause = Literal["", "beaten", "peace"]


class ConflictSettled(Event, frozen=True, tag="conflict-settled"):
    conflict: int
    outcome: str
    plain: bool = False  # Regnal's sentence, not the player's
    cause: Cause = ""  # why Regnal settled it
    quiet: bool = False  # its outcome has just been told of another

    def passage(self, state: State) -> list[Block]:
        heading = phase_heading(state) if _in_aftermath(state) else []
        settled = mechanics(strong(state.roster[self.conflict]), " is settled.")
        return [*heading, settled, *story("" if self.quiet else self.outcome, plain=self.plain)]

    def apply(self, state: State) -> None:
        if _in_aftermath(state):
            under_phase_heading(state)
        state.roster.close(self.conflict)
        del state[Realm].conflicts[self.conflict], state[Realm].opened[self.conflict]

    def news(self, state: State) -> News:
        name, sides = state.roster[self.conflict], state[Realm].conflicts[self.conflict]
        text = f"{name} was settled"
        if self.plain and self.outcome:
            text = f"{name} ended: {mid_sentence(self.outcome).rstrip('.')}"
        weight = 15 if self.cause == "beaten" else 40  # the loss of the land is the news
        return news("peace", weight, text, *sides.everyone, self.conflict)

    def summary(self, state: State) -> Parts:
        return f"{state.roster[self.conflict]} is settled. ", shorten(self.outcome, 200)


class TokensGiven(Event, frozen=True, tag="tokens-given"):
    giver: int
    receiver: int
    tokens: int
    tribute: bool = False

    def passage(self, state: State) -> list[Block]:
        giver, receiver = strong(state.roster[self.giver]), strong(state.roster[self.receiver])
        what = f"{'Tribute' if self.tribute else 'A gift'} of {counted(self.tokens, 'token')}"
        return [mechanics(f"{what} from ", giver, " to ", receiver, ".")]

    def apply(self, state: State) -> None:
        state[Realm].factions[self.giver].tokens -= self.tokens
        state[Realm].factions[self.receiver].tokens += self.tokens

    def concerns(self, state: State) -> tuple[int, ...]:
        return self.giver, self.receiver


class TokensChanged(Event, frozen=True, tag="tokens-changed"):
    faction: int
    by: int

    def passage(self, state: State) -> list[Block]:
        more = f"{counted(abs(self.by), 'token')} {'more' if self.by > 0 else 'fewer'} for "
        return [mechanics(more, strong(state.roster[self.faction]), ".")]

    def apply(self, state: State) -> None:
        faction = state[Realm].factions[self.faction]
        faction.tokens = max(0, faction.tokens + self.by)

    def inverse(self, state: State) -> "TokensChanged":
        return TokensChanged(self.faction, -self.by)


class TokensSet(Event, frozen=True, tag="tokens-set"):
    faction: int
    tokens: int

    def passage(self, state: State) -> list[Block]:
        before = state[Realm].factions[self.faction].tokens
        change = f": now {self.tokens} (was {before})."
        return [mechanics("Tokens of ", strong(state.roster[self.faction]), change)]

    def apply(self, state: State) -> None:
        state[Realm].factions[self.faction].tokens = self.tokens
