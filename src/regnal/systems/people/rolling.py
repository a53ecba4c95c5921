"""Rolling the people whom a faction lacks."""

from collections.abc import Sequence
from random import Random

from regnal.chance.rolling import roll_named
from regnal.engine.play import Play
from regnal.systems.changes.model import Change
from regnal.systems.moves.wording import wording
from regnal.systems.people.events import Appointed
from regnal.systems.saga.words import saga_words
from regnal.systems.world.changes import FactRecorded
from regnal.systems.world.events import CharacterNoted, Joined
from regnal.systems.world.model import CHARACTER, FACTION, HEIR, LEADER, World

_TRIES = 12
_FLAWED = 0.25  # the share whose trait is a weakness


def family_name(play: Play, faction: str, others: Sequence[str], luck: Random) -> str:
    """Returns the family that a faction is named after, or else one that no faction is."""
    rows = [row.text for row in play.shelf.find("Family name").rows]
    if own := [name for name in rows if name in faction.replace("'", " ").split()]:
        return own[0]
    house = wording(play.shelf).phrases["house"]
    if house and faction.startswith(house):
        return faction.removeprefix(house)
    roster = play.state.roster
    taken = " ".join([*others, *(roster[id] for id in roster.ever(CHARACTER))])
    rolls = [roll_named("Family name", play.shelf, luck) for _ in range(_TRIES)]
    return min(rolls, key=lambda name: (name in " ".join(others), name in taken))


class Recruiter:
    """Gathers the changes that bring in new people, with no name or trait used twice."""

    def __init__(self, play: Play, luck: Random) -> None:
        self.play, self.luck, self.words = play, luck, saga_words(play.shelf).people
        self.roster, self.world = play.state.roster, play.state[World]
        self.changes: list[Change] = []
        self.items: list[str] = []
        self._used = {word for it in self.roster.entries.values() for word in it.name.split()}
        self._used |= {fact.text for fact in self.world.facts.values()}
        self._families: dict[int, str] = {}

    def add(self, faction: int, office: str) -> None:
        id = self.roster.next_id + sum(isinstance(it, CharacterNoted) for it in self.changes)
        rolled = (roll_named("Given name", self.play.shelf, self.luck) for _ in range(_TRIES))
        given = next((name for name in rolled if name not in self._used), None)
        given = self._unused([given] if given else self.words.names)
        name = f"{given} {self._family(faction, office)}"
        while self.roster.whole(name, CHARACTER):
            name += " II"
        self.changes += [CharacterNoted(id, name, ""), Joined(id, faction), Appointed(id, office)]
        self.items.append(f"{name}, {office}: {self.trait(id)}")

    def appoint(self, person: int, office: str) -> None:
        self.changes.append(Appointed(person, office))
        self.items.append(f"{self.roster[person]} is {office}")

    def trait(self, person: int) -> str:
        is_flawed = self.luck.random() < _FLAWED
        text = self._unused(self.words.weaknesses if is_flawed else self.words.strengths)
        id = self.world.facts_ever + 1 + sum(isinstance(it, FactRecorded) for it in self.changes)
        self.changes.append(FactRecorded(id, person, text, "-" if is_flawed else "+"))
        return text

    def _unused(self, choices: Sequence[str]) -> str:
        chosen = self.luck.choice([each for each in choices if each not in self._used] or choices)
        self._used.add(chosen)
        return chosen

    def _family(self, faction: int, office: str) -> str:
        """A leader and an heir are of one family."""
        everyone = [self.roster[id] for id in self.roster.ever(FACTION)]
        if office not in (LEADER, HEIR):
            return family_name(self.play, "", [*everyone, *self._families.values()], self.luck)
        if faction not in self._families:
            head = self.world.holder_of(LEADER, faction)
            known = self.roster[head].split()[1:] if head else []
            own = self.roster[faction]
            self._families[faction] = (
                known[-1] if known else family_name(self.play, own, everyone, self.luck)
            )
        return self._families[faction]
