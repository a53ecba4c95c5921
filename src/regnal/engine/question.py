"""What the player is asked: plain data, and the helpers that go beside it."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Literal

from msgspec import Struct

from regnal.text.rows import Row


class Choice(Struct, frozen=True, omit_defaults=True):
    """A whole legal answer: a button, or something that Tab offers."""

    line: str  # exactly what is typed; "" is Enter
    why: str = ""
    label: str = ""  # where the line does not speak for itself
    group: str = ""  # choices of one group are shown together
    target: str = ""  # the name of what it acts on
    places: tuple[str, ...] = ()  # the names of those that it concerns


class Question(Struct, frozen=True):
    text: str
    how: str = ""  # what to type, and what Enter does
    aside: str = ""  # beside the question: its default, or the odds
    kind: Literal["words", "story", "list", "aim", "argument", "decision"] = "words"
    actor: int | None = None  # whose decision it is
    choices: Sequence[Choice] = ()  # free text may be legal too
    about: Sequence[Row] = ()  # what is at hand; shown when it changes, and in the recap
    details: Sequence[Row] = ()  # shown with `about`, but not in the recap
    so_far: Sequence[Row] = ()  # answers already given, for a player coming back
    endings: Sequence[Choice] = ()  # each may follow a choice's line
    commands: Sequence[str] = ()  # those that are taken as its answer, and are not run
    answered_by: str = ""  # the command that any typed answer is given to
    modifier: int = 0  # to the die, by the arguments so far
    chance: float | None = None  # of success, if a die is about to be rolled


class Suggestion(Struct, frozen=True):
    line: str
    remark: str = ""


class Hints(Struct, frozen=True):
    """What is worked out only if the player wants it."""

    completions: Callable[[], Iterable[Choice]] | None = None  # in place of the choices
    preview: Callable[[str], str] | None = None  # the effect of a line still being typed
    suggest: Callable[[Random], Sequence[Suggestion]] | None = None  # the best first
    bearing: Callable[[str], Sequence[tuple[str, str]]] | None = None  # on an aim: side, argument


NO_HINTS = Hints()


def enter(label: str) -> Choice:
    return Choice("", label=label)


def numbers(low: int, high: int, group: str = "") -> list[Choice]:
    return [Choice(str(number), group=group) for number in range(low, high + 1)]
