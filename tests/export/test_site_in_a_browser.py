import os
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import pytest
from selenium import webdriver

from regnal.storage.home import Home
from tests.helpers import Game, needs
from tools.long_campaign import play_long

ATOM = "{http://www.w3.org/2005/Atom}"
SURVEY = """
const resolved = (node, name) => new URL(node.getAttribute(name), document.baseURI).href;
return {
  links: [...document.querySelectorAll("[href]")].map(node => resolved(node, "href")),
  loads: [...document.querySelectorAll("[src]")].map(node => resolved(node, "src")),
  ids: [...document.querySelectorAll("[id]")].map(node => node.id),
  widths: [document.documentElement.scrollWidth, window.innerWidth],
};
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    play_long(Home(home).folder_for("The Long War"), sessions=3, factions=12)
    game = Game(home, "The Long War")
    (game.folder.path / "map.png").write_bytes(b"picture")
    game.type(f"/say {'W' * 200} ![](map.png) ![far](https://far.example/a.png) [note](note.md)")
    game.type("/rename House Varn; 渡辺 <&> #1?", f"/say ```\n{'wide ' * 80}")
    game.export("site", home / "site", base_url="https://a.example/war")
    return home / "site"


@pytest.fixture(scope="module")
def browser():
    needs("chromium", "chromedriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in (
        "headless",
        "disable-gpu",
        "disable-background-networking",
        "disable-component-update",
    ):
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.add_experimental_option(
        "mobileEmulation", {"deviceMetrics": {"width": 375, "height": 700}}
    )
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as chrome:
        yield chrome


def test_no_broken_link_and_no_sideways_scroll(site, browser):
    surveys = {}
    for page in site.rglob("*.html"):
        browser.get(page.as_uri())
        surveys[page] = browser.execute_script(SURVEY)
    assert len(surveys) > 20
    for page, survey in surveys.items():
        assert survey["widths"] == [375, 375], page
        assert all(address.startswith("file:") for address in survey["loads"])
        for address in map(urlsplit, {*survey["links"], *survey["loads"]}):
            if address.scheme == "file":
                target = Path(unquote(address.path))
                assert target.is_file() and target.is_relative_to(site), (page, address)
                assert not address.fragment or address.fragment in surveys[target]["ids"]


def test_the_switch_hides_the_mechanics_and_stays_set(site, browser):
    def shown(selector):
        return any(each.is_displayed() for each in browser.find_elements("css selector", selector))

    browser.get((site / "sessions" / "001.html").as_uri())
    assert shown(".mechanics")
    browser.find_element("css selector", ".switch").click()
    assert not shown(".mechanics") and shown("article > p")
    browser.execute_script("document.querySelector('[rel=next]').click()")
    assert browser.current_url.endswith("002.html") and not shown(".mechanics")


def test_the_feed_and_the_pictures_are_well_formed(site):
    entries = ElementTree.parse(site / "feed.xml").findall(f"{ATOM}entry")
    assert entries[-1].find(f"{ATOM}id").text == "https://a.example/war/sessions/001.html"
    assert len(entries) == 4
    for picture in ("war-map.svg", "chronicle.svg"):
        assert len(ElementTree.parse(site / picture).findall(".//{*}circle")) >= 12
