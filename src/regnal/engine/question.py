from collections.abc import Callable, Iterable, Sequence
from random import Random

from msgspec import Struct

from regnal.text.rows import Row


class Choice(Struct, frozen=True):
    """Something that Tab can offer."""

    text: str
    help: str = ""


class Suggestion(Struct, frozen=True):
    line: str
    remark: str = ""


class Question(Struct, frozen=True):
    text: str
    how: str = ""  # what to type, and what Enter does
    aside: str = ""  # beside the question: its default, or the odds
    about: Sequence[Row] = ()  # what is at hand; shown when it changes, and in the recap
    details: Sequence[Row] = ()  # shown with `about`, but not in the recap
    so_far: Sequence[Row] = ()  # answers already given, for a player coming back
    choices: Callable[[], Iterable[Choice]] | None = None
    preview: Callable[[str], str] | None = None  # the effect of a line still being typed
    suggest: Callable[[Random], Suggestion] | None = None
    wants_story: bool = False
