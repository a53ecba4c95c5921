"""Prints rows, in colour on a terminal and plain into a pipe, and starts the editor."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import typer

from regnal.engine.question import Question
from regnal.text.refusal import Refusal
from regnal.text.rows import Row, Span, lay_out, plain, quiet, row, strong
from regnal.text.words import clean

WIDEST = 100  # longer lines are hard to read
# The terminal's own palette, which its theme keeps readable on light or dark.
STYLES = {
    "strong": "bold",
    "quiet": "dim",
    "heading": "bold ansimagenta",
    "mark": "ansicyan",
    "story": "italic",
    "success": "bold ansigreen",
    "failure": "bold ansired",
    "red": "bold ansired",
    "black": "bold",
    "pips": "ansicyan",
    "warn": "ansired",
}
# The map's hues, from the standard 256: readable on light, on dark, and under white letters.
COLOURS = (
    *("#0087d7", "#d75f00", "#008700", "#af5fd7", "#af8700", "#008787"),
    *("#d7005f", "#5f8700", "#5f5fd7", "#d70000", "#00875f", "#af00af"),
)
MANY = 20
T = TypeVar("T")


def width() -> int:
    return max(20, min(WIDEST, shutil.get_terminal_size().columns))


def asking(question: Question) -> list[Row]:
    if not question.text:
        return []
    return [row(strong(question.text), quiet(f" ({question.aside})" if question.aside else ""))]


def fragments(lines: Iterable[list[Span]]) -> list[tuple[str, str]]:
    """Returns the lines as prompt_toolkit's styled text. Nothing in them is read as markup."""
    return [(_style(span), span.text) for line in lines for span in (*line, Span("\n"))]


def _style(span: Span) -> str:
    style = STYLES.get(span.style, "")
    if span.colour is None:
        return style
    colour = COLOURS[span.colour % len(COLOURS)]
    return f"#ffffff bg:{colour}" if span.style == "mark" else f"{style} {colour}"


def show_unwrapped(rows: Iterable[Row]) -> None:
    """Prints a listing. In a pipe it is not wrapped, so that each item is one line."""
    show(rows, width() if sys.stdout.isatty() else sys.maxsize)


def show(rows: Iterable[Row], columns: int | None = None) -> None:
    lines = lay_out(rows, columns or width())
    if sys.stdout.isatty():
        from prompt_toolkit.application import get_app_session
        from prompt_toolkit.formatted_text import FormattedText
        from prompt_toolkit.renderer import print_formatted_text
        from prompt_toolkit.styles import Style

        # The usual shortcut compiles a large default style at every call.
        print_formatted_text(get_app_session().output, FormattedText(fragments(lines)), Style([]))
    else:
        sys.stdout.writelines(plain(line).rstrip() + "\n" for line in lines)
        sys.stdout.flush()


def complain(message: str) -> None:
    print(clean(message), file=sys.stderr)


def progress_bar(items: Sequence[T], label: str = "Sessions") -> Iterator[T]:
    hidden = len(items) < MANY or not sys.stderr.isatty()
    with typer.progressbar(items, label=label, file=sys.stderr, hidden=hidden) as bar:
        yield from bar


def open_editor(path: Path) -> None:
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    editor = chosen or next(filter(shutil.which, ("nano", "notepad", "vi")), "nano")
    try:
        words = [word.strip('"') for word in shlex.split(editor, posix=os.name != "nt")]
        # A piped script is ours to read, not the editor's.
        stdin = None if sys.stdin.isatty() else subprocess.DEVNULL
        subprocess.run([*words, str(path)], stdin=stdin, check=False)
    except (OSError, ValueError):
        raise Refusal(f"The editor {editor} would not start; set EDITOR, or open {path}.") from None
