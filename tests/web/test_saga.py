"""A saga by touch, from the first page to the book."""

from itertools import cycle, islice

import pytest

from regnal.campaign.history import History
from regnal.storage.folder import Home
from tests.helpers import regnal
from tests.web.driving import LAPTOP, PHONE, exported
from tools.saga_play import SagaGame


def lines_to_a_decision_about_land():
    """Found by play, since the situations that a seed meets change as more are written."""
    game = SagaGame(1, "/saga")
    lines = ["/saga"]
    for line in (f"/mine {game.state.roster[1]}", *[None] * 500):
        question = game.play.question
        if question.kind == "decision" and len({each.places for each in question.choices}) > 1:
            return lines
        usual = "/next" if question.text == "Scenes" else "" if game.state.stack else "/turn"
        lines.append(line or usual)
        game.type(lines[-1])
    pytest.fail("no decision concerned a place")


def play_by_touch(tab):
    """Stops at each question, with its kind. It seizes once a turn, and varies its decisions."""
    options, has_moved = cycle((1, 2)), False
    while not tab.texts(".ending"):
        kind = tab.run("() => document.querySelector('.asking').classList[1]")
        yield kind
        if tab.texts(".option"):
            tab.tap(f".option:nth-child({next(options)})")
            if tab.texts(".option[aria-pressed=true]"):
                tab.tap("Choose")
        elif kind == "aim" and not has_moved and "Seize…" in tab.text(".answers"):
            tab.tap("Seize…", "[data-move]")
            has_moved = True
        elif kind == "aim":
            tab.tap("Pass")
        elif kind == "argument" and tab.texts(".offered .for") and not tab.texts(".for span"):
            tab.tap(".offered .for")
        elif tab.texts("#enter:not(.idle)"):
            tab.tap("#enter")
        else:
            has_moved = False
            tab.tap(".answers button")


def begin_by_touch(tab):
    tab.begin("A rolled saga", "Roll the world", genre="Stars")
    tab.tap("Play as", "Begin a faction turn")
    assert len(tab.texts(".decision .option")) >= 2 and 0 < tab.top(".decision") < 250
    tab.tap("More", "Make an offer", ".answers button", "[data-add]", "Send")


def exported_from_a_pipe(home):
    """Returns the export of a second campaign, into which the first one's lines were piped."""
    entries = History.read(Home(home).folder_for("Campaign 1")).session.entries[1:]
    regnal(home / "piped", "new", "Campaign 1", "--seed", 1, typed=[each.line for each in entries])
    return exported(home / "piped", "Campaign 1")


def test_the_start_of_a_saga_by_touch_is_the_same_as_its_lines_in_a_pipe(serve, visit, tmp_path):
    tab = visit(serve(), PHONE)
    begin_by_touch(tab)
    for _ in islice(play_by_touch(tab), 20):
        assert not tab.text("#refusal")
    played = exported(tmp_path, "Campaign 1")
    assert played == exported_from_a_pipe(tmp_path)
    assert played["genre"] == "stars" and played["offers"] and played["actions"]


@pytest.mark.slow
def test_a_whole_saga_by_touch_is_the_same_as_its_lines_in_a_pipe(serve, visit, tmp_path):
    tab = visit(serve(), PHONE, reduced_motion="no-preference")
    begin_by_touch(tab)
    for number, _ in enumerate(play_by_touch(tab)):
        assert number < 1000 and not tab.text("#refusal")
    tab.tap("Download the book")
    tab.until(lambda: "Downloaded" in tab.text(".ending"))

    played = exported(tmp_path, "Campaign 1")
    assert played == exported_from_a_pipe(tmp_path)
    assert played["genre"] == "stars" and played["offers"] and played["saga"]["ended"]
    assert played["saga"]["winner"].removeprefix("The ") in tab.text(".ending")


@pytest.mark.parametrize("device", [PHONE, LAPTOP])
def test_an_option_shows_its_stakes_and_lights_its_places(sit, game, device):
    tab = sit(*lines_to_a_decision_about_land(), device=device)
    lit = """() => [...document.querySelectorAll(".lit")]
      .filter(it => it.checkVisibility()).map(it => it.dataset.place)"""
    for number, choice in enumerate(game.dialogue.question.choices, 1):
        option = f".option:nth-child({number})"
        point = tab.page.touchscreen.tap if device is PHONE else tab.page.mouse.move
        point(*tab.aim(option))
        tab.settle()
        assert choice.why in tab.text(option)
        assert set(tab.run(lit)) == set(choice.places)
    assert tab.window.violations() == []


def test_the_goal_and_the_turn_are_in_sight_on_every_tab(sit, game):
    game.type("/saga")
    faction = game.json["factions"][2]
    tab = sit(f"/mine {faction['name']}", "/turn", device=PHONE)
    for name in ("Map", "Status", "People", "Journal"):
        tab.tap(name)
        assert "1 of 12" in tab.text("#aims") and faction["goal"] in tab.text("#aims")


def test_people_are_shown_with_their_offices_ties_and_fates(sit, game):
    game.type("/saga")
    first, second = (each["name"] for each in game.json["characters"][:2])
    tab = sit(f"/tie {first}; {second}; old flame", f"/fate {second}; exiled", device=PHONE)
    tab.tap("People")
    assert all(each in tab.text("#people") for each in ("leader", "old flame", "exiled"))
    tab.tap(first)
    assert "old flame" in tab.text("#sheet")


def test_an_offer_is_put_together_from_the_sheet_of_a_faction(sit, game, tmp_path):
    game.type("/saga")
    own, other = (each["name"] for each in game.json["factions"][:2])
    tab = sit(f"/mine {own}", device=PHONE)
    tab.tap("Status", other, "Make an offer")
    send = "() => document.querySelector('#enter').getBoundingClientRect().bottom"
    before = tab.run(send)
    tab.tap("Give", "Pay")
    tab.until(lambda: "passes to" in tab.text("#advice"))
    assert tab.run(send) == before
    tab.tap("Send")
    [offer] = exported(tmp_path, "test")["offers"]
    assert offer["to"] == other and [term.split()[0] for term in offer["terms"]] == ["give", "pay"]


def test_someone_is_sent_to_lead_a_move(sit, game, tmp_path):
    game.type("/saga")
    game.type(f"/mine {game.json['factions'][0]['name']}", "/turn")
    while game.dialogue.question.kind != "aim":
        game.type("/next" if game.question == "Scenes" else "")
    leader = game.dialogue.question.endings[-1]
    tab = sit(device=PHONE)
    tab.tap("Seize…")
    tab.page.get_by_label("Led by").select_option(leader.line)
    tab.tap("[data-move]")
    while tab.question:  # to the turn's end
        tab.type("")
    assert leader.label in [each["led_by"] for each in exported(tmp_path, "test")["actions"]]
