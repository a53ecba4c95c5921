from collections.abc import Iterable

from regnal.chance.table import Shelf
from regnal.engine.asking import (
    SKIP,
    SKIPS,
    ask_known,
    ask_new_or_old,
    ask_words,
    choices_of,
    current,
    needed,
)
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question
from regnal.engine.roster import read_name
from regnal.engine.state import State
from regnal.systems.world.events import (
    CharacterNoted,
    ClockSet,
    Closed,
    FactRecorded,
    FactStruck,
    Merged,
    Renamed,
    ThreadOpened,
)
from regnal.systems.world.model import CHARACTER, CLOCK, CONFLICT, FACTION, THREAD, Clock, World
from regnal.text.matching import matches, name_key, pick
from regnal.text.refusal import Refusal
from regnal.text.words import number_between, one_line, quoted

LARGEST_CLOCK = 100
_SIZES = [Choice(size) for size in ("4", "6", "8", "10")]
MERGEABLE = (CHARACTER,)
RENAMEABLE = (FACTION, CHARACTER, CONFLICT, CLOCK, THREAD)


def record_fact(play: Play) -> None:
    world = play.state[World]
    about = ask_known(play, "name", "Whom is the fact about?", FACTION, CHARACTER)
    name = play.state.roster[about]

    def read(typed: str) -> str:
        text = needed(one_line(typed))
        if any(name_key(fact.text) == name_key(text) for fact in world.facts_about([about])):
            raise Refusal(f"That is already a fact about {name}; /facts lists them.")
        return text

    question = Question(f"What is now true of {name}?", "It will be offered as an argument.")
    play.record(FactRecorded(world.facts_ever + 1, about, play.ask("text", question, read)))


def offer_facts(state: State, _shelf: Shelf) -> Iterable[Choice]:
    return [Choice(fact.text, state.roster[fact.about]) for fact in state[World].facts.values()]


def forget(play: Play) -> None:
    about = ask_known(play, "name", "Whom is the fact about?", FACTION, CHARACTER)
    name = play.state.roster[about]
    facts = [(fact.text, fact.id) for fact in play.state[World].facts_about([about])]
    question = Question(
        f"What is no longer true of {name}?",
        "Any part of the fact will do; Tab lists them.",
        choices=[Choice(text) for text, _ in facts],
    )
    fact = play.ask("text", question, lambda typed: pick(typed, facts, f"fact about {name}"))
    play.record(FactStruck(fact))


def note_character(play: Play) -> None:
    id, name = ask_new_or_old(play, "What is the character called?", CHARACTER)
    note = play.ask("note", Question(f"Who is {name}?", SKIPS, choices=SKIP), one_line)
    play.record(CharacterNoted(id, name, note or play.state[World].character(id).note))


def open_thread(play: Play) -> None:
    roster = play.state.roster
    text = ask_words(play, "text", "What is left open?", "A question to come back to.")
    known = roster.whole(text, THREAD)
    if known and roster.is_current(known):
        raise Refusal(f"{quoted(text)} is already an open thread; /close ends it.")
    play.record(ThreadOpened(known or roster.next_id, text))


def close(play: Play) -> None:
    play.record(Closed(ask_known(play, "thread", "Which thread is closed?", THREAD, CLOCK)))


def set_clock(play: Play) -> None:
    id, name = ask_new_or_old(play, "What does the clock count towards?", CLOCK)
    clock = play.state[World].clocks.get(id, Clock(size=6))
    size = play.ask(
        "size",
        Question("How many segments?", aside=f"Enter: {clock.size}", choices=_SIZES),
        lambda typed: number_between(typed or str(clock.size), 1, LARGEST_CLOCK, "A clock's size"),
    )
    play.record(ClockSet(id, name, size, min(size, clock.filled)))


def tick(play: Play) -> None:
    id = ask_known(play, "clock", "Which clock?", CLOCK)
    name, clock = play.state.roster[id], play.state[World].clocks[id]
    ticks = number_between(play.given("n") or "1", -LARGEST_CLOCK, LARGEST_CLOCK, "The ticks")
    filled = max(0, min(clock.size, clock.filled + ticks))
    if filled == clock.filled:
        raise Refusal(f"{name} would stay at {filled} of {clock.size}; /close puts a clock away.")
    play.record(ClockSet(id, name, clock.size, filled))


def rename(play: Play) -> None:
    roster = play.state.roster

    def read_old(typed: str) -> int:
        # Threads and clocks often mention a faction, and should not make its name doubtful.
        players = roster.ever(FACTION, CHARACTER, CONFLICT)
        others = roster.current(CLOCK, THREAD)
        exact = roster.whole(typed, *RENAMEABLE)
        among = players if matches(typed, roster.named(players)) else players + others
        return exact or roster.find_among(typed, among, FACTION, CHARACTER, CONFLICT)

    def read_new(typed: str) -> str:
        name = read_name(typed)
        taken = roster.whole(name, *RENAMEABLE)
        if taken not in (None, old):
            raise Refusal(f"There is already something called {name}; choose another name.")
        return name

    question = Question("What is renamed?", choices=current(play, *RENAMEABLE))
    old: int = play.ask("old", question, read_old)
    play.record(Renamed(old, play.ask("new", Question(f"{roster[old]} is now called?"), read_new)))


def merge(play: Play) -> None:
    roster = play.state.roster
    old = ask_known(play, "a", "Which name is given up?", *MERGEABLE)
    kind = roster.kind_of(old)
    others = [id for id in roster.current(kind) if id != old]

    def read(typed: str) -> int:
        if roster.whole(typed, kind) == old:
            raise Refusal(f"{roster[old]} is already one {kind}; name the other.")
        return roster.find_among(typed, others, kind)

    question = Question(f"{roster[old]} is the same as?", choices=choices_of(roster, others))
    play.record(Merged(old, play.ask("b", question, read)))
