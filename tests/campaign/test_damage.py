import json
import os
import shutil

import pytest

from regnal.campaign.check import findings
from regnal.campaign.history import History
from regnal.storage import snapshot
from regnal.text.refusal import Refusal
from tests.helpers import FIXTURES, ROOT, WAR, Game, regnal, within


@pytest.fixture
def three_sessions(game):
    game.type(*WAR, "/session", "/tokens Varn; 5", "/session", "Three.")
    game.reopen()  # which leaves a cache
    return game


def swap(old, new):
    return lambda path: path.write_bytes(path.read_bytes().replace(old, new))


HARMS = {
    "is empty": lambda path: path.write_bytes(b""),
    "is missing": lambda path: path.unlink(),
    "is damaged": lambda path: path.write_bytes(path.read_bytes()[:-40]),
    "newer": swap(b'"format": 4', b'"format": 5'),
    "damaged": swap(b'"event": "', b'"event": "un'),
}


@pytest.mark.parametrize("session", [1, 3])
@pytest.mark.parametrize("fault", HARMS)
def test_a_bad_data_file_is_named_and_left_alone(three_sessions, tmp_path, session, fault):
    HARMS[fault](three_sessions.folder.data_file(session))
    files = three_sessions.files()
    played = regnal(tmp_path, "play", "Test", typed=["More."])
    checked = regnal(tmp_path, "check", "Test")
    assert (played.returncode, checked.returncode) == (1, 1)
    for said in (played.stderr, checked.stdout):
        assert f"session-00{session}.json" in said and fault in said
    assert three_sessions.files() == files


@pytest.mark.parametrize("field", [b"event", b"procedure"])
@pytest.mark.parametrize("format", [3, 4])
def test_an_unknown_name_in_this_format_may_be_from_a_newer_regnal(game, field, format):
    game.type(*WAR, "/turn")
    data = game.folder.data_file(1)
    swap(b'"%b": "' % field, b'"%b": "new-' % field)(data)
    swap(b'"format": 4', b'"format": %d' % format)(data)
    with pytest.raises(Refusal) as refusal:
        game.reopen()
    advice = "may be from a newer Regnal; upgrade Regnal, or put back a copy"
    for said in (str(refusal.value), next(findings(game.folder)).text):
        assert "session-001.json is damaged" in said
        assert (advice in said) == (format == 4)


def test_an_entry_that_follows_from_nothing(three_sessions):
    swap(b'"faction": 1', b'"faction": 9')(three_sessions.folder.data_file(2))
    with pytest.raises(Refusal, match=r"session-002\.json is damaged \(entry 2"):
        three_sessions.reopen()


def test_a_data_file_changed_during_play_is_not_overwritten(game):
    game.folder.data_file(1).write_text("{}")
    assert "another program" in game.refused("More.")


def test_a_conflict_copy_is_reported_and_not_read(three_sessions, tmp_path):
    copy = three_sessions.folder.data / "session-004 (conflicted copy 2026-03-02).json"
    shutil.copy(three_sessions.folder.data_file(3), copy)
    assert "conflict copy" in " ".join(three_sessions.reopen().split())
    assert three_sessions.history.session.number == 3
    assert regnal(tmp_path, "check", "Test").returncode == 1


def test_the_cache_changes_nothing_and_is_not_trusted_when_stale(three_sessions):
    folder, state = three_sessions.folder, three_sessions.history.state
    cache = folder.data / "cache"
    assert History.read(folder).state == state
    cache.write_bytes(cache.read_bytes().replace(b"Varn", b"Barn"))
    assert History.read(folder).state == state
    cache.unlink()
    assert History.read(folder).state == state


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no change time")
def test_the_cache_is_not_trusted_after_an_edit_that_keeps_size_and_date(three_sessions):
    data = three_sessions.folder.data_file(2)
    status = data.stat()
    swap(b'"tokens": 5', b'"tokens": 6')(data)
    os.utime(data, ns=(status.st_atime_ns, status.st_mtime_ns))
    three_sessions.reopen()
    assert three_sessions.json["factions"][0]["tokens"] == 6


def test_rebuild_never_writes_over_a_file(three_sessions, tmp_path):
    assert regnal(tmp_path, "check", "Test").returncode == 0
    assert regnal(tmp_path, "rebuild", "Test", "--out", tmp_path / "out").returncode == 0
    assert (tmp_path / "out" / "session-003.md").read_text("utf-8") == three_sessions.source
    assert "already exists" in regnal(tmp_path, "rebuild", "Test", "--out", tmp_path / "out").stderr


def opened_whole(home, fixture, name):
    saved = FIXTURES / fixture
    shutil.copytree(saved / "journals", home / "journals")
    game = Game(home, name)
    expected = json.loads((saved / "expected.json").read_text(encoding="utf-8"))
    assert within(expected, game.json) == expected
    return game


def test_a_format_1_campaign_opens_whole_and_plays_on(tmp_path):
    game = opened_whole(tmp_path, "format-1", "Format One")
    regnal(tmp_path, "rebuild", "Format One", "--out", tmp_path / "out")
    assert (tmp_path / "out" / game.page.name).read_bytes() == game.page.read_bytes()
    game.type("Stopped here", "", "Goes on.")
    assert game.json["actions"][-1]["against"] == ["half given", "Stopped here"]


def test_the_example_of_format_1_opens_whole_and_takes_rivals_in_mid_turn(tmp_path):
    game = opened_whole(tmp_path, "format-1-example", "The Lamp Tax")
    game.type("/rival Keepers", "", "", "The lamp gutters.", "", "")
    assert [it for it in game.json["actions"] if it["faction"] == "The Keepers" and it["reason"]]
    assert regnal(tmp_path, "check", "lamp").stdout == "No damage in 3 sessions.\n"


def test_a_format_2_campaign_opens_whole_and_plays_on(tmp_path):
    game = opened_whole(tmp_path, "format-2", "Format Two")
    regnal(tmp_path, "rebuild", "Format Two", "--out", tmp_path / "out")
    for number in game.folder.pages():
        page = game.folder.page(number)
        assert (tmp_path / "out" / page.name).read_bytes() == page.read_bytes()
    game.type("Stopped here", "")
    assert game.json["actions"][-1]["against"][-2:] == ["half given", "Stopped here"]


def test_a_format_3_campaign_opens_whole_at_its_decision_and_plays_to_the_end(tmp_path):
    game = opened_whole(tmp_path, "format-3", "Format Three")
    regnal(tmp_path, "rebuild", "Format Three", "--out", tmp_path / "out")
    for number in game.folder.pages():
        page = game.folder.page(number)
        assert (tmp_path / "out" / page.name).read_bytes() == page.read_bytes()
    assert game.dialogue.game.question.kind == "decision"
    game.type("1", "So it was.")
    while game.history.state.stack:
        game.type("/next" if game.dialogue.game.question.text == "Scenes" else "")
    game.type("/rival Ash", "/meanwhile", "The reactor fails.", "/meanwhile 12")
    assert game.json["saga"]["ended"]


def test_a_format_4_campaign_opens_whole_and_plays_on(tmp_path):
    game = opened_whole(tmp_path, "format-4", "Format Four")
    regnal(tmp_path, "rebuild", "Format Four", "--out", tmp_path / "out")
    for page in map(game.folder.page, game.folder.pages()):
        assert (tmp_path / "out" / page.name).read_bytes() == page.read_bytes()
    assert game.dialogue.game.question.kind == "decision"
    game.type("1", "So it was.")
    post = game.export("markdown", sessions="all").document
    assert "So it was." in post and "The Mill is quiet." in post and "Esen's spy" not in post


def test_a_format_4_campaign_with_a_hero_opens_whole_at_its_dice(tmp_path):
    game = opened_whole(tmp_path, "format-4-hero", "Format Four Hero")
    assert "Ilsa, Hail the ringer: 6 + 3 heart = 9 against 2 and 7" in game.type("6 2 7")


def test_a_format_4_campaign_opens_whole_at_its_proposals(tmp_path):
    game = opened_whole(tmp_path, "format-4-world", "Format Four World")
    assert game.question == "Which shall be struck from the list?"
    assert "Added" in game.type("")


def test_a_format_4_campaign_opens_whole_on_its_own_map_and_in_its_set_up(tmp_path):
    game = opened_whole(tmp_path, "format-4-map", "The Glass Coast")
    assert game.question == "Which factions are there?"
    assert game.history.state.board.picture == "coast.png"


@pytest.mark.parametrize(("number", "name"), [(2, "Format Two"), (3, "Format Three")])
def test_an_old_page_gains_ids_and_its_old_passages_can_still_be_undone(tmp_path, number, name):
    game = opened_whole(tmp_path, f"format-{number}", name)
    game.now, before = game.history.last_played, game.source
    game.type("/say Rain.")
    assert game.source.startswith(before) and "<!-- r:" in game.source.removeprefix(before)
    game.type("/undo")
    assert game.source == before
    last = before.rstrip().rpartition("\n")[2]
    game.save(before.rstrip() + " indeed\n")
    while "Undone" not in game.source and last in game.source:
        game.type("/undo")
    assert "indeed" in game.source and "indeed" not in game.export("markdown").document


def test_the_second_example_is_whole_and_is_played_as_a_copy(tmp_path):
    shutil.copytree(ROOT / "journals" / "clean-sheets", tmp_path / "journals" / "clean-sheets")
    assert regnal(tmp_path, "check", "clean").stdout == "No damage in 3 sessions.\n"
    assert regnal(tmp_path, "play", "clean", typed=["Years later."]).returncode == 0
    original, copy = (
        tmp_path / "journals" / name for name in ("clean-sheets", "demo-clean-sheets")
    )
    assert "Years later." in max(copy.glob("session-*.md")).read_text("utf-8")
    assert "Years later." not in max(original.glob("session-*.md")).read_text("utf-8")


def test_the_cache_is_dropped_when_any_module_changes(game, tmp_path, monkeypatch):
    package = tmp_path / "package"
    shutil.copytree(ROOT / "src" / "regnal", package)
    monkeypatch.setattr("regnal.__file__", str(package / "__init__.py"))
    monkeypatch.setattr(snapshot, "_code", snapshot._code.__wrapped__)
    game.type("One.", "/session")
    game.dialogue.game.campaign.close()
    assert snapshot.load(game.folder, 2).stamps
    (package / "engine" / "roster.py").write_text("# changed")
    assert not snapshot.load(game.folder, 2).stamps
