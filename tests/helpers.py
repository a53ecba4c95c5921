import json
import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from msgspec.structs import replace

from regnal.campaign.campaign import Campaign
from regnal.dialogue.dialogue import Dialogue
from regnal.dialogue.game import Game as RunningGame
from regnal.export.formats import Order
from regnal.export.run import export
from regnal.storage.folder import Home
from regnal.tables.content import ContentFiles
from regnal.terminal.screen import Screen
from regnal.text.passage import without_ids
from regnal.text.refusal import Refusal
from regnal.text.rows import lay_out, plain

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
REGNAL = [sys.executable, "-m", "regnal"]
WAR = (
    "/faction House Varn; 3; Hold Greyford",
    "/faction Reedfolk; 2; Keep the fens free",
    "/faction Lantern Abbey; 1; Control the toll road",
    "/conflict The Fen War; Varn; Reedfolk",
)
HERO = (
    "/hero Teshel; a grave robber",
    "/sheet Shadow 2, Wits 3, Health 5/5, Momentum 2 (-6 to 10)",
    "/system ironsworn",
)
ARGUING = (*WAR, "/turn Thaw", "/next", "Seize Greyford; 3")


def screen(rows, width=80):
    return "\n".join(plain(line).rstrip() for line in lay_out(rows, width))


def play_lines(name):
    return (FIXTURES / "plays" / f"{name}.txt").read_text(encoding="utf-8").splitlines()


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    if missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{missing} not installed")


def regnal(home, *arguments, typed=b"", **options):
    """The real program, in a process of its own."""
    done = subprocess.run(
        [*REGNAL, *map(str, arguments)],
        input=typed if isinstance(typed, bytes) else "".join(f"{x}\n" for x in typed).encode(),
        capture_output=True,
        env={**os.environ, "REGNAL_HOME": str(home), "COLUMNS": "80", "REGNAL_DEBUG": "1"},
        check=False,
        **options,
    )
    streams = done.stdout, done.stderr
    done.stdout, done.stderr = (each.decode().replace(os.linesep, "\n") for each in streams)
    assert "Traceback" not in done.stderr
    return done


class Game:
    """A campaign played in this process, on a clock that the test winds."""

    def __init__(self, home, name="Test", seed=1):
        self.home = Home(home)
        self.folder = self.home.folder_for(name)
        self.now = datetime(2026, 3, 2, 19, tzinfo=UTC)
        self.seed = seed
        self.folder.data.mkdir(parents=True, exist_ok=True)
        if self.folder.last_session():
            self.reopen()
        else:
            self._open(Campaign.create(self.folder, name, self.now))

    def _open(self, campaign):
        content = ContentFiles([self.folder.tables, self.home.tables])
        self.dialogue = Dialogue(RunningGame(campaign, content, self.seed, lambda: self.now))
        self.screen = Screen(self.dialogue)

    def reopen(self, **later):
        self.now += timedelta(**later)
        self._open(Campaign.open(self.folder))
        return screen(self.screen.opening())

    def type(self, *lines):
        """Returns what the last line showed."""
        for line in lines:
            self.reply = self.dialogue.send(line)
            shown = self.screen.after(self.reply)
        return screen(shown)

    def refused(self, line):
        """Returns the refusal, having checked that it changed nothing."""
        before = self.everything(), self.files()
        with pytest.raises(Refusal) as refusal:
            self.dialogue.send(line)
        assert (self.everything(), self.files()) == before
        assert "\n" not in str(refusal.value)
        return str(refusal.value)

    @property
    def history(self):
        return self.dialogue.game.history

    @property
    def question(self):
        return self.dialogue.question.text

    @property
    def page(self):
        return self.folder.page(self.history.session.number)

    @property
    def source(self):
        """The page as an editor shows it."""
        return self.page.read_text(encoding="utf-8")

    @property
    def journal(self):
        """The page without its ids."""
        return without_ids(self.source)

    def save(self, text):
        self.page.write_text(text, encoding="utf-8")

    def edit(self, old, new):
        assert old in self.source
        self.save(self.source.replace(old, new))

    @property
    def json(self):
        return json.loads(self.export("json").document)

    def everything(self):
        state = self.history.state
        return repr(
            replace(
                state, lines=0, news=[], taught=set(), settings=sorted(state.settings), told=None
            )
        )

    def files(self):
        paths = [*self.folder.path.glob("session-*"), *self.folder.data.glob("session-*")]
        return {path.name: path.read_bytes() for path in paths if path.is_file()}

    def export(self, format, out=None, **order):
        return export(self.history, Order(format, **order), out, iter)


def within(expected, actual):
    """`actual` cut down to the keys of `expected`, since keys may be added."""
    if isinstance(expected, dict):
        return {key: within(value, actual[key]) for key, value in expected.items()}
    if isinstance(expected, list) and len(expected) == len(actual):
        return [within(*pair) for pair in zip(expected, actual, strict=True)]
    return actual


def seeds(quick, total):
    """Returns seeds for a test's parameter. Only the first few are run by `make test`."""
    slow = (pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, total))
    return [*range(min(quick, total)), *slow]
