"""The commands for dice, tables and the oracle, which need no campaign."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from regnal.chance.comparisons import Outcome
from regnal.chance.notation import is_dice
from regnal.chance.rolls import Request, read_request
from regnal.chance.rolls import roll as roll_request
from regnal.chance.table import Content, Reading, Table
from regnal.cli.options import MOST_TIMES, HomeOption, Seed, Times
from regnal.dialogue.lists import table_summaries
from regnal.events import Event, OracleAsked
from regnal.game.rules.oracle import Oracle
from regnal.game.rules.rolls import dice_rolled, rolled
from regnal.state.model import State
from regnal.storage.folder import Home
from regnal.tables.content import ContentFiles
from regnal.terminal.display import complain, show, show_unwrapped
from regnal.text.matching import candidates
from regnal.text.passage import on_screen
from regnal.text.refusal import Refusal
from regnal.text.words import clean, number_between


def _repeats(times: int) -> range:
    return range(number_between(str(times), 1, MOST_TIMES, "--times"))


def _print(results: Iterable[tuple[Event, str]]) -> None:
    """Prints results in full on a terminal, and only their values into a pipe."""
    if sys.stdout.isatty():
        state = State()
        show(line for event, _ in results for line in on_screen(event.passage(state)))
    else:
        sys.stdout.writelines(f"{clean(bare)}\n" for _, bare in results)


def roll(
    what: Annotated[
        list[str], typer.Argument(metavar="WHAT", help="Dice, or a table by its name or file.")
    ],
    times: Times = 1,
    seed: Seed = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each roll as one line of JSON.")
    ] = False,
    home: HomeOption = None,
) -> None:
    """Roll dice or a table."""
    repeats, rng = _repeats(times), Random(seed)
    request, content = _request(what, Home(home))
    for message in request.table.warnings if request.table else ():
        complain(message)
    if as_json:
        reports = (report for _ in repeats for report in _reports(request, content, rng))
        sys.stdout.writelines(json.dumps(each, ensure_ascii=False) + "\n" for each in reports)
    elif rolls := request.rolls:
        events = (dice_rolled("", rolls, [each.throw(rng) for each in rolls]) for _ in repeats)
        _print((it, "\n".join(each.text for each in (it, *it.others))) for it in events)
    else:
        events = (rolled("", request, content, rng, None) for _ in repeats)
        _print((event, event.text) for event in events)


def _reports(request: Request, content: Content, rng: Random) -> Iterator[dict[str, object]]:
    if request.table:
        result = roll_request(request, content, rng)
        yield _report(Outcome(result.throw), request.title) | {"text": result.text}
    yield from (_report(each.throw(rng), each.label) for each in request.rolls)


def _report(outcome: Outcome, label: str) -> dict[str, object]:
    return {
        "total": outcome.throw.total,
        "dice": outcome.dice or outcome.throw.dice,
        "kept": outcome.throw.kept,
        "successes": outcome.successes,
        "against": outcome.against,
        "label": label,
    }


def _request(words: list[str], home: Home) -> tuple[Request, ContentFiles]:
    """Reads what to roll. A file may be followed by a table's name, `:column` or other dice."""
    first, rest = words[0], " ".join(words[1:])
    if ":" in first and not os.path.isfile(first):  # noqa: PTH113 (Path raises on a long name)
        first, _, column = first.rpartition(":")
        rest = f":{column} {rest}"
    if not os.path.isfile(first):  # noqa: PTH113
        content = ContentFiles([home.tables])
        return read_request(clean(" ".join(words)), content), content
    path = Path(first)
    content = ContentFiles([path, home.tables])
    tables = _usable(content.reading(path))
    if len(tables) == 1 and (not rest or rest.startswith(":") or is_dice(rest)):
        rest = f"{tables[0].name} {rest}"
    elif not rest:
        options = candidates([(table.name, table) for table in tables])
        raise Refusal(f"{path.name} holds several tables; after the file, name {options}.")
    return read_request(rest.removeprefix(":"), content), content


def ask(
    question: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ODDS] [QUESTION]", help="Odds such as likely, very unlikely, 50/50 or 30%."
        ),
    ] = None,
    times: Times = 1,
    seed: Seed = None,
    oracle: Annotated[str, typer.Option(metavar="NAME", help="Answer from your own tables.")] = "",
    home: HomeOption = None,
) -> None:
    """Ask the oracle a yes-or-no question."""
    content, rng = ContentFiles([Home(home).tables]), Random(seed)
    query = Oracle(content, clean(oracle)).read(clean(" ".join(question or ())))
    events = (query.answered(content, rng, None) for _ in _repeats(times))
    _print((event, _bare_answer(event)) for event in events)


def _bare_answer(asked: OracleAsked) -> str:
    odds = f" ({asked.odds_used})" if asked.used else ""
    return asked.answer + odds + (f" (twist: {asked.twist})" if asked.twist else "")


def tables(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Just this file.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Every row, as JSON.")] = False,
    home: HomeOption = None,
) -> None:
    """Show how each table was read."""
    if file:
        found = _usable(ContentFiles([]).reading(file))
    else:
        content = ContentFiles([Home(home).tables])
        found = content.tables()
        for problem in content.problems():
            complain(problem)
    if as_json:
        print(json.dumps([_as_json(table) for table in found], ensure_ascii=False, indent=1))
    else:
        show_unwrapped(table_summaries(found))


def _usable(reading: Reading) -> list[Table]:
    if not reading.tables:
        raise Refusal("\n".join(reading.problems) or reading.why_empty)
    for problem in reading.problems:
        complain(problem)
    return [table for table in reading.tables if table.listed] or reading.tables


def _as_json(table: Table) -> dict[str, object]:
    return {
        "name": table.name,
        "dice": str(table.dice),
        "rows": [{"min": row.low, "max": row.high, "text": row.text} for row in table.rows],
        "warnings": list(table.warnings),
    }
