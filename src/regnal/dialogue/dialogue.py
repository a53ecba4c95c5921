"""Opens a campaign for play, and decides what each typed line means."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager

from msgspec.structs import replace

from regnal.campaign.campaign import Campaign, finish_interrupted
from regnal.dialogue.commands import COMMANDS, Handler, find_command
from regnal.dialogue.game import Game, Reply, Stale, View, local_time
from regnal.dialogue.recap import recap
from regnal.engine.play import Command
from regnal.engine.question import NO_HINTS, Hints, Question, enter
from regnal.game.rules.places import hexmap
from regnal.game.status import headline, status
from regnal.state.roster import read_name
from regnal.storage.folder import Folder, Home
from regnal.tables.content import ContentFiles
from regnal.text.private import MARK, public
from regnal.text.refusal import Refusal
from regnal.text.rows import Row, for_terminal, heading, row, strong, warning
from regnal.text.words import INVALID_BYTES, LONGEST_LINE, TOO_LONG, clean, listed

_LONE_MARK = "A %% with no partner is kept as text, and will be published. /note is private."
_COMMAND = re.compile(r"/([^\s;]*)\s*(.*)", re.DOTALL)


def checked(line: str) -> str:
    if len(line) > LONGEST_LINE:
        raise Refusal(TOO_LONG)
    if INVALID_BYTES.search(line):
        raise Refusal("That line has bytes that are not UTF-8; save or type it as UTF-8.")
    return clean(line).strip()


class Dialogue:
    """A front end sends typed lines here, and shows the reply and then the view."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.greeting: Reply | None = None  # once, in place of the first screen
        self._asking: Handler | None = None  # never saved, since looking is not play

    @property
    def question(self) -> Question:
        if not self._asking:
            return self.game.question
        offers = list(self._asking.offers.values())[:1]  # of its first part
        choices = [each for offer in offers for each in offer(self.game.state, self.game.content)]
        return Question(self._asking.asks, "Enter goes back.", choices=[*choices, enter("Go back")])

    @property
    def hints(self) -> Hints:
        return NO_HINTS if self._asking else self.game.hints

    @property
    def version(self) -> str:
        """Entries are only ever added, even by an undo, so no position's name comes twice."""
        session, asking = self.game.history.session, self._asking.name if self._asking else ""
        saved = session.entries[-1].at.timestamp()
        return f"{session.number}/{len(session.entries)}/{saved}/{asking}"

    def view(self) -> View:
        """Returns all that a front end shows beside the journal. It changes nothing."""
        history, state, question = self.game.history, self.game.state, self.question
        return View(
            self.version,
            history.name,
            history.session.number,
            headline(state),
            question,
            state.roster[question.actor] if question.actor else "",
            status(state),
            hexmap(state),
            [state.roster[id] for id in state.own_factions] if state.has_rivalry else [],
        )

    def opening(self) -> Reply:
        """Returns the first screen: the recap, or advice in a new campaign."""
        greeting, self.greeting = self.greeting, None
        if greeting is not None:
            return greeting
        game, folder = self.game, self.game.history.folder
        notices = [*folder.stray_notices(), *game.campaign.page_notices()]
        rows = list(map(warning, notices))
        if folder.welcome.is_file():
            about, *lines = folder.welcome.read_text("utf-8", "replace").split("\n")
            question = self.question
            if question.kind == "decision":  # which leaves no room for the map
                shown = [*question.about, *map(for_terminal, question.details)]
            else:
                shown = [Row(map=hexmap(game.state)), *question.about]
            advice = [for_terminal(row(line)) for line in lines if line]
            return Reply([*rows, heading(game.history.name), row(about), *shown, *advice])
        if game.state.lines > 1:
            return Reply(rows, recap(game.history, self.question, game.now()))
        ways = {
            "/setup": "asks for your own hero, rules system, factions and places",
            "/genre": f"sets the scene: {listed(game.content.genres(), 'or')}",
            "/saga": "rolls a world, with people, choices and an end",
            "/realm": "rolls only the world: a map and rivals, and no end",
            "/turn": "asks you for factions and a conflict: just the two games, no rivals",
            "Your notes": f"come in by: /quit, then regnal import {folder.path.name} FOLDER",
        }
        advice = [row(f"Your journal is {folder.page(1)}")]
        advice += (row(strong(f"{way:<12}"), it, indent=2, hang=12) for way, it in ways.items())
        rows += map(for_terminal, advice)
        return Reply(rows)

    def send(self, line: str, version: str | None = None) -> Reply:
        """Raises a Refusal, having changed nothing, if the line will not do."""
        if version not in (None, self.version):
            raise Stale("The game has moved on since that question; your line was not played.")
        self.game.content.clear_cache()
        reply = self._route(checked(line))
        notices, self.game.campaign.notices = self.game.campaign.notices, []
        if MARK in public(line) and not line.lstrip().lower().startswith(("//", "/note", "/quit")):
            notices.append(_LONE_MARK)
        return replace(reply, rows=[*reply.rows, *map(warning, notices)])

    def _route(self, line: str) -> Reply:
        if line.startswith("//"):
            return Reply()
        if line.startswith("?"):
            return self._run(COMMANDS["ask"], line[1:].strip(), line)
        typed = _COMMAND.match(line)
        if typed and typed[1].lower() not in self.question.commands:
            if self._asking and typed[1].lower() == "cancel":
                return self._answer_handler(self._asking, "")
            return self._run(find_command(typed[1]), typed[2], line)
        answer = line.removeprefix("\\").strip()
        if self._asking:
            return self._answer_handler(self._asking, answer)
        if answer and self.question.answered_by:
            return self._run(COMMANDS[self.question.answered_by], answer, line)
        literal = line.startswith("\\")
        return Reply(self.game.play(line, lambda play: play.answer(answer, literal=literal)))

    def _answer_handler(self, command: Handler, answer: str) -> Reply:
        reply = command.step(self.game, answer) if answer else Reply()
        self._asking = None
        return reply

    def _run(self, command: Command | Handler, arguments: str, line: str) -> Reply:
        if arguments and not command.parts:
            raise Refusal(f"/{command.name} takes nothing after it; type it by itself.")
        if isinstance(command, Command):
            reply = Reply(self.game.play(line, lambda play: play.command(command, arguments)))
        elif command.asks and not arguments:
            self._asking = command
            return Reply()
        else:
            reply = command.step(self.game, arguments)
        self._asking = None
        return reply


@contextmanager
def begun(home: Home, name: str, seed: int | None, *lines: str) -> Iterator[Dialogue]:
    """Makes a campaign, and plays the lines."""
    if not checked(name):
        raise Refusal('A campaign needs a name, as in: regnal new "The Salt March".')
    name = read_name(checked(name))
    folder = home.folder_for(name)
    if folder.is_example:
        raise Refusal(f"{name} is the example campaign; choose another name, or `regnal demo`.")
    _refuse_if_taken(folder)  # before the lock, which is held if that campaign is being played
    with folder.locked():
        finish_interrupted(folder)
        _refuse_if_taken(folder)
        with closing(Campaign.create(folder, name, local_time())) as campaign:
            dialogue = _dialogue(home, campaign, seed)
            for line in lines:
                dialogue.greeting = dialogue.send(line)
            yield dialogue


@contextmanager
def resumed(home: Home, folder: Folder, seed: int | None) -> Iterator[Dialogue]:
    with folder.locked(), closing(Campaign.open(folder)) as campaign:
        yield _dialogue(home, campaign, seed)


def _refuse_if_taken(folder: Folder) -> None:
    if folder.last_session():
        raise Refusal(
            f"There is already a campaign in {folder.path}; "
            f"`regnal play {folder.path.name}` resumes it."
        )


def _dialogue(home: Home, campaign: Campaign, seed: int | None) -> Dialogue:
    content = ContentFiles([campaign.folder.tables, home.tables])
    return Dialogue(Game(campaign, content, seed, local_time))
