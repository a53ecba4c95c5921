"""Rolling what the player asks for: dice, or a table and all that its row calls for."""

import re
from random import Random

from msgspec import Struct

from regnal.chance.dice import Dice, Throw, is_dice, parse_dice
from regnal.chance.table import CELL_SEPARATOR, FollowUp, Shelf, Table, TableRow
from regnal.text.matching import matches, pick
from regnal.text.refusal import Refusal
from regnal.text.words import LONGEST_LINE, one_line, quoted, signed

MOST_LEVELS = 20
MOST_ROLLS = 1_000

_PLACEHOLDER = re.compile(r"(?<!\{)\{([^{}]+)\}(?!\})")
_OTHER_DICE = re.compile(r"(.+?) (\d*d[\d%f].*)", re.IGNORECASE)


class Request(Struct, frozen=True):
    dice: Dice
    table: Table | None = None
    column: int | None = None

    @property
    def title(self) -> str:
        if self.table is None:
            return ""
        column = "" if self.column is None else f": {self.table.columns[self.column]}"
        return self.table.name + column

    def rows_at(self, total: int) -> list[TableRow]:
        if self.table is None:
            return []
        explodes = any(term.explodes for term in self.dice.terms)
        runs_off_the_end = explodes or self.dice != self.table.dice
        return self.table.rows_at(self.table.clamped(total) if runs_off_the_end else total)

    def read_total(self, typed: str) -> Throw:
        throw = self.dice.read_total(typed)
        if self.table and not self.rows_at(throw.total):
            raise Refusal(f"{self.title} has no row for {signed(throw.total)}; roll again.")
        return throw


class Result(Struct, frozen=True):
    throw: Throw
    text: str


def read_request(what: str, shelf: Shelf, beside: Table | None = None) -> Request:
    """Reads `2d6+1`, `weather`, `weather 2d6+1` or `names:trolls`."""
    what = one_line(what)
    if is_dice(what):
        return Request(parse_dice(what))
    try:
        table = shelf.find(what, beside)
    except Refusal:
        if (other := _OTHER_DICE.fullmatch(what)) and is_dice(other[2]):
            request = read_request(other[1], shelf, beside)
            if request.table:
                return Request(parse_dice(other[2]), request.table, request.column)
        name, _, column = what.rpartition(":")
        if not name or "/" in column:  # the latter is a Datasworn id
            raise
        table = shelf.find(name, beside)
        return Request(table.dice, table, _column(table, column))
    return Request(table.dice, table)


def _column(table: Table, typed: str) -> int:
    columns = [(name, index) for index, name in enumerate(table.columns) if name]
    if not columns:
        raise Refusal(f"{table.name} has no named columns; roll it without {quoted(':' + typed)}.")
    return pick(typed, columns, f"column of {table.name}")


def roll(request: Request, shelf: Shelf, luck: Random, throw: Throw | None = None) -> Result:
    """`throw` is the player's own roll of the first die."""
    return _Roller(shelf, luck).roll(request, (), throw)


def roll_named(name: str, shelf: Shelf, luck: Random) -> str:
    table = shelf.find(name)
    return roll(Request(table.dice, table), shelf, luck).text


class _Roller:
    """Makes one result, and counts its rolls."""

    def __init__(self, shelf: Shelf, luck: Random) -> None:
        self.shelf = shelf
        self.luck = luck
        self.rolls = 0

    def roll(
        self,
        request: Request,
        within: tuple[str, ...],
        throw: Throw | None = None,
        taken: list[TableRow] | None = None,
    ) -> Result:
        """`taken` holds the rows that may not come up again, and gains this one."""
        table = request.table
        if table is None:
            throw = throw or self._throw(request, within)
            return Result(throw, str(throw.total))
        within = (*within, table.name)
        if len(within) > MOST_LEVELS:
            raise _too_deep(within)
        taken = [] if taken is None else taken
        if len(taken) >= len(table.rows):
            taken.clear()
        while throw is None or all(row in taken for row in request.rows_at(throw.total)):
            throw = self._throw(request, within)
        rows = request.rows_at(throw.total)
        taken += rows
        text = "; ".join(self._tell(row, table, request.column, within) for row in rows)
        if len(text) > LONGEST_LINE:
            raise Refusal(f"A result of {table.name} is over {LONGEST_LINE:,} characters long.")
        return Result(throw, text)

    def _throw(self, request: Request, within: tuple[str, ...]) -> Throw:
        self.rolls += 1
        if self.rolls > MOST_ROLLS:
            raise Refusal(
                f"{within[0]} needs more than {MOST_ROLLS:,} rolls for one result; "
                "look for a loop or a wide gap in it."
            )
        return request.dice.throw(self.luck)

    def _tell(
        self, row: TableRow, table: Table, column: int | None, within: tuple[str, ...]
    ) -> str:
        def inner(placeholder: re.Match[str]) -> str:
            return self.roll(self._inner_request(placeholder[1], table, row), within).text

        text = row.text if column is None else "".join(row.cells[column : column + 1])
        text = text if table.literal else _PLACEHOLDER.sub(inner, text)
        further = [self._follow(follow_up, table, row, within) for follow_up in row.follow_ups]
        return f"{text}: {CELL_SEPARATOR.join(further)}" if further else text

    def _follow(self, step: FollowUp, table: Table, row: TableRow, within: tuple[str, ...]) -> str:
        if not step.automatic:
            named = matches(step.table or "", ((other.key, other) for other in self.shelf.tables()))
            name = named[0][1].name if named else step.table or table.name
            return f"you may roll {name}" + (f" {step.times} times" if step.times > 1 else "")
        target = self._inner_request(step.table, table, row).table if step.table else table
        request = Request(step.dice or (target or table).dice, target)
        taken = None if step.repeats_allowed else [row] if target is table else []
        return "; ".join(self.roll(request, within, taken=taken).text for _ in range(step.times))

    def _inner_request(self, what: str, table: Table, row: TableRow) -> Request:
        try:
            return read_request(what, self.shelf, beside=table)
        except Refusal as refusal:
            line = f", line {row.line}" if row.line else ""
            raise Refusal(
                f"{table.name} ({table.file}{line}) calls for {quoted(what)}: {refusal}"
            ) from None


def _too_deep(within: tuple[str, ...]) -> Refusal:
    limit = f"past the limit of {MOST_LEVELS} levels"
    for end, name in enumerate(within):
        if name in within[:end]:
            loop = " → ".join(within[within.index(name) : end + 1])
            return Refusal(f"These tables go round in a loop, {limit}: {loop}; give one a way out.")
    return Refusal(f"{within[0]} nests other tables {limit}; shorten the chain.")
