"""What is undone, or secret now, is in no export; and no export loses a word of the player's."""

import os
import re
import shutil
from contextlib import suppress
from itertools import count
from random import Random

import pytest

from regnal.export.formats import FORMATS
from regnal.text.refusal import Refusal
from tests.campaign.test_mixed_pages import APART, played_apart
from tests.campaign.test_undoing import LINE, REVEALED, REWORDINGS
from tests.helpers import WAR, Game

MARKED = re.compile(r"zq\d+x")


def exported(game, out):
    """Every format's files, written over the last export's, and the warnings."""
    warnings = []
    for format in FORMATS:
        order = {"sessions": "all", "base_url": "https://a.example/"}
        warnings += game.export(format, out / format, **order).warnings
    files = (path for path in out.rglob("*") if path.is_file())
    return {path: path.read_text(encoding="utf-8") for path in files}, " ".join(warnings)


def holding(word, files):
    """A note in which only the player's words are left keeps its name."""
    names = {p: "" if "obsidian" in p.parts and "%%" not in t else p.name for p, t in files.items()}
    return [path for path, text in files.items() if word in f"{names[path]} {text}".lower()]


@pytest.mark.parametrize("reworded", [LINE, *REWORDINGS])
def test_a_secret_whose_revealing_was_reworded_and_undone(game, tmp_path, reworded):
    game.type(*REVEALED)
    game.edit(LINE, reworded)
    assert holding("changeling", exported(game, tmp_path / "out")[0])
    game.type("/undo")
    assert holding("changeling", exported(game, tmp_path / "out")[0]) == []


@pytest.mark.parametrize("reworded", [LINE, *REWORDINGS[:3]])
@pytest.mark.parametrize("then", [(), ("/fact Varn; proud",)])
def test_an_editors_older_copy_brings_back_an_undone_secret(game, tmp_path, reworded, then):
    game.type(*REVEALED)
    older = game.journal.replace(LINE, reworded)
    game.type("/undo", *then)
    game.page.write_text(older + "\nMy own sentence.\n", encoding="utf-8")
    files, warnings = exported(game, tmp_path / "out")
    assert holding("changeling", files) == [] and "1 paragraph that /undo took back" in warnings
    assert "My own sentence." in game.export("markdown").document


def test_an_editors_older_copy_brings_back_nothing_of_an_undone_meanwhile(game):
    game.type("/realm 3", "/meanwhile 2")
    before = game.export("markdown").document
    game.type("/meanwhile 6")
    older = re.sub(r"(?s)(.*Rolled)", r"\1 indeed", game.journal)
    game.type("/undo")
    game.page.write_text(older, encoding="utf-8")
    game.reopen()
    assert game.export("markdown").document == before


def test_story_written_afresh_in_the_page_after_an_undo_is_published(game):
    game.type("The riders cross at dawn.", "/undo")
    game.page.write_text(game.journal + "\nThe riders cross at dusk.\n", encoding="utf-8")
    result = game.export("markdown")
    assert "cross at dusk" in result.document and result.warnings == []


def test_a_secret_that_older_data_has_not_revealed(game, tmp_path):
    game.type(*REVEALED[:-1])
    older = game.folder.data_file(1).read_bytes()
    game.type(REVEALED[-1])
    game.folder.data_file(1).write_bytes(older)
    game.reopen()
    files, warnings = exported(game, tmp_path / "out")
    assert holding("changeling", files) == [] and "secret of House Varn" in warnings


def test_a_secret_in_the_players_own_story_is_pointed_out(game):
    game.type(*REVEALED[:-1])
    game.page.write_text(game.journal + "\nAlas, the heir is a changeling.\n", encoding="utf-8")
    result = game.export("markdown")
    assert "Alas" in result.document and "tells a secret of House Varn" in result.warnings[0]


@pytest.mark.parametrize("reworded", REWORDINGS[:5])
def test_a_secret_that_a_reroll_took_back(game, tmp_path, reworded):
    game.type("/set own-dice on", "/set moves on", *REVEALED[:-1], "/tokens Varn; 0")
    game.type("/turn", "/tokens Varn; 0", "/next", "Spy on Varn; 2", "", "", "6")
    game.edit(LINE, reworded)
    game.type("/reroll", "1")
    assert holding("changeling", exported(game, tmp_path / "out")[0]) == []


@pytest.mark.parametrize("format", [each for each in FORMATS if each != "json"])
def test_no_export_is_made_of_another_copys_page(tmp_path, format):
    _, mixed = played_apart(tmp_path, *APART["another aim and die"])
    with pytest.raises(Refusal, match="two games are mixed"):
        mixed.export(format)


class Player:
    """Plays at random. Every text has a marked word of its own, so that it can be followed."""

    def __init__(self, game, luck, vault):
        self.game, self.luck, self.vault = game, luck, vault
        self.words = (f"zq{number}x" for number in count())
        self.private = set()  # for good
        self.secrets = {}  # whose each is
        self.revealed = set()
        self.in_page, self.in_vault = set(), set()  # written in an editor
        self.lines = []  # for each line that can be undone, its words and what it revealed
        self.copies = {}

    def type(self, template, private=False):
        word, secret = next(self.words), ""
        who = self.luck.choice(["Varn", "Reedfolk", "Abbey"])
        if "{secret}" in template:
            secret = self.luck.choice(sorted(self.secrets.keys() - self.revealed) or [word])
            who = self.secrets.get(secret, who)
        session = self.game.history.session
        before = session.number, len(session.entries)
        with suppress(Refusal):
            self.game.type(template.format(word=word, who=who, secret=secret))
        if before != (self.game.history.session.number, len(self.game.history.session.entries)):
            self.lines.append((word, secret))
            self.revealed.add(secret)
            self.private |= {word} if private else set()
            self.secrets |= {word: who} if template.startswith("/secret") else {}

    def play(self):
        if self.luck.random() < 0.25:
            lines = [
                "/note {word}",
                "/deadline The flood of {who}; 9; {word} drowns",
                "/say Rain %% {word} %% falls.",
                "/fact {who}; rich %%{word}%%",
            ]
            return self.type(self.luck.choice(lines), private=True)
        lines = [
            *("/secret {who}; it hides {word} well", "/reveal {who}; {secret}") * 2,
            *("/fact {who}; it owns {word}", "/say Then {word} comes. All is still."),
            *("/character {word}; a spy", "/place {word}; {who}", "/thread Where is {word}?"),
            *("? likely Is {word} near?", "/scene At {word}", "/session", "/roll 2d6"),
        ]
        return self.type(self.luck.choice(lines))

    def undo(self):
        if self.lines:
            with suppress(Refusal):  # of a session that has been written in
                self.game.type("/undo")
                word, secret = self.lines.pop()
                self.private.add(word)
                self.secrets.pop(word, None)
                self.revealed.discard(secret)

    def edit_page(self):
        front, *paragraphs = self.game.journal.rstrip().split("\n\n")
        word, roll = next(self.words), self.luck.random()
        at = self.luck.randrange(max(0, len(paragraphs) - 3), len(paragraphs) or 1)
        if roll < 0.6 and paragraphs and not paragraphs[at].endswith("%%"):
            paragraphs[at] += f" indeed {word}"
        elif roll < 0.8:
            paragraphs.insert(at, f"Mine, about {word}.")
        else:
            paragraphs.insert(at, self.luck.choice(["%% {} %%", "<!-- {} -->"]).format(word))
            self.private.add(word)
        self.in_page.add(word)
        self.game.page.write_text("\n\n".join([front, *paragraphs]) + "\n", encoding="utf-8")

    def edit_vault(self):
        self.game.export("obsidian", self.vault)
        note = self.luck.choice(sorted(set(self.vault.rglob("*.md")) - set(self.copies)))
        word, roll = next(self.words), self.luck.random()
        lines = note.read_text(encoding="utf-8").split("\n")
        lines.insert(self.luck.randrange(1, len(lines)), f"{word}: mine")
        self.in_vault.add(word)
        if roll < 0.25:
            note = note.with_stem(f"{note.stem} copy {word}")
            self.copies[note] = "\n".join(lines)
        note.write_text("\n".join(lines), encoding="utf-8")
        if roll > 0.8:
            (self.vault / word).mkdir()
            shutil.move(note, self.vault / word)


@pytest.mark.parametrize("seed", range(int(os.environ.get("REGNAL_LAW_SEEDS", "6"))))
def test_random_secrets_notes_edits_and_undos(tmp_path, seed):
    luck, game, out = Random(seed), Game(tmp_path, seed=seed), tmp_path / "out"
    game.type(*WAR)
    player = Player(game, luck, out / "obsidian")
    doings = [player.play, player.undo, player.edit_page, player.edit_vault]
    for _ in range(2):
        for doing in luck.choices(doings, [10, 5, 4, 1], k=60):
            doing()
        files, _ = exported(game, out)
        assert {path: files.pop(path) for path in player.copies} == player.copies
        hidden = player.private | (player.secrets.keys() - player.revealed)
        assert {word: paths for word in hidden if (paths := holding(word, files))} == {}
        vault = [path.read_text(encoding="utf-8") for path in player.vault.rglob("*.md")]
        assert player.in_vault <= set(MARKED.findall(" ".join(vault)))
        pages = [game.folder.page(n).read_text(encoding="utf-8") for n in game.folder.pages()]
        assert player.in_page <= set(MARKED.findall(" ".join(pages)))
        live = {word for word, _ in player.lines if word in " ".join(pages)} - hidden
        assert live <= set(MARKED.findall(files[out / "markdown"]))
