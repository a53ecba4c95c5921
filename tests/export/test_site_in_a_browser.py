import os
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import sync_playwright

from regnal.storage.folder import Home
from tests.export.helpers import ACTION
from tests.helpers import Game, needs
from tools.long_campaign import play_long

PHONE, LAPTOP = 390, 1280
SURVEY = """() => {
  const all = selector => [...document.querySelectorAll(selector)];
  const shown = selector => all(selector).filter(node => node.getClientRects().length);
  const resolved = name =>
    all(`[${name}]`).map(node => new URL(node.getAttribute(name), document.URL).href);
  const hasText = node => [...node.childNodes].some(n => n.nodeType == 3 && n.data.trim());
  const size = node => parseFloat(getComputedStyle(node).fontSize) * (node.getScreenCTM?.().a ?? 1);
  const box = node => node.getBoundingClientRect();
  const sticksOut = node => box(node).left < 0 || box(node).right > innerWidth;
  // A link within a sentence can only be as tall as its line.
  const finger = node => node.closest("article") ? 24 : node.closest("svg") ? 36 : 44;
  const named = nodes => nodes.map(node => node.outerHTML.slice(0, 120));
  all("details").forEach(node => node.open = true);
  return {
    links: resolved("href"),
    loads: resolved("src"),
    ids: all("[id]").map(node => node.id),
    width: document.documentElement.scrollWidth,
    cutOff: named(shown("body *:not(.scrolls *)").filter(sticksOut)),
    tiny: named(shown("body *").filter(node => hasText(node) && size(node) < 11)),
    small: named(shown("a, summary, label").filter(n => Math.round(box(n).height) < finger(n))),
  };
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    needs("chromium")
    home = tmp_path_factory.mktemp("home")
    play_long(Home(home).folder_for("The Long War"), sessions=100, lines_a_session=12, factions=12)
    game = Game(home, "The Long War")
    (game.folder.path / "map.png").write_bytes(b"picture")
    game.type(f"/say {'W' * 200} ![](map.png) ![far](https://far.example/a.png) [note](note.md)")
    game.type("/rename House Varn; 渡辺 <&> #1?", f"/say ```\n{'wide ' * 80}", "/say A^[note].")
    game.export("site", home / "site", base_url="https://a.example/war")
    return home / "site"


@pytest.fixture(scope="module")
def realm(tmp_path_factory):
    game = Game(tmp_path_factory.mktemp("home"))
    game.type("/realm", "/meanwhile 3", "/session", "/meanwhile 3")
    return game.export("site").place.parent


@pytest.fixture(scope="module")
def browser():
    needs("chromium")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        program, flags = shutil.which("chromium"), ["--no-sandbox"] * is_root
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": PHONE, "height": 800}) as context:
        yield context.new_page()


@pytest.mark.parametrize("width", [PHONE, pytest.param(LAPTOP, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("campaign", "pages"), [pytest.param("site", 120, marks=pytest.mark.slow), ("realm", 40)]
)
def test_every_page_fits_and_every_link_resolves(request, campaign, pages, page, width):
    site = request.getfixturevalue(campaign)
    page.set_viewport_size({"width": width, "height": 800})
    surveys = {}
    for path in site.rglob("*.html"):
        page.goto(path.as_uri())
        surveys[path] = page.evaluate(SURVEY)
    assert len(surveys) > pages
    for path, survey in surveys.items():
        assert (survey["width"], survey["cutOff"], survey["tiny"]) == (width, [], []), path
        assert width == LAPTOP or survey["small"] == [], path
        assert len(set(survey["ids"])) == len(survey["ids"]), path
        assert all(address.startswith("file:") for address in survey["loads"])
        for address in map(urlsplit, {*survey["links"], *survey["loads"]}):
            if address.scheme == "file":
                target = Path(unquote(address.path))
                assert target.is_file() and target.is_relative_to(site), (path, address)
                assert not address.fragment or address.fragment in surveys[target]["ids"]


def test_a_place_on_the_map_leads_to_its_page(realm, page):
    page.goto((realm / "map.html").as_uri())
    place = page.locator(".hexmap a:visible").first
    name = place.get_attribute("data-place")
    place.click()
    page.wait_for_url("**/places/*")
    assert page.inner_text("h1") == name


def test_the_chronicle_shows_its_words_on_a_phone(site, page):
    page.goto((site / "chronicle.html").as_uri())
    line = page.locator(".history a").last
    aim = line.locator("b").inner_text()
    line.click()
    assert aim in page.locator(".anchor:target + .action").inner_text()


def test_the_switch_stays_set_from_page_to_page(site, page):
    page.goto((site / "sessions" / "050.html").as_uri())
    assert page.locator(".mechanics:visible").count()
    page.click(".switch")
    page.click("[rel=next]")
    page.wait_for_url("**/051.html")
    assert page.locator(".mechanics").count() and not page.locator(".mechanics:visible").count()


def test_hiding_a_posts_mechanics_leaves_the_story(game, page, tmp_path):
    game.type(*ACTION, "/scene Empty", "/scene Told", "/say Said.")
    page.goto(game.export("html", tmp_path / "post.html").place.as_uri())
    assert "Rolled" in page.inner_text("article")
    page.click(".switch")
    lines = list(filter(None, page.inner_text("article").splitlines()))
    assert lines == ["Turn 1: Thaw", "Attackers", "They cross.", "Told", "Said."]


def test_hiding_a_sites_mechanics_gives_the_report(game, page, tmp_path):
    def read(detail):
        game.export("site", tmp_path / detail, detail=detail)
        page.goto((tmp_path / detail / "sessions/001.html").as_uri())
        return page.inner_text("article")

    game.type(*ACTION, "Flood; 2", "", "", "2", "", "", "", "/scene Empty", "/scene Told", "Said.")
    game.type("/place Mill; Varn", "/take Reed; Mill")
    report = read("report")
    assert "House Varn tried to seize Greyford" in report and "tried" not in read("full")
    assert not page.is_visible("img")
    page.click(".switch")
    assert page.inner_text("article") == report and "took Mill" in report
    assert page.is_visible("img") and page.evaluate("document.images[0].naturalWidth")


@pytest.mark.parametrize("name", ["chronicle.html", "war-map.html"])
def test_a_turn_that_was_jumped_to_is_still_there_after_a_reload(realm, page, name):
    page.goto((realm / name).as_uri())
    page.click(".jump summary")
    page.click(".jump a:text-is('4')")
    page.reload()
    page.wait_for_function(
        "Math.abs(document.getElementById('turn-4').getBoundingClientRect().top) < 99"
    )
    assert page.url.endswith("#turn-4") and page.evaluate("scrollY") > 200


def test_a_book_fits_a_phone_and_prints_each_part_on_a_new_page(game, page, tmp_path):
    game.type("/saga 4", "/meanwhile 2", "/session", "/meanwhile 2")
    book = game.export("html", tmp_path / "book.html", detail="chapter", sessions="all").place
    page.goto(book.as_uri())
    survey = page.evaluate(SURVEY)
    assert (survey["width"], survey["cutOff"], survey["tiny"]) == (PHONE, [], [])
    page.emulate_media(media="print")
    breaks = page.eval_on_selector_all(
        ".contents, section", "all => all.map(node => getComputedStyle(node).breakBefore)"
    )
    assert breaks == ["page"] * 5 and page.is_visible(".contents")
