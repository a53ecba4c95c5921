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

# `[[2d6]]` or `[[/r 2d6[fire] # why]]{label}`
_INLINE = re.compile(r"\[\[(?:/\w+ )?((?:[^\[\]]|\[[^\[\]]*\])*+)\]\](?:\{([^{}]*)\})?")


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
    return _row(min(ends), max(ends), result)


def _by_weight(results: list[_Result]) -> Table:
    weights = [1 if each.weight is None else max(each.weight, 0) for each in results]
    rows = [
        _row(end - weight + 1, end, result)
        for result, weight, end in zip(results, weights, accumulate(weights), strict=True)
        if weight
    ]
    return assemble(rows, die(sum(weights)), "counted from the weights")


def _row(low: int, high: int, result: _Result) -> TableRow:
    holder, _, id = (result.document_uuid or "").rpartition(".")
    if holder.endswith("RollTable") or _holds_tables(result.document_collection or ""):
        name = re.sub(r"[{}|#]", "", _words(result.name or result.text or ""))
        return TableRow(low, high, (f"{{{name}#{id or result.document_id or ''}}}",))
    parts = (_words(part or "") for part in (result.name, result.description or result.text))
    cells = tuple(dict.fromkeys(filter(None, parts)))
    rolls = tuple(filter(None, (_roll(x[1]) for cell in cells for x in _INLINE.finditer(cell))))
    return TableRow(low, high, tuple(_INLINE.sub(_inline, cell) for cell in cells), rolls=rolls)


def _holds_tables(collection: str) -> bool:
    """Up to v12, only its name says so: `lootTables` does, and `vegetables` does not."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", collection).lower()
    return bool(re.search(r"(?:(?<![a-z])|roll|rollable|random|loot)tables?(?![a-z])", words))


def _words(markup: str) -> str:
    text = re.sub(r"</?(?:p|br|div|li|h\d|tr|td)\b[^<>]*>", " ", markup)
    text = html.unescape(re.sub(r"</?[A-Za-z][^<>]*>", "", text))
    text = re.sub(r"[@&]\w+\[[^\[\]]*\]\{([^{}]*)\}", r"\1", text)
    return one_line(clean(re.sub(r"[@&]\w+\[([^\[\]]*)\]", r"\1", text)))


def _roll(formula: str) -> str:
    """An inline roll as `{2d6}` or `{d6×10}`; "" if Regnal cannot roll it."""
    formula = re.sub(r"#.*|\[[^\[\]]*\]", "", formula).strip()  # both only describe it
    formula = re.sub(r"(?<=[dD])(?=666?(?!\d))", "0", formula)
    formula = re.sub(r"^(\d+) ?\* ?(\w+|\([^()]+\))$", r"\2*\1", formula)
    if product := re.fullmatch(r"(?:\(([^()]+)\)|(\w+)) ?\* ?(\d{1,7})", formula):
        dice = product[1] or product[2]
        return f"{{{dice}×{product[3]}}}" if is_dice(dice) else ""
    return f"{{{formula}}}" if is_dice(formula) else ""


def _inline(found: re.Match[str]) -> str:
    """The roll in place of its formula in the label, or else before the label."""
    formula, label = found[1], found[2] or ""
    if not (roll := _roll(formula)):
        return label or formula
    written = re.search(r"\d*d\d+(?: ?[-+*x×] ?\d*d?\d+)*", label)
    return label.replace(written[0], roll, 1) if written else f"{roll} {label}".strip()
