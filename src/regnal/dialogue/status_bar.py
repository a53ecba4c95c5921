"""The two lines under the prompt."""

import re

from regnal.dialogue.commands import COMMANDS
from regnal.dialogue.dialogue import Dialogue
from regnal.systems import RULEBOOK


def position(dialogue: Dialogue) -> str:
    history = dialogue.game.history
    campaign = [] if history.state.stack else [history.name, f"session {history.session.number}"]
    return " · ".join([*campaign, *RULEBOOK.headline(history.state)])


def advice(dialogue: Dialogue, typed: str) -> str:
    """What the line being typed would do, or what to type."""
    if (name := re.match(r"/(\w+)", typed)) and (command := COMMANDS.get(name[1].lower())):
        return f"/{command.usage}: {command.help}"
    if typed.startswith("?"):
        return "Odds first, if any: certain, likely, even, unlikely, remote, very likely, 30%."
    preview = dialogue.hints.preview
    effect = preview(typed) if preview and typed[:1] not in "/" else ""
    return effect or dialogue.question.how
