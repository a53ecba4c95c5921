"""Exports of a long campaign: the site, and the latest post. Prints a Markdown table.

With `--against`, another checkout of Regnal builds a campaign too, and takes turns with this one.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import product
from pathlib import Path
from statistics import median

from tools.bytecode import compile_source

HERE = Path(__file__).parent.parent
BUILD = """
import sys
from collections import defaultdict
from itertools import product
from pathlib import Path
from regnal.storage.folder import Home
from tools.long_campaign import play_long
play_long(Home(Path(sys.argv[1])).folder_for("The Long War"), sessions=int(sys.argv[2]))
"""
EXPORTS = {
    "The latest post": [],
    "The latest chapter": ["--detail", "chapter"],
    "The site": ["--to", "site"],
}


def run(checkout, *arguments):
    """Returns the seconds that Python took."""
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(str, (checkout / "src", checkout)))
    }
    began, command = time.perf_counter(), [sys.executable, *map(str, arguments)]
    subprocess.run(command, env=environment, cwd=checkout, capture_output=True, check=True)
    return time.perf_counter() - began


def one_round(checkout, built, home, *, edited):
    """Each round has a fresh copy of the campaign, which has been opened but never exported."""
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(built, home)
    for page in home.glob("journals/*/session-*.md") if edited else ():
        page.write_text(page.read_text("utf-8").replace(" the ", " that ", 3), encoding="utf-8")
    regnal = "-m", "regnal", "--home", home
    run(checkout, *regnal, "recap", "the-long-war")
    os.sync()
    return [run(checkout, *regnal, "export", "the-long-war", *it) for it in EXPORTS.values()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, help="a checkout of another release")
    parser.add_argument("--work", type=Path, help="keep the built campaign here, for another run")
    parser.add_argument("--sessions", type=int, default=100, help="of 100 lines each")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    checkouts = [HERE, *([arguments.against.resolve()] if arguments.against else [])]
    rounds = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        work, home = (arguments.work or Path(scratch)).resolve(), Path(scratch, "home")
        built = {it: work / f"site-{arguments.sessions}-{it.name}" for it in checkouts}
        for checkout in checkouts:
            compile_source(checkout / "src")
            if not built[checkout].exists():
                run(checkout, "-c", BUILD, built[checkout], arguments.sessions)
        for _, edited, checkout in product(range(arguments.rounds), (False, True), checkouts):
            rounds[checkout, edited].append(
                one_round(checkout, built[checkout], home, edited=edited)
            )
    headings = (
        f"{it.name}, {'every page edited' if edited else 'as played'}" for it, edited in rounds
    )
    print(f"| At {arguments.sessions * 100:,} lines | {' | '.join(headings)} |")
    print("| --- " * (len(rounds) + 1) + "|")
    for place, name in enumerate(EXPORTS):
        times = (f"{median(each[place] for each in column):.1f} s" for column in rounds.values())
        print(f"| {name} | {' | '.join(times)} |")


if __name__ == "__main__":
    main()
