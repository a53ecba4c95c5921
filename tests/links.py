import os
from contextlib import suppress

import pytest


def link(path, target):
    """Makes a symbolic link, or skips the test: Windows may refuse one, and wine makes none."""
    with suppress(OSError if os.name == "nt" else ()):
        path.symlink_to(target, target.is_dir())
    if not path.is_symlink():
        pytest.skip("no symbolic links here")
