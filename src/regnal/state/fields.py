"""Two marks for fields, by which /merge and /fix find what they must change."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated, Any, get_args, get_type_hints

from msgspec import Struct
from msgspec.structs import replace

Id = Annotated[int, "id"]  # of something in the roster
Prose = Annotated[str, "prose"]  # the player's words, which no rule reads
Text = tuple[int, object, str]  # whom it is about, what holds it, and in which field


@cache
def _hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind, include_extras=True)


def renumbered(value: Any, hint: Any, old: int, new: int) -> Any:
    """Returns the value with `new` for every Id that was `old`. A mutable struct is changed."""
    inner = get_args(hint)
    if isinstance(value, Struct):
        hints = _hints(type(value)).items()
        fields = {name: renumbered(getattr(value, name), it, old, new) for name, it in hints}
        if value.__struct_config__.frozen:  # an event may hold it too
            return replace(value, **fields)
        for name, each in fields.items():
            setattr(value, name, each)
    elif isinstance(value, dict) and inner:
        values = {key: renumbered(each, inner[1], old, new) for key, each in value.items()}
        if inner[0] == Id and old in values:
            gone = values.pop(old)
            is_list = isinstance(gone, list)
            values[new] = values.get(new, []) + gone if is_list else values.get(new, gone)
        return values
    elif isinstance(value, list | tuple | set) and inner:
        return type(value)(renumbered(each, inner[0], old, new) for each in value)
    return new if value == old and Id in (hint, *inner) else value


def prose_in(value: Any, hint: Any, about: int = 0) -> Iterator[Text]:
    """Yields each Prose field. It is about the Id that it is stored under, or else beside."""
    inner = get_args(hint)
    if isinstance(value, Struct):
        hints = _hints(type(value))
        about = about or next((getattr(value, name) for name in hints if hints[name] == Id), 0)
        for name, each in hints.items():
            yield from [(about, value, name)] if each == Prose else []
            yield from prose_in(getattr(value, name), each, about)
    elif isinstance(value, dict) and inner:
        for key, each in value.items():
            yield from prose_in(each, inner[1], key if inner[0] == Id else about)
    elif isinstance(value, list) and inner:
        for each in value:
            yield from prose_in(each, inner[0], about)


@cache
def marked(kind: type, mark: object) -> list[str]:
    """Returns the names of the fields that have this mark, which is Id or Prose."""
    return [name for name, hint in _hints(kind).items() if mark in (hint, *get_args(hint))]
