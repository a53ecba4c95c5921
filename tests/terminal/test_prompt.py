"""The real program, in a pseudo-terminal."""

import os
import re
import sys
import time
from contextlib import suppress
from datetime import UTC, datetime

import pytest

from regnal.terminal.screen import KEYS
from tests.helpers import ARGUING, REGNAL

pexpect = pytest.importorskip("pexpect")
pyte = pytest.importorskip("pyte")

UP, PASTE = "\x1b[A", "\x1b[200~{}\x1b[201~"


class Terminal:
    def __init__(self, home, *arguments, **environment):
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        settings = {"REGNAL_HOME": str(home), "TERM": "xterm", "LANG": "C.UTF-8", **environment}
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES", "NO_COLOR")
        }
        command, *rest = [*REGNAL, *arguments]
        self.process = pexpect.spawn(command, rest, env=inherited | settings, dimensions=(24, 80))
        self.process.delaybeforesend = None
        self.screen.write_process_input = self.process.send  # answers "where is the cursor?"
        self.see("›")

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, self.text
            with suppress(pexpect.TIMEOUT):
                self.stream.feed(self.process.read_nonblocking(65536, 0.05))

    def see(self, text):
        self.until(lambda: text in self.text)

    def type(self, keys, expected):
        self.process.send(keys)
        self.see(expected)

    def quit(self):
        self.type("\x04", "Everything is saved")
        self.process.expect(pexpect.EOF)
        self.process.close()
        assert self.process.exitstatus == 0


@pytest.fixture
def start(game, tmp_path):
    started = []

    def start(*arguments, **environment):
        started.append(Terminal(tmp_path, *arguments or ("play", "Test"), **environment))
        return started[-1]

    game.now = datetime.now(UTC)
    game.type("/say Begun.")
    yield start
    for terminal in started:
        terminal.process.close(force=True)


def test_completion_and_live_odds(game, start):
    game.type(*ARGUING, "/fact Reedfolk; they are hungry")
    terminal = start()
    terminal.type("/sho", "Settle a scene with cards")
    terminal.type("\x15/dossier abb\t", "› /dossier Lantern Abbey")
    terminal.type("\x15horses; hung\t", "› horses; #1")
    terminal.see("2 for, 0 against: needs 2+, 83%")
    terminal.see("attackers · Reedfolk ●●")


def test_a_paste_is_one_answer(game, start):
    terminal = start()
    terminal.type(
        PASTE.format("/undo it all\r\r/quit\x1b[31m, he said.") + "\r", "    /quit, he said."
    )
    terminal.type("One\x1b\rtwo.\r", "    two.")
    terminal.quit()
    assert game.journal.endswith("Begun.\n\n/undo it all\n\n/quit, he said.\n\nOne\ntwo.\n")


def test_ctrl_n_starts_a_new_line_and_a_line_feed_sends(game, start):
    start().type("One\x0etwo.\n", "    two.")
    assert game.journal.endswith("\n\nOne\ntwo.\n")


@pytest.mark.parametrize("letter", re.findall(r"Ctrl-(\w)", " ".join(KEYS)))
def test_each_ctrl_key_in_the_help_does_its_own_job_and_sends_nothing(
    game, start, tmp_path, letter
):
    typed, shown = {
        "R": ("Words{}", "Earlier:"),
        "N": ("Words{}more", "› Words\n  more"),
        "O": ("Words{}", "› Words and more"),
        "C": ("Words{}more", "› more"),
        "D": ("{}", "Everything is saved"),
    }[letter]
    script = tmp_path / "editor.py"
    script.write_text("import sys; open(sys.argv[1], 'a').write(' and more')")
    key, before = chr(ord(letter) - ord("@")), game.files()
    start(VISUAL=f"{sys.executable} {script}").type(typed.format(key), shown)
    assert game.files() == before


def test_escape_closes_the_menu_and_leaves_the_line(start):
    terminal = start()
    terminal.type("/sho", "Settle a scene with cards")
    terminal.process.send("\x1b")
    terminal.until(lambda: "Settle a scene" not in terminal.text)
    terminal.type("w", "› /show")
    terminal.see("Settle a scene with cards")
    terminal.type("\x1b\rdown", "› /show\n  down")


def test_ctrl_c_keeps_the_line_for_a_later_day(game, start):
    terminal = start()
    terminal.type("second thoughts", "› second thoughts")
    terminal.process.send("\x03")
    terminal.until(lambda: "second thoughts" not in terminal.text)
    terminal.quit()
    assert "second thoughts" not in game.journal
    start().type(UP, "› second thoughts")


def test_ctrl_r_finds_an_earlier_line(start):
    terminal = start()
    terminal.type("The eels.\rThe knights.\r", "    The knights.")
    terminal.type("\x12eel", "› The eels.")


def test_refused_and_undone_lines_return_to_the_prompt(start):
    terminal = start()
    terminal.type("/clock Doom; 0\r", "! A clock's size")
    terminal.type("\x7f4\r", "Doom ○○○○")
    terminal.type("/undo\r", "Took back")
    terminal.type("2\r", "(0 of 42)")


def test_a_failed_write_leaves_the_line_at_the_prompt(game, start):
    terminal = start()
    obstacle = game.folder.staged_file(game.history.session.number)
    obstacle.mkdir()
    terminal.type("Precious words.\r", "cannot write")
    terminal.see("› Precious words.")
    obstacle.rmdir()
    terminal.type("\r", "    Precious words.")
    assert game.journal.count("Precious words.") == 1


def test_a_closed_window_loses_nothing(game, start):
    terminal = start()
    terminal.type("Saved.\r", "    Saved.")
    terminal.type("Half a parag", "› Half a parag")
    terminal.process.ptyproc.fileobj.close()
    terminal.process.wait()
    assert game.journal.endswith("Saved.\n")
    start().type(UP, "› Half a parag")


def test_the_editor_key_brings_the_text_back_unsent(game, start, tmp_path):
    script = tmp_path / "editor.py"
    script.write_text("import sys; open(sys.argv[1], 'a').write(' and more')")
    terminal = start(VISUAL=f"{sys.executable} {script}")
    terminal.type("Some\x0f", "› Some and more")
    assert "Some" not in game.journal


def test_edit_opens_the_page_and_play_goes_on(game, start, tmp_path):
    script = tmp_path / "editor.py"
    script.write_text("import sys; open(sys.argv[1], 'a').write('Mine.'); print('closed')")
    terminal = start(VISUAL=f"{sys.executable} {script}")
    terminal.type("/edit\r", "closed")
    terminal.type("After.\r/quit\r", "Everything is saved")
    assert game.journal.endswith("Mine.\n\nAfter.\n")


def test_a_long_export_shows_its_progress(game, start):
    game.type(*["/session", "Told."] * 20)
    terminal = start()
    terminal.type("/export site\r", "Wrote")
    assert "100%" in terminal.text


@pytest.mark.parametrize("no_color", [True, False])
def test_the_demo_fits_the_screen(start, no_color):
    terminal = start("demo", **({"NO_COLOR": "1"} if no_color else {}))
    terminal.see("defenders · The Keepers")
    assert terminal.text.startswith("The Lamp Tax\nYou are the Keepers")
    assert "Widow Light" in terminal.text and "type: Seize Oil Store; 2" in terminal.text
    colours = {cell.fg for line in terminal.screen.buffer.values() for cell in line.values()}
    assert (colours == {"default"}) == no_color


def test_typing_wraps_between_words(start):
    terminal = start()
    terminal.type("x" * 70 + " unhesitatingly on", "\n  unhesitatingly on")
    terminal.type("\x1b[D" * 6 + "!\r", "unhesitatin!gly on")


def test_a_command_typed_after_an_offered_line_takes_its_place(start):
    terminal = start("demo")
    terminal.type("/suggest\r", "Edit this line")
    terminal.type("/why\r", "The Regency (warlike) weighed")
