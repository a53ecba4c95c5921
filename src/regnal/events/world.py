"""Events of facts, secrets, projects, characters, threads, clocks and names."""

from msgspec.structs import replace

from regnal.events.base import Event
from regnal.state.fields import Id
from regnal.state.model import (
    SIGN_NAMES,
    Character,
    Clock,
    Fact,
    FactRole,
    Project,
    Secret,
    Sign,
    State,
)
from regnal.state.news import News, news, rename_in, renamed
from regnal.state.roster import CHARACTER, CLOCK, HIDDEN_PROJECT, PROJECT, THREAD
from regnal.text.passage import Block, Note, mechanics, story
from regnal.text.private import MARK, public
from regnal.text.rows import Parts, pips, strong
from regnal.text.words import capital, counted, mid_sentence, one_line, sentence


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
    bears_on: tuple[int, ...] = ()  # if it is the hero's doing
    written: bool = False  # by the player

    def passage(self, state: State) -> list[Block]:
        return fact_line(state, self.about, self.text, self.sign)

    def apply(self, state: State) -> None:
        world, about = state.world, state.roster.final(self.about)
        fact = Fact(self.fact, about, self.text, self.sign, self.fortifies, self.role)
        fact.bears_on, fact.turn = list(self.bears_on), state.turn
        secret = world.secrets.pop(self.fact, None)
        fact.written = secret.written if secret else self.written
        world.facts[self.fact] = fact
        world.facts_ever = max(world.facts_ever, self.fact)

    def note_author(self, state: State) -> None:
        state.world.facts[self.fact].written = True  # earlier formats do not say so themselves

    def news(self, state: State) -> News | None:
        if self.sign != "-" or not state.turn:
            return None
        text = f"A new weakness of {mid_sentence(state.roster[self.about])}: {self.text}"
        return news("weakness", 10, text.rstrip("."), self.about)

    def concerns(self, state: State) -> tuple[int, ...]:
        return ()  # a dossier lists its facts apart

    def inverse(self, state: State) -> "FactStruck | SecretKept":
        if secret := state.world.secrets.get(self.fact):
            return SecretKept(secret.id, secret.about, secret.text, secret.told)
        return FactStruck(self.fact)


class FactStruck(Event, frozen=True, tag="fact-struck"):
    fact: int

    def passage(self, state: State) -> list[Block]:
        if secret := state.world.secrets.get(self.fact):
            return [Note(f"No longer true of {state.roster[secret.about]}: {secret.text}")]
        fact = state.world.facts[self.fact]
        return [mechanics("No longer true of ", strong(state.roster[fact.about]), f": {fact.text}")]

    def apply(self, state: State) -> None:
        if not state.world.secrets.pop(self.fact, None):
            del state.world.facts[self.fact]

    def inverse(self, state: State) -> "FactRecorded | FactStruck":
        if not (fact := state.world.facts.get(self.fact)):  # the same roll made it
            return self
        again = FactRecorded(fact.id, fact.about, fact.text, fact.sign, fact.fortifies, fact.role)
        return replace(again, written=fact.written)


class SecretKept(Event, frozen=True, tag="secret-kept"):
    """A tag of its own, so that nothing which reads facts can publish it."""

    fact: int
    about: int
    words: str
    told: bool = True

    def passage(self, state: State) -> list[Block]:
        return [Note(f"Secret of {state.roster[self.about]}: {self.words}")] if self.told else []

    def apply(self, state: State) -> None:
        world, about = state.world, state.roster.final(self.about)
        known = world.secrets[self.fact].known_to if self.fact in world.secrets else ()
        secret = Secret(self.fact, about, self.words, told=self.told, known_to=known)
        before = world.facts.pop(self.fact, None) or world.secrets.get(self.fact)
        secret.written = before.written if before else self.told
        world.secrets[self.fact] = secret
        world.facts_ever = max(world.facts_ever, self.fact)

    def note_author(self, state: State) -> None:
        if not self.told:  # in every format, this is what ends the rolling of a faction
            state.protection.invented.add(self.about)
            for fact in state.world.facts_about([self.about]):
                fact.written = False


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
    """A spy has found a secret, or has promised to keep it."""

    fact: int
    finder: int
    known_to: tuple[int, ...]
    told: bool

    def passage(self, state: State) -> list[Block]:
        secret = state.world.secrets[self.fact]
        finder, about = state.roster[self.finder], state.roster[secret.about]
        if self.finder not in self.known_to:
            return [mechanics("A secret of ", strong(about), " is safe with ", strong(finder), ".")]
        line = mechanics("A secret of ", strong(about), " is now known to ", strong(finder), ".")
        words = [Note(f"Secret of {about}: {secret.text}", shown=True)] if self.told else []
        return [line, *words]

    def apply(self, state: State) -> None:
        if secret := state.world.secrets.get(self.fact):
            secret.known_to, secret.told = self.known_to, self.told

    def news(self, state: State) -> News | None:
        if self.finder not in self.known_to:
            return None
        about = state.world.secrets[self.fact].about
        owner = mid_sentence(state.roster[about])
        text = f"{state.roster[self.finder]} learned a secret of {owner}"
        return news("spied", 22, text, self.finder, about)

    def inverse(self, state: State) -> "SecretFound":
        secret = state.world.secrets[self.fact]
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
        before, now = state.world.projects.get(self.project), self.now
        opening = "Hidden work of " if before and before.hidden else "Project of "
        count = f" ({now.filled} of {now.size}){': finished' if self.is_finished else ''}"
        owner, name = strong(state.roster[now.faction]), strong(self.name)
        return [mechanics(opening, owner, ": ", name, " ", pips(now.filled, now.size), count)]

    def apply(self, state: State) -> None:
        state.roster.enter(self.project, HIDDEN_PROJECT if self.now.hidden else PROJECT, self.name)
        state.world.projects[self.project] = self.now
        if self.is_finished:
            state.roster.close(self.project)
            del state.world.projects[self.project]

    def concerns(self, state: State) -> tuple[int, ...]:
        return () if self.now.hidden else (self.now.faction, self.project)

    def news(self, state: State) -> News | None:
        text = f"{state.roster[self.now.faction]} finished {self.name}"
        return news("built", 42, text, self.now.faction, self.project) if self.is_finished else None

    def inverse(self, state: State) -> "ProjectSet":
        return replace(self, now=state.world.projects[self.project])


def project_changed(
    state: State, id: int, name: str, now: Project
) -> list[ProjectSet | FactRecorded]:
    """Returns the events that change a project. A full one is revealed, and becomes a strength."""
    if now.filled < now.size:
        return [ProjectSet(id, name, now)]
    strength = FactRecorded(state.world.facts_ever + 1, now.faction, name, "+")
    return [ProjectSet(id, name, replace(now, filled=now.size, hidden=False)), strength]


class FactSigned(Event, frozen=True, tag="fact-signed"):
    fact: int
    sign: Sign

    def passage(self, state: State) -> list[Block]:
        fact = state.world.facts[self.fact]
        return fact_line(state, fact.about, fact.text, self.sign)

    def apply(self, state: State) -> None:
        state.world.facts[self.fact].sign = self.sign


class Protected(Event, frozen=True, tag="protected"):
    """The player used /protect. It is no part of the story, so the journal does not show it."""

    about: int | None  # None for everything
    on: bool

    def apply(self, state: State) -> None:
        protection, world = state.protection, state.world
        if self.about is None:
            protection.is_on, protection.by_name = self.on, {}
            return
        protection.by_name[self.about] = self.on
        for fact in (*world.facts_about([self.about]), *world.told_secrets([self.about])):
            fact.written |= self.on and not fact.fortifies and fact.role != "damage"


class Joined(Event, frozen=True, tag="joined"):
    character: Id
    faction: Id | None

    def passage(self, state: State) -> list[Block]:
        faction = strong(state.roster[self.faction]) if self.faction else "no faction"
        return [mechanics(strong(state.roster[self.character]), " belongs to ", faction, ".")]

    def apply(self, state: State) -> None:
        character = state.world.characters.setdefault(self.character, Character())
        if character.faction not in (None, self.faction):
            character.office = None
        character.faction = self.faction

    def news(self, state: State) -> News | None:
        old = state.world.character(self.character).faction
        if not (state.turn and old and self.faction) or old == self.faction:
            return None
        left, joined = (mid_sentence(state.roster[id]) for id in (old, self.faction))
        text = f"{state.roster[self.character]} left {left} for {joined}"
        return news("defection", 72, text, self.character, self.faction, old)


class CharacterCast(Event, frozen=True, tag="character-cast"):
    """Someone new, first met in a showdown, whose own passage names them."""

    character: int
    name: str

    def apply(self, state: State) -> None:
        state.roster.enter(self.character, CHARACTER, self.name)


class CharacterNoted(Event, frozen=True, tag="character-noted"):
    character: int
    name: str
    note: str

    def passage(self, state: State) -> list[Block]:
        opening = "New character: " if self.character == state.roster.next_id else "Character: "
        return [mechanics(opening, strong(self.name), f", {self.note}" if self.note else "")]

    def apply(self, state: State) -> None:
        state.roster.enter(self.character, CHARACTER, self.name)
        state.world.characters.setdefault(self.character, Character()).note = self.note


def _about_thread(opening: str, text: str) -> list[Block]:
    """Returns a line on a thread, or a private note if the thread has no public words."""
    if public(text):
        return [mechanics(opening, strong(text))]
    return [Note(one_line(opening + text.replace(MARK, "")))]


class ThreadOpened(Event, frozen=True, tag="thread-opened"):
    thread: int
    text: str

    def passage(self, state: State) -> list[Block]:
        return _about_thread("Open thread: ", self.text)

    def apply(self, state: State) -> None:
        state.roster.enter(self.thread, THREAD, self.text)


class Closed(Event, frozen=True, tag="closed"):
    """A thread, a clock or a project is done with."""

    id: int

    def passage(self, state: State) -> list[Block]:
        kind = state.roster.kind_of(self.id).capitalize()
        return _about_thread(f"{kind} closed: ", state.roster[self.id])

    def apply(self, state: State) -> None:
        state.roster.close(self.id)
        state.world.clocks.pop(self.id, None)
        state.world.projects.pop(self.id, None)


class ClockSet(Event, frozen=True, tag="clock-set"):
    clock: int
    name: str
    size: int
    filled: int

    def passage(self, state: State) -> list[Block]:
        full = ": the time has come" if self.filled == self.size else ""
        count = f" ({self.filled} of {self.size}){full}"
        line = mechanics("Clock: ", strong(self.name), " ", pips(self.filled, self.size), count)
        what = state.world.clocks.get(self.clock, Clock(0)).what_happens
        return [line, *story(sentence(capital(what)) if full else "", plain=True)]

    def apply(self, state: State) -> None:
        state.roster.enter(self.clock, CLOCK, self.name)
        clock = state.world.clocks.setdefault(self.clock, Clock(self.size))
        clock.size, clock.filled = self.size, self.filled

    def news(self, state: State) -> News | None:
        text = f"“{self.name}” came to a head"
        return news("clock", 60, text, self.clock) if self.filled == self.size else None


class DeadlineSet(Event, frozen=True, tag="deadline-set"):
    """A clock that ticks at each turn's end. What then happens is private until it does."""

    clock: int
    name: str
    size: int
    what_happens: str

    def passage(self, state: State) -> list[Block]:
        line = mechanics("Deadline: ", strong(self.name), f", in {counted(self.size, 'turn')}.")
        return [line, Note(f"{self.name}: {self.what_happens}")]

    def apply(self, state: State) -> None:
        state.roster.enter(self.clock, CLOCK, self.name)
        state.world.clocks[self.clock] = Clock(self.size, 0, self.what_happens)


class DeadlineMet(Event, frozen=True, tag="deadline-met"):
    clock: int
    text: str

    def passage(self, state: State) -> list[Block]:
        return story(self.text)

    def apply(self, state: State) -> None:
        state.world.clocks[self.clock].what_happens = ""


class Renamed(Event, frozen=True, tag="renamed"):
    id: Id
    name: str
    was: str = ""

    def passage(self, state: State) -> list[Block]:
        return [mechanics(strong(state.roster[self.id]), " is now called ", strong(self.name))]

    def apply(self, state: State) -> None:
        rename_in(state.news[:-1], self.id, state.roster[self.id], self.name)
        state.goals.rename(state.roster[self.id], self.name)
        state.decisions.rename(state.roster[self.id], self.name)
        for hook in state.hooks.recent:
            hook.text = renamed(hook.text, state.roster[self.id], self.name)
        state.roster.entries[self.id].name = self.name
        if self.id in state.world.characters:  # whoever the player names is theirs
            state.protection.invented.discard(self.id)

    def news(self, state: State) -> News | None:
        was = self.was or state.roster[self.id]
        text = f"{was} came to be called {mid_sentence(self.name)}"
        return news("renamed", 30, text, self.id) if was != self.name else None

    def summary(self, state: State) -> Parts:
        return (f"Renamed {self.name}",)


class Merged(Event, frozen=True, tag="merged"):
    old: int
    new: Id

    def passage(self, state: State) -> list[Block]:
        old, new = strong(state.roster.entries[self.old].name), strong(state.roster[self.new])
        return [mechanics(old, " and ", new, " are one and the same.")]

    def apply(self, state: State) -> None:
        rename_in(state.news, self.old, state.roster[self.old], state.roster[self.new])
        state.decisions.rename(state.roster[self.old], state.roster[self.new])
        state.merge(self.old, self.new)
