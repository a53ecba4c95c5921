"""The site of a long campaign: afresh, and again after one more line. Prints a Markdown table.

With `--against`, another checkout of Regnal builds the campaign and takes turns with this one.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tools.bytecode import compile_source

HERE = Path(__file__).parent.parent
BUILD = """
import sys
from pathlib import Path
from regnal.storage.home import Home
from tools.long_campaign import play_long
play_long(Home(Path(sys.argv[1])).folder_for("The Long War"), sessions=int(sys.argv[2]))
"""


def run(checkout, *arguments, typed=b""):
    """Returns the seconds that Python took, by the clock and on the processor."""
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(str, (checkout / "src", checkout)))
    }
    began, used = time.perf_counter(), processor_time()
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(
        command, input=typed, env=environment, cwd=checkout, capture_output=True, check=True
    )
    return time.perf_counter() - began, processor_time() - used


def processor_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def one_round(checkout, built, home, *, again):
    """Each round has a fresh copy of the campaign, which has been opened but never exported."""
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(built, home)
    regnal = "-m", "regnal", "--home", home
    export = *regnal, "export", "the-long-war", "--to", "site", "--out", home / "site"
    play = *regnal, "play", "the-long-war"
    run(checkout, *play, typed=b"/say The last session begins.\n")
    os.sync()
    times = [run(checkout, *export)]
    for line in (b"/say A rider comes.\n", b"/session\n/say Another day.\n") if again else ():
        run(checkout, *play, typed=line)
        times.append(run(checkout, *export))
        if (
            line.split(b" ", 1)[1].strip()
            not in max(home.glob("site/sessions/*"), key=number).read_bytes()
        ):
            raise SystemExit("The new line is not on the site.")
    return times


def number(page):
    return int(page.stem)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, help="a checkout of another release")
    parser.add_argument("--work", type=Path, help="keep the built campaign here, for another run")
    parser.add_argument("--sessions", type=int, default=1000, help="of 100 lines each")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    other = arguments.against and arguments.against.resolve()
    compile_source()
    if other:
        compile_source(other / "src")
    with tempfile.TemporaryDirectory() as scratch:
        built = (arguments.work or Path(scratch)).resolve() / f"site-{arguments.sessions}"
        if not built.exists():
            run(other or HERE, "-c", BUILD, built, arguments.sessions)
        rounds = []
        for _ in range(arguments.rounds):
            theirs = one_round(other, built, Path(scratch, "home"), again=False) if other else []
            rounds.append(one_round(HERE, built, Path(scratch, "home"), again=True) + theirs)
    names = ("Afresh", "After one more line", "After a new session", "Afresh, the other release")
    medians = [[median(each) for each in zip(*it, strict=True)] for it in zip(*rounds, strict=True)]
    print(
        f"| The site at {arguments.sessions * 100:,} lines | Time | On the processor | Of afresh |"
    )
    print("| --- | --- | --- | --- |")
    for name, (clock, used) in zip(names, medians, strict=False):
        print(f"| {name} | {clock:.1f} s | {used:.1f} s | {clock / medians[0][0]:.2f} |")


if __name__ == "__main__":
    main()
