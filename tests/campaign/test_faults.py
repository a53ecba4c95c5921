import errno
import os
from pathlib import Path

import pytest

from regnal.journal import page
from regnal.storage import disk, session_file
from tests.helpers import WAR, Game, regnal
from tools import faults

# Each line, and how many chances it has to fail.
LINES = {
    "Ünïcode.": 9,
    "/undo": 10,
    "/title New": 10,
    "/fix First; Last": 10,
    "/session": 7,
    "/meanwhile 2": 9,
}
STEPS = [(line, nth) for line, chances in LINES.items() for nth in range(chances)]


class Killed(BaseException):
    pass


def fail_nth_write(monkeypatch, nth, error):
    """Each write is three chances to fail: before it, part-way and after. A rename is one."""
    chances = iter(range(1000))
    write, rename = disk.write_synced, Path.replace

    def faulty_write(path, data, *mode, **at):
        for part in (b"", data[:2], data):
            if next(chances) == nth:
                write(path, part, *mode, **at)
                raise error
        write(path, data, *mode, **at)

    def faulty_rename(source, target):
        if next(chances) == nth:
            raise error
        return rename(source, target)

    for module in (disk, page, session_file):
        monkeypatch.setattr(module, "write_synced", faulty_write)
    monkeypatch.setattr(Path, "replace", faulty_rename)


def played(home, *lines):
    game = Game(home)
    game.type(*WAR, "/rival Varn", "First.", *lines)
    return game


@pytest.mark.parametrize(("line", "nth"), STEPS)
def test_a_kill_at_every_step_is_finished_or_forgotten(tmp_path, monkeypatch, line, nth):
    game, finished = played(tmp_path / "a"), played(tmp_path / "b", line).files()
    untouched = game.files()
    with monkeypatch.context() as patch, pytest.raises(Killed):
        fail_nth_write(patch, nth, Killed())
        game.type(line)
    game.reopen()
    assert game.files() == (untouched if nth < 2 else finished)


def test_an_edit_between_the_kill_and_the_next_start(game, monkeypatch):
    game.type("First.")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        fail_nth_write(patch, 6, Killed())
        game.type("Second.")
    game.edit("First.", "First, and much longer now.")
    game.reopen()
    assert game.journal.endswith("First, and much longer now.\n\nSecond.\n")


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
@pytest.mark.parametrize(("line", "nth"), STEPS)
def test_a_failed_write_changes_nothing_and_play_goes_on(tmp_path, monkeypatch, code, line, nth):
    game = played(tmp_path / "a")
    with monkeypatch.context() as patch:
        fail_nth_write(patch, nth, OSError(code, os.strerror(code)))
        assert os.strerror(code) in game.refused(line)
    game.type(line)
    assert game.files() == played(tmp_path / "b", line).files()


@pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")
def test_real_kills_and_failed_writes(tmp_path):
    assert len(faults.run(tmp_path, kills=9, failed_writes=3).story) >= 6


def test_a_second_player_is_refused_but_readers_are_not(game, tmp_path):
    game.type("Eels.")
    with game.folder.locked():
        second = regnal(tmp_path, "play", "Test", typed=["More."])
        assert second.returncode == 1 and "already being played" in second.stderr
        for command in (["export", "Test"], ["recap", "Test"], ["search", "Test", "eels"]):
            assert "Eels." in regnal(tmp_path, *command).stdout
        assert "Test" in regnal(tmp_path, "list").stdout


def test_an_endless_line_is_refused_in_little_memory(tmp_path):
    resource = pytest.importorskip("resource")

    def capped():
        resource.setrlimit(resource.RLIMIT_AS, (150 << 20, 150 << 20))

    done = regnal(tmp_path, "new", "Test", typed=b"x" * (200 << 20), preexec_fn=capped)
    assert done.returncode == 1 and "Line 1: That line is over 100,000" in done.stderr
