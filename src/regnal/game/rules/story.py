"""Commands for the story, notes and settings, and rolls written into a paragraph."""

import re

from regnal.chance.rolls import roll_text
from regnal.engine.play import Play, ask_words, needed
from regnal.engine.question import Choice, Question
from regnal.events import NoteTaken, SceneOpened, SessionTitled, SettingChanged, Starred, StoryTold
from regnal.state.model import MOVES, SETTINGS, STORY_ROLLS, Frame
from regnal.state.news import last_thing
from regnal.state.roster import read_name
from regnal.text.matching import pick
from regnal.text.refusal import Refusal
from regnal.text.rows import quiet, row, warning
from regnal.text.words import quoted, shorten

OPEN_QUESTION = Question(
    "",
    "Write your story, or: /turn, /showdown, ? a question, /help. Tab: an event.",
    kind="story",
    choices=[
        Choice("/turn", label="Begin a faction turn"),
        Choice("/showdown", label="Call a showdown"),
        Choice("/event", "something that happens", "Roll an event", "idea"),
    ],
)
MOST_ROLLS = 50  # in one paragraph
# Notes, code and escapes come first, so that braces within them are passed over.
_ROLL = r"%%.*?%%|```.*?```|`[^`\n]*`|\\.|(?P<roll>\{(?:[^{}\n%]|%(?!%)|\{[^{}\n]*\}){1,500}+\})"


def tell_story(play: Play, question: Question) -> str:
    if text := play.listen(question):
        play.record(StoryTold(text))
    return text


def say(play: Play) -> None:
    """Write story, at any question."""
    text = play.ask("text", Question("What happens?", kind="story"), needed)
    play.record(StoryTold(text))


def note(play: Play) -> None:
    """Write a private note, never exported."""
    question = Question("What is the note?", "It stays out of every export.")
    play.record(NoteTaken(play.ask("text", question, needed)))


def scene(play: Play) -> None:
    """Start a scene under a heading."""
    play.record(SceneOpened(ask_words(play, "title", "What is the scene called?")))


def title(play: Play) -> None:
    """Name this session."""
    title = play.ask("title", Question("What is this session called?"), read_name)
    play.record(SessionTitled(title))
    play.tell(f"This session is now called {quoted(title)}.")


def star(play: Play) -> None:
    """Mark the last thing that happened as one that matters."""
    if not play.state.news:
        raise Refusal("Nothing has happened yet, so there is nothing to star.")
    roll, line = play.state.told
    roll = roll if line == play.state.lines else ""
    last = last_thing(play.state.news, roll)
    play.record(Starred(not last.starred, roll))
    play.tell(f"{'★ Starred' if last.starred else 'No longer starred'}: {last.news.text}")


def change_setting(play: Play) -> None:
    """Switch own-dice, carry-over, free-tokens, moves or story-rolls."""
    choices = [
        Choice(f"{name} {'off' if name in play.state.settings else 'on'}", effect)
        for name, effect in SETTINGS.items()
    ]
    question = Question("Which setting?", f"One of {', '.join(SETTINGS)}.", choices=choices)
    setting, switch = play.ask("name", question, _read_setting)
    if switch is None:
        question = Question(f"{setting}: on or off?", choices=[Choice("on"), Choice("off")])
        switch = play.ask("on|off", question, _read_switch)
    play.record(SettingChanged(setting, switch))


def turn_on_moves(play: Play) -> None:
    if not play.state.has_board:
        play.record(SettingChanged(MOVES, on=True))
        play.tell('An aim such as "Seize Greyford" now changes the board; /rules moves tells how.')


def _read_setting(typed: str) -> tuple[str, bool | None]:
    words = typed.lower().split()
    has_switch = len(words) > 1 and words[-1] in ("on", "off")
    switch = _read_switch(words.pop()) if has_switch else None
    return pick("-".join(words), ((name, name) for name in SETTINGS), "setting"), switch


def _read_switch(typed: str) -> bool:
    if typed.lower() not in ("on", "off"):
        raise Refusal(f"A setting is on or off, not {quoted(typed)}.")
    return typed.lower() == "on"


def cancel(play: Play) -> None:
    """Drop a half-given answer, or the showdown."""
    if not play.interrupted:
        raise Refusal("There is nothing to cancel; /undo takes back the last line.")
    *beneath, waiting, own = play.state.stack
    abandon = play.rulebook.procedures[waiting.procedure].cancel
    left: Frame | None = abandon(play, waiting) if abandon else None
    play.state.stack = (*beneath, left, own) if left else (*beneath, own)
    if not play.events:
        play.tell("Cancelled.")


def with_rolls(play: Play, text: str) -> str:
    """Returns the text with each `{table}` rolled. What cannot be rolled stays as typed."""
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
            rng = play.random(f"line {play.state.lines + 1}: story {made} {what[:200]}")
            result, workings = roll_text(what, play.content, rng)
        except Refusal as refusal:
            if made <= MOST_ROLLS + 1:
                play.rows.append(warning(f"{shorten(what)} is kept as typed. {refusal}"))
            return what
        dice = quiet(f" ({shorten('; '.join(workings), 200)})" if workings else "")
        play.rows.append(row(quiet(f"{shorten(what)}: "), result, dice, hang=2))
        return result

    return re.sub(_ROLL, rolled, text, flags=re.DOTALL)
