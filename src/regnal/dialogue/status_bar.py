"""The two lines under the prompt."""

import re

from regnal.dialogue.commands import COMMANDS
from regnal.dialogue.dialogue import Dialogue
from regnal.systems.factions.model import Realm
from regnal.systems.showdown.model import Showdowns
from regnal.systems.world.model import FACTION
from regnal.text.rows import pips
from regnal.text.words import shorten


def standing(dialogue: Dialogue) -> str:
    """The turn, the phase and the tokens."""
    state = dialogue.sitting.state
    realm = state[Realm]
    showdown = ["showdown"] if state[Showdowns].under_way else []
    if not realm.in_turn:
        history = dialogue.sitting.history
        return " · ".join([history.name, f"session {history.session.number}", *showdown])
    spender = realm.turn.spending.faction if realm.turn.spending else None
    holders = [id for id in state.roster.current(FACTION) if realm.factions[id].tokens]
    tokens = "  ".join(
        f"{shorten(state.roster[id], 16)} {pips(realm.factions[id].tokens).text}"
        for id in sorted(holders, key=lambda id: id != spender)
    )
    phase = showdown or [realm.turn.phase]
    return " · ".join([f"Turn {realm.turn.number}", *phase, tokens or "no tokens left"])


def advice(dialogue: Dialogue, typed: str) -> str:
    """What the line being typed would do, or what to type."""
    if (name := re.match(r"/(\w+)", typed)) and (command := COMMANDS.get(name[1].lower())):
        return f"/{command.usage}: {command.help}"
    if typed.startswith("?"):
        return "Odds first, if any: certain, likely, even, unlikely, remote, or 30%."
    question = dialogue.question
    if typed and question.preview and not typed.startswith("/"):
        return question.preview(typed)
    return question.how
