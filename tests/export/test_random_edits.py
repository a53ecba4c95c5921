"""Random play, edits and undos: nothing private is published, nothing is lost, and play goes on.

Every text has a marked word of its own, so that it can be followed. REGNAL_PRIVACY_SEEDS sets
the number of runs.
"""

import os
import re
import shutil
from itertools import count
from random import Random

import pytest

from regnal.events.world import SecretRevealed
from regnal.storage.session_file import Damage
from regnal.text.refusal import Refusal
from tests.export.test_private_words import exported
from tests.helpers import WAR, Game, seeds

MARKED = re.compile(r"zq\d+x")
ID = r"<!-- r:\w+ -->"
TOLD = "zq0x"  # in the sentence on a choice, which is on no page if the player tells it instead
SITUATION = f"""
[packet]
title = "A packet"
text = "A rider lays a packet on your table."
[[packet.options]]
label = "Open it"
changes = ["tokens us 1"]
told = "It told of {TOLD} at last."
[[packet.options]]
label = "Burn it"
changes = ["tokens us 2"]
told = "It was burned."
"""
PRIVATE_LINES = [
    "/note {word}",
    "/deadline The flood of {who}; 9; {word} drowns",
    "/say Rain %% {word} %% falls.",
    "/fact {who}; rich %%{word}%%",
    "/try 2; Listen %% for {word} %%",
    "/tie Sable; Korr; rival %% in {word} %%",
    "/say > [!secret] It was {word} all along.",
    "/say **GM note:** it was {word} all along.",
]
LINES = [
    *("/secret {who}; it hides {word} well", "/reveal {who}; {secret}"),
    *("/fact {who}; it owns {word}", "/strength {who}; fine {word} horses", "/fact Korr; {word}"),
    *("/say Then {word} comes over the hill. All is still. Nobody speaks of {word} again.",) * 3,
    *("/character {word}; a spy", "/place {word}; {who}", "/thread Where is {word}?"),
    *("? likely Is {word} near?", "/scene At {word}", "/session", "/roll 2d6", "/star", "/star"),
    *("/try 1; Find {word}", "/go {word}", "/roll d6 for {word}", "/mark Luck -1; from {word}"),
    *("/tie Korr; Sable; {word}", "/hook", "/hook 1", "/weakness Sable; {word} dreams"),
]
RULINGS = ["/zoom", "/settle failure", "/stake /weakness {who}; {word} wells"]
RULINGS += ["/stake failure /thread Why {word}?", "/stake /secret {who}; {word} lives"]


def visible(page):
    """The page without what this test hides, found without any of Regnal's code."""
    page = re.sub(r"(?s)%%.*?%%|<!--.*?-->", "", re.sub(ID, "", page))
    return re.sub(r"(?m)^(?:> \[!\w+\]|\*\*GM note|## GM notes).*(?:\n.+)*", "", page)


class Editor:
    """Edits a page as a player would, who may or may not take a paragraph's id along."""

    def __init__(self, rng, words):
        self.rng, self.words = rng, words
        self.written, self.hidden = set(), set()

    def edited(self, page):
        front, _, body = page.partition("\n---\n")
        self.paragraphs = re.findall(r"(?s)(?:%%.*?%%|<!--\n.*?\n-->|[^\n]|\n(?!\n))+", body)
        self.paragraphs = [each.strip() for each in self.paragraphs if each.strip()]
        plain = [n for n, each in enumerate(self.paragraphs) if self.is_plain(each)]
        marked = [n for n in plain if MARKED.search(self.paragraphs[n])]
        edits = [self.split, self.join, self.reword, self.hide, self.cut, self.move, self.add]
        if plain:
            places = self.rng.choice([plain, plain[-3:], marked or plain, marked[-3:] or plain])
            self.rng.choice(edits)(self.rng.choice(places))
        text = "\n\n".join([f"{front}\n---", *filter(None, self.paragraphs)]) + "\n"
        return re.sub(f"{ID}\n?", "", text) if self.rng.random() < 0.01 else text

    def is_plain(self, paragraph):
        words = re.sub(ID, "", paragraph)
        return words.strip() and visible(words) == words

    def new_word(self):
        self.written.add(word := next(self.words))
        return word

    def apart(self, at):
        """The paragraph's id line, and its words."""
        return re.fullmatch(rf"(?s)((?:{ID}\s*)*)(.*)", self.paragraphs[at]).groups()

    def taken(self, at):
        id, words = self.apart(at) if self.rng.random() < 0.5 else ("", self.paragraphs[at])
        self.paragraphs[at] = id.strip()
        return words

    def split(self, at):
        id, words = self.apart(at)
        gaps = list(re.finditer(self.rng.choice([r"(?<=\.) ", r"(?<=[a-z]) (?=[a-z])"]), words))
        if gaps and not words.startswith((">", "#")):
            gap = self.rng.choice(gaps)
            self.paragraphs[at] = f"{id}{words[: gap.start()]}\n\n{words[gap.end() :]}"

    def join(self, at):
        id, words = self.apart(at)
        if at and self.is_plain(self.paragraphs[at - 1]):
            gap = "\n" if words.startswith((">", "#")) else " "
            kept = self.rng.choice(["", f"{id.strip()}{gap}"])
            self.paragraphs[at - 1 : at + 1] = [f"{self.paragraphs[at - 1]}{gap}{kept}{words}"]

    def reword(self, at):
        id, words = self.apart(at)
        common = list(re.finditer(r"(?<= )[a-z]{3,}(?=[ .])", words))
        if common and self.rng.random() < 0.5:
            old = self.rng.choice(common)
            self.paragraphs[at] = id + words[: old.start()] + self.new_word() + words[old.end() :]
        else:
            self.paragraphs[at] += f" indeed {self.new_word()}"

    def hide(self, at):
        id, words = self.apart(at)
        way = self.rng.randrange(5)
        if way == 0 and ">" not in words:
            self.paragraphs[at] = id + MARKED.sub(r"%% \g<0> %%", words)
        elif way == 1 and not re.search(ID, words):
            self.paragraphs[at] = f"{id}> [!gm]\n" + re.sub("(?m)^", "> ", words)
        elif way == 2:
            self.paragraphs[at] = f"{id}%%\n{words}\n%%"
        elif all(map(self.is_plain, run := self.paragraphs[at : at + 2])):
            opening, closing = ("%%", "%%") if way == 3 else ("<!--", "-->")
            self.paragraphs[at : at + 2] = ["\n".join([opening, "\n\n".join(run), closing])]

    def cut(self, at):
        self.taken(at)

    def move(self, at):
        words = self.taken(at)
        self.paragraphs.insert(self.rng.randrange(len(self.paragraphs) + 1), words)

    def add(self, at):
        form = self.rng.choice(["Mine, about {}.", "%% {} %%", "<!-- {} -->", "## GM notes\n{}"])
        self.paragraphs.insert(at + 1, form.format(word := self.new_word()))
        self.hidden |= set() if form.startswith("Mine") else {word}


class Player:
    def __init__(self, game, rng, vault):
        self.game, self.rng, self.vault = game, rng, vault
        self.words = (f"zq{number}x" for number in count(1))
        self.editor = Editor(rng, self.words)
        self.private = set()  # for good
        self.secrets = {}  # whose each is
        self.revealed, self.facts, self.stories = set(), set(), set()
        self.lines = []  # for each line that can be undone, its word and what it revealed
        self.older = {}  # by page, a copy that an editor holds
        self.choice = ""  # the word in the player's own story of the packet
        self.in_vault, self.copies = set(), {}

    def pages(self):
        return [self.game.folder.page(number) for number in self.game.folder.pages()]

    def text(self):
        return "\n\n".join(page.read_text(encoding="utf-8") for page in self.pages())

    def send(self, line):
        """Returns whether the line was played. It may delete no word but its own, if it undoes."""
        session = self.game.history.session
        place = session.number, len(session.entries)
        kept = set(MARKED.findall(self.text()))
        if line == "/undo":  # which also takes out what that line's passage had quoted
            kept &= self.editor.written | (self.shown() & self.stories)
            kept -= set(self.lines[-1])
        try:
            self.game.type(line)
        except Damage:
            raise
        except Refusal:
            return False
        assert kept <= set(MARKED.findall(self.text()))
        session = self.game.history.session
        return place != (session.number, len(session.entries))

    def type(self, template, private=False):
        word, secret = next(self.words), ""
        who = self.rng.choice(["Varn", "Reedfolk", "Abbey"])
        if "{secret}" in template:
            secret = self.rng.choice(sorted(self.secrets.keys() - self.revealed) or [word])
            who = self.secrets.get(secret, who)
        if self.send(template.format(word=word, who=who, secret=secret)):
            self.lines.append((word, secret))
            self.revealed.add(secret)
            self.private |= {word} if private else set()
            self.secrets |= {word: who} if template.startswith("/secret") else {}
            self.facts |= {word} if template.startswith(("/fact", "/strength")) else set()
            self.stories |= {word} if "{word}" in template and "/" not in template[:1] else set()
            self.stories |= {word} if template.startswith("/say") else set()
        return word

    def play(self):
        is_private = self.rng.random() < 0.2
        self.type(self.rng.choice(PRIVATE_LINES if is_private else LINES), is_private)

    def play_on(self):
        """Answers a few questions of a turn, decisions among them."""
        for _ in range(4):
            question = self.game.dialogue.question
            if question.kind == "decision":
                self.type(self.rng.choice(question.choices).line)
            elif question.text == "Zoomed in":
                self.type(self.rng.choice(["Meanwhile {word} waits.", "/settle success"]))
            elif question.kind == "story" and question.text:
                self.type(self.rng.choice(["", "So {word} had its way, and night fell."]))
            elif question.kind == "aim":
                self.type(
                    self.rng.choice(["", "Bribe the {word} guards; 1", "Warn Sable of {word}; 1"])
                )
            elif question.kind == "argument" and self.rng.random() < 0.5:
                self.type(self.rng.choice(RULINGS))
            else:
                self.type({"": "/turn", "Scenes": "/next"}.get(question.text, ""))

    def decide(self):
        self.type("/situation packet")
        self.type("1")
        self.choice = self.type("Inside lay {word}, sealed in wax.")

    def undo(self):
        if self.lines and self.send("/undo"):
            word, secret = self.lines.pop()
            self.private.add(word)
            self.secrets.pop(word, None)
            self.revealed.discard(secret)

    def edit_page(self):
        page = self.rng.choice([self.game.page, self.rng.choice(self.pages())])
        page.write_text(self.editor.edited(page.read_text(encoding="utf-8")), encoding="utf-8")
        if self.rng.random() < 0.3:
            self.game.reopen()

    def save_older_copy(self):
        if self.older and self.rng.random() < 0.5:
            page, text = self.older.popitem()
            page.write_text(text, encoding="utf-8")
            self.game.reopen()
        else:
            self.older[self.game.page] = self.game.source

    def edit_vault(self):
        self.game.export("obsidian", self.vault)
        note = self.rng.choice(sorted(set(self.vault.rglob("*.md")) - set(self.copies)))
        word, roll = next(self.words), self.rng.random()
        lines = note.read_text(encoding="utf-8").split("\n")
        lines.insert(self.rng.randrange(1, len(lines)), f"{word}: mine")
        self.in_vault.add(word)
        if roll < 0.25:
            note = note.with_stem(f"{note.stem} copy {word}")
            self.copies[note] = "\n".join(lines)
        note.write_text("\n".join(lines), encoding="utf-8")
        if roll > 0.8:
            (self.vault / word).mkdir()
            shutil.move(note, self.vault / word)

    def shown(self):
        """The words that the pages show where they were first written, and not only quoted."""
        text = re.sub(r"written: “[^”]*”", "", visible(self.text()))
        sources = " ".join(re.findall(r"◆ (?:Fact|Strength).*", text))
        return {it for it in MARKED.findall(text) if it not in self.facts or it in sources}

    def forbidden(self):
        typed = {word for word, _ in self.lines} | self.editor.written
        words = self.private | self.editor.hidden | (self.secrets.keys() - self.come_out())
        words |= typed - self.shown() - self.waiting()
        is_cut = self.choice in (typed & words) and TOLD not in self.shown()
        return words | {TOLD} if is_cut else words

    def come_out(self):
        """The secrets that are known, by /reveal or through a decision."""
        events = (each for *_, event in self.game.history.events() for each in event.with_effects())
        told = (each.text for each in events if isinstance(each, SecretRevealed))
        return set(MARKED.findall(" ".join(told)))

    def waiting(self):
        """An aim is on no page until its action is rolled."""
        actions = self.game.history.state.realm.turns[-1:]
        return {it for turn in actions for each in turn.actions for it in MARKED.findall(each.aim)}


def leaks(words, files):
    """A note in which only the player's words are left keeps its name."""
    found = {}
    for path, text in files.items():
        name = "" if "obsidian" in path.parts and "%%" not in text else path.name
        for word in words.intersection(MARKED.findall(f"{name} {text}".lower())):
            found.setdefault(word, []).append(path.name)
    return found


@pytest.mark.parametrize("seed", seeds(3, int(os.environ.get("REGNAL_PRIVACY_SEEDS", "8"))))
def test_random_play_edits_and_undos(tmp_path, seed):
    rng, game, out = Random(seed), Game(tmp_path, seed=seed), tmp_path / "out"
    game.home.tables.mkdir()
    (game.home.tables / "situations.toml").write_text(SITUATION, encoding="utf-8")
    game.type(*WAR, "/character Korr; a soldier", "/join Korr; Varn", "/rival Reedfolk", "/saga 6")
    game.type("/hero Sable", "/sheet Luck 50", "/system pbta")
    player = Player(game, rng, out / "obsidian")
    player.decide()
    doings = {player.play: 20, player.play_on: 4, player.undo: 10, player.edit_page: 14}
    doings |= {player.save_older_copy: 3, player.edit_vault: 0.5}
    for ending in ([], ["/cancel", "/epilogue", ""], []):
        for doing in rng.choices(list(doings), list(doings.values()), k=30):
            doing()
        for line in ending:
            player.type(line)
        detail = rng.choice(["chapter", "report", "summary", "story"])
        files, warnings = exported(game, out, detail=detail)
        assert {path: files.pop(path) for path in player.copies} == player.copies
        full = game.export("markdown", sessions="all").document
        assert leaks(player.forbidden(), files | {out / "full": full}) == {}
        vault = [path.read_text(encoding="utf-8") for path in player.vault.rglob("*.md")]
        assert player.in_vault <= set(MARKED.findall(" ".join(vault)))
        if "took back" not in warnings and "held back" not in warnings:
            own = player.shown() & (player.stories | player.editor.written)
            for page in player.pages():  # one with nothing but headings is not exported
                body = re.sub(r"(?s)---.*?\n---", "", visible(page.read_text("utf-8")), count=1)
                if not re.sub(r"(?m)^#.*", "", body).strip():
                    own -= set(MARKED.findall(body))
            assert own - player.forbidden() <= set(MARKED.findall(full))
