"""Regnal beside jrnl, at the usual size and the large one. Prints Markdown tables.

With --against, another checkout takes turns with this one on the same campaigns.
"""

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

import pexpect
import yaml

import regnal
from regnal.storage.disk import write_synced
from regnal.storage.folder import Home
from tools.bytecode import compile_source
from tools.long_campaign import SENTENCES, Player, resumed

REGNAL = str(Path(sys.executable).with_name("regnal"))
BARE = """
import typer
from prompt_toolkit import PromptSession
typer.run(lambda: PromptSession().prompt("› "))
"""
# Each checkout has its own tools, which know its own modules.
BUILD = """
import json, sys
from pathlib import Path
from regnal.storage.folder import Folder
from tools.long_campaign import play_long
folder = Folder(Path(sys.argv[1], "journals", "the-long-war"))
print(json.dumps(play_long(folder, sessions=int(sys.argv[2]))))
"""
JRNL_CONFIG = {
    "version": "v4.6",
    "encrypt": False,
    "timeformat": "%Y-%m-%d %H:%M",
    "colors": dict.fromkeys(("body", "date", "tags", "title"), "none"),
}
WORD = "milestone"  # in about one line in a hundred
PAUSE = 0.03  # seconds
LINE_LENGTH = 190  # characters, in the long session


class Figure(NamedTuple):
    value: float  # lower is better
    text: str


class Effort(NamedTuple):
    rounds: int
    lines: int  # at the prompt
    slow_rounds: int  # of the site's export and the long session


def program(source, home):
    return ["env", f"PYTHONPATH={source}", REGNAL, "--home", str(home)]


def install_jrnl(work):
    if not (work / "jrnl" / "bin" / "jrnl").exists():
        subprocess.run([sys.executable, "-m", "venv", work / "jrnl"], check=True)
        subprocess.run([work / "jrnl/bin/pip", "install", "--quiet", "jrnl==4.6"], check=True)
    return work / "jrnl" / "bin" / "jrnl"


def build(work, sessions, sources):
    """A fresh home for each checkout, with one campaign, and a jrnl journal of the same lines.

    The last checkout plays the campaign, since an older release cannot read a newer one's.
    """
    built = work / f"built-{sessions}{'-by-the-other' if len(sources) > 1 else ''}"
    if not (built / "jrnl.txt").exists():
        shutil.rmtree(built, ignore_errors=True)
        command = [
            "env",
            f"PYTHONPATH={sources[-1]}",
            sys.executable,
            "-c",
            BUILD,
            built,
            str(sessions),
        ]
        typed = json.loads(subprocess.check_output(command, cwd=sources[-1].parent))
        start = datetime.fromisoformat("2015-01-01")
        entries = (
            f"[{start + timedelta(minutes=n):%F %H:%M}] {line or 'Enter'}\n\n"
            for n, line in enumerate(typed)
        )
        (built / "jrnl.txt").write_text("".join(entries), encoding="utf-8")
    homes = [work / f"home-{sessions}-{number}" for number in range(len(sources))]
    for home in homes:
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(built, home)
    config = JRNL_CONFIG | {"journals": {"default": {"journal": str(homes[0] / "jrnl.txt")}}}
    (homes[0] / "jrnl.yaml").write_text(yaml.safe_dump(config))
    os.sync()
    return homes


def run(command, typed=b""):
    began = time.perf_counter()
    subprocess.run(command, input=typed, capture_output=True, check=True)
    return time.perf_counter() - began


def alternate(tasks, rounds, *, warm=1):
    """Each task's median time, after `warm` rounds to warm the caches."""
    times = [[task() for task in tasks] for _ in range(rounds + warm)][warm:]
    return [median(column) for column in zip(*times, strict=True)]


def ratio(time, other):
    return Figure(time / other, f"{time / other:.2f} ({time:.2f} s against {other:.2f} s)")


def against(baseline, tasks, rounds):
    *times, other = alternate([*tasks, baseline], rounds)
    return [ratio(each, other) for each in times]


def seconds(times):
    return [Figure(each, f"{each:.2f} s") for each in times]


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


def play_on_a_terminal(programs, home, work, lines):
    """The time from Enter to the next prompt for lines and for undos, and the peak memory."""
    understudy = work / "understudy"  # plays each line first, to learn the next question
    shutil.rmtree(understudy, ignore_errors=True)
    shutil.copytree(home / "journals", understudy / "journals")
    dialogue = resumed(Home(understudy).folder_for("The Long War"))
    os.sync()  # or the copying above would be paid for by the first lines
    processes = [spawn([*each, "play", "the-long-war", "--seed", "1"]) for each in programs]
    player, disk = Player(), []
    player.queue, player.wars = [], 100_000
    times = {kind: [[] for _ in processes] for kind in ("line", "undo")}

    def enter(kind, line):
        dialogue.send(line)
        for process, taken in zip(processes, times[kind], strict=True):
            taken.append(on_a_terminal(process, line))
            time.sleep(PAUSE)
        disk.append(bare_save(understudy))

    for number in range(lines):
        line = player.line(dialogue)
        enter("line", line)
        if number % 3 == 2:
            enter("undo", "/undo")
            enter("line", line)
        if number % 100 == 99:
            enter("line", "/session")
    memory = [peak_memory(process) for process in processes]
    for process in processes:
        process.close(force=True)
    return {
        "A line, to the next prompt: 99th percentile (median)": medians(times["line"]),
        "An undo, likewise": medians(times["undo"]),
        "A line's writes and syncs alone, with no Regnal": medians([disk] * len(processes)),
        "Peak memory in play": [Figure(each, f"{each:.0f} MB") for each in memory],
    }


def peak_memory(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1024


def spread(times):
    return f"{quantiles(times, n=100)[98] * 1000:.1f} ms ({median(times) * 1000:.1f} ms)"


def medians(columns):
    return [Figure(median(times), spread(times)) for times in columns]


def long_campaign(work, jrnl, sources, sessions, effort):
    homes = build(work, sessions, sources)
    programs = list(map(program, sources, homes))
    theirs = [jrnl, "--config-file", homes[0] / "jrnl.yaml"]

    def each(*arguments, task=run):
        return [partial(task, [*ours, *arguments]) for ours in programs]

    def afresh(command, *, then=()):
        for home in homes:
            for cache in (home / "journals" / "the-long-war" / "data").glob("*cache"):
                shutil.rmtree(cache) if cache.is_dir() else cache.unlink()
        return run([*command, *then])

    def site(command):
        return afresh(command, then=["--out", tempfile.mkdtemp(dir=work)])

    exports = each("export", "the-long-war", "--to", "site", task=site)
    figures = {
        "Site export": seconds(alternate(exports, effort.slow_rounds, warm=0)),
        "Opening once the cache is deleted": seconds(
            alternate(each("play", "the-long-war", task=afresh), 3, warm=0)
        ),
        "Open, add a line and quit, against jrnl adding an entry": against(
            partial(run, [*theirs, "A rider comes."]),
            each("play", "the-long-war", task=partial(run, typed=b"/say A rider comes.\n")),
            effort.rounds,
        ),
        "Search, against jrnl's": against(
            partial(run, [*theirs, "-contains", WORD]),
            each("search", "the-long-war", WORD),
            effort.rounds,
        ),
        "Launch to the first prompt, against a bare program": against(
            partial(launch, ["env", sys.executable, "-c", BARE]),
            each("play", "the-long-war", task=launch),
            effort.rounds * 5,
        ),
    }
    return figures | play_on_a_terminal(programs, homes[0], work, effort.lines)


def new_campaigns(work, sources, effort):
    """Whole piped runs, with their launches."""

    def story(source, lines):
        texts = zip(range(lines), cycle(SENTENCES))
        typed = "".join(f"{f'Day {n}: {text * 4}'[: LINE_LENGTH - 1]}.\n" for n, text in texts)
        return run([*program(source, tempfile.mkdtemp(dir=work)), "new", "Long"], typed.encode())

    def in_a_realm(source, typed):
        command = program(source, tempfile.mkdtemp(dir=work))
        run([*command, "new", "Realm", "--seed", "1"], b"/realm 12\n")
        return run([*command, "play", "realm", "--seed", "1"], typed)

    def pairs(task, first, second, rounds):
        tasks = [partial(task, source, each) for source in sources for each in (first, second)]
        times = alternate(tasks, rounds, warm=0)
        return list(map(ratio, times[::2], times[1::2]))

    return {
        f"A session of 3,000 lines of {LINE_LENGTH} characters, against one of 1,000": pairs(
            story, 3000, 1000, effort.slow_rounds
        ),
        "`/meanwhile 10` with 12 factions, its launch included, against a launch": pairs(
            in_a_realm, b"/meanwhile 10\n", b"", effort.rounds
        ),
    }


def print_table(title, figures, *, compared):
    titles = (
        [title, "This checkout", "The other", "This ÷ the other"] if compared else [title, "Result"]
    )
    rows = [titles, ["---"] * len(titles)]
    for name, each in figures.items():
        change = [f"{each[0].value / each[1].value:.2f}"] if compared else []
        rows.append([name, *(figure.text for figure in each), *change])
    print("", *(f"| {' | '.join(row)} |" for row in rows), sep="\n", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="SRC", help="another checkout's src folder")
    parser.add_argument("--quick", action="store_true", help="10,000 lines and few rounds")
    parser.add_argument("--work", type=Path, help="keep the built campaigns here, for another run")
    parser.add_argument(
        "--sessions", type=int, nargs="+", help="of 100 lines; 100 and 1000 unless told"
    )
    parser.add_argument("--rounds", type=int)
    arguments = parser.parse_args()
    effort = Effort(5, 100, 1) if arguments.quick else Effort(15, 600, 3)
    effort = effort._replace(rounds=arguments.rounds or effort.rounds)
    sources = [Path(regnal.__file__).parent.parent]
    if other := arguments.against:
        if not (other / "regnal").is_dir() or not (other.resolve().parent / "tools").is_dir():
            parser.error(f"{other} is not the src folder of a checkout")
        sources.append(other.resolve())
    for source in sources:
        compile_source(source)
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with tempfile.TemporaryDirectory() as scratch:
        work = (arguments.work or Path(scratch)).resolve()
        work.mkdir(exist_ok=True)
        jrnl = install_jrnl(work)
        for sessions in arguments.sessions or ([100] if arguments.quick else [100, 1000]):
            figures = long_campaign(work, jrnl, sources, sessions, effort)
            print_table(f"{sessions * 100:,} lines", figures, compared=bool(other))
        print_table(
            "A new campaign", new_campaigns(Path(scratch), sources, effort), compared=bool(other)
        )


if __name__ == "__main__":
    main()
