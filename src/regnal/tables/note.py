"""Markdown notes."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct
from msgspec.structs import replace

from regnal.chance.table import Table
from regnal.tables.grid import grid_table
from regnal.tables.lists import Line, list_table
from regnal.tables.note_syntax import parse, words
from regnal.tables.ranges import dice_in, without_dice
from regnal.text.refusal import Refusal

_NOT_AN_ENTRY = re.compile(r"`?dice:.*|\^[\w-]+|#[\w/-]+( #[\w/-]+)*|", re.IGNORECASE)
_COUNT = re.compile(r"(\d{1,7}) \D.*|.*\((\d{1,7})\)")


class _Section(Struct):
    headings: list[str]
    grids: list[list[Line]] = []
    lists: list[list[SyntaxTreeNode]] = []
    prose: list[Line] = []
    quotes: bool = False


def read(text: str, _stem: str) -> Iterator[Table | Refusal]:
    sections = _sections(parse(text))
    bare = not any(section.grids or section.lists for section in sections)
    for section in sections:
        heading = "".join(section.headings[-1:])
        headings = tuple(without_dice(each) for each in section.headings)
        for build in _builders(section, heading, bare):
            try:
                if table := build():
                    yield replace(table, headings=headings, aliases=(*table.aliases, heading))
            except Refusal as refusal:
                yield refusal


def _builders(section: _Section, heading: str, bare: bool) -> Iterator[Callable[[], Table | None]]:
    has_prose = bool(section.prose) or section.quotes
    for grid in section.grids:
        yield partial(_grid, grid, heading)
    for entries in [section.prose] if bare else map(_entries, section.lists):
        if entries:
            yield partial(_list, entries, heading, has_prose=has_prose and not bare)


def _grid(grid: list[Line], heading: str) -> Table | None:
    return grid_table(grid, dice_in(heading))


def _list(entries: list[Line], heading: str, *, has_prose: bool) -> Table | None:
    dice = dice_in(heading)
    if has_prose and not dice and not _COUNT.fullmatch(heading):
        return None
    return list_table(entries, dice, "from the heading")


def _sections(root: SyntaxTreeNode) -> list[_Section]:
    sections, open_headings = [_Section([])], dict[str, str]()
    previous = ""
    for node in root.children:
        section = sections[-1]
        if node.type == "heading":
            open_headings = {tag: text for tag, text in open_headings.items() if tag < node.tag}
            open_headings[node.tag] = words(node.children[0].content)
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
    return first.startswith(("[!", "`dice:"))


def _lines(node: SyntaxTreeNode) -> list[Line]:
    source = node.children[0].content if node.children else node.content
    numbered = enumerate(source.split("\n"), (node.map or (0, 0))[0] + 1)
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
            number = (item.map or (0, 0))[0] + 1
            entries.append(Line(number, f"{item.info} {text}" if are_rolls else text))
    return entries
