"""The latest chapter of a long campaign against a short one's, and a very long book."""

import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from tools.benchmark import REGNAL
from tools.benchmark_world import begun
from tools.bytecode import compile_source

STORY = "Ilsa counts the boats again, and there is still one too many. " * 12
TURNS_A_SESSION = 4
ROUNDS = 9


def played(home, name, sessions, turns, places=0):
    """Plays a hero among five rivals. Any further `places` are given to the rivals in strips."""
    game = begun(home, name)
    game.send("/realm 5")
    roster = game.game.state.roster
    factions, towns = roster.lists()["factions"], roster.lists()["places"]
    for number in range(len(towns), places):
        neighbours = ", ".join(towns[number - back] for back in (1, 14) if back <= number)
        towns.append(f"Town {number:03}")
        game.send(f"/place {towns[-1]}; {factions[number * 5 // places]}; {neighbours}")
    game.send("/hero Ilsa; a letter-carrier")
    for number in range(sessions):
        opening = ["/session"] if number else []
        for line in (*opening, f"/go {towns[number % len(towns)]}", STORY, f"/meanwhile {turns}"):
            game.send(line)


def export(home, name, *options):
    """Returns the seconds and the peak megabytes of one whole run."""
    command = [REGNAL, "export", name, "--home", home, "--detail", "chapter", "--force", *options]
    began, process = time.perf_counter(), subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def ratio(home):
    out = "--out", home / "post.md"
    times = [[export(home, name, *out)[0] for name in ("long", "short")] for _ in range(ROUNDS)]
    long, short = map(median, zip(*times, strict=True))
    return f"{median(a / b for a, b in times):.2f} ({long:.2f} s against {short:.2f} s)"


def edit(home, pattern, old, new):
    for page in home.glob(f"journals/*/{pattern}"):
        page.write_text(page.read_text("utf-8").replace(old, new, 1), encoding="utf-8")


def main():
    compile_source()
    with tempfile.TemporaryDirectory() as scratch:
        home, figures = Path(scratch), {}
        for name, turns in (("Long", 200), ("Short", 20)):
            played(home, name, turns // TURNS_A_SESSION, TURNS_A_SESSION)
        figures["The latest chapter of 200 turns, against that of 20"] = ratio(home)
        edit(home, "session-*.md", "boats", "barges")
        figures["The same, with the story edited on every page"] = ratio(home)
        played(home, "Book", 300, 1, places=200)
        book = home / "book.html"
        seconds, memory = export(home, "book", "--to", "html", "--session", "all", "--out", book)
        size = book.stat().st_size / 1e6
        figures["A book of 300 sessions and 200 places"] = (
            f"{seconds:.0f} s, {memory:.0f} MB of memory, {size:.1f} MB on disk"
        )
    print("| Measure | Result |\n| --- | --- |")
    for name, result in figures.items():
        print(f"| {name} | {result} |")


if __name__ == "__main__":
    main()
