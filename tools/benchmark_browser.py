"""The same lines on a terminal and in Chromium, turn about. Prints a Markdown table."""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from regnal.storage.folder import Home
from tools.benchmark import PAUSE, REGNAL, on_a_terminal, spawn, spread
from tools.long_campaign import Player, play_long, resumed

NAME = "The Long War"
SEND = """async (line) => {
  const [main, box] = [document.querySelector("main"), document.querySelector("#answer")];
  const answered = new Promise((done) => {
    const observer = new MutationObserver(() => {
      if (main.getAttribute("aria-busy") === "false") done(observer.disconnect());
    });
    observer.observe(main, { attributes: true });
  });
  performance.clearResourceTimings();
  box.value = line;
  box.dispatchEvent(new Event("input"));
  const began = performance.now();
  box.form.requestSubmit();
  await answered;
  main.offsetHeight; // lays the page out
  const drawn = performance.now() - began;
  await new Promise((done) => setTimeout(done, 20));
  if (document.querySelector("#refusal").textContent) throw new Error(`Refused: ${line}`);
  const trip = performance.getEntriesByType("resource").find((it) => it.name.endsWith("/line"));
  return [trip.duration / 1000, drawn / 1000];
}"""
LOADED = "performance.getEntries().reduce((sum, it) => sum + (it.decodedBodySize ?? 0), 0)"


def measure(page, work, sessions, lines):
    homes = [work / f"{name}-{sessions}" for name in ("understudy", "terminal", "browser")]
    play_long(Home(homes[0]).folder_for(NAME), sessions=sessions)
    for home in homes[1:]:
        shutil.copytree(homes[0], home)
    os.sync()
    understudy = resumed(Home(homes[0]).folder_for(NAME))  # to learn each next question
    terminal = spawn([REGNAL, "play", NAME, "--seed", "1", "--home", str(homes[1])])
    command = [REGNAL, "serve", NAME, "--seed", "1", "--home", homes[2], "--port=0", "--no-open"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        address = server.stdout.readline().split()[-1]
        began = time.perf_counter()
        page.goto(address)
        page.wait_for_selector("main[aria-busy=false]")
        opening = f"{time.perf_counter() - began:.2f} s, {page.evaluate(LOADED) / 1000:.0f} kB"
        player, times = Player(), []
        player.queue, player.wars = [], 100_000
        for number in range(1, lines + 1):
            line = player.line(understudy) if number % 100 else "/session"
            understudy.send(line)
            in_terminal = on_a_terminal(terminal, line)
            time.sleep(PAUSE)
            times.append((in_terminal, *page.evaluate(SEND, line)))
    finally:
        page.goto("about:blank")
        terminal.close(force=True)
        server.terminate()
        server.wait()
    terminal_times, trips, drawn = zip(*times, strict=True)
    more = median(trip - in_terminal for in_terminal, trip, _ in times)
    return {
        "A line on the terminal: 99th percentile (median)": spread(terminal_times),
        "Its round trip from the page": spread(trips),
        "Round trip less the terminal's time, median": f"{more * 1000:+.1f} ms",
        "From Enter until the page is laid out": spread(drawn),
        "Opening the page": opening,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, nargs="+", default=[10, 100])
    parser.add_argument("--lines", type=int, default=300)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        columns = [
            measure(chromium.new_page(), Path(work), size, arguments.lines)
            for size in arguments.sessions
        ]
    print("| Measure |", " | ".join(f"{size * 100:,} lines" for size in arguments.sessions), "|")
    print("| --- " * (len(columns) + 1) + "|")
    for name in columns[0]:
        print(f"| {name} |", " | ".join(column[name] for column in columns), "|")


if __name__ == "__main__":
    main()
