"""Facts, secrets and projects: the events that a move can bring about, and a reroll take back."""

from msgspec.structs import replace

from regnal.engine.event import Event
from regnal.engine.state import State
from regnal.systems.world.model import (
    HIDDEN_PROJECT,
    PROJECT,
    SIGN_NAMES,
    Fact,
    Project,
    Secret,
    Sign,
    World,
)
from regnal.text.passage import Block, Note, mechanics
from regnal.text.rows import pips, strong
from regnal.text.words import mid_sentence


def fact_line(state: State, about: int, text: str, sign: Sign | None) -> list[Block]:
    opening = f"{SIGN_NAMES[sign].capitalize()} of " if sign else "Fact about "
    return [mechanics(opening, strong(state.roster[about]), f": {text}")]


class FactRecorded(Event, frozen=True, tag="fact-recorded"):
    fact: int
    about: int
    text: str
    sign: Sign | None = None
    fortifies: bool = False

    def passage(self, state: State) -> list[Block]:
        return fact_line(state, self.about, self.text, self.sign)

    def apply(self, state: State) -> None:
        world, about = state[World], state.roster.final(self.about)
        world.facts[self.fact] = Fact(self.fact, about, self.text, self.sign, self.fortifies)
        world.secrets.pop(self.fact, None)
        world.facts_ever = max(world.facts_ever, self.fact)

    def inverse(self, state: State) -> "FactStruck | SecretKept":
        if secret := state[World].secrets.get(self.fact):
            return SecretKept(secret.id, secret.about, secret.text, secret.told)
        return FactStruck(self.fact)


class FactStruck(Event, frozen=True, tag="fact-struck"):
    fact: int

    def passage(self, state: State) -> list[Block]:
        if secret := state[World].secrets.get(self.fact):
            return [Note(f"No longer true of {state.roster[secret.about]}: {secret.text}")]
        fact = state[World].facts[self.fact]
        return [mechanics("No longer true of ", strong(state.roster[fact.about]), f": {fact.text}")]

    def apply(self, state: State) -> None:
        if not state[World].secrets.pop(self.fact, None):
            del state[World].facts[self.fact]

    def inverse(self, state: State) -> FactRecorded:
        fact = state[World].facts[self.fact]
        return FactRecorded(fact.id, fact.about, fact.text, fact.sign, fact.fortifies)


class SecretKept(Event, frozen=True, tag="secret-kept"):
    """A tag of its own, so that nothing which reads facts can publish it."""

    fact: int
    about: int
    words: str
    told: bool = True

    def passage(self, state: State) -> list[Block]:
        return [Note(f"Secret of {state.roster[self.about]}: {self.words}")] if self.told else []

    def apply(self, state: State) -> None:
        world, about = state[World], state.roster.final(self.about)
        world.secrets[self.fact] = Secret(self.fact, about, self.words, told=self.told)
        world.facts.pop(self.fact, None)
        world.facts_ever = max(world.facts_ever, self.fact)


class SecretRevealed(FactRecorded, frozen=True, tag="secret-revealed"):
    def passage(self, state: State) -> list[Block]:
        about = strong(state.roster[self.about])
        return [mechanics("A secret of ", about, f" comes out: {self.text}")]

    def concerns(self, state: State) -> tuple[int, ...]:
        return (self.about,)

    def news(self, state: State) -> str:
        return f"A secret of {mid_sentence(state.roster[self.about])} came out: {self.text}"


class ProjectSet(Event, frozen=True, tag="project-set"):
    """Begun, resized, advanced, finished or brought to light."""

    project: int
    name: str
    now: Project
    quiet: bool = False  # an action is about to name it

    @property
    def is_finished(self) -> bool:
        return self.now.filled == self.now.size

    def passage(self, state: State) -> list[Block]:
        if self.now.hidden or self.quiet:
            return []
        before, now = state[World].projects.get(self.project), self.now
        opening = "Hidden work of " if before and before.hidden else "Project of "
        count = f" ({now.filled} of {now.size}){': finished' * self.is_finished}"
        owner, name = strong(state.roster[now.faction]), strong(self.name)
        return [mechanics(opening, owner, ": ", name, " ", pips(now.filled, now.size), count)]

    def apply(self, state: State) -> None:
        state.roster.enter(self.project, HIDDEN_PROJECT if self.now.hidden else PROJECT, self.name)
        state[World].projects[self.project] = self.now
        if self.is_finished:
            state.roster.close(self.project)
            del state[World].projects[self.project]

    def concerns(self, state: State) -> tuple[int, ...]:
        return () if self.now.hidden else (self.now.faction, self.project)

    def news(self, state: State) -> str:
        return f"{state.roster[self.now.faction]} finished {self.name}" * self.is_finished

    def inverse(self, state: State) -> "ProjectSet":
        return replace(self, now=state[World].projects[self.project])


def project_changed(
    state: State, id: int, name: str, now: Project
) -> list[ProjectSet | FactRecorded]:
    """Once full, a project is in plain sight and becomes a strength."""
    if now.filled < now.size:
        return [ProjectSet(id, name, now)]
    strength = FactRecorded(state[World].facts_ever + 1, now.faction, name, "+")
    return [ProjectSet(id, name, replace(now, filled=now.size, hidden=False)), strength]
