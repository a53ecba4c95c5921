"""Proposals, which are additions to a world that the player can read before they are made."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count, groupby
from random import Random

from msgspec import Struct

from regnal import events
from regnal.chance.rolls import roll_named
from regnal.engine.play import Play
from regnal.game.rules.content import saga_words, wording
from regnal.state.model import HEIR, LEADER, Sign, State
from regnal.state.roster import CHARACTER, FACTION

_TRIES = 12
_FLAWED = 0.25  # the share whose trait is a weakness


class Ids:
    """Gives out the next ids, for changes that are recorded together."""

    def __init__(self, state: State) -> None:
        self.names, self.facts = count(state.roster.next_id), count(state.world.facts_ever + 1)


class Proposal(Struct, frozen=True):
    heading: str
    text: str
    changes: Callable[[Ids], Sequence[events.Change]]  # the ids depend on which others are accepted


def proposal(heading: str, text: str, *changes: events.Change) -> Proposal:
    """Returns a proposal whose changes create nothing, and so need no ids."""
    return Proposal(heading, text, lambda _: changes)


def accept(play: Play, proposals: Iterable[Proposal]) -> None:
    """Records them, as one list for each heading."""
    for heading, group in groupby(proposals, key=lambda each: each.heading):
        ids, own = Ids(play.state), list(group)
        changes = tuple(change for each in own for change in each.changes(ids))
        play.record(events.ChangesListed(heading, tuple(it.text for it in own), changes=changes))


def family_name(play: Play, faction: str, others: Sequence[str], rng: Random) -> str:
    """Returns the family that a faction is named after, or else one that no faction is."""
    rows = [row.text for row in play.content.find("Family name").rows]
    if own := [name for name in rows if name in faction.replace("'", " ").split()]:
        return own[0]
    house = wording(play.content).phrases["house"]
    if house and faction.startswith(house):
        return faction.removeprefix(house)
    roster = play.state.roster
    taken = " ".join([*others, *(roster[id] for id in roster.ever(CHARACTER))])
    rolls = [roll_named("Family name", play.content, rng) for _ in range(_TRIES)]
    return min(rolls, key=lambda name: (name in " ".join(others), name in taken))


class Recruiter:
    """Proposes new people and traits, with no name or trait used twice."""

    def __init__(self, play: Play, rng: Random) -> None:
        self.play, self.rng, self.words = play, rng, saga_words(play.content).people
        self.roster, self.world = play.state.roster, play.state.world
        self._used = {word for it in self.roster.entries.values() for word in it.name.split()}
        self._used |= {fact.text for fact in self.world.facts.values()}
        self._families: dict[int, str] = {}

    def newcomer(self, heading: str, faction: int, office: str) -> Proposal:
        name = self.name(faction, office)
        trait, sign = self._trait()

        def changes(ids: Ids) -> list[events.Change]:
            id = next(ids.names)
            return [
                events.CharacterNoted(id, name, ""),
                events.Joined(id, faction),
                events.Appointed(id, office),
                events.FactRecorded(next(ids.facts), id, trait, sign),
            ]

        return Proposal(heading, f"{name}, {office}: {trait}", changes)

    def trait(self, person: int) -> Proposal:
        trait, sign = self._trait()
        return Proposal(
            "Traits",
            f"{self.roster[person]}: {trait}",
            lambda ids: [events.FactRecorded(next(ids.facts), person, trait, sign)],
        )

    def name(self, faction: int, office: str) -> str:
        rolled = (roll_named("Given name", self.play.content, self.rng) for _ in range(_TRIES))
        given = next((name for name in rolled if name not in self._used), None)
        given = self.unused([given] if given else self.words.names)
        name = f"{given} {self._family(faction, office)}"
        while name in self._used or self.roster.whole(name, CHARACTER):
            name += " II"
        return self.unused([name])

    def unused(self, choices: Sequence[str]) -> str:
        chosen = self.rng.choice([each for each in choices if each not in self._used] or choices)
        self._used.add(chosen)
        return chosen

    def _trait(self) -> tuple[str, Sign]:
        if self.rng.random() < _FLAWED:
            return self.unused(self.words.weaknesses), "-"
        return self.unused(self.words.strengths), "+"

    def _family(self, faction: int, office: str) -> str:
        """Returns a family name for a new person. An invented leader and the heir share one."""
        everyone = [self.roster[id] for id in self.roster.ever(FACTION)]
        if office not in (LEADER, HEIR):
            return family_name(self.play, "", [*everyone, *self._families.values()], self.rng)
        head = self.world.holder_of(LEADER, faction)
        if head in self.play.state.protection.invented:
            return self.roster[head].split()[-1]
        if faction not in self._families:
            own = self.roster[faction]
            self._families[faction] = family_name(self.play, own, everyone, self.rng)
        return self._families[faction]
