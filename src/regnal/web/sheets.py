"""What the templates of the pop-up sheets and forms draw on."""

from contextlib import suppress
from functools import cached_property
from itertools import islice

from regnal.chance.systems import System, systems
from regnal.dialogue.commands import COMMANDS
from regnal.dialogue.completion import offered
from regnal.dialogue.dossier import dossier
from regnal.dialogue.game import View
from regnal.engine.question import Choice
from regnal.game.rules.sheets import description_rows
from regnal.journal.search import Hit, search
from regnal.state.roster import SUBJECTS
from regnal.text.private import public
from regnal.text.refusal import Refusal
from regnal.text.rows import Row
from regnal.web.games import OpenGame

# Each is a macro of that template.
SHEETS = {
    **dict.fromkeys(("oracle", "tables", "hero", "more", "export", "moves"), "sheets.html"),
    **dict.fromkeys(("name", "history", "sessions", "session", "search"), "sheets.html"),
    **dict.fromkeys(("faction", "character", "place", "atlas", "command"), "forms.html"),
}


class Sheet:
    """The data for one sheet's template.

    `about` is the name, group or words that it was opened for, and `found` is a line to show.
    """

    def __init__(self, game: OpenGame, about: str, found: str) -> None:
        self.about, self.found = about, found
        self._game, self.journal, self.hints = game.dialogue.game, game.journal, game.dialogue.hints
        self.state, self.content = self._game.state, self._game.content
        self.last_session, self._view = game.history.session.number, game.dialogue.view
        self.id = self.state.roster.whole(about, *SUBJECTS) if about else None
        self.complaints: list[str] = []

    @cached_property
    def now(self) -> View:
        return self._view()

    def choices(self, command: str, part: int = 0) -> list[Choice]:
        """Returns what Tab offers for a part of a command."""
        with suppress(Refusal):
            return list(offered(self._game, COMMANDS[command], ";" * part))
        return []

    def systems(self) -> dict[str, System]:
        return systems(self.content)

    def description(self, who: int) -> list[Row]:
        return list(description_rows(self.state, who))

    def history(self) -> list[Row]:
        return dossier(self._game.history, self.about)[1:]  # the sheet has its own heading

    def hits(self, most: int) -> list[Hit]:
        history, complain = self._game.history, self.complaints.append
        return [*islice(search(history.folder, self.about, history.turn_at_start, complain), most)]

    @cached_property
    def next_door(self) -> set[str]:
        """The places beside those of the faction that is to act."""
        regions = self.now.map.regions if self.now.map else []
        neighbours = self.now.map.neighbours() if self.now.map else {}
        own = {each.name for each in regions if each.holder == public(self.now.actor)}
        return {name for each in own for name in neighbours[each]} - own

    def moves(self, group: str) -> list[Choice]:
        """Returns the question's choices in one group, with neighbouring places first."""
        choices = (each for each in self.now.question.choices if each.group == group)
        return sorted(choices, key=lambda each: public(each.target) not in self.next_door)
