from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


@cache
def shipped(folder: str) -> Path:
    """`tables` or `journals` as released: inside a wheel, or at the root of a checkout."""
    in_wheel = _PACKAGE / "shipped" / folder
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent.parent / folder
