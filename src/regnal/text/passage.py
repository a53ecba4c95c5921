"""What an event has to say, once, for both the journal and the screen."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from regnal.text.rows import BLANK, Parts, Row, Span, heading, quiet, row

MECHANICS_MARK = "◆"


class Heading(Struct, frozen=True):
    level: int
    text: str
    on_screen: bool = True


class Story(Struct, frozen=True):
    """The player's own Markdown."""

    text: str


class Note(Struct, frozen=True):
    text: str


class Mechanics(Struct, frozen=True):
    line: Parts
    items: Sequence[Parts] = ()


Block = Heading | Story | Note | Mechanics


def mechanics(*line: str | Span, items: Sequence[Parts] = ()) -> Mechanics:
    return Mechanics(line, items)


def story(text: str) -> list[Block]:
    return [Story(text)] if text else []


def on_screen(blocks: Iterable[Block]) -> Iterator[Row]:
    """Story is left out: the player has just typed it."""
    for block in blocks:
        match block:
            case Heading() if block.on_screen:
                yield from (BLANK, heading(block.text))
            case Note():
                yield row(quiet("Noted, privately."))
            case Mechanics():
                yield row(Span(f"{MECHANICS_MARK} ", "mark"), *block.line, hang=2)
                yield from (row(*item, indent=2, hang=2) for item in block.items)
