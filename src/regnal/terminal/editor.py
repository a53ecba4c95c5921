import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from regnal.text.refusal import Refusal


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
