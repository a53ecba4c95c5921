"""Chromium through Playwright, and WebKit and Firefox through WebDriver, behind the same calls."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import Error, sync_playwright

from tests.helpers import needs

_WATCH_FOR_FAULTS = """() => {
  const note = fault => sessionStorage.faults = `${sessionStorage.faults ?? ""}${fault}\\n`;
  addEventListener("error", event => note(event.message));
  addEventListener("unhandledrejection", event => note(event.reason));
  addEventListener("securitypolicyviolation", event => note(event.violatedDirective));
}"""
_AXE_VIOLATIONS = "async () => (await axe.run({ resultTypes: ['violations'] })).violations"
# WebDriver has no phone, so the page is told that it has no mouse.
_WITHOUT_A_MOUSE = """() => {
  const { get } = Object.getOwnPropertyDescriptor(MediaQueryList.prototype, "matches");
  Object.defineProperty(MediaQueryList.prototype, "matches", {
    get() { return !this.media.includes("pointer") && get.call(this) },
  });
}"""


@contextmanager
def launched(name):
    if name == "chromium":
        needs("chromium")
        with sync_playwright() as playwright:
            path = shutil.which("chromium")
            yield Chromium(playwright.chromium.launch(executable_path=path, args=["--no-sandbox"]))
    else:
        with {"webkit": _webkit, "firefox": _firefox}[name]() as driver:
            yield Driven(driver)


def _webkit():
    from selenium.webdriver import WebKitGTK, WebKitGTKOptions, WebKitGTKService

    needs("WebKitWebDriver")
    options = WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    return WebKitGTK(options, WebKitGTKService(shutil.which("WebKitWebDriver")))


def _firefox():
    from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService

    needs("firefox-esr", "geckodriver")
    options = FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.set_preference("ui.primaryPointerCapabilities", 6)  # a mouse, which Xvfb lacks
    return Firefox(options, FirefoxService(shutil.which("geckodriver")))


class Chromium:
    """Keeps a window for each device, since opening one takes longer than most tests."""

    def __init__(self, browser):
        self._browser, self._faults = browser, []
        self._spare, self._in_use = {}, []

    def open(self, device):
        window = self._spare.pop(repr(device), None)
        if not window:
            context = self._browser.new_context(**{"reduced_motion": "reduce", **device})
            window = ChromiumWindow(context, device.get("has_touch", False), self._faults)
        self._in_use.append((device, window))
        return window

    def close_windows(self):
        """Returns the faults that they met."""
        while self._in_use:
            device, window = self._in_use.pop()
            window.reset(device["viewport"])
            self._spare[repr(device)] = window
        faults = self._faults.copy()
        self._faults.clear()
        return faults


class ChromiumWindow:
    def __init__(self, context, is_touched, faults):
        self.page, self.is_touched, self._faults = context.new_page(), is_touched, faults
        self.double_tap = 0.35 if is_touched else 0
        self.visit, keyboard = self.page.goto, self.page.keyboard
        self.keys, self.press = keyboard.type, keyboard.press
        self.tap = self.page.touchscreen.tap if is_touched else self.page.mouse.click
        self.page.set_default_timeout(30_000)
        self.page.on("pageerror", lambda error: faults.append(error))
        self.page.on("console", lambda it: "Security Policy" in it.text and faults.append(it))
        self.page.on("request", lambda it: "//127.0.0.1:" in it.url or faults.append(it.url))

    def another(self):
        return ChromiumWindow(self.page.context, self.is_touched, self._faults)

    def reset(self, viewport):
        """Undoes all that a test may have done to the window."""
        context, origin = self.page.context, "/".join(self.page.url.split("/")[:3])
        for other in context.pages[1:]:
            other.close()
        self.page.goto("about:blank")
        session = context.new_cdp_session(self.page)
        stored = {"origin": origin, "storageTypes": "cookies,local_storage"}
        session.send("Storage.clearDataForOrigin", stored)
        session.detach()
        context.set_offline(False)
        self.page.set_viewport_size(viewport)
        self.page.mouse.move(0, 0)

    def violations(self):
        """Returns the rules of accessibility that the page breaks."""
        if not self.run("() => Boolean(window.axe)"):  # loading it takes longer than running it
            self.run(AXE_SCRIPT)
        found = self.run(_AXE_VIOLATIONS)
        return [(each["id"], each["nodes"][0]["html"][:90]) for each in found]

    def run(self, script, argument=None):
        """None, if the page is left meanwhile."""
        try:
            return self.page.evaluate(script, argument)
        except Error as error:
            if "navigation" not in error.message:
                raise


class Driven:
    def __init__(self, driver):
        self._driver, self._spare, self._windows = driver, driver.current_window_handle, []

    def open(self, device):
        self._driver.switch_to.window(self._spare)
        self._driver.switch_to.new_window("window")
        # Each is shorter than the last: Firefox hides a covered page, which then stops watching.
        height = device["viewport"]["height"] + 90 - 20 * len(self._windows)
        self._driver.set_window_size(device["viewport"]["width"], height)
        self._windows.append(DrivenWindow(self._driver, self, device))
        return self._windows[-1]

    def close_windows(self):
        faults = []
        while self._windows:
            faults.append(self._windows.pop().run("() => sessionStorage.faults"))
            self._driver.close()
            self._driver.switch_to.window(self._spare)
        return list(filter(None, faults))


class DrivenWindow:
    double_tap = 0.7

    def __init__(self, driver, browser, device):
        self._driver, self._handle = driver, driver.current_window_handle
        self.another = lambda: browser.open(device)
        self.is_touched = device.get("has_touch", False)

    @property
    def page(self):
        pytest.skip("needs Playwright")

    @property
    def _front(self):
        if self._driver.current_window_handle != self._handle:
            self._driver.switch_to.window(self._handle)
        return self._driver

    def violations(self):
        """axe judges the markup, so it is run in Chromium alone."""
        return []

    def visit(self, address):
        self._front.get(address)

    def run(self, script, argument=None):
        from selenium.common import JavascriptException, NoSuchFrameException

        setup = f"({_WATCH_FOR_FAULTS})();" + (
            f"({_WITHOUT_A_MOUSE})();" if self.is_touched else ""
        )
        call = f"""if (!window.isSetUp) {{ window.isSetUp = true; {setup} }}
          return ({script})(arguments[0])"""
        try:
            return self._front.execute_script(call, argument)
        except (JavascriptException, NoSuchFrameException) as error:
            if "unload" not in str(error):
                raise

    def tap(self, x, y):
        from selenium.webdriver.common.actions.action_builder import ActionBuilder
        from selenium.webdriver.common.actions.pointer_input import PointerInput

        # WebKitGTK's driver has no touch.
        kind = "touch" if self.is_touched and self._driver.name == "firefox" else "mouse"
        actions = ActionBuilder(self._front, PointerInput(kind, kind), duration=0)
        actions.pointer_action.move_to_location(x, y).pointer_down().pointer_up()
        actions.perform()

    def keys(self, text):
        from selenium.webdriver import ActionChains, Keys

        ActionChains(self._front).send_keys(text.replace("\n", Keys.RETURN)).perform()

    def press(self, chord):
        from selenium.webdriver import ActionChains, Keys

        names = chord.replace("Arrow", "").replace("Enter", "Return").upper().split("+")
        keys, actions = [getattr(Keys, name) for name in names], ActionChains(self._front)
        for key in keys:
            actions.key_down(key)
        for key in reversed(keys):
            actions.key_up(key)
        actions.perform()
