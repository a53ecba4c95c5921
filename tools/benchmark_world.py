"""A long session, a large map and the rivals' speed. Prints a Markdown table."""

import shutil
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median, quantiles

from regnal.campaign.saving import Campaign
from regnal.dialogue.dialogue import Dialogue
from regnal.dialogue.game import Game, local_time
from regnal.storage.home import Home
from regnal.systems.board.layout import lay_out
from regnal.tables.shelf import TableShelf
from tools.benchmark import REGNAL, run
from tools.long_campaign import FACTIONS, Player

PLACES = 300
COLUMNS = 20


def begun(home, name):
    folder = Home(home).folder_for(name)
    folder.data.mkdir(parents=True)
    return Dialogue(
        Game(Campaign.create(folder, name, local_time()), TableShelf([]), 1, local_time)
    )


def timed(dialogue, line):
    began = time.perf_counter()
    dialogue.send(line)
    return time.perf_counter() - began


def side_by_side(first, second, lines):
    """Two games take a line each in turn, so that the machine's load falls on both alike."""
    times = [
        [timed(game, player.line(game)) for game, player in (first, second)] for _ in range(lines)
    ]
    ours, other = (median(column) * 1000 for column in zip(*times, strict=True))
    return f"{ours / other:.2f} ({ours:.1f} ms against {other:.1f} ms)"


def played(home, name, lines):
    game, player = begun(home, name), Player()
    for _ in range(lines):
        game.send(player.line(game))
    return game, player


class Conqueror(Player):
    def line(self, dialogue):
        if dialogue.question.kind == "aim":
            return f"Seize Town {self.luck.randrange(PLACES)}; 1"
        return super().line(dialogue)


def grid():
    """Each place's neighbours among those before it."""
    return {
        n: [m for m in (n - 1, n - COLUMNS) if m >= 0 and (m != n - 1 or n % COLUMNS)]
        for n in range(PLACES)
    }


def large_map(home):
    games = [(begun(home, name), Conqueror()) for name in ("Map", "No map")]
    for game, player in games:
        while player.queue:
            game.send(player.line(game))
    for n, others in grid().items():
        neighbours = ", ".join(f"Town {other}" for other in others)
        games[0][0].send(f"/place Town {n}; {FACTIONS[n * 4 // PLACES]}; {neighbours}")
    began = time.perf_counter()
    lay_out(grid(), {}, Random(1))
    layout = time.perf_counter() - began
    return {
        f"A line with {PLACES} places, against one with no map": side_by_side(*games, 600),
        f"Laying out {PLACES} places from nothing": f"{layout:.2f} s",
    }


def rivals(home, rounds=7):
    run([REGNAL, "new", "Realm", "--seed", "1", "--home", home / "realm"], b"/realm 12\n")

    def play(typed):
        copy = shutil.copytree(home / "realm", Path(tempfile.mkdtemp(dir=home), "home"))
        return run([REGNAL, "play", "realm", "--seed", "1", "--home", copy], typed)

    times = [(play(b"/meanwhile 10\n"), play(b"")) for _ in range(rounds)]
    whole, launch = map(median, zip(*times, strict=True))
    game = begun(home, "Prompt")
    game.send("/realm 12")
    lines = []
    for _ in range(10):
        lines += [timed(game, "/turn"), timed(game, "/next")]
        while game.game.state.stack:
            lines.append(timed(game, ""))
    slowest = quantiles(lines, n=100)[98]
    return {
        "`/meanwhile 10` with 12 factions and 36 places, against a launch": (
            f"{whole / launch - 1:.2f} ({whole - launch:.2f} s against {launch:.2f} s)"
        ),
        "A line among 12 rivals: 99th percentile (median)": (
            f"{slowest * 1000:.0f} ms ({median(lines) * 1000:.1f} ms)"
        ),
    }


def main():
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        sessions = played(home, "Long", 2950), played(home, "Short", 50)
        figures = {"A session's 3,000th line, against its 100th": side_by_side(*sessions, 100)}
        figures |= large_map(home) | rivals(home)
    print("| Measure | Result |\n| --- | --- |")
    for name, result in figures.items():
        print(f"| {name} | {result} |")


if __name__ == "__main__":
    main()
