"""Which parts of a Markdown note are tables, and which of those are listed."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace

from regnal.chance.table import Table
from regnal.tables.building import warned
from regnal.tables.grid import even_table, grid_tables
from regnal.tables.lists import REAL_SIDES, Line, list_table
from regnal.tables.note_sections import TASK, Block, Section, sections_of
from regnal.tables.note_syntax import parse
from regnal.tables.paste import unfolded
from regnal.tables.ranges import dice_in, names_dice, read_ranges, stated_dice, without_dice
from regnal.text.refusal import Refusal

_ROLL_THIS = re.compile(r"\broll (?:an? )?\{?(\d*d\d+)", re.IGNORECASE)
_COUNT = re.compile(r"(\d{1,7}) \D.*|.*\((\d{1,7})\)")
_SENTENCE = re.compile(r"\S+ .*[.!?…。][\"'”’)]*|(?:\S+ ){20}.*|[^:{]{1,30}::? .*|[$]?=.*")
_LINK_OR_FIELD = re.compile(r"!?\[\[|\*\*[^*]+(?::\*\*|\*\*:)|[\w -]+::")
_A_PARAGRAPH = 25  # words
_HIGHEST_FIRST_ROLL = 111  # of a d666; past it, a column of numbers is years or prices


def read(text: str, stem: str) -> Iterator[Table | Refusal]:
    sections = sections_of(parse(text), stem)
    blocks = [block for section in sections for block in (*section.grids, *section.lists)]
    prose = [line for section in sections for line in section.prose]
    for section in sections:
        builders: list[Callable[[], list[Table]]] = [
            *(
                partial(_grid, section, grid, len(blocks) == 1 and not prose)
                for grid in section.grids
            ),
            *(
                partial(_list, section, each, _is_aside(each, blocks, prose))
                for each in section.lists
            ),
        ]
        if section.prose and not blocks:
            builders.append(partial(_lines_as_entries, section, prose))
        for build in builders:
            try:
                for table in build():
                    headings = (*map(without_dice, section.headings), *table.headings)
                    aliases = (*table.aliases, section.heading)
                    yield replace(table, headings=headings, aliases=aliases)
            except Refusal as refusal:
                yield refusal


def _grid(section: Section, grid: Block, is_all: bool) -> list[Table]:
    has_dice = dice_in(section.heading) or names_dice(section.heading)
    heading = section.heading if has_dice else section.dice_line
    tables = grid_tables(grid.lines, heading) if heading or _may_hold_rolls(grid.lines) else []
    if not tables:
        listed = bool(grid.id or heading or (is_all and not grid.quoted))
        tables = [replace(table, listed=listed) for table in even_table(grid.lines, heading)]
    said = next(filter(None, (_ROLL_THIS.search(line.text) for line in section.prose)), None)
    dice = dice_in(said[1]) if said else None
    for index, table in enumerate(tables):
        if dice and dice != table.dice and table.dice_source.startswith("inferred"):
            doubt = f"the text says {dice} and the rows suggest {table.dice}, which is used"
            tables[index] = warned(
                table, f"line {grid.lines[0].number}: {doubt}; name one in the header."
            )
    return [replace(table, key=grid.id) for table in tables]


def _may_hold_rolls(lines: list[Line]) -> bool:
    """Unlike a timeline or a row of scores, which would only earn a warning."""
    cells = [cell for line in lines for cell in line.cells]
    if any(map(names_dice, cells[:1])):
        return True
    if (
        len(lines) == 2
        and not any(map(read_ranges, cells[:1]))
        and all(map(str.isdigit, lines[1].cells))
    ):
        return False
    return any(span.first <= _HIGHEST_FIRST_ROLL for cell in cells for span in read_ranges(cell))


def _list(section: Section, block: Block, is_aside: bool) -> list[Table]:
    among_prose = section.prose or section.quotes
    fits_a_die = block.numbered and len(block.lines) in REAL_SIDES and not section.grids
    listed = bool(block.id) or fits_a_die or not (among_prose or is_aside)
    is_marked = dice_in(section.heading) or _COUNT.fullmatch(section.heading)
    if not block.lines or (among_prose and not listed and not is_marked):
        return []
    return [replace(_entries_table(section, block.lines, listed), key=block.id)]


def _lines_as_entries(section: Section, prose: list[Line]) -> list[Table]:
    """In a note with neither pipe tables nor lists."""
    sentences = sum(bool(_SENTENCE.fullmatch(line.text)) for line in prose)
    is_prose = sentences * 2 >= len(prose) or len(section.prose) == 1
    table = _entries_table(section, section.prose, not is_prose)
    rolls = table.dice_source.startswith("inferred") or any("{" in row.text for row in table.rows)
    return [replace(table, listed=table.listed or (rolls and "{{" not in table.rows[0].text))]


def _entries_table(section: Section, entries: list[Line], listed: bool) -> Table:
    """A heading that names its die, or counts its entries, lists it in any case."""
    dice = (stated_dice if listed else dice_in)(section.heading)
    count = _COUNT.fullmatch(section.heading)
    counts = count is not None and int(count[1] or count[2]) == len(entries)
    table = list_table(unfolded(entries, dice), dice, "from the heading")
    return replace(table, listed=listed or counts or dice is not None)


def _is_aside(block: Block, blocks: list[Block], prose: list[Line]) -> bool:
    """Whether a list is a part of a prose note, such as its tasks, links or fields."""
    sources = [line.source for line in block.lines]
    if all(TASK.match(source) for source in sources):
        return True
    if prose and all(_LINK_OR_FIELD.match(source) for source in sources):
        return True
    in_blocks = sum(len(line.text.split()) for each in blocks for line in each.lines)
    return sum(len(line.text.split()) for line in prose) > max(in_blocks, _A_PARAGRAPH)
