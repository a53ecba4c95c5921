"""Foundry VTT roll tables, v10 to v13."""

import html
import re

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from regnal.chance.dice import is_dice, parse_dice
from regnal.chance.table import Table, TableRow
from regnal.tables.building import assemble, infer_dice
from regnal.tables.ranges import Range
from regnal.text.refusal import Refusal
from regnal.text.words import clean, one_line


class _Result(Struct):
    range: tuple[int, int]
    text: str | None = None
    name: str | None = None
    description: str | None = None


class _RollTable(Struct):
    results: list[_Result]
    name: str = ""
    formula: str | None = None


def read(document: object) -> Table | Refusal:
    try:
        source = msgspec.convert(document, _RollTable, strict=False)
        if not source.results:
            raise Refusal("this Foundry table has no results.")
        rows = [TableRow(min(each.range), max(each.range), _cells(each)) for each in source.results]
        formula = (source.formula or "").strip()
        dice = parse_dice(formula) if formula else infer_dice([Range(r.low, r.high) for r in rows])
        if dice is None:
            raise Refusal("the table has no formula and its ranges fit no one die; give it one.")
        origin = "from the formula" if formula else "inferred from the rows"
        return replace(assemble(rows, dice, origin, overlaps=True), headings=(_words(source.name),))
    except (msgspec.ValidationError, UnicodeError) as error:
        return Refusal(f"this is not a whole Foundry table ({error}).")
    except Refusal as refusal:
        return refusal


def _cells(result: _Result) -> tuple[str, ...]:
    parts = (_words(part or "") for part in (result.name, result.description or result.text))
    return tuple(dict.fromkeys(filter(None, parts)))


def _words(markup: str) -> str:
    text = re.sub(r"</?(?:p|br|div|li|h\d|tr|td)\b[^<>]*>", " ", markup)
    text = html.unescape(re.sub(r"</?[A-Za-z][^<>]*>", "", text))
    text = re.sub(r"(?:[@&]\w+\[[^\[\]]*\]|\[\[[^\[\]]*\]\])\{([^{}]*)\}", r"\1", text)
    text = re.sub(r"[@&]\w+\[([^\[\]]*)\]", r"\1", text)
    text = re.sub(r"\[\[(?:/\w+ )?([^\[\]]*)\]\]", _inline_roll, text)
    return one_line(clean(text))


def _inline_roll(found: re.Match[str]) -> str:
    return f"{{{found[1]}}}" if is_dice(found[1]) else found[1]
