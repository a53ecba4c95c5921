"""Questions that several systems ask in the same way."""

from collections.abc import Iterable, Iterator, Sequence

from regnal.chance.table import Shelf
from regnal.engine.play import Play
from regnal.engine.question import Choice, Question, enter
from regnal.engine.roster import Roster, read_name
from regnal.engine.rulebook import Completions
from regnal.engine.state import Frame, State
from regnal.text.matching import alike
from regnal.text.refusal import Refusal
from regnal.text.rows import Row, Span, quiet, row, strong, warning
from regnal.text.words import one_line

SKIPS = "Enter skips it."
SKIP = (enter("Skip"),)


def choices_of(roster: Roster, ids: Iterable[int]) -> list[Choice]:
    return [Choice(roster[id], roster.kind_of(id)) for id in ids]


def current(play: Play, *kinds: str) -> list[Choice]:
    return choices_of(play.state.roster, play.state.roster.current(*kinds))


def names(*kinds: str) -> Completions:
    """Offers the current things of these kinds."""

    def offer(state: State, _shelf: Shelf) -> Iterable[Choice]:
        return choices_of(state.roster, state.roster.current(*kinds))

    return offer


def ask_known(play: Play, part: str, text: str, *kinds: str) -> int:
    """The id of something that already exists."""
    how = "Any part of the name will do; Tab lists them."
    question = Question(text, how, choices=current(play, *kinds))
    return play.ask(part, question, lambda typed: play.state.roster.find(typed, *kinds))


def ask_new_or_old(play: Play, text: str, kind: str) -> tuple[int, str]:
    name = play.ask("name", Question(text, choices=current(play, kind)), read_name)
    return play.state.roster.new_or_old(name, kind)


def needed(typed: str) -> str:
    if not typed:
        raise Refusal("Some words are needed here; type them, or /cancel.")
    return typed


def ask_words(play: Play, part: str, text: str, how: str = "") -> str:
    """One line of plain text that cannot be skipped."""
    return play.ask(part, Question(text, how), lambda typed: needed(one_line(typed)))


def numbered(options: Iterable[tuple[str, Sequence[str]]]) -> Iterator[Row]:
    """Yields each option's number and label, with its remarks beneath."""
    for number, (label, remarks) in enumerate(options, 1):
        yield row(Span(f"{number}  ", "mark"), strong(label), indent=2, hang=3)
        yield from (row(quiet(each), indent=5) for each in remarks)


def must_be_answered(_play: Play, frame: Frame) -> Frame:
    """For /cancel, where a procedure is due and would only come back."""
    if not frame.answers:
        raise Refusal("This waits for an answer, and Enter gives one; /undo steps back.")
    return Frame(frame.procedure)


def warn_if_alike(play: Play, name: str, kind: str, others: Iterable[int]) -> None:
    """For a name that is about to be entered as new."""
    if other := alike(name, (known for known, _ in play.state.roster.named(others))):
        merge = f"If that is {other}: /merge {name}; {other}"
        play.rows.append(warning(f"{name} is a new {kind}. {merge}"))
