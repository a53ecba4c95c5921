"""Reads a page's events into incidents, each with a weight and a sentence to publish."""

import re
from collections.abc import Callable, Collection, Iterable

from msgspec import Struct

from regnal import events
from regnal.export.published.align import PageEvent
from regnal.export.published.blocks import Block, Roll, plain_block, scene_break
from regnal.journal.markdown import as_published, escaped
from regnal.state.model import ON_PEOPLE, PHASES, Action, State
from regnal.state.news import STAR, News
from regnal.text import passage
from regnal.text.words import sentence, shorten, with_full_stop

REPORTED = 15  # the least weight of the news that a report, a summary or the chronicle tells
# An aim that opens like this cannot follow "tried to".
_NO_VERB = re.compile(
    r"(an?|the|no|all|its|his|her|their|our|we|they|it)\b|\w*[aeiouy]\w*ing\b|\w+['’]s\b", re.I
)
_TO = re.compile(r"((try|tries|attempt|attempts) )?to ", re.IGNORECASE)
EPILOGUE = "epilogue"  # how the anchor of its heading begins
# A die or card is still shown after a reroll, but its effects are not.
_THROWS = (events.SeenResult, events.CardDrawn, events.CardRedrawn, events.Consulted)


class Attempt(Struct):
    """An action. Its ids are 0 where it has none."""

    actor: int
    opponent: int
    target: int
    led_by: int
    is_players: bool
    hostile: bool
    seizes: bool
    mends: bool  # it strikes a weakness of its own
    success: bool
    cost: int
    who: str  # these two are the page's words
    aim: str
    is_ruled: bool = False


class Transfer(Struct):
    place: int
    holder: int
    former: int
    ceded: bool
    leaves_landless: bool


class Incident(Struct, eq=False):
    turn: int
    kind: str  # of its news
    weight: int  # with its star
    concerns: tuple[int, ...]
    text: str  # a whole sentence
    block: Block  # where the page has it
    cause: "Incident | None" = None  # the roll or choice of which it is an effect
    attempt: Attempt | None = None
    transfer: Transfer | None = None
    story: str = ""  # the player's own first paragraph on it
    told_by: Block | None = None  # that paragraph, or else the last of Regnal's
    stock: list[Block] = []  # Regnal's paragraphs on it, as they were written
    heading: str = ""  # if it has a scene to itself
    question: str = ""  # a showdown's stakes
    touches_player: bool = False

    @property
    def sentence(self) -> str:
        """Its text with a showdown's stakes in front, for use without a heading."""
        return f"{self.question} {self.text}".strip()

    @property
    def repeats_stock(self) -> bool:
        """Whether its sentence contains all of Regnal's paragraphs on it."""
        return all(map(self.repeats, self.stock))

    def repeats(self, paragraph: Block) -> bool:
        return paragraph.lines[0].lower().rstrip(".") in self.text.lower()

    @property
    def first(self) -> "Incident":
        return self.cause or self


class PageReader:
    """Reads one page's events in order, lists its incidents, and annotates its blocks.

    Sets of blocks hold their id(), since two blocks may have the same words.
    """

    def __init__(
        self, blocks: list[Block], state: State, names: set[str], published: Callable[[str], str]
    ) -> None:
        self.incidents: list[Incident] = []
        self.stock: dict[int, bool] = {}  # by block: whether Regnal's paragraph touches the player
        self.turn_ends: set[int] = set()
        self._blocks, self._names, self._published = blocks, names, published
        self._rolls: dict[int, tuple[Block, Roll]] = {}  # the latest of each action
        self._anchors: dict[int, str] = {}  # by action
        self._actions: dict[int, Incident] = {}
        self._cause: Incident | None = None
        self._choice: Incident | None = None  # one with a heading, until its outcome is told
        self._stakes = ""
        self._last_in_turn: Block | None = None
        self._phase_headings: set[int] = set()
        self._dropped: set[int] = set()
        if state.realm.in_turn and blocks and blocks[0].level == 2:
            blocks[0].anchor, blocks[0].starts_turn = f"turn-{state.turn}", True

    def drop_if_taken_back(self, page_event: PageEvent) -> None:
        if page_event.moment.superseded and not isinstance(page_event.moment.event, _THROWS):
            self._dropped.update(id(block) for _, block in page_event.blocks)
            self._dropped.update(map(id, page_event.additions))  # it may be retold there
            page_event.blocks.clear()
            page_event.lacks_mechanics = True

    def read(self, page_event: PageEvent, cause: PageEvent, state: State) -> Incident | None:
        """Returns the event's incident, if it has one, given the state just after the event."""
        event, incident = page_event.moment.event, None
        if isinstance(event, events.SeenResult):
            incident = self._action(page_event, event, state)
        elif isinstance(event, events.ShowdownCalled):
            self._stakes = sentence(page_event.words(event.stakes))
        elif page_event.moment.news and not page_event.moment.superseded:
            if isinstance(event, events.Tried):
                _report_try(page_event, event, state)
            incident = self._news(page_event, page_event.moment.news, state)
        if cause is page_event:
            self._cause = incident
        if incident:
            incident.cause = self._choice or (None if cause is page_event else self._cause)
            incident.touches_player = _touches_player(incident.concerns, state)
            if page_event.heading and not _is_phase(page_event.blocks[0][0]):
                incident.heading = page_event.heading.lines[0]
                self._choice = incident if page_event.mechanics else None
            self.incidents.append(incident)
        if any(isinstance(played, passage.Story) for played, _ in page_event.blocks):
            self._note_story(page_event, incident, state)
        played = page_event.moment.blocks
        has_words = any(isinstance(each, passage.Story | passage.Heading) for each in played)
        if has_words and not (incident or isinstance(event, events.StoryTold)):
            self._choice = None
        self._note_headings(page_event, incident, state)
        return incident

    def _note_headings(self, page_event: PageEvent, found: Incident | None, state: State) -> None:
        """Notes where phases, turns and the epilogue begin, and where turns end."""
        event = page_event.moment.event
        for played, block in page_event.blocks:
            if _is_phase(played):
                self._phase_headings.add(id(block))
            if state.realm.in_turn or isinstance(event, events.TurnEnded):
                self._last_in_turn = block
        if isinstance(event, events.TurnBegan) and page_event.heading:
            page_event.heading.anchor, page_event.heading.starts_turn = f"turn-{state.turn}", True
        elif isinstance(event, events.TurnEnded):
            self.turn_ends.add(id(self._last_in_turn))
        elif found and found.kind == "ending" and page_event.heading:
            page_event.heading.anchor = f"{EPILOGUE}-{state.turn}"

    def _action(
        self, page_event: PageEvent, event: events.SeenResult, state: State
    ) -> Incident | None:
        """Returns an action's incident. If a reroll's block was cut, it uses the roll before."""
        action = state.realm.turn.action(event.action)
        anchor = self._anchors.setdefault(event.action, f"action-{len(self._anchors) + 1}")
        if block := page_event.mechanics:
            name = state.roster[action.faction]
            # The faction's name may hold a colon, and so may the aim.
            *who, aim = page_event.words(f"{name}: {action.aim}").split(": ", name.count(": ") + 1)
            played = next(it for it, _ in page_event.blocks if isinstance(it, passage.Mechanics))
            roles = ["" if role == "reason" else role for role in played.roles]
            block.roll = Roll(": ".join(who) or name, aim, event.die, event.success, roles)
            if event.action in self._rolls:
                self._rolls[event.action][1].stands = False
            self._rolls[event.action] = block, block.roll
        if page_event.moment.superseded or event.action not in self._rolls:
            return None
        block, roll = self._rolls[event.action]
        block.anchor, actor, aim = anchor, roll.who, roll.aim
        move = action.move if action.move and action.move.on not in ON_PEOPLE else None
        target = move.target if move and (action.opponent or action.seizes) else 0
        is_as_played = aim == as_published(action.aim)  # or it may no longer name these two
        attempt = Attempt(
            action.faction,
            action.opponent or 0,
            target if is_as_played else 0,
            (action.led_by or 0) if is_as_played else 0,
            not state.is_rival(action.faction),
            action.hostile and not action.is_void,
            action.seizes and not action.is_void,
            bool(action.move and action.move.on == "weakness"),
            event.success,
            action.cost,
            actor,
            aim,
            event.is_ruled,
        )
        ending = "succeeded" if event.success else "failed"
        text = f"{actor} {_tried(aim, self._names)}, and {ending}{' (as ruled)' * event.is_ruled}."
        weight = STAR if page_event.moment.starred else 0
        concerns = _parties(action)
        incident = Incident(state.turn, "action", weight, concerns, text, block, attempt=attempt)
        self._actions[event.action] = incident
        return incident

    def _news(self, page_event: PageEvent, news: News, state: State) -> Incident | None:
        event = page_event.moment.event
        weight = news.weight + (STAR if page_event.moment.starred else 0)
        if not weight or not page_event.blocks:
            return None
        block = page_event.mechanics or page_event.blocks[-1][1]
        incident = Incident(state.turn, news.kind, weight, news.concerns, "", block)
        if not news.weight:  # only its star makes it news, so it has no words but the page's
            incident.text = shorten(" ".join(block.lines[:1]), 200)
        elif isinstance(event, events.ShowdownWon) and page_event.mechanics:
            winner = page_event.words(state.roster[event.winner])
            incident.text = f"{winner or 'Someone'} had the final word."
            incident.question, self._stakes = self._stakes if winner else "", ""
        else:
            incident.text = with_full_stop(self._as_published(news, page_event))
        if isinstance(event, events.PlaceTaken):
            ids = event.place, event.holder or 0, event.former or 0
            if all(page_event.words(state.roster[id]) for id in ids if id):
                is_last = bool(event.former and not state.board.held_by(event.former))
                incident.transfer = Transfer(*ids, event.ceded, is_last)
        return incident if incident.text else None

    def _as_published(self, news: News, page_event: PageEvent) -> str:
        """Returns the news if its passage is unedited, and otherwise the page's own line."""
        is_whole = page_event.is_intact and not page_event.is_cut
        text = self._published(as_published(news.text)) if is_whole else ""
        block = page_event.mechanics or page_event.blocks[0][1]
        return text or (block.says if block.lines else "")

    def _note_story(self, page_event: PageEvent, incident: Incident | None, state: State) -> None:
        event, concerns = page_event.moment.event, page_event.moment.concerns
        if isinstance(event, events.ActionNarrated):
            action = state.realm.turn.action(event.action)
            incident = self._actions.get(event.action)
            concerns = _parties(action)
        elif showdown := state.showdowns.under_way:
            concerns = concerns or tuple(member.who for member in showdown.cast)
        elif not incident and self.incidents and not isinstance(event, events.StoryTold):
            incident = self._choice or self.incidents[-1].first  # it answers "What happens?"
        for played, block in page_event.blocks:
            if not isinstance(played, passage.Story):
                continue
            if incident and not incident.story:
                incident.told_by = block
            if played.plain and id(block) not in page_event.reworded:
                matters = not concerns or (incident is not None and incident.weight >= STAR)
                self.stock[id(block)] = matters or _touches_player(concerns, state)
                if incident:
                    incident.stock.append(block)
            elif incident:
                incident.story = incident.story or "".join(block.lines[:1])

    def write_reports(self) -> None:
        """Gives each block its sentence for a report, and its bullet for a summary."""
        conquests = {each.cause: each for each in self.incidents if each.transfer and each.cause}
        for incident in self.incidents:
            block, conquest = incident.block, conquests.get(incident)
            block.told_by = incident.first.told_by or (conquest.block if conquest else None)
            if attempt := incident.attempt:
                result = events.verdict(attempt.success).text + ", ruled" * attempt.is_ruled
                block.bullet = f"{escaped(f'{attempt.who}: {attempt.aim}')} (**{result}**)"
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
        """Removes the phases' headings. A rule takes the place of one that ended a scene."""
        arranged, in_scene = [], False
        renames = {id(each.block): each for each in self.incidents if each.kind == "renamed"}
        for block in blocks:
            if id(block) in self._phase_headings:
                arranged += [scene_break()] if in_scene else []
                in_scene = False
                continue
            in_scene = block.level > 2 if block.level else in_scene
            if detail == "story" and id(block) in renames:  # or a name would change unexplained
                arranged.append(Block(plain_block(renames[id(block)].text).tokens, block.anchor))
            elif detail == "chapter" or self.stock.get(id(block), True):
                arranged.append(block)
        return arranged


def _report_try(page_event: PageEvent, tried: events.Tried, state: State) -> None:
    """Gives a roll that has a label its words for a report and a summary, with no dice."""
    texts = state.roster[tried.who] if tried.who else "", tried.what, tried.result
    who, what, result = map(page_event.words, texts)
    if (block := page_event.mechanics) and what and result:
        opening = f"{who}: {what}" if who else what
        result += ", ruled" * tried.is_ruled
        block.report = f"{opening} ({result})."
        block.bullet = f"{escaped(opening)} (**{escaped(result)}**)"


def _parties(action: Action) -> tuple[int, ...]:
    hero = action.move.target if action.move and action.move.on == "hero" else None
    return tuple(filter(None, (action.faction, action.opponent, hero)))


def _touches_player(ids: Iterable[int], state: State) -> bool:
    own, people = state.own_factions, state.world.characters
    sides = ((id, people[id].faction if id in people else id) for id in ids)
    return any(id in state.sheets.heroes or side in own for id, side in sides)


def _is_phase(block: passage.Block) -> bool:
    """Whether it is the heading of a phase of the turn."""
    return (
        isinstance(block, passage.Heading) and not block.on_screen and block.text.lower() in PHASES
    )


def infinitive(aim: str, names: Collection[str]) -> str:
    """Returns an aim fit to follow "tried to", or nothing if it does not open with a verb."""
    aim = aim.rstrip(".!… ")
    if to := _TO.match(aim):
        aim = aim[to.end() :]
    first = aim.partition(" ")[0].rstrip(",")
    if first in names or _NO_VERB.match(aim) or not re.fullmatch(r"[A-Za-z][a-z-]+", first):
        return ""
    return aim[0].lower() + aim[1:]


def _tried(aim: str, names: Collection[str]) -> str:
    if words := infinitive(aim, names):
        return f"tried to {words}"
    return f"tried “{words}”" if (words := aim.rstrip(".!… ")) else "acted"


def _report(incident: Incident) -> None:
    """Puts the incident's sentence in the report, in place of any paragraph that says the same."""
    same = list(filter(incident.repeats, incident.stock))
    if incident.transfer and incident.first.attempt:
        same = [each for each in incident.first.stock if not each.report]
    block = same[0] if same else incident.block
    block.report = f"{block.report} {incident.text}".strip()
