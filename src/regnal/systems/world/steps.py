from regnal.engine.asking import (
    SKIP,
    SKIPS,
    ask_known,
    ask_new_or_old,
    ask_words,
    choices_of,
    current,
)
from regnal.engine.play import Play
from regnal.engine.question import Question
from regnal.engine.roster import read_name
from regnal.systems.world.events import (
    CharacterNoted,
    Closed,
    Merged,
    Renamed,
    ThreadOpened,
)
from regnal.systems.world.model import (
    CHARACTER,
    CLOCK,
    CONFLICT,
    FACTION,
    PLACE,
    PROJECT,
    THREAD,
    World,
)
from regnal.text.matching import matches
from regnal.text.refusal import Refusal
from regnal.text.words import one_line, quoted

RENAMEABLE = (FACTION, CHARACTER, CONFLICT, PLACE, CLOCK, PROJECT, THREAD)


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
    play.record(
        Closed(ask_known(play, "thread", "Which thread is closed?", THREAD, CLOCK, PROJECT))
    )


def rename(play: Play) -> None:
    roster = play.state.roster

    def read_old(typed: str) -> int:
        # Threads and clocks often mention a faction, and should not make its name doubtful.
        players = roster.ever(FACTION, CHARACTER, CONFLICT, PLACE)
        others = roster.current(CLOCK, PROJECT, THREAD)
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
    new = play.ask("new", Question(f"{roster[old]} is now called?"), read_new)
    play.record(Renamed(old, new, roster[old]))


def merge(play: Play) -> None:
    roster = play.state.roster

    def read_old(typed: str) -> int:
        mergeable = roster.named(roster.current(CHARACTER, PLACE))
        if not matches(typed, mergeable) and matches(typed, roster.named(roster.current(FACTION))):
            raise Refusal("Only people and places can be merged; /retire takes a faction out.")
        return roster.find(typed, CHARACTER, PLACE)

    how = "Any part of the name will do; Tab lists them."
    given_up = Question("Which name is given up?", how, choices=current(play, CHARACTER, PLACE))
    old = play.ask("a", given_up, read_old)
    kind = roster.kind_of(old)
    others = [id for id in roster.current(kind) if id != old]

    def read(typed: str) -> int:
        if roster.whole(typed, kind) == old:
            raise Refusal(f"{roster[old]} is already one {kind}; name the other.")
        return roster.find_among(typed, others, kind)

    question = Question(f"{roster[old]} is the same as?", choices=choices_of(roster, others))
    play.record(Merged(old, play.ask("b", question, read)))
