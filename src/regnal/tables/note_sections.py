"""A note taken apart: under each heading, its pipe tables, lists and prose."""

import re
from itertools import zip_longest

from markdown_it.tree import SyntaxTreeNode
from msgspec import Struct

from regnal.tables.lists import Line
from regnal.tables.note_syntax import DICE_CALL, label, words
from regnal.text.obsidian import BLOCK_ID, CALLOUT

_NOT_AN_ENTRY = re.compile(r"dice:.*|#[\w/-]+( #[\w/-]+)*|", re.IGNORECASE)
TASK = re.compile(r"^\[[ xX]\] ")
_BOLD_LINE = re.compile(r"\*\*[^*\n]{1,60}\*\*:?")
_DICE_LINE = re.compile(r"`dice: *(\d*d[^`]+)`")
_TEMPLATE = re.compile(r"\$?= ?(?:this|dv)\.\S+|^\$?= ?\w+\(.*|<%.*?%>|\{\{.*?\}\}")


class Candidate(Struct):
    """A pipe table or a list, which may turn out to be a random table."""

    lines: list[Line]
    id: str = ""
    numbered: bool = False  # from 1
    quoted: bool = False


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


def sections_of(root: SyntaxTreeNode, stem: str) -> list[Section]:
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
            id = _block_id(grid.next_sibling or after, 0)
            if grid.meta["rows"]:
                section.grids.append(
                    Candidate(grid.meta["rows"], id, quoted=node.type == "blockquote")
                )
    return sections


def _block_id(node: SyntaxTreeNode | None, line: int) -> str:
    """The `^id` that stands alone on this line of the node."""
    texts = [each.content for each in node.walk() if each.type == "inline"] if node else []
    text = "\n".join(texts).split("\n")[line].strip()
    return text if BLOCK_ID.fullmatch(text) or re.fullmatch(r"\^\d+", text) else ""


def _is_callout(quote: SyntaxTreeNode) -> bool:
    first = next((node.content for node in quote.walk() if node.type == "inline"), "")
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
    are_rolls = (
        len(numbers) == len(items) > 1 and numbers[0] > 1 and numbers == sorted(set(numbers))
    )
    entries = []
    for item in items:
        paragraphs = [node for node in item.walk() if node.type == "paragraph"]
        lines = [line for paragraph in paragraphs for line in _lines(paragraph)]
        if text := TASK.sub("", " ".join(line.text for line in lines)):
            text = f"{item.info} {text}" if are_rolls else text
            entries.append(Line(_line_number(item), text, source=lines[0].source))
    return entries
