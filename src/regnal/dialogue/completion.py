"""What Tab offers for a line so far."""

import re
from collections.abc import Iterable

from regnal.dialogue.commands import COMMANDS
from regnal.dialogue.dialogue import Dialogue
from regnal.engine.question import Choice
from regnal.text.words import comparable


def completions(dialogue: Dialogue, typed: str) -> tuple[int, list[Choice]]:
    """How many of the typed characters a choice replaces, and the choices."""
    if re.fullmatch(r"/\w*", typed):
        commands = [Choice(f"/{name}", each.help) for name, each in COMMANDS.items()]
        return len(typed), [each for each in commands if each.line.startswith(typed.lower())]
    typed = re.sub(r"^\?", "/ask ", typed)
    choices: Iterable[Choice] = ()
    if command_line := re.match(r"/(\w+) (.*)", typed):
        command, typed = COMMANDS.get(command_line[1].lower()), command_line[2]
        if command and command.parts:
            part = command.parts[min(typed.count(";"), len(command.parts) - 1)]
            if offer := command.offers.get(part):
                dialogue.game.shelf.look_again()
                choices = offer(dialogue.game.state, dialogue.game.shelf)
    elif not typed and (ideas := [c for c in dialogue.question.choices if c.group == "idea"]):
        choices = ideas
    elif dialogue.hints.completions:
        choices = dialogue.hints.completions()
    else:
        choices = [each for each in dialogue.question.choices if each.line[:1] not in "/"]
    piece = re.split("[;,]", typed)[-1].lstrip(" +-")
    wanted = comparable(piece)
    # A fact is offered by its number, and found by its words too.
    found = [
        each
        for each in choices
        if wanted in comparable(f"{each.line} {each.why}" if each.line[:1] == "#" else each.line)
    ]
    return len(piece), sorted(found, key=lambda each: not comparable(each.line).startswith(wanted))
