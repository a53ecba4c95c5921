"""Rolls written into a paragraph, as `{weather}`."""

import re

from regnal.chance.rolling import roll_text
from regnal.engine.play import Play
from regnal.systems.story.settings import STORY_ROLLS
from regnal.text.refusal import Refusal
from regnal.text.rows import quiet, row, warning
from regnal.text.words import shorten

MOST_ROLLS = 50  # in one paragraph
# Notes, code and escapes come first, so that braces within them are passed over.
_ROLL = r"%%.*?%%|```.*?```|`[^`\n]*`|\\.|(?P<roll>\{(?:[^{}\n%]|%(?!%)|\{[^{}\n]*\}){1,500}+\})"


def with_rolls(play: Play, text: str) -> str:
    """What cannot be rolled stays as it was typed."""
    if STORY_ROLLS not in play.state.settings or play.literal:
        return text
    made = 0

    def rolled(found: re.Match[str]) -> str:
        nonlocal made
        if not (what := found["roll"]):
            return found[0]
        made += 1
        try:
            if made > MOST_ROLLS:
                raise Refusal(f"A paragraph may have up to {MOST_ROLLS} rolls.")
            luck = play.luck(f"line {play.state.lines + 1}: story {made} {what[:200]}")
            result = roll_text(what, play.shelf, luck)
        except Refusal as refusal:
            if made <= MOST_ROLLS + 1:
                play.rows.append(warning(f"{shorten(what)} is kept as typed. {refusal}"))
            return what
        play.rows.append(row(quiet(f"{shorten(what)}: "), result, hang=2))
        return result

    return re.sub(_ROLL, rolled, text, flags=re.DOTALL)
