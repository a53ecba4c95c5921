"""What happened on a page, each thing with its weight and a sentence that may be published."""

import re
from collections.abc import Callable, Collection, Iterable

from msgspec import Struct

from regnal.engine.news import STAR, News
from regnal.engine.state import State
from regnal.export.align import PageEvent
from regnal.export.parsing import Block
from regnal.journal.markdown import as_published
from regnal.systems.board.events import PlaceTaken
from regnal.systems.board.model import Board
from regnal.systems.factions.action_events import ActionNarrated, SeenResult
from regnal.systems.factions.model import PHASES, Realm, is_rival
from regnal.systems.showdown.events import ShowdownCalled, ShowdownWon
from regnal.systems.showdown.model import Showdowns
from regnal.systems.story.events import StoryTold
from regnal.systems.world.model import World
from regnal.text import passage
from regnal.text.words import sentence, shorten

REPORTED = 15  # the least weight of the news that a report, a summary or the chronicle tells
# An aim that opens like this cannot follow "tried to".
_NO_VERB = re.compile(
    r"(an?|the|no|all|its|his|her|their|our|we|they|it)\b|\w*[aeiouy]\w*ing\b|\w+['’]s\b", re.I
)
_TO = re.compile(r"((try|tries|attempt|attempts) )?to ", re.IGNORECASE)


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
    stock: list[Block] = []  # Regnal's paragraphs on it, as they were written
    heading: str = ""  # if it has a scene to itself
    question: str = ""  # a showdown's stakes
    touches_player: bool = False

    @property
    def sentence(self) -> str:
        """Its words where it stands under no heading."""
        return f"{self.question} {self.text}".strip()

    @property
    def repeats_stock(self) -> bool:
        """Whether its sentence says all that Regnal's paragraphs on it do, and more."""
        return all(map(self.repeats, self.stock))

    def repeats(self, paragraph: Block) -> bool:
        return paragraph.lines[0].lower().rstrip(".") in self.text.lower()

    @property
    def first(self) -> "Incident":
        return self.cause or self


class Incidents:
    """Goes through one page's events in order, each with the state just after its event."""

    def __init__(self, names: set[str], published: Callable[[str], str]) -> None:
        self.all: list[Incident] = []
        self.stock: dict[int, bool] = {}  # by block: whether Regnal's paragraph touches the player
        self._names, self._published = names, published
        self._rolled: dict[int, tuple[Block, str, str]] = {}  # by action: its block, actor and aim
        self._actions: dict[int, Incident] = {}
        self._cause: Incident | None = None
        self._choice: Incident | None = None  # one with a heading, until its outcome is told
        self._stakes = ""

    def read(self, page_event: PageEvent, cause: PageEvent, state: State) -> Incident | None:
        """`cause` is the page event itself, unless its event is another's effect."""
        event, incident = page_event.moment.event, None
        if isinstance(event, SeenResult):
            incident = self._action(page_event, event, state)
        elif isinstance(event, ShowdownCalled):
            self._stakes = sentence(page_event.words(event.stakes))
        elif page_event.moment.news and not page_event.moment.superseded:
            incident = self._news(page_event, page_event.moment.news, state)
        if cause is page_event:
            self._cause = incident
        if incident:
            incident.cause = self._choice or (None if cause is page_event else self._cause)
            incident.touches_player = _touches_player(incident.concerns, state)
            if page_event.heading and not is_phase(page_event.blocks[0][0]):
                incident.heading = page_event.heading.lines[0]
                self._choice = incident if page_event.mechanics else None
            self.all.append(incident)
        if any(isinstance(played, passage.Story) for played, _ in page_event.blocks):
            self._note_story(page_event, incident, state)
        if not (incident or isinstance(event, StoryTold)) and any(
            map(_ends_a_choice, page_event.moment.blocks)
        ):
            self._choice = None
        return incident

    def title_of(self, action: int) -> tuple[str, str]:
        """Returns who made the action and its aim, as its latest block has them."""
        return self._rolled[action][1:]

    def _action(self, page_event: PageEvent, event: SeenResult, state: State) -> Incident | None:
        """If the block of a reroll was cut, the result that stands goes with the roll before."""
        action = state[Realm].turn.action(event.action)
        if block := page_event.mechanics:
            name = state.roster[action.faction]
            # The faction's name may hold a colon, and so may the aim.
            *who, aim = page_event.words(f"{name}: {action.aim}").split(": ", name.count(": ") + 1)
            self._rolled[event.action] = block, ": ".join(who) or name, aim
        if page_event.moment.superseded or event.action not in self._rolled:
            return None
        block, actor, aim = self._rolled[event.action]
        target = action.move.target if action.move and (action.opponent or action.seizes) else 0
        is_as_played = aim == as_published(action.aim)  # or it may no longer name these two
        attempt = Attempt(
            action.faction,
            action.opponent or 0,
            target if is_as_played else 0,
            (action.led_by or 0) if is_as_played else 0,
            not is_rival(state, action.faction),
            action.hostile and not action.is_void,
            action.seizes and not action.is_void,
            bool(action.move and action.move.on == "weakness"),
            event.success,
            action.cost,
            actor,
            aim,
        )
        ending = "succeeded" if event.success else "failed"
        text = f"{actor} {_tried(aim, self._names)}, and {ending}."
        weight = STAR if page_event.moment.starred else 0
        concerns = tuple(filter(None, (action.faction, action.opponent)))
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
        elif isinstance(event, ShowdownWon) and page_event.mechanics:
            winner = page_event.words(state.roster[event.winner])
            incident.text = f"{winner or 'Someone'} had the final word."
            incident.question, self._stakes = self._stakes if winner else "", ""
        else:
            text = self._as_published(news, page_event)
            incident.text = f"{text}." if text.endswith(")") else sentence(text)
        if isinstance(event, PlaceTaken):
            ids = event.place, event.holder or 0, event.former or 0
            if all(page_event.words(state.roster[id]) for id in ids if id):
                is_last = bool(event.former and not state[Board].held_by(event.former))
                incident.transfer = Transfer(*ids, event.ceded, is_last)
        return incident if incident.text else None

    def _as_published(self, news: News, page_event: PageEvent) -> str:
        """Returns the news if the page still bears it out, and otherwise the page's own line."""
        is_whole = page_event.is_intact and not page_event.is_cut
        text = self._published(as_published(news.text)) if is_whole else ""
        block = page_event.mechanics or page_event.blocks[0][1]
        return text or (block.says if block.lines else "")

    def _note_story(self, page_event: PageEvent, incident: Incident | None, state: State) -> None:
        event, concerns = page_event.moment.event, page_event.moment.concerns
        if isinstance(event, ActionNarrated):
            action = state[Realm].turn.action(event.action)
            incident = self._actions.get(event.action)
            concerns = tuple(filter(None, (action.faction, action.opponent)))
        elif showdown := state[Showdowns].under_way:
            concerns = concerns or tuple(stake.who for stake in showdown.cast)
        elif not incident and self.all and not isinstance(event, StoryTold):
            incident = self._choice or self.all[-1].first  # it answers "What happens?"
        for played, block in page_event.blocks:
            if not isinstance(played, passage.Story):
                continue
            if played.plain and id(block) not in page_event.reworded:
                matters = not concerns or (incident is not None and incident.weight >= STAR)
                self.stock[id(block)] = matters or _touches_player(concerns, state)
                if incident:
                    incident.stock.append(block)
            elif incident:
                incident.story = incident.story or "".join(block.lines[:1])


def _ends_a_choice(block: passage.Block) -> bool:
    return isinstance(block, passage.Story | passage.Heading)


def _touches_player(ids: Iterable[int], state: State) -> bool:
    factions, people = state[Realm].factions, state[World].characters
    sides = (people[id].faction if id in people else id for id in ids)
    return any(id in factions and not is_rival(state, id) for id in sides if id)


def is_phase(block: passage.Block) -> bool:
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
