"""Times `regnal import` on made-up vaults of two sizes. Prints a Markdown table."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import median

from tools.bytecode import compile_source

SIZES = (500, 5_000)
LENGTHS = (4_000, 40_000)
MEASURES = [
    ("Into a new campaign", "vault", SIZES, "notes"),
    ("Again, with nothing new", "vault", SIZES, "notes"),
    ("One session with no empty line", "note", LENGTHS, "lines"),
]
ROUNDS = 3
MOST_RATIO = 12
SHARES = {"Factions": 0.05, "Places": 0.1, "People": 0.5, "Sessions": 0.05, "Lore": 0.3}
PROSE = "The ferry runs at *dawn*, when the [[Lore 1|bell]] allows it. %% It never does. %% " * 6
BODY = f"> [!infobox]\n> # `=this.file.name`\n\n{PROSE}\n\n## Past\n\n{PROSE}\n\n{PROSE}\n"


def write_vault(root, size):
    rng, counts = Random(size), {folder: int(size * share) for folder, share in SHARES.items()}

    def links(folder, numbers):
        return ", ".join(f'"[[{folder} {n}]]"' for n in numbers if 0 <= n < counts[folder])

    def some(folder, many=1):
        return links(folder, rng.sample(range(counts[folder]), many))

    fields = {
        "Factions": lambda n: (
            f"goal: Take Places {n}\nleader: [{links('People', [n])}]\n"
            f"enemies: [{some('Factions', 2)}]"
        ),
        "Places": lambda n: (
            f"ruler: {some('Factions')}\nborders: [{links('Places', [n - 1, n - 7, n - 12])}]"
        ),
        "People": lambda n: f"faction: {some('Factions')}\naliases: [Friend {n}]",
        "Sessions": lambda n: f"session: {n}",
        "Lore": lambda n: "tags: [old]",
    }
    for folder, count in counts.items():
        (root / folder).mkdir(parents=True)
        for n in range(count):
            (root / folder / f"{folder} {n}.md").write_text(
                f"---\n{fields[folder](n)}\n---\n{BODY}"
            )


def write_long_note(root, length):
    (root / "Sessions").mkdir(parents=True)
    lines = (f"Oda rang bell {n}.\n" for n in range(length))
    (root / "Sessions" / "Session 1.md").write_text("".join(lines))


def seconds(home, vault, source):
    command = [sys.executable, "-m", "regnal", "import", "Bench", vault, "--home", home]
    start = time.perf_counter()
    subprocess.run(
        command, check=True, capture_output=True, env={**os.environ, "PYTHONPATH": source}
    )
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", help="the src folder of another version, to take turns with")
    other = parser.parse_args().against
    compile_source()
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        for size in SIZES:
            write_vault(work / f"vault-{size}", size)
        for length in LENGTHS:
            write_long_note(work / f"note-{length}", length)
        for round in range(ROUNDS):
            for title, source, sizes, _ in MEASURES:
                for size in sizes:
                    vault = work / f"{source}-{size}"
                    times[title, size].append(seconds(f"{vault}-home-{round}", vault, ""))
                    if other:
                        times[title, "other"].append(
                            seconds(f"{vault}-other-{round}", vault, other)
                        )
    print("| Measure | Small | Ten times that | Ratio | Goal |")
    print("| --- " * 5 + "|")
    ratios = []
    for title, _, sizes, unit in MEASURES:
        small, large = (median(times[title, size]) for size in sizes)
        ratios.append(large / small)
        both = f"{sizes[0]:,} {unit}: {small:.1f} s | {large:.1f} s"
        print(f"| {title} | {both} | {ratios[-1]:.1f} | {MOST_RATIO} |")
    for title, _, sizes, _ in MEASURES if other else ():
        for n, size in enumerate(sizes):
            share = median(times[title, size]) / median(times[title, "other"][n::2])
            print(f"{title}, {size:,}: {share:.2f} of the other version's time")
    return max(ratios) > MOST_RATIO


if __name__ == "__main__":
    sys.exit(main())
