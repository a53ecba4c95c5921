import json
import shutil

import pytest

from regnal import __version__
from regnal.storage.folder import Home, slug
from tests.helpers import FIXTURES, ROOT, regnal


def test_a_pipe_stops_at_its_first_refused_line(tmp_path):
    done = regnal(tmp_path, "new", "X", typed=b"\xef\xbb\xbf/say One.\r\n\r\n/nonsense\r\nTwo.\r\n")
    assert done.returncode == 1 and done.stderr.startswith("Line 3: ")
    assert regnal(tmp_path, "export", "x").stdout == "# X, Session 1\n\nOne.\n"


def test_alone_it_offers_a_campaign_then_resumes_the_last_played(tmp_path):
    assert "The example" in regnal(tmp_path).stdout
    regnal(tmp_path, typed=["First", "One."])
    regnal(tmp_path, "new", "Second")
    regnal(tmp_path, "play", "fir", typed=["Two."])
    resumed = regnal(tmp_path).stdout
    assert str(tmp_path) in resumed and "First · Session 1" in resumed
    assert "already a campaign" in regnal(tmp_path, "new", "FIRST").stderr
    assert "First or Second" in regnal(tmp_path, "play", "Third").stderr


@pytest.mark.parametrize(
    "name", ["../../etc", "/tmp/x", "C:\\x", "..", "CON", "🐎", "a" * 200, "戦" * 200]
)
def test_a_name_never_leads_out_of_journals(name, tmp_path):
    path = Home(tmp_path).folder_for(name).path
    path.mkdir(parents=True)
    assert path.resolve().parent == tmp_path.resolve() / "journals" and path.name != "con"


def test_names_in_any_script():
    names = ["The Salt March", "Война роз", "戦国", "महाभारत", "Été d'or"]
    assert list(map(slug, names))[::2] == ["the-salt-march", "戦国", "ete-dor"]
    assert slug("महाभारत") == "महाभारत"


def test_the_home_is_the_option_then_the_variable_then_a_folder_with_journals(
    tmp_path, monkeypatch
):
    for arguments in (("--home", tmp_path / "a", "list"), ("list", "--home", tmp_path / "a")):
        assert f"Home: {tmp_path / 'a'}" in regnal(tmp_path / "b", *arguments).stdout
    monkeypatch.chdir(tmp_path)
    assert Home().path.name == "Regnal"
    (tmp_path / "journals").mkdir()
    assert Home().path == tmp_path


def test_the_example_is_never_played_in_place(tmp_path):
    example = shutil.copytree(
        ROOT / "journals" / "the-lamp-tax", tmp_path / "journals" / "the-lamp-tax"
    )
    assert (
        "What will The Keepers attempt?"
        in regnal(tmp_path, "play", "The Lamp Tax", typed=["/say Mine."]).stdout
    )
    assert not (example / "session-004.md").exists()
    assert "Mine." in regnal(tmp_path, "demo").stdout
    assert "Mine." not in regnal(tmp_path, "demo", "--fresh").stdout
    assert "Mine." in regnal(tmp_path, "export", "demo").stdout


def test_rolls_into_a_pipe_are_bare_and_repeatable(tmp_path):
    rolls = regnal(tmp_path, "roll", "2d6", "+", "1", "--times", 500, "--seed", 1).stdout
    assert set(map(int, rolls.split())) == set(range(3, 14))
    assert regnal(tmp_path, "--seed", 1, "roll", "2d6+1", "--times", 500).stdout == rolls
    answers = regnal(tmp_path, "ask", "100%", "Rain?", "--times", 50).stdout.splitlines()
    assert len(answers) == 50 and all(answer.startswith("Yes") for answer in answers)
    assert "100,000" in regnal(tmp_path, "roll", "d6", "--times", 100_001).stderr


def test_tables_by_file(tmp_path):
    note = FIXTURES / "tables" / "several-in-a-note.md"
    table = json.loads(regnal(tmp_path, "tables", note, "--json").stdout)[0]
    assert table.pop("rows")[0] == {"min": 1, "max": 1, "text": "Haze"}
    assert table == {"name": "Summer/Weather", "dice": "d4", "warnings": []}
    assert "several tables" in regnal(tmp_path, "roll", note).stderr
    assert regnal(tmp_path, "roll", note, "winter", "d4+9").stdout == "Thaw\n"
    assert (
        regnal(tmp_path, "roll", f"{note.with_name('empty-header.md')}:mood", "d2").stdout
        == "Sullen\n"
    )
    assert (
        regnal(tmp_path, "tables", note.with_name("ranges-turned-into-dates.csv")).returncode == 1
    )


def test_version_help_and_shell_completion(tmp_path, monkeypatch):
    assert regnal(tmp_path, "--version").stdout == f"regnal {__version__}\n"
    assert "Example: regnal export" in regnal(tmp_path, "export", "--help").stdout
    regnal(tmp_path, "new", "Salt")
    for name, value in {
        "_REGNAL_COMPLETE": "complete_bash",
        "COMP_WORDS": "regnal play s",
        "COMP_CWORD": "2",
    }.items():
        monkeypatch.setenv(name, value)
    assert regnal(tmp_path).stdout.split() == ["salt"]


def test_a_new_campaign_offers_its_ways_in(tmp_path):
    shown = regnal(tmp_path, "new", "Test").stdout
    assert all(
        way in shown for way in ("/genre", "/saga", "/realm", "/turn", "regnal import test FOLDER")
    )


def test_the_demos_welcome_gives_way_to_the_recap_once_it_is_played(tmp_path):
    assert "You are the Keepers" in regnal(tmp_path, "demo", typed=["/map"]).stdout
    assert "On success" in regnal(tmp_path, "demo", typed=["Seize Oil Store; 2"]).stdout
    assert "You are the Keepers" not in regnal(tmp_path, "demo").stdout
