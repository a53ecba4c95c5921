"""Times `regnal import` on two made-up vaults. Prints a Markdown table."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

SIZES = (500, 5_000)
ROUNDS = 3
MOST_RATIO = 12
SHARES = {"Factions": 0.05, "Places": 0.1, "People": 0.5, "Sessions": 0.05, "Lore": 0.3}
PROSE = "The ferry runs at *dawn*, when the [[Lore 1|bell]] allows it. %% It never does. %% " * 6
BODY = f"> [!infobox]\n> # `=this.file.name`\n\n{PROSE}\n\n## Past\n\n{PROSE}\n\n{PROSE}\n"


def write_vault(root, size):
    luck, counts = Random(size), {folder: int(size * share) for folder, share in SHARES.items()}

    def links(folder, numbers):
        return ", ".join(f'"[[{folder} {n}]]"' for n in numbers if 0 <= n < counts[folder])

    def some(folder, many=1):
        return links(folder, luck.sample(range(counts[folder]), many))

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


def seconds(home, vault):
    command = [sys.executable, "-m", "regnal", "import", "Bench", vault, "--home", home]
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def main():
    first, again = {size: [] for size in SIZES}, {size: [] for size in SIZES}
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        for size in SIZES:
            write_vault(work / str(size), size)
        for round in range(ROUNDS):
            for size in SIZES:
                for times in (first, again):
                    times[size].append(seconds(work / f"home-{round}-{size}", work / str(size)))
    print(f"| Measure | {SIZES[0]:,} notes | {SIZES[1]:,} notes | Ratio | Goal |")
    print("| --- " * 5 + "|")
    ratios = []
    for title, times in (("Into a new campaign", first), ("Again, with nothing new", again)):
        small, large = (median(times[size]) for size in SIZES)
        ratios.append(large / small)
        print(f"| {title} | {small:.1f} s | {large:.1f} s | {ratios[-1]:.1f} | {MOST_RATIO} |")
    return max(ratios) > MOST_RATIO


if __name__ == "__main__":
    sys.exit(main())
