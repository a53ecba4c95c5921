import json
import math
import os
import re
import signal
import subprocess
import time
from http.client import HTTPConnection

from tests.helpers import REGNAL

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
    if (!what || (what !== "everything" && path !== "line")) return realFetch(path, options);
    if (what === "a reply") await realFetch(path, options);
    what = "everything";
    throw new TypeError("lost");
  };
}"""


class Served:
    def __init__(self, home, *arguments):
        port = () if "--port" in arguments else ("--port", 0)
        self.process = subprocess.Popen(
            [*REGNAL, "serve", "--no-open", "--seed", "1", *map(str, (*port, *arguments))],
            env={**os.environ, "REGNAL_HOME": str(home)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        first = self.process.stdout.readline()
        found = re.search(r"(http://127\.0\.0\.1:(\d+))/\?key=(\S+)", first)
        assert found, first
        self.address, self.origin, self.port, self.key = found[0], found[1], int(found[2]), found[3]

    def stop(self):
        """As Ctrl-C does. Returns the rest of what it printed."""
        self.process.send_signal(signal.SIGTERM if os.name == "nt" else signal.SIGINT)
        self.process.wait(30)
        return self.process.stdout.read()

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
        """From "a request" or "a reply" for the next line on, or "everything" now; or ""."""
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
        for line in lines:
            self.fill(line)
            self.press("Control+Enter" if self.window.is_touched else "Enter")
            self.settle()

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
