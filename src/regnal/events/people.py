"""Events of people: offices, ties, fates and bennies."""

from regnal.events.base import Event
from regnal.state.fields import Id
from regnal.state.model import HEIR, LEADER, Character, Fate, Hand, Reign, State, Tie
from regnal.state.news import News, news
from regnal.text.passage import Block, Note, mechanics
from regnal.text.private import MARK, public
from regnal.text.rows import strong
from regnal.text.words import mid_sentence, one_line

_WEIGHTS: dict[Fate, int] = {"dead": 78, "captive": 66, "exiled": 60, "free": 58, "wounded": 28}


def described(state: State, person: int) -> str:
    """Returns a name with its office, such as `Esen, heir of House Varn`."""
    who = state.world.character(person)
    if not who.faction:
        return state.roster[person]
    faction = mid_sentence(state.roster[who.faction])
    office = f", {who.office}" if who.office else ""
    return f"{state.roster[person]}{office} of {faction}"


def as_subject(state: State, person: int) -> str:
    """Returns the same, to stand before a verb."""
    who = state.world.character(person)
    return described(state, person) + ("," if who.office and who.faction else "")


def fate_of(state: State, person: int) -> str:
    """Returns a few words, such as `held by House Varn since turn 3`, unless they are free."""
    who = state.world.character(person)
    since = f" since turn {who.since}" if who.since else ""
    if who.fate == "captive" and who.by:
        return f"held by {mid_sentence(state.roster[who.by])}{since}"
    return "" if who.fate == "free" else f"{who.fate}{since}"


class Appointed(Event, frozen=True, tag="appointed"):
    character: Id
    office: str | None

    def passage(self, state: State) -> list[Block]:
        faction = state.world.character(self.character).faction
        of = f" of {mid_sentence(state.roster[faction])}" if faction else ""
        now = f" is now {self.office}{of}." if self.office else " holds no office."
        return [mechanics(strong(state.roster[self.character]), now)]

    def apply(self, state: State) -> None:
        world = state.world
        who = world.characters.setdefault(self.character, Character())
        if self.office in (LEADER, HEIR) and (old := world.holder_of(self.office, who.faction)):
            world.characters[old].office = None
        if self.office == LEADER and who.faction:
            reigns = state.people.reigns.setdefault(who.faction, [])
            reigns.append(Reign(self.character, state.turn))
        who.office = self.office

    def concerns(self, state: State) -> tuple[int, ...]:
        faction = state.world.character(self.character).faction
        return (self.character, faction) if faction else (self.character,)

    def news(self, state: State) -> News | None:
        faction = state.world.character(self.character).faction or 0
        line = state.people.reigns.get(faction)
        if self.office != LEADER or not line:
            return None
        name, old = state.roster[self.character], state.roster[line[-1].leader]
        text = f"{name} followed {old} as leader of {mid_sentence(state.roster[faction])}"
        return news("succession", 74, text, self.character, faction, line[-1].leader)


class Tied(Event, frozen=True, tag="tied"):
    a: Id
    b: Id
    text: str  # none, to remove it

    def passage(self, state: State) -> list[Block]:
        a, b = strong(state.roster[self.a]), strong(state.roster[self.b])
        words = f", {self.text} of " if self.text else " no longer has a tie to "
        if self._is_private(state):  # even to say that there is a tie would be a spoiler
            return [Note(one_line(f"{a.text}{words}{b.text}.".replace(MARK, "")))]
        return [mechanics(a, words, b, ".")]

    def _is_private(self, state: State) -> bool:
        """Whether the tie that it makes or removes has no words outside a private note."""
        if self.text:
            return not public(self.text)
        removed = (tie for tie in state.people.ties if (tie.a, tie.b) == (self.a, self.b))
        return any(not public(tie.text) for tie in removed)

    def apply(self, state: State) -> None:
        others = [tie for tie in state.people.ties if (tie.a, tie.b) != (self.a, self.b)]
        state.people.ties = [*others, Tie(self.a, self.b, self.text)] if self.text else others


class FateSet(Event, frozen=True, tag="fate-set"):
    character: Id
    fate: Fate
    turn: int
    by: int | None = None  # the faction that brought it about: a captive's captor
    place: int | None = None
    is_old: bool = False  # it came about before the campaign came to Regnal

    def passage(self, state: State) -> list[Block]:
        now = f" is {self.fate}."
        if self.fate == "captive":
            now = f" is a captive{f' of {mid_sentence(state.roster[self.by])}' if self.by else ''}."
        elif self._heals(state):
            now = " is well again."
        return [mechanics(strong(state.roster[self.character]), now)]

    def apply(self, state: State) -> None:
        who = state.world.characters.setdefault(state.roster.final(self.character), Character())
        who.fate, who.by, who.since = self.fate, self.by, self.turn

    def concerns(self, state: State) -> tuple[int, ...]:
        faction = state.world.character(self.character).faction
        return tuple(filter(None, (self.character, faction, self.by)))

    def news(self, state: State) -> News | None:
        who = state.world.character(self.character)
        if self.is_old or self._heals(state):
            return None
        by, held = (mid_sentence(state.roster[id]) if id else "" for id in (self.by, who.by))
        what = {
            "dead": f"died at the hands of {by}" if by else "died",
            "captive": f"was taken captive by {by}" if by else "was taken captive",
            "exiled": "went into exile",
            "wounded": f"was wounded fighting {by}" if by else "was wounded",
            "free": f"was freed from {held}" if held and who.fate == "captive" else "came back",
        }[self.fate]
        where = f" at {mid_sentence(state.roster[self.place])}" if self.place else ""
        weight = _WEIGHTS[self.fate] + (10 if who.office == LEADER else 0)
        text = f"{as_subject(state, self.character)} {what}{where}"
        return news(self.fate, weight, text, *self.concerns(state))

    def inverse(self, state: State) -> "FateSet":
        who = state.world.character(self.character)
        return FateSet(self.character, who.fate, who.since, who.by)

    def _heals(self, state: State) -> bool:
        return self.fate == "free" and state.world.character(self.character).is_present


class BennieAwarded(Event, frozen=True, tag="bennie-awarded"):
    who: int

    def passage(self, state: State) -> list[Block]:
        held = state.showdowns.hand(self.who).bennies + 1
        return [mechanics(strong(state.roster[self.who]), f" earns a bennie, and holds {held}.")]

    def apply(self, state: State) -> None:
        hand = state.showdowns.hand(self.who)
        state.showdowns.hands[self.who] = Hand(hand.tokens, hand.bennies + 1)
