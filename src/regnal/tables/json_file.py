"""Reads tables from JSON: Datasworn packages, and Foundry VTT roll tables."""

import html
import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from regnal.chance.dice import Dice, die
from regnal.chance.notation import is_dice, parse_dice
from regnal.chance.table import FollowUp, Table, TableRow
from regnal.tables.build import TableError, assemble
from regnal.text.refusal import Refusal
from regnal.text.words import clean, one_line, quoted

VERSIONS = ("0.0.", "0.1.", "0.2.")
# `[[2d6]]` or `[[/r 2d6[fire] # why]]{label}`
_INLINE = re.compile(r"\[\[(?:/\w+ )?((?:[^\[\]]|\[[^\[\]]*\])*+)\]\](?:\{([^{}]*)\})?")
# Where to put the 0 that makes a d66 run evenly from 1 to 66, as it does in Foundry.
_EVEN_D66 = re.compile(r"(?<=[dD])(?=666?(?!\d))")
_Found = tuple[tuple[str, ...], dict[str, Any]]  # an oracle's headings, and its JSON


def read(text: str, _stem: str) -> Iterator[Table | Refusal]:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise TableError(error.lineno, f"this is not valid JSON ({error.msg}).") from None
    except ValueError as error:
        raise TableError(0, f"this is not valid JSON ({error}).") from None
    if isinstance(document, dict) and "datasworn_version" in document:
        yield from _read_datasworn(document)
        return
    for each in document if isinstance(document, list) else [document]:
        if not isinstance(each, dict) or "results" not in each:
            raise Refusal("this JSON is neither Datasworn nor a Foundry VTT roll table.")
        yield _read_foundry(each)


class _Bounds(Struct):
    min: int | None = None
    max: int | None = None


class _OracleRoll(Struct):
    oracle: str | None = None
    number_of_rolls: int = 1
    auto: bool = False
    duplicates: str = "reroll"
    dice: str | None = None


class _Texts(Struct):
    text: str | None = None
    text2: str | None = None
    text3: str | None = None


class _Row(_Texts):
    min: int | None = None  # 0.0.10
    max: int | None = None
    roll: _Bounds | None = None  # later
    template: _Texts | None = None
    oracle_rolls: list[_OracleRoll] | None = None


class _Oracle(Struct):
    dice: str
    rows: list[_Row]
    id: str = msgspec.field(name="_id", default="")
    column_labels: _Texts | None = None


def _read_datasworn(package: dict[str, Any]) -> Iterator[Table | Refusal]:
    version = str(package["datasworn_version"])
    if not version.startswith(VERSIONS):
        raise Refusal(f"this is Datasworn {quoted(version)}; Regnal reads 0.0.10, 0.1 and 0.2.")
    oracles = list(_oracles(package, ()))
    full_id = partial(_full_id, ids={str(found.get("_id")) for _, found in oracles})
    for names, found in oracles:
        try:
            oracle = msgspec.convert(found, _Oracle, strict=False)
            yield replace(_oracle_table(oracle, full_id), headings=names)
        except (msgspec.ValidationError, UnicodeError, Refusal) as error:
            yield Refusal(f"the table {'/'.join(names)} cannot be read: {error}")


def _full_id(id: str, ids: set[str]) -> str:
    """Returns the id meant. 0.0.10 may write `factions/legacy` for `factions/name/legacy`."""
    if id in ids:
        return id
    parent, _, last = id.rpartition("/")
    deeper = [each for each in ids if each.startswith(f"{parent}/") and each.endswith(f"/{last}")]
    return deeper[0] if len(deeper) == 1 else id


def _oracles(node: object, names: tuple[str, ...]) -> Iterator[_Found]:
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


def _oracle_table(oracle: _Oracle, full_id: Callable[[str], str]) -> Table:
    rows = []
    for row in oracle.rows:
        bounds = row.roll or _Bounds(row.min, row.max)
        if bounds.min is not None and bounds.max is not None:
            templates = _cells(row.template) if row.template else ("", "", "")
            cells = tuple(
                re.sub(r"(?<=\{)[^{}]+(?=\})", lambda id: full_id(id[0]), made or own)
                for made, own in zip(templates, _cells(row), strict=True)
            )
            follow_ups = [
                FollowUp(
                    each.oracle and full_id(each.oracle),
                    each.number_of_rolls,
                    each.auto,
                    each.duplicates != "reroll",
                    parse_dice(each.dice) if each.dice else None,
                )
                for each in row.oracle_rolls or ()
                if not each.oracle or f"{{{full_id(each.oracle)}}}" not in "".join(cells)
            ]
            rows.append(TableRow(bounds.min, bounds.max, cells, follow_ups=tuple(follow_ups)))
    if not rows:
        raise Refusal("it has no row that can be rolled.")
    if oracle.dice:
        table = assemble(rows, parse_dice(oracle.dice), "from the file")
    else:  # Delve shares one d100 between a theme and a domain
        low, high = min(row.low for row in rows), max(row.high for row in rows)
        table = assemble(rows, die(high - low + 1).plus(low - 1), "for its part of a d100")
    return replace(table, key=oracle.id, columns=_cells(oracle.column_labels or _Texts()))


def _cells(words: _Texts) -> tuple[str, ...]:
    texts = words.text, words.text2, words.text3
    return tuple(_without_markdown(text) if text else "" for text in texts)


def _without_markdown(text: str) -> str:
    if "\n" in text or text.startswith("* "):  # a list's items, run into one line
        text = re.sub(r"(?m)(?<=[^\s.:;,!?])(?= *\n\s*[*-] )", ";", text)
        text = re.sub(r"(?m)^ *[*-] ", "", text)
    if re.search(r"[\[{_*]", text):
        text = re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text)
        text = re.sub(r"\{\{(?:text\d?|table)[:>]([^{}]*)\}\}", r"{\1}", text)
        text = re.sub(r"\{\{[^{}]*\}\}|\*\*|(?<!\w)__|__(?!\w)", "", text)
        text = re.sub(r"(?<!\w)([*_])(?=\S)([^*_]+)(?<=\S)\1(?!\w)", r"\2", text)
    return one_line(clean(text))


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


def _read_foundry(document: object) -> Table | Refusal:
    try:
        source = msgspec.convert(document, _RollTable, strict=False)
        if not source.results:
            raise Refusal("this Foundry table has no results.")
        if formula := (source.formula or "").strip():
            rows = [_ranged(each) for each in source.results]
            table = assemble(rows, _foundry_dice(formula), "from the formula", overlaps=True)
        else:
            table = _by_weight(source.results)
        return replace(table, headings=(_without_html(source.name or ""),), key=source.id or "")
    except (msgspec.ValidationError, UnicodeError) as error:
        return Refusal(f"this is not a whole Foundry table ({error}).")
    except Refusal as refusal:
        return refusal


def _foundry_dice(formula: str) -> Dice:
    """Returns a formula's dice. Foundry writes Regnal's d66 as `1d6*10+1d6`."""
    if re.fullmatch(r"1?d6\*10\+1?d6", re.sub(r"[ ()]", "", formula.lower())):
        return parse_dice("d66")
    if "x" in formula.lower():
        raise Refusal(f"Regnal cannot roll {quoted(formula)}, in which x means that dice explode.")
    return parse_dice(_EVEN_D66.sub("0", formula))


def _ranged(result: _Result) -> TableRow:
    ends = [end for end in result.range if end is not None]
    if len(ends) != 2:
        raise Refusal("a result of this Foundry table has no range; give it one.")
    return _foundry_row(min(ends), max(ends), result)


def _by_weight(results: list[_Result]) -> Table:
    rows, total = [], 0
    for result in results:
        weight = 1 if result.weight is None else result.weight
        if weight > 0:
            rows.append(_foundry_row(total + 1, total + weight, result))
            total += weight
    return assemble(rows, die(total), "counted from the weights")


def _foundry_row(low: int, high: int, result: _Result) -> TableRow:
    holder, _, id = (result.document_uuid or "").rpartition(".")
    if holder.endswith("RollTable") or _holds_tables(result.document_collection or ""):
        name = re.sub(r"[{}|#]", "", _without_html(result.name or result.text or ""))
        return TableRow(low, high, (f"{{{name}#{id or result.document_id or ''}}}",))
    parts = (_without_html(part or "") for part in (result.name, result.description or result.text))
    cells = tuple(dict.fromkeys(filter(None, parts)))
    formulas = (found[1] for cell in cells for found in _INLINE.finditer(cell))
    rolls = tuple(filter(None, map(_as_placeholder, formulas)))
    return TableRow(low, high, tuple(_INLINE.sub(_inline, cell) for cell in cells), rolls=rolls)


def _holds_tables(collection: str) -> bool:
    """Whether a collection's name says that it holds tables: `lootTables`, but not `vegetables`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", collection).lower()
    return bool(re.search(r"(?:(?<![a-z])|roll|rollable|random|loot)tables?(?![a-z])", words))


def _without_html(markup: str) -> str:
    text = re.sub(r"</?(?:p|br|div|li|h\d|tr|td)\b[^<>]*>", " ", markup)
    text = html.unescape(re.sub(r"</?[A-Za-z][^<>]*>", "", text))
    text = re.sub(r"[@&]\w+\[[^\[\]]*\]\{([^{}]*)\}", r"\1", text)
    return one_line(clean(re.sub(r"[@&]\w+\[([^\[\]]*)\]", r"\1", text)))


def _as_placeholder(formula: str) -> str:
    """Returns an inline roll as `{2d6}` or `{d6×10}`, or "" if Regnal cannot roll it."""
    formula = re.sub(r"#.*|\[[^\[\]]*\]", "", formula).strip()  # both only describe it
    formula = _EVEN_D66.sub("0", formula)
    can_be_rolled = is_dice(formula) and "x" not in formula.lower()  # Foundry's x explodes
    return f"{{{formula.replace('*', '×')}}}" if can_be_rolled else ""


def _inline(found: re.Match[str]) -> str:
    """Returns the label with the roll in place of its formula, or else with the roll before it."""
    formula, label = found[1], found[2] or ""
    if not (roll := _as_placeholder(formula)):
        return label or formula
    written = re.search(r"\d*d\d+(?: ?[-+*x×] ?\d*d?\d+)*", label)
    return label.replace(written[0], roll, 1) if written else f"{roll} {label}".strip()
