"""What a typed line means."""

import re

from msgspec.structs import replace

from regnal.campaign.mending import stray_notice
from regnal.dialogue.commands import COMMANDS, DeskCommand, find_command
from regnal.dialogue.recap import recap
from regnal.dialogue.reply import Reply, Screen
from regnal.dialogue.sitting import Sitting
from regnal.engine.question import Question
from regnal.engine.rulebook import Command
from regnal.text.private import MARK, public
from regnal.text.refusal import Refusal
from regnal.text.rows import Row, quiet, row, warning
from regnal.text.words import INVALID_BYTES, LONGEST_LINE, TOO_LONG, clean

_TALL_SCREEN = 32
_LONE_MARK = "A %% with no partner is kept as text, and will be published. /note is private."
_COMMAND = re.compile(r"/([^\s;]*)\s*(.*)", re.DOTALL)


def checked(line: str) -> str:
    if len(line) > LONGEST_LINE:
        raise Refusal(TOO_LONG)
    if INVALID_BYTES.search(line):
        raise Refusal("That line has bytes that are not UTF-8; save or type it as UTF-8.")
    return clean(line).strip()


class Dialogue:
    def __init__(self, sitting: Sitting) -> None:
        self.sitting = sitting
        self._asking: DeskCommand | None = None  # never saved, since looking is not play
        self._shown: list[Row] = []

    @property
    def question(self) -> Question:
        if self._asking:
            offer = next(iter(self._asking.offers.values()), lambda _state, _shelf: ())
            state, shelf = self.sitting.state, self.sitting.shelf
            return Question(
                self._asking.asks, "Enter goes back.", choices=lambda: offer(state, shelf)
            )
        return self.sitting.question

    def welcome(self) -> Reply:
        """The first screen: the recap, once there is anything to recall."""
        sitting, question = self.sitting, self.question
        history, screen = sitting.history, sitting.screen()
        sitting.campaign.look_at_page()
        rows = [
            *(warning(stray_notice(path)) for path in history.folder.strays()),
            *self._notices(),
        ]
        self._shown = [*question.about, *question.details]
        if sitting.state.lines > 1:
            # On a small screen the numbered facts would push the recap off it; # lists them.
            details = question.details if screen.height >= _TALL_SCREEN else ()
            room = Screen(screen.width, screen.height - len(details))
            return Reply([*recap(history, question, sitting.now(), room), *details, *rows])
        start = "/turn leads you through a faction turn, set-up included. /help lists the rest."
        return Reply([*rows, row(f"Your journal is {history.folder.page(1)}"), row(quiet(start))])

    def send(self, line: str) -> Reply:
        """Raises a Refusal, having changed nothing, if the line will not do."""
        self.sitting.shelf.look_again()
        reply = self._route(checked(line))
        rows = [*reply.rows, *self._notices()]
        if MARK in public(line) and not line.lstrip().lower().startswith(("//", "/note", "/quit")):
            rows.append(warning(_LONE_MARK))
        context = [*self.sitting.question.about, *self.sitting.question.details]
        if context != self._shown[: len(context)] and not reply.quit:
            rows += context
        self._shown = context
        if reply.rewound:
            rows += self.question.so_far
        return replace(reply, rows=rows)

    def _notices(self) -> list[Row]:
        notices, self.sitting.campaign.notices = self.sitting.campaign.notices, []
        return list(map(warning, notices))

    def _route(self, line: str) -> Reply:
        if line.startswith("//"):
            return Reply()
        if line.startswith("?"):
            return self._run(COMMANDS["ask"], line[1:].strip(), line)
        if typed := _COMMAND.match(line):
            if self._asking and typed[1].lower() == "cancel":
                return self._answer_desk(self._asking, "")
            return self._run(find_command(typed[1]), typed[2], line)
        answer = line.removeprefix("\\").strip()
        if self._asking:
            return self._answer_desk(self._asking, answer)
        return Reply(self.sitting.play(line, lambda play: play.answer(answer)))

    def _answer_desk(self, command: DeskCommand, answer: str) -> Reply:
        reply = command.run(self.sitting, answer) if answer else Reply()
        self._asking = None
        return reply

    def _run(self, command: Command | DeskCommand, arguments: str, line: str) -> Reply:
        if arguments and not command.parts:
            raise Refusal(f"/{command.name} takes nothing after it; type it by itself.")
        if isinstance(command, Command):
            reply = Reply(self.sitting.play(line, lambda play: play.command(command, arguments)))
        elif command.asks and not arguments:
            self._asking = command
            return Reply()
        else:
            reply = command.run(self.sitting, arguments)
        self._asking = None
        return reply
