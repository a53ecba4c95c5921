from msgspec.structs import replace

from regnal.engine.event import Event
from regnal.engine.news import News, news
from regnal.engine.state import State
from regnal.systems.factions.model import Realm
from regnal.systems.goals.model import Goal, Goals
from regnal.text.passage import Block, mechanics
from regnal.text.rows import strong
from regnal.text.words import mid_sentence, sentence


class GoalRead(Event, frozen=True, tag="goal-read"):
    """How a faction's goal is understood, once what it names exists."""

    faction: int
    goal: Goal

    def apply(self, state: State) -> None:
        state[Goals].current[self.faction] = replace(self.goal)
        state[Goals].offered.pop(self.faction, None)
        state[Realm].factions[self.faction].goal = self.goal.text


class GoalReworded(GoalRead, frozen=True, tag="goal-reworded"):
    """The same goal, after something that it names has been given another name."""


class GoalSet(GoalRead, frozen=True, tag="goal-set"):
    def passage(self, state: State) -> list[Block]:
        name = strong(state.roster[self.faction])
        return [mechanics("A new goal for ", name, f": {sentence(self.goal.text)}")]

    def news(self, state: State) -> News:
        text = f"{state.roster[self.faction]} took up a new goal: {self.goal.text.rstrip('.')}"
        return news("aim", 18, text, self.faction)


class GoalsOffered(Event, frozen=True, tag="goals-offered"):
    faction: int
    goals: tuple[Goal, ...]

    def apply(self, state: State) -> None:
        state[Goals].offered[self.faction] = [replace(goal) for goal in self.goals]


class BlowsCounted(Event, frozen=True, tag="blows-counted"):
    faction: int
    blows: int

    def apply(self, state: State) -> None:
        state[Goals].current[self.faction].blows = self.blows


class GoalEnded(Event, frozen=True):
    faction: int

    def words(self, state: State) -> str:
        return state[Realm].factions[self.faction].goal.rstrip(".")

    def apply(self, state: State) -> None:
        state[Goals].current.pop(self.faction, None)
        state[Realm].factions[self.faction].goal = ""


class GoalReached(GoalEnded, frozen=True, tag="goal-reached"):
    def passage(self, state: State) -> list[Block]:
        name = strong(state.roster[self.faction])
        return [mechanics(strong("A goal reached"), " by ", name, f": {self.words(state)}.")]

    def apply(self, state: State) -> None:
        state[Goals].reached.setdefault(self.faction, []).append(self.words(state))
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
        return news(
            "goal given up", 35, f"{text} ({mid_sentence(self.why).rstrip('.')})", self.faction
        )
