"""What a page's blocks mean, by the events that wrote them. Their words are the page's."""

from regnal.engine.state import State
from regnal.export.align import PageEvent
from regnal.export.parsing import Block, Roll, plain_block, scene_break
from regnal.export.record.incidents import REPORTED, Incident, Incidents, is_phase
from regnal.journal.markdown import escaped
from regnal.systems.factions import action_events as actions
from regnal.systems.factions import turn_events as turns
from regnal.systems.factions.model import Realm
from regnal.systems.oracle.events import Consulted
from regnal.systems.showdown import events as showdowns
from regnal.text.passage import Mechanics
from regnal.text.words import shorten

EPILOGUE = "epilogue"  # how the anchor of its heading begins
# A die or card that was thrown again is still shown. What it had brought about is not.
_THROWS = (actions.SeenResult, showdowns.CardDrawn, showdowns.CardRedrawn, Consulted)


class Meanings:
    """Goes through one page's events in order, each with the state just after its event."""

    def __init__(self, blocks: list[Block], state: State, incidents: Incidents) -> None:
        self.incidents = incidents
        self.turn_ends: set[int] = set()  # of blocks, by identity
        self._blocks = blocks
        self._rolls: dict[int, Roll] = {}  # the latest of each action
        self._anchors: dict[int, str] = {}
        self._last_in_turn: Block | None = None
        self._phase_headings: set[int] = set()
        self._dropped: set[int] = set()
        if state[Realm].in_turn:
            self._turn_begins(next((b for b in blocks[:1] if b.level == 2), None), state)

    def drop_if_taken_back(self, page_event: PageEvent) -> None:
        if page_event.moment.superseded and not isinstance(page_event.moment.event, _THROWS):
            self._dropped.update(id(block) for _, block in page_event.blocks)
            self._dropped.update(map(id, page_event.additions))  # it may be retold there
            page_event.blocks.clear()
            page_event.lacks_mechanics = True

    def read(self, page_event: PageEvent, cause: PageEvent, state: State) -> Incident | None:
        event, incident = page_event.moment.event, self.incidents.read(page_event, cause, state)
        for played, each in page_event.blocks:
            if is_phase(played):
                self._phase_headings.add(id(each))
            if state[Realm].in_turn or isinstance(event, turns.TurnEnded):
                self._last_in_turn = each
        if isinstance(event, turns.TurnBegan):
            self._turn_begins(page_event.heading, state)
        elif isinstance(event, turns.TurnEnded):
            self.turn_ends.add(id(self._last_in_turn))
        elif isinstance(event, actions.SeenResult):
            self._action(page_event, event, incident)
        elif incident and incident.kind == "ending" and page_event.heading:
            page_event.heading.anchor = f"{EPILOGUE}-{state.turn}"
        return incident

    def _turn_begins(self, heading: Block | None, state: State) -> None:
        if heading:
            heading.anchor, heading.starts_turn = f"turn-{state.turn}", True

    def _action(
        self, page_event: PageEvent, event: actions.SeenResult, stands: Incident | None
    ) -> None:
        anchor = self._anchors.setdefault(event.action, f"action-{len(self._anchors) + 1}")
        if block := page_event.mechanics:
            if earlier := self._rolls.get(event.action):
                earlier.stands = False
            played = next(each for each, _ in page_event.blocks if isinstance(each, Mechanics))
            who, aim = self.incidents.title_of(event.action)
            roles = ["" if role == "reason" else role for role in played.roles]
            block.roll = self._rolls[event.action] = Roll(who, aim, event.die, event.success, roles)
        if stands:
            stands.block.anchor = anchor

    def write_reports(self) -> None:
        """Gives each block its sentence for a report, and its bullet for a summary."""
        told = self.incidents.all
        conquests = {each.cause: each for each in told if each.transfer and each.cause}
        for incident in told:
            block, conquest = incident.block, conquests.get(incident)
            if attempt := incident.attempt:
                verdict = actions.verdict(attempt.success).text
                block.bullet = f"{escaped(f'{attempt.who}: {attempt.aim}')} (**{verdict}**)"
                if not (conquest or incident.stock):  # either of which says who did what
                    block.report = incident.text
            elif incident.weight >= REPORTED:
                words = (shorten(each, 200) for each in (incident.sentence, incident.story) if each)
                block.bullet = f"{block.bullet} {escaped(' '.join(dict.fromkeys(words)))}".strip()
                if block.is_mechanics:
                    _report(incident)

    def arranged(self, detail: str) -> list[Block]:
        """Returns the blocks, without a phase that is left empty or anything taken back."""
        blocks = [block for block in self._blocks if id(block) not in self._dropped]
        if detail in ("story", "chapter"):
            return self._without_phases(blocks, detail)
        arranged, turn_is_over = [], False
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if turn_is_over and not (block.level or block.is_mechanics or block.is_footnotes):
                arranged.append(plain_block("Between turns", 3))
            turn_is_over = id(block) in self.turn_ends or (turn_is_over and block.is_mechanics)
            if id(block) not in self._phase_headings or (following and not following.level):
                arranged.append(block)
        return arranged

    def _without_phases(self, blocks: list[Block], detail: str) -> list[Block]:
        """A phase's heading goes. If it closed a scene, a rule is left to do that."""
        arranged, in_scene = [], False
        renames = {id(each.block): each for each in self.incidents.all if each.kind == "renamed"}
        for block in blocks:
            if id(block) in self._phase_headings:
                arranged += [scene_break()] if in_scene else []
                in_scene = False
                continue
            in_scene = block.level > 2 if block.level else in_scene
            if detail == "story" and id(block) in renames:  # or a name would change unexplained
                arranged.append(Block(plain_block(renames[id(block)].text).tokens, block.anchor))
            elif detail == "chapter" or self.incidents.stock.get(id(block), True):
                arranged.append(block)
        return arranged


def _report(incident: Incident) -> None:
    """The sentence takes the place of Regnal's paragraph, if that tells the same thing."""
    same = list(filter(incident.repeats, incident.stock))
    if incident.transfer and incident.first.attempt:
        same = [each for each in incident.first.stock if not each.report]
    block = same[0] if same else incident.block
    block.report = f"{block.report} {incident.text}".strip()
