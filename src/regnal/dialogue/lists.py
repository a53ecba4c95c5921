"""Lists shown both in play and on the command line."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from regnal.campaign.history import History
from regnal.chance.table import Table
from regnal.journal.search import search
from regnal.text.rows import Row, quiet, row, strong, warning
from regnal.text.words import columns, counted, quoted

_LONGEST_HIT = 300


def search_results(history: History, words: str) -> Iterator[Row]:
    complaints: list[str] = []
    found = False
    for hit in search(history.folder, words, history.turn_at_start, complaints.append):
        found = True
        place = f"Session {hit.session}" + (f", turn {hit.turn}" if hit.turn else "")
        yield row(quiet(f"{place}: "), hit.excerpt(words, _LONGEST_HIT), hang=2)
    yield from map(warning, complaints)
    if not found:
        yield row(f"Nothing in the journal matches {quoted(words)}.")


def table_summaries(tables: Sequence[Table]) -> list[Row]:
    rows = []
    for file, group in groupby(tables, key=lambda table: table.file):
        rows.append(row(strong(file)))
        for table in group:
            named = [column for column in table.columns if column]
            how = f" {counted(len(table.rows), 'row')}, die {table.dice_source}"
            how += f"; columns: {', '.join(named)}" if len(named) > 1 else ""
            padding = " " * (28 - columns(table.name))
            title = f"{table.name}{padding} {table.dice!s:<5}"
            rows.append(row(title, quiet(how), indent=2, hang=4))
            rows += map(warning, table.warnings)
    return rows
