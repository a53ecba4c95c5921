"""Every kind of question and sheet, at a phone's width and a laptop's, and play by pointing."""

import json
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.helpers import WAR, regnal
from tests.web.driving import LAPTOP, PHONE

WORLD = (
    *WAR,
    "/place Varnhold; Varn; Greyford, Highmoor",
    "/place Highmoor; Varn; Greyford",
    "/place Greyford; Reed; Salt Pans",
    "/place Salt Pans; Reed; Abbey Hill",
    "/place Abbey Hill; Abbey",
    "/strength Varn; heavy cavalry",
    "/strength Reed; they know every plank",
    "/character Sable; a captain",
    "/character Korr; her lieutenant",
    "/thread Who opened the gate?",
    "/clock The thaw; 4",
)
# Only the map may be moved sideways, and only once the player has enlarged it.
FAULTS = """() => {
  const shown = selector => [...document.querySelectorAll(selector)]
    .filter(it => it.checkVisibility());
  const box = it => it.getBoundingClientRect();
  const hasText = it => [...it.childNodes].some(node => node.nodeType == 3 && node.data.trim());
  const size = it => parseFloat(getComputedStyle(it).fontSize) * (it.getScreenCTM?.().a ?? 1);
  const scrolls = it => it == document.documentElement || getComputedStyle(it).overflowY == "auto";
  const targets = "button, summary, select, textarea, label, a.choice, [role=option], [data-place]";
  return Object.entries({
    sideways: shown("*:not(.atlas:has(:checked) #map)")
      .filter(it => scrolls(it) && it.scrollWidth > it.clientWidth),
    tiny: shown("body *").filter(it => hasText(it) && size(it) < 16),
    small: shown(targets).filter(it => Math.min(box(it).width, box(it).height) < 43.9),
    hidden: shown(".asked h2, #answer").filter(it => {
      const top = document.elementFromPoint(box(it).left + 9, box(it).bottom - 9);
      return top != it && !document.querySelector("dialog[open]");
    }),
  }).flatMap(([fault, found]) => found.map(it => `${fault}: ${it.outerHTML.slice(0, 90)}`));
}"""


def screens_of_a_war(tab, device):
    """Stops at each, with its name."""
    yield "campaigns"
    tab.page.get_by_role("link", name="Test").click()
    tab.box.wait_for()
    tab.settle()
    yield "open play"
    for name in ("Oracle", "Tables", "More", "Download a post"):
        tab.tap(name)
        yield name
        if name != "More":
            tab.page.keyboard.press("Escape")
    tab.type("/edit")
    yield "editor"
    tab.tap("Discard")
    tab.type("/set own-dice on", "/turn Thaw", "The ice leaves the fens. %% Not yet. %%", "/next")
    yield "aim"
    if device is PHONE:
        tab.tap("Factions")
        yield "factions"
        tab.tap("Map")
        yield "map"
    tab.tap("Greyford, held")
    yield "place"
    tab.tap("Seize Greyford")
    yield "cost"
    tab.tap("3", "For: heavy cavalry", "Against: they know")
    yield "arguments"
    tab.tap("Roll")
    yield "die"
    tab.tap("5")
    yield "story"
    tab.type("/showdown Who keeps the key?")
    tab.tap("Sable", "Korr")
    yield "cast"
    tab.tap("Send")
    yield "token"
    tab.tap("green", "yellow")
    yield "card"
    tab.type("QH", "She has it already.", "10S")
    yield "deed"
    tab.type("/help", f"/{'long' * 40}")
    yield "help and a refusal"
    tab.box.fill("/f")
    tab.page.get_by_role("option").first.wait_for()
    yield "completions"
    tab.page.context.set_offline(True)
    tab.type("Words that must wait.")
    expect(tab.page.get_by_text("cannot be reached")).to_be_visible()
    yield "no connection"


def screens_of_a_new_campaign(tab, _device):
    tab.page.get_by_role("textbox").fill("Ashes")
    tab.tap("A blank page")
    tab.box.wait_for()
    tab.settle()
    yield "first screen"
    tab.type("/turn")
    for lines in (
        *(["House Varn"], ["2"], ["Hold the fords", "Reedfolk", "", ""], ["Abbey", "", "", ""]),
        *(["The Ford War"], ["Varn", "Reed"], ["/conflict The Feud; Reed; Varn", "/next"]),
        *(["", "", "", "", "Sell barley; 1"], ["/fact Varn"], ["/cancel"]),
    ):
        yield tab.question
        tab.type(*lines)
    for command in ("/fact", "/relation Varn; Reed", "/set", "/clock Thaw", "/dossier", "/roll"):
        tab.type(command)
        yield command
        tab.type("/cancel")


def screens_of_a_realm(tab, device):
    tab.tap("A rolled realm")
    tab.box.wait_for()
    tab.settle()
    expect(tab.page.locator(".hexmap:visible")).to_have_count(1)
    yield "a realm"
    tab.type("/meanwhile 3")
    yield "news"
    if device is PHONE:
        tab.tap("Map")
        yield "its map"
    tab.page.get_by_label("Enlarge").check()
    tab.settle()
    yield "enlarged"
    tab.page.get_by_label("Enlarge").uncheck()
    tab.type("/status")
    yield "status"
    tab.tap("Take a side")
    yield "sides"
    tab.tap("Play as")
    seen = set()
    for _ in range(80):
        kind = re.sub("What will.*", "An aim", tab.question)
        if kind not in seen:
            seen.add(kind)
            yield kind
        if {"Why might it fail?", "Which conflict is settled?"} <= seen:
            return
        tab.type({"": "/turn", "Scenes": "/next"}.get(kind, ""))
    pytest.fail("no rival acted against the player")


@pytest.mark.parametrize(
    "screens", [screens_of_a_war, screens_of_a_new_campaign, screens_of_a_realm]
)
@pytest.mark.parametrize(("device", "scheme"), [(PHONE, "light"), (LAPTOP, "dark")])
def test_every_screen_fits_and_passes_axe(game, serve, visit, screens, device, scheme):
    game.type(*WORLD)
    tab = visit(serve(), device, color_scheme=scheme, reduced_motion="reduce")
    faults = []
    for screen in screens(tab, device):
        faults += [(screen, fault) for fault in tab.page.evaluate(FAULTS)]
        for violation in Axe().run(tab.page).response["violations"]:
            faults.append((screen, violation["id"], violation["nodes"][0]["html"][:90]))
    assert faults == []


@pytest.mark.parametrize("frame", ["#map", "#remarks"])
def test_a_tap_on_a_map_too_large_for_a_phone_enlarges_it(game, serve, visit, frame):
    game.type(*(f"/place Fort {n}; ; Fort {n - 1}" if n else "/place Fort 0" for n in range(60)))
    tab = visit(serve("test"), PHONE)
    if frame == "#map":
        tab.tap("Map")
    else:
        tab.type("/map")
    tab.page.locator(f"{frame} [data-place='Fort 30']").click()
    place = tab.page.locator("#map [data-place='Fort 30']")
    expect(tab.page.get_by_label("Enlarge")).to_be_checked()
    expect(place).to_be_focused()
    expect(place).to_be_in_viewport(ratio=0.9)
    place.click()
    expect(tab.page.get_by_role("heading", name="Fort 30")).to_be_visible()


def test_a_map_asked_for_with_no_connection_comes_when_it_mends(game, serve, visit):
    game.type(*WORLD)
    tab = visit(serve("test"), PHONE)
    tab.page.context.set_offline(True)
    tab.tap("Map")
    tab.page.context.set_offline(False)
    expect(tab.page.locator("#map .hexmap")).to_be_visible(timeout=15_000)


def test_a_phones_keyboard_does_not_hide_the_question(game, serve, visit):
    game.type(*WORLD, "/turn", "/next", "Seize Greyford; 3")
    tab = visit(serve("test"), PHONE)
    tab.page.set_viewport_size({"width": 390, "height": 330})
    for typed in ("a long argument " * 30, "#"):
        tab.box.fill(typed)
        expect(tab.page.get_by_role("listbox")).to_have_count(int(typed == "#"))
        expect(tab.page.get_by_text("Why might it work?")).to_be_in_viewport(ratio=1)
        assert tab.page.evaluate(FAULTS) == []


def test_a_phone_on_its_side_keeps_its_tabs_and_tools(game, serve, visit):
    game.type(*WORLD, "/turn", "/next")
    tab = visit(serve("test"), PHONE)
    tab.page.set_viewport_size({"width": 750, "height": 390})
    tab.tap("Map", "Journal", "Seize…")
    assert "Greyford\nNext door; held by Reedfolk." in tab.text("#sheet .choice >> nth=0")
    tab.tap("Seize Greyford", "3", "Undo")
    assert tab.page.evaluate(FAULTS) == []


def test_a_turn_and_a_showdown_by_pointing_alone(game, serve, visit, tmp_path):
    game.type(*WORLD)
    tab = visit(serve("test"), PHONE)
    tab.tap("Begin a faction turn", "Oracle", "Likely", "Tables", "d20", "End the scenes")
    tab.tap("Map", "Greyford, held")
    assert "passes to House Varn" in tab.text("#sheet")
    tab.tap("Seize Greyford", "3")
    chances = []
    for name in ("For: heavy cavalry", "Against: they know", "Strike they know", "Undo"):
        tab.tap(name)
        chances.append(tab.page.get_by_role("meter").get_attribute("value"))
    assert chances == ["67", "50", "67", "50"]
    tab.tap("Roll", "Skip", "Fortify…", "Fortify Salt Pans", "2", "Next", "Roll", "Skip")
    tab.tap("Pass", "None")
    tab.tap("Call a showdown", "Who opened the gate?", "Sable", "Korr", "Send", "yellow", "red")
    expect(tab.page.get_by_role("group", name="Cards").locator(".card")).to_have_count(1)
    tab.tap("Skip", "Skip", "Skip", "Skip")

    played = json.loads(regnal(tmp_path, "export", "test", "--to", "json").stdout)
    assert [action["move"] for action in played["actions"]] == ["seize", "fortify"]
    assert played["showdowns"][0]["winner"] in ("Sable", "Korr")
    assert "End of turn 1" in game.journal
    holder = next(place["holder"] for place in played["places"] if place["name"] == "Greyford")
    assert f"held by {holder}" in tab.page.locator("[data-place=Greyford]").text_content()


def test_the_demo_is_one_tap_from_the_first_page(serve, visit):
    tab = visit(serve())
    tab.tap("The demo")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("The Lamp Tax")


def test_a_side_in_a_rolled_realm_is_taken_by_pointing(serve, visit):
    tab = visit(serve())
    tab.tap("A rolled realm", "Take a side", "Play as", "Begin a faction turn", "End the scenes")
    assert tab.page.locator("#map [data-place]").count() >= 10
    for _ in range(40):
        if "attempt" not in tab.question:
            tab.page.locator("#enter").click()
            tab.settle()
    tab.tap("Suggest a move")
    assert tab.box.input_value()
    tab.tap("Seize…", "Seize")
    assert tab.box.input_value() == ""
