"""What the campaign remembers: facts, secrets, characters, threads, clocks and projects."""

from regnal.engine.asking import names
from regnal.engine.rulebook import Command, System, events_in
from regnal.engine.rulebook import Section as Section
from regnal.engine.state import State as State
from regnal.systems.world import changes, clocks, events, facts, report, steps
from regnal.systems.world.model import CHARACTER, CLOCK, FACTION, PROJECT, SUBJECTS, THREAD, World
from regnal.text.rows import pips as pips
from regnal.text.rows import quiet as quiet
from regnal.text.rows import row as row

_SUBJECT = names(*SUBJECTS)

SYSTEM = System(
    title="Memory",
    part=World,
    events=events_in(events, changes),
    kinds=[CHARACTER, PROJECT],
    status=report.status,
    dossier=report.dossier,
    report=report.report,
    commands=[
        Command(
            "fact NAME; TEXT",
            "Record something lasting, to argue with later",
            {"name": _SUBJECT},
            step=facts.recording(None),
        ),
        Command(
            "strength NAME; TEXT",
            "Record a fact that helps, or mark a known one so",
            {"name": _SUBJECT, "text": facts.offer_facts},
            step=facts.recording("+"),
        ),
        Command(
            "weakness NAME; TEXT",
            "Record a fact that hinders, or mark a known one so",
            {"name": _SUBJECT, "text": facts.offer_facts},
            step=facts.recording("-"),
        ),
        Command(
            "secret NAME; TEXT",
            "Record a fact that no export holds until it is revealed",
            {"name": _SUBJECT},
            step=facts.keep_secret,
        ),
        Command(
            "reveal NAME; TEXT",
            "Make a secret known, from this turn on",
            {"name": _SUBJECT, "text": facts.offer_secrets},
            step=facts.reveal,
        ),
        Command(
            "forget NAME; TEXT",
            "Strike a fact; its history is kept",
            {"name": _SUBJECT, "text": facts.offer_facts},
            step=facts.forget,
        ),
        Command(
            "character NAME; NOTE",
            "Note who someone is",
            {"name": names(CHARACTER)},
            step=steps.note_character,
        ),
        Command(
            "join CHARACTER; FACTION",
            "Make someone a member, whose facts count for the faction",
            {"character": names(CHARACTER), "faction": names(FACTION)},
            step=facts.join,
        ),
        Command("thread TEXT", "Open a question to come back to", step=steps.open_thread),
        Command(
            "close THREAD",
            "Close a thread, or put a clock or a project away",
            {"thread": names(THREAD, CLOCK, PROJECT)},
            step=steps.close,
        ),
        Command(
            "clock NAME; SIZE",
            "Start a progress clock, or resize one",
            {"name": names(CLOCK)},
            step=clocks.set_clock,
        ),
        Command(
            "project FACTION; NAME; SIZE",
            "Start a faction's clock, which becomes a strength once full",
            {"faction": names(FACTION), "name": names(PROJECT)},
            step=clocks.set_project,
        ),
        Command(
            "tick CLOCK[; N]",
            "Advance a clock or a project; a negative N winds it back",
            {"clock": names(CLOCK, PROJECT)},
            step=clocks.tick,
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
