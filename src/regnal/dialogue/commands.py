"""Every command, for dispatch, help, completion and the manual."""

from collections.abc import Callable, Iterable

from regnal.chance.table import Shelf
from regnal.dialogue import desk
from regnal.dialogue.reply import Reply
from regnal.dialogue.sitting import Sitting
from regnal.engine.asking import names
from regnal.engine.question import Choice
from regnal.engine.rulebook import Command, Usage
from regnal.engine.state import State
from regnal.export.formats import FORMATS
from regnal.systems import RULEBOOK
from regnal.systems.world.model import CHARACTER, CONFLICT, FACTION
from regnal.text.matching import nearest
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, heading, quiet, row, strong
from regnal.text.words import shorten


class DeskCommand(Usage, frozen=True, kw_only=True):
    """A command that looks at the campaign or manages it, rather than playing by its rules."""

    run: Callable[[Sitting, str], Reply]
    asks: str = ""  # if it cannot do without its argument


LINES = {
    "text": "Answers the question; in open play it is story",
    "? likely Is it raining?": "Asks the oracle",
    "\\/text": "Text, even if it starts with / or ?",
    "// text": "A comment, ignored",
}
KEYS = {
    "Tab": "Completes commands, names, tables and facts",
    "Up, Down, Ctrl-R": "Earlier lines, from any sitting",
    "Alt-Enter": "Starts a new line in the same answer",
    "Ctrl-O": "Writes this answer in your editor",
    "Ctrl-C": "Clears the line, and keeps it in history",
    "Ctrl-D": "Quits; everything is already saved",
}


def find_command(name: str) -> Command | DeskCommand:
    if name.lower() in COMMANDS:
        return COMMANDS[name.lower()]
    close = _SYNONYMS.get(name.lower()) or nearest(name, COMMANDS)
    advice = f"did you mean /{close}?" if close else "see /help, or start story with \\."
    raise Refusal(f"There is no command /{shorten(name, 30)}; {advice}")


def _help(_sitting: Sitting, topic: str) -> Reply:
    if topic:
        command = find_command(topic.removeprefix("/"))
        rows = [row(strong(f"/{command.usage}")), row(f"{command.help}.", indent=2)]
        if len(command.parts) > len(command.optional):
            rows.append(row(quiet("Whatever you leave out is asked for."), indent=2))
        return Reply(rows)
    rows = [
        row(strong(f"{title:<15}"), " ".join(f"/{each.name}" for each in commands), hang=15)
        for title, commands in GROUPS.items()
    ]
    for table in (LINES, KEYS):
        rows += [BLANK, *(row(f"{key:<25}", quiet(use), hang=25) for key, use in table.items())]
    return Reply([heading("Commands (/help NAME explains one)"), *rows])


def offer_commands(_state: State, _shelf: Shelf) -> Iterable[Choice]:
    return [Choice(name, command.help) for name, command in COMMANDS.items()]


def _offer_formats(_state: State, _shelf: Shelf) -> Iterable[Choice]:
    return [Choice(name, purpose) for name, purpose in FORMATS.items()]


_LOOKING = [
    DeskCommand("status", "How everything stands", run=desk.status),
    DeskCommand("recap", "The story so far, on one screen", run=desk.show_recap),
    DeskCommand("facts", "Every fact that can be argued now", run=desk.facts),
    DeskCommand(
        "dossier NAME",
        "The history of a faction, character or conflict",
        {"name": names(FACTION, CHARACTER, CONFLICT)},
        run=desk.show_dossier,
        asks="Whose dossier?",
    ),
    DeskCommand("search WORDS", "Search the journal", run=desk.search, asks="Search for what?"),
    DeskCommand("tables [WORD]", "What can be rolled, and on which die", run=desk.tables),
    DeskCommand("suggest", "Offer a move, or a name or goal for a new faction", run=desk.suggest),
    DeskCommand("rules [WORD]", "The rules and rulings", run=desk.rules),
    DeskCommand("help [COMMAND]", "Commands and keys", {"command": offer_commands}, run=_help),
]
_MANAGING = [
    DeskCommand("undo", "Take back the last line", run=desk.undo),
    DeskCommand("edit", "Open the journal in your editor", run=desk.edit),
    DeskCommand("restore", "Put back passages that an editor's save dropped", run=desk.restore),
    DeskCommand("session [TITLE]", "Start the next session", run=desk.next_session),
    DeskCommand(
        "export FORMAT[; DETAIL; SESSIONS]",
        "Write a post, or the whole site",
        {"format": _offer_formats},
        run=desk.export,
        asks=f"Export as what: {', '.join(FORMATS)}?",
    ),
    DeskCommand("quit [NOTE]", "Leave, with a private reminder for next time", run=desk.leave),
]

GROUPS: dict[str, list[Command | DeskCommand]] = {
    **{system.title: list(system.commands) for system in RULEBOOK.systems},
    "Looking": list(_LOOKING),
    "The journal": list(_MANAGING),
}
COMMANDS = {command.name: command for commands in GROUPS.values() for command in commands}
_SYNONYMS = {"exit": "quit", "save": "quit", "back": "undo", "pass": "next", "oracle": "ask"}
