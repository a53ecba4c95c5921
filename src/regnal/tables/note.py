"""Markdown notes."""

import re
from collections.abc import Iterator
from functools import partial

from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct
from msgspec.structs import replace

from regnal.chance.table import Table
from regnal.tables.building import Fault, warned
from regnal.tables.grid import grid_tables
from regnal.tables.lists import Line, list_table
from regnal.tables.note_syntax import parse, words
from regnal.tables.paste import unfolded
from regnal.tables.ranges import dice_in, without_dice
from regnal.text.obsidian import CALLOUT
from regnal.text.refusal import Refusal

_NOT_AN_ENTRY = re.compile(r"`?dice:.*|#[\w/-]+( #[\w/-]+)*|", re.IGNORECASE)
_BOLD_LINE = re.compile(r"\*\*[^*\n]{1,60}\*\*:?")
_DICE_LINE = re.compile(r"`dice: *([^\[`]+)`")
_ROLL_THIS = re.compile(r"\broll (?:an? )?(\d*d\d+)", re.IGNORECASE)
_COUNT = re.compile(r"(\d{1,7}) \D.*|.*\((\d{1,7})\)")


class _Section(Struct):
    headings: list[str]
    grids: list[list[Line]] = []
    lists: list[list[SyntaxTreeNode]] = []
    prose: list[Line] = []
    quotes: bool = False
    dice_line: str = ""  # Obsidian's `dice: 1d8+1d12`

    @property
    def heading(self) -> str:
        return "".join(self.headings[-1:])


def read(text: str, _stem: str) -> Iterator[Table | Refusal]:
    sections = _sections(parse(text))
    found = list(_tables(sections))
    yield from found
    if not found and (lists := [items for section in sections for items in section.lists]):
        advice = "a list among prose is a table only if its heading names the die, as in Loot (d6)."
        yield Fault(_line_number(lists[0][0]), advice)


def _tables(sections: list[_Section]) -> Iterator[Table | Refusal]:
    bare = not any(section.grids or section.lists for section in sections)
    for section in sections:
        headings = tuple(map(without_dice, section.headings))
        lists = [section.prose] if bare else map(_entries, section.lists)
        builders = [partial(_grid, section, grid) for grid in section.grids]
        builders += [partial(_list, section, entries, bare=bare) for entries in lists if entries]
        for build in builders:
            try:
                for table in build():
                    yield replace(
                        table, headings=headings, aliases=(*table.aliases, section.heading)
                    )
            except Refusal as refusal:
                yield refusal


def _grid(section: _Section, grid: list[Line]) -> list[Table]:
    tables = grid_tables(grid, dice_in(section.heading) or dice_in(section.dice_line))
    said = next(filter(None, (_ROLL_THIS.search(line.text) for line in section.prose)), None)
    dice = dice_in(said[1]) if said else None
    for index, table in enumerate(tables):
        if dice and dice != table.dice and table.dice_source.startswith("inferred"):
            doubt = f"the text says {dice} and the rows suggest {table.dice}, which is used"
            tables[index] = warned(
                table, f"line {grid[0].number}: {doubt}; name one in the header."
            )
    return tables


def _list(section: _Section, entries: list[Line], *, bare: bool) -> list[Table]:
    dice = dice_in(section.heading)
    among_prose = not bare and (section.prose or section.quotes)
    if among_prose and not dice and not _COUNT.fullmatch(section.heading):
        return []
    return [list_table(unfolded(entries, dice), dice, "from the heading")]


def _sections(root: SyntaxTreeNode) -> list[_Section]:
    sections, open_headings = [_Section([])], dict[str, str]()
    previous = ""
    for node in root.children:
        section = sections[-1]
        source = node.children[0].content if node.type in ("heading", "paragraph") else ""
        following = node.next_sibling.type if node.next_sibling else "paragraph"
        is_label = _BOLD_LINE.fullmatch(source) and following != "paragraph"
        if dice_line := _DICE_LINE.fullmatch(source):
            section.dice_line = dice_line[1]
        if node.type == "heading" or is_label:
            # A bold line over a list or a table serves as a heading, below all real ones.
            level = node.tag if node.type == "heading" else "h7"
            open_headings = {tag: text for tag, text in open_headings.items() if tag < level}
            open_headings[level] = words(source)
            sections.append(_Section(list(open_headings.values())))
        elif node.type.endswith("_list"):
            if previous != node.type:  # a change of bullet starts a new list only in name
                section.lists.append([])
            section.lists[-1] += node.children
        elif node.type in ("paragraph", "code_block"):
            section.prose += _lines(node)
        elif node.type == "blockquote" and not _is_callout(node):
            section.quotes = True
        section.grids += [each.meta["rows"] for each in node.walk() if each.type == "pipe_table"]
        previous = node.type
    return sections


def _is_callout(quote: SyntaxTreeNode) -> bool:
    first = next((node.content for node in quote.walk() if node.type == "inline"), "")
    return bool(CALLOUT.match(first.partition("\n")[0])) or first.startswith("`dice:")


def _line_number(node: SyntaxTreeNode) -> int:
    return node.map[0] + 1 if node.map else 0


def _lines(node: SyntaxTreeNode) -> list[Line]:
    source = node.children[0].content if node.children else node.content
    numbered = enumerate(source.split("\n"), _line_number(node))
    lines = [Line(number, words(line)) for number, line in numbered]
    return [line for line in lines if not _NOT_AN_ENTRY.fullmatch(line.text)]


def _entries(items: list[SyntaxTreeNode]) -> list[Line]:
    # Markdown ignores a list's own numbers, but 2 to 12 or 11 to 66 are meant as rolls.
    numbers = [int(item.info) for item in items if item.info]
    are_rolls = (
        len(numbers) == len(items) > 1 and numbers[0] > 1 and numbers == sorted(set(numbers))
    )
    entries = []
    for item in items:
        paragraphs = [node for node in item.walk() if node.type == "paragraph"]
        text = " ".join(line.text for paragraph in paragraphs for line in _lines(paragraph))
        if text := re.sub(r"^\[[ xX]\] ", "", text):
            entries.append(Line(_line_number(item), f"{item.info} {text}" if are_rolls else text))
    return entries
