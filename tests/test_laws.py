"""Random lines over every system must obey three laws: reopen, undo and retype."""

import os
from random import Random

import pytest

from regnal.campaign import pages
from regnal.dialogue.commands import COMMANDS
from regnal.events import HooksGiven, Staked, ZoomedIn
from regnal.export.formats import FORMATS
from regnal.text.refusal import Refusal
from tests.helpers import WAR, Game, seeds

NAMES = [
    "Varn",
    "Reedfolk",
    "Abbey",
    "Élan",
    "Korr",
    "Sable",
    "Fen War",
    "The Siege",
    "Doom",
    "Tor",
    "Mire",
]
TEXTS = [
    "the ford",
    "a; b; - c",
    "#1",
    "- #2",
    "x %% SECRET7; a, b %% y",
    "``` <b>",
    "---",
    "+ more",
]
ANSWERS = ["", "", "", "", "", "1", "2", "6", "33", "QH", "as", "red", "Raid; 1", "no", "/next"]
ANSWERS += ["Seize Tor; 1", "Fortify Mire", "Raid Reedfolk; 1", "Court Abbey", "Spy on Varn", "~1"]
ANSWERS += ["Build Doom; 1", "Mend the ford", "\\Seize Mire", "Raid Varn under Korr"]
ANSWERS += ["Free Korr", "Capture Korr", "Hunt Sable", "Poison Sable; 1", "success"]
PARTS = {
    "income": ["1", "2", "3"],
    "n": ["0", "1", "2"],
    "size": ["0", "4"],
    "cast": ["Korr, Sable green", "Korr red, Élan, Sable"],
    "what": [
        "2d6",
        "d6+wits vs 2d10 x %% SECRET7 %%, d8",
        "twist",
        "factions",
        "threads",
        "characters",
    ],
    "question": ["likely Rain?", "30% Snow?"],
    "neighbours": ["Tor, Mire", "-Tor", "Korr"],
    "holder": ["Varn", "Reedfolk", "nobody", ""],
    "how": ["allied", "wary"],
    "temper": ["scheming", "erratic", "warlike"],
    "turns": ["1", "2"],
    "factions": ["4"],
    "old": [*NAMES, "ford", "x", "more"],
    "office": ["leader", "heir", "spy"],
    "fate": ["dead", "captive", "free", "wounded", "exiled"],
    "terms": ["peace", "truce 2, pay 1", "give Tor", "alliance", "release Korr", "war on Abbey"],
    "table": ["twist", "cards"],
    "shuffle": ["", "shuffle"],
    "format": ["markdown; summary"],
    **dict.fromkeys(["text", "goal", "outcome", "note", "title", "stakes", "date"], TEXTS),
}
WHOLE_LINES = {
    "invent": ["/invent all", "/invent people", "/invent borders", "/invent"],
    "protect": ["/protect all; off", "/protect Korr; off", "/protect Varn", "/protect all"],
    "genre": ["/genre stars", "/genre city", "/genre Tor"],
    "system": ["/system ironsworn", "/system d20", "/system blades", "/system"],
    "sheet": [
        "/sheet Wits 2, Health 2/3",
        "/sheet Varn; Gold 1",
        "/sheet Korr; Wits 1",
        "/sheet -Wits",
    ],
    "try": ["/try wits+1; x %% SECRET7 %%", "/try Korr wits vs 9; the ford", "/try 2", "/try"],
    "mark": ["/mark Health -1; x %% SECRET7 %%", "/mark Varn Gold +2, Gold -1", "/mark wits"],
    "stake": [
        *("/stake", "/stake off", "/stake /weakness Reedfolk", "/stake /take Abbey; Tor"),
        *("/stake /weakness Reedfolk; x %% SECRET7 %%", "/stake /secret Varn; SECRET7"),
        *(
            "/stake failure /fate Korr; dead",
            "/stake failure /mark Health -1",
            "/stake /retire Abbey",
        ),
        *("/stake Korr /take Varn; Mire", "/stake Sable /thread the ford", "/stake /end Fen; more"),
    ],
    "settle": ["/settle", "/settle success", "/settle failure", "/settle partial"],
    "hook": ["/hook", "/hook", "/hook 1", "/hook 2", "/hook threat"],
    "saga": ["/saga", "/saga 4"],
    "situation": ["/situation", "/situation peace-offer", "/situation the-great-work"],
    "deadline": ["/deadline Doom; 2; x %% SECRET7 %%", "/deadline Winter; 1; the ford"],
}
OFTEN = [
    "turn",
    "next",
    "cancel",
    "reroll",
    "fact",
    "place",
    "try",
    *["stake", "zoom", "settle"] * 2,
]
NOT_ONE_ENTRY = ("/undo", "/session")


def random_line(rng):
    if rng.random() < 0.5:
        return rng.choice(rng.choice([ANSWERS, ANSWERS, ANSWERS, TEXTS, NAMES]))
    command = COMMANDS[rng.choice([*COMMANDS, *OFTEN])]
    if command.name == "set":
        setting = rng.choice(["own-dice", "carry-over", "free-tokens", "moves"])
        return f"/set {setting} {rng.choice(['on', 'off'])}"
    if command.name in WHOLE_LINES:
        return rng.choice(WHOLE_LINES[command.name])
    parts = [rng.choice(PARTS.get(part, NAMES)) for part in command.parts]
    return f"/{command.name} {'; '.join(parts[: rng.choice([0, 1, *[9] * 12])])}"


@pytest.mark.parametrize("seed", seeds(2, int(os.environ.get("REGNAL_LAW_SEEDS", "12"))))
def test_reopen_undo_and_retype(seed, tmp_path):
    rng, game = Random(seed), Game(tmp_path, seed=seed)
    game.type(*WAR, "/character Korr; a lieutenant")
    if seed % 4 < 2:
        game.type("/hero Sable", "/sheet Wits 1, Health 3/3", "/system pbta")
        game.type("/tie Korr; Sable; debtor %% SECRET7 %%", "/relation Sable; Reedfolk; hostile")
    if seed % 2:
        game.type("/place Tor; Varn; Mire, Ford", "/take Reedfolk; Mire", "/project Varn; Doom; 3")
        game.type(f"/rival {rng.choice(NAMES[:3])}; {rng.choice(PARTS['temper'])}")
    if seed % 3 == 1:
        game.type("/join Korr; Varn", "/saga 6")

    check_laws(game, tmp_path, 350, lambda: random_line(rng))


@pytest.mark.parametrize("seed", seeds(1, int(os.environ.get("REGNAL_LAW_SEEDS", "12"))))
def test_the_laws_hold_through_stakes_rulings_and_hooks(seed, tmp_path):
    rng, game = Random(seed), Game(tmp_path, seed=seed)
    game.type(*WAR, "/character Korr; a lieutenant; Reed; leader", "/hero Sable", "/system pbta")
    game.type("/sheet Wits 1, Health 3/3", "/tie Korr; Sable; debtor", "/place Tor; Reed; Mire")
    game.type("/go Tor", "/rival Reed; warlike", "/relation Sable; Reedfolk; hostile")
    rulings = [*WHOLE_LINES["stake"], *WHOLE_LINES["settle"], *["/zoom"] * 4, "/try 1; Hold Tor"]

    def next_line():
        question = game.dialogue.question
        onward = {"": ["/turn", "/hook", "/hook 1"], "Scenes": ["/next"]}.get(
            question.text, ["", "", "/cancel"]
        )
        if question.kind == "argument" or question.text == "Zoomed in":
            onward = rulings
        elif question.kind == "aim":
            onward = ["", "Seize Tor", "Poison Korr; 1"]
        elif question.text == "What happens?":
            onward = ["", "", "/reroll", "/settle failure"]
        return rng.choice(onward) if rng.random() < 0.85 else random_line(rng)

    check_laws(game, tmp_path, 200, next_line)
    events = [event for _, _, event in game.history.events()]
    assert any(getattr(each, "is_ruled", False) for each in events)
    assert {Staked, ZoomedIn, HooksGiven} <= set(map(type, events))


def check_laws(game, tmp_path, count, next_line):
    def position():
        return game.everything(), game.journal, game.dialogue.game.question.text

    for _ in range(count):
        line, before, entries = next_line(), position(), len(game.history.session.entries)
        try:
            game.type(line)
        except Refusal:
            assert position() == before, line
            continue
        after = position()
        game.seed += 1  # so that a roll which was not remembered falls differently
        game.reopen()
        assert position() == after, f"reopen: {line}"
        if len(game.history.session.entries) > entries and not line.startswith(NOT_ONE_ENTRY):
            game.type("/undo")
            assert position() == before, f"undo: {line}"
            game.type(game.reply.prefill)
            assert position() == after, f"retype: {line}"

    assert game.source == pages.written_afresh(game.history.session.live)
    for format in FORMATS:
        game.export(format, tmp_path / "out" / format, sessions="all", base_url="https://a.example")
    exported = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert [path for path in exported if b"secret7" in path.read_bytes().lower()] == []
