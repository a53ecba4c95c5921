"""What other tools for random tables write, where Regnal's plain reading would be wrong."""

import re
from collections.abc import Iterable

from regnal.chance.table import Table
from regnal.tables.building import Fault, warned
from regnal.tables.lists import Line, plain_table
from regnal.text.matching import name_key
from regnal.text.obsidian import FRONT_MATTER
from regnal.text.words import quoted

_PLACEHOLDER = r"(?<![{$])\{([\w /'-]+)\}"
_ORACLE_LINK = r"\[([^\[\]]+)\]\((?:datasworn:)?(?:[\w.]*oracle_rollable:|id:)[^()]*\)"


def refuse_perchance(text: str) -> None:
    """Perchance, and other outlines, put each list's entries indented under its name."""
    names = list(re.finditer(r"(?m)^([^\W\d][\w-]*|\$output) *(?=\n+(?:\t|  ) *\S)", text))
    called = set(re.findall(r"\[(\w+)", text)) | {"output", "$output"}
    margin = len(re.findall(r"(?m)^[^\s/]", text))
    if any(name[1] in called for name in names) or len(names) == margin > 1:
        raise Fault(
            text.count("\n", 0, names[0].start()) + 1,
            "this is several lists, indented as for Perchance; save it as .md with a heading such "
            f"as ## {names[0][1]} over each, and write {{name}} for [name].",
        )


def with_curve_warning(table: Table) -> Table:
    """Solo RPG Toolkit rolls a list called `Mood 2d` on a bell curve."""
    curve = re.search(r" ([2-9])d$", table.name)
    if not curve or not table.dice_source.startswith("counted"):
        return table
    sides, spare = divmod(table.dice.highest - 1, int(curve[1]))
    advice = "number the rows" if spare else f"put {curve[1]}d{sides + 1} in its heading"
    return warned(table, f"{quoted(table.name)} is rolled evenly; for a curve, {advice}.")


def oracle_name(note: str) -> str:
    """The name in the front matter of an oracle for Iron Vault, or ""."""
    front = FRONT_MATTER.match(note)
    fields = front[1] if front and "oracle_rollable" in front[1] else ""
    name = re.search(r"(?m)^name: *(.+)", fields)
    return name[1].strip("\"' ") if name else ""


def link_warnings(note: str) -> dict[int, str]:
    """By line, for each link to an oracle, which Iron Vault would roll."""
    lines = enumerate(note.split("\n") if "](" in note else (), 1)
    return {
        number: f"line {number}: the link {quoted(link[1])} is not rolled; write {{{link[1]}}}."
        for number, line in lines
        if (link := re.search(_ORACLE_LINK, line))
    }


def template_lines(note: str) -> list[Line]:
    """Solo RPG Toolkit's templates: front matter such as `rumour: "{who} was seen"`."""
    front = FRONT_MATTER.match(note)
    fields = (
        re.fullmatch(r"([\w -]+): *([\"']?)(.*)\2 *", line)
        for line in (front[0] if front else "").split("\n")
    )
    return [
        Line(number, field[3], source=field[1])
        for number, field in enumerate(fields, 1)
        if field and re.search(_PLACEHOLDER, field[3])
    ]


def template_table(templates: list[Line], headings: Iterable[str]) -> Table | None:
    """None unless they call on the note's own headings, for which `{name}` may mean Names."""
    known = {name_key(each).removesuffix("s"): each for each in headings}

    def heading(placeholder: re.Match[str]) -> str:
        return known.get(name_key(placeholder[1]).removesuffix("s"), "")

    if not any(heading(x) for line in templates for x in re.finditer(_PLACEHOLDER, line.text)):
        return None
    lines = [
        Line(line.number, re.sub(_PLACEHOLDER, lambda x: f"{{{heading(x) or x[1]}}}", line.text))
        for line in templates
    ]
    return plain_table(lines, None, "")
