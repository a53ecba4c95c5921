"""The architecture page's example is applied to a copy of the source, and played."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap

import pytest

from tools.generate import ROOT

IMPORTS = "from regnal.state.fields import Prose\nfrom regnal.state.model import Epithet\n"
EDIT = re.compile(r"```python\n# (\S+), (?:above: (.+)|at the end)\n((?s:.*?))```")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    root = tmp_path_factory.mktemp("checkout")
    for folder in ("src", "tables"):
        shutil.copytree(ROOT / folder, root / folder)
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    for name, above, code in EDIT.findall(page):
        path = root / "src/regnal" / name
        text = path.read_text(encoding="utf-8")
        at = re.search(rf"(?m)^( *){re.escape(above)}" if above else r"()\Z", text)
        text = text[: at.start()] + textwrap.indent(code, at[1]) + text[at.start() :]
        path.write_text(text, encoding="utf-8")
    people = root / "src/regnal/events/people.py"
    people.write_text(IMPORTS + people.read_text(encoding="utf-8"), encoding="utf-8")
    return root / "src"


@pytest.fixture
def regnal(source, tmp_path):
    def run(*arguments, typed=()):
        command = [sys.executable, "-m", "regnal", "--home", tmp_path, *arguments]
        lines = "".join(f"{line}\n" for line in typed)
        environment = {**os.environ, "PYTHONPATH": str(source)}
        return subprocess.check_output(command, input=lines, encoding="utf-8", env=environment)

    run("new", "Test", typed=["/character Korr; a spy", "/character Mask; unknown"])
    return run


def epithets(regnal):
    return json.loads(regnal("export", "test", "--to", "json"))["epithets"]


def test_a_new_command_works_with_undo_merge_fix_and_the_exports(regnal, tmp_path):
    regnal("play", "test", typed=["/epithet Korr; the Fool", "/undo", "/epithet Mask"])
    regnal("play", "test", typed=["the Grmi", "/merge Mask; Korr", "/fix Grmi; Grim"])
    assert epithets(regnal) == [{"who": "Korr", "words": "the Grim"}]
    regnal("export", "test", "--to", "site", "--out", tmp_path / "site")
    for name in ("characters/korr.html", "sessions/001.html"):
        page = (tmp_path / "site" / name).read_text(encoding="utf-8")
        assert "is called the Grim" in page and "Fool" not in page and "Grmi" not in page


def test_a_fix_reaches_its_words_in_an_earlier_session(regnal):
    regnal("play", "test", typed=["/epithet Korr; the Grmi", "/session", "/fix Grmi; Grim"])
    assert epithets(regnal) == [{"who": "Korr", "words": "the Grim"}]


def test_its_words_leave_the_json_when_they_are_hidden_on_the_page(regnal, tmp_path):
    regnal("play", "test", typed=["/epithet Korr; the Traitor"])
    page = tmp_path / "journals/test/session-001.md"
    hidden = page.read_text(encoding="utf-8").replace("the Traitor", "%% the Traitor %%")
    page.write_text(hidden, encoding="utf-8")
    assert epithets(regnal) == [{"who": "Korr", "words": ""}]
    page.write_text(re.sub(".*is called.*", "", hidden), encoding="utf-8")
    assert epithets(regnal) == []
