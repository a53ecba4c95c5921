"""Help with a line that is being typed: what Tab offers, and the status bar."""

import re
from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from regnal.chance.seeds import SeededRandom
from regnal.dialogue.commands import COMMANDS, Handler
from regnal.dialogue.dialogue import Dialogue
from regnal.dialogue.game import Game
from regnal.engine.play import Command, Play
from regnal.engine.question import Choice, Hints, Question
from regnal.events import Event, RuleExplained
from regnal.game.rulebook import RULEBOOK
from regnal.game.status import headline
from regnal.text.private import split_outside_notes
from regnal.text.refusal import Refusal
from regnal.text.words import comparable


def completions(dialogue: Dialogue, typed: str) -> tuple[int, list[Choice]]:
    """Returns how many of the typed characters a choice replaces, and the choices."""
    typed = re.sub(r"(?i)^/stake [^/]*(?=/\w+ )", "", typed)  # a staked command has its own parts
    if re.fullmatch(r"/\w*", typed):
        commands = [Choice(f"/{name}", each.help) for name, each in COMMANDS.items()]
        return len(typed), [each for each in commands if each.line.startswith(typed.lower())]
    typed = re.sub(r"^\?", "/ask ", typed)
    choices: Iterable[Choice] = ()
    if command_line := re.match(r"/(\w+) (.*)", typed):
        command, typed = COMMANDS.get(command_line[1].lower()), command_line[2]
        if command and command.parts:
            choices = offered(dialogue.game, command, typed)
    elif not typed and (ideas := [c for c in dialogue.question.choices if c.group == "idea"]):
        choices = ideas
    else:
        choices = _answers(dialogue.question, dialogue.hints)
    # A fact is offered by its number, and found by its words too.
    words = [(it, f"{it.line} {it.why}" if it.line[:1] == "#" else it.line) for it in choices]
    last = re.split("[;,]", typed)[-1].lstrip(" +-")
    # A number may follow other words, as in `/try progress Vow`.
    is_number = any(each.group == "number" for each, _ in words)
    for piece in (last, last.rpartition(" ")[2]) if is_number else (last,):
        wanted = comparable(piece)
        if found := [choice for choice, text in words if wanted in comparable(text)]:
            break
    return len(piece), sorted(found, key=lambda each: not comparable(each.line).startswith(wanted))


def offered(game: Game, command: Command | Handler, typed: str = "") -> Iterable[Choice]:
    """Returns the choices for the part of a command that is being typed."""
    *given, _ = split_outside_notes(typed, ";", len(command.parts))
    part = command.parts[len(given)]
    game.content.clear_cache()
    if part in command.offers:
        return command.offers[part](game.state, game.content)
    if isinstance(command, Handler) or part in command.optional:
        return ()
    trial = _Trial(RULEBOOK, replace(game.state), game.content, SeededRandom({}, None))
    with suppress(Refusal):
        trial.command(command, ";".join(given))
    return _answers(trial.question, trial.hints)


class _Trial(Play):
    """Goes as far as a step's next question, and changes nothing."""

    def record(self, event: Event) -> None:
        if not isinstance(event, RuleExplained):
            raise Refusal("The command has all that it needs.")


def _answers(question: Question, hints: Hints) -> Iterable[Choice]:
    if hints.completions:
        return hints.completions()
    return [each for each in question.choices if each.line[:1] not in "/"]


def position(dialogue: Dialogue) -> str:
    history, state = dialogue.game.history, dialogue.game.state
    where, *rest = headline(state)
    if state.sheets.hero and not state.realm.in_turn:  # the numbers matter most, if it is cut
        return " · ".join([*rest, where])
    campaign = [] if state.stack else [history.name, f"session {history.session.number}"]
    return " · ".join([*campaign, where, *rest])


def advice(dialogue: Dialogue, typed: str) -> str:
    """Returns what the line being typed would do, or else what to type."""
    if (name := re.match(r"/(\w+)", typed)) and (command := COMMANDS.get(name[1].lower())):
        return f"/{command.usage}: {command.help}"
    if typed.startswith("?"):
        return "Odds first, if any: certain, likely, even, unlikely, remote, very likely, 30%."
    preview = dialogue.hints.preview
    effect = preview(typed) if preview and typed[:1] not in "/" else ""
    return effect or dialogue.question.how
