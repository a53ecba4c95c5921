"""What a benchmark does before it times a launch."""

import compileall
from pathlib import Path

SOURCE = Path(__file__).parent.parent / "src"


def compile_source(source=SOURCE):
    """Compiles a checkout's source, as pip does for an installed program.

    Otherwise each launch may compile it again, which flatters any ratio to a launch.
    """
    compileall.compile_dir(source / "regnal", quiet=1)
