"""Datasworn 0.0.10, 0.1.0 and 0.2.0."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from regnal.chance.dice import Dice, die, parse_dice
from regnal.chance.table import FollowUp, Table, TableRow
from regnal.tables.building import assemble
from regnal.text.refusal import Refusal
from regnal.text.words import clean, one_line, quoted

VERSIONS = ("0.0.", "0.1.", "0.2.")


class _Bounds(Struct):
    min: int | None = None
    max: int | None = None


class _OracleRoll(Struct):
    oracle: str | None = None
    number_of_rolls: int = 1
    auto: bool = False
    duplicates: str = "reroll"
    dice: str | None = None


class _Words(Struct):
    text: str | None = None
    text2: str | None = None
    text3: str | None = None


class _Row(_Words):
    min: int | None = None  # 0.0.10
    max: int | None = None
    roll: _Bounds | None = None  # later
    template: _Words | None = None
    oracle_rolls: list[_OracleRoll] | None = None


class _Oracle(Struct):
    dice: str
    rows: list[_Row]
    id: str = msgspec.field(name="_id", default="")
    column_labels: _Words | None = None


def read(package: dict[str, Any]) -> Iterator[Table | Refusal]:
    version = str(package["datasworn_version"])
    if not version.startswith(VERSIONS):
        raise Refusal(f"this is Datasworn {quoted(version)}; Regnal reads 0.0.10, 0.1 and 0.2.")
    oracles = list(_oracles(package, ()))
    meant = partial(_meant, ids={str(found.get("_id")) for _, found in oracles})
    for names, found in oracles:
        try:
            oracle = msgspec.convert(found, _Oracle, strict=False)
            yield replace(_table(oracle, meant), headings=names)
        except (msgspec.ValidationError, UnicodeError, Refusal) as error:
            yield Refusal(f"the table {'/'.join(names)} cannot be read: {error}")


def _meant(id: str, ids: set[str]) -> str:
    """0.0.10 has ids that skip a collection: `factions/legacy` for `factions/name/legacy`."""
    if id in ids:
        return id
    parent, _, last = id.rpartition("/")
    deeper = [each for each in ids if each.startswith(f"{parent}/") and each.endswith(f"/{last}")]
    return deeper[0] if len(deeper) == 1 else id


def _oracles(
    node: object, names: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
    if isinstance(node, dict):
        name = node.get("name")
        if isinstance(name, str) and (name,) != names[-1:]:
            names = (*names, name)
        if "dice" in node and "rows" in node:
            yield names, node
            return
        if node.get("type") in ("delve_site_theme", "delve_site_domain"):
            for part in ("features", "dangers"):
                yield (*names, part.capitalize()), {"dice": "", "rows": node.get(part)}
            return
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from _oracles(child, names)


def _table(oracle: _Oracle, meant: Callable[[str], str]) -> Table:
    rows = []
    for row in oracle.rows:
        bounds = row.roll or _Bounds(row.min, row.max)
        if bounds.min is not None and bounds.max is not None:
            templates = _cells(row.template) if row.template else ("", "", "")
            cells = tuple(
                re.sub(r"(?<=\{)[^{}]+(?=\})", lambda id: meant(id[0]), made or own)
                for made, own in zip(templates, _cells(row), strict=True)
            )
            follow_ups = [
                FollowUp(
                    each.oracle and meant(each.oracle),
                    each.number_of_rolls,
                    each.auto,
                    each.duplicates != "reroll",
                    parse_dice(each.dice) if each.dice else None,
                )
                for each in row.oracle_rolls or ()
                if not each.oracle or f"{{{meant(each.oracle)}}}" not in "".join(cells)
            ]
            rows.append(TableRow(bounds.min, bounds.max, cells, follow_ups=tuple(follow_ups)))
    if not rows:
        raise Refusal("it has no row that can be rolled.")
    if oracle.dice:
        table = assemble(rows, parse_dice(oracle.dice), "from the file")
    else:  # Delve shares one d100 between a theme and a domain
        low, high = min(row.low for row in rows), max(row.high for row in rows)
        table = assemble(rows, Dice(die(high - low + 1).terms, low - 1), "for its part of a d100")
    return replace(table, key=oracle.id, columns=_cells(oracle.column_labels or _Words()))


def _cells(words: _Words) -> tuple[str, ...]:
    return tuple(_plain(text) if text else "" for text in (words.text, words.text2, words.text3))


def _plain(text: str) -> str:
    if "\n" in text or text.startswith("* "):  # a list's items, run into one line
        text = re.sub(r"(?m)(?<=[^\s.:;,!?])(?= *\n\s*[*-] )", ";", text)
        text = re.sub(r"(?m)^ *[*-] ", "", text)
    if re.search(r"[\[{_*]", text):
        text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text)
        text = re.sub(r"\{\{(?:text\d?|table)[:>]([^{}]*)\}\}", r"{\1}", text)
        text = re.sub(r"\{\{[^{}]*\}\}|\*\*|(?<!\w)__|__(?!\w)", "", text)
        text = re.sub(r"(?<!\w)([*_])(?=\S)([^*_]+)(?<=\S)\1(?!\w)", r"\2", text)
    return one_line(clean(text))
