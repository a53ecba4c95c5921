"""A random table, whatever file it came from."""

from typing import Protocol, TypeVar

from msgspec import Struct

from regnal.chance.dice import Dice

CELL_SEPARATOR = " · "
T = TypeVar("T")


class FollowUp(Struct, frozen=True):
    """A further roll that a row calls for. With no `table`, it is on the row's own."""

    table: str | None
    times: int = 1
    automatic: bool = True
    repeats_allowed: bool = True
    dice: Dice | None = None


class TableRow(Struct, frozen=True):
    low: int
    high: int
    cells: tuple[str, ...]
    line: int = 0
    follow_ups: tuple[FollowUp, ...] = ()

    @property
    def text(self) -> str:
        return CELL_SEPARATOR.join(cell for cell in self.cells if cell)


class Table(Struct, frozen=True, kw_only=True):
    """Rows that overlap are all drawn, so a reader settles any overlap that is a slip."""

    name: str = ""
    headings: tuple[str, ...] = ()  # outermost first; the name is made from them
    dice: Dice
    dice_source: str = ""
    rows: tuple[TableRow, ...]
    columns: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    key: str = ""  # what other tables of its file call it
    file: str = ""
    warnings: tuple[str, ...] = ()
    literal: bool = False  # braces in its rows are just braces

    def rows_at(self, total: int) -> list[TableRow]:
        return [row for row in self.rows if row.low <= total <= row.high]

    def clamped(self, total: int) -> int:
        lowest, highest = min(row.low for row in self.rows), max(row.high for row in self.rows)
        return max(lowest, min(highest, total))


class Reading(Struct, frozen=True):
    """What was made of one file."""

    tables: list[Table]
    problems: list[str]


class Shelf(Protocol):
    """The tables within reach."""

    def find(self, name: str, beside: Table | None = None) -> Table:
        """The table meant, or a Refusal. Tables in the same file as `beside` come first."""

    def tables(self) -> list[Table]: ...

    def data(self, name: str, kind: type[T], *, adding: bool = False) -> T:
        """`name.toml`. A player's lists replace ours, or with `adding` lengthen them."""
