"""The commands that look at a campaign or manage it, and the list of all commands."""

from collections.abc import Callable, Iterable, Mapping
from itertools import islice

from regnal.chance.table import Content
from regnal.dialogue import lists
from regnal.dialogue.dossier import DOSSIER_KINDS, dossier
from regnal.dialogue.fix import correct, fix
from regnal.dialogue.game import Game, Reply
from regnal.dialogue.help import useful_now
from regnal.dialogue.recap import full_status, recap, title
from regnal.engine.play import Command, Completions, Play, Usage, names
from regnal.engine.question import Choice
from regnal.events import PictureChosen, ReminderLeft
from regnal.export.formats import DETAILS, FORMATS, order_from_words
from regnal.game.rulebook import COMMAND_GROUPS
from regnal.state.model import State
from regnal.state.roster import read_name
from regnal.text.matching import nearest
from regnal.text.refusal import Refusal
from regnal.text.rows import BLANK, Row, for_terminal, heading, quiet, row, strong, warning
from regnal.text.words import (
    capital,
    comparable,
    counted,
    number_between,
    one_line,
    quoted,
    shorten,
)

MOST_HITS = 20


def status(game: Game, _: str) -> Reply:
    """Show how everything stands."""
    return Reply([heading(title(game.history))], status=full_status(game.history))


def show_recap(game: Game, _: str) -> Reply:
    """Show the story so far, on one screen."""
    return Reply(recap=recap(game.history, game.question, game.now()))


def search(game: Game, words: str) -> Reply:
    """Search the journal."""
    found = lists.search_results(game.history, words)
    rows = list(islice(found, MOST_HITS))
    if next(found, None):
        command = f"regnal search {game.history.folder.path.name} {one_line(words)}"
        rows.append(row(quiet(f"Those are the newest {MOST_HITS}; `{command}` lists all.")))
    return Reply(rows)


def tables(game: Game, word: str) -> Reply:
    """List what can be rolled, and on which die."""
    content = game.content
    wanted = comparable(word)
    found = [it for it in content.tables() if wanted in comparable(f"{it.name} {it.file}")]
    rows = lists.table_summaries(found) or [row(f"No table matches {quoted(word)}.")]
    return Reply([*rows, *map(warning, content.problems())])


def suggest(game: Game, _: str) -> Reply:
    """Offer a move, or a name or goal for a new faction."""
    if game.hints.suggest is None:
        raise Refusal(
            "/suggest helps when a faction is asked what it attempts, or is being founded."
        )
    suggestions = game.hints.suggest(game.idea_rng)
    if not suggestions:
        raise Refusal("No move seems worth a token now; type an aim of your own, or pass.")
    rows: list[Row] = []
    for each in suggestions:
        rows.append(row(quiet("Or: " if rows else "Suggested: "), each.line))
        rows += [row(quiet(each.remark))] if each.remark else []
    return Reply(rows, prefill=suggestions[0].line)


def rules(game: Game, word: str) -> Reply:
    """Show the rules and rulings."""
    rows = []
    for topic, every in game.content.data("rules", dict[str, list[str]]).items():
        if found := [it for it in every if comparable(word) in comparable(f"{topic} {it}")]:
            rows += [BLANK, heading(capital(topic)), *(row(f"• {it}", hang=2) for it in found)]
    return Reply(rows or [row(f"No rule mentions {quoted(word)}; /rules shows them all.")])


def undo(game: Game, _: str) -> Reply:
    """Take back the last line."""
    line = game.undo()
    options = {each.line: each.label for each in game.question.choices if each.group == "option"}
    words = shorten(options.get(line, line))
    said = f"Took back: {words}" if line else "Took back an empty answer."
    return Reply([row(quiet(said))], prefill=line, rewound=True)


def restore(game: Game, _: str) -> Reply:
    """Put back passages that an editor's save dropped."""
    restored = counted(game.campaign.restore(game.now()), "passage")
    return Reply([row(f"Put back {restored}, at the end of the page.")])


def edit(game: Game, number: str) -> Reply:
    """Open this session's page in your editor, or an earlier one's."""
    last = game.history.session.number
    return Reply(edit=number_between(number or str(last), 1, last, "The session"))


def next_session(game: Game, name: str) -> Reply:
    """Start the next session."""
    return Reply(game.begin_session(name and read_name(name), f"/session {name}".strip()))


def export(game: Game, words: str) -> Reply:
    """Write a post (/export html; chapter), or the whole site."""
    from regnal.export.run import export_to_folder

    result = export_to_folder(game.history, order_from_words(words), game.progress)
    return Reply([*map(warning, result.warnings), row(f"Wrote {result.place}")])


def choose_picture(game: Game, file: str) -> Reply:
    """Use a picture in the campaign's folder as the map. The word off goes back to hexes."""
    from regnal.export.maps.own_picture import read_picture

    def choose(play: Play) -> None:
        play.record(PictureChosen("" if file == "off" else file))
        play.resume()

    if file != "off":
        read_picture(game.history.folder, file)
    game.play(f"/picture {file}", choose, aside=True)
    said = "hexes" if file == "off" else "that picture, with the places that /pin puts on it"
    return Reply([for_terminal(row(quiet(f"The browser and every export show {said}.")))])


def leave(game: Game, note: str) -> Reply:
    """Leave, with a private reminder for next time."""

    def leave_note(play: Play) -> None:
        play.record(ReminderLeft(note))
        play.resume()

    if note:
        game.play(f"/quit {note}", leave_note, aside=True)
    return Reply(quit=True)


class Handler(Usage, frozen=True):
    """A command that looks at the campaign or manages it, rather than playing by its rules."""

    step: Callable[[Game, str], Reply]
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
    advice = f"did you mean /{close}?" if close else "see /help all, or start story with \\."
    raise Refusal(f"There is no command /{shorten(name, 30)}; {advice}")


def show_dossier(game: Game, name: str) -> Reply:
    """Show all that is known of a name, and the scenes that it is in."""
    return Reply(dossier(game.history, name))


def _help(game: Game, topic: str) -> Reply:
    """List what is useful now; /help all lists every command and key."""
    if not topic:
        useful = (COMMANDS[name] for name in useful_now(game.state))
        rows = [row(strong(f"{f'/{it.name}':<11}"), it.help, hang=11) for it in useful]
        more = row(quiet("/help NAME explains a command. /help all lists them all, and the keys."))
        return Reply([heading("Useful now"), *rows, more])
    if topic.lower() != "all":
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


def offer_commands(_state: State, _content: Content) -> Iterable[Choice]:
    return [Choice("all"), *(Choice(name, command.help) for name, command in COMMANDS.items())]


def _offer_formats(_state: State, _content: Content) -> Iterable[Choice]:
    return [Choice(name, format.purpose) for name, format in FORMATS.items()]


_LOOKING = [
    Handler("status", status),
    Handler("recap", show_recap),
    Handler("dossier NAME", show_dossier, "Whose dossier?", {"name": names(*DOSSIER_KINDS)}),
    Handler("search WORDS", search, "Search for what?"),
    Handler("tables [WORD]", tables),
    Handler("suggest", suggest),
    Handler("rules [WORD]", rules),
    Handler("help [COMMAND]", _help, offers={"command": offer_commands}),
]
_MANAGING = [
    Handler("undo", undo),
    Handler("fix OLD; NEW", fix, "Which words, and what should they be? As in: teh; the"),
    Handler("edit [N]", edit),
    Handler("correct OLD; NEW", correct, "Which fact, and what should it say?"),
    Handler("picture FILE", choose_picture, "Which picture in the campaign's folder is your map?"),
    Handler("restore", restore),
    Handler("session [TITLE]", next_session),
    Handler(
        "export FORMAT[; DETAIL; SESSIONS]",
        export,
        f"Export as what: {', '.join(FORMATS)}?",
        {"format": _offer_formats, "detail": lambda _state, _content: map(Choice, DETAILS)},
    ),
    Handler("quit [NOTE]", leave),
]

GROUPS: dict[str, list[Command | Handler]] = {
    **{title: list(commands) for title, commands in COMMAND_GROUPS.items()},
    "Looking": list(_LOOKING),
    "The journal": list(_MANAGING),
}
COMMANDS = {command.name: command for commands in GROUPS.values() for command in commands}
_SYNONYMS = {"exit": "quit", "save": "quit", "back": "undo", "pass": "next"}
