"""Reads tables from a Markdown note, and decides which of them are listed."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import zip_longest

from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct
from msgspec.structs import replace

from regnal.chance.table import Table
from regnal.tables.build import REAL_SIDES, Line, list_table, plain_table, warned
from regnal.tables.grid import even_table, grid_tables
from regnal.tables.note_syntax import DICE_CALL, calls_a_table, first_text, label, parse, words
from regnal.tables.ranges import dice_in, names_dice, read_ranges, stated_dice, without_dice
from regnal.tables.text_file import unfolded
from regnal.text.matching import name_key
from regnal.text.obsidian import BLOCK_ID, CALLOUT, front_matter_lines, oracle_name
from regnal.text.private import comments
from regnal.text.refusal import Refusal
from regnal.text.words import quoted

_NOT_AN_ENTRY = re.compile(r"dice:.*|#[\w/-]+( #[\w/-]+)*|", re.IGNORECASE)
_TASK = re.compile(r"^\[[ xX]\] ")
_BOLD_LINE = re.compile(r"\*\*[^*\n]{1,60}\*\*:?")
_DICE_LINE = re.compile(r"`dice: *(\d*d[^`]+)`")
_TEMPLATE = re.compile(r"\$?= ?(?:this|dv)\.\S+|^\$?= ?\w+\(.*|<%.*?%>|\{\{.*?\}\}")
_ROLL_THIS = re.compile(r"\broll (?:an? )?\{?(\d*d\d+)", re.IGNORECASE)
_COUNT = re.compile(r"(\d{1,7}) \D.*|.*\((\d{1,7})\)")
_SENTENCE = re.compile(r"\S+ .*[.!?…。][\"'”’)]*|(?:\S+ ){20}.*|[^:{]{1,30}::? .*|[$]?=.*")
_LINK_OR_FIELD = re.compile(r"!?\[\[|\*\*[^*]+(?::\*\*|\*\*:)|[\w -]+::")
_PLACEHOLDER = r"(?<![{$])\{([\w /'-]+)\}"
_ORACLE_LINK = r"\[([^\[\]]+)\]\((?:datasworn:)?(?:[\w.]*oracle_rollable:|id:)[^()]*\)"
_A_PARAGRAPH = 25  # words
_HIGHEST_FIRST_ROLL = 111  # of a d666; past it, a column of numbers is years or prices


class Candidate(Struct):
    """A pipe table or a list, which may turn out to be a random table."""

    lines: list[Line]
    id: str = ""
    numbered: bool = False  # from 1
    in_quote: bool = False


class Section(Struct):
    headings: list[str]
    grids: list[Candidate] = []
    lists: list[Candidate] = []
    prose: list[Line] = []
    quotes: bool = False
    dice_line: str = ""  # Obsidian's `dice: 1d8+1d12`

    @property
    def heading(self) -> str:
        return "".join(self.headings[-1:])


def _sections(root: SyntaxTreeNode, stem: str) -> list[Section]:
    sections, open_headings = [Section([])], dict[str, str]()
    items: list[SyntaxTreeNode] = []
    for node, after in zip_longest(root.children, root.children[1:]):
        section = sections[-1]
        source = node.children[0].content if node.type in ("heading", "paragraph") else ""
        following = after.type if after else "paragraph"
        is_label = _BOLD_LINE.fullmatch(source) and following != "paragraph"
        if dice_line := _DICE_LINE.fullmatch(source):
            section.dice_line = dice_line[1]
        if node.type == "heading" or is_label:
            # A bold line over a list or a table serves as a heading, below all real ones.
            level = node.tag if node.type == "heading" else "h7"
            open_headings = {tag: text for tag, text in open_headings.items() if tag < level}
            open_headings[level] = _TEMPLATE.sub(lambda _: stem, label(source))
            sections.append(Section(list(open_headings.values())))
        elif node.type.endswith("_list"):
            items += node.children
            if following != node.type:  # a change of bullet starts a new list only in name
                id = _block_id(items[-1], -1) or _block_id(after, 0)
                section.lists.append(Candidate(_entries(items), id, items[0].info == "1"))
                items = []
        elif node.type in ("paragraph", "code_block"):
            section.prose += _lines(node)
        elif node.type == "blockquote" and not _is_callout(node):
            section.quotes = True
        for grid in (each for each in node.walk() if each.type == "pipe_table"):
            if rows := grid.meta["rows"]:
                id = _block_id(grid.next_sibling or after, 0)
                section.grids.append(Candidate(rows, id, in_quote=node.type == "blockquote"))
    return sections


def _block_id(node: SyntaxTreeNode | None, line: int) -> str:
    """Returns the `^id` that stands alone on this line of the node, or ""."""
    texts = [each.content for each in node.walk() if each.type == "inline"] if node else []
    text = "\n".join(texts).split("\n")[line].strip()
    return text if BLOCK_ID.fullmatch(text) or re.fullmatch(r"\^\d+", text) else ""


def _is_callout(quote: SyntaxTreeNode) -> bool:
    first = first_text(quote)
    return bool(CALLOUT.match(first.partition("\n")[0])) or first.startswith("`dice:")


def _line_number(node: SyntaxTreeNode) -> int:
    return node.map[0] + 1 if node.map else 0


def _lines(node: SyntaxTreeNode) -> list[Line]:
    source = node.children[0].content if node.children else node.content
    numbered = enumerate(source.split("\n"), _line_number(node))
    lines = [Line(number, words(line), source=line.strip()) for number, line in numbered]
    is_in_list = node.parent is not None and node.parent.type == "list_item"
    return [
        line
        for line in lines
        if not _NOT_AN_ENTRY.fullmatch(line.text)
        # Alone on a line, a call is a button, unless it is all that an item says.
        and (not DICE_CALL.fullmatch(line.source) or (is_in_list and line is lines[0]))
    ]


def _entries(items: list[SyntaxTreeNode]) -> list[Line]:
    # Markdown ignores a list's own numbers, but 2 to 12 or 11 to 66 are meant as rolls.
    numbers = [int(item.info) for item in items if item.info]
    are_rising = numbers == sorted(set(numbers))
    are_rolls = len(numbers) == len(items) > 1 and numbers[0] > 1 and are_rising
    entries = []
    for item in items:
        paragraphs = [node for node in item.walk() if node.type == "paragraph"]
        lines = [line for paragraph in paragraphs for line in _lines(paragraph)]
        if text := _TASK.sub("", " ".join(line.text for line in lines)):
            text = f"{item.info} {text}" if are_rolls else text
            entries.append(Line(_line_number(item), text, source=lines[0].source))
    return entries


def read(text: str, stem: str) -> Iterator[Table | Refusal]:
    """Yields the note's tables, each with any warnings about the note as a whole."""
    sections = _sections(parse(text), stem)
    found = list(_tables(sections))
    warnings, links = [], _link_warnings(text)
    # Solo RPG Toolkit's templates are fields such as `rumour: "{who} was seen"`.
    fields = (Line(number, value, source=key) for number, key, value in front_matter_lines(text))
    if templates := [line for line in fields if re.search(_PLACEHOLDER, line.text)]:
        headings = (without_dice(section.heading) for section in sections)
        if table := _template_table(templates, filter(None, headings)):
            found.append(replace(table, aliases=tuple(line.source for line in templates)))
        else:
            line = templates[0].number
            warnings.append(f"line {line}: this template names no heading of the note.")
    for comment in (each for each in comments(text) if each.unclosed):
        line = text.count("\n", 0, comment.start) + 1
        problem = f"{comment.unclosed} is never closed, so the rest is not read."
        warnings.append(f"line {line}: {problem}")
    name = oracle_name(text)
    for each in found:
        if isinstance(each, Table):
            own = dict.fromkeys(links[row.line] for row in each.rows if row.line in links)
            each = warned(replace(each, headings=each.headings or (name,)), *warnings, *own)
        yield each


def _tables(sections: list[Section]) -> Iterator[Table | Refusal]:
    blocks = [block for section in sections for block in (*section.grids, *section.lists)]
    prose = [line for section in sections for line in section.prose]
    is_only_block = len(blocks) == 1 and not prose
    for section in sections:
        builders = [partial(_grid, section, grid, is_only_block) for grid in section.grids]
        for block in section.lists:
            builders.append(partial(_list, section, block, _is_aside(block, blocks, prose)))
        if _is_generator(section):
            builders.append(partial(_as_one_entry, section, not blocks))
        elif section.prose and not blocks:
            builders.append(partial(_lines_as_entries, section, prose))
        for build in builders:
            try:
                for table in build():
                    headings = (*map(without_dice, section.headings), *table.headings)
                    aliases = (*table.aliases, section.heading)
                    yield replace(table, headings=headings, aliases=aliases)
            except Refusal as refusal:
                yield refusal


def _grid(section: Section, grid: Candidate, is_only_block: bool) -> list[Table]:
    has_dice = dice_in(section.heading) or names_dice(section.heading)
    heading = section.heading if has_dice else section.dice_line
    tables = grid_tables(grid.lines, heading) if heading or _may_hold_rolls(grid.lines) else []
    if not tables:
        listed = bool(grid.id or heading or (is_only_block and not grid.in_quote))
        tables = [replace(table, listed=listed) for table in even_table(grid.lines, heading)]
    said = next(filter(None, (_ROLL_THIS.search(line.text) for line in section.prose)), None)
    dice = dice_in(said[1]) if said else None
    for index, table in enumerate(tables):
        if dice and dice != table.dice and table.dice_source.startswith("inferred"):
            warning = f"the text says {dice} and the rows suggest {table.dice}, which is used"
            line = grid.lines[0].number
            tables[index] = warned(table, f"line {line}: {warning}; name one in the header.")
    return [replace(table, key=grid.id) for table in tables]


def _may_hold_rolls(lines: list[Line]) -> bool:
    """Whether a pipe table may have rolls, and so is not a timeline or a row of scores."""
    cells = [cell for line in lines for cell in line.cells]
    if any(map(names_dice, cells[:1])):
        return True
    is_scores = len(lines) == 2 and all(map(str.isdigit, lines[1].cells))
    if is_scores and not any(map(read_ranges, cells[:1])):
        return False
    return any(span.first <= _HIGHEST_FIRST_ROLL for cell in cells for span in read_ranges(cell))


def _list(section: Section, block: Candidate, is_aside: bool) -> list[Table]:
    among_prose = section.prose or section.quotes
    fits_a_die = block.numbered and len(block.lines) in REAL_SIDES and not section.grids
    listed = bool(block.id) or fits_a_die or not (among_prose or is_aside)
    is_marked = dice_in(section.heading) or _COUNT.fullmatch(section.heading)
    if not block.lines or (among_prose and not listed and not is_marked):
        return []
    return [replace(_entries_table(section, block.lines, listed), key=block.id)]


def _is_generator(section: Section) -> bool:
    """Whether the section is sentences that roll other tables, which Obsidian shows all at once."""
    lines = section.prose
    if section.grids or section.lists or not any(calls_a_table(line.source) for line in lines):
        return False
    if dice_in(section.heading) or _COUNT.fullmatch(section.heading) or lines[0].text[0].isdigit():
        return False
    return sum(bool(_SENTENCE.fullmatch(line.text)) for line in lines) * 2 >= len(lines)


def _as_one_entry(section: Section, listed: bool) -> list[Table]:
    texts = [line.text for line in section.prose]
    text = " ".join(x + ("" if x[-1] in ".!?…:,;" else ";") for x in texts[:-1])
    entry = Line(section.prose[0].number, f"{text} {texts[-1]}".strip())
    return [replace(plain_table([entry]), listed=listed, warnings=())]


def _lines_as_entries(section: Section, prose: list[Line]) -> list[Table]:
    """Reads each line as an entry, in a note that has neither pipe tables nor lists."""
    sentences = sum(bool(_SENTENCE.fullmatch(line.text)) for line in prose)
    is_prose = sentences * 2 >= len(prose) or len(section.prose) == 1
    table = _entries_table(section, section.prose, not is_prose)
    rolls = table.dice_source.startswith("inferred") or any("{" in row.text for row in table.rows)
    return [replace(table, listed=table.listed or (rolls and "{{" not in table.rows[0].text))]


def _entries_table(section: Section, entries: list[Line], listed: bool) -> Table:
    """Returns a table, which is always listed if its heading names a die or counts the entries."""
    dice = (stated_dice if listed else dice_in)(section.heading)
    count = _COUNT.fullmatch(section.heading)
    counts = count is not None and int(count[1] or count[2]) == len(entries)
    table = list_table(unfolded(entries, dice), dice, "from the heading")
    return replace(table, listed=listed or counts or dice is not None)


def _is_aside(block: Candidate, blocks: list[Candidate], prose: list[Line]) -> bool:
    """Whether a list is a part of a prose note, such as its tasks, links or fields."""
    sources = [line.source for line in block.lines]
    if all(_TASK.match(source) for source in sources):
        return True
    if prose and all(_LINK_OR_FIELD.match(source) for source in sources):
        return True
    in_blocks = sum(len(line.text.split()) for each in blocks for line in each.lines)
    return sum(len(line.text.split()) for line in prose) > max(in_blocks, _A_PARAGRAPH)


def _link_warnings(note: str) -> dict[int, str]:
    """Returns a warning, by line, for each link to an oracle that Iron Vault would roll."""
    lines = enumerate(note.split("\n") if "](" in note else (), 1)
    return {
        number: f"line {number}: the link {quoted(link[1])} is not rolled; write {{{link[1]}}}."
        for number, line in lines
        if (link := re.search(_ORACLE_LINK, line))
    }


def _template_table(templates: list[Line], headings: Iterable[str]) -> Table | None:
    """Returns a table of the templates, if any names a heading. `{name}` may mean Names."""
    known = {name_key(each).removesuffix("s"): each for each in headings}

    def heading(placeholder: re.Match[str]) -> str:
        return known.get(name_key(placeholder[1]).removesuffix("s"), "")

    if not any(heading(x) for line in templates for x in re.finditer(_PLACEHOLDER, line.text)):
        return None
    lines = [
        Line(line.number, re.sub(_PLACEHOLDER, lambda x: f"{{{heading(x) or x[1]}}}", line.text))
        for line in templates
    ]
    return plain_table(lines)
