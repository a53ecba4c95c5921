"""Facts, secrets and projects: the events that a move can bring about, and a reroll take back."""

from msgspec.structs import replace

from regnal.engine.event import Event
from regnal.engine.news import News, news
from regnal.engine.state import State
from regnal.systems.world.model import (
    HIDDEN_PROJECT,
    PROJECT,
    SIGN_NAMES,
    Fact,
    FactRole,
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
    role: FactRole = ""

    def passage(self, state: State) -> list[Block]:
        return fact_line(state, self.about, self.text, self.sign)

    def apply(self, state: State) -> None:
        world, about = state[World], state.roster.final(self.about)
        fact = Fact(self.fact, about, self.text, self.sign, self.fortifies, self.role)
        world.facts[self.fact] = fact
        world.secrets.pop(self.fact, None)
        world.facts_ever = max(world.facts_ever, self.fact)

    def news(self, state: State) -> News | None:
        if self.sign != "-" or not state.turn:
            return None
        text = f"A new weakness of {mid_sentence(state.roster[self.about])}: {self.text}"
        return news("weakness", 10, text.rstrip("."), self.about)

    def concerns(self, state: State) -> tuple[int, ...]:
        return ()  # a dossier lists its facts apart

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
        return FactRecorded(fact.id, fact.about, fact.text, fact.sign, fact.fortifies, fact.role)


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
        known = world.secrets[self.fact].known_to if self.fact in world.secrets else ()
        world.secrets[self.fact] = Secret(
            self.fact, about, self.words, told=self.told, known_to=known
        )
        world.facts.pop(self.fact, None)
        world.facts_ever = max(world.facts_ever, self.fact)


class SecretRevealed(FactRecorded, frozen=True, tag="secret-revealed"):
    def passage(self, state: State) -> list[Block]:
        about = strong(state.roster[self.about])
        return [mechanics("A secret of ", about, f" comes out: {self.text}")]

    def concerns(self, state: State) -> tuple[int, ...]:
        return (self.about,)

    def news(self, state: State) -> News:
        text = f"A secret of {mid_sentence(state.roster[self.about])} came out: {self.text}"
        return news("secret", 45, text.rstrip("."), self.about)


class SecretFound(Event, frozen=True, tag="secret-found"):
    """In a saga, what a spy finds is the spy's to hold."""

    fact: int
    finder: int
    known_to: tuple[int, ...]
    told: bool

    def passage(self, state: State) -> list[Block]:
        secret = state[World].secrets[self.fact]
        finder, about = state.roster[self.finder], state.roster[secret.about]
        if self.finder not in self.known_to:
            return [mechanics("A secret of ", strong(about), " is safe with ", strong(finder), ".")]
        line = mechanics("A secret of ", strong(about), " is now known to ", strong(finder), ".")
        words = [Note(f"Secret of {about}: {secret.text}", shown=True)] if self.told else []
        return [line, *words]

    def apply(self, state: State) -> None:
        if secret := state[World].secrets.get(self.fact):
            secret.known_to, secret.told = self.known_to, self.told

    def news(self, state: State) -> News | None:
        if self.finder not in self.known_to:
            return None
        about = state[World].secrets[self.fact].about
        text = (
            f"{state.roster[self.finder]} learned a secret of {mid_sentence(state.roster[about])}"
        )
        return news("spied", 22, text, self.finder, about)

    def inverse(self, state: State) -> "SecretFound":
        secret = state[World].secrets[self.fact]
        return replace(self, known_to=secret.known_to, told=secret.told)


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
        count = f" ({now.filled} of {now.size}){': finished' if self.is_finished else ''}"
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

    def news(self, state: State) -> News | None:
        text = f"{state.roster[self.now.faction]} finished {self.name}"
        return news("built", 42, text, self.now.faction, self.project) if self.is_finished else None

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
