"""Regnal beside jrnl, at the usual size and the large one. Prints a Markdown table."""

import argparse
import compileall
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median, quantiles

import pexpect
import yaml

import regnal
from regnal.storage.disk import write_synced
from regnal.storage.home import Home
from tools.long_campaign import Player, play_long, resumed

REGNAL = str(Path(sys.executable).with_name("regnal"))
BARE = """
import typer
from prompt_toolkit import PromptSession
typer.run(lambda: PromptSession().prompt("› "))
"""
JRNL_CONFIG = {
    "version": "v4.6",
    "encrypt": False,
    "timeformat": "%Y-%m-%d %H:%M",
    "colors": dict.fromkeys(("body", "date", "tags", "title"), "none"),
}
WORD = "milestone"  # in about one line in a hundred
PAUSE = 0.03  # seconds


def install_jrnl(work):
    if not (work / "jrnl" / "bin" / "jrnl").exists():
        subprocess.run([sys.executable, "-m", "venv", work / "jrnl"], check=True)
        subprocess.run([work / "jrnl/bin/pip", "install", "--quiet", "jrnl==4.6"], check=True)
    return work / "jrnl" / "bin" / "jrnl"


def build(work, sessions):
    """A fresh copy of a campaign and of a jrnl journal with one entry for each of its lines."""
    built, home = work / f"built-{sessions}", work / f"home-{sessions}"
    if not (built / "jrnl.txt").exists():
        shutil.rmtree(built, ignore_errors=True)
        typed = play_long(Home(built).folder_for("The Long War"), sessions=sessions)
        start = datetime.fromisoformat("2015-01-01")
        entries = (
            f"[{start + timedelta(minutes=n):%F %H:%M}] {line or 'Enter'}\n\n"
            for n, line in enumerate(typed)
        )
        (built / "jrnl.txt").write_text("".join(entries), encoding="utf-8")
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(built, home)
    config = JRNL_CONFIG | {"journals": {"default": {"journal": str(home / "jrnl.txt")}}}
    (home / "jrnl.yaml").write_text(yaml.safe_dump(config))
    os.sync()
    return home


def run(command, typed=b""):
    began = time.perf_counter()
    subprocess.run(command, input=typed, capture_output=True, check=True)
    return time.perf_counter() - began


def alternate(ours, theirs, rounds):
    """Medians, after one round to warm the caches."""
    times = [(ours(), theirs()) for _ in range(rounds + 1)][1:]
    mine, other = (median(column) for column in zip(*times, strict=True))
    return f"{mine / other:.2f} ({mine:.2f} s against {other:.2f} s)"


def spawn(command):
    # With no terminal to answer, prompt_toolkit must not wait for the cursor's position.
    environment = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    process = pexpect.spawn(command[0], command[1:], env=environment, dimensions=(24, 80))
    process.delaybeforesend = process.delayafterread = None
    wait_for_prompt(process)
    return process


def wait_for_prompt(process):
    process.expect_exact("\x1b[?2004h")  # each prompt begins by asking for bracketed paste
    process.expect_exact("›".encode())


def launch(command):
    began = time.perf_counter()
    process = spawn(command)
    taken = time.perf_counter() - began
    process.close(force=True)
    return taken


def bare_save(folder):
    """What the disk takes for a line: a staged entry, a passage, and the entry in its file."""
    began = time.perf_counter()
    write_synced(folder / "data.next", b"x" * 400)
    write_synced(folder / "page", b"x" * 100, "ab")
    write_synced(folder / "data", b"x" * 400, "ab")
    (folder / "data.next").unlink()
    return time.perf_counter() - began


def on_a_terminal(process, line):
    process.send(f"\x15 {line}")
    with suppress(pexpect.TIMEOUT):  # as for a person, the typing is drawn before Enter
        process.read_nonblocking(65536, 0.3)
        while process.read_nonblocking(65536, PAUSE):
            pass
    began = time.perf_counter()
    process.send("\r")
    wait_for_prompt(process)
    return time.perf_counter() - began


def play_on_a_terminal(home, work, lines):
    """The time from Enter to the next prompt for lines and for undos, and the peak memory."""
    understudy = work / "understudy"  # plays each line first, to learn the next question
    shutil.rmtree(understudy, ignore_errors=True)
    shutil.copytree(home / "journals", understudy / "journals")
    dialogue = resumed(Home(understudy).folder_for("The Long War"))
    os.sync()  # or the copying above would be paid for by the first lines
    process = spawn([REGNAL, "play", "the-long-war", "--seed", "1", "--home", str(home)])
    player, times = Player(), {"line": [], "undo": [], "disk": []}
    player.queue, player.wars = [], 100_000

    def enter(kind, line):
        dialogue.send(line)
        times[kind].append(on_a_terminal(process, line))
        time.sleep(PAUSE)
        times["disk"].append(bare_save(understudy))

    for number in range(lines):
        line = player.line(dialogue)
        enter("line", line)
        if number % 3 == 2:
            enter("undo", "/undo")
            enter("line", line)
        if number % 100 == 99:
            enter("line", "/session")
    status = Path(f"/proc/{process.pid}/status").read_text()
    process.close(force=True)
    return {
        "A line, to the next prompt: 99th percentile (median)": spread(times["line"]),
        "An undo, likewise": spread(times["undo"]),
        "A line's writes and syncs alone, with no Regnal": spread(times["disk"]),
        "Peak memory in play": f"{int(status.split('VmHWM:')[1].split()[0]) / 1024:.0f} MB",
    }


def spread(times):
    return f"{quantiles(times, n=100)[98] * 1000:.1f} ms ({median(times) * 1000:.1f} ms)"


def measure(work, jrnl, sessions, rounds):
    home = build(work, sessions)
    ours = [REGNAL, "--home", str(home)]
    theirs = [jrnl, "--config-file", home / "jrnl.yaml"]
    site = min(
        run([*ours, "export", "the-long-war", "--to", "site", "--out", tempfile.mkdtemp(dir=home)])
        for _ in range(2)
    )
    figures = {
        "Open, add a line and quit, against jrnl adding an entry": alternate(
            lambda: run([*ours, "play", "the-long-war"], b"/say A rider comes.\n"),
            lambda: run([*theirs, "A rider comes."]),
            rounds,
        ),
        "Search, against jrnl's": alternate(
            lambda: run([*ours, "search", "the-long-war", WORD]),
            lambda: run([*theirs, "-contains", WORD]),
            rounds,
        ),
        "Launch to the first prompt, against a bare program": alternate(
            lambda: launch([*ours, "play", "the-long-war"]),
            lambda: launch([sys.executable, "-c", BARE]),
            rounds * 5,
        ),
        "Site export": f"{site:.1f} s",
    }
    figures |= play_on_a_terminal(home, work, lines=600)
    (home / "journals" / "the-long-war" / "data" / "cache").unlink(missing_ok=True)
    figures["Opening once the cache is deleted"] = f"{run([*ours, 'play', 'the-long-war']):.2f} s"
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, help="keep the built campaigns here, for another run")
    parser.add_argument("--sessions", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--rounds", type=int, default=15)
    arguments = parser.parse_args()
    compileall.compile_dir(Path(regnal.__file__).parent, quiet=1)  # as pip has done for jrnl
    with tempfile.TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch)
        work.mkdir(exist_ok=True)
        jrnl = install_jrnl(work)
        columns = [measure(work, jrnl, size, arguments.rounds) for size in arguments.sessions]
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Measure |", " | ".join(f"{size * 100:,} lines" for size in arguments.sessions), "|")
    print("| --- " * (len(columns) + 1) + "|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(column[name] for column in columns), "|")


if __name__ == "__main__":
    main()
