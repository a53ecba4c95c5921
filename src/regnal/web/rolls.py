"""Which lines of a page are an action's arguments and its die, as the events have it."""

from regnal.campaign.history import History
from regnal.engine.event import apply_event
from regnal.engine.state import State
from regnal.export.parsing import Roll
from regnal.journal import markdown
from regnal.storage.session_file import SessionFile
from regnal.text.passage import Block, Mechanics
from regnal.text.rows import Parts, spans


class Rolls:
    """Replays a session once, when it is first shown, and after that only its new entries."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._roles: dict[str, str] = {}  # by an item's line of Markdown
        self._results: dict[str, tuple[int, bool]] = {}  # the die, and whether it succeeded
        self._earlier: set[int] = set()  # the sessions that have been replayed
        self._replayed: tuple[SessionFile, list[int], State] | None = None  # of the last session

    def find(self, passage: str) -> Roll | None:
        """By single lines, so that it is still known after its title has been reworded."""
        items = [line for line in passage.split("\n") if line.startswith("> - ")]
        result = next((self._results[line] for line in items if line in self._results), None)
        return result and Roll("", "", *result, [self._roles.get(line, "") for line in items])

    def learn(self, number: int) -> None:
        history = self._history
        if number == history.session.number:
            self._catch_up(history.session)
        elif number not in self._earlier:
            session = SessionFile.open(history.folder, number)
            self._replay(session, list(session.live), history.state_before(number))
        self._earlier.add(number)

    def _catch_up(self, session: SessionFile) -> None:
        live = list(session.live)
        was, done, state = self._replayed or (None, [], None)
        if state is None or was is not session or done != live[: len(done)]:  # as after an undo
            done, state = [], self._history.state_before(session.number)
        self._replay(session, live[len(done) :], state)
        self._replayed = session, live, state

    def _replay(self, session: SessionFile, entries: list[int], state: State) -> None:
        blocks: list[Block] = []
        for number in entries:
            for event in session.live[number].events:
                apply_event(state, event, blocks)
        for block in blocks:
            if isinstance(block, Mechanics) and "roll" in block.roles:
                lines = markdown.passage([block]).split("\n")[-len(block.items) :]
                self._roles.update(zip(lines, block.roles, strict=False))
                rolled = block.roles.index("roll")
                self._results[lines[rolled]] = _result(block.items[rolled])


def _result(item: Parts) -> tuple[int, bool]:
    styled = {span.style: span.text for span in spans(item)}
    return int(styled["die"]), "success" in styled
