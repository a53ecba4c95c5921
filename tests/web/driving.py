"""A running server, and a browser's tab that is used as a player would use it."""

import json
import math
import multiprocessing
import os
import pkgutil
import re
import signal
import sys
import time
from http.client import HTTPConnection

import regnal
from regnal.__main__ import main
from regnal.campaign.history import History
from regnal.export.formats import Order
from regnal.export.run import export
from regnal.storage.folder import Home

# A server is forked from a process that has done the imports, which are most of its start.
PROCESSES = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
if os.name != "nt":
    _MODULES = [each.name for each in pkgutil.walk_packages(regnal.__path__, "regnal.")]
    PROCESSES.set_forkserver_preload([__name__, *_MODULES, "pytest", "filelock", "tinydb", "yaml"])

LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 750}, "is_mobile": True, "has_touch": True}


# The middle of the control with that name, once it is in view and nothing covers it.
_AIM = """name => {
  const within = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  const words = it => (it.getAttribute("aria-label") ?? it.textContent).trim();
  const controls = "button, summary, label, a, [role=button]";
  const isSelector = /^[#.[]/.test(name);
  const shown = [...within.querySelectorAll(isSelector ? name : controls)]
    .filter(it => it.checkVisibility() && !it.disabled);
  const named = isSelector ? shown : shown.filter(it => words(it).startsWith(name));
  const found = named.find(it => isSelector || !it.matches("[data-name]")) ?? named[0];
  if (!found) return null;
  for (const animation of document.getAnimations()) animation.finish();
  for (const block of ["nearest", "center"]) {
    found.scrollIntoView({ block });
    const { x, y, width, height } = found.getClientRects()[0];
    const middle = [x + width / 2, y + height / 2].map(Math.round);
    if (found.contains(document.elementFromPoint(...middle))) return middle;
  }
}"""
# A map is asked for only after a frame has been laid out.
_IS_SETTLED = """async () => {
  const frame = go => { requestAnimationFrame(() => setTimeout(go)); setTimeout(go, 100) };
  await new Promise(frame);
  return document.querySelector("main") && !document.querySelector("[aria-busy=true]") && true;
}"""
_LOSE = """what => {
  window.realFetch ??= fetch;
  window.fetch = async (path, options) => {
    const isChange = /^(line|page.\\d+)$/.test(path);
    if (!what || (what !== "everything" && !isChange)) return realFetch(path, options);
    if (what === "a reply") await realFetch(path, options);
    what = "everything";
    throw new TypeError("lost");
  };
}"""


def exported(home, name):
    """Returns the JSON export of what the campaign has saved."""
    history = History.read(Home(home).folder_for(name))
    return json.loads(export(history, Order("json"), None, iter).document)


def give_picture(tab, data, name="my map.png"):
    """Picks a file in the sheet of the player's own map."""
    with tab.page.expect_file_chooser() as asked:
        tab.tap(".upload")
    asked.value.set_files({"name": name, "mimeType": "image/png", "buffer": data})
    tab.until(lambda: tab.texts("#sheet image") or tab.text("#sheet .refusal"))
    tab.settle()


def _run_regnal(arguments, environment, output):
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["regnal", *map(str, arguments)]
    sys.stdout = sys.stderr = output.open("a", encoding="utf-8", buffering=1)
    main()


class Served:
    """`regnal serve` in a process of its own, which prints to the file `output`."""

    def __init__(self, home, output, *arguments):
        port = () if "--port" in arguments else ("--port", 0)
        command = ["serve", "--no-open", "--seed", 1, *port, *arguments]
        environment = {**os.environ, "REGNAL_HOME": str(home)}
        output.touch()
        self._output = output
        self.process = PROCESSES.Process(target=_run_regnal, args=(command, environment, output))
        self.process.start()
        deadline = time.monotonic() + 30
        while "Ctrl-C" not in self._printed():
            assert self.process.is_alive() and time.monotonic() < deadline, self._printed()
            time.sleep(0.005)
        found = re.search(r"(http://127\.0\.0\.1:(\d+))/\?key=(\S+)", self._printed())
        self.address, self.origin, self.port, self.key = found[0], found[1], int(found[2]), found[3]

    def _printed(self):
        return self._output.read_text("utf-8", "replace")

    def stop(self):
        """Stops it as Ctrl-C does. Returns what it printed after its first line."""
        if self.process.is_alive():
            os.kill(self.process.pid, signal.SIGTERM if os.name == "nt" else signal.SIGINT)
        self.process.join(30)
        assert not self.process.is_alive()
        return self._printed().partition("\n")[2]

    def request(self, path, body=None, **headers):
        """With the key's cookie, unless told otherwise. With a body, it is a POST."""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection = HTTPConnection("127.0.0.1", self.port, timeout=30)
        connection.request(
            "GET" if body is None else "POST",
            path,
            json.dumps(body) if isinstance(body, dict) else body,
            {"Cookie": f"regnal-{self.port}={self.key}", **headers},
        )
        response = connection.getresponse()
        response.data = response.read()
        connection.close()
        return response

    def data(self, path, body=None):
        return json.loads(self.request(path, body).data)


class Tab:
    """What a player does to the page, in any of the browsers."""

    def __init__(self, window, server):
        self.window, self.server = window, server
        self.run, self.keys, self.press = window.run, window.keys, window.press
        self._last_tap = (-99, -99), 0
        window.visit(server.address)
        self.settle()

    @property
    def page(self):
        """For what only Playwright can do. In another browser, the test is skipped."""
        return self.window.page

    def another(self):
        return Tab(self.window.another(), self.server)

    def reload(self):
        self.window.visit(self.run("() => location.href"))
        self.settle()

    def until(self, holds, what="the page"):
        """Returns the first true value."""
        deadline = time.monotonic() + 30
        while not (value := holds()):
            assert time.monotonic() < deadline, f"waited for {what}, at: {self.text('#question')}"
            time.sleep(0.02)
        return value

    def settle(self):
        self.until(lambda: self.run(_IS_SETTLED))

    def lose(self, what):
        """From "a request" or "a reply" for the next change on, or "everything" now; or ""."""
        self.run(_LOSE, what)

    def fill(self, text, field="#answer"):
        script = """([field, text]) => {
          const box = document.querySelector(field);
          box.focus();
          box.value = text;
          box.dispatchEvent(new Event("input", { bubbles: true }));
        }"""
        self.run(script, [field, text])

    def type(self, *lines):
        """An empty line takes the usual answer, as in a terminal."""
        for line in lines:
            self.fill(line)
            if not line and self.texts("#enter:disabled"):
                self.tap(".option:last-of-type" if self.texts(".option") else "Pass")
                if not self.texts(".option[aria-pressed=true]"):
                    continue
            self.press("Control+Enter" if self.window.is_touched else "Enter")
            self.settle()

    def choose(self, field, label):
        """Picks from a menu. WebDriver's and Playwright's own calls for that differ."""
        script = """([field, label]) => {
          const menu = document.querySelector(field);
          [...menu.options].find(it => it.text.startsWith(label)).selected = true;
          menu.dispatchEvent(new Event("input", { bubbles: true }));
        }"""
        self.run(script, [field, label])

    def write(self, **fields):
        """Fills in the fields of a form, by their names."""
        for name, text in fields.items():
            field = f":is(dialog[open], details[open]) [name={name}]"
            assert self.run("it => document.querySelector(it).checkVisibility()", field), name
            is_menu = self.run("it => document.querySelector(it).matches('select')", field)
            self.choose(field, text) if is_menu else self.fill(text, field)

    def tap_picture(self, across, down):
        """Taps the player's own map, at these percentages."""
        script = """([across, down]) => {
          const { x, y, width, height } = sheet.querySelector("image").getBoundingClientRect();
          return [x + width * across / 100, y + height * down / 100];
        }"""
        self.window.tap(*self.run(script, [across, down]))
        self.settle()

    def begin(self, way, button, **fields):
        """Begins a campaign from the first page."""
        self.tap(way)
        self.write(**fields)
        self.tap(button)
        self.until(lambda: self.text("#question"))
        self.settle()

    def begin_empty(self, name=""):
        self.begin("My own campaign", "Set it up", name=name)
        self.tap("End the set-up")

    def aim(self, name):
        """`name` starts a control's words, or is a selector."""
        return self.until(lambda: self.run(_AIM, name), repr(name))

    def tap(self, *names):
        for name in names:
            point, (last, when) = self.aim(name), self._last_tap
            if math.dist(point, last) < 30:  # or the two would be a double tap
                time.sleep(max(0, when + self.window.double_tap - time.monotonic()))
            self.window.tap(*point)
            self._last_tap = point, time.monotonic()
            self.settle()

    def texts(self, selector):
        """Of those that are shown."""
        script = """selector => [...document.querySelectorAll(selector)]
          .filter(it => it.checkVisibility()).map(it => it.value || it.innerText || "")"""
        return self.run(script, selector) or []

    def text(self, selector):
        return "\n".join(self.texts(selector))

    def top(self, selector):
        """How far below the top of the journal's frame it is."""
        script = """selector => [selector, "#book"]
          .map(it => document.querySelector(it).getBoundingClientRect().top)
          .reduce((own, frame) => own - frame)"""
        return self.run(script, selector)

    @property
    def box(self):
        return self.text("#answer")

    @property
    def unplayed(self):
        script = "() => [...document.querySelectorAll('#unplayed p')].map(it => it.textContent)"
        return self.run(script)

    @property
    def question(self):
        return self.text(".asked h2")
