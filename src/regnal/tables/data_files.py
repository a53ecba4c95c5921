"""Reads the TOML data files. A player's file is checked, and merged into the built-in one."""

import re
import tomllib
from collections.abc import Callable, Collection, Sequence
from math import isfinite
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec

from regnal.tables.files import read_text, stamp
from regnal.text.matching import closest
from regnal.text.refusal import Refusal
from regnal.text.validation import DataError, must_be_among, must_name_only
from regnal.text.words import PLACEHOLDER, quoted

T = TypeVar("T")
# A TOML file's name, with any endings that an editor adds. Others, such as .bak, are deliberate.
_TOML_NAME = re.compile(r"(.+?)\.toml(?:\.(?:toml|txt|md|rtf|docx?|odt))*")
# A well-formed string or a comment, in which curly quotes do no harm.
_STRING_OR_COMMENT = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'[^']*')(?=\s*(?:[,\]}=.#]|$))|#.*""")
_read: dict[tuple[object, ...], object] = {}


def files_named(name: str, paths: Sequence[Path]) -> list[Path]:
    """Returns the files called `name.toml`, in any case, and refuses one that is nearly so."""
    right = [path for path in paths if path.name.lower() == f"{name}.toml"]
    for path in paths:
        found = _TOML_NAME.fullmatch(path.name.lower())
        if not found or path in right:
            continue
        stem = found[1]
        is_spare_copy = right and re.match(rf"{name}[\W\d_]", stem)  # such as `moves (1).toml`
        if not is_spare_copy and _is_nearly(stem, name):
            advice = f"rename it {name}.toml, or move it out of that folder"
            raise Refusal(f"{path} is not read under that name; {advice}.")
    return right


def _is_nearly(stem: str, name: str) -> bool:
    """Whether it is like `move` or `moves (1)` for `moves`. `moves-old` is set aside on purpose."""
    letters = re.sub(r"[\W\d_]", "", stem)
    if abs(len(letters) - len(name)) > 2 or len(set(letters) ^ set(name)) > 2:
        return False  # without importing difflib, which is slow
    return closest(letters, [name], 0.8) is not None


def read_data(
    name: str,
    ours: Sequence[Path],
    own: Sequence[Path],
    kind: type[T],
    check: Callable[[T], None] | None,
    *,
    adding: bool,
) -> T:
    """Merges the file of that name in each of `ours`, then the player's `own` files, in order."""
    # This runs for every line, and only the player's files can have changed.
    key = kind, adding, name, *ours, *((path, stamp(path)) for path in own)
    if key not in _read:
        fields: dict[str, Any] = {}
        shipped = [path for path in (folder / name for folder in ours) if path.is_file()]
        for path in dict.fromkeys([*shipped, *own]):
            try:
                # Ours are UTF-8, and finding that out would slow every launch.
                text = path.read_text("utf-8") if path in shipped else read_text(path)
            except Refusal as refusal:
                raise Refusal(f"{path}: {refusal}") from None
            try:
                layer = _lower(tomllib.loads(text))
                base, fields = fields, _merged(fields, layer, adding)
                if path not in shipped:
                    from msgspec.inspect import type_info  # slow to import

                    _check_shape("", layer, base, type_info(kind), None)
                    data = msgspec.convert(fields, kind)
                    if check:
                        check(data)
            except tomllib.TOMLDecodeError as error:
                raise Refusal(f"{path} cannot be used {_syntax_problem(text, error)}") from None
            except DataError as error:
                raise Refusal(f"{path} has a mistake {error}") from None
            except (ValueError, msgspec.ValidationError) as error:
                problem = str(error).replace("`$.", "`")
                raise Refusal(f"{path} cannot be used ({problem}); mend it.") from None
        _read[key] = msgspec.convert(fields, kind)
    return cast(T, _read[key])


def _syntax_problem(text: str, error: tomllib.TOMLDecodeError) -> str:
    """Returns the cause and what to do, naming any pasted mark that is where the TOML broke."""
    at = re.search(r"\(at line (\d+), column \d+\)$", str(error))  # else at the end of the file
    for number, line in enumerate(text.split("\n"), 1):
        if at and number != int(at[1]):
            continue
        if quote := re.search("[“”„‘’‚«»]", _STRING_OR_COMMENT.sub("", line)):
            advice = 'type straight quotes (") around text, and turn off smart quotes'
            return f"(line {number} has a curly quote, {quote[0]}); {advice}."
        if pasted := re.search("^```|\xa0", line):  # both come of copying from a web page
            what = "a no-break space; type a plain one" if pasted[0] == "\xa0" else "```; delete it"
            return f"(line {number} has {what})."
    return f"({error}); mend it."


def _lower(value: Any) -> Any:
    if isinstance(value, dict):
        return {key.lower(): _lower(each) for key, each in value.items()}
    return [_lower(each) for each in value] if isinstance(value, list) else value


def _merged(ours: Any, theirs: Any, adding: bool) -> Any:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return ours | {key: _merged(ours.get(key), theirs[key], adding) for key in theirs}
    if adding and isinstance(ours, list) and isinstance(theirs, list):
        return ours + [each for each in theirs if each not in ours]
    return theirs


def _check_shape(
    key: str, value: Any, ours: Any, shape: Any, names: Collection[str] | None
) -> None:
    """Raises for mistakes that msgspec misses or explains badly. `names` are the placeholders."""
    from msgspec import inspect

    extra: dict[str, Any] = {}
    while isinstance(shape, inspect.Metadata | inspect.UnionType):
        extra |= getattr(shape, "extra", None) or {}
        shape = shape.type if isinstance(shape, inspect.Metadata) else shape.types[0]
    names = extra.get("placeholders", names)
    match shape, value:
        case inspect.StructType() | inspect.DictType(), dict():
            ours = ours if isinstance(ours, dict) else {}
            inner = _inner_shapes(shape, ours if extra.get("closed") else value)
            for name, each in value.items():
                at = f"{key}.{name}" if key else name
                must_be_among(at, name, inner, "a table" if isinstance(each, dict) else "a key")
                _check_shape(at, each, ours.get(name), inner[name], names)
            required = (it.encode_name for it in getattr(shape, "fields", ()) if it.required)
            for name in (it for it in required if it not in value and it not in ours):
                raise DataError(key, f"the key {name} is missing.")
        case inspect.CollectionType(), list():
            for each in value:
                _check_shape(key, each, ours, shape.item_type, names)
        case inspect.StrType(), str() if names is not None:
            lines = ours if isinstance(ours, list) else [ours or ""]
            used = (name for line in lines for name in PLACEHOLDER.findall(line))
            must_name_only(key, value, dict.fromkeys([*names, *used]))
        case inspect.LiteralType(), str():
            must_be_among(key, value, list(map(str, shape.values)), "known here")
        case inspect.FloatType() | inspect.IntType(), _:
            if type(value) not in (int, float) or not isfinite(value) or value < 0:
                problem = f"{quoted(str(value))} must be a number, 0 or more, with no quotes."
                raise DataError(key, problem)


def _inner_shapes(shape: Any, keys: Collection[str]) -> dict[str, Any]:
    if hasattr(shape, "fields"):
        return {field.encode_name: field.type for field in shape.fields}
    return dict.fromkeys(getattr(shape.key_type, "values", keys), shape.value_type)
