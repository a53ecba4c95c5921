"""Foundry VTT roll tables, v10 to v13."""

import html
import re
from itertools import accumulate

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from regnal.chance.dice import Dice, die, is_dice, parse_dice
from regnal.chance.table import Table, TableRow
from regnal.tables.building import assemble
from regnal.text.refusal import Refusal
from regnal.text.words import clean, one_line


class _Result(Struct, rename="camel"):
    range: tuple[int | None, ...] = ()
    weight: int | None = None
    text: str | None = None
    name: str | None = None
    description: str | None = None
    document_collection: str | None = None  # up to v12
    document_id: str | None = None
    document_uuid: str | None = None  # v13


class _RollTable(Struct):
    results: list[_Result]
    name: str | None = None
    formula: str | None = None
    id: str | None = msgspec.field(name="_id", default=None)


def read(document: object) -> Table | Refusal:
    try:
        source = msgspec.convert(document, _RollTable, strict=False)
        if not source.results:
            raise Refusal("this Foundry table has no results.")
        if formula := (source.formula or "").strip():
            rows = [_ranged(each) for each in source.results]
            table = assemble(rows, _dice(formula), "from the formula", overlaps=True)
        else:
            table = _by_weight(source.results)
        return replace(table, headings=(_words(source.name or ""),), key=source.id or "")
    except (msgspec.ValidationError, UnicodeError) as error:
        return Refusal(f"this is not a whole Foundry table ({error}).")
    except Refusal as refusal:
        return refusal


def _dice(formula: str) -> Dice:
    """Foundry's `1d66` runs from 1 to 66; it spells out the two digits as a sum."""
    if re.fullmatch(r"1?d6\*10\+1?d6", re.sub(r"[ ()]", "", formula.lower())):
        return parse_dice("d66")
    return parse_dice(re.sub(r"(?<=[dD])(?=666?(?!\d))", "0", formula))


def _ranged(result: _Result) -> TableRow:
    ends = [end for end in result.range if end is not None]
    if len(ends) != 2:
        raise Refusal("a result of this Foundry table has no range; give it one.")
    return TableRow(min(ends), max(ends), _cells(result))


def _by_weight(results: list[_Result]) -> Table:
    weights = [1 if each.weight is None else max(each.weight, 0) for each in results]
    rows = [
        TableRow(end - weight + 1, end, _cells(result))
        for result, weight, end in zip(results, weights, accumulate(weights), strict=True)
        if weight
    ]
    return assemble(rows, die(sum(weights)), "counted from the weights")


def _cells(result: _Result) -> tuple[str, ...]:
    # Up to v12, only its name says that a compendium holds tables.
    holder, _, id = (result.document_uuid or "").rpartition(".")
    if holder.endswith("RollTable") or "table" in (result.document_collection or "").lower():
        name = re.sub(r"[{}|#]", "", _words(result.name or result.text or ""))
        return (f"{{{name}#{id or result.document_id or ''}}}",)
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
