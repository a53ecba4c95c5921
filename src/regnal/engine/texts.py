"""The player's own words inside events and half-given answers, and mending them."""

from collections.abc import Iterator
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from regnal.engine.event import Event
from regnal.engine.news import mend_in
from regnal.engine.state import State

T = TypeVar("T")

# A field of one of these names holds prose, and never anything that a rule reads.
_PROSE = {
    *("text", "goal", "aim", "note", "outcome", "final_word"),
    *("stakes", "question", "title", "date", "reason", "what_happens"),
}


def texts_in(value: object, field: str = "") -> Iterator[str]:
    if isinstance(value, Struct):
        value = asdict(value)
    if isinstance(value, dict):
        yield from (text for name, each in value.items() for text in texts_in(each, name))
    elif isinstance(value, tuple | list):
        yield from (text for each in value for text in texts_in(each, field))
    elif isinstance(value, str) and field in _PROSE:
        yield value


def with_text(value: T, old: str, new: str) -> T:
    def mended(each: Any, field: str) -> Any:
        if isinstance(each, Struct):
            return replace(each, **mended(asdict(each), field))
        if isinstance(each, dict):
            return {name: mended(inner, name) for name, inner in each.items()}
        if isinstance(each, tuple | list):
            return type(each)(mended(inner, field) for inner in each)
        return new if each == old and field in _PROSE else each

    result: T = mended(value, "")
    return result


class TextMended(Event, frozen=True, tag="text-mended"):
    """Old data files are never edited, so whoever reads `entries` mends them in passing."""

    old: str
    new: str
    about: int | None = None  # whose text it is, if play still uses it
    entries: tuple[tuple[int, int], ...] = ()  # session, entry

    def apply(self, state: State) -> None:
        if self.old:
            mend_in(state.news, self.old, self.new)
        for about, holder, field in reversed(state.texts()):
            if about == self.about and getattr(holder, field) == self.old:
                setattr(holder, field, self.new)
                return
