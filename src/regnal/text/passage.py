"""What an event has to say, once, for both the journal and the screen."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from regnal.text.rows import BLANK, Parts, Row, Span, heading, quiet, row

MECHANICS_MARK = "◆"


class Heading(Struct, frozen=True):
    level: int
    text: str
    on_screen: bool = True


class Story(Struct, frozen=True):
    """The player's own Markdown."""

    text: str
    plain: bool = False  # Regnal's sentence instead, with no markup in it
    on_screen: bool = True  # if it is plain


class Note(Struct, frozen=True):
    """Private."""

    text: str
    shown: bool = False  # on the screen too, since the player did not type it


class Mechanics(Struct, frozen=True):
    line: Parts
    items: Sequence[Parts] = ()
    on_page: bool = True  # False if a later passage will carry its words
    roles: Sequence[str] = ()  # of the items: "reason", "for", "against", "roll" or ""


Block = Heading | Story | Note | Mechanics


def mechanics(*line: str | Span, items: Sequence[Parts] = ()) -> Mechanics:
    return Mechanics(line, items)


def story(text: str, *, plain: bool = False, on_screen: bool = True) -> list[Block]:
    return [Story(text, plain, on_screen)] if text else []


def on_page(blocks: Iterable[Block]) -> list[Block]:
    return [block for block in blocks if not isinstance(block, Mechanics) or block.on_page]


def on_screen(blocks: Iterable[Block]) -> Iterator[Row]:
    """The player's story is left out: they have just typed it."""
    for block in blocks:
        rows: list[Row] = []
        match block:
            case Heading() if block.on_screen:
                rows = [BLANK, heading(block.text)]
            case Story(plain=True, on_screen=True):
                rows = [row(Span(block.text, "story"), indent=4)]
            case Note():
                yield row(block.text, indent=2) if block.shown else row(quiet("Noted, privately."))
            case Mechanics():
                rows = [row(Span(f"{MECHANICS_MARK} ", "mark"), *block.line, hang=2)]
                rows += (row(*item, indent=2, hang=2) for item in block.items)
        yield from (replace(each, on_page=bool(on_page([block]))) for each in rows)
