"""Every command, for dispatch, help, completion and the manual."""

from collections.abc import Callable, Iterable, Mapping

from regnal.chance.table import Shelf
from regnal.dialogue import handlers
from regnal.dialogue.game import Game
from regnal.dialogue.reply import Reply
from regnal.engine.asking import names
from regnal.engine.question import Choice
from regnal.engine.rulebook import Command, Completions, Usage
from regnal.engine.state import State
from regnal.export.formats import DETAILS, FORMATS
from regnal.systems import RULEBOOK
from regnal.text.matching import nearest
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, heading, quiet, row, strong
from regnal.text.words import shorten


class Handler(Usage, frozen=True):
    """A command that looks at the campaign or manages it, rather than playing by its rules."""

    run: Callable[[Game, str], Reply]
    asks: str = ""  # if it cannot do without its argument
    offers: Mapping[str, Completions] = {}


LINES = {
    "text": "Answers the question; in open play it is story",
    "? likely Is it raining?": "Asks the oracle",
    "\\/text": "Text, even if it starts with / or ?",
    "// text": "A comment, ignored",
}


def find_command(name: str) -> Command | Handler:
    if name.lower() in COMMANDS:
        return COMMANDS[name.lower()]
    close = _SYNONYMS.get(name.lower()) or nearest(name, COMMANDS)
    advice = f"did you mean /{close}?" if close else "see /help, or start story with \\."
    raise Refusal(f"There is no command /{shorten(name, 30)}; {advice}")


def _help(_game: Game, topic: str) -> Reply:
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
    rows += [BLANK, *(row(f"{line:<25}", quiet(use), hang=25) for line, use in LINES.items())]
    return Reply([heading("Commands (/help NAME explains one)"), *rows], keys=True)


def offer_commands(_state: State, _shelf: Shelf) -> Iterable[Choice]:
    return [Choice(name, command.help) for name, command in COMMANDS.items()]


def _offer_formats(_state: State, _shelf: Shelf) -> Iterable[Choice]:
    return [Choice(name, format.purpose) for name, format in FORMATS.items()]


_LOOKING = [
    Handler("status", "How everything stands", handlers.status),
    Handler("recap", "The story so far, on one screen", handlers.show_recap),
    Handler(
        "dossier NAME",
        "The history of a faction, character or conflict",
        handlers.show_dossier,
        "Whose dossier?",
        {"name": names(*RULEBOOK.kinds)},
    ),
    Handler("search WORDS", "Search the journal", handlers.search, "Search for what?"),
    Handler("tables [WORD]", "What can be rolled, and on which die", handlers.tables),
    Handler("suggest", "Offer a move, or a name or goal for a new faction", handlers.suggest),
    Handler("rules [WORD]", "The rules and rulings", handlers.rules),
    Handler("help [COMMAND]", "Commands and keys", _help, offers={"command": offer_commands}),
]
_MANAGING = [
    Handler("undo", "Take back the last line", handlers.undo),
    Handler(
        "fix OLD; NEW",
        "Mend the last place where some words stand",
        handlers.fix,
        "Which words, and what should they be? As in: teh; the",
    ),
    Handler("edit", "Open the journal in your editor", handlers.edit),
    Handler("restore", "Put back passages that an editor's save dropped", handlers.restore),
    Handler("session [TITLE]", "Start the next session", handlers.next_session),
    Handler(
        "export FORMAT[; DETAIL; SESSIONS]",
        "Write a post (/export html; chapter), or the whole site",
        handlers.export,
        f"Export as what: {', '.join(FORMATS)}?",
        {"format": _offer_formats, "detail": lambda _state, _shelf: map(Choice, DETAILS)},
    ),
    Handler("quit [NOTE]", "Leave, with a private reminder for next time", handlers.leave),
]

GROUPS: dict[str, list[Command | Handler]] = {
    **{system.title: list(system.commands) for system in RULEBOOK.systems},
    "Looking": list(_LOOKING),
    "The journal": list(_MANAGING),
}
COMMANDS = {command.name: command for commands in GROUPS.values() for command in commands}
_SYNONYMS = {"exit": "quit", "save": "quit", "back": "undo", "pass": "next"}
