from regnal.engine.asking import must_be_answered
from regnal.engine.rulebook import TURN_ENDED, Command, Procedure, System, events_in
from regnal.systems.world import changes, clocks, events, facts, report, steps
from regnal.systems.world.model import CHARACTER, PROJECT, World

SYSTEM = System(
    title="Memory",
    parts=[World],
    events=events_in(events, changes),
    kinds=[CHARACTER, PROJECT],
    status=report.status,
    dossier=report.dossier,
    report=report.report,
    hooks={TURN_ENDED: clocks.tick_deadlines},
    due=lambda state: clocks.DEADLINE_MET if clocks.fallen_deadlines(state) else None,
    procedures={clocks.DEADLINE_MET: Procedure(clocks.meet_deadline, must_be_answered)},
    commands=[
        Command(
            "fact NAME; TEXT",
            "Record something lasting, to argue with later",
            facts.recording(None),
        ),
        Command(
            "strength NAME; TEXT",
            "Record a fact that helps, or mark a known one so",
            facts.recording("+"),
        ),
        Command(
            "weakness NAME; TEXT",
            "Record a fact that hinders, or mark a known one so",
            facts.recording("-"),
        ),
        Command(
            "secret NAME; TEXT",
            "Record a fact that no export holds until it is revealed",
            facts.keep_secret,
        ),
        Command("reveal NAME; TEXT", "Make a secret known, from this turn on", facts.reveal),
        Command("forget NAME; TEXT", "Strike a fact; its history is kept", facts.forget),
        Command("character NAME; NOTE", "Note who someone is", steps.note_character),
        Command(
            "join CHARACTER; FACTION",
            "Make someone a member, whose facts count for the faction",
            facts.join,
        ),
        Command("thread TEXT", "Open a question to come back to", steps.open_thread),
        Command("close THREAD", "Close a thread, or put a clock or a project away", steps.close),
        Command("clock NAME; SIZE", "Start a progress clock, or resize one", clocks.set_clock),
        Command(
            "project FACTION; NAME; SIZE",
            "Start a faction's clock, which becomes a strength once full",
            clocks.set_project,
        ),
        Command(
            "tick CLOCK[; N]",
            "Advance a clock or a project; a negative N winds it back",
            clocks.tick,
        ),
        Command(
            "deadline NAME; TURNS; WHAT",
            "Start a clock that ticks at each turn's end, and then tells WHAT",
            clocks.set_deadline,
        ),
        Command("rename OLD; NEW", "Rename anything; its history follows", steps.rename),
        Command("merge A; B", "Make two characters or two places one, named B", steps.merge),
    ],
)
