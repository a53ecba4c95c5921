"""Questions that several systems ask in the same way."""

from collections.abc import Callable, Iterable

from regnal.chance.table import Shelf
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question
from regnal.engine.rulebook import Offer
from regnal.engine.state import State
from regnal.text.refusal import Refusal
from regnal.text.words import one_line

SKIPS = "Enter skips it."


def names(*kinds: str) -> Offer:
    """Offers the current things of these kinds."""

    def offer(state: State, _shelf: Shelf) -> Iterable[Choice]:
        roster = state.roster
        return [Choice(roster[id], roster.kind_of(id)) for id in roster.current(*kinds)]

    return offer


def offering(play: Play, offer: Offer) -> Callable[[], Iterable[Choice]]:
    return lambda: offer(play.state, play.shelf)


def ask_known(play: Play, part: str, text: str, *kinds: str) -> int:
    """The id of something that already exists."""
    question = Question(
        text, "Any part of the name will do; Tab lists them.", choices=offering(play, names(*kinds))
    )
    return play.ask(part, question, lambda typed: play.state.roster.find(typed, *kinds))


def needed(typed: str) -> str:
    if not typed:
        raise Refusal("Some words are needed here; type them, or /cancel.")
    return typed


def ask_words(play: Play, part: str, text: str, how: str = "") -> str:
    """One line of plain text that cannot be skipped."""
    return play.ask(part, Question(text, how), lambda typed: needed(one_line(typed)))
