"""A long session, a large map and the rivals' speed. Prints a Markdown table."""

import re
import shutil
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median, quantiles

from regnal.campaign.campaign import Campaign
from regnal.dialogue.dialogue import Dialogue
from regnal.dialogue.game import Game, local_time
from regnal.game.rules.map_layout import lay_out
from regnal.game.saga.situations import situations
from regnal.storage.folder import Home
from regnal.tables.content import ContentFiles
from tools.benchmark import REGNAL, run
from tools.bytecode import compile_source
from tools.long_campaign import FACTIONS, Player

ROOT = Path(__file__).parent.parent
PLACES = 300
COLUMNS = 20


def begun(home, name, content=None, seed=1):
    folder = Home(home).folder_for(name)
    folder.data.mkdir(parents=True)
    return Dialogue(
        Game(
            Campaign.create(folder, name, local_time()),
            content or ContentFiles([]),
            seed,
            local_time,
        )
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
            return f"Seize Town {self.rng.randrange(PLACES)}; 1"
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


def a_heros_lines(home):
    """Each kind of line takes turns with a line of story."""
    game = begun(home, "Hero")
    for line in ("/hero Ilsa", "/sheet Wits 2, Gold 0", "/system ironsworn"):
        game.send(line)
    lines = ["/try wits+1; Listen", "/mark Gold +1; a fee", "/roll d6+wits vs 2d10 Listen"]
    times = [[timed(game, line) for line in ("Rain.", *lines)] for _ in range(200)]
    story, *others = (median(column) * 1000 for column in zip(*times, strict=True))
    figures = ", ".join(f"{each:.1f} ms" for each in others)
    return {"A `/try`, a `/mark` and a labelled `/roll`": f"{figures} (story: {story:.1f} ms)"}


def in_launches(home, lines, rounds=25):
    """Returns what the lines cost in a realm of 12, with their own launch, against a launch."""
    if not (home / "realm").exists():
        run([REGNAL, "new", "Realm", "--seed", "1", "--home", home / "realm"], b"/realm 12\n")

    def play(typed):
        copy = shutil.copytree(home / "realm", Path(tempfile.mkdtemp(dir=home), "home"))
        return run([REGNAL, "play", "realm", "--seed", "1", "--home", copy], typed)

    times = [(play(lines), play(b"")) for _ in range(rounds)]
    whole, launch = map(median, zip(*times, strict=True))
    ratio = median(a / b for a, b in times)  # of each pair, since the machine's speed drifts
    return f"{ratio:.2f} ({whole:.2f} s against {launch:.2f} s)"


def many_situations(home, count=500):
    """The shipped situations are copied under other names, in the player's own file."""
    text = (ROOT / "tables/genres/shared/situations.toml").read_text(encoding="utf-8")
    shipped = re.split(r"\n(?=\[[\w-]+\]\n)", text)[1:]
    copies = (
        re.sub(r"^(\[\[?[\w-]+)", rf"\1-{n}", shipped[n % len(shipped)], flags=re.MULTILINE)
        for n in range(count - len(shipped))
    )
    (home / "tables").mkdir()
    (home / "tables" / "situations.toml").write_text("\n".join(copies), encoding="utf-8")
    content, beginnings, turns = ContentFiles([home / "tables"]), [], []
    for seed in range(5):
        game = begun(home, f"Situations {seed}", content, seed)
        beginnings.append(timed(game, "/saga") * 1000)
        game.send(f"/mine {game.game.state.roster[1]}")
        while game.game.state.in_saga:
            turns.append(timed(game, "/turn") * 1000)
            while game.game.state.stack:
                game.send("/next" if game.question.text == "Scenes" else "")
    assert len(situations(content)) == count
    return {
        f"`/turn` with {count} situations: 90th percentile (median)": (
            f"{quantiles(turns, n=10)[8]:.0f} ms ({median(turns):.0f} ms)"
        ),
        "The first line of a saga after a launch, which reads them": (
            f"{max(beginnings[0], turns[0]):.0f} ms"
        ),
    }


def rivals(home):
    game = begun(home, "Prompt")
    game.send("/realm 12")
    lines = []
    for _ in range(10):
        lines += [timed(game, "/turn"), timed(game, "/next")]
        while game.game.state.stack:
            lines.append(timed(game, ""))
    slowest = quantiles(lines, n=100)[98]
    return {
        "`/meanwhile 10` with 12 factions, in launches": in_launches(home, b"/meanwhile 10\n"),
        "A whole saga of 12 factions, in launches": in_launches(home, b"/saga\n/meanwhile 12\n"),
        "A line among 12 rivals: 99th percentile (median)": (
            f"{slowest * 1000:.0f} ms ({median(lines) * 1000:.1f} ms)"
        ),
        "A whole turn among them": f"{sum(lines) * 100:.0f} ms, in {len(lines) / 10:.0f} lines",
    }


def main():
    compile_source()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        sessions = played(home, "Long", 2950), played(home, "Short", 50)
        figures = {"A session's 3,000th line, against its 100th": side_by_side(*sessions, 100)}
        figures |= a_heros_lines(home) | large_map(home) | rivals(home) | many_situations(home)
    print("| Measure | Result |\n| --- | --- |")
    for name, result in figures.items():
        print(f"| {name} | {result} |")


if __name__ == "__main__":
    main()
