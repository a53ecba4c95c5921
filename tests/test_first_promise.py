"""Scripts written against 1.0 meet the same questions, dice and JSON.

The files in `fixtures/release-1.0` were written by 1.0.0 through `transcripts`, and are frozen.
"""

import json
import os
import re

import pytest

from regnal.tables.content import ContentFiles
from tests.helpers import FIXTURES, play_lines, regnal, within

FROZEN = FIXTURES / "release-1.0"
# The wording of a built-in table may change and its die may not, so numbered rows stand in.
DICE = {
    "Twist": 30,
    "Event between turns": 30,
    "Price of a success": 20,
    "Fallout of a failure": 20,
    **{f"Conversation {part}": 20 for part in ("stance", "topic", "offer", "demand")},
    **{f"{side} move": 20 for side in ("Attacker", "Defender", "Neutral")},
}
SCRIPTS = {
    "every-command": (FROZEN / "every-command.txt").read_text(encoding="utf-8").splitlines(),
    "salt-march": play_lines("salt-march"),
    "the-will": play_lines("the-will"),
}
COMMAND_LINES = [
    "roll 4d6kh3 --times 6 --seed 3",
    "roll twist --times 5 --seed 3",
    "roll weather d4+9 --seed 3",
    "ask likely Is it so --times 40 --seed 3",
    "ask 30% --times 5 --seed 3",
    "search test greyford",
    "check test",
]
RESULT = re.compile(r"◆ .*|Suggested: .*|  (#\d+|For:|Against:|Rolled|Twist:|Topic:|Demand:) .*")


def transcripts(home, script):
    (home / "tables").mkdir()
    for name, sides in (DICE | {"Weather": 12}).items():
        rows = "".join(f"{n}. {name} {n}\n" for n in range(1, sides + 1))
        (home / "tables" / f"{name}.md").write_text(f"# d{sides} {name}\n\n{rows}")

    def run(*arguments, typed=b""):
        done = regnal(home, *arguments, typed=typed)
        assert done.returncode == 0, done.stderr
        return done.stdout.replace(str(home), "HOME").replace(os.sep, "/")

    return {
        "played": run("new", "Test", "--seed", 7, typed=SCRIPTS[script]),
        "json": json.loads(run("export", "test", "--to", "json")),
        "commands": {line: run(*line.split()) for line in COMMAND_LINES},
    }


def exchanges(transcript, questions):
    """For each typed line, the results shown and the question that followed."""
    return [
        [line for line in shown.splitlines() if RESULT.fullmatch(line) or line in questions]
        for shown in re.split(r"^›.*\n", transcript, flags=re.MULTILINE)[1:]
    ]


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_frozen_transcript(script, tmp_path, monkeypatch):
    monkeypatch.setenv("VISUAL", "cmd /c rem" if os.name == "nt" else "true")
    frozen = json.loads((FROZEN / f"{script}.json").read_text(encoding="utf-8"))
    now = transcripts(tmp_path, script)
    questions = set(re.findall(r"^(Scenes .*|\w.*\?(?: \(.*)?)\n›", frozen["played"], re.MULTILINE))
    assert exchanges(now["played"], questions) == exchanges(frozen["played"], questions)
    assert within(frozen["json"], now["json"]) == frozen["json"]
    # 1.0 took a /title for a hand edit.
    frozen["commands"]["check test"] = frozen["commands"]["check test"].splitlines(True)[-1]
    assert now["commands"] == frozen["commands"]


def test_the_built_in_tables_keep_their_dice():
    content = ContentFiles([])
    assert {name: content.find(name).dice.highest for name in DICE} == DICE
