"""Words and weights in TOML files beside the tables. A player's file is laid over ours."""

import tomllib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec

from regnal.tables.shipped import shipped
from regnal.text.refusal import Refusal

T = TypeVar("T")


def read_data(name: str, kind: type[T], folders: Sequence[Path], *, adding: bool) -> T:
    """`folders` come in order of precedence."""
    paths = dict.fromkeys(folder / f"{name}.toml" for folder in (shipped("tables"), *folders[::-1]))
    stamped = tuple((path, path.stat().st_ctime_ns) for path in paths if path.is_file())
    return cast(T, _read(stamped, cast(Any, kind), adding))


@lru_cache(maxsize=32)
def _read(stamped: tuple[tuple[Path, int], ...], kind: Any, adding: bool) -> object:
    fields: dict[str, Any] = {}
    for path, _ in stamped:
        try:
            fields = _merged(fields, tomllib.loads(path.read_text(encoding="utf-8-sig")), adding)
            data = msgspec.convert(fields, kind)
        except (ValueError, msgspec.ValidationError) as error:
            raise Refusal(f"{path} cannot be used ({error}); mend it, or move it away.") from None
    return data


def _merged(ours: Any, theirs: Any, adding: bool) -> Any:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        keys = {key.lower(): value for key, value in theirs.items()}
        return ours | {key: _merged(ours.get(key, {}), keys[key], adding) for key in keys}
    if adding and isinstance(ours, list) and isinstance(theirs, list):
        return ours + [each for each in theirs if each not in ours]
    return theirs
