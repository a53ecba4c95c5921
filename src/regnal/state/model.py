"""The campaign as it stands: the result of applying its events in order."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import groupby
from typing import Any, Literal, get_args

from msgspec import Struct, field
from msgspec.structs import force_setattr, replace

from regnal.chance.cards import ACE_OF_SPADES, CARDS, Colour, drawing_order, strength
from regnal.state.fields import Id, Prose, Text, prose_in, renumbered
from regnal.state.hooks import Hooks
from regnal.state.news import Dated, renamed
from regnal.state.protection import Protection
from regnal.state.roster import FACTION, THREAD, Roster
from regnal.state.sheets import Sheets
from regnal.text.hexmap import HUES, Hex, Pin
from regnal.text.refusal import Refusal
from regnal.text.words import mid_sentence

OWN_DICE = "own-dice"
CARRY_OVER = "carry-over"
FREE_TOKENS = "free-tokens"
MOVES = "moves"
STORY_ROLLS = "story-rolls"

SETTINGS = {
    OWN_DICE: "ask for every die and card",
    CARRY_OVER: "unspent faction tokens are kept",
    FREE_TOKENS: "showdown tokens never run out",
    MOVES: "an aim such as Seize Greyford changes the board",
    STORY_ROLLS: "{weather} or {2d6} in a paragraph is rolled",
}
Sign = Literal["+", "-"]
# Of a place: an asset is its holder's to argue, and damage passes when the holder does.
FactRole = Literal["", "asset", "damage"]
Fate = Literal["free", "wounded", "captive", "exiled", "dead"]
FATES: tuple[Fate, ...] = get_args(Fate)
LEADER, HEIR = "leader", "heir"
SIGN_NAMES: dict[Sign | None, str] = {"+": "strength", "-": "weakness", None: "fact"}
Relation = Literal["hostile", "wary", "indifferent", "friendly", "allied"]
RELATIONS: tuple[Relation, ...] = get_args(Relation)  # from worst to best
# What a move is made on. An `enemy` is another faction, or a place of one.
Target = Literal[
    "place", "own place", "enemy", "faction", "weakness", "project", "captive", "person", "hero"
]
ON_PEOPLE = ("captive", "person", "hero")
TAKE, FORTIFY, WEAKEN, BEFRIEND, EXPOSE = "take", "fortify", "weakness", "closer", "expose"
# Format 2 saved only a move's name, since there were only these.
_FORMAT_2: dict[str, tuple[Target, str, bool]] = {
    "seize": ("place", TAKE, True),
    "fortify": ("own place", FORTIFY, False),
    "harm": ("enemy", WEAKEN, True),
    "recover": ("weakness", "strike", False),
    "court": ("faction", BEFRIEND, False),
    "build": ("project", "advance", False),
    "spy": ("faction", EXPOSE, False),
}
LOWEST_INCOME, HIGHEST_INCOME = 1, 3
Phase = Literal["scenes", "attackers", "defenders", "neutrals", "aftermath"]
PHASES: tuple[Phase, ...] = ("scenes", "attackers", "defenders", "neutrals", "aftermath")
# Procedures' names.
TURN, ZOOMED, DEALING, SUMMONS = "faction-turn", "zoomed", "showdown-cards", "summons"
RULED = 0  # in place of an action's die
GoalKind = Literal["hold", "deny", "humble", "ally", "build", "free", "avenge"]


class Fact(Struct):
    id: int
    about: Id
    text: Prose
    sign: Sign | None = None
    fortifies: bool = False  # and so is lost when its place changes hands
    role: FactRole = ""
    bears_on: list[Id] = []  # if it is the hero's doing: all that it is about or names
    turn: int = 0
    written: bool = False  # by the player, and not by Regnal


class Secret(Fact):
    told: bool = True  # whether the player knows it
    known_to: tuple[int, ...] = ()  # the factions whose spies have found it


class Clock(Struct):
    size: int
    filled: int = 0
    what_happens: Prose = ""  # a deadline's, until the player has said what comes of it


class Project(Struct, frozen=True, omit_defaults=True):
    faction: int
    size: int
    filled: int = 0
    hidden: bool = False


class Character(Struct):
    note: Prose = ""
    faction: int | None = None
    office: str | None = None
    fate: Fate = "free"
    by: int | None = None  # the faction that brought that fate about: a captive's captor
    since: int = 0  # the turn of that fate

    @property
    def is_present(self) -> bool:
        return self.fate in ("free", "wounded")

    @property
    def may_hold_office(self) -> bool:
        """Whether they can be leader or heir. A captive can, in name."""
        return self.fate not in ("dead", "exiled")


class World(Struct):
    characters: dict[Id, Character] = {}
    clocks: dict[Id, Clock] = {}
    secrets: dict[int, Secret] = {}  # apart from facts, so that no query meets one by accident
    facts: dict[int, Fact] = {}  # those that still hold, oldest first
    facts_ever: int = 0  # secrets count too
    projects: dict[int, Project] = {}  # those under way

    def facts_about(self, ids: Collection[int]) -> list[Fact]:
        return [fact for fact in self.facts.values() if fact.about in ids]

    def told_secrets(self, ids: Collection[int] | None = None) -> list[Secret]:
        told = (secret for secret in self.secrets.values() if secret.told)
        return [secret for secret in told if ids is None or secret.about in ids]

    def character(self, id: int) -> Character:
        return self.characters.get(id) or Character()

    def with_members(self, faction: int) -> list[int]:
        """Returns the faction, and those of its people who can act for it."""
        return [faction, *self.able(faction)]

    def able(self, faction: int) -> list[int]:
        """Returns those of its people who can act for it."""
        return [id for id in self.members(faction) if self.characters[id].is_present]

    def members(self, faction: int | None) -> list[int]:
        """Returns all its people, whatever their fate."""
        return [id for id, each in self.characters.items() if each.faction == faction]

    def holder_of(self, office: str, faction: int | None) -> int | None:
        held = (id for id in self.members(faction) if self.characters[id].office == office)
        return next(held, None)

    def merge(self, old: int, new: int) -> None:
        if gone := self.characters.pop(old, None):
            kept = self.characters.setdefault(new, gone)
            kept.note = "; ".join(dict.fromkeys(filter(None, (kept.note, gone.note))))
            kept.faction = kept.faction or gone.faction
            if gone.faction == kept.faction and (gone.office == LEADER or not kept.office):
                kept.office = gone.office
            if kept.fate == "free":
                kept.fate, kept.by, kept.since = gone.fate, gone.by, gone.since


class Tie(Struct):
    a: Id
    b: Id
    text: Prose  # what `a` is to `b`


class Reign(Struct):
    leader: Id
    turn: int  # in which it began


class People(Struct):
    ties: list[Tie] = []
    reigns: dict[int, list[Reign]] = {}  # each faction's line of leaders

    def ties_of(self, person: int) -> list[Tie]:
        return [tie for tie in self.ties if person in (tie.a, tie.b)]

    def tidy(self) -> None:
        """Drops what a merge leaves: a tie to oneself, and a leader who succeeds themselves."""
        self.ties = [tie for tie in self.ties if tie.a != tie.b]
        for line in self.reigns.values():
            line[:] = [next(run) for _, run in groupby(line, lambda reign: reign.leader)]


class Place(Struct):
    holder: int | None = None
    neighbours: list[int] = []
    at: Hex | None = None
    former: int | None = None  # the holder before this one
    changed: int | None = None  # the turn in which it last changed hands
    ceded: bool = False  # whether that was by agreement
    imported: bool = False

    @property
    def is_scenery(self) -> bool:
        """Whether it came from the player's notes, and has no holder and no border yet."""
        return self.imported and not self.holder and not self.neighbours


class Pact(Struct, frozen=True, omit_defaults=True):
    kind: Literal["alliance", "peace", "truce", "tribute"]
    a: int  # who pays, if it is tribute
    b: int
    until: int | None = None  # its last turn
    offer: int | None = None  # the number of the offer that made it


class Board(Struct):
    places: dict[int, Place] = {}
    relations: dict[Id, dict[Id, Relation]] = {}  # both ways round; none is indifferent
    pacts: list[Pact] = []
    betrayals: list[tuple[int, int]] = []  # who, and of whom
    seats: dict[Id, Id] = {}  # each faction's chief place
    picture: str = ""  # the player's own map, as a file in the campaign's folder
    pins: dict[Id, Pin] = {}  # a pinned place need not be on the board

    @property
    def in_play(self) -> dict[int, Place]:
        """The places that the rules use, which is all but the scenery."""
        return {id: place for id, place in self.places.items() if not place.is_scenery}

    def pacts_between(self, a: int, b: int) -> list[Pact]:
        """Returns those that bind them. An alliance binds only while they are allied."""
        theirs = (pact for pact in self.pacts if (pact.a, pact.b) in ((a, b), (b, a)))
        return [pact for pact in theirs if pact.kind != "alliance" or self.are_allies(a, b)]

    def betrayed_by(self, faction: int) -> list[int]:
        """Returns its victims, each once."""
        return list(dict.fromkeys(victim for who, victim in self.betrayals if who == faction))

    def are_bound(self, a: int, b: int) -> bool:
        """Whether a blow between them would be a betrayal. Tribute that outlives one is a debt."""
        pacts = self.pacts_between(a, b) if self.pacts else []
        is_debt = (a, b) in self.betrayals or (b, a) in self.betrayals
        binds = any(pact.kind != "tribute" or not is_debt for pact in pacts)
        return binds or self.relation(a, b) == "allied"

    def relation(self, a: int, b: int) -> Relation:
        own = self.relations.get(a)
        return own.get(b, "indifferent") if own else "indifferent"

    def are_allies(self, a: int, b: int) -> bool:
        return self.relation(a, b) == "allied"

    def held_by(self, faction: int | None) -> list[int]:
        return [id for id, place in self.places.items() if place.holder == faction]

    def has_lost_its_land(self, faction: int) -> bool:
        """Whether it once had a seat, and now holds nothing. A guild may never have held any."""
        return faction in self.seats and not self.held_by(faction)

    def distances(self, starts: Iterable[int]) -> dict[int, int]:
        """Returns the steps from the nearest of these places to each that can be reached."""
        distances = dict.fromkeys(starts, 0)
        queue = list(distances)
        for place in queue:
            for other in self.places[place].neighbours:
                if other not in distances:
                    distances[other] = distances[place] + 1
                    queue.append(other)
        return distances

    def pairs(self) -> list[tuple[int, int, Relation]]:
        every = ((a, b, how) for a, of in self.relations.items() for b, how in of.items())
        return sorted(pair for pair in every if pair[0] < pair[1])

    def link(self, a: int, b: int, *, cut: bool = False) -> None:
        for one, other in ((a, b), (b, a)):
            others = set(self.places[one].neighbours) - {other}
            self.places[one].neighbours = sorted(others if cut else others | {other})

    def merge(self, old: int, new: int) -> None:
        if old in self.relations:  # a hero's
            self.relations[new] = self.relations[old] | self.relations.get(new, {})
        if old in self.places:
            self.places.setdefault(new, replace(self.places[old], neighbours=[]))  # if off the map
            for other in self.places[old].neighbours:
                self.link(old, other, cut=True)
                if other != new:
                    self.link(new, other)
            gone = self.places.pop(old)
            self.places[new].holder = self.places[new].holder or gone.holder


def shifted(relation: Relation, steps: int) -> Relation:
    return RELATIONS[max(0, min(len(RELATIONS) - 1, RELATIONS.index(relation) + steps))]


class Move(Struct, frozen=True, omit_defaults=True):
    """It holds enough of its rule for the record to outlive that rule."""

    kind: str
    target: int  # a place, faction or project; on a weakness, the fact
    on: Target | Literal[""] = ""
    effect: str = ""  # the verb of its rule's first
    hostile: bool = False
    ally: int | None = None  # for whom a place is taken

    def __post_init__(self) -> None:
        if not self.on:
            for name, value in zip(("on", "effect", "hostile"), _FORMAT_2[self.kind], strict=True):
                force_setattr(self, name, value)


class Faction(Struct):
    income: int
    goal: Prose
    tokens: int = 0
    temper: str | None = None  # if Regnal plays it


class Sides(Struct, frozen=True):
    attackers: tuple[int, ...]
    defenders: tuple[int, ...]

    @property
    def everyone(self) -> tuple[int, ...]:
        return self.attackers + self.defenders

    def without(self, faction: int) -> "Sides":
        return Sides(
            tuple(other for other in self.attackers if other != faction),
            tuple(other for other in self.defenders if other != faction),
        )

    def __contains__(self, faction: int) -> bool:
        return faction in self.attackers or faction in self.defenders


class Spender(Struct, frozen=True, omit_defaults=True):
    """A faction's chance to spend. A neutral has one chance for all conflicts together."""

    faction: int
    conflict: int | None = None


class Argument(Struct, frozen=True, omit_defaults=True):
    text: str
    fact: int | None = None
    theirs: bool = False  # it is about the other faction, which the journal then says


class Action(Struct):
    id: int
    phase: Phase
    faction: Id
    conflict: int | None
    aim: Prose
    cost: int
    pros: int = 0
    cons: int = 0
    die: int | None = None
    success: bool = False
    rerolls: int = 0
    narrated: bool = False
    move: Move | None = None
    opponent: int | None = None  # the other faction that the move touched when it was declared
    target_name: str = ""  # as it was then, since a weakness may since have been struck
    reason: str = ""  # a rival's
    unseen: Move | None = None  # in place of `move`, for work on a hidden project
    argued: list[int] = []  # the facts on its side
    led_by: Id | None = None
    betrays: bool = False  # as was known when it was declared
    is_void: bool = False  # its roll could change nothing
    consulted: list[str] = []  # what the oracle said while it was argued
    harmed: dict[int, int] = {}  # the factions that its stakes aim a blow at, and how many blows

    @property
    def hostile(self) -> bool:
        return self.move is not None and self.move.hostile

    @property
    def seizes(self) -> bool:
        return self.move is not None and self.move.effect == TAKE


class Stake(Struct, omit_defaults=True):
    """A command that is held until an action or a showdown is decided."""

    line: Prose  # without its slash
    action: int | None = None
    on_success: bool = True
    winner: Id | None = None  # in place of an action
    meant: dict[str, Id] = {}  # by each typed name, so that a new or changed name cannot mislead
    is_final: bool = False  # a reroll could not take it back, so it waits for the narration


class Turn(Struct):
    number: int
    date: Prose
    phase: Phase = "scenes"
    spending: Spender | None = None
    resolving: bool = False
    done: list[Spender] = []  # those that have had their chance in this phase
    actions: list[Action] = []

    @property
    def title(self) -> str:
        return turn_title(self.number, self.date)

    @property
    def unfinished(self) -> Action | None:
        return next((action for action in self.actions if not action.narrated), None)

    def action(self, id: int) -> Action:
        return self.actions[id - self.actions[0].id]


class Realm(Struct):
    factions: dict[Id, Faction] = {}
    conflicts: dict[int, Sides] = {}  # the open ones, in the order opened
    turns: list[Turn] = []  # the latest few, for the recap
    in_turn: bool = False
    actions_ever: int = 0
    moves_made: dict[str, int] = {}
    opened: dict[int, int] = {}  # the turn in which each conflict began

    @property
    def turn(self) -> Turn:
        return self.turns[-1]

    @property
    def actions_now(self) -> list[Action]:
        """The actions of the turn under way, if there is one."""
        return self.turn.actions if self.in_turn else []

    def merge(self, old: int, new: int) -> None:
        for action in self.actions_now:
            if action.move and action.move.on != "weakness" and action.move.target == old:
                action.move = replace(action.move, target=new)

    def wars_between(self, a: int, b: int) -> list[int]:
        return [
            id
            for id, sides in self.conflicts.items()
            if (a in sides.attackers and b in sides.defenders)
            or (b in sides.attackers and a in sides.defenders)
        ]

    def stands_outside(self, faction: int) -> list[int]:
        return [id for id, sides in self.conflicts.items() if faction not in sides]

    def opponents(self, faction: int, conflict: int | None) -> tuple[int, ...]:
        """Returns the other side in a conflict or, for a neutral, both sides."""
        sides = self.conflicts.get(conflict or 0, Sides((), ()))
        if faction in sides.attackers:
            return sides.defenders
        return sides.attackers if faction in sides else sides.everyone


def turn_title(number: int, date: str) -> str:
    return f"Turn {number}: {date}" if date else f"Turn {number}"


class Goal(Struct, omit_defaults=True):
    """A goal as it was read when it was set, so that a new name does not lose its target."""

    text: str
    kind: GoalKind | None = None  # None if it is the player's to judge
    target: Id | None = None
    other: int | None = None  # the faction to be kept out, or to be avenged upon
    named: tuple[Id, ...] = ()  # the places and factions that draw a rival
    friendly: bool = False  # it means well by the factions that it names
    until: int | None = None  # if it is true already, the turn to which it must stay so
    blows: int = 0  # landed on the faction to be humbled

    @property
    def foe(self) -> int | None:
        """The faction on which blows count."""
        return (self.other or self.target) if self.kind in ("humble", "avenge") else None


class Goals(Struct):
    current: dict[int, Goal] = {}  # by faction
    reached: dict[int, list[str]] = {}  # in this saga, by faction
    since: dict[int, int] = {}  # by faction, the turn in which its goal was set
    ended: set[int] = set()  # the factions that have reached or lost one, and so get another
    offered: dict[int, list[Goal]] = {}  # for a faction of the player's to pick from

    def count(self, faction: int) -> int:
        return len(self.reached.get(faction, ()))

    def rename(self, old: str, new: str) -> None:
        for goal in (it for own in self.offered.values() for it in own):
            goal.text = renamed(goal.text, old, new)


class Effect(Struct, frozen=True, omit_defaults=True):
    verb: str
    args: tuple[int, ...]  # ids, and perhaps a number
    text: str = ""


class Hand(Struct, frozen=True):
    tokens: tuple[Colour, ...] = tuple(CARDS)
    bennies: int = 0

    def after_spending(self, colour: Colour) -> "Hand":
        if colour not in self.tokens:
            return Hand(self.tokens, self.bennies - 1)
        left = tuple(token for token in self.tokens if token != colour)
        return Hand(left or tuple(CARDS), self.bennies)

    def joined(self, other: "Hand") -> "Hand":
        """Returns two hands merged: the tokens that neither has spent, and all the bennies."""
        left = tuple(token for token in self.tokens if token in other.tokens)
        return Hand(left or tuple(CARDS), self.bennies + other.bennies)


class Participant(Struct, frozen=True):
    """One participant's token, and their hand once it is spent."""

    who: Id
    colour: Colour
    hand: Hand


class Prize(Struct, frozen=True, omit_defaults=True):
    """What one participant's win would change."""

    who: Id
    effects: tuple[Effect, ...]
    prevails: bool | None = None  # in a finale: whether their faction would win the saga


class Draw(Struct):
    who: Id
    card: str
    told: bool = False
    rerolls: int = 0


class Showdown(Struct):
    stakes: Prose
    cast: list[Participant]
    refunds: dict[int, Hand]  # the hands before it, in case it is abandoned
    draws: list[Draw] = []
    prizes: list[Prize] = []
    out: list[Id] = []  # those killed, captured or exiled since it began

    @property
    def to_come(self) -> list[tuple[int, int]]:
        """The draws that are left, as (round, who)."""
        drawn = Counter(draw.who for draw in self.draws)
        order = drawing_order([(member.who, member.colour) for member in self.cast])
        return [(round, who) for round, who in order if round > drawn[who] and who not in self.out]

    @property
    def counted(self) -> list[Draw]:
        """The cards of those who are still in it."""
        return [draw for draw in self.draws if draw.who not in self.out]

    @property
    def leader(self) -> Draw:
        return max(self.counted, key=lambda draw: strength(draw.card))

    @property
    def is_told(self) -> bool:
        """Whether no card waits for its deed."""
        return not self.draws or self.draws[-1].told

    @property
    def ended_by_ace(self) -> bool:
        return any(draw.card == ACE_OF_SPADES for draw in self.counted)


class Showdowns(Struct):
    hands: dict[int, Hand] = {}
    called: int = 0
    under_way: Showdown | None = None

    @property
    def current(self) -> Showdown:
        if self.under_way is None:
            raise LookupError("no showdown is under way")
        return self.under_way

    def hand(self, who: int) -> Hand:
        return self.hands.get(who, Hand())

    def merge(self, old: int, new: int) -> None:
        own = self.hand(new)
        if (showdown := self.under_way) and old in showdown.refunds:
            if new in showdown.refunds:
                raise Refusal("Both are in this showdown; finish it, or /cancel it, first.")
            showdown.refunds[new] = showdown.refunds.pop(old).joined(own)
            showdown.cast = [
                replace(each, hand=each.hand.joined(own)) if each.who == old else each
                for each in showdown.cast
            ]
        if old in self.hands:
            self.hands[new] = self.hands.pop(old).joined(own)


class Saga(Struct):
    first_turn: int
    turns: int | None  # None if it has no set end
    ended: bool = False
    winner: int | None = None
    epilogue: tuple[str, ...] = ()
    champion: int | None = None  # the faction that won the finale


class PlannedShowdown(Struct, frozen=True):
    """A showdown that the saga calls for. Its cast is those who have a prize."""

    stakes: str
    prizes: tuple[Prize, ...]


class Option(Struct, frozen=True, omit_defaults=True):
    label: str
    told: str  # what happened, if it is chosen
    effects: tuple[Effect, ...] = ()
    summons: PlannedShowdown | None = None
    sequels: tuple[str, ...] = ()  # the situations that may follow


class Decision(Struct, frozen=True, omit_defaults=True):
    """A situation as it was cast. It holds all that it needs, so it outlives its file."""

    number: int  # from 0
    situation: str
    faction: int
    title: str
    text: str
    options: tuple[Option, ...]
    cast: dict[str, int] = {}
    facts: tuple[str, ...] = ()  # the roles that are facts or secrets, whose ids are not names'
    follows: int | None = None
    because: str = ""  # which earlier choice, in words
    terms: tuple[str, ...] = ()  # if it is an offer from `them`, which the first option accepts

    @property
    def named(self) -> list[int]:
        """Its cast, less the facts and secrets."""
        return [id for role, id in self.cast.items() if role not in self.facts]


class Sequel(Struct):
    """A choice that may yet come back."""

    situations: tuple[str, ...]
    faction: int
    cast: dict[str, Id]
    decision: int
    turn: int
    told: str  # what was done then


class Decisions(Struct):
    """What waits for an answer in a saga, and what earlier decisions and offers have left."""

    waiting: list[Decision] = []  # for the player
    chosen: Option | None = None  # of the first of those, while it waits to be narrated
    summons: PlannedShowdown | None = None
    ending: Literal["", "finale", "last word"] = ""
    sequels: list[Sequel] = []
    met: dict[int, dict[str, int]] = {}  # by faction: each situation, and in which turn
    decisions_ever: int = 0
    offers_ever: int = 0
    heard: dict[int, dict[int, int]] = {}  # the turn of the last offer from one faction to another
    prices: dict[int, dict[int, tuple[str, ...]]] = {}  # the terms that were named in answer
    showdowns_before: int = 0  # those called before this saga

    def rename(self, old: str, new: str) -> None:
        first = old.removeprefix("The ").partition(" ")[0]

        def mended(text: str) -> str:
            """Returns the text with the new name, for the old one or for its first word alone."""
            whole = rf"(?<!\w)(?:{re.escape(old)}|{re.escape(mid_sentence(old))})(?!\w)"
            pieces = re.split(whole, text)
            alone = rf"(?<!\w){re.escape(first)}(?!\w| [A-Z])"
            return new.join(re.sub(alone, lambda _: new, each) for each in pieces)

        for own in self.prices.values():
            own |= {id: tuple(renamed(it, old, new) for it in terms) for id, terms in own.items()}
        for place, each in enumerate(self.waiting):
            options = (
                replace(it, label=mended(it.label), told=mended(it.told)) for it in each.options
            )
            self.waiting[place] = replace(each, text=mended(each.text), options=tuple(options))


class LastRoll(Struct, frozen=True):
    """What /reroll would do again, while no other line has been played."""

    kind: Literal["ask", "roll", "talk", "try"] = "ask"
    what: str = ""
    speakers: tuple[int, ...] = ()  # or who made a /try
    line: int = -1
    number: int = 0  # rerolls apart
    odds: str = ""
    label: str = ""


class OracleState(Struct):
    last: LastRoll = LastRoll()
    oracle: str = ""  # the name of the player's own
    tension: int | None = None
    drawn: dict[str, list[str]] = {}  # by table, the rows that /draw has used


class Bookmark(Struct):
    """Where the player is in the book of the campaign."""

    title: str = ""
    session: int = 0  # as the player counts, which an import may have begun at 0
    scene: Prose = ""
    scene_is_empty: bool = False
    reminder: str = ""
    reminder_line: int = 0


class LastChoice(Struct):
    """What /why shows."""

    faction: int | None = None
    weighed: tuple[tuple[str, str], ...] = ()  # each move with its chance, and the reason for it


class Frame(Struct, frozen=True, omit_defaults=True):
    """An open procedure."""

    procedure: str
    answers: dict[str, Any] = {}  # cleared after each step
    given: dict[str, str] = {}  # the command's optional parts, kept for the whole procedure


class State(Struct):
    """Only what play needs now, so that it stays small however long the past is."""

    roster: Roster = field(default_factory=Roster)
    realm: Realm = field(default_factory=Realm)
    board: Board = field(default_factory=Board)
    showdowns: Showdowns = field(default_factory=Showdowns)
    world: World = field(default_factory=World)
    people: People = field(default_factory=People)
    protection: Protection = field(default_factory=Protection)
    goals: Goals = field(default_factory=Goals)
    sheets: Sheets = field(default_factory=Sheets)
    hooks: Hooks = field(default_factory=Hooks)
    oracle: OracleState = field(default_factory=OracleState)
    bookmark: Bookmark = field(default_factory=Bookmark)
    last_choice: LastChoice = field(default_factory=LastChoice)
    decisions: Decisions = field(default_factory=Decisions)
    stakes: list[Stake] = []
    saga: Saga | None = None  # the latest
    stack: tuple[Frame, ...] = ()
    lines: int = 0
    turn: int = 0  # the latest begun; everything is dated by it
    turn_title: str = ""
    news: list[Dated] = []  # the latest, and the weightiest of the rest
    genre: str = ""  # none if it was begun before format 4, and none has been chosen since
    chose_genre: bool = False
    settings: set[str] = set()
    taught: set[str] = set()
    section: str = ""  # what the journal's latest subheading is for
    told: tuple[str, int] = ("", 0)  # the roll whose story the player last wrote, and on which line
    inverses: bytes = b""  # the events that would take back the last action's changes, as JSON

    @property
    def has_board(self) -> bool:
        return MOVES in self.settings

    @property
    def current_factions(self) -> list[int]:
        return self.roster.current(FACTION)

    @property
    def own_factions(self) -> list[int]:
        """The factions that the player plays."""
        return [id for id in self.current_factions if not self.is_rival(id)]

    def is_rival(self, faction: int) -> bool:
        return faction in self.realm.factions and self.realm.factions[faction].temper is not None

    @property
    def has_rivalry(self) -> bool:
        """Whether there is a rival, and someone for it to act against."""
        factions = self.current_factions
        return len(factions) > 1 and any(map(self.is_rival, factions))

    @property
    def plays_only_a_hero(self) -> bool:
        """Whether the player has a hero, and Regnal plays every faction."""
        return bool(self.sheets.hero) and self.has_rivalry and not self.own_factions

    @property
    def action_at_hand(self) -> Action | None:
        """The action that is being argued, rolled or narrated."""
        realm = self.realm
        return realm.turn.unfinished if realm.in_turn and realm.turn.resolving else None

    @property
    def is_zoomed_in(self) -> bool:
        return any(frame.procedure == ZOOMED for frame in self.stack)

    def stakes_on(self, action: int | None) -> list[Stake]:
        """Returns the stakes on that action or, for None, on the showdown."""
        return [each for each in self.stakes if each.action == action]

    def drop_stakes(self, action: int | None) -> None:
        self.stakes = [each for each in self.stakes if each.action != action]

    @property
    def in_saga(self) -> bool:
        return self.saga is not None and not self.saga.ended

    def is_filled_out(self, faction: int) -> bool:
        """Whether Regnal supplies its people and goals unasked, as a saga does for a rolled one."""
        return self.in_saga and faction in self.protection.invented

    @property
    def turns_left(self) -> int | None:
        """How many turns are yet to begin, if a saga with a set end is under way."""
        saga = self.saga
        if saga is None or saga.ended or saga.turns is None:
            return None
        return max(0, saga.first_turn + saga.turns - 1 - self.turn)

    @property
    def in_last_third(self) -> bool:
        saga, left = self.saga, self.turns_left
        return bool(saga and saga.turns and left is not None and left < saga.turns // 3)

    def opponent(self, move: Move) -> int | None:
        """Returns the other faction that a move touches."""
        if move.on in ("own place", "weakness", "project", "hero"):
            return None
        if move.on in ON_PEOPLE:
            who = self.world.character(move.target)
            return who.faction if move.on == "person" else who.by
        places = self.board.places
        return places[move.target].holder if move.target in places else move.target

    def owner(self, id: int) -> int | None:
        """Returns the faction that a place or a person belongs to, or else the faction itself."""
        if id in self.board.places:
            return self.board.places[id].holder
        return self.world.characters[id].faction if id in self.world.characters else id

    def is_protected(self, fact: Fact) -> bool:
        return fact.written and self.protection.by_name.get(fact.about, self.protection.is_on)

    def target_name(self, move: Move) -> str:
        is_fact = move.on == "weakness"
        return self.world.facts[move.target].text if is_fact else self.roster[move.target]

    def colours(self) -> dict[int, int]:
        """Returns each faction's colour, which goes by the order of founding."""
        return {id: index % len(HUES) for index, id in enumerate(self.roster.ever(FACTION))}

    def just_told(self, roll: str) -> None:
        """Notes that the player has narrated this roll, so that a /star next would mean it."""
        self.told = roll, self.lines + 1

    def merge(self, old: int, new: int) -> None:
        """Makes two things one. Only what must be combined, and not just renumbered, is named."""
        self.roster.merge(old, new)
        for part in (self.realm, self.board, self.showdowns, self.world, self.protection):
            part.merge(old, new)
        renumbered(self, State, old, new)
        self.people.tidy()
        self.sheets.tidy()

    def texts(self) -> list[Text]:
        """Returns the player's words that play still uses, for /fix. A rival's secret is none."""
        threads = ((id, self.roster.entries[id], "name") for id in self.roster.current(THREAD))
        found = (*threads, *prose_in(self, State))
        return [text for text in found if not isinstance(text[1], Secret) or text[1].told]

    def spenders(self) -> list[Spender]:
        """Returns who may spend in this phase, in order."""
        realm, phase = self.realm, self.realm.turn.phase
        if phase == "neutrals":
            is_peace = self.has_board and not realm.conflicts  # a deal may have ended the last
            neutrals = (id for id in self.current_factions if is_peace or realm.stands_outside(id))
            return list(map(Spender, neutrals))
        found = [
            Spender(faction, conflict)
            for conflict, sides in realm.conflicts.items()
            for faction in (sides.attackers if phase == "attackers" else sides.defenders)
        ]
        if phase == "attackers" and self.has_board:
            # Rivals start their wars as the turn opens. This is the player's chance to start one.
            attacking = {each.faction for each in found}
            rivals = [id for id in self.current_factions if self.is_rival(id)]
            for id in self.own_factions:
                if id not in attacking and not all(realm.wars_between(id, it) for it in rivals):
                    found.append(Spender(id))
        return found

    def income_now(self, faction: int) -> int:
        """Returns its income, which is less once its land is lost, or more late in a saga."""
        income = self.realm.factions[faction].income
        if self.has_board and self.board.has_lost_its_land(faction):
            return max(LOWEST_INCOME, income - 1)
        return min(HIGHEST_INCOME, income + 1) if self.in_last_third else income

    def facts_at_hand(self, faction: int, conflict: int | None) -> list[Fact]:
        """Returns a faction's facts and its opponents', oldest first."""
        parties = faction, *self.realm.opponents(faction, conflict)
        return self.world.facts_about({id for it in parties for id in self.world.with_members(it)})

    def secrets_held(self, holder: int, of: int) -> list[Secret]:
        found = (each for each in self.world.secrets.values() if holder in each.known_to)
        return [each for each in found if self.owner(each.about) == of]
