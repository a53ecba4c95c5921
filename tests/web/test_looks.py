"""Every kind of question and sheet, at a phone's width and a laptop's, and play by pointing."""

import os
import re

import pytest
from playwright.sync_api import expect

from tests.helpers import WAR
from tests.maps import painted
from tests.web.driving import LAPTOP, PHONE, exported, give_picture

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
    sideways: shown("*:not(.atlas:has(:checked) .map)")
      .filter(it => scrolls(it) && it.scrollWidth > it.clientWidth),
    tiny: shown("body *").filter(it => hasText(it) && size(it) < 16),
    small: shown(targets).filter(it => Math.min(box(it).width, box(it).height) < 43.9),
    blank: shown(".map").filter(it => box(it.firstChild ?? it).height < 50),
    cut: shown(".bar *").filter(it => it.clientWidth && it.scrollWidth > it.clientWidth),
    unasked: shown("#book").flatMap(book => shown(".asked h2").filter(it => {
      const isInSight = box(it).top >= box(book).top - 1 && box(it).bottom <= box(book).bottom;
      return !isInSight && !shown("#reminder").length;
    })),
    terminal: shown("body *:not(textarea, #completions *, .refusal)").filter(it => hasText(it)
      && !it.closest("#remarks")?.textContent.includes("Commands")
      && /%%|\\.md\\b|\\b(Enter|Tab)\\b/.test(it.textContent)),
    hidden: shown("#answer").filter(it => {
      const top = document.elementFromPoint(box(it).left + 9, box(it).bottom - 9);
      return top != it && !document.querySelector("dialog[open]");
    }),
  }).flatMap(([fault, found]) => found.map(it => `${fault}: ${it.outerHTML.slice(0, 90)}`));
}"""


def begin(tab, name):
    tab.tap(name)
    tab.until(lambda: tab.text("#question"))
    tab.settle()


def screens_of_a_war(tab, device):
    """Stops at each, with its name."""
    yield "campaigns"
    for way in ("My own campaign", "A rolled saga"):
        tab.tap(way)
        yield way
    begin(tab, "Test")
    yield "open play"
    for name in ("Oracle", "Tables", "More", "Download a post"):
        tab.tap(name)
        yield name
        if name != "More":
            tab.tap("Close")
    tab.tap("More", "Read or edit a session")
    yield "sessions"
    tab.tap("Session 1")
    yield "a session"
    tab.tap("Close")
    tab.type("/search Varn")
    yield "search"
    tab.tap(".hit")
    yield "found"
    tab.tap("Close")
    tab.type("/set own-dice on", "/turn Thaw", "The ice leaves the fens. %% Not yet. %%", "/next")
    yield "aim"
    if device is PHONE:
        tab.tap("Status")
        yield "factions"
        tab.tap("Map")
        yield "map"
    tab.tap("Greyford, held")
    yield "place"
    tab.fill("Words for the aim.")
    tab.tap("Seize Greyford", "Not played")
    yield "words not played"
    tab.tap("Discard it", "Pass", "For: heavy cavalry", "Against: they know")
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
    tab.tap("Green", "Yellow")
    yield "card"
    tab.type("QH", "She has it already.", "10S")
    yield "deed"
    tab.type("/help", f"/{'long' * 40}")
    yield "help and a refusal"
    tab.fill("/f")
    tab.until(lambda: tab.texts("[role=option]"))
    tab.settle()
    yield "completions"
    tab.lose("everything")
    tab.type("Words that must wait.")
    tab.until(lambda: "cannot be reached" in tab.text("#connection"))
    yield "no connection"


def screens_of_a_new_campaign(tab, _device):
    tab.begin_empty("Ashes")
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


def screens_of_a_set_up(tab, device):
    tab.begin("My own campaign", "Set it up")
    yield "the first step"
    tab.tap("Name your hero")
    yield "a hero's form"
    tab.write(name="Teshel")
    tab.tap("Go on", "Skip")
    yield "systems"
    tab.tap("ironsworn", "Add a faction", "Add a strength")
    yield "a faction's form"
    tab.write(name="House Varn")
    tab.tap("Save")
    yield "factions"
    tab.tap("Next", "Use my own map")
    yield "no picture"
    give_picture(tab, painted())
    tab.tap_picture(30, 30)
    yield "a new pin"
    tab.write(name="Greyford", holder="House Varn")
    tab.tap("Pin it here", "Greyford, held")
    yield "a chosen pin"
    tab.tap("Change…")
    yield "a place's form"
    tab.tap("Close", "Next", *["Map"] * (device is PHONE))
    yield "the picture"
    tab.tap(*["Status"] * (device is PHONE), "New person")
    yield "a person's form"
    tab.tap("Close", "More", "People", "Make someone free")
    yield "a fate's form"


def screens_of_the_example(tab, _device):
    begin(tab, "The example")
    yield "its opening"


def screens_of_editing(tab, _device):
    begin(tab, "Test")
    tab.type("Sable rides out at dawn, and does not say where she is going.")
    tab.tap("#passages > :last-child p")
    yield "the editor"
    tab.fill("Sabel rides out at dawn. %% To Greyford.", "#editor textarea")
    tab.tap("Save")
    yield "a refusal"
    tab.fill("Sabel rides out at dawn.", "#editor textarea")
    tab.tap("Save")
    yield "a correction"
    tab.type("/search Sabel")
    tab.tap(".hit", ".found p")
    tab.fill("Sabel rides.", "#editor textarea")
    yield "editing a hit"
    tab.tap("Close")
    tab.reload()
    tab.tap("Not saved")
    yield "not saved"


def screens_of_a_hero(tab, _device):
    tab.begin_empty()
    tab.tap("Sheet")
    yield "no hero"
    tab.tap("Close")
    tab.type(
        "/hero Teshel", "/sheet Wits 3, Health 5/5, Find the barley before the second frost 0/10"
    )
    tab.tap("Sheet")
    yield "no system"
    tab.tap("ironsworn")
    yield "a sheet"
    tab.tap("Roll Wits")
    yield "a roll"


def screens_of_a_realm(tab, device):
    tab.begin_empty()
    tab.tap("Roll a realm")
    yield "a realm"
    tab.type("/meanwhile 3")
    yield "news"
    if device is PHONE:
        tab.tap("Map")
        yield "its map"
    tab.tap("Enlarge")
    yield "enlarged"
    tab.tap("Enlarge")
    tab.type("/status")
    yield "status"
    tab.tap("Let turns pass")
    yield "turns"
    tab.tap("Close")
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


def screens_of_a_saga(tab, _device):
    tab.begin("A rolled saga", "Roll the world")
    yield "sides"
    tab.tap("Play as", "People")
    yield "people"
    tab.tap("#people a")
    yield "a person"
    tab.tap("Close", "More", "Make an offer", ".answers button", "[data-add]")
    yield "terms"
    tab.tap("Send", "Begin a faction turn")
    yield "a decision"
    while not tab.texts(".ending"):
        tab.type({"": "/epilogue", "Scenes": "/next"}.get(tab.question, ""))
    yield "the end"


@pytest.mark.parametrize(
    "screens",
    [
        screens_of_a_war,
        screens_of_a_saga,
        screens_of_a_set_up,
        screens_of_editing,
        screens_of_the_example,
        pytest.param(screens_of_a_hero, marks=pytest.mark.slow),
        pytest.param(screens_of_a_new_campaign, marks=pytest.mark.slow),
        pytest.param(screens_of_a_realm, marks=pytest.mark.slow),
    ],
)
@pytest.mark.parametrize(
    ("device", "scheme"),
    [
        (PHONE, "light"),
        pytest.param(PHONE, "dark", marks=pytest.mark.slow),
        pytest.param(LAPTOP, "light", marks=pytest.mark.slow),
        pytest.param(LAPTOP, "dark", marks=pytest.mark.slow),
    ],
)
def test_every_screen_fits_and_passes_axe(game, serve, visit, screens, device, scheme):
    game.type(*WORLD)
    tab = visit(serve(), device, color_scheme=scheme)
    faults, pictures = [], os.environ.get("REGNAL_SCREENSHOTS")
    for number, screen in enumerate(screens(tab, device)):
        if pictures:
            width = device["viewport"]["width"]
            tab.page.screenshot(
                path=f"{pictures}/{screens.__name__}-{width}-{scheme}-{number:02}.png"
            )
        faults += [(screen, fault) for fault in (*tab.run(FAULTS), *tab.window.violations())]
    assert not faults, "\n".join(map(str, faults))


def test_a_laptops_screen_in_the_dark_fits_and_passes_axe(game, serve, visit):
    game.type(*WORLD, "/turn", "/next", "Seize Greyford; 3", "heavy cavalry; - mud")
    tab = visit(serve("test"), LAPTOP, color_scheme="dark")
    assert tab.run(FAULTS) == [] and tab.window.violations() == []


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
        tab.fill(typed)
        expect(tab.page.get_by_role("listbox")).to_have_count(int(typed == "#"))
        tab.settle()
        assert tab.page.evaluate(FAULTS) == []


def test_a_phone_on_its_side_keeps_its_tabs_and_tools(game, serve, visit):
    game.type(*WORLD, "/turn", "/next")
    tab = visit(serve("test"), PHONE)
    tab.page.set_viewport_size({"width": 750, "height": 390})
    tab.tap("Map", "Journal", "Seize…")
    assert "Greyford\nNext door. Held by Reedfolk." in tab.texts("#sheet .choice")[0]
    tab.tap("Seize Greyford", "Pass", "Undo")
    assert tab.page.evaluate(FAULTS) == []


def test_a_turn_and_a_showdown_by_pointing_alone(game, serve, visit, tmp_path):
    game.type(*WORLD)
    tab = visit(serve("test"), PHONE, reduced_motion="no-preference")
    tab.tap("Begin a faction turn", "Oracle", "Likely", "Tables", "d20", "End the scenes")
    tab.tap("Map", "Greyford, held")
    assert "passes to House Varn" in tab.text("#sheet")
    tab.tap("Seize Greyford", "Pass")
    chances = []
    for name in ("For: heavy cavalry", "Against: they know", "Strike they know", "Undo"):
        tab.tap(name)
        chances.append(tab.run("() => document.querySelector(`meter`).value"))
    assert chances == [67, 50, 67, 50]
    tab.tap("Roll", "Skip", "Fortify…", "Fortify Salt Pans", "Pass", "Next", "Roll", "Skip", "Pass")
    tab.tap("Call a showdown", "Who opened the gate?", "Sable", "Korr", "Send", "Yellow", "Red")
    assert len(tab.texts(".baize .card")) == 1
    tab.tap(*["#enter"] * 4)

    played = exported(tmp_path, "test")
    assert [action["move"] for action in played["actions"]] == ["seize", "fortify"]
    assert played["showdowns"][0]["winner"] in ("Sable", "Korr")
    assert "End of turn 1" in game.journal
    holder = next(place["holder"] for place in played["places"] if place["name"] == "Greyford")
    assert f"Greyford, held by {holder}" in tab.run("() => map.textContent")


def test_the_demo_is_one_tap_from_the_first_page(serve, visit):
    tab = visit(serve())
    tab.tap("The example")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("The Lamp Tax")
    assert tab.texts("#aims .row") and tab.texts(".answers button")


def test_a_side_in_a_rolled_realm_is_taken_by_pointing(serve, visit):
    tab = visit(serve())
    tab.begin_empty()
    tab.tap("Roll a realm", "Play as", "Begin a faction turn", "End the scenes")
    assert tab.page.locator("#map [data-place]").count() >= 10
    for _ in range(40):
        if "attempt" not in tab.question:
            tab.tap("#enter")
    tab.tap("Suggest a move")
    assert tab.box
    tab.tap("Seize…", "Seize")
    assert tab.box == ""
