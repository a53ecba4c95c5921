"""What the campaign remembers: facts, characters, threads and clocks."""

from regnal.engine.asking import names
from regnal.engine.rulebook import Command, System, events_in
from regnal.engine.rulebook import Section as Section
from regnal.engine.state import State as State
from regnal.systems.world import events, report, steps
from regnal.systems.world.model import CHARACTER, CLOCK, FACTION, THREAD, World
from regnal.text.rows import pips as pips
from regnal.text.rows import quiet as quiet
from regnal.text.rows import row as row

_SUBJECT = names(FACTION, CHARACTER)

SYSTEM = System(
    title="Memory",
    part=World,
    events=events_in(events),
    kinds=[CHARACTER],
    status=report.status,
    dossier=report.dossier,
    report=report.report,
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
        Command(
            "merge A; B",
            "Make two characters or two places one, named B",
            dict.fromkeys("ab", names(*steps.MERGEABLE)),
            step=steps.merge,
        ),
    ],
)
