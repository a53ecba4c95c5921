import json
import os
import re
import signal
import subprocess
from contextlib import suppress
from http.client import HTTPConnection

from playwright.sync_api import Error

from tests.helpers import REGNAL

LAPTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 750}, "is_mobile": True, "has_touch": True}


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
        self.process.send_signal(signal.SIGINT)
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
    def __init__(self, page, server):
        self.page, self.faults = page, []
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and self.faults.append(line))
        page.on("request", lambda it: server.origin in it.url or self.faults.append(it.url))
        page.goto(server.address)
        self.box = page.get_by_role("textbox", name="Your answer")
        self.settle()

    def settle(self):
        # A map is asked for only after a frame has been laid out. A navigation ends this wait.
        with suppress(Error):
            self.page.evaluate("new Promise(go => requestAnimationFrame(() => setTimeout(go)))")
        self.page.locator("main:not([aria-busy=true], :has([aria-busy=true]))").wait_for()

    def type(self, *lines):
        for line in lines:
            self.box.fill(line)
            self.box.press("Enter")
            self.settle()

    def tap(self, *names):
        for name in names:
            sheet = self.page.locator("dialog[open]")
            within = sheet if sheet.count() else self.page
            button = within.get_by_role("button", name=name).first
            opens_sheet = button.evaluate("it => it.matches(`[data-sheet],[data-moves],g`)")
            button.click()
            if opens_sheet:
                self.page.locator("#sheet[open]").wait_for()
            self.settle()

    def text(self, selector):
        return self.page.locator(selector).inner_text()

    @property
    def question(self):
        return "".join(self.page.locator(".asked h2").all_inner_texts())
