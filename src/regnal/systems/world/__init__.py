"""What the campaign remembers: facts, characters, threads and clocks."""

from regnal.engine.asking import names
from regnal.engine.rulebook import Command, Section, System, events_in
from regnal.engine.state import State
from regnal.systems.world import events, steps
from regnal.systems.world.model import CHARACTER, CLOCK, FACTION, THREAD, World
from regnal.text.rows import pips, quiet, row


def _status(state: State) -> list[Section]:
    roster, world = state.roster, state[World]
    clocks = [
        row(roster[id], " ", pips(clock.filled, clock.size)) for id, clock in world.clocks.items()
    ]
    threads = [row(roster[id]) for id in reversed(roster.current(THREAD))]
    characters = []
    for id in reversed(roster.current(CHARACTER)):
        about = [world.notes.get(id, ""), *(fact.text for fact in world.facts_about([id]))]
        if any(about):
            characters.append(row(roster[id], quiet(f": {'; '.join(filter(None, about))}")))
    return [Section("Threads", threads), Section("Clocks", clocks), Section("People", characters)]


_SUBJECT = names(FACTION, CHARACTER)

SYSTEM = System(
    title="Memory",
    part=World,
    events=events_in(events),
    status=_status,
    commands=[
        Command(
            "fact NAME; TEXT",
            "Record something lasting, to argue with later",
            {"name": _SUBJECT},
            step=steps.record_fact,
        ),
        Command(
            "forget NAME; TEXT",
            "Strike a fact; its history is kept",
            {"name": _SUBJECT, "text": steps.offer_facts},
            step=steps.forget,
        ),
        Command(
            "character NAME; NOTE",
            "Note who someone is",
            {"name": names(CHARACTER)},
            step=steps.note_character,
        ),
        Command("thread TEXT", "Open a question to come back to", step=steps.open_thread),
        Command(
            "close THREAD",
            "Close a thread, or put a clock away",
            {"thread": names(THREAD, CLOCK)},
            step=steps.close,
        ),
        Command(
            "clock NAME; SIZE",
            "Start a progress clock, or resize one",
            {"name": names(CLOCK)},
            step=steps.set_clock,
        ),
        Command(
            "tick CLOCK[; N]",
            "Advance a clock; a negative N winds it back",
            {"clock": names(CLOCK)},
            step=steps.tick,
        ),
        Command(
            "rename OLD; NEW",
            "Rename anything; its history follows",
            {"old": names(*steps.RENAMEABLE)},
            step=steps.rename,
        ),
    ],
)
