"""A question put to Regnal's oracle, or to the player's own tables."""

from random import Random

from msgspec import Struct

from regnal.chance.dice import Throw
from regnal.chance.rolling import Request, columns_of, read_request, roll, roll_named
from regnal.chance.table import Shelf
from regnal.systems.oracle.events import OracleAsked
from regnal.systems.oracle.odds import chance_in, chance_of, known_odds, read_question
from regnal.systems.oracle.rules import D100, ODDS, TWIST_TABLE, answer, brings_twist, shifted
from regnal.text.matching import name_key
from regnal.text.refusal import Refusal
from regnal.text.words import listed, quoted

_OURS = Request(D100)


class Query(Struct, frozen=True):
    """A question that is ready to be rolled."""

    odds: str
    question: str
    request: Request
    used: str  # the chance or the column, unless the odds say it all
    chance: int = 0

    def answered(self, shelf: Shelf, luck: Random, own: Throw | None) -> OracleAsked:
        result = roll(self.request, shelf, luck, own)
        total, words, twist = result.throw.total, result.text, ""
        if not self.request.table:
            words = answer(self.chance, total)
            twist = roll_named(TWIST_TABLE, shelf, luck) if brings_twist(total) else ""
        dice = str(self.request.dice)
        return OracleAsked(self.question, self.odds, total, words, twist, self.used, dice)


class Oracle:
    """Regnal's own, or with a `name` the player's."""

    def __init__(self, shelf: Shelf, name: str = "", tension: int | None = None) -> None:
        self._name, self._tension = name, tension
        self._known = known_odds(shelf)
        self.columns = self._columns(shelf) if name else {}  # by the odds that they are named for
        self._chances = {
            label: chance
            for label in self.columns
            if (chance := chance_in(label, self._known)) is not None
        }
        self._whole = self._as_one_table(shelf) if name and not self._chances else None

    def _columns(self, shelf: Shelf) -> dict[str, Request]:
        """Failing a heading or a table of that name, those called `Fate likely` and so on."""
        opening = f"{name_key(self._name)} "
        apart = {
            key.removeprefix(opening).strip(" -–:()"): Request(table.dice, table)
            for table in shelf.tables()
            if (key := name_key(table.name).replace(":", " ")).startswith(opening)
            and chance_in(key.removeprefix(opening), self._known) is not None
        }
        if len(apart) > 1:
            return apart
        return {name_key(label): each for label, each in columns_of(self._name, shelf).items()}

    def _as_one_table(self, shelf: Shelf) -> Request | None:
        tables = {each.table.name for each in self.columns.values() if each.table}
        return read_request(self._name, shelf) if len(tables) < 2 else None

    @property
    def odds(self) -> dict[str, str]:
        """Those worth offering, with what each means."""
        if self._name:
            return {label: self.columns[label].title for label in self._chances or self.columns}
        return {odds: f"{self._chance(odds)}% yes" for odds in ODDS}

    def _chance(self, odds: str) -> int | None:
        chance = self._chances.get(odds, chance_of(odds, self._known))
        return chance if chance is None or odds.endswith("%") else shifted(chance, self._tension)

    def _nearest(self, odds: str, chance: int) -> str:
        """Of two as near, the odds asked for, or the more even. Even odds are never leant."""
        ranked = sorted(
            (abs(own - chance), label != odds, abs(own - 50), own, label)
            for label, own in self._chances.items()
        )
        ties = {each[3] for each in ranked if each[:3] == ranked[0][:3]}
        return ranked[0][-1] if len(ties) == 1 else ""

    def read(self, typed: str) -> Query:
        return self.query(*read_question(typed, self._known | self.columns))

    def query(self, odds: str, question: str) -> Query:
        chance = self._chance(odds)
        is_shifted = chance != self._chances.get(odds, chance_of(odds, self._known))
        tension = f" at tension {self._tension}" if is_shifted else ""
        if not self._name and chance is not None:
            is_plain = not is_shifted and (odds in ODDS or odds.endswith("%"))
            return Query(odds, question, _OURS, "" if is_plain else f"{chance}%{tension}", chance)
        if odds in self.columns and not is_shifted:
            request = self.columns[odds]
        elif chance is not None and (label := self._nearest(odds, chance)):
            request = self.columns[label]
        elif self._whole:
            request, tension = self._whole, ""
        else:
            options = listed(self.odds, "or")
            raise Refusal(f"This oracle has no odds {quoted(odds)}; begin with {options}.")
        return Query(odds, question, request, f"{request.title}{tension}")
