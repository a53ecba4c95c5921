"""A world of the player's own: its forms, and its map on their picture."""

import re
from base64 import b64decode
from io import BytesIO

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from regnal.dialogue.commands import COMMANDS
from regnal.export.maps.own_picture import LARGEST_FILE
from tests.helpers import HERO, WAR
from tests.maps import ISLAND, SEA, colour_at, painted
from tests.web.driving import LAPTOP, PHONE, exported, give_picture


def test_proposals_are_struck_and_accepted_by_touch(sit, game):
    tab = sit(*WAR, "/character Korr;; Varn", "/invent people", device=PHONE)
    tab.tap("Korr becomes leader")
    tab.tap("Send")
    assert "The people of Reedfolk" in game.journal and "Korr becomes" not in game.journal


PINS = {"Greyford": (25, 30), "Highmoor": (70, 25), "Salt Pans": (30, 72), "Abbey Hill": (75, 70)}
HOLDERS = ("Reedfolk", "House Varn", "Reedfolk", "Lantern Abbey")


def test_a_world_of_ones_own_is_made_played_and_published_by_touch(serve, visit, tmp_path):
    tab = visit(serve(), PHONE)
    tab.begin("My own campaign", "Set it up", name="Fens")
    tab.tap("Name your hero")
    tab.write(name="Teshel", note="a grave robber")
    tab.tap("Go on", "Fill in the sheet")
    tab.write(numbers="Wits 3, Health 5/5")
    tab.tap("Set", "Close", "ironsworn")
    for name in dict.fromkeys(HOLDERS):
        tab.tap("Add a faction")
        tab.write(name=name, goal="Hold Greyford", player="Regnal")
        tab.tap("Save")
    tab.tap("Next", "Use my own map")
    give_picture(tab, painted("WEBP"))
    for (name, at), holder in zip(PINS.items(), HOLDERS, strict=True):
        tab.tap_picture(*at)
        tab.write(name=name, holder=holder)
        tab.tap("Pin it here")
    for other in list(PINS)[1:]:
        tab.tap("Greyford, held", f"{other}, held")
    tab.tap("Close", "Next", "Map", "Greyford, held", "Go here", "Start a scene")
    tab.fill("At the ford")
    tab.tap("Send")
    tab.fill("She wades in after dark.")
    tab.tap("Send", "Sheet", "Roll Wits", "Begin a faction turn")
    while not tab.texts(".hook"):
        tab.tap("#enter")
    tab.tap(".hook", "More", "Download a post")
    with tab.page.expect_download() as started:
        tab.tap("Download")

    played = exported(tmp_path, "Fens")
    assert [each["name"] for each in played["characters"] if each["hero"]] == ["Teshel"]
    assert len(played["factions"]) == 3 and played["turn"] == 1 and played["actions"]
    assert played["places"][0]["neighbours"] == list(PINS)[1:]
    for place in played["places"]:
        assert place["pin"] == pytest.approx(PINS[place["name"]], abs=0.6)
    assert played["tries"] and any(each["taken"] for each in played["hooks"])
    post = started.value.path().read_text(encoding="utf-8")
    assert "She wades in after dark." in post
    drawn = Image.open(BytesIO(b64decode(re.search(r'image/png;base64,([^"]+)', post)[1])))
    assert colour_at(drawn, 2, 50) == pytest.approx(SEA, abs=6)
    assert colour_at(drawn, 50, 88) == pytest.approx(ISLAND, abs=6)
    for across, down in PINS.values():
        assert max(colour_at(drawn, across, down + 2.6)) < 140  # a holder's colour


def test_pins_are_moved_unlinked_and_taken_out(sit, game):
    (game.folder.path / "fens.png").write_bytes(painted())
    lines = (
        "/place Mill; ; Weir, Lock",
        "/picture fens.png",
        "/pin Mill; 20, 20",
        "/pin Weir; 80, 20",
    )
    tab = sit(*lines, device=PHONE)
    tab.tap("Map")
    assert "Not pinned yet: Lock." in tab.text("#map")
    tab.tap("Use or change my own map")
    tab.tap_picture(50, 80)
    tab.tap("Lock", "Mill, held", "Weir, held", "Mill, held")
    tab.tap_picture(40, 40)
    tab.tap("Weir, held", "Unpin")
    game.reopen()
    places = {each["name"]: each for each in game.json["places"]}
    assert places["Mill"]["neighbours"] == ["Lock"] and places["Weir"]["pin"] is None
    assert [*places["Mill"]["pin"], *places["Lock"]["pin"]] == pytest.approx(
        [40, 40, 50, 80], abs=1
    )
    tab.tap("Back to hexes", "Close", "Map")
    assert len(tab.texts("#map [data-place]")) == 3 and not tab.texts("#map image")


@pytest.mark.parametrize(
    ("size", "refusal"), [(9, "not a PNG, JPEG or WebP picture"), (LARGEST_FILE + 1, "up to 30 MB")]
)
def test_a_file_that_will_not_do_for_a_map_is_refused(sit, game, size, refusal):
    tab = sit(device=PHONE)
    tab.tap("More", "My own map")
    give_picture(tab, bytes(size))
    assert refusal in tab.text("#sheet .refusal")
    assert not list(game.folder.path.glob("map*"))


def test_a_person_is_made_with_every_part_and_then_changed(sit, game):
    tab = sit(*WAR, "/character Sable; a captain", device=PHONE)
    tab.tap("Status", "New person", "Add a strength")
    tab.write(name="Korr", note="a scout", faction="House Varn", office="heir", tie="debtor")
    tab.write(fate="Captive", captor="Reedfolk", strength="patient", secret="he cannot swim")
    tab.tap("Save", "Korr", "Change…")
    tab.write(name="Korr Vale", office="")
    tab.tap("Save")
    game.reopen()
    korr = game.json["characters"][1]
    parts = [korr[key] for key in ("name", "note", "faction", "office", "fate", "captor", "facts")]
    assert parts == ["Korr Vale", "a scout", "House Varn", None, "captive", "Reedfolk", ["patient"]]
    assert game.json["ties"] == [{"from": "Korr Vale", "to": "Sable", "text": "debtor"}]
    assert "%% Secret of Korr: he cannot swim %%" in game.journal


def test_a_place_is_linked_and_cut_off_in_its_form(sit, game):
    tab = sit(*WAR, "/place Port, Old", "/place Weir", device=PHONE)
    tab.tap("Status", "New place")
    tab.write(name="Mill", holder="Reedfolk")
    tab.tap("Port, Old", "Weir", "Save", "Map", "Mill, held", "Change…", "Port, Old")
    tab.write(holder="Nobody")
    tab.tap("Save")
    game.reopen()
    assert [game.json["places"][2][key] for key in ("holder", "neighbours")] == [None, ["Weir"]]


def test_a_form_keeps_its_words_and_plays_no_part_twice(sit, game):
    tab = sit(*WAR, device=PHONE)
    tab.tap("Status", "New person")
    tab.write(name="Korr", note="a scout", office="heir")
    tab.reload()
    tab.tap("Status", "New person", "Save")
    assert "belongs to no faction" in tab.text("#sheet .refusal")
    tab.write(faction="Reedfolk")
    tab.tap("Save", "Status", "New person")
    assert game.journal.count("a scout") == 1 and "heir" in game.journal
    assert tab.text("#sheet [name=name]") == ""


def test_a_form_says_that_it_has_earlier_words_and_can_be_cleared(sit):
    tab = sit(*WAR, device=PHONE)
    tab.tap("Status", "New person")
    assert not tab.page.is_visible(".restored")
    tab.write(name="Korr", note="a scout")
    tab.tap("Close", "New person", "Clear it")
    assert tab.text("#sheet [name=note]") == ""
    tab.tap("Close", "New person")
    assert not tab.page.is_visible(".restored")


@pytest.mark.parametrize(
    ("button", "name"), [("New faction", "reedfolk"), ("New person", "KORR"), ("New place", "tor")]
)
def test_a_form_for_something_new_does_not_change_its_namesake(sit, game, button, name):
    tab = sit(*WAR, "/character Korr; a scout", "/place Tor; Varn", device=PHONE)
    before = game.journal
    tab.tap("Status", button)
    tab.write(name=name)
    tab.tap("Save")
    assert "There is already" in tab.text("#sheet .refusal") and game.journal == before


def test_only_a_tap_outside_a_sheet_closes_it(sit):
    tab = sit(*WAR, device=LAPTOP)
    tab.tap("More", "My own map")
    give_picture(tab, painted())
    box = tab.page.locator("#sheet").bounding_box()
    tab.page.mouse.click(box["x"] + 40, box["y"] + box["height"] - 3)
    assert tab.page.is_visible("#sheet")
    tab.page.mouse.click(box["x"] - 9, 300)
    assert not tab.page.is_visible("#sheet")


def test_ruling_someone_captive_asks_who_holds_them(sit, game):
    tab = sit(*WAR, "/character Korr; a scout; Varn", device=PHONE)
    tab.tap("More", "People", "Make someone free")
    tab.write(fate="Captive", captor="Reedfolk")
    tab.tap("Go on", "With a date")
    tab.write(date="Thaw")
    tab.tap("Go on")
    game.reopen()
    assert game.json["characters"][0]["captor"] == "Reedfolk" and "Turn 1: Thaw" in game.journal


# Where a sheet of its own stands for a command, what it calls each optional part.
FIELDS = {
    **{"sheet who": "[data-who]", "try what": "#purpose", "mark why": "#purpose"},
    **{"ask question": "#wondering", "edit n": "[data-about]"},
}


def test_every_optional_part_of_every_command_has_a_field(game, serve):
    game.type(*WAR, *HERO, "/place Mill; Varn")
    server = serve("test")

    def sheet(name, about=""):
        html = server.data(f"/play/test/sheet/{name}?about={about}")["html"]
        return BeautifulSoup(html, "html.parser")

    buttons = {each.small.text: each for each in sheet("more").select("details button")}
    # /stake asks for the whole of its line, with the outcome in each of its choices.
    for name, command in COMMANDS.items():
        for part in command.optional if name != "stake" else ():
            button = buttons[f"/{name}"]
            form = sheet(button["data-sheet"], button.get("data-about", ""))
            assert form.select(FIELDS.get(f"{name} {part}", f"[name={part}]")), (name, part)
