"""Kills the real program at random moments, fails its writes, and looks for lost lines."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from regnal.campaign import check, pages
from regnal.campaign.campaign import Campaign
from regnal.dialogue.game import waiting
from regnal.storage.folder import Home
from regnal.storage.session_file import SessionFile
from regnal.tables.content import ContentFiles

REGNAL = [sys.executable, "-m", "regnal"]

_SAGA = (
    b"/faction Ash; 2;\n/faction Birch; 2;\n/faction Cedar; 2;\n/invent all\n\n/saga\n/mine Ash\n"
)
_SAGA += b"/hero Teshel\n/system pbta\n/relation Teshel; Birch; hostile\n"


class Run:
    def __init__(self, home, seed):
        self.rng = Random(seed)
        self.folder = Home(home).folder_for("Faults")
        self.environment = {**os.environ, "REGNAL_HOME": str(home), "PYTHONDONTWRITEBYTECODE": "1"}
        self.story = []  # the paragraphs that must be there
        self.typed = 0
        self.cut_short = 0
        self.saga = Home(home).folder_for("Saga")
        self.saga_lines = 0  # those that were saved before the kill
        for name, lines in (("Faults", b""), ("Saga", _SAGA)):
            subprocess.run(
                [*REGNAL, "new", name],
                input=lines,
                env=self.environment,
                check=True,
                stdout=subprocess.DEVNULL,
            )

    def _start(self, name="Faults", **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen([*REGNAL, "play", name], env=self.environment, **pipes, **options)

    def _paragraph(self):
        self.typed += 1
        return f"Paragraph {self.typed} é{'x' * self.rng.randrange(40)}"

    def _send(self, process, line):
        process.stdin.write(f"{line}\n".encode())
        process.stdin.flush()

    def _answered(self, process, line):
        """Whether the line was followed by a prompt."""
        self._send(process, line)
        return any(shown.decode().startswith(f"› {line}") for shown in process.stdout)

    def kill(self):
        with self._start() as process:
            began = time.perf_counter()
            for _ in range(self.rng.randint(2, 4)):
                began, paragraph = time.perf_counter(), self._paragraph()
                assert self._answered(process, paragraph), process.stderr.read()
                self.story.append(paragraph)
            takes = time.perf_counter() - began
            last = self.rng.choices([self._paragraph(), "/undo", "/session"], [12, 5, 1])[0]
            self._send(process, last)
            time.sleep(self.rng.uniform(0, takes * 1.1))
            process.kill()
            answered = f"› {last}" in process.stdout.read().decode()
        self.cut_short += bool(self.folder.staged_files())
        done = {"/undo": self.story[:-1], "/session": self.story}.get(last, [*self.story, last])
        self._verify([done] if answered else [done, self.story])

    def kill_in_a_saga(self):
        """A saga's line makes many events, which must be saved all together or not at all."""
        campaign = Campaign.open(self.saga)
        before = [entry.line for entry in campaign.history.session.entries]
        line = self._next_in_saga(campaign)
        with self._start("Saga") as process:
            assert self._answered(process, "/status"), process.stderr.read()
            self._send(process, line)
            time.sleep(self.rng.uniform(0, 0.15))
            process.kill()
            answered = "› " in process.stdout.read().decode()
        self.cut_short += bool(self.saga.staged_files())
        session = Campaign.open(self.saga).history.session
        after = [entry.line for entry in session.entries]
        assert after == [*before, line] or (after == before and not answered), line
        assert self.saga.page(1).read_text("utf-8") == pages.written_afresh(session.live)
        assert not any(finding.is_damage for finding in check.findings(self.saga))
        self.saga_lines += len(after) - len(before)

    def _next_in_saga(self, campaign):
        state = campaign.history.state
        question = waiting(campaign.history, ContentFiles([]))[0]
        if not state.stack:
            lines = ["/turn" if state.in_saga else "/saga"] * 3 + [
                "/hook",
                "/try 1; Ask after Birch",
            ]
            lines += (f"/hook {number}" for number in list(state.hooks.waiting)[-1:])
        elif question.kind == "aim":
            lines = ["", "Spread lies about Cedar; 1"]
        elif question.kind == "argument" or state.is_zoomed_in:
            weakness = f"/stake /weakness Cedar; rumour {state.lines}"
            lines = ["Night falls." if state.is_zoomed_in else "", "/zoom", "/settle success"]
            lines += [weakness] if len(state.stakes) < 3 else []
        else:
            lines = [
                "/next" if question.text == "Scenes" else "1" if question.kind == "decision" else ""
            ]
        return self.rng.choice(lines)

    def fail_a_write(self):
        """A limit on file size fails a write part-way, as a full disk does."""
        number = self.folder.last_session()
        page, data = self.folder.page(number), self.folder.data_file(number)
        if self.rng.random() < 0.5:  # the player's own words make the page the larger file
            with page.open("a", encoding="utf-8") as file:
                file.write(f"\n{'Mine. ' * (data.stat().st_size // 6 + 200)}\n")
        limit = max(page.stat().st_size, data.stat().st_size) + self.rng.randrange(10)
        before = page.read_bytes(), data.read_bytes()

        def limited():
            import resource  # Windows has none

            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

        with self._start(preexec_fn=limited) as process:
            assert not self._answered(process, self._paragraph())
            assert b"cannot write" in process.stderr.read()
        assert (page.read_bytes(), data.read_bytes()) == before
        self._verify([self.story])
        with self._start() as process:
            assert self._answered(process, "/session")

    def _verify(self, allowed):
        Campaign.open(self.folder)
        in_data, in_pages = [], []
        for number in self.folder.data_files():
            entries = SessionFile.open(self.folder, number).live
            in_data += [entry.line for entry in entries.values() if entry.line[:4] == "Para"]
            text = self.folder.page(number).read_text(encoding="utf-8")
            assert "Mine." in text or text == pages.written_afresh(entries)
            in_pages += [line for line in text.splitlines() if line.startswith("Para")]
        assert in_data == in_pages and in_data in allowed
        assert not any(finding.is_damage for finding in check.findings(self.folder))
        self.story = in_data


def run(home, kills, failed_writes, seed=1):
    faults = Run(home, seed)
    steps = [faults.kill] * kills + [faults.fail_a_write] * failed_writes
    steps += [faults.kill_in_a_saga] * (kills // 2)
    faults.rng.shuffle(steps)
    for step in steps:
        step()
    return faults


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=500)
    parser.add_argument("--failed-writes", type=int, default=50)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        result = run(Path(home), arguments.kills, arguments.failed_writes)
    print(
        f"{arguments.kills * 3 // 2} kills ({result.cut_short} in the middle of a write) and "
        f"{arguments.failed_writes} failed writes: {len(result.story)} paragraphs and "
        f"{result.saga_lines} lines of a hero's saga, none lost or doubled"
    )
