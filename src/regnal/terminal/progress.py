import sys
from collections.abc import Iterator, Sequence

import typer

LONG_EXPORT = 20  # sessions


def progress_bar(sessions: Sequence[int]) -> Iterator[int]:
    hidden = len(sessions) < LONG_EXPORT or not sys.stderr.isatty()
    with typer.progressbar(sessions, label="Sessions", file=sys.stderr, hidden=hidden) as bar:
        yield from bar
