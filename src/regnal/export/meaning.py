"""What a page's blocks mean, by the events that wrote them. Their words are the page's."""

import re
from collections.abc import Sequence

from regnal.engine.event import Event
from regnal.engine.state import State
from regnal.export.align import Telling
from regnal.export.parsing import Block, Roll, plain_block
from regnal.journal.markdown import as_published, escaped
from regnal.systems.board.events import PlaceTaken
from regnal.systems.factions import action_events as actions
from regnal.systems.factions import events as factions
from regnal.systems.factions import turn_events as turns
from regnal.systems.factions.model import Realm
from regnal.systems.oracle.events import Consulted
from regnal.systems.showdown import events as showdowns
from regnal.text.passage import Heading, Mechanics
from regnal.text.rows import Parts, plain, spans
from regnal.text.words import sentence, shorten

# An aim that opens like this cannot follow "tried to".
_NO_VERB = re.compile(
    r"(an?|the|no|all|its|his|her|their|our|we|they|it)\b|\w*[aeiouy]\w*ing\b|\w+['’]s\b", re.I
)
# A die or card that was thrown again is still shown. What it had brought about is not.
_THROWS = (actions.SeenResult, showdowns.CardDrawn, showdowns.CardRedrawn, Consulted)
_TO = re.compile(r"((try|tries|attempt|attempts) )?to ", re.IGNORECASE)


class Meanings:
    """Goes through one page's tellings in order, each with the state just after its event."""

    def __init__(self, blocks: list[Block], state: State, names: set[str]) -> None:
        self._blocks = blocks
        self._actions: dict[int, Block] = {}  # the latest left of each one's roll and rerolls
        self._anchors: dict[int, str] = {}
        self._effects: Sequence[Event] = ()  # of the latest roll
        self._conquest: Block | None = None  # the place that it took
        self._stakes = ""
        self._names = names
        self._last_in_turn: Block | None = None
        self._turn_ends: set[int] = set()  # of blocks, by identity
        self._phase_headings: set[int] = set()
        self._dropped: set[int] = set()
        if state[Realm].in_turn:
            self._turn_begins(next((b for b in blocks[:1] if b.level == 2), None), state)

    def read(self, telling: Telling, state: State) -> None:
        event = telling.moment.event
        if telling.moment.superseded and not isinstance(event, _THROWS):
            self._dropped.update(id(block) for _, block in telling.blocks)
            telling.blocks.clear()
        block = telling.mechanics
        for played, each in telling.blocks:
            if isinstance(played, Heading) and not played.on_screen:
                self._phase_headings.add(id(each))
            if state[Realm].in_turn or isinstance(event, turns.TurnEnded):
                self._last_in_turn = each
        match event:
            case turns.TurnBegan():
                self._turn_begins(telling.heading, state)
            case turns.TurnEnded():
                self._turn_ends.add(id(self._last_in_turn))
            case actions.SeenResult():
                self._action(telling, event, state)
                self._effects, self._conquest = event.effects, None
            case actions.ActionNarrated(plain=True) if telling.story == as_published(event.text):
                for said in filter(None, (self._actions.get(event.action), self._conquest)):
                    said.report = ""  # Regnal's own outcome already says who did what
            case showdowns.ShowdownCalled():
                self._stakes = sentence(telling.words(event.stakes))
            case showdowns.ShowdownWon() if block:
                winner = telling.words(state.roster[event.winner]) or "Someone"
                block.report = f"{winner} had the final word."
                block.bullet = _bullet(self._stakes, f"{winner} has the final word.", telling.story)
                self._stakes = ""
            case factions.ConflictSet() | factions.ConflictSettled() | factions.FactionRetired():
                if block:
                    block.report, block.bullet = block.says, _bullet(block.says, telling.story)
            case PlaceTaken(former=None) if not state.turn:
                pass  # the map is still being drawn up
            case _ if block and (news := event.news(state)):
                block.report = sentence(block.says if telling.is_edited else as_published(news))
                block.bullet = _bullet(block.report)
                if isinstance(event, PlaceTaken) and event in self._effects:
                    self._conquest = block

    def arranged(self) -> list[Block]:
        """Without a phase that is left empty, or story that only seems to belong to one."""
        blocks = [block for block in self._blocks if id(block) not in self._dropped]
        arranged, turn_is_over = [], False
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if turn_is_over and not (block.level or block.is_mechanics or block.is_footnotes):
                arranged.append(plain_block("Between turns", 3))
            turn_is_over = id(block) in self._turn_ends or (turn_is_over and block.is_mechanics)
            if id(block) not in self._phase_headings or (following and not following.level):
                arranged.append(block)
        return arranged

    def _turn_begins(self, heading: Block | None, state: State) -> None:
        if heading:
            heading.anchor, heading.starts_turn = f"turn-{state.turn}", True

    def _action(self, telling: Telling, event: actions.SeenResult, state: State) -> None:
        """Its link, sentence and bullet go with the last roll, and give the result that stands."""
        anchor = self._anchors.setdefault(event.action, f"action-{len(self._anchors) + 1}")
        earlier, block = self._actions.get(event.action), telling.mechanics
        if earlier and earlier.roll and block:
            earlier.anchor = earlier.report = earlier.bullet = ""
            earlier.roll.stands = False
        if block:
            played = next(each for each, _ in telling.blocks if isinstance(each, Mechanics))
            action = state[Realm].turn.action(event.action)
            name = state.roster[action.faction]
            title = telling.words(f"{name}: {action.aim}")
            # The faction's name may hold a colon, and so may the aim.
            *who, aim = title.split(": ", name.count(": ") + 1)
            parts = [_part(item, event) for item in played.items]
            block.roll = Roll(": ".join(who) or name, aim, event.die, event.success, parts)
            self._actions[event.action] = block
        if (block := block or earlier) and block.roll:
            roll, verdict = block.roll, actions.verdict(event.success).text
            ending = "succeeded" if event.success else "failed"
            block.anchor = anchor
            block.report = f"{roll.who} {_tried(roll.aim, self._names)}, and {ending}."
            block.bullet = f"{escaped(f'{roll.who}: {roll.aim}')} (**{verdict}**)"


def _part(item: Parts, event: actions.SeenResult) -> str:
    if any(span.style == "die" for span in spans(item)):
        return "roll"
    if isinstance(event, actions.ActionRolled):
        for part, sides in (("for", (event.pros, ())), ("against", ((), event.cons))):
            if plain(item) in actions.both_sides(*sides):
                return part
    return ""


def _tried(aim: str, names: set[str]) -> str:
    aim = aim.rstrip(".!… ")
    if to := _TO.match(aim):
        aim = aim[to.end() :]
    if not aim:
        return "acted"
    first = aim.split()[0].rstrip(",")
    if first in names or _NO_VERB.match(aim) or not re.fullmatch(r"[A-Za-z][a-z-]+", first):
        return f"tried “{aim}”"
    return f"tried to {aim[0].lower()}{aim[1:]}"


def _bullet(*sentences: str) -> str:
    return escaped(" ".join(shorten(each, 200) for each in sentences if each))
