"""Events of factions: founding, conflicts, tokens, tempers and goals."""

from typing import Literal

from msgspec.structs import replace

from regnal.events.base import Event
from regnal.state.fields import Id
from regnal.state.model import Faction, Goal, Sides, State
from regnal.state.news import News, news
from regnal.state.roster import CONFLICT, FACTION
from regnal.text.passage import Block, Heading, mechanics, story
from regnal.text.private import public
from regnal.text.rows import Parts, strong
from regnal.text.words import counted, listed, mid_sentence, sentence, shorten


def phase_heading(state: State) -> list[Block]:
    """Returns the phase's heading, if it is not yet on the page. It waits for the first action."""
    phase = state.realm.turn.phase
    return [] if state.section == phase else [Heading(3, phase.capitalize(), on_screen=False)]


def under_phase_heading(state: State) -> None:
    state.section = state.realm.turn.phase


def _new_goal(state: State, faction: int, goal: str) -> News:
    text = f"{state.roster[faction]} took up a new goal: {goal.rstrip('.')}"
    return news("aim", 18, text, faction)


class FactionSet(Event, frozen=True, tag="faction-set"):
    """Founded, changed or brought back."""

    faction: Id
    name: str
    income: int
    goal: str
    granted: int = 0

    def passage(self, state: State) -> list[Block]:
        known = self.faction in state.realm.factions
        terms = f"{counted(self.income, 'token')} a turn"
        if self.granted:
            terms += f", and {self.granted} at once"
        goal = f" Goal: {self.goal}" if self.goal else ""
        opening = "New faction: "
        if known:
            is_current = state.roster.is_current(self.faction)
            opening = "Faction changed: " if is_current else "Returning: "
        return [mechanics(opening, strong(self.name), f" ({terms}).{goal}")]

    def apply(self, state: State) -> None:
        state.roster.enter(self.faction, FACTION, self.name)
        faction = state.realm.factions.setdefault(self.faction, Faction(self.income, self.goal))
        faction.income, faction.goal = self.income, self.goal
        faction.tokens += self.granted

    def news(self, state: State) -> News | None:
        old = state.realm.factions.get(self.faction)
        if not (old and public(self.goal)) or public(old.goal) == public(self.goal):
            return None
        return _new_goal(state, self.faction, self.goal)

    def summary(self, state: State) -> Parts:
        return (f"{counted(self.income, 'token')} a turn; goal: {self.goal or 'none'}",)


class FactionRetired(Event, frozen=True, tag="faction-retired"):
    faction: int

    def passage(self, state: State) -> list[Block]:
        tokens = state.realm.factions[self.faction].tokens
        unspent = f", with {counted(tokens, 'token')} unspent" if tokens else ""
        return [mechanics("Leaving the story: ", strong(state.roster[self.faction]), f"{unspent}.")]

    def apply(self, state: State) -> None:
        realm = state.realm
        state.roster.close(self.faction)
        realm.factions[self.faction].tokens = 0
        for id, sides in realm.conflicts.items():
            realm.conflicts[id] = sides.without(self.faction)

    def news(self, state: State) -> News:
        text = f"{state.roster[self.faction]} played no further part"
        return news("retired", 60, text, self.faction)


def who_attacks(state: State, sides: Sides) -> Parts:
    """Returns the sides, in words that suit a singular name or a plural one."""
    return state.roster.listed(sides.attackers), " attacking ", state.roster.listed(sides.defenders)


class ConflictSet(Event, frozen=True, tag="conflict-set"):
    """Opened, reopened or given new sides."""

    conflict: int
    name: str
    sides: Sides

    def passage(self, state: State) -> list[Block]:
        opening = "New sides in " if self.conflict in state.realm.conflicts else "New conflict, "
        return [mechanics(opening, strong(self.name), ": ", *who_attacks(state, self.sides), ".")]

    def apply(self, state: State) -> None:
        state.roster.enter(self.conflict, CONFLICT, self.name)
        state.realm.conflicts[self.conflict] = self.sides
        state.realm.opened.setdefault(self.conflict, state.turn)

    def news(self, state: State) -> News | None:
        if self.conflict in state.realm.conflicts:
            return None
        sides = (self.sides.attackers, self.sides.defenders)
        who = " against ".join(listed(mid_sentence(state.roster[id]) for id in s) for s in sides)
        return news("war", 25, f"{self.name} began: {who}", *self.sides.everyone, self.conflict)

    def concerns(self, state: State) -> tuple[int, ...]:
        return self.conflict, *self.sides.everyone

    def summary(self, state: State) -> Parts:
        return f"{state.roster[self.conflict]}: ", *who_attacks(state, self.sides)


def _in_aftermath(state: State) -> bool:
    return state.realm.in_turn and state.realm.turn.phase == "aftermath"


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
        del state.realm.conflicts[self.conflict], state.realm.opened[self.conflict]

    def news(self, state: State) -> News:
        name, sides = state.roster[self.conflict], state.realm.conflicts[self.conflict]
        text = f"{name} was settled"
        if self.plain and self.outcome:
            text = f"{name} ended: {mid_sentence(self.outcome).rstrip('.')}"
        weight = 15 if self.cause == "beaten" else 40  # the loss of the land is the news
        return news("peace", weight, text, *sides.everyone, self.conflict)

    def summary(self, state: State) -> Parts:
        return f"{state.roster[self.conflict]} is settled. ", shorten(self.outcome, 200)


class TokensGiven(Event, frozen=True, tag="tokens-given"):
    giver: Id
    receiver: Id
    tokens: int
    tribute: bool = False

    def passage(self, state: State) -> list[Block]:
        giver, receiver = strong(state.roster[self.giver]), strong(state.roster[self.receiver])
        what = f"{'Tribute' if self.tribute else 'A gift'} of {counted(self.tokens, 'token')}"
        return [mechanics(f"{what} from ", giver, " to ", receiver, ".")]

    def apply(self, state: State) -> None:
        state.realm.factions[self.giver].tokens -= self.tokens
        state.realm.factions[self.receiver].tokens += self.tokens


class TokensChanged(Event, frozen=True, tag="tokens-changed"):
    faction: int
    by: int

    def passage(self, state: State) -> list[Block]:
        more = f"{counted(abs(self.by), 'token')} {'more' if self.by > 0 else 'fewer'} for "
        return [mechanics(more, strong(state.roster[self.faction]), ".")]

    def apply(self, state: State) -> None:
        faction = state.realm.factions[self.faction]
        faction.tokens = max(0, faction.tokens + self.by)

    def inverse(self, state: State) -> "TokensChanged":
        return TokensChanged(self.faction, -self.by)


class TokensSet(Event, frozen=True, tag="tokens-set"):
    faction: int
    tokens: int

    def passage(self, state: State) -> list[Block]:
        before = state.realm.factions[self.faction].tokens
        change = f": now {self.tokens} (was {before})."
        return [mechanics("Tokens of ", strong(state.roster[self.faction]), change)]

    def apply(self, state: State) -> None:
        state.realm.factions[self.faction].tokens = self.tokens


class TemperSet(Event, frozen=True, tag="temper-set"):
    faction: int
    temper: str | None  # None gives it back to the player

    def passage(self, state: State) -> list[Block]:
        name = strong(state.roster[self.faction])
        if self.temper is None:
            return [mechanics("The player's own side: ", name, ".")]
        return [mechanics("A rival, played by Regnal: ", name, f" ({self.temper}).")]

    def apply(self, state: State) -> None:
        state.realm.factions[self.faction].temper = self.temper


class MovesWeighed(Event, frozen=True, tag="moves-weighed"):
    faction: int
    weighed: tuple[tuple[str, str], ...]

    def apply(self, state: State) -> None:
        state.last_choice.faction, state.last_choice.weighed = self.faction, self.weighed


class NewsTold(Event, frozen=True, tag="news-told"):
    heading: str
    items: tuple[str, ...]

    def passage(self, state: State) -> list[Block]:
        return [mechanics(strong(self.heading), items=[(item,) for item in self.items])]


class GoalRead(Event, frozen=True, tag="goal-read"):
    """How a faction's goal is understood, once what it names exists."""

    faction: int
    goal: Goal

    def apply(self, state: State) -> None:
        state.goals.current[self.faction] = replace(self.goal)
        state.goals.since.setdefault(self.faction, state.turn)
        state.goals.offered.pop(self.faction, None)
        state.realm.factions[self.faction].goal = self.goal.text


class GoalReworded(GoalRead, frozen=True, tag="goal-reworded"):
    """The same goal, after something that it names has been given another name."""


class GoalSet(GoalRead, frozen=True, tag="goal-set"):
    def apply(self, state: State) -> None:
        super().apply(state)
        state.goals.since[self.faction] = state.turn

    def passage(self, state: State) -> list[Block]:
        name = strong(state.roster[self.faction])
        return [mechanics("A new goal for ", name, f": {sentence(self.goal.text)}")]

    def news(self, state: State) -> News:
        return _new_goal(state, self.faction, self.goal.text)


class GoalsOffered(Event, frozen=True, tag="goals-offered"):
    faction: int
    goals: tuple[Goal, ...]

    def apply(self, state: State) -> None:
        state.goals.offered[self.faction] = [replace(goal) for goal in self.goals]


class BlowsCounted(Event, frozen=True, tag="blows-counted"):
    faction: int
    blows: int

    def apply(self, state: State) -> None:
        state.goals.current[self.faction].blows = self.blows


class GoalEnded(Event, frozen=True):
    faction: int

    def words(self, state: State) -> str:
        return state.realm.factions[self.faction].goal.rstrip(".")

    def apply(self, state: State) -> None:
        state.goals.current.pop(self.faction, None)
        state.goals.ended.add(self.faction)
        state.realm.factions[self.faction].goal = ""


class GoalReached(GoalEnded, frozen=True, tag="goal-reached"):
    def passage(self, state: State) -> list[Block]:
        name = strong(state.roster[self.faction])
        return [mechanics(strong("A goal reached"), " by ", name, f": {self.words(state)}.")]

    def apply(self, state: State) -> None:
        state.goals.reached.setdefault(self.faction, []).append(self.words(state))
        super().apply(state)

    def news(self, state: State) -> News:
        text = f"{state.roster[self.faction]} reached a goal: {self.words(state)}"
        return news("goal", 82, text, self.faction)


class GoalDropped(GoalEnded, frozen=True, tag="goal-dropped"):
    why: str

    def passage(self, state: State) -> list[Block]:
        name = strong(state.roster[self.faction])
        return [mechanics("A goal given up by ", name, f": {self.words(state)}. {self.why}")]

    def news(self, state: State) -> News:
        text = f"{state.roster[self.faction]} gave up a goal: {self.words(state)}"
        why = mid_sentence(self.why).rstrip(".")
        return news("goal given up", 35, f"{text} ({why})", self.faction)
