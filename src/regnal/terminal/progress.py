import sys
from collections.abc import Iterator, Sequence
from typing import TypeVar

import typer

MANY = 20
T = TypeVar("T")


def progress_bar(items: Sequence[T], label: str = "Sessions") -> Iterator[T]:
    hidden = len(items) < MANY or not sys.stderr.isatty()
    with typer.progressbar(items, label=label, file=sys.stderr, hidden=hidden) as bar:
        yield from bar
