"""The case for and against an action, as it is built up line by line."""

import re
from collections.abc import Sequence

from msgspec import Struct

from regnal.systems.factions.model import Argument
from regnal.systems.factions.rules import MOST_ARGUMENTS, odds
from regnal.systems.world.model import Fact
from regnal.text.private import split_outside_notes
from regnal.text.refusal import Refusal
from regnal.text.words import one_line, quoted

_SIGNS = {"+": False, "-": True, "−": True, "–": True}  # whether the sign means against


class Case(Struct, frozen=True, omit_defaults=True):
    pros: tuple[Argument, ...] = ()
    cons: tuple[Argument, ...] = ()
    against: bool = False  # the side being asked for
    closed: bool = False

    @property
    def modifier(self) -> int:
        return len(self.pros) - len(self.cons)

    def __str__(self) -> str:
        return f"{len(self.pros)} for, {len(self.cons)} against: {odds(self.modifier)}"

    def after(self, line: str, facts: Sequence[Fact]) -> "Case":
        if not line:
            return Case(self.pros, self.cons, against=True, closed=self.against)
        pros, cons, against = list(self.pros), list(self.cons), self.against
        for piece in split_outside_notes(one_line(line), ";"):
            if piece[:1] in _SIGNS:
                against, piece = _SIGNS[piece[0]], piece[1:].strip()
            if not piece:
                continue
            side = cons if against else pros
            if len(side) == MOST_ARGUMENTS:
                raise Refusal(
                    f"{quoted(piece)} would be a fourth argument {'against' if against else 'for'}"
                    f"; keep the best three, or start it with {'+' if against else '-'} "
                    "if it belongs to the other side."
                )
            side.append(_argument(piece, facts))
        return Case(tuple(pros), tuple(cons), against or len(pros) == MOST_ARGUMENTS)


def _argument(piece: str, facts: Sequence[Fact]) -> Argument:
    if number := re.fullmatch(r"# ?(\d{1,100})", piece):
        if not 1 <= int(number[1]) <= len(facts):
            known = f"they run to #{len(facts)}" if facts else "/fact records one"
            raise Refusal(f"There is no fact {quoted(piece)} for this action; {known}.")
        fact = facts[int(number[1]) - 1]
        return Argument(fact.text, fact.id)
    return Argument(piece, next((fact.id for fact in facts if fact.text == piece), None))
