"""Finds the facts and names that an edit has changed, and offers to correct the record too."""

import re
from collections.abc import Iterator

from regnal.engine.question import Choice
from regnal.export.published.align import in_place_of
from regnal.journal.search import bare
from regnal.state.model import Fact, State
from regnal.text.passage import MECHANICS_MARK
from regnal.text.private import MARK
from regnal.text.words import capital
from regnal.web.view import names_in_text

_LONGEST = 5000  # characters; comparing takes the square of that


def corrections(state: State, before: str, after: str) -> Iterator[Choice]:
    """Yields a command to correct each name, fact, goal or note that the edit has changed."""
    old, new, names = bare(before), bare(after), names_in_text(state.roster)
    is_story = not old.startswith((f"> {MECHANICS_MARK}", MARK))

    def changed(words: str) -> str | None:
        """Returns what the words have become. In story, more words beside them are no change."""
        if not _has(old, words) or (is_story and _has(new, words)) or len(old + new) > _LONGEST:
            return None
        now = in_place_of(words, old, new)
        return None if now.rstrip(".") == words.rstrip(".") else now

    renamed: set[str] = set()
    for words in sorted(names, key=len, reverse=True):
        now, name = changed(words) or "", names[words]
        is_name = re.fullmatch(r"\w[^.:;!?]*", now) and len(now.split()) <= len(words.split()) + 1
        if is_name and not now.islower() and now not in names and name not in renamed:
            renamed.add(name)
            whole = re.sub(f"(?i){re.escape(words)}", now.replace("\\", r"\\"), name, count=1)
            whole = capital(whole) if name[0].isupper() else whole
            yield Choice(f"/rename {name}; {whole}", label=f"Rename {name} to {whole}")
    for about, holder, field in state.texts():
        if (text := getattr(holder, field)) and (corrected := changed(text)):
            yield Choice(f"/correct {text}; {corrected}", f"It was: {text}", f"Record: {corrected}")
        elif isinstance(holder, Fact) and not is_story and _has(old, text) and not new:
            yield Choice(f"/forget {state.roster[about]}; {text}", label=f"Strike: {text}")


def _has(text: str, words: str) -> bool:
    return words in text and bool(re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text))
