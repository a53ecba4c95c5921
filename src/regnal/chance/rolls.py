"""Rolls dice, or a table and any further rolls that its row calls for."""

import re
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from functools import cached_property
from random import Random

from msgspec import Struct

from regnal.chance.comparisons import Roll
from regnal.chance.dice import Dice, Throw
from regnal.chance.notation import is_dice, opens_with_dice, parse_dice, read_rolls
from regnal.chance.table import CELL_SEPARATOR, Content, FollowUp, Table, TableRow
from regnal.text.matching import matches, pick
from regnal.text.refusal import Refusal
from regnal.text.words import LONGEST_LINE, PLACEHOLDER, one_line, quoted, signed

MOST_LEVELS = 20
MOST_ROLLS = 1_000

_ROLL_IN_BRACES = r"\{\{([^{}]+)\}\}|\{([^{}]+)\}"
_OPTION = r"(?:[^{}|]|\{[^{}|]*\})*+"
_CHOICE = rf"\{{({_OPTION}(?:\|{_OPTION})+)\}}"
_OTHER_DICE = r"(?i)(.+?) (\d*d[\d%f].*)"


class Request(Struct, frozen=True):
    dice: Dice
    table: Table | None = None
    column: int | None = None
    rolls: tuple[Roll, ...] = ()  # in place of a table

    @property
    def title(self) -> str:
        if self.table is None:
            return ""
        column = "" if self.column is None else f": {self.table.columns[self.column]}"
        return self.table.name + column

    def rows_at(self, total: int) -> list[TableRow]:
        if self.table is None:
            return []
        runs_off_the_end = self.dice.explodes or self.dice != self.table.dice
        rows = self.table.rows_at(self.table.clamped(total) if runs_off_the_end else total)
        # A column may be shorter than its neighbours.
        return [row for row in rows if self.column is None or self.text_of(row)]

    def text_of(self, row: TableRow) -> str:
        column = self.column
        return row.text if column is None else "".join(row.cells[column : column + 1])

    def read_total(self, typed: str) -> Throw:
        throw = self.dice.read_total(typed)
        if self.table and not self.rows_at(throw.total):
            raise Refusal(f"{self.title} has no row for {signed(throw.total)}; roll again.")
        return throw


class Result(Struct, frozen=True):
    throw: Throw
    text: str


def read_request(what: str, content: Content, beside: Table | None = None) -> Request:
    """Reads dice or a table. `d100 trinkets` is a table if there is one, or else a label."""
    what = one_line(what)
    try:
        dice = _dice_request(what, content)
    except Refusal as fault:
        try:
            return _table_request(what, content, beside)
        except Refusal as refusal:
            raise (fault if opens_with_dice(what) else refusal) from None
    if dice.rolls[0].label and ";" not in what:
        with suppress(Refusal):
            return _table_request(what, content, beside)
    return dice


def _dice_request(what: str, content: Content) -> Request:
    rolls = read_rolls(what, content.numbers())
    if bare := next((each for each in rolls if not each.terms), None):
        raise Refusal(f"{quoted(str(bare))} in {quoted(what)} has no dice to roll.")
    return Request(rolls[0].dice, rolls=tuple(rolls))


def _table_request(what: str, content: Content, beside: Table | None) -> Request:
    """Reads `weather`, `weather 2d6+1` or `names:trolls`."""
    try:
        table = content.find(what, beside)
    except Refusal:
        if (other := re.fullmatch(_OTHER_DICE, what)) and is_dice(other[2], content.numbers()):
            request = _table_request(other[1], content, beside)
            return Request(parse_dice(other[2], content.numbers()), request.table, request.column)
        name, _, column = what.rpartition(":")
        if not name or re.search(r"[a-z]/[a-z]", column):  # the latter is a Datasworn id
            raise
        if columns := columns_of(name, content, beside):
            return pick(column, columns.items(), f"column of {name}")
        advice = f"roll it without {quoted(':' + column)}"
        raise Refusal(f"{name} has no named columns; {advice}.") from None
    return Request(table.dice, table)


def columns_of(name: str, content: Content, beside: Table | None = None) -> dict[str, Request]:
    """Returns what `name:…` can roll: a table's columns, and the tables under that name."""
    tables = {each.headings[-1]: Request(each.dice, each) for each in content.under(name)}
    try:
        table = content.find(name, beside)
    except Refusal:
        if tables:
            return tables
        raise
    named = filter(None, table.columns)
    return tables | {each: Request(table.dice, table, table.columns.index(each)) for each in named}


def roll(request: Request, content: Content, rng: Random, throw: Throw | None = None) -> Result:
    """Rolls the request. `throw` is the player's own roll of the first die."""
    return _Roller(content, rng).roll(request, (), throw)


def roll_named(name: str, content: Content, rng: Random) -> str:
    table = content.find(name)
    return roll(Request(table.dice, table), content, rng).text


def roll_row(request: Request, row: TableRow, content: Content, rng: Random) -> str:
    """Returns the words of one row of the request's table, with all that they call for."""
    assert request.table
    table = request.table
    return _Roller(content, rng).row_text(row, table, request.text_of(row), (table.name,))


def roll_text(text: str, content: Content, rng: Random) -> tuple[str, list[str]]:
    """Rolls what is in braces, as in a table's row. Returns the text, and how its dice fell."""
    roller = _Roller(content, rng)
    return roller.filled(text, lambda what: read_request(what, content), ()), roller.workings


class _Roller:
    """Makes one result, and counts its rolls."""

    def __init__(self, content: Content, rng: Random) -> None:
        self.content = content
        self.rng = rng
        self.rolls = 0
        self.workings: list[str] = []
        self.named: dict[str, list[TableRow]] = {}  # so that no faction quarrels with itself

    def roll(
        self,
        request: Request,
        within: tuple[str, ...],
        throw: Throw | None = None,
        taken: list[TableRow] | None = None,
    ) -> Result:
        """Rolls the request, avoiding the rows in `taken` and adding the new one to them."""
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
        text = "; ".join(self.row_text(row, table, request.text_of(row), within) for row in rows)
        if len(text) > LONGEST_LINE:
            raise Refusal(f"A result of {table.name} is over {LONGEST_LINE:,} characters long.")
        return Result(throw, text)

    def _throw(self, request: Request, within: tuple[str, ...]) -> Throw:
        self._count(within)
        return request.dice.throw(self.rng)

    def _told(self, roll: Roll, within: tuple[str, ...]) -> str:
        self._count(within)
        outcome = roll.throw(self.rng)
        if outcome.working != signed(outcome.value):
            self.workings.append(outcome.working)
        return roll.told(outcome)

    def _count(self, within: tuple[str, ...]) -> None:
        self.rolls += 1
        if self.rolls > MOST_ROLLS:
            raise Refusal(
                f"{within[0]} needs more than {MOST_ROLLS:,} rolls for one result; "
                "look for a loop or a wide gap in it."
            )

    @cached_property
    def _choice_rng(self) -> Random:
        """A separate generator, so that adding `{a|b}` to a row changes no later die."""
        return Random(copy(self.rng).getrandbits(64))

    def _with_choices_made(self, text: str) -> str:
        """Replaces each `{a|b}` with one of its options, the innermost first."""

        def choose(found: re.Match[str]) -> str:
            return self._choice_rng.choice(found[1].split("|"))

        for _ in range(MOST_LEVELS):
            text, made = re.subn(_CHOICE, choose, text)
            if not made:
                break
        return one_line(text)

    def filled(self, text: str, find: Callable[[str], Request], within: tuple[str, ...]) -> str:
        def inner(placeholder: re.Match[str]) -> str:
            request = find(placeholder[1] or placeholder[2])
            if request.rolls:
                return ", ".join(self._told(each, within) for each in request.rolls)
            is_names = request.table and request.table.literal
            taken = self.named.setdefault(request.title, []) if is_names else None
            return self.roll(request, within, taken=taken).text

        return re.sub(_ROLL_IN_BRACES, inner, self._with_choices_made(text))

    def row_text(self, row: TableRow, table: Table, text: str, within: tuple[str, ...]) -> str:
        def filled(part: str) -> str:
            return self.filled(part, lambda what: self._inner_request(what, table, row), within)

        if (rolls := row.rolls) is not None:
            text = re.sub(PLACEHOLDER, lambda it: filled(it[0]) if it[0] in rolls else it[0], text)
        elif "{" in text and not table.literal:
            text = filled(text)
        further = [self._follow(follow_up, table, row, within) for follow_up in row.follow_ups]
        return f"{text}: {CELL_SEPARATOR.join(further)}" if further else text

    def _follow(self, step: FollowUp, table: Table, row: TableRow, within: tuple[str, ...]) -> str:
        if not step.automatic:
            by_key = ((other.key, other) for other in self.content.tables())
            named = matches(step.table or "", by_key)
            name = named[0][1].name if named else step.table or table.name
            return f"you may roll {name}" + (f" {step.times} times" if step.times > 1 else "")
        target = self._inner_request(step.table, table, row).table if step.table else table
        request = Request(step.dice or (target or table).dice, target)
        taken = None if step.repeats_allowed else [row] if target is table else []
        return "; ".join(self.roll(request, within, taken=taken).text for _ in range(step.times))

    def _inner_request(self, what: str, table: Table, row: TableRow) -> Request:
        try:
            return read_request(what, self.content, beside=table)
        except Refusal as refusal:
            line = f", line {row.line}" if row.line else ""
            where = f"{table.name} ({table.file}{line})"
            raise Refusal(f"{where} calls for {quoted(what)}: {refusal}") from None


def _too_deep(within: tuple[str, ...]) -> Refusal:
    limit = f"past the limit of {MOST_LEVELS} levels"
    for end, name in enumerate(within):
        if name in within[:end]:
            loop = " → ".join(within[within.index(name) : end + 1])
            return Refusal(f"These tables go round in a loop, {limit}: {loop}; give one a way out.")
    return Refusal(f"{within[0]} nests other tables {limit}; shorten the chain.")
