"""A random table, whatever file it came from, and the interface for finding tables and data."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, TypeVar

from msgspec import Struct

from regnal.chance.dice import Dice, die
from regnal.text.refusal import Refusal

CELL_SEPARATOR = " · "
PLAIN_GENRE = "plain"  # of a new campaign
USUAL_GENRE = "kingdoms"  # of a rolled world, of an older campaign, and outside any campaign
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
    rolls: tuple[str, ...] | None = None  # if given, all other braces in it are text

    @property
    def text(self) -> str:
        return CELL_SEPARATOR.join(cell for cell in self.cells if cell)


class Table(Struct, frozen=True, kw_only=True):
    """A table. All rows that share a roll are drawn, so readers remove accidental overlaps."""

    name: str = ""
    headings: tuple[str, ...] = ()  # outermost first; the name is made from them
    dice: Dice
    dice_source: str = ""
    rows: tuple[TableRow, ...]
    columns: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    key: str = ""  # what other tables call it: a Datasworn or Foundry id, or `^block-id`
    file: str = ""
    path: str = ""
    listed: bool = True  # if not, it is probably prose, and rolls only when asked for by name
    warnings: tuple[str, ...] = ()
    literal: bool = False  # braces in its rows are just braces

    def rows_at(self, total: int) -> list[TableRow]:
        return [row for row in self.rows if row.low <= total <= row.high]

    def clamped(self, total: int) -> int:
        lowest, highest = min(row.low for row in self.rows), max(row.high for row in self.rows)
        return max(lowest, min(highest, total))


def table_of(name: str, entries: Sequence[str]) -> Table:
    """Returns a table of a campaign's names, each equally likely."""
    if not entries:
        raise Refusal(f"There are no {name} to pick from; /{name.removesuffix('s')} adds one.")
    rows = tuple(TableRow(number, number, (entry,)) for number, entry in enumerate(entries, 1))
    return Table(name=name.capitalize(), dice=die(len(rows)), rows=rows, literal=True)


class Reading(Struct, frozen=True):
    """The tables and problems found in one file."""

    tables: list[Table]
    problems: list[str]
    why_empty: str = ""  # shown only when this file is asked for, since most notes hold no table


class Content(Protocol):
    """The tables and data files that a campaign can use."""

    def find(self, name: str, beside: Table | None = None) -> Table:
        """Returns the table, or refuses. Tables in the same file as `beside` come first."""

    def tables(self) -> list[Table]: ...

    def numbers(self) -> Mapping[str, int]:
        """Returns the numbers on the hero's sheet, which dice may name."""

    def under(self, name: str) -> list[Table]:
        """Returns the tables under the heading, or in the file, that has this name."""

    def data(
        self, name: str, kind: type[T], *, adding: bool = False, check: "Check[T] | None" = None
    ) -> T:
        """Returns `name.toml`. A player's lists replace ours, or with `adding` lengthen them."""

    def remembered(self, make: "Callable[[Content], T]") -> T:
        """Returns what `make` gave earlier in this line, if it was called."""

    def genres(self) -> dict[str, str]:
        """Returns each genre's name, with a few words about it."""

    def in_genre(self, genre: str) -> "Content": ...


Check = Callable[[T, Content], None]  # raises DataError for a mistake that types do not catch
